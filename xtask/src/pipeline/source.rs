//! What a build asks about the library's source as a whole.

use anyhow::Result;

use super::Job;
use super::reading::Reader;

impl Job<'_> {
    pub(super) fn reader(&self) -> Reader<'_> {
        let Job { package, tools, cache, folder, trace, .. } = *self;
        Reader { package, tools, cache, folder, trace }
    }

    /// Fails if the library as the user wrote it is not valid HLSL.
    pub(super) fn check_syntax(&self) -> Result<()> {
        self.reader().check_syntax()
    }
}
