//! The `[verify]` table of the manifest.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use registry::Library;
use serde::{Deserialize, Serialize};

use crate::case::Case;

const DEFAULT_SAMPLES: NonZeroU32 = NonZeroU32::new(1024).unwrap();
const EVERY_FUNCTION: &str = "*";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub seed: u64,
    pub samples: NonZeroU32,
    /// By function name or `*`, then by parameter or `parameter.member`.
    ranges: BTreeMap<String, BTreeMap<String, Range>>,
    /// By function name.
    pub(crate) tolerances: BTreeMap<String, Tolerance>,
}

/// How far the author lets one function's results be off.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    /// As a share of max(|value|, 1).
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

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<f64>")]
pub(crate) struct Range {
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

    /// Refuses a setting that applies to nothing, which is a misspelling, or that makes no sense.
    pub(crate) fn check(&self, library: &Library, cases: &[Case]) -> Result<(), String> {
        for (name, Tolerance { within, reason }) in &self.tolerances {
            let problem = if !library.functions.iter().any(|function| function.hlsl_name == *name) {
                "is not a function"
            } else if !(within.is_finite() && *within > 0.0) {
                "needs a `within` above zero"
            } else if reason.trim().is_empty() {
                "needs a reason"
            } else {
                continue;
            };
            return Err(format!("[verify.tolerances] names `{name}`, which {problem}"));
        }
        for (name, ranges) in &self.ranges {
            let is_meant = |function: &str| name == EVERY_FUNCTION || name == function;
            let mut functions = library.functions.iter().filter(|f| is_meant(&f.hlsl_name));
            if functions.clone().next().is_none() {
                return Err(format!("[verify.ranges] names `{name}`, which is not a function"));
            }
            for key in ranges.keys() {
                let is_input = cases
                    .iter()
                    .filter(|case| is_meant(&case.function.hlsl_name))
                    .any(|case| case.inputs.iter().any(|input| covers(key, &input.path)));
                // The parameters of a function that cannot be run are known by name only.
                let is_parameter = functions.clone().any(|function| {
                    function.parameters.iter().any(|parameter| parameter.hlsl_name == *key)
                });
                if !is_input && !is_parameter {
                    let owner = functions.next().filter(|_| name != EVERY_FUNCTION);
                    let owner =
                        owner.map_or("any function".into(), |f| format!("`{}`", f.signature));
                    return Err(format!("[verify.ranges]: `{key}` is not an input of {owner}"));
                }
            }
        }
        for case in cases {
            if let Some(input) = case.inputs.iter().find(|input| input.has_empty_range()) {
                return Err(format!(
                    "[verify.ranges]: the range of `{}` in `{}` holds no {}",
                    input.path,
                    case.function.signature,
                    input.scalar.name()
                ));
            }
        }
        Ok(())
    }
}

fn covers(key: &str, path: &str) -> bool {
    path.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
