//! Verifies a translation: in each setting of its switches, and with other values of its open macros.

mod macros;
mod passes;
mod switched;
mod toolbox;

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use model::options::Language;
use model::source::words;
use registry::{Library, Translation};
use runners::Runners;
use verify::{Job, Mutant, Report, Settings, WebApi};

use crate::context::Context;
use crate::package::Package;
use crate::{backends, files, pipeline};
use toolbox::Toolbox;

/// By default, one side may take this many seconds over one function.
pub const TIME_LIMIT: NonZeroU32 = NonZeroU32::new(30).unwrap();

/// One translation to verify.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub context: &'a Context,
    /// The browsers and Vulkan drivers, which several requests may share.
    pub runners: &'a Runners,
    pub package: &'a Package,
    pub translation: &'a Translation,
    pub settings: &'a Settings,
    /// A hand-written port to check in place of the translation.
    pub against: Option<&'a Path>,
    pub transposed: bool,
    pub filters: &'a [String],
    /// How many seconds one side may take over one function.
    pub time_limit: NonZeroU32,
}

impl<'a> Request<'a> {
    /// Asks for every function of the translation, which was built from this package.
    pub fn new(
        context: &'a Context,
        runners: &'a Runners,
        package: &'a Package,
        translation: &'a Translation,
        settings: &'a Settings,
    ) -> Request<'a> {
        Request {
            context,
            runners,
            package,
            translation,
            settings,
            against: None,
            transposed: false,
            filters: &[],
            time_limit: TIME_LIMIT,
        }
    }

    pub fn check(&self) -> Result<Report> {
        if pipeline::has_passes(self.package) {
            return passes::check(self);
        }
        // Without a preprocessor, a text holds one setting.
        let Library { switches, language, .. } = &self.translation.library;
        if !switches.is_empty() && backends::of(*language).dialect.has_preprocessor() {
            return switched::check(self);
        }
        let mut report = self.with_job(verify::run)?;
        // A port has macros of its own, or none.
        if self.against.is_none() {
            macros::check_other_values(self, &mut report)?;
        }
        Ok(report)
    }

    /// Makes a pipeline of the translation as it stands, with real uniforms, and runs it.
    pub fn run_whole(&self) -> Result<()> {
        let engine = backends::of(self.translation.library.language).engine;
        let ran = engine.run_whole(self.runners, &self.translation.texts.concat());
        ran.map_err(|error| anyhow::anyhow!("{error}"))
    }

    /// Plants up to that many faults in each function, to measure the check itself.
    pub fn mutate(&self, per_function: usize) -> Result<Vec<Mutant>> {
        if pipeline::has_passes(self.package) {
            let found = passes::each(self, |own| own.mutate(per_function))?;
            return Ok(found.into_iter().flatten().collect());
        }
        self.with_job(|job, engine| verify::mutate(job, engine, per_function))
    }

    /// The settings for `own`, one pass or setting of the translation, less those for functions
    /// that only the others have. None if the filters select only functions of the others.
    fn settings_for(&self, own: &Library) -> Option<Settings> {
        let whole = &self.translation.library;
        let has =
            |library: &Library, name: &str| library.functions.iter().any(|it| it.hlsl_name == name);
        let mut settings = self.settings.clone();
        settings.retain(|name| has(own, name) || !has(whole, name));
        (verify::selects_any(own, self.filters) || !verify::selects_any(whole, self.filters))
            .then_some(settings)
    }

    fn with_job<T>(
        &self,
        work: impl FnOnce(&Job, &dyn WebApi) -> Result<T, verify::Error>,
    ) -> Result<T> {
        let Request { context, package, .. } = *self;
        let scratch = context.scratch("The last shaders of each worker stay in")?;
        let language = self.translation.library.language;
        let limit = Duration::from_secs(self.time_limit.get().into());
        let toolbox = Toolbox::new(context, package, limit)?;
        let cores = context.jobs.or(std::thread::available_parallelism().ok());
        let job = Job {
            translation: self.translation,
            hlsl: &pipeline::read(context, package)?.text,
            matrices: package.manifest.matrices.of(language),
            against: self.against,
            transposed: self.transposed,
            settings: self.settings,
            filters: self.filters,
            exact: &package.manifest.exact,
            relaxed: &package.manifest.relaxed,
            limit,
            workers: cores.map_or(1, NonZeroUsize::get),
            scratch: scratch.path(),
            host: &toolbox,
            runners: self.runners,
        };
        toolbox.finish(work(&job, backends::of(language).engine))
    }
}

/// The languages to verify: those that the package declares. If it declares none and has kernels, they are the
/// ones that offer kernels, and with `keep-going` also the default, for the rest of the library.
pub fn languages(context: &Context, package: &Package) -> Result<Vec<Language>> {
    let (manifest, declared) = (&package.manifest, package.manifest.languages());
    if !manifest.targets.is_empty()
        || pipeline::has_passes(package)
        || !words(&pipeline::read(context, package)?.text).any(|word| word == "numthreads")
    {
        return Ok(declared);
    }
    let is_wanted = |it: &Language| {
        backends::of(*it).offers.kernels || manifest.keep_going && declared.contains(it)
    };
    Ok(Language::ALL.into_iter().filter(is_wanted).collect())
}

/// Writes the pictures of each program that differs, and replaces each one's `file` with its path.
pub fn write_pictures(report: &mut Report, folder: &Path) -> Result<()> {
    for picture in report.programs.iter_mut().flat_map(|finding| &mut finding.pictures) {
        let path = folder.join(&picture.file);
        picture.file = path.display().to_string();
        files::replace_all(&[(path, &picture.png)])?;
    }
    Ok(())
}

/// Merges reports into one, in which each function has its worst verdict.
fn worst_of(reports: Vec<Report>) -> Option<Report> {
    reports.into_iter().reduce(|mut worst, report| {
        worst.keep_worst(report);
        worst
    })
}

/// Puts a consumer's `#define` lines before the parts, and after each complete shader's `#version`.
fn define(translation: &mut Translation, lines: &str) {
    translation.texts[0].insert_str(0, lines);
    for shader in &mut translation.shaders {
        shader.text = shader.text.replacen('\n', &format!("\n{lines}"), 1);
    }
}
