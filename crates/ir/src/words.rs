//! What the tree keeps of its author's comments and spellings. None of it changes a value.

use std::ops::{Deref, DerefMut};

use model::written::Note;

use crate::{Expr, Stmt};

/// How to print the expression in an [`Expr::Worded`].
#[derive(Clone, Debug, PartialEq)]
pub enum Wording {
    /// A literal's digits, with any sign and without a suffix.
    Digits(String),
    /// The HLSL from which a literal was folded.
    Remark(String),
    /// An operand starts a line, after these comments.
    NewLine(Vec<Note>),
    /// An argument that the call left to its default.
    LeftOut,
}

impl Expr {
    pub fn worded(self, wording: Wording) -> Expr {
        Expr::Worded(Box::new(self), wording)
    }

    /// The expression within any wording.
    pub fn plain(&self) -> &Expr {
        if let Expr::Worded(inner, _) = self { inner.plain() } else { self }
    }
}

/// The statements that are not notes.
pub fn code(block: &[Stmt]) -> impl DoubleEndedIterator<Item = &Stmt> {
    block.iter().filter(|statement| !matches!(statement, Stmt::Note(_)))
}

/// The last statement that is not a note.
pub fn last_code(block: &[Stmt]) -> Option<&Stmt> {
    code(block).next_back()
}

/// An `else` block that can be written as `else if`.
pub struct Chained<'b> {
    /// The notes before the `if`, and those after it.
    pub above: &'b [Stmt],
    pub beside: &'b [Stmt],
    pub condition: &'b Expr,
    pub then: &'b [Stmt],
    pub otherwise: &'b [Stmt],
}

pub fn chained(block: &[Stmt]) -> Option<Chained<'_>> {
    let notes = block.iter().take_while(|statement| matches!(statement, Stmt::Note(_))).count();
    let (above, [Stmt::If(condition, then, otherwise), beside @ ..]) = block.split_at(notes) else {
        return None;
    };
    code(beside).next().is_none().then_some(Chained { above, beside, condition, then, otherwise })
}

/// What a swizzle selects.
#[derive(Clone, Debug, Default)]
pub struct Components {
    indices: Vec<u8>,
    /// Whether the swizzle is spelled with `rgba`.
    pub is_colour: bool,
}

impl Components {
    /// Other components, with the same kind of letters.
    pub fn like(&self, indices: Vec<u8>) -> Components {
        Components { indices, is_colour: self.is_colour }
    }
}

impl PartialEq for Components {
    fn eq(&self, other: &Components) -> bool {
        self.indices == other.indices
    }
}

impl From<Vec<u8>> for Components {
    fn from(indices: Vec<u8>) -> Components {
        Components { indices, is_colour: false }
    }
}

impl FromIterator<u8> for Components {
    fn from_iter<I: IntoIterator<Item = u8>>(indices: I) -> Components {
        Vec::from_iter(indices).into()
    }
}

impl Deref for Components {
    type Target = Vec<u8>;

    fn deref(&self) -> &Vec<u8> {
        &self.indices
    }
}

impl DerefMut for Components {
    fn deref_mut(&mut self) -> &mut Vec<u8> {
        &mut self.indices
    }
}
