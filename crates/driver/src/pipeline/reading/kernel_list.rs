//! Unity's `#pragma kernel NAME MACROS`, which gives a kernel macros of its own.

use anyhow::Result;
use wrappers::{MacroOptions, Variant};

use super::{Reader, Reading, read_text};
use crate::pipeline::group_by_key;

/// Each kernel that the entry's text lists, with its macros.
pub fn listed_kernels(text: &str) -> Vec<(String, Vec<String>)> {
    let entry = |line: &str| {
        let code = line.split("//").next()?.split("/*").next()?.trim().strip_prefix('#')?;
        let mut words = code.trim_end_matches(';').split_whitespace().map(str::to_owned);
        (words.next()? == "pragma" && words.next()? == "kernel").then_some(())?;
        Some((words.next()?, words.collect()))
    };
    text.lines().filter(|line| line.contains('#')).filter_map(entry).collect()
}

impl Reader<'_> {
    /// The library as one text, in which each kernel has had its macros. None if no kernel has any.
    pub(super) fn read_kernels(&self, macros: Option<&MacroOptions>) -> Result<Option<Reading>> {
        // If the entry cannot be read, `read_once` reports that later.
        let entry = read_text(&self.package.entry());
        let listed = listed_kernels(&entry.unwrap_or_default()).into_iter();
        let sets = group_by_key(listed.map(|(kernel, defines)| (defines, kernel)));
        if sets.iter().all(|(defines, _)| defines.is_empty()) {
            return Ok(None);
        }
        let (mut variants, mut whole) = (Vec::new(), None::<Reading>);
        for (defines, kernels) in sets {
            let (mut package, mut macros) = (self.package.clone(), macros.cloned());
            package.manifest.defines.extend(defines.clone());
            macros.iter_mut().for_each(|macros| macros.defines.extend(defines.clone()));
            let mut reading = Reader { package: &package, ..*self }.read_once(macros.as_ref())?;
            variants.push(Variant { text: std::mem::take(&mut reading.text), kernels });
            match &mut whole {
                Some(whole) => whole.files.extend(reading.files),
                None => whole = Some(reading),
            }
        }
        let Some(mut whole) = whole else { return Ok(None) };
        let joined = wrappers::joined(&variants, &whole.files[0].name);
        whole.text = joined.map_err(|refusal| self.refuse(&whole.files, &refusal))?;
        // A macro may stand for another value in each variant, so none keeps its name.
        whole.marked = None;
        let file = |name: &String| whole.files.iter().find(|file| file.name == *name).cloned();
        whole.files = whole.tokenise().files().iter().filter_map(file).collect();
        Ok(Some(whole))
    }
}
