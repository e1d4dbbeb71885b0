//! From a manifest's text to its keys, with help where a key is wrong.

use serde::Deserialize;
use toml::de::{DeTable, Deserializer, Error};

use super::{FORMAT, Manifest, format1};

pub(super) fn parse(text: &str) -> Result<Manifest, String> {
    let mut keys = DeTable::parse(text).map_err(|error| error.to_string())?;
    match keys.get_mut().remove("format").map(|format| &text[format.span()]) {
        None | Some("1") => format1::manifest(keys.get_mut())?,
        Some(format) if format.parse() == Ok(FORMAT) => {}
        Some(format) => {
            return Err(format!(
                "this shaderport reads formats 1 to {FORMAT}, not format {format}"
            ));
        }
    }
    Manifest::deserialize(Deserializer::from(keys)).map_err(|mut error| {
        error.set_input(Some(text));
        let help = help(&error).map(|help| format!("help: {help}")).unwrap_or_default();
        format!("{error}{help}")
    })
}

/// The key or word that serde does not know, and those that it would accept there.
fn unknown(error: &Error) -> Option<(&str, Vec<&str>)> {
    let mut quoted = error.message().strip_prefix("unknown ")?.split('`').skip(1).step_by(2);
    Some((quoted.next()?, quoted.collect()))
}

fn help(error: &Error) -> Option<String> {
    let (key, expected) = unknown(error)?;
    let at_top = toml::from_str::<Manifest>("unknown = 0").err()?;
    let (_, top_keys) = unknown(&at_top)?;
    if expected != top_keys && (top_keys.contains(&key) || key == "format") {
        return Some(format!(
            "`{key}` is a key of the whole package, but every key after a header such as `[[part]]` belongs to that header; move it above the first one"
        ));
    }
    model::nearest(key, expected).map(|nearest| format!("did you mean `{nearest}`?"))
}
