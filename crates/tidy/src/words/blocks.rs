//! Puts a block's comments, blank lines and bare declarations where they stood.

use std::collections::{HashMap, VecDeque};

use ir::{Block, Expr, LocalId, Stmt, Wording};
use model::written::{Note, Statement, each_statement};

use super::Words;
use super::pairing::is_store;

/// What has been read of the source since the last statement that had a partner.
#[derive(Default)]
struct Pending {
    statements: Block,
    /// How many of `statements` come before the first written statement that has no partner.
    stray: Option<usize>,
}

impl<'w> Words<'w> {
    pub(super) fn block(&mut self, block: &mut Block, written: &'w [Statement]) {
        let bare = self.take_bare_declarations(block, written);
        let partners = self.pair(block, written);
        let mut sources = vec![None; block.len()];
        for (statement, &partner) in written.iter().zip(&partners) {
            if let Some(index) = partner {
                sources[index] = Some(statement);
            }
        }
        // This goes backwards, so that a temporary's use has shown which term its value is.
        let mut lost_notes = vec![Vec::new(); block.len()];
        for (index, statement) in block.iter_mut().enumerate().rev() {
            match sources[index] {
                Some(source) => lost_notes[index] = self.statement(statement, source),
                None => self.temporary(statement),
            }
        }

        let (count, mut rest) = (block.len(), VecDeque::from(std::mem::take(block)));
        let mut pending = Pending::default();
        // Whether the line that was written last is the one that a comment stood beside.
        let mut has_line = true;
        for (position, (statement, partner)) in written.iter().zip(partners).enumerate() {
            match (statement, partner) {
                (Statement::Note(Note::Beside { text, .. }), _) if !has_line => {
                    pending.statements.push(Stmt::Note(Note::Comment(text.clone())));
                }
                (Statement::Note(note), _) => pending.statements.push(Stmt::Note(note.clone())),
                (_, Some(index)) => {
                    let mut gap: Block = rest.drain(..index + rest.len() - count).collect();
                    let Some(mut partner) = rest.pop_front() else { continue };
                    self.take_start(&mut partner, statement, &mut gap, rest.make_contiguous());
                    let mut comments = self.comments_within(statement);
                    comments.append(&mut lost_notes[index]);
                    match &mut partner {
                        // A global's initialiser is cut down to this value.
                        Stmt::Return(Some(value)) if !comments.is_empty() => {
                            *value = value.take().worded(Wording::NewLine(comments));
                        }
                        _ => pending.statements.extend(comments.into_iter().map(Stmt::Note)),
                    }
                    // The gap is the first half of a call that dxc has expanded.
                    let is_call = matches!(statement, Statement::Evaluate(term) if !is_store(term));
                    let mut first_half =
                        gap.pop_if(|_| is_call && matches!(partner, Stmt::Assign(..)));
                    if let Some(half @ Stmt::Assign(..)) = &mut first_half {
                        self.statement(half, statement);
                    }
                    self.fill_gap(block, gap, std::mem::take(&mut pending));
                    block.extend(first_half);
                    block.push(partner);
                }
                _ if let Some(&local) = bare.get(&position) => {
                    pending.statements.push(Stmt::Declare(local, None))
                }
                _ => {
                    pending.stray.get_or_insert(pending.statements.len());
                    let comments = self.all_comments(std::slice::from_ref(statement));
                    pending.statements.extend(comments.into_iter().map(Stmt::Note));
                }
            }
            has_line = partner.is_some() || bare.contains_key(&position);
        }
        pending.stray.get_or_insert(0);
        self.fill_gap(block, rest.into(), pending);
        let mut declared: Vec<LocalId> = bare.into_values().collect();
        declared.sort_unstable();
        declared.into_iter().for_each(|local| declare_in_time(block, local));
        // A blank line at the start of the block is dropped, since the statements that it set apart are gone.
        if !matches!(written.first(), Some(Statement::Note(_))) {
            let blanks = block.iter().take_while(|it| **it == Stmt::Note(Note::Blank)).count();
            block.drain(..blanks);
        }
        if block.iter().all(|statement| matches!(statement, Stmt::Note(note) if !note.is_comment()))
        {
            block.clear();
        }
    }

    /// Writes the pending notes together with the statements that have no partner. Of those, some finish
    /// the statement before, some stand for a stray one, and the last prepare the next.
    fn fill_gap(
        &self,
        block: &mut Block,
        mut gap: Block,
        Pending { mut statements, stray }: Pending,
    ) {
        let is_beside = |statement: &&Stmt| matches!(statement, Stmt::Note(Note::Beside { .. }));
        let beside = statements.iter().take_while(is_beside).count();
        let finishes = |statement: &&Stmt| {
            matches!(statement, Stmt::Assign(..)) && !self.is_preparation(statement)
        };
        let early = match stray {
            Some(_) => gap.iter().rposition(|it| !self.is_preparation(it)).map_or(0, |at| at + 1),
            None => gap.iter().take_while(finishes).count(),
        };
        let place = stray.unwrap_or(0).max(beside);
        statements.splice(place..place, gap.drain(..early));
        block.extend(statements.into_iter().chain(gap));
    }

    /// The comments inside a statement's own terms that no operand has taken.
    fn comments_within(&self, statement: &Statement) -> Vec<Note> {
        let mut comments = Vec::new();
        for term in statement.terms() {
            term.each(&mut |term| {
                if let Some(notes) = &term.new_line
                    && !self.placed.contains(&std::ptr::from_ref(term))
                {
                    comments.extend(notes.iter().map(Note::on_its_own));
                }
            });
        }
        comments
    }

    /// The comments in code that has become something else, or nothing.
    pub(super) fn all_comments(&self, written: &[Statement]) -> Vec<Note> {
        let mut comments = Vec::new();
        each_statement(written, &mut |statement| match statement {
            Statement::Note(note) => comments.push(note.on_its_own()),
            Statement::Switch { cases, .. } => {
                comments.extend(cases.iter().flat_map(|case| case.notes.clone()))
            }
            _ => comments.extend(self.comments_within(statement)),
        });
        comments.retain(Note::is_comment);
        comments
    }

    /// Removes the declarations of the locals that the author declared without a value, leaving any
    /// value as an assignment. Returns those locals by the written statement's index.
    fn take_bare_declarations(
        &self,
        block: &mut Block,
        written: &[Statement],
    ) -> HashMap<usize, LocalId> {
        let mut bare = HashMap::new();
        for (position, statement) in written.iter().enumerate() {
            let Statement::Declare { name, value: None } = statement else { continue };
            let (mut namesakes, mut locals) = (0, Vec::new());
            each_statement(written, &mut |other| {
                namesakes += usize::from(
                    matches!(other, Statement::Declare { name: own, .. } if own == name),
                );
            });
            let mut is_in_header = false;
            ir::each_stmt(block, &mut |statement| match statement {
                Stmt::Declare(local, _) if self.locals[*local].name == *name => locals.push(*local),
                // A header cannot mix an assignment with declarations.
                Stmt::Loop(looped) if looped.start.len() > 1 => {
                    let declares = |start: &Stmt| matches!(start, Stmt::Declare(local, _) if self.locals[*local].name == *name);
                    is_in_header |= looped.start.iter().any(declares);
                }
                _ => {}
            });
            let ([local], 1, false) = (&locals[..], namesakes, is_in_header) else { continue };
            ir::each_block_mut(block, &mut |inner| {
                inner.retain(|statement| *statement != Stmt::Declare(*local, None));
                for statement in inner {
                    if let Stmt::Declare(declared, Some(value)) = statement
                        && declared == local
                    {
                        *statement = Stmt::Assign(Expr::Local(*local), None, value.take());
                    }
                }
            });
            bare.insert(position, *local);
        }
        bare
    }

    /// Moves the statement before a loop into its header, if the author had it there.
    fn take_start(
        &mut self,
        statement: &mut Stmt,
        written: &'w Statement,
        gap: &mut Block,
        after: &[Stmt],
    ) {
        let (Stmt::Loop(looped), Statement::Loop { start, .. }) = (statement, written) else {
            return;
        };
        let [written_start] = &start[..] else { return };
        let fits = |last: &mut Stmt| {
            let stays_in_scope = match *last {
                Stmt::Declare(local, _) => ir::mentions(after, local) == 0,
                _ => matches!(last, Stmt::Assign(..)),
            };
            looped.start.is_empty() && stays_in_scope && self.could_be(last, written_start)
        };
        if let Some(mut first) = gap.pop_if(fits) {
            self.on_one_line(|words| drop(words.statement(&mut first, written_start)));
            looped.start.push(first);
        }
    }
}

/// Moves a local's declaration above its first use, where a wrong pairing has left it below.
fn declare_in_time(block: &mut Block, local: LocalId) {
    let Some(place) = block.iter().position(|statement| *statement == Stmt::Declare(local, None))
    else {
        return;
    };
    let uses = |statement: &Stmt| ir::mentions(std::slice::from_ref(statement), local) > 0;
    if let Some(first) = block[..place].iter().position(uses) {
        block[first..=place].rotate_right(1);
    }
}
