//! How alike an expression and a term are, going by the names, numbers and operators in them.

use ir::Expr;
use model::written::{Form, Term, integer};

use super::{Words, swizzle_of};

/// A set of words, as one bit for each hash.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Outline(u128);

impl Outline {
    fn add(&mut self, word: impl AsRef<[u8]>) {
        // FNV-1a, which unlike the standard hasher is the same in every release.
        let step = |hash: u32, &byte: &u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        self.0 |= 1 << (word.as_ref().iter().fold(0x811c_9dc5, step) % 127);
    }

    fn add_number(&mut self, value: f64) {
        self.add((value.abs() as f32).to_le_bytes());
    }

    pub fn union(all: impl Iterator<Item = Outline>) -> Outline {
        all.fold(Outline::default(), Outline::with)
    }

    pub fn with(self, other: Outline) -> Outline {
        Outline(self.0 | other.0)
    }

    /// A score that is positive where most words are in both sets.
    pub fn likeness(self, other: Outline) -> i32 {
        2 * (self.0 & other.0).count_ones() as i32 - (self.0 ^ other.0).count_ones() as i32
    }

    pub fn of(term: &Term) -> Outline {
        let mut outline = Outline::default();
        if let Some(value) = term.fold() {
            outline.add_number(value.real());
            return outline;
        }
        match &term.form {
            Form::Number(text) => {
                let real = || text.trim_end_matches(['f', 'F', 'h', 'H']).parse().ok();
                outline.add_number(integer(text).map(f64::from).or_else(real).unwrap_or(0.0));
            }
            Form::Member(name) if let Some((components, _)) = swizzle_of(name) => {
                components.iter().for_each(|&component| outline.add([component]));
            }
            Form::Name(name) | Form::Call(name) | Form::Method(name) => outline.add(name),
            Form::Binary(symbol) if *symbol != "=" => outline.add(symbol),
            _ => {}
        }
        term.operands.iter().map(Outline::of).fold(outline, Outline::with)
    }
}

impl Words<'_> {
    pub(super) fn outline(&self, expression: &Expr) -> Outline {
        let mut outline = Outline::default();
        expression.each(&mut |node| match node {
            Expr::Literal(literal) => outline.add_number(literal.value()),
            Expr::Local(local) if self.locals[*local].is_temporary() => {
                outline = outline.with(self.temporaries.get(local).copied().unwrap_or_default());
            }
            Expr::Local(local) => outline.add(&self.locals[*local].name),
            Expr::Global(id) => outline.add(self.global_name(*id)),
            Expr::Call(id, _) => {
                if let Some(item) = self.program.item_of(*id) {
                    outline.add(&self.program.item(item).name);
                }
            }
            Expr::Builtin(builtin, _) => outline.add(builtin.name()),
            Expr::Swizzle(_, components) => {
                components.iter().for_each(|&component| outline.add([component]))
            }
            Expr::Binary(op, ..) => outline.add(op.symbol()),
            _ => {}
        });
        outline
    }
}
