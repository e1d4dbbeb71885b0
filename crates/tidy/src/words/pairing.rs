//! Finds which statement of a block each written statement became.

use ir::{Expr, Stmt};
use model::written::{Form, Statement, Term};

use super::Words;
use super::likeness::Fingerprint;

/// Only so many statements of each side are compared at once, so that the time grows linearly.
const WINDOW: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum StmtKind<'k> {
    /// A store to the variable with this name.
    Store(&'k str),
    Call,
    If,
    Loop,
    Switch,
    Return,
    Break,
    Continue,
    Discard,
    /// A statement that never has a partner, such as a comment or a temporary's declaration.
    Alone,
}

#[derive(Clone, Copy, PartialEq)]
struct StmtKey<'k> {
    kind: StmtKind<'k>,
    fingerprint: Fingerprint,
}

impl StmtKey<'_> {
    /// How well a statement of the tree fits a written one. Zero where it does not.
    fn score(self, written: StmtKey) -> u32 {
        // In a method, a member's bare name is reached through `self`.
        let is_member =
            matches!((self.kind, written.kind), (StmtKind::Store("self"), StmtKind::Store(_)));
        let fits = self.kind != StmtKind::Alone && (self.kind == written.kind || is_member);
        if fits { (20 + self.fingerprint.likeness(written.fingerprint)).max(1) as u32 } else { 0 }
    }
}

/// Whether the term is an assignment, or a step such as `i++`.
pub(super) fn is_store(term: &Term) -> bool {
    match term.form {
        Form::Binary(symbol) => {
            symbol.ends_with('=') && !matches!(symbol, "==" | "!=" | "<=" | ">=")
        }
        Form::Prefix(symbol) | Form::Postfix(symbol) => symbol.len() == 2,
        _ => false,
    }
}

fn root_name(term: &Term) -> &str {
    match &term.form {
        Form::Name(name) => name,
        _ => term.operands.first().map_or("", root_name),
    }
}

/// Whether the call is `GetDimensions`, or an atomic that is asked for the value from before.
fn has_output(name: &str, call: &Term) -> bool {
    let inputs = 2 + usize::from(name.contains("Compare"));
    let arguments = call.operands.len() - usize::from(matches!(call.form, Form::Method(_)));
    name == "GetDimensions" || name.starts_with("Interlocked") && arguments > inputs
}

fn written_key(statement: &Statement) -> StmtKey<'_> {
    let kind = match statement {
        Statement::Declare { name, value: Some(_) } => StmtKind::Store(name),
        Statement::Evaluate(term) if is_store(term) => StmtKind::Store(root_name(term)),
        // dxc expands `clip` and `sincos` into statements.
        Statement::Evaluate(term) => match (&term.form, &term.operands[..]) {
            (Form::Call(name), [_]) if name == "clip" => StmtKind::If,
            (Form::Call(name), [_, _, cosine]) if name == "sincos" => {
                StmtKind::Store(root_name(cosine))
            }
            // The calls below leave a value in their last argument, or in their buffer.
            (Form::Call(name) | Form::Method(name), [.., last]) if has_output(name, term) => {
                StmtKind::Store(root_name(last))
            }
            (Form::Method(name), [buffer, ..]) if name == "Store" || name == "Append" => {
                StmtKind::Store(root_name(buffer))
            }
            _ => StmtKind::Call,
        },
        Statement::If { .. } => StmtKind::If,
        Statement::Loop { .. } => StmtKind::Loop,
        Statement::Switch { .. } => StmtKind::Switch,
        Statement::Return(_) => StmtKind::Return,
        Statement::Break => StmtKind::Break,
        Statement::Continue => StmtKind::Continue,
        Statement::Discard => StmtKind::Discard,
        Statement::Declare { .. } | Statement::Note(_) => StmtKind::Alone,
    };
    let fingerprint =
        statement.terms().first().map(|term| Fingerprint::of(term)).unwrap_or_default();
    StmtKey { kind, fingerprint }
}

impl<'w> Words<'w> {
    /// Whether the statement only works out temporaries.
    pub(super) fn is_preparation(&self, statement: &Stmt) -> bool {
        match statement {
            Stmt::Declare(local, _) => self.locals[*local].is_temporary(),
            Stmt::Assign(target, ..) => {
                matches!(target.root(), Expr::Local(local) if self.locals[*local].is_temporary())
            }
            Stmt::If(_, then, otherwise) => {
                then.iter().chain(otherwise).all(|inner| self.is_preparation(inner))
            }
            _ => false,
        }
    }

    fn key(&self, statement: &Stmt) -> StmtKey<'w> {
        let kind = match statement {
            _ if self.is_preparation(statement) => StmtKind::Alone,
            _ if let Some((_, [.., store, _])) = self.program.static_guard(statement) => {
                return self.key(store);
            }
            Stmt::Declare(local, Some(_)) => StmtKind::Store(&self.locals[*local].name),
            Stmt::Assign(target, ..) => match *target.root() {
                Expr::Local(local) => StmtKind::Store(&self.locals[local].name),
                Expr::Global(id) => StmtKind::Store(self.global_name(id)),
                _ => StmtKind::Alone,
            },
            Stmt::Evaluate(_) => StmtKind::Call,
            Stmt::If(..) => StmtKind::If,
            Stmt::Loop(_) | Stmt::DoWhile(..) => StmtKind::Loop,
            Stmt::Switch(..) => StmtKind::Switch,
            Stmt::Return(_) => StmtKind::Return,
            Stmt::Break => StmtKind::Break,
            Stmt::Continue => StmtKind::Continue,
            Stmt::Discard => StmtKind::Discard,
            Stmt::Declare(..) | Stmt::Note(_) => StmtKind::Alone,
        };
        let own = statement.expressions().take(if kind == StmtKind::Switch { 1 } else { 2 });
        let fingerprint = Fingerprint::union(own.map(|expression| self.fingerprint(expression)));
        StmtKey { kind, fingerprint }
    }

    pub(super) fn could_be(&self, statement: &Stmt, written: &Statement) -> bool {
        self.key(statement).score(written_key(written)) > 0
    }

    /// For each written statement, the index of its partner in the block. Partners keep their order.
    pub(super) fn pair(&self, block: &[Stmt], written: &[Statement]) -> Vec<Option<usize>> {
        let has_kind = |(_, key): &(usize, StmtKey)| key.kind != StmtKind::Alone;
        let (places, ours): (Vec<usize>, Vec<StmtKey>) =
            block.iter().map(|statement| self.key(statement)).enumerate().filter(has_kind).unzip();
        let (written_places, theirs): (Vec<usize>, Vec<StmtKey>) =
            written.iter().map(written_key).enumerate().filter(has_kind).unzip();
        let mut partners = vec![None; written.len()];
        for (our, their) in align(&ours, &theirs) {
            partners[written_places[their]] = Some(places[our]);
        }
        partners
    }
}

/// Pairs of indices that rise in both lists. A long block is aligned one window at a time, and the
/// second half of each is aligned again with what follows it.
fn align(ours: &[StmtKey], theirs: &[StmtKey]) -> Vec<(usize, usize)> {
    let agrees = |(our, their): (&StmtKey, &StmtKey)| our.score(*their) > 0;
    if ours.len() == theirs.len() && ours.iter().zip(theirs).all(agrees) {
        return (0..ours.len()).map(|index| (index, index)).collect();
    }
    let (mut pairs, mut start) = (Vec::new(), (0, 0));
    while start.0 < ours.len() && start.1 < theirs.len() {
        let end = (ours.len().min(start.0 + WINDOW), theirs.len().min(start.1 + WINDOW));
        let found = best_pairs(&ours[start.0..end.0], &theirs[start.1..end.1]);
        let found = found.into_iter().map(|(our, their)| (start.0 + our, start.1 + their));
        if end == (ours.len(), theirs.len()) {
            pairs.extend(found);
            break;
        }
        let middle = (start.0 + WINDOW / 2, start.1 + WINDOW / 2);
        let kept = Vec::from_iter(found.take_while(|pair| pair.0 < middle.0 && pair.1 < middle.1));
        start = match kept.last() {
            Some(&(our, their)) => (our + 1, their + 1),
            // Nothing near the start has a partner, so the side with more statements left moves on.
            None if ours.len() - start.0 > theirs.len() - start.1 => (middle.0, start.1),
            None => (start.0, middle.1),
        };
        pairs.extend(kept);
    }
    pairs
}

/// The pairs of indices, rising in both lists, whose scores have the greatest sum.
fn best_pairs(ours: &[StmtKey], theirs: &[StmtKey]) -> Vec<(usize, usize)> {
    // The best sum for the statements from each two indices on.
    let mut best = vec![vec![0; theirs.len() + 1]; ours.len() + 1];
    for our in (0..ours.len()).rev() {
        for their in (0..theirs.len()).rev() {
            let paired = ours[our].score(theirs[their]) + best[our + 1][their + 1];
            best[our][their] = paired.max(best[our + 1][their]).max(best[our][their + 1]);
        }
    }
    let (mut pairs, mut our, mut their) = (Vec::new(), 0, 0);
    while our < ours.len() && their < theirs.len() {
        let score = ours[our].score(theirs[their]);
        if score > 0 && best[our][their] == score + best[our + 1][their + 1] {
            pairs.push((our, their));
            (our, their) = (our + 1, their + 1);
        } else if best[our][their] == best[our + 1][their] {
            our += 1;
        } else {
            their += 1;
        }
    }
    pairs
}
