//! What a build asks about the library's source as a whole.

use std::fs;

use anyhow::Result;
use wrappers::Scan;

use super::Job;
use super::reading::Reader;
use crate::exit;
use crate::manifest::HlslVersion;
use crate::tools::Tool;

impl Job<'_> {
    pub(super) fn reader(&self) -> Reader<'_> {
        let Job { package, tools, cache, folder, trace, .. } = *self;
        Reader { package, tools, cache, folder, trace }
    }

    /// Asks dxc which calls go to the library's own version of an intrinsic.
    pub(super) fn find_overrides(&self, scan: &mut Scan) -> Result<()> {
        let Some(probe) = scan.override_probe() else { return Ok(()) };
        let version = self.package.manifest.hlsl_version;
        fs::write(self.folder.join("overrides.hlsl"), probe)?;
        let arguments = [
            "-T",
            "lib_6_3",
            "-no-warnings",
            "-HV",
            &u32::from(version).to_string(),
            "-ast-dump",
            "overrides.hlsl",
        ];
        let output = self
            .trace
            .time("dxc", || self.tools.run(Tool::Dxc, self.folder, arguments))
            .map_err(exit::broken_tool)?;
        if !scan
            .read_overrides(&String::from_utf8_lossy(&output.stdout), version == HlslVersion::V2018)
        {
            self.check_syntax()?;
            return Err(exit::broken_tool(
                "dxc's -ast-dump does not show which calls go to the library's own version of an intrinsic",
            ));
        }
        Ok(())
    }

    /// Fails if the library as the user wrote it is not valid HLSL.
    pub(super) fn check_syntax(&self) -> Result<()> {
        self.reader().check_syntax()
    }
}
