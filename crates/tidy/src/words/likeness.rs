//! How alike an expression and a term are, going by the names, numbers and operators in them.

use ir::Expr;
use model::written::{Form, Term, integer};

use super::{Words, swizzle_of};

/// A set of words, as one bit for each hash.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Fingerprint(u128);

impl Fingerprint {
    fn add(&mut self, word: impl AsRef<[u8]>) {
        // FNV-1a, which unlike the standard hasher is the same in every release.
        let step = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        self.0 |= 1 << (word.as_ref().iter().fold(0x811c_9dc5, step) % 127);
    }

    fn add_number(&mut self, value: f64) {
        self.add((value.abs() as f32).to_le_bytes());
    }

    pub fn union(all: impl Iterator<Item = Fingerprint>) -> Fingerprint {
        all.fold(Fingerprint::default(), Fingerprint::with)
    }

    pub fn with(self, other: Fingerprint) -> Fingerprint {
        Fingerprint(self.0 | other.0)
    }

    /// A score that is positive where most words are in both sets.
    pub fn likeness(self, other: Fingerprint) -> i32 {
        2 * (self.0 & other.0).count_ones() as i32 - (self.0 ^ other.0).count_ones() as i32
    }

    pub fn of(term: &Term) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        if let Some(value) = term.fold() {
            fingerprint.add_number(value.real());
            return fingerprint;
        }
        match &term.form {
            Form::Number(text) => {
                let real = || text.trim_end_matches(['f', 'F', 'h', 'H']).parse().ok();
                fingerprint.add_number(integer(text).map(f64::from).or_else(real).unwrap_or(0.0));
            }
            Form::Member(name) if let Some((components, _)) = swizzle_of(name) => {
                components.iter().for_each(|&component| fingerprint.add([component]));
            }
            Form::Name(name) | Form::Call(name) | Form::Method(name) => fingerprint.add(name),
            Form::Binary(symbol) if *symbol != "=" => fingerprint.add(symbol),
            _ => {}
        }
        term.operands.iter().map(Fingerprint::of).fold(fingerprint, Fingerprint::with)
    }
}

impl Words<'_> {
    pub(super) fn fingerprint(&self, expression: &Expr) -> Fingerprint {
        let mut fingerprint = Fingerprint::default();
        expression.each(&mut |node| match node {
            Expr::Literal(literal) => fingerprint.add_number(literal.value()),
            Expr::Local(local) if self.locals[*local].is_temporary() => {
                fingerprint =
                    fingerprint.with(self.temporaries.get(local).copied().unwrap_or_default());
            }
            Expr::Local(local) => fingerprint.add(&self.locals[*local].name),
            Expr::Global(id) => fingerprint.add(self.global_name(*id)),
            Expr::Call(id, _) => {
                if let Some(item) = self.program.item_of(*id) {
                    fingerprint.add(&self.program.item(item).name);
                }
            }
            Expr::Builtin(builtin, _) => fingerprint.add(builtin.name()),
            Expr::Swizzle(_, components) => {
                components.iter().for_each(|&component| fingerprint.add([component]))
            }
            Expr::Binary(op, ..) => fingerprint.add(op.symbol()),
            _ => {}
        });
        fingerprint
    }
}
