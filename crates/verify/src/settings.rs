//! The `[verify]` table of the manifest.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use fastrand::Rng;
use model::Scalar;
use serde::{Deserialize, Serialize};

const DEFAULT_SAMPLES: NonZeroU32 = NonZeroU32::new(1024).unwrap();
pub(crate) const EVERY_FUNCTION: &str = "*";

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub seed: u64,
    pub samples: NonZeroU32,
    /// The outer key is a function's name or `*`, and the inner one is `parameter` or `parameter.member`.
    pub(crate) ranges: BTreeMap<String, BTreeMap<String, InputRange>>,
    /// The key is a function's name.
    pub(crate) tolerances: BTreeMap<String, Tolerance>,
    /// The key is a kernel's name or `*`.
    pub(crate) kernels: BTreeMap<String, Extents>,
}

/// How large a kernel's dispatches are.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Extents {
    pub groups: Option<Size>,
    /// The elements of a buffer, or the texels of a writable texture, by its name.
    pub sizes: BTreeMap<String, Size>,
}

/// One to three lengths. Those that are left out are 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "OneOrMore<u32>")]
pub(crate) struct Size(pub [u32; 3]);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a number, or a list of numbers")]
enum OneOrMore<T> {
    One(T),
    More(Vec<T>),
}

impl TryFrom<OneOrMore<u32>> for Size {
    type Error = &'static str;

    fn try_from(given: OneOrMore<u32>) -> Result<Size, Self::Error> {
        let lengths = match given {
            OneOrMore::One(length) => vec![length],
            OneOrMore::More(lengths) => lengths,
        };
        let product: f64 = lengths.iter().map(|&length| f64::from(length)).product();
        if !(1..=3).contains(&lengths.len()) || !(1.0..=f64::from(1 << 20)).contains(&product) {
            return Err("a size is one to three lengths, whose product is from 1 to 1048576");
        }
        Ok(Size(std::array::from_fn(|axis| lengths.get(axis).copied().unwrap_or(1))))
    }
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
            kernels: BTreeMap::new(),
        }
    }
}

/// The values that an input may have, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "OneOrMore<f64>")]
pub struct InputRange {
    pub low: f64,
    pub high: f64,
}

impl TryFrom<OneOrMore<f64>> for InputRange {
    type Error = &'static str;

    fn try_from(given: OneOrMore<f64>) -> Result<InputRange, Self::Error> {
        let ends = match given {
            OneOrMore::One(value) => vec![value; 2],
            OneOrMore::More(ends) => ends,
        };
        match ends[..] {
            [low, high] if low <= high && low.abs().max(high.abs()) <= f32::MAX.into() => {
                Ok(InputRange { low, high })
            }
            _ => Err(
                "a range is [low, high]: two finite numbers, the lesser first, or else one number",
            ),
        }
    }
}

impl InputRange {
    /// A random number of that type within the range.
    pub fn word(self, scalar: Scalar, rng: &mut Rng) -> u32 {
        let InputRange { low, high } = self;
        match scalar {
            Scalar::Float => ((low + (high - low) * rng.f64()) as f32).to_bits(),
            _ => rng.i64(low.ceil() as i64..=high.floor().max(low.ceil()) as i64) as u32,
        }
    }
}

impl Settings {
    /// Keeps the settings whose function's name passes the test.
    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.ranges.retain(|name, _| keeps(name));
        self.tolerances.retain(|name, _| keeps(name));
        self.kernels.retain(|name, _| keeps(name));
    }

    /// A kernel's own setting comes before that of `*`.
    pub(crate) fn extent(
        &self,
        kernel: &str,
        choose: impl Fn(&Extents) -> Option<Size>,
    ) -> Option<[u32; 3]> {
        Some([kernel, EVERY_FUNCTION].iter().find_map(|name| choose(self.kernels.get(*name)?))?.0)
    }

    /// The function's own range comes before that of `*`, and a member's before its struct's.
    pub(crate) fn range(&self, function: &str, path: &str) -> Option<InputRange> {
        [function, EVERY_FUNCTION].iter().find_map(|name| {
            let ranges = self.ranges.get(*name)?.iter().rev();
            ranges.filter(|(key, _)| covers(key, path)).map(|(_, range)| *range).next()
        })
    }
}

/// Says whether `key` names the value at `path`, or a struct that holds it, as `light` covers `light.colour`.
pub(crate) fn covers(key: &str, path: &str) -> bool {
    path.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}
