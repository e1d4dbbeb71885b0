//! Gives one statement the form that it was written in.

use ir::{BinaryOp, Block, Expr, Stmt, SwitchCase, Type};
use model::written::{self, Form, Note, Statement, Term};

use super::pairing::is_store;
use super::{Words, components, is_repeatable, swizzle_of};

fn has_code(written: &[Statement]) -> bool {
    written.iter().any(|statement| !matches!(statement, Statement::Note(_)))
}

impl<'w> Words<'w> {
    /// Spells a statement as it was written. Returns the comments within it for which it has no place.
    pub(super) fn statement(&mut self, statement: &mut Stmt, written: &'w Statement) -> Vec<Note> {
        match (statement, written) {
            (Stmt::If(_, then, _), Statement::Declare { .. }) => {
                if let [.., store, _] = &mut then[..] {
                    return self.statement(store, written);
                }
            }
            (
                Stmt::Declare(_, Some(value)) | Stmt::Assign(_, None, value),
                Statement::Declare { value: Some(term), .. },
            )
            | (Stmt::Return(Some(value)), Statement::Return(Some(term)))
            | (Stmt::Evaluate(value), Statement::Evaluate(term)) => self.operand(value, term),
            (Stmt::Declare(_, Some(value)), Statement::Evaluate(term))
                if let [_, right] = &term.operands[..] =>
            {
                self.operand(value, right)
            }
            (Stmt::If(value, ..) | Stmt::Assign(_, _, value), Statement::Evaluate(term))
                if !is_store(term) =>
            {
                self.loosely(value, term)
            }
            (Stmt::Assign(target, op, value), Statement::Evaluate(term)) => {
                self.store(target, op, value, term)
            }
            (Stmt::If(test, yes, no), Statement::If { condition, then, otherwise }) => {
                self.operand(test, condition);
                // `tidy` turns the test around where the first arm is empty.
                if no.is_empty() && !has_code(then) {
                    self.block(yes, otherwise);
                    return self.all_comments(then);
                }
                self.block(yes, then);
                self.block(no, otherwise);
            }
            (Stmt::Loop(looped), Statement::Loop { start, condition, step, body }) => {
                self.clause(&mut looped.start, start);
                if let (Some(test), Some(term)) = (&mut looped.condition, condition) {
                    self.operand(test, term);
                }
                self.clause(&mut looped.step, step);
                self.block(&mut looped.body, body);
                return [self.all_comments(start), self.all_comments(step)].concat();
            }
            (Stmt::DoWhile(own, test), Statement::Loop { condition, body, .. }) => {
                condition.iter().for_each(|term| self.operand(test, term));
                self.block(own, body);
            }
            (Stmt::Switch(value, own), Statement::Switch { selector, cases }) => {
                self.operand(value, selector);
                return self.cases(own, cases);
            }
            _ => {}
        }
        Vec::new()
    }

    /// Spells the value of a temporary's declaration, if that temporary was found in a term's place.
    pub(super) fn temporary(&mut self, statement: &mut Stmt) {
        if let Stmt::Declare(local, Some(value)) = statement
            && let Some(term) = self.deferred.remove(local)
        {
            self.operand(value, term);
        }
    }

    /// Spells the start or the step of a `for`.
    fn clause(&mut self, own: &mut Block, written: &'w [Statement]) {
        for (statement, partner) in written.iter().zip(self.pair(own, written)) {
            if let Some(index) = partner {
                self.on_one_line(|words| drop(words.statement(&mut own[index], statement)));
            }
        }
    }

    fn cases(&mut self, own: &mut [SwitchCase], written: &'w [written::Case]) -> Vec<Note> {
        let (mut is_taken, mut lost) = (vec![false; own.len()], Vec::new());
        for (position, source) in written.iter().enumerate() {
            let is_same = |label: &Option<Expr>, term: &Option<Term>| match (label, term) {
                (Some(label), Some(term)) => self.has_value_of(label, term),
                _ => label.is_none() && term.is_none(),
            };
            let has_label = |case: &SwitchCase| {
                source
                    .labels
                    .iter()
                    .any(|term| case.labels.iter().any(|label| is_same(label, term)))
            };
            let found =
                own.iter().position(has_label).or((own.len() == written.len()).then_some(position));
            let Some(index) = found.filter(|&index| !std::mem::replace(&mut is_taken[index], true))
            else {
                lost.extend(source.notes.iter().cloned().chain(self.all_comments(&source.body)));
                continue;
            };
            let case = &mut own[index];
            for label in case.labels.iter_mut().flatten() {
                if let Some(term) =
                    source.labels.iter().flatten().find(|term| self.has_value_of(label, term))
                {
                    self.on_one_line(|words| words.operand(label, term));
                }
            }
            case.notes.clone_from(&source.notes);
            self.block(&mut case.body, &source.body);
        }
        lost
    }

    fn store(
        &mut self,
        target: &mut Expr,
        op: &mut Option<BinaryOp>,
        value: &mut Expr,
        term: &'w Term,
    ) {
        let (Form::Binary(symbol), [left, right]) = (&term.form, &term.operands[..]) else {
            return term.operands.iter().for_each(|left| self.place(target, left));
        };
        if op.is_none() {
            self.narrow_to_swizzle(target, value, left);
        }
        if *symbol == "="
            && is_repeatable(target)
            && let Some(op) = op.take()
        {
            *value = Expr::binary(op, target.clone(), value.take());
        }
        match op {
            None if *symbol != "=" => self.loosely(value, term),
            None => self.operand(value, right),
            Some(op) => {
                if let Expr::Splat(ty, scalar) = value
                    && self.typing().of(scalar).scalar() == ty.scalar()
                    && (self.forms.scalar_bit_operands || !op.is_bitwise())
                    && *op != BinaryOp::Product
                {
                    *value = scalar.take();
                }
                self.widen(value, right, &self.typing().of(target));
                self.operand(value, right);
            }
        }
        self.place(target, left);
    }

    /// `v = vec3(a, v.y, b)` becomes `v.xz = vec2(a, b)`, if that is the swizzle that was written.
    fn narrow_to_swizzle(&self, target: &mut Expr, value: &mut Expr, left: &Term) -> Option<()> {
        let (Form::Member(letters), Type::Vector(scalar, _)) =
            (&left.form, self.typing().of(target))
        else {
            return None;
        };
        let (chosen, _) = swizzle_of(letters)?;
        let applies = self.forms.swizzle_stores
            && !matches!(target, Expr::Swizzle(..))
            && is_repeatable(value);
        let (new, old) = (
            components(value, self.typing()).filter(|_| applies)?,
            components(target, self.typing())?,
        );
        let times_chosen = |index: usize| {
            chosen.iter().filter(|&&component| usize::from(component) == index).count()
        };
        let is_exact = (0..new.len())
            .all(|index| times_chosen(index) == usize::from(new[index] != old[index]));
        let parts = chosen.iter().map(|&component| new.get(usize::from(component)).cloned());
        let mut parts = parts
            .collect::<Option<Vec<Expr>>>()
            .filter(|parts| is_exact && (2..new.len()).contains(&parts.len()))?;
        let ty = Type::Vector(scalar, parts.len() as u8);
        if parts.iter().all(|part| *part == parts[0]) {
            parts.truncate(1);
        }
        *value = self.typing().construct(ty, parts);
        *target = target.take().swizzled(chosen);
        Some(())
    }
}
