//! Takes the declarations that are not valid HLSL out of a library, so that dxc can compile the rest whole.

use std::collections::BTreeSet;

use model::Refusal;

use crate::declarations;
use crate::tokens::Preprocessed;

/// `text` without the declarations that hold the byte offsets `faults`. A function with a faulty body
/// stays as a prototype, and a faulty method's struct stays too. `preprocessed` is made from `text`.
pub fn without_invalid(
    text: &str,
    preprocessed: Preprocessed,
    faults: &[usize],
) -> Result<String, Refusal> {
    let tokens = preprocessed.into_tokens()?;
    let parsed = declarations::parse(&tokens);
    let (mut dropped, mut made_semicolons) = (BTreeSet::new(), BTreeSet::new());
    for &fault in faults {
        let token =
            tokens.all.partition_point(|token| token.offset_in(text) <= fault).saturating_sub(1);
        let Some(chunk) = parsed.chunks.iter().find(|chunk| chunk.range.contains(&token)) else {
            continue;
        };
        let functions = chunk.items.iter().filter(|&&id| parsed.items[id].function().is_some());
        match functions.map(|&id| &parsed.syntax[id]).find(|syntax| syntax.range.contains(&token)) {
            // A definition outside its struct cannot be a prototype.
            Some(syntax) if syntax.body.contains(&token) && tokens.before(syntax.name) != "::" => {
                dropped.extend(syntax.body.clone());
                made_semicolons.insert(syntax.body.start);
            }
            Some(syntax) => dropped.extend(syntax.range.clone()),
            None => dropped.extend(chunk.range.clone()),
        }
    }
    let filler = |index| if made_semicolons.contains(&index) { ";" } else { " " };
    Ok(tokens.replace_in(text, dropped.iter().map(|&index| (index, filler(index)))))
}
