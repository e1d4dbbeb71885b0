//! HLSL text as a tree that knows which of its parts can be made simpler.

use std::collections::HashMap;

use crate::types::Type;

#[derive(Clone)]
pub struct Node {
    pub id: usize,
    pub role: NodeRole,
    pub pieces: Vec<Scrap>,
}

#[derive(Clone)]
pub enum NodeRole {
    /// The node stays as long as its parent does.
    Fixed,
    /// Any other expression of the type can take its place.
    Expression(Type, Precedence),
    /// A statement, which can be left out.
    Statement,
    /// A statement that the statements inside it can replace.
    Branch,
    /// A declaration, which can be left out once nothing uses its name.
    Declaration(String),
}

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    Loose,
    Unary,
    Postfix,
}

#[derive(Clone)]
pub enum Scrap {
    Text(String),
    /// A child node, which gets brackets unless it binds at least as tightly as the given precedence.
    Child(Node, Precedence),
}

impl From<&str> for Scrap {
    fn from(text: &str) -> Scrap {
        Scrap::Text(text.to_owned())
    }
}

impl From<String> for Scrap {
    fn from(text: String) -> Scrap {
        Scrap::Text(text)
    }
}

impl From<Node> for Scrap {
    fn from(node: Node) -> Scrap {
        Scrap::Child(node, Precedence::Loose)
    }
}

/// A list of [`Scrap`]s from texts and nodes.
macro_rules! pieces {
    ($($piece:expr),* $(,)?) => { vec![$($crate::text::Scrap::from($piece)),*] };
}
pub(crate) use pieces;

/// What stands in place of some nodes, by their ids.
pub type Edits = HashMap<usize, Vec<Scrap>>;

impl Node {
    /// The text, bracketed where a binary operator or a cast needs that of its operand.
    pub fn operand(self) -> Scrap {
        Scrap::Child(self, Precedence::Unary)
    }

    /// The text, bracketed where a swizzle, an index or a unary operator needs that.
    pub fn tight(self) -> Scrap {
        Scrap::Child(self, Precedence::Postfix)
    }

    pub fn children<'n>(&'n self, edits: &'n Edits) -> impl Iterator<Item = &'n Node> {
        edits.get(&self.id).unwrap_or(&self.pieces).iter().filter_map(|piece| match piece {
            Scrap::Child(child, _) => Some(child),
            Scrap::Text(_) => None,
        })
    }

    /// The text, with each line indented by the braces around it.
    pub fn render(&self, edits: &Edits) -> String {
        let mut flat = String::new();
        self.write(Precedence::Loose, edits, &mut flat);
        let (mut text, mut depth) = (String::new(), 0usize);
        for line in flat.lines() {
            depth -= usize::from(line.starts_with('}'));
            let indent = if line.is_empty() { 0 } else { depth };
            text += &format!("{}{line}\n", "    ".repeat(indent));
            depth += usize::from(line.ends_with('{'));
        }
        text
    }

    pub fn write(&self, needed: Precedence, edits: &Edits, text: &mut String) {
        let edit = edits.get(&self.id);
        let needs_brackets = match (&self.role, edit.map(Vec::as_slice)) {
            (NodeRole::Expression(..), Some([Scrap::Child(inner, _)])) => {
                return inner.write(needed, edits, text);
            }
            (NodeRole::Expression(..), Some(_)) => Precedence::Unary < needed,
            (NodeRole::Expression(_, binding), None) => *binding < needed,
            _ => false,
        };
        text.extend(needs_brackets.then_some('('));
        for piece in edit.unwrap_or(&self.pieces) {
            match piece {
                Scrap::Text(own) => text.push_str(own),
                Scrap::Child(child, needed) => child.write(*needed, edits, text),
            }
        }
        text.extend(needs_brackets.then_some(')'));
    }
}
