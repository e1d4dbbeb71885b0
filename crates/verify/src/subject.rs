//! The two texts of the library, which every worker of a job shares.

use crate::Job;
use crate::reference::Source;

pub struct Subject<'a> {
    pub job: &'a Job<'a>,
    pub source: Source,
    /// The text under test.
    pub text: String,
    /// It starts every name of the harness, and is nowhere in the library.
    pub prefix: String,
}

impl<'a> Subject<'a> {
    pub fn new(job: &'a Job<'a>, text: String) -> Subject<'a> {
        let mut prefixes = (0..).map(|number| format!("verify{number}_"));
        let prefix = prefixes.find(|prefix| !text.contains(prefix) && !job.hlsl.contains(prefix));
        let prefix = prefix.expect("a text is finite");
        Subject { job, source: Source::new(job, &prefix), text, prefix }
    }

    /// The harness's text, with the prefix in place of each `$`.
    pub fn named(&self, text: &str) -> String {
        text.replace('$', &self.prefix)
    }
}
