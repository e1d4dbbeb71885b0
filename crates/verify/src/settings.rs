//! The `[verify]` table of the manifest.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

const DEFAULT_SAMPLES: NonZeroU32 = NonZeroU32::new(1024).unwrap();
pub(crate) const EVERY_FUNCTION: &str = "*";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub seed: u64,
    pub samples: NonZeroU32,
    /// The outer key is a function's name or `*`, and the inner one is `parameter` or `parameter.member`.
    pub(crate) ranges: BTreeMap<String, BTreeMap<String, Range>>,
    /// The key is a function's name.
    pub(crate) tolerances: BTreeMap<String, Tolerance>,
}

/// How far the author lets one function's results be off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    /// The greatest error, as a share of max(|value|, 1).
    pub within: f64,
    pub reason: String,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            seed: 0,
            samples: DEFAULT_SAMPLES,
            ranges: BTreeMap::new(),
            tolerances: BTreeMap::new(),
        }
    }
}

/// The values that an input may have, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl TryFrom<Vec<f64>> for Range {
    type Error = &'static str;

    fn try_from(ends: Vec<f64>) -> Result<Range, Self::Error> {
        match ends[..] {
            [low, high] if low <= high && low.abs().max(high.abs()) <= f32::MAX.into() => {
                Ok(Range { low, high })
            }
            _ => Err("a range is [low, high]: two finite numbers, the lesser first"),
        }
    }
}

impl Settings {
    /// Keeps the ranges and tolerances whose function's name passes the test.
    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.ranges.retain(|name, _| keeps(name));
        self.tolerances.retain(|name, _| keeps(name));
    }

    /// The function's own range comes before that of `*`, and a member's before its struct's.
    pub(crate) fn range(&self, function: &str, path: &str) -> Option<Range> {
        [function, EVERY_FUNCTION].iter().find_map(|name| {
            let ranges = self.ranges.get(*name)?.iter().rev();
            ranges.filter(|(key, _)| covers(key, path)).map(|(_, range)| *range).next()
        })
    }
}

/// Whether a range's key names the input at `path`, or a struct that holds it.
pub(crate) fn covers(key: &str, path: &str) -> bool {
    path.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
