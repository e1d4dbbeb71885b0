//! Code as its author wrote it: the order, spelling and comments that compiling loses.
//!
//! It has no types and gives no meaning. Whoever takes a form from it must check, against the
//! compiled code, that the value stays the same.

mod literals;

use crate::Type;
use crate::source::ItemId;
pub use literals::{Wide, integer, is_close};

/// The code of one item. A global's initialiser is a body that returns it.
#[derive(Clone, Debug, Default, Hash)]
pub struct Written {
    pub body: Vec<Statement>,
    /// Each parameter's default argument.
    pub defaults: Vec<Option<Term>>,
}

/// A comment or a piece of layout among statements. Comment text is without its markers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    Blank,
    /// A comment on lines of its own.
    Comment(String),
    /// A comment at the end of the preceding line, which is the block's header if the note is first in its
    /// block. An aligned one starts in the column of the comment on the line above.
    Beside {
        text: String,
        is_aligned: bool,
    },
    /// The next statement shares a line with the declaration or the header before it.
    Joined,
}

impl Note {
    pub fn is_comment(&self) -> bool {
        matches!(self, Note::Comment(_) | Note::Beside { .. })
    }

    /// The note with a trailing comment made a comment of its own, for where no line precedes it.
    pub fn on_its_own(&self) -> Note {
        match self {
            Note::Beside { text, .. } => Note::Comment(text.clone()),
            other => other.clone(),
        }
    }
}

/// A statement. Plain braces are dissolved, and a declaration of several names is several statements.
#[derive(Clone, Debug, Hash)]
pub enum Statement {
    Note(Note),
    Declare {
        name: String,
        value: Option<Term>,
    },
    Evaluate(Term),
    If {
        condition: Term,
        then: Vec<Statement>,
        otherwise: Vec<Statement>,
    },
    /// A `for`, `while` or `do`.
    Loop {
        start: Vec<Statement>,
        condition: Option<Term>,
        step: Vec<Statement>,
        body: Vec<Statement>,
    },
    Switch {
        selector: Term,
        cases: Vec<Case>,
    },
    Return(Option<Term>),
    Break,
    Continue,
    Discard,
}

#[derive(Clone, Debug, Default, Hash)]
pub struct Case {
    /// The comments and blank lines above the labels.
    pub notes: Vec<Note>,
    /// A label of None stands for `default`.
    pub labels: Vec<Option<Term>>,
    pub body: Vec<Statement>,
}

/// An expression, with its macros expanded and without its brackets.
#[derive(Clone, Debug, Hash)]
pub struct Term {
    pub form: Form,
    pub operands: Vec<Term>,
    /// The constant for the macro that the author wrote in place of just this term.
    pub macro_item: Option<ItemId>,
    /// For an operand that starts a line, the comments between it and the one before.
    pub new_line: Option<Vec<Note>>,
}

#[derive(Clone, Debug, PartialEq, Hash)]
pub enum Form {
    Number(String),
    /// A name without its scopes. `true` and `false` are names too.
    Name(String),
    Call(String),
    /// The object is the first operand.
    Method(String),
    /// A constructor of a scalar, a vector or a matrix of floats.
    Construct(Type),
    /// A cast, with its type if a constructor could have that type too.
    Cast(Option<Type>),
    /// Values in braces.
    List,
    Member(String),
    Index,
    Prefix(&'static str),
    Postfix(&'static str),
    /// A binary operator, which may also be an assignment or the comma.
    Binary(&'static str),
    /// The conditional operator, `?:`.
    Choice,
    Unread,
}

impl Term {
    pub fn new(form: Form, operands: Vec<Term>) -> Term {
        Term { form, operands, macro_item: None, new_line: None }
    }

    /// Visits the term and all within it, in the order of the text.
    pub fn each<'t>(&'t self, visit: &mut impl FnMut(&'t Term)) {
        visit(self);
        for operand in &self.operands {
            operand.each(visit);
        }
    }
}

impl Statement {
    /// The statement's own terms, and not those of the statements within it.
    pub fn terms(&self) -> Vec<&Term> {
        match self {
            Statement::Declare { value: term, .. }
            | Statement::Loop { condition: term, .. }
            | Statement::Return(term) => term.iter().collect(),
            Statement::Evaluate(term) | Statement::If { condition: term, .. } => vec![term],
            Statement::Switch { selector, cases } => {
                let labels = cases.iter().flat_map(|case| case.labels.iter().flatten());
                [selector].into_iter().chain(labels).collect()
            }
            Statement::Note(_) | Statement::Break | Statement::Continue | Statement::Discard => {
                Vec::new()
            }
        }
    }

    pub fn blocks(&self) -> Vec<&[Statement]> {
        match self {
            Statement::If { then, otherwise, .. } => vec![then, otherwise],
            Statement::Loop { start, step, body, .. } => vec![start, step, body],
            Statement::Switch { cases, .. } => cases.iter().map(|case| &case.body[..]).collect(),
            _ => Vec::new(),
        }
    }
}

/// Visits each statement, at any depth, in the order of the text.
pub fn each_statement<'s>(block: &'s [Statement], visit: &mut impl FnMut(&'s Statement)) {
    for statement in block {
        visit(statement);
        for inner in statement.blocks() {
            each_statement(inner, visit);
        }
    }
}

impl Written {
    /// Visits each term, at any depth.
    pub fn each_term<'w>(&'w self, visit: &mut impl FnMut(&'w Term)) {
        each_statement(&self.body, &mut |statement| {
            for term in statement.terms() {
                term.each(visit);
            }
        });
        for term in self.defaults.iter().flatten() {
            term.each(visit);
        }
    }
}
