//! Has naga validate the WGSL before anyone else sees it.

use anyhow::Result;
use partition::Linked;

use super::Rejection;
use crate::pipeline::Job;

/// All parts as one module, which shows too that they are safe to concatenate.
pub(super) fn rejection(job: &Job, linked: &Linked) -> Result<Option<Rejection>> {
    let texts = &linked.translation.texts;
    let module = texts.concat() + &linked.translation.library.wgsl_stand_ins();
    let Err(rejection) = job.trace.time("naga", || wgsl::check(&module).map(drop)) else {
        return Ok(None);
    };
    let mut line = rejection.line;
    let mut item = None;
    for (part, text) in texts.iter().enumerate() {
        let length = text.lines().count();
        if line <= length {
            item = linked.item_at(part, line);
            break;
        }
        line -= length;
    }
    Ok(Some(Rejection { item, message: rejection.message }))
}
