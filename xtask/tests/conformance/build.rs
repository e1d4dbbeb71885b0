//! Builds a case in this process.

use std::sync::OnceLock;

use clap::Parser;
use driver::context::Context;
use driver::package::Package;
use driver::pipeline::{self, Options, Trace};
use libtest_mimic::Failed;
use model::options::Language;
use registry::Translation;

use crate::case::Case;
use crate::support::Project;

#[derive(Parser)]
struct Flags {
    #[command(flatten)]
    context: Context,
    #[command(flatten)]
    library: xtask::LibraryFlags,
}

pub fn context() -> Context {
    Flags::parse_from(["shaderport", "--quiet"]).context
}

pub struct Build {
    pub package: Package,
    pub translation: Translation,
}

impl Build {
    pub fn text(&self) -> String {
        self.translation.texts.concat()
    }
}

/// A case, and what its tests share. Each piece is made when a test first needs it.
pub struct Builds {
    pub case: &'static Case,
    project: OnceLock<Project>,
    plain: [OnceLock<Result<Option<Build>, Failed>>; Language::ALL.len()],
}

impl Builds {
    pub fn of(case: &'static Case) -> Builds {
        Builds { case, project: OnceLock::new(), plain: Default::default() }
    }

    /// A scratch copy of the case's folder.
    pub fn project(&self) -> &Project {
        self.project.get_or_init(|| self.case.project())
    }

    /// The case as its flags build it, or None if it was rightly refused.
    pub fn plain(&self, language: Language) -> Result<Option<&Build>, Failed> {
        let (case, project) = (self.case, self.project());
        let built = self.plain[language as usize].get_or_init(|| {
            // What the user is told, and what is written, shows only on the command line.
            if case.has_messages(language) && !case.translates(project, language)? {
                return Ok(None);
            }
            self.with(language, "lib.hlsl", &[]).map(Some)
        });
        built.as_ref().map(Option::as_ref).map_err(Failed::clone)
    }

    /// A build of its own, from that entry and with further flags.
    pub fn with(&self, language: Language, entry: &str, more: &[String]) -> Result<Build, Failed> {
        let (project, program) = (self.project(), ["shaderport".to_owned()]);
        let words = program.iter().chain(self.case.flags(language)).chain(more);
        let mut flags = Flags::try_parse_from(words)?.library;
        // A case's paths start at its folder, which is not this process's.
        for path in flags.include_dirs.iter_mut().chain(&mut flags.prelude) {
            *path = project.path("").join(&path);
        }
        for (_, folder) in &mut flags.include_map {
            *folder = project.path(folder).display().to_string();
        }
        let package = flags.apply(Package::of_entry(&project.path(entry))?)?;
        let built =
            pipeline::traced(&context(), &package, &Options::of(language), &Trace::default());
        let translation =
            built.map_err(|error| format!("it is not translated:\n{error:#}"))?.translation;
        Ok(Build { package, translation })
    }
}
