//! Makes a failing sample as short as it can be while it still fails.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::Sample;
use crate::text::{Edits, Node, NodeRole, Precedence, Scrap, pieces};

/// How many steps one round tries. A run of the tools costs much the same for one sample as for this many.
const BATCH: usize = 24;

/// One step towards a simpler sample.
struct Reduction {
    node: usize,
    replacement: Vec<Scrap>,
    /// Tells apart the steps for one node: the id of what replaces it, if that is a node.
    variant: Option<usize>,
    saving: usize,
}

/// Returns the shortest failing text found. `fail` says for each of several texts whether it still shows the failure.
pub fn shrink<E>(
    sample: &Sample,
    mut fail: impl FnMut(&[String]) -> Result<Vec<bool>, E>,
) -> Result<String, E> {
    let (mut edits, mut spent) = (Edits::new(), HashSet::new());
    loop {
        let text = sample.root.render(&edits);
        let mut steps = Vec::new();
        collect_steps(&sample.root, &edits, &text, &mut steps);
        steps.retain(|step| !spent.contains(&(step.node, step.variant)));
        steps.sort_by_key(|step| Reverse(step.saving));
        steps.truncate(BATCH);
        if steps.is_empty() {
            return Ok(text);
        }
        let render = |steps: &[&Reduction]| sample.root.render(&with_steps(&edits, steps));
        let alone: Vec<String> = steps.iter().map(|step| render(&[step])).collect();
        let mut harmless = Vec::new();
        for (step, still_fails) in steps.iter().zip(fail(&alone)?) {
            if still_fails {
                harmless.push(step);
            } else {
                spent.insert((step.node, step.variant));
            }
        }
        // Steps that are harmless alone mostly are together, which saves a round for each.
        let together: Vec<String> = (2..=harmless.len()).map(|n| render(&harmless[..n])).collect();
        let verdicts = if together.is_empty() { Vec::new() } else { fail(&together)? };
        harmless.truncate(verdicts.iter().rposition(|&fails| fails).map_or(1, |last| last + 2));
        edits = with_steps(&edits, &harmless);
    }
}

/// Adds the steps to the edits. Where two steps change one node, the first wins.
fn with_steps(edits: &Edits, steps: &[&Reduction]) -> Edits {
    let mut edits = edits.clone();
    edits.extend(steps.iter().rev().map(|step| (step.node, step.replacement.clone())));
    edits
}

fn collect_steps(node: &Node, edits: &Edits, whole: &str, steps: &mut Vec<Reduction>) {
    let own = flat_text(node, edits);
    let mut offer = |replacement: Vec<Scrap>, variant| {
        let changed = Node { id: usize::MAX, role: NodeRole::Fixed, pieces: replacement };
        let saving = own.len().saturating_sub(flat_text(&changed, edits).len());
        if saving > 0 {
            steps.push(Reduction { node: node.id, replacement: changed.pieces, variant, saving });
        }
    };
    match &node.role {
        NodeRole::Fixed => {}
        NodeRole::Statement => offer(Vec::new(), None),
        NodeRole::Branch => {
            offer(Vec::new(), None);
            for block in node.children(edits).filter(|child| matches!(child.role, NodeRole::Fixed))
            {
                offer(pieces![block.clone()], Some(block.id));
            }
        }
        NodeRole::Declaration(name) => {
            let uses = |text: &str| model::source::words(text).filter(|word| word == name).count();
            if uses(whole) == uses(&own) {
                offer(Vec::new(), None);
            }
        }
        NodeRole::Expression(ty, _) => {
            offer(pieces![ty.simplest_value()], None);
            let mut inside: Vec<&Node> = node.children(edits).collect();
            while let Some(inner) = inside.pop() {
                match &inner.role {
                    NodeRole::Expression(same, _) if same == ty => {
                        offer(pieces![inner.clone()], Some(inner.id))
                    }
                    _ => inside.extend(inner.children(edits)),
                }
            }
        }
    }
    for child in node.children(edits) {
        collect_steps(child, edits, whole, steps);
    }
}

fn flat_text(node: &Node, edits: &Edits) -> String {
    let mut text = String::new();
    node.write(Precedence::Loose, edits, &mut text);
    text
}
