//! What a build asks about the library's source as a whole.

use std::collections::BTreeMap;
use std::sync::PoisonError;

use anyhow::Result;
use model::Refusal;
use model::source::{File, ItemId};
use wrappers::MacroOptions;

use super::Job;
use super::diagnostics::refuse;
use super::reading::Reader;
use crate::backends;
use crate::manifest::macro_name;

impl Job<'_> {
    pub(super) fn reader(&self) -> Reader<'_> {
        let Job { package, tools, cache, folder, trace, .. } = *self;
        Reader { package, tools, cache, folder, trace }
    }

    pub(super) fn macro_options(&self) -> MacroOptions {
        let manifest = &self.package.manifest;
        let name = |define: &String| macro_name(define).to_owned();
        let mut defines = manifest.defines.clone();
        // A macro that stands for itself is left in the text wherever it is used.
        defines.retain(|define| !manifest.capacities.contains(&name(define)));
        defines.extend(manifest.capacities.iter().map(|name| format!("{name}={name}")));
        let language = self.options.language;
        let has_preprocessor = backends::of(language).dialect.has_preprocessor();
        let switches = manifest.switches.iter().filter(|_| has_preprocessor);
        MacroOptions {
            mode: manifest.macros.of(language),
            may_stay_open: has_preprocessor,
            defines,
            reserved: manifest.capacities.iter().chain(switches).map(name).collect(),
        }
    }

    /// Fails if the library as the user wrote it is not valid HLSL, unless the build is to keep
    /// going. Then the errors are kept for [`Job::explain_invalid`].
    pub(super) fn check_syntax(&self) -> Result<()> {
        let mut invalid = self.invalid.lock().unwrap_or_else(PoisonError::into_inner);
        if invalid.is_none() {
            let keeps_going = self.package.manifest.keep_going;
            *invalid = Some(self.reader().check_syntax(keeps_going)?);
        }
        Ok(())
    }

    /// The error for source that the scan cannot read: dxc's errors if it has any, and else `refusal`.
    pub(super) fn refuse_unreadable(&self, files: &[File], refusal: &Refusal) -> anyhow::Error {
        let invalid = self.reader().check_syntax(false).err();
        invalid.unwrap_or_else(|| refuse(self.package, files, [refusal]))
    }

    /// Gives each declaration that failed at a line of invalid HLSL the error there, which is worded
    /// for the author's text and has the hints. Returns the errors that have cost no declaration.
    pub(super) fn explain_invalid(&self, refused: &mut BTreeMap<ItemId, Refusal>) -> Vec<Refusal> {
        let invalid = self.invalid.lock().unwrap_or_else(PoisonError::into_inner);
        let mut errors = invalid.clone().unwrap_or_default();
        for refusal in refused.values_mut() {
            if let Some(error) = errors.iter().find(|error| error.at == refusal.at) {
                refusal.clone_from(error);
            }
        }
        errors.retain(|error| refused.values().all(|refusal| refusal.at != error.at));
        errors
    }
}
