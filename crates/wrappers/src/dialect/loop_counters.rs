//! Lets a loop's counter hide a parameter, as FXC does. Before HLSL 2021, dxc finds `i` ambiguous here:
//!
//! ```hlsl
//! float4 frag(v2f i) { for (int i = 0; i < 4; i++) { sum += taps[i]; } }
//! ```

use super::Respellings;
use super::whole_powers::is_number_type;
use crate::declarations::Parsed;
use crate::tokens::Tokens;

/// Puts each such loop in a block of its own. A parameter that is a number is left for dxc to refuse,
/// because after the loop its name could mean either.
pub(super) fn enclosed(tokens: &Tokens, parsed: &Parsed) -> Respellings {
    let mut changes = Respellings::new();
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        let Some(function) = item.function() else { continue };
        let is_hidden =
            |name| function.parameters.iter().any(|it| it.name == name && !is_number_type(&it.ty));
        for (index, _) in tokens.words(syntax.body.clone()).filter(|&(_, word)| word == "for") {
            // The loop starts at its attributes, such as `[unroll]`.
            let start = tokens.subscripted(index) + 1;
            let end = tokens.partner(tokens.find(index..syntax.body.end, &["{", ";"]));
            if tokens.is_word(index + 2)
                && is_hidden(tokens.text(index + 3))
                && tokens.text(end + 1) != "else"
            {
                changes.insert(start, format!("{{ {}", tokens.text(start)));
                *changes.entry(end).or_insert_with(|| tokens.text(end).to_owned()) += " }";
            }
        }
    }
    changes
}
