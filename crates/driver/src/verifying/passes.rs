//! Verifies a `.shader` file, each of whose passes is a text of its own.

use anyhow::{Context, Result};
use verify::Report;

use super::Request;
use crate::pipeline;

/// Gives one report, in which a function that several passes have gets its worst verdict.
pub fn check(request: &Request) -> Result<Report> {
    let worst =
        super::worst_of(each(request, |own| own.check())?).context("no pass is selected")?;
    Ok(Report { library: request.translation.library.name.clone(), ..worst })
}

/// Does the work on each pass that the filters select, as a request of its own.
pub fn each<T>(request: &Request, work: impl Fn(&Request) -> Result<T>) -> Result<Vec<T>> {
    let options = pipeline::Options::of(request.translation.library.language);
    let mut results = Vec::new();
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
        results.push(work(&own)?);
    }
    Ok(results)
}
