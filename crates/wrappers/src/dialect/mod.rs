//! Respells preprocessed text where it has a form that FXC takes and that the later stages do not.
//! Every token keeps its file and its line.

mod local_structs;
mod loop_counters;
mod plain_samplers;
mod scopes;
pub mod variants;
mod whole_powers;
mod written_uniforms;

use crate::declarations::{self, Parsed};
use crate::tokens::{Preprocessed, Tokens};

/// The new text of some tokens, by their indices.
type Respellings = std::collections::BTreeMap<usize, String>;

/// The text with each plain `sampler` given its kind, and each local struct that has methods moved
/// out of its function. Text that cannot be read is left for dxc to explain.
pub fn respelled(mut text: String) -> String {
    if plain_samplers::may_occur(&text) {
        respell(&mut text, |tokens, parsed, _| plain_samplers::typed(tokens, parsed));
    }
    // A struct that is moved out may have another inside one of its methods.
    while local_structs::may_occur(&text) && respell(&mut text, local_structs::moved) {}
    text
}

/// The text with what FXC means by a whole power, a write to a uniform and a loop's counter spelled
/// out, and the HLSL of the functions that must then come before it.
pub fn with_fxc_meaning(mut text: String) -> (String, String) {
    let mut powers = whole_powers::Powers::new();
    respell(&mut text, |tokens, parsed, _| {
        let scopes = scopes::Scopes::new(tokens, parsed);
        let mut changes = written_uniforms::copied(tokens, parsed, &scopes);
        changes.extend(whole_powers::respelled(tokens, parsed, &scopes, &mut powers));
        changes.extend(loop_counters::enclosed(tokens, &scopes));
        changes
    });
    (text, whole_powers::definitions(&powers))
}

/// Returns whether the text has changed. `find` is also given the names of the files.
fn respell(
    text: &mut String,
    find: impl FnOnce(&Tokens, &Parsed, &[String]) -> Respellings,
) -> bool {
    // No file is looked up by its index, so the entry need not come first.
    let preprocessed = Preprocessed::new(text, "");
    let files = preprocessed.files().to_vec();
    let Ok(tokens) = preprocessed.into_tokens() else { return false };
    let changes = find(&tokens, &declarations::parse(&tokens), &files);
    let is_changed = !changes.is_empty();
    *text = tokens.replace_in(text, changes.into_iter());
    is_changed
}
