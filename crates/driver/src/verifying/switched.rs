//! Verifies a library with switches once in each setting.

use anyhow::{Context, Result};
use registry::Translation;
use switches::Space;
use verify::Report;

use super::Request;
use crate::pipeline;

/// Gives one report, in which each function has its worst verdict in any setting.
pub fn check(request: &Request) -> Result<Report> {
    let Request { context, package, translation: merged, .. } = *request;
    let space = Space::new(merged.library.switches.clone());
    let mut reports = Vec::new();
    // A port is read with the package's macros alone, which give the default setting.
    let settings =
        if request.against.is_some() { [space.default_setting()].into() } else { space.all() };
    for setting in settings {
        let package = pipeline::switches::in_setting(package, space.defines(setting));
        let own = pipeline::one_setting(context, &package)?;
        let Some(settings) = request.settings_for(&own.library) else { continue };

        // What runs is the merged text, as a consumer includes it.
        let defines =
            space.defines(setting).map(|(name, value)| format!("#define {name} {value}\n"));
        let mut translation =
            Translation { texts: merged.texts.clone(), shaders: merged.shaders.clone(), ..own };
        super::define(&mut translation, &defines.collect::<String>());
        let translation = &translation;
        let mut report =
            Request { package: &package, translation, settings: &settings, ..*request }.check()?;
        for finding in report.findings_mut() {
            finding.detail += &format!(" (with {})", space.describe(setting));
        }
        reports.push(report);
    }
    super::worst_of(reports).context("no function is selected in the switches' default setting")
}
