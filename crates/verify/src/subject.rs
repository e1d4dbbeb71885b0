//! The two texts of the library, which every worker of a job shares.

use model::Type;

use crate::Job;
use crate::case::Case;
use crate::reference::Source;
use crate::side::dialect;
use crate::side::harness::{self, Dialect};
use crate::slots::{BitFields, Role, Slot};

pub struct Subject<'a> {
    pub job: &'a Job<'a>,
    pub source: Source,
    /// The text under test, with what a consumer would supply.
    pub text: String,
    /// It starts every name of the harness, and is nowhere in the library.
    pub prefix: String,
}

impl<'a> Subject<'a> {
    pub fn new(job: &'a Job<'a>, text: String) -> Subject<'a> {
        let text = as_consumed(job, &text);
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

/// A target's text between the uniforms and the functions that it leaves to its consumer. Its lines
/// keep their numbers.
pub fn as_consumed(job: &Job, text: &str) -> String {
    let library = &job.translation.library;
    let (dialect, mut whole) = (dialect(library.language), String::new());
    for (number, uniform) in library.uniforms.iter().enumerate().filter(|(_, it)| it.is_extern) {
        whole += &dialect.supply(&uniform.target_name, &uniform.ty, number);
    }
    // A directive must start its line.
    if text.starts_with('#') && !whole.is_empty() {
        whole.push('\n');
    }
    format!("{whole}{text}\n{}", stand_ins(job, dialect))
}

/// The same body, in any language, for each function that the consumer supplies.
pub fn stand_ins(job: &Job, dialect: &dyn Dialect) -> String {
    let mut text = String::new();
    let sum = Slot::new(job, "", Role::Result, &Type::FLOAT).expect("a float is a word");
    let sum = Slot { hlsl_type: "float".to_owned(), ..sum };
    for (index, function) in job.translation.library.functions.iter().enumerate() {
        if function.is_extern
            && let Ok(cases) = Case::all_of(index, job, &BitFields::of(""), &|_| false)
        {
            text += &harness::stand_in(dialect, &cases[0], &sum);
        }
    }
    text
}
