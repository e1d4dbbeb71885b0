//! Learns what one switch does, from what the preprocessor makes of its states.
//!
//! Each question holds for every setting of the other switches. The first setting usually answers
//! it, so the rest are read only when it does not.

use std::collections::BTreeSet;

use model::source::words;
use rayon::prelude::*;
use registry::{Built, Switch};
use switches::Space;

use super::in_setting;
use crate::package::Package;
use crate::pipeline::{Reading, Setup, read_text};

/// A switch's value, or None where it is undefined.
type SwitchValue = Option<i32>;

pub struct Trial<'t> {
    package: &'t Package,
    switch: Switch,
    others: Space,
    setup: Setup<'t>,
}

impl<'t> Trial<'t> {
    pub fn new(
        package: &'t Package,
        switches: &[Switch],
        index: usize,
        setup: Setup<'t>,
    ) -> Trial<'t> {
        let mut others = switches.to_vec();
        Trial { package, switch: others.remove(index), others: Space::new(others), setup }
    }

    pub fn chooses_code(&self) -> bool {
        let values = if self.switch.values.is_empty() { &[1][..] } else { &self.switch.values };
        values.iter().any(|&value| self.differs(Some(value), None))
    }

    /// The value that the switch has for a consumer who does not define it: the one that gives the
    /// same code as the HLSL gives then, or the first if that HLSL is not usable.
    pub fn default(&self) -> Option<i32> {
        let Switch { name, values, default, .. } = &self.switch;
        if default.is_some() || values.is_empty() {
            return *default;
        }
        let is_like_undefined =
            |value: &i32| values.contains(value) && !self.differs(Some(*value), None);
        let is_usable = |setting| {
            let code = self.code(None, setting);
            code.is_some_and(|code| {
                code.iter().flat_map(|text| words(text)).all(|word| word != name)
            })
        };
        let alike =
            self.own_values().into_iter().chain(values.iter().copied()).find(is_like_undefined);
        alike.or_else(|| (!self.in_any_setting(is_usable)).then_some(values[0]))
    }

    /// Whether a switch without values gives other code when it is 0 than when it is 1. It cannot
    /// if `sources`, the text of all that any setting reads, only ever asks whether it is defined.
    pub fn rejects_zero(&self, sources: Option<&str>) -> bool {
        let asks_if_defined = |line: &str| {
            let before = std::iter::once("").chain(words(line));
            let mut mentions =
                before.zip(words(line)).filter(|(_, word)| *word == self.switch.name);
            mentions.all(|(before, _)| matches!(before, "ifdef" | "ifndef" | "defined"))
        };
        // `##` could make the name out of pieces.
        let is_plain =
            sources.is_some_and(|text| !text.contains("##") && text.lines().all(asks_if_defined));
        self.switch.values.is_empty() && !is_plain && self.differs(Some(0), Some(1))
    }

    /// What the library's own `#define`s give the macro.
    fn own_values(&self) -> Vec<i32> {
        let mut found = Vec::new();
        for state in self.switch.values.iter().copied().map(Some).chain([None]) {
            let reading =
                (0..self.others.settings.len()).find_map(|setting| self.reading(state, setting));
            for line in reading.iter().flat_map(|it| &it.files).flat_map(|file| file.text.lines()) {
                if let ["define", name, value, ..] = words(line).collect::<Vec<_>>()[..]
                    && name == self.switch.name
                {
                    found.extend(value.parse::<i32>());
                }
            }
        }
        found
    }

    fn differs(&self, one: SwitchValue, other: SwitchValue) -> bool {
        self.in_any_setting(|setting| self.code(one, setting) != self.code(other, setting))
    }

    fn in_any_setting(&self, holds: impl Fn(usize) -> bool + Sync + Send) -> bool {
        holds(0) || (1..self.others.settings.len()).into_par_iter().any(holds)
    }

    fn reading(&self, state: SwitchValue, setting: usize) -> Option<Reading> {
        let own = state.map(|value| (self.switch.name.as_str(), value));
        self.setup
            .preprocess(&in_setting(self.package, self.others.defines(setting).chain(own)))
            .ok()
    }

    /// The words of the library's code, or None where it cannot be read.
    fn code(&self, state: SwitchValue, setting: usize) -> Option<Vec<String>> {
        Some(self.reading(state, setting)?.code_words().map(str::to_owned).collect())
    }
}

/// The defines and the text of every file that these builds read. None if an engine adds text of its own.
pub fn sources(package: &Package, builds: &[Built]) -> Option<String> {
    let sources = builds.iter().flat_map(|built| &built.translation.library.sources);
    let files: BTreeSet<&String> = sources.map(|source| &source.file).collect();
    let texts = files.into_iter().map(|file| read_text(&package.root.join(file)).ok());
    let texts: Vec<String> =
        texts.collect::<Option<_>>().filter(|_| package.manifest.engine.is_none())?;
    Some([&texts[..], &package.manifest.defines].concat().join("\n"))
}
