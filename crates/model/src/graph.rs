//! Walks over anything whose nodes lead to other nodes, such as calls or includes.

use std::collections::HashSet;
use std::hash::Hash;

/// The starts and all that they lead to, each once. The walk is depth first, and takes the last
/// of a node's successors first.
pub fn reach<N: Clone + Eq + Hash, I: IntoIterator<Item = N>>(
    starts: impl IntoIterator<Item = N>,
    mut successors: impl FnMut(&N) -> I,
) -> impl Iterator<Item = N> {
    let (mut pending, mut seen) = (Vec::from_iter(starts), HashSet::new());
    std::iter::from_fn(move || {
        let node = std::iter::from_fn(|| pending.pop()).find(|node| seen.insert(node.clone()))?;
        pending.extend(successors(&node));
        Some(node)
    })
}
