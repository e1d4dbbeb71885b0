//! Unity's `#pragma kernel NAME MACROS`, which gives a kernel macros of its own.

use anyhow::Result;
use containers::pragmas::Pragma;
use wrappers::{MacroOptions, Variant};

use super::unity::keywords::live_pragmas;
use super::{Reader, Reading};
use crate::pipeline::group_by_key;

impl Reader<'_> {
    /// The library as one text, in which each kernel has had its macros.
    pub(super) fn read_kernels(&self, macros: Option<&MacroOptions>) -> Result<Reading> {
        let entry = |pragma: &Pragma| {
            let mut words = pragma.spelled.trim_end_matches(';').split_whitespace();
            Some((words.next()?.to_owned(), Vec::from_iter(words.map(str::to_owned))))
        };
        let pragmas = live_pragmas(self.package, &["kernel"], || self.read_once(None));
        let listed: Vec<_> = pragmas.iter().filter_map(entry).collect();
        let sets = group_by_key(listed.iter().cloned().map(|(kernel, defines)| (defines, kernel)));
        if sets.iter().all(|(defines, _)| defines.is_empty()) {
            return Ok(Reading { kernels: listed, ..self.read_once(macros)? });
        }
        let (mut variants, mut readings) = (Vec::new(), Vec::new());
        for (defines, kernels) in sets {
            let (mut package, mut macros) = (self.package.clone(), macros.cloned());
            package.manifest.defines.extend(defines.clone());
            macros.iter_mut().for_each(|macros| macros.defines.extend(defines.clone()));
            let mut reading = Reader { package: &package, ..*self }.read_once(macros.as_ref())?;
            variants.push(Variant { text: std::mem::take(&mut reading.text), kernels });
            readings.push(reading);
        }
        let mut whole = readings.remove(0);
        whole.files.extend(readings.into_iter().flat_map(|reading| reading.files));
        let joined = wrappers::joined(&variants, &whole.files[0].name);
        whole.text = joined.map_err(|refusal| self.refuse(&whole.files, &refusal))?;
        // A macro may stand for another value in each variant, so none keeps its name.
        whole.marked = None;
        let file = |name: &String| whole.files.iter().find(|file| file.name == *name).cloned();
        whole.files = whole.tokenise().files().iter().filter_map(file).collect();
        Ok(Reading { kernels: listed, ..whole })
    }
}
