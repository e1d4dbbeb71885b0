//! Respells preprocessed text where it has a form that FXC takes and that the later stages do not.
//! Every token keeps its file and its line.

mod local_structs;
mod loop_counters;
mod plain_samplers;
pub mod variants;
mod whole_powers;
mod written_uniforms;

use crate::declarations;
use crate::scopes::{Bodies, Scopes};
use crate::tokens::Preprocessed;

/// The new text of some tokens, by their indices.
type Respellings = std::collections::BTreeMap<usize, String>;

/// The text with each plain `sampler` given its kind, and each local struct that has methods moved
/// out of its function. Text that cannot be read is left for dxc to explain.
pub fn respelled(mut text: String) -> String {
    if plain_samplers::may_occur(&text) {
        respell(&mut text, |scopes, _| plain_samplers::typed(scopes));
    }
    // A struct that is moved out may have another inside one of its methods.
    while local_structs::may_occur(&text) && respell(&mut text, local_structs::moved) {}
    text
}

/// The text with what FXC means by a whole power, a write to a uniform and a loop's counter spelled
/// out, and the HLSL of the functions that must then come before it.
pub fn with_fxc_meaning(mut text: String) -> (String, String) {
    let mut powers = whole_powers::Powers::new();
    respell(&mut text, |scopes, _| {
        let mut changes = written_uniforms::copied(scopes);
        changes.extend(whole_powers::respelled(scopes, &mut powers));
        changes.extend(loop_counters::enclosed(scopes));
        changes
    });
    (text, whole_powers::definitions(&powers))
}

/// Returns whether the text has changed. `find` is also given the names of the files.
fn respell(text: &mut String, find: impl FnOnce(&Scopes, &[String]) -> Respellings) -> bool {
    // No file is looked up by its index, so the entry need not come first.
    let preprocessed = Preprocessed::new(text, "");
    let files = preprocessed.files().to_vec();
    let Ok(tokens) = preprocessed.into_tokens() else { return false };
    let changes = find(&Scopes::new(&tokens, &declarations::parse(&tokens), Bodies::Read), &files);
    let is_changed = !changes.is_empty();
    *text = tokens.replace_in(text, changes.into_iter());
    is_changed
}
