//! The cases of a library's functions.

use std::collections::BTreeMap;

use super::case::Case;
use super::misspellings;
use crate::job::{Error, Job};
use crate::report::{Finding, Verdict};

/// The cases of the selected functions, and by index the findings of those that have none. A function
/// has a case for the full call, and one for each form that leaves out default arguments.
/// `has_global` says whether the target has the global of that name.
pub fn cases<'a>(
    job: &Job<'a>,
    has_global: &dyn Fn(&str) -> bool,
) -> Result<(Vec<Case<'a>>, BTreeMap<usize, Finding>), Error> {
    let library = job.library();
    let (mut cases, mut findings) = (Vec::new(), BTreeMap::new());
    // A prototype has only the stand-in that both sides are given.
    for (index, function) in library.functions.iter().enumerate().filter(|(_, it)| !it.is_extern) {
        let all = function.parameters.len();
        let required = function.parameters.iter().take_while(|p| p.default.is_none()).count();
        for passed in (required..=all).rev() {
            match Case::calling(job, index, passed, has_global) {
                Ok(case) => cases.push(Case { id: cases.len(), ..case }),
                Err(reason) if passed == all && job.selects(function) => {
                    findings.insert(index, Finding::new(function, Verdict::Unchecked, reason));
                    break;
                }
                // Leaving out an argument may leave out the only output.
                Err(_) => {}
            }
        }
    }
    misspellings::check(job.settings, library, &cases).map_err(Error::Usage)?;
    cases.retain(|case| job.selects(case.function));
    Ok((cases, findings))
}
