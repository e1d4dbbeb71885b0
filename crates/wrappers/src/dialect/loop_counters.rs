//! Lets a loop's counter hide a parameter, as FXC does. Before HLSL 2021, dxc finds `i` ambiguous here:
//!
//! ```hlsl
//! float4 frag(v2f i) { for (int i = 0; i < 4; i++) { sum += taps[i]; } }
//! ```

use super::Respellings;
use super::whole_powers::is_number_type;
use crate::scopes::{Place, Scopes};

/// Puts each such loop in a block of its own. A parameter that is a number is left for dxc to refuse,
/// because after the loop its name could mean either.
pub(super) fn enclosed(scopes: &Scopes) -> Respellings {
    let (tokens, mut changes) = (scopes.tokens, Respellings::new());
    for counter in scopes.declared.values().filter(|it| it.place == Place::Counter) {
        let (start, last) = (counter.statement.start, counter.statement.end - 1);
        // The counters of earlier loops may stand between this one and the parameter.
        let mut hidden = std::iter::successors(Some(counter), |it| {
            scopes.visible(tokens.text(it.name), it.name - 1).filter(|_| it.place == Place::Counter)
        });
        if hidden.any(|it| it.place == Place::Parameter && !is_number_type(tokens.text(it.ty))) {
            changes.entry(start).or_insert_with(|| tokens.text(start).into()).insert_str(0, "{ ");
            *changes.entry(last).or_insert_with(|| tokens.text(last).into()) += " }";
        }
    }
    changes
}
