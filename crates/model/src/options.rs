//! The choices that a user makes about a translation, and that several stages follow.

use serde::{Deserialize, Serialize};

/// The name of a language that a library is translated into. What sets one apart is in its target.
///
/// The default, GLSL, is the language of a stored file that names none.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Glsl,
    Wgsl,
}

impl Language {
    pub const ALL: [Language; 2] = [Language::Glsl, Language::Wgsl];
    pub const NAMES: [&str; 2] = ["glsl", "wgsl"];

    pub fn is_default(&self) -> bool {
        *self == Language::default()
    }

    /// The ending of the language's files, which is also the command that writes them.
    pub fn extension(self) -> &'static str {
        Language::NAMES[self as usize]
    }

    /// The language with that [`extension`](Language::extension), in any letter case.
    pub fn named(name: &str) -> Option<Language> {
        Language::ALL.into_iter().find(|known| known.extension().eq_ignore_ascii_case(name))
    }

    /// What sets this language's files apart from another's, as in `shaderport.wgsl.lock`.
    pub fn qualifier(self) -> Option<&'static str> {
        (!self.is_default()).then(|| self.extension())
    }
}

impl std::fmt::Display for Language {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.extension().to_uppercase())
    }
}

/// What becomes of a macro that stands for a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Macros {
    /// The macro's value is built into the code, and its name is gone.
    Fold,
    /// The macro keeps its name, and a guarded one stays the consumer's to define.
    #[default]
    Keep,
}

/// What becomes of a global without `static`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Uniforms {
    /// A uniform.
    #[default]
    Declare,
    /// A global that the consumer assigns.
    Variables,
}

/// Which vectors of an HLSL matrix the target's `m[i]` selects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Matrices {
    /// `floatRxC` is `matRxC`, and `mul(m, v)` reads `v * m`.
    Rows,
    /// `floatRxC` is `matCxR`, and `mul(m, v)` reads `m * v`.
    #[default]
    Columns,
}

/// An HLSL name with its namespaces, in which `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct NamePattern(String);

impl NamePattern {
    pub fn matches(&self, name: &str) -> bool {
        let Some((head, last)) = self.0.rsplit_once('*') else { return self.0 == name };
        let (first, middle) = head.split_once('*').unwrap_or((head, ""));
        let Some(mut rest) = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last))
        else {
            return false;
        };
        for piece in middle.split('*') {
            let Some(start) = rest.find(piece) else { return false };
            rest = &rest[start + piece.len()..];
        }
        true
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for NamePattern {
    fn from(text: &str) -> NamePattern {
        NamePattern(text.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_matches_any_text() {
        for (pattern, name, is_match) in [
            ("sdf::box", "sdf::box", true),
            ("box", "sdf::box", false),
            ("*", "sdf::box", true),
            ("sdf::*", "sdf::box", true),
            ("*box", "sdf::boxes", false),
            ("a*a", "a", false),
            ("*b*c*", "abc", true),
            ("*c*b*", "abc", false),
        ] {
            assert_eq!(NamePattern::from(pattern).matches(name), is_match, "{pattern} on {name}");
        }
    }
}
