//! What a declaration says about how a value enters or leaves an entry point.

use std::fmt;

/// The semantic and the interpolation modifiers of a parameter, a member or a function's result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linkage {
    pub semantic: Option<Semantic>,
    pub interpolation: Interpolation,
    /// Whether each register of a matrix holds a row, and not a column.
    pub is_row_major: bool,
}

/// A semantic, normalised so that two spellings are equal: `texcoord` is `TEXCOORD0`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Semantic {
    /// The semantic in upper case and without its index, such as `SV_DISPATCHTHREADID`.
    pub name: String,
    pub index: u32,
}

impl Semantic {
    pub fn new(written: &str) -> Semantic {
        let name = written.trim_end_matches(|c: char| c.is_ascii_digit());
        let index = written[name.len()..].parse().unwrap_or(0);
        Semantic { name: name.to_ascii_uppercase(), index }
    }

    pub fn is_system_value(&self) -> bool {
        self.name.starts_with("SV_")
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            0 if self.is_system_value() && self.name != "SV_TARGET" => f.write_str(&self.name),
            index => write!(f, "{}{index}", self.name),
        }
    }
}

/// Each field is one of HLSL's modifiers. `linear` is the default, and sets only `is_stated`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interpolation {
    pub is_stated: bool,
    pub nointerpolation: bool,
    pub noperspective: bool,
    pub centroid: bool,
    pub sample: bool,
}

impl Interpolation {
    /// `has` says whether the declaration has a modifier.
    pub fn read(has: impl Fn(&str) -> bool) -> Interpolation {
        let modifiers =
            ["linear", "nointerpolation", "noperspective", "centroid", "sample"].map(has);
        let [_, nointerpolation, noperspective, centroid, sample] = modifiers;
        let is_stated = modifiers.contains(&true);
        Interpolation { is_stated, nointerpolation, noperspective, centroid, sample }
    }
}
