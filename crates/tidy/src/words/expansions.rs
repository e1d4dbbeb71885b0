//! Finds a term's operands in what dxc has made of an operation that the tree does not have.

use ir::Expr;
use model::written::Term;

use super::Words;
use super::likeness::Fingerprint;
use super::operands::is_same_operation;

/// How far down an operand can be in what dxc makes of one operation.
const EXPANSION_DEPTH: usize = 4;

/// A node near the top of an expression.
struct Near {
    /// The positions of the children on the way to the node.
    path: Vec<usize>,
    fingerprint: Fingerprint,
    is_place: bool,
}

impl Near {
    fn get<'e>(&self, expression: &'e Expr) -> Option<&'e Expr> {
        self.path.iter().try_fold(expression, |node, &position| node.children().nth(position))
    }

    fn get_mut<'e>(&self, expression: &'e mut Expr) -> Option<&'e mut Expr> {
        self.path.iter().try_fold(expression, |node, &position| node.children_mut().nth(position))
    }
}

impl<'w> Words<'w> {
    /// Lists the nodes below the one at `path`, the outer before the inner.
    fn near(&self, expression: &Expr, path: &[usize], found: &mut Vec<Near>) {
        let places = self.places(expression);
        for (position, child) in expression.children().enumerate() {
            let (path, is_place) = ([path, &[position]].concat(), places.contains(&position));
            found.push(Near { path: path.clone(), fingerprint: self.fingerprint(child), is_place });
            if !is_place && path.len() < EXPANSION_DEPTH {
                self.near(child, &path, found);
            }
        }
    }

    /// Pairs a term with an operation that dxc has wrapped in another, or expanded into several.
    pub(super) fn loosely(&mut self, expression: &mut Expr, term: &'w Term) {
        let (mut nodes, fingerprint) = (Vec::new(), Fingerprint::of(term));
        self.near(expression, &[], &mut nodes);
        let is_whole = |near: &&Near| {
            near.fingerprint.likeness(fingerprint)
                > self.fingerprint(expression).likeness(fingerprint)
                && near.get(expression).is_some_and(|node| is_same_operation(node, term))
                && near.fingerprint.with(fingerprint) == near.fingerprint
        };
        match nodes.iter().find(is_whole).and_then(|near| near.get_mut(expression)) {
            Some(node) => self.on_one_line(|words| words.operand(node, term)),
            None => self.among(expression, &Vec::from_iter(&term.operands)),
        }
    }

    /// Finds each term among the nodes near the top of the expression.
    pub(super) fn among(&mut self, expression: &mut Expr, terms: &[&'w Term]) {
        let mut free = Vec::new();
        self.near(expression, &[], &mut free);
        for term in terms {
            let fingerprint = Fingerprint::of(term);
            let (mut best, mut best_likeness) = (None, 0);
            for (index, near) in free.iter().enumerate() {
                let is_its_value =
                    near.get(expression).is_some_and(|node| self.has_value_of(node, term));
                let likeness =
                    if is_its_value { i32::MAX } else { near.fingerprint.likeness(fingerprint) };
                if likeness > best_likeness {
                    (best, best_likeness) = (Some(index), likeness);
                }
            }
            let Some(taken) = best.map(|index| free.remove(index)) else { continue };
            free.retain(|near| {
                !near.path.starts_with(&taken.path) && !taken.path.starts_with(&near.path)
            });
            match taken.get_mut(expression) {
                Some(node) if taken.is_place => self.place(node, term),
                Some(node) => self.on_one_line(|words| words.operand(node, term)),
                None => {}
            }
        }
    }
}
