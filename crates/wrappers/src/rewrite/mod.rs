//! Rewrites what dxc's SPIR-V back end gets wrong into forms that it gets right, following the DXIL.
//!
//! A round reads the shard's syntax tree and applies each rule where its fault would bite. What a
//! rule writes is ordinary HLSL, so rounds repeat until one changes nothing: the text that is
//! compiled has been seen to hold no known fault. Most shards need one round. Lines are kept.
//! `docs/contributing/dxc-faults.md` lists the faults.

mod aggregates;
mod bit_fields;
mod calls;
mod editor;
mod effects;
mod folding;
mod indices;
mod instances;
mod intrinsics;
mod matrices;
mod members;
mod memory;
mod nodes;
mod numbers;
mod places;
mod screen;
mod sequence;
mod statements;
mod stubs;
mod textures;
mod values;
mod waves;
mod writes;

use std::collections::BTreeMap;

use crate::shard::Shard;
use crate::typed::{Node, NodeKind, Tree, Unreadable};
pub use editor::Remark;
use editor::{Editor, Round, Rule};

/// The rules run on children before their parent. In each round, only the first that rewrites a node counts.
const RULES: &[Rule] = &[
    statements::switch_hint,
    statements::known_condition,
    statements::static_assertion,
    statements::cast_to_void,
    statements::variable_after_comma,
    statements::variable_in_for_condition,
    indices::out_of_bounds,
    members::static_member,
    intrinsics::own_function,
    matrices::whole_power,
    calls::arguments,
    intrinsics::operation,
    intrinsics::corrected,
    textures::load_offset,
    textures::level_of_detail,
    writes::assignment,
    memory::store_of_lanes,
    memory::value_of_store,
    writes::step,
    places::order_of_indices,
    places::swizzle_of_swizzle,
    numbers::scalar_before_vector,
    numbers::comparison_of_booleans,
    numbers::enum_as_number,
    numbers::aliased_enum,
    folding::shift_out_of_range,
    numbers::literal,
    folding::narrowed_constant,
    matrices::operator,
    matrices::intrinsic,
    matrices::single_element,
    matrices::single_conversion,
    matrices::before_comma,
    aggregates::nested_constructor,
    aggregates::list,
    aggregates::cast,
    places::indexed_cast,
];

/// No chain of rules needs nearly this many rounds.
const ROUND_LIMIT: usize = 16;

#[derive(Debug, thiserror::Error)]
pub enum RewriteError {
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error("{}", .0[0].message)]
    Refused(Vec<Remark>),
    #[error("the rewriting of dxc's faults does not come to an end")]
    Endless,
}

pub struct Rewriter<'s> {
    shard: &'s Shard,
    is_2018: bool,
    rounds: usize,
    pub text: String,
    pub warnings: Vec<Remark>,
}

impl<'s> Rewriter<'s> {
    pub fn new(shard: &'s Shard, is_2018: bool) -> Rewriter<'s> {
        Rewriter { shard, is_2018, rounds: 0, text: shard.text.clone(), warnings: Vec::new() }
    }

    /// Takes dxc's `-ast-dump` of the text. Returns whether the text has changed, and so needs
    /// another round.
    pub fn round(&mut self, dump: &str) -> Result<bool, RewriteError> {
        self.rounds += 1;
        if self.rounds > ROUND_LIMIT {
            return Err(RewriteError::Endless);
        }
        let tree = Tree::read(&self.text, dump)?;
        let mut round = Round::new(&self.text, tree.root(), self.shard, self.is_2018, self.rounds);
        screen::types(&mut round);
        instances::specialise_for_enums(&mut round);
        if round.refusals.is_empty() && round.is_unchanged() && memory::may_occur(&self.text) {
            apply(&mut round, memory::RULES);
        }
        if round.refusals.is_empty() && round.is_unchanged() {
            apply(&mut round, RULES);
        }
        if round.is_unchanged() && bit_fields::remove_widths(&mut round) {
            apply(&mut round, bit_fields::RULES);
        }
        if round.is_unchanged() {
            members::remove_template_definitions(&mut round);
        }
        if !round.refusals.is_empty() {
            return Err(RewriteError::Refused(round.refusals));
        }
        for warning in std::mem::take(&mut round.warnings) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        if round.is_unchanged() {
            return Ok(false);
        }
        self.text = round.finish();
        Ok(true)
    }
}

/// Runs the rules on each body, initialiser and default argument.
fn apply(round: &mut Round, rules: &[Rule]) {
    // A template's text is the code of each of its instances.
    let mut versions: BTreeMap<usize, Vec<instances::InstanceText>> = BTreeMap::new();
    let mut pending = vec![round.root];
    while let Some(node) = pending.pop() {
        let is_code = match node.parent().kind() {
            NodeKind::Function(_) => node.kind() == NodeKind::Block,
            NodeKind::Variable { .. } | NodeKind::Parameter(_) => node.is_expression(),
            _ => false,
        };
        if is_code && !node.span().is_empty() {
            let mut editor = Editor::new(round, node);
            visit(&mut editor, node, rules);
            let version = instances::InstanceText { code: node, text: editor.text(node) };
            versions.entry(node.span().start).or_default().push(version);
        } else if node.kind() == NodeKind::StaticAssert {
            round.edits.replace(node.span(), String::new());
        } else {
            pending.extend(node.children());
        }
    }
    for versions in versions.into_values() {
        instances::settle(round, versions);
    }
}

fn visit(editor: &mut Editor, node: Node, rules: &[Rule]) {
    if node.kind() != NodeKind::Sizeof {
        for child in node.children() {
            visit(editor, child, rules);
        }
    }
    if !node.span().is_empty()
        && let Some(text) = rules.iter().find_map(|rule| rule(editor, node))
    {
        editor.replace(node.span(), text);
    }
}
