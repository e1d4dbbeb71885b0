//! The shortest way out of every loop, which a sample takes once its fuel is gone.

use std::collections::{HashMap, HashSet, VecDeque};

use rspirv::dr::{Block, Function, Instruction};
use rspirv::spirv::{Op, Word};

use super::edit::id;

/// Finds the instruction that makes the block a loop's header.
pub fn loop_merge(block: &Block) -> Option<&Instruction> {
    block.instructions.iter().rfind(|it| it.class.opcode == Op::LoopMerge)
}

/// For the label of each block inside a loop, finds the successor that is nearest to the function's end.
pub fn ways_out(function: &Function) -> HashMap<Word, Word> {
    let label = |block: &Block| block.label_id().expect("a block has a label");
    let mut predecessors: HashMap<Word, Vec<Word>> = HashMap::new();
    let mut ends = VecDeque::new();
    for block in &function.blocks {
        let Some(last) = block.instructions.last() else { continue };
        let targets = match last.class.opcode {
            Op::Branch => &last.operands[..],
            Op::BranchConditional | Op::Switch => &last.operands[1..],
            Op::Unreachable => continue,
            _ => {
                ends.push_back(label(block));
                continue;
            }
        };
        for target in targets.iter().filter_map(|operand| operand.id_ref_any()) {
            predecessors.entry(target).or_default().push(label(block));
        }
    }
    let before = |block: Word| predecessors.get(&block).into_iter().flatten().copied();

    let mut ways = HashMap::new();
    while let Some(block) = ends.pop_front() {
        for predecessor in before(block) {
            ways.entry(predecessor).or_insert_with(|| {
                ends.push_back(predecessor);
                block
            });
        }
    }

    let mut looping = HashSet::new();
    for header in &function.blocks {
        let Some(merge) = loop_merge(header) else { continue };
        let inside =
            |&block: &Word| (block != label(header)).then(|| before(block)).into_iter().flatten();
        looping.extend(model::graph::reach([label(header), id(&merge.operands[1])], inside));
    }
    ways.retain(|block, _| looping.contains(block));
    ways
}
