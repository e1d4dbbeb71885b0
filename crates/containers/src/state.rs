//! The one vocabulary of render state, which is WebGPU's wherever WebGPU has the setting.
//!
//! ShaderLab, Direct3D 9 and Direct3D 11 each have their own spellings. A table here lists them all,
//! in lower case and without underscores, after the word that stands for them.

use model::program::Setting;

#[derive(Clone, Copy)]
pub enum ValueKind {
    Flag,
    Number,
    /// Some of the letters `rgba`.
    Channels,
    OneOf(&'static [&'static str]),
}

pub const FACTOR: ValueKind = ValueKind::OneOf(&[
    "zero",
    "one",
    "src srccolor",
    "one-minus-src oneminussrccolor invsrccolor",
    "src-alpha srcalpha",
    "one-minus-src-alpha oneminussrcalpha invsrcalpha",
    "dst dstcolor destcolor",
    "one-minus-dst oneminusdstcolor invdestcolor",
    "dst-alpha dstalpha destalpha",
    "one-minus-dst-alpha oneminusdstalpha invdestalpha",
    "src-alpha-saturated srcalphasaturate srcalphasat",
    "constant blendfactor",
    "one-minus-constant invblendfactor",
]);
pub const OPERATION: ValueKind =
    ValueKind::OneOf(&["add", "subtract sub", "reverse-subtract revsub revsubtract", "min", "max"]);
pub const COMPARISON: ValueKind = ValueKind::OneOf(&[
    "never",
    "less",
    "equal",
    "less-equal lequal lessequal",
    "greater",
    "not-equal notequal",
    "greater-equal gequal greaterequal",
    "always off disabled",
]);
pub const STENCIL_OPERATION: ValueKind = ValueKind::OneOf(&[
    "keep",
    "zero",
    "replace",
    "invert",
    "increment-clamp incrsat",
    "decrement-clamp decrsat",
    "increment-wrap incrwrap incr",
    "decrement-wrap decrwrap decr",
]);
/// A front face is clockwise, so Direct3D 9's `CCW` culls the back.
pub const CULL_MODE: ValueKind =
    ValueKind::OneOf(&["none off false", "front cw", "back ccw on true"]);

impl ValueKind {
    /// What one word means as a value of this kind.
    pub fn read(self, word: &str) -> Option<Setting> {
        let word = word.to_ascii_lowercase().replace('_', "");
        match self {
            ValueKind::Flag => match word.as_str() {
                "on" | "true" | "1" | "all" => Some(Setting::Flag(true)),
                "off" | "false" | "0" | "zero" => Some(Setting::Flag(false)),
                _ => None,
            },
            ValueKind::Number => None,
            ValueKind::Channels => {
                let letters = match word.as_str() {
                    "0" | "none" | "false" => "",
                    "all" | "true" => "rgba",
                    "red" | "green" | "blue" | "alpha" => &word[..1],
                    letters => letters,
                };
                let is_valid = letters.chars().all(|letter| "rgba".contains(letter));
                is_valid.then(|| channels(|_, letter| letters.contains(letter)))
            }
            ValueKind::OneOf(rows) => {
                let row = rows.iter().find(|row| row.split(' ').any(|known| known == word))?;
                row.split(' ').next().map(|word| Setting::Word(word.to_owned()))
            }
        }
    }
}

/// A colour mask of the channels for whose index and letter `is_chosen` holds.
pub fn channels(is_chosen: impl Fn(usize, char) -> bool) -> Setting {
    let chosen = "rgba".char_indices().filter(|&(index, letter)| is_chosen(index, letter));
    Setting::Word(chosen.map(|(_, letter)| letter).collect())
}

/// The key of a setting for one render target. A key without a target is the default for all targets.
pub fn for_target(key: &str, target: Option<f64>) -> String {
    target.map_or_else(|| key.to_owned(), |target| format!("{key}.{target}"))
}
