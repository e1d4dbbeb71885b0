//! Verifies a `.shader` file, each of whose passes is a text of its own.

use anyhow::{Context, Result};
use verify::Report;

use super::Request;
use crate::pipeline;

/// Gives one report, in which a function that several passes have gets its worst verdict.
pub fn check(request: &Request) -> Result<Report> {
    let options = pipeline::Options::of(request.translation.library.language);
    let mut reports = Vec::new();
    for (package, translation) in &pipeline::each_pass(request.context, request.package, &options)?
    {
        let Some(settings) = request.settings_for(&translation.library) else { continue };
        // A filter that matches only in another pass deserves no warning here.
        let mut filters = request.filters.to_vec();
        filters.retain(|filter| {
            let [own, whole] = [translation, request.translation]
                .map(|it| verify::selects_any(&it.library, std::slice::from_ref(filter)));
            own || !whole
        });
        let own =
            Request { package, translation, settings: &settings, filters: &filters, ..*request };
        reports.push(own.check()?);
    }
    let worst = super::worst_of(reports).context("no pass is selected")?;
    Ok(Report { library: request.translation.library.name.clone(), ..worst })
}
