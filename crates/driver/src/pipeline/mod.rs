//! The pipeline from a package's HLSL to checked GLSL or WGSL.

mod cache;
mod diagnostics;
pub mod dxc;
mod failure;
mod frozen;
mod keywords;
mod link;
mod notes;
mod programs;
mod reading;
mod shaderlab;
mod shards;
mod source;
mod stages;
pub mod switches;
mod trace;

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::sync::Mutex;

use anyhow::{Result, bail};
use model::options::Language;
use model::source::{FileOrigin, Item};
use model::{Refusal, RefusalKind};
use registry::{Built, SourceDigest, Translation, sha256};
use wrappers::Scan;

pub use cache::Cache;
pub use reading::{Reading, read_text};
pub use shaderlab::is_whole as has_passes;
pub use stages::{CROSS_FLAGS, DXC_FLAGS, OPT_FLAGS, VAL_FLAGS};
pub use trace::Trace;

use crate::context::Context;
use crate::package::Package;
use crate::tools::{Tool, Tools};
use crate::{backends, exit};
use diagnostics::{Reporter, Severity, refuse};

pub const TOOLS: [Tool; 5] =
    [Tool::Dxc, Tool::SpirvVal, Tool::SpirvOpt, Tool::SpirvCross, Tool::Glslang];

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub language: Language,
    /// Capacities whose sentinel length is pinned, by macro.
    pub sentinels: BTreeMap<String, u32>,
}

impl Options {
    pub fn of(language: Language) -> Options {
        Options { language, ..Options::default() }
    }
}

/// Translates the package and writes nothing. A refusal's text holds every diagnostic.
pub fn build(context: &Context, package: &Package, options: &Options) -> Result<Translation> {
    let translation = traced(context, package, options, &Trace::default())?.translation;
    let functions = &translation.library.functions;
    let skipped = functions.iter().filter(|function| function.target_name.is_none()).count();
    if skipped > 0 {
        eprintln!(
            "warning: the {} lacks {skipped} of the library's functions; `shaderport {}` lists them",
            options.language,
            options.language.extension()
        );
    }
    Ok(translation)
}

/// Translates the package as [`build`] does, but returns its warnings, and notes in `trace` what
/// was read and where the time went.
pub fn traced(
    context: &Context,
    package: &Package,
    options: &Options,
    trace: &Trace,
) -> Result<Built> {
    Setup { context, options, trace }.build(package)
}

/// Translates each pass of a `.shader` file as a package of its own. In a language without a
/// preprocessor, each variant of a pass is such a package too.
pub fn each_pass(
    context: &Context,
    package: &Package,
    options: &Options,
) -> Result<Vec<(Package, Translation)>> {
    let (_, passes) =
        shaderlab::passes(package, Setup { context, options, trace: &Trace::default() })?;
    Ok(passes.builds.into_iter().map(|(package, built)| (package, built.translation)).collect())
}

/// The GLSL for the one setting of its switches that the package's macros give.
pub fn one_setting(context: &Context, package: &Package) -> Result<Translation> {
    let setup = Setup { context, options: &Options::default(), trace: &Trace::default() };
    Ok(setup.build_setting(package)?.translation)
}

/// The library as the build reads it, with every macro expanded: HLSL that dxc can compile alone.
pub fn read(context: &Context, package: &Package) -> Result<Reading> {
    let setup = Setup { context, options: &Options::default(), trace: &Trace::default() };
    setup.with_job(package, |job| job.reader().read_compilable())
}

/// What all the builds of one translation share, be they of its passes or of its switches' settings.
#[derive(Clone, Copy)]
struct Setup<'s> {
    context: &'s Context,
    options: &'s Options,
    trace: &'s Trace,
}

impl Setup<'_> {
    fn build(self, package: &Package) -> Result<Built> {
        if shaderlab::is_whole(package) {
            self.trace.note_file(package.entry());
            return shaderlab::build(package, self);
        }
        let (declared, language) = (switches::declared(package)?, self.options.language);
        if declared.is_empty() {
            return self.build_setting(package);
        }
        if !backends::of(language).dialect.has_preprocessor() {
            let mut built = self.build_setting(package)?;
            built.warnings += &switches::note_on_one_setting(language, &declared);
            return Ok(built);
        }
        switches::build(package, self)
    }

    /// Builds the one setting of its switches that the package's macros give.
    fn build_setting(self, package: &Package) -> Result<Built> {
        self.with_job(package, |job| job.run())
    }

    fn preprocess(self, package: &Package) -> Result<Reading> {
        self.with_job(package, |job| job.reader().read(None))
    }

    fn with_job<T: Send>(
        self,
        package: &Package,
        work: impl FnOnce(&Job) -> Result<T> + Send,
    ) -> Result<T> {
        let Setup { context, options, trace } = self;
        let tools = &Tools::ensure(context, &TOOLS)?;
        let scratch = context.scratch("The files of every stage are in")?;
        let (cache, folder) = (&Cache::open(context, tools)?, scratch.path());
        let invalid = Mutex::default();
        let job = Job { context, package, options, tools, cache, folder, trace, invalid };
        // The work runs on a worker thread, because those have large stacks.
        let result = rayon::scope(|_| work(&job));
        cache.trim();
        result
    }
}

/// Gathers the values that have the same key. The groups are in the order of their first values.
fn group_by_key<K: Clone + Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for (key, value) in pairs {
        let place = *places.entry(key.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push(value);
    }
    groups
}

/// What every step of one build works with.
struct Job<'j> {
    context: &'j Context,
    package: &'j Package,
    options: &'j Options,
    tools: &'j Tools,
    cache: &'j Cache,
    folder: &'j std::path::Path,
    trace: &'j Trace,
    /// The errors in the library's HLSL, once something has given cause to look for them.
    invalid: Mutex<Option<Vec<Refusal>>>,
}

impl Job<'_> {
    fn run(&self) -> Result<Built> {
        let (manifest, verbose) = (&self.package.manifest, self.context.verbose);
        let macros = self.macro_options();
        let reading = self.reader().read(Some(&macros))?;
        let Reading { text, files, techniques, .. } = &reading;
        let programs = programs::wanted(manifest, &techniques.programs)?;
        // Warnings hold paths as seen from the current folder.
        let settings =
            format!("{:?}", (self.package, self.options, verbose, std::env::current_dir()?));
        let inputs = [&settings, text].into_iter().chain(files.iter().map(|file| &file.text));
        let key = self.cache.key("library", inputs);
        if let Some(built) = self.trace.time("cache", || self.cache.get(&key)) {
            return Ok(built);
        }

        let mut scan = match self.trace.time("scan", || {
            Scan::with_macros(reading.tokenise(), reading.tokenise_marked(), files.clone(), &macros)
        }) {
            Ok(scan) => scan,
            // Past a limit, dxc should not be run at all.
            Err(refusal) if refusal.kind == RefusalKind::Limit => {
                return Err(refuse(self.package, files, [&refusal]));
            }
            Err(refusal) => return Err(self.refuse_unreadable(files, &refusal)),
        };
        if let Some(refusal) = scan.unreadable.first().filter(|_| !manifest.keep_going) {
            return Err(self.refuse_unreadable(files, refusal));
        }
        scan.add_externs(&manifest.externs);
        reading::unity::samplers::read_names(manifest, &mut scan.source);
        for name in &manifest.capacities {
            scan.add_capacity(name, manifest.defined_value(name))
                .map_err(|refusal| refuse(self.package, files, [&refusal]))?;
        }
        if scan.source.items.iter().any(Item::is_uniform) {
            self.trace.time("scan", || scan.add_uniforms(reading.tokenise_whole()));
        }
        let mut units = scan.units();
        for request in &manifest.instances {
            let found = scan.instances(request);
            if found.is_empty() {
                return Err(exit::usage(format!(
                    "the instance `{request}` names no template of this library"
                )));
            }
            units.extend(found);
        }
        if units.is_empty() && scan.source.items.iter().all(|item| item.function().is_none()) {
            self.reader().check_syntax(false)?;
            bail!(
                "the library is empty: {} defines no function, struct or constant",
                diagnostics::shown(self.package, &files[0].name)
            );
        }

        let (shards, mut refused) = shards::compile(self, &scan, &units)?;
        let mut invalid = self.explain_invalid(&mut refused);
        let unexplained = |refusal: &&Refusal| invalid.iter().all(|error| error.at != refusal.at);
        invalid.extend(scan.unreadable.iter().filter(unexplained).cloned().collect::<Vec<_>>());
        let mut linked = link::run(self, &scan.source, &shards, programs, refused)?;
        let reporter = Reporter { package: self.package, verbose };
        let skipped = linked.refusals.iter().map(|(item, refusal)| (*item, refusal));
        if !manifest.keep_going && !linked.refusals.is_empty() {
            let diagnostics = reporter.report(Severity::Error, &scan.source, skipped);
            let count = linked.refusals.len();
            bail!(
                "{}\nerror: {count} of the library's declarations cannot be translated; --keep-going leaves them out",
                diagnostics.trim_start_matches("error: ")
            );
        }
        let mut warnings =
            notes::warnings(&reporter, &scan.source, &linked.translation.library, &reading);
        let remarks = shards
            .iter()
            .flat_map(|shard| &shard.warnings)
            .chain(&invalid)
            .chain(&linked.warnings)
            .chain(&techniques.warnings);
        warnings += &reporter.warn(files, remarks);
        warnings += &reporter.report(
            Severity::Warning,
            &scan.source,
            skipped.chain(linked.unused.iter().map(|(item, note)| (*item, note))),
        );

        warnings += &frozen::notes(self.package, files, &linked.frozen);
        warnings += &programs::notes(manifest, &linked);

        let library = &mut linked.translation.library;
        for kernel in &mut library.kernels {
            let listed = reading.kernels.iter().rfind(|(name, _)| *name == kernel.hlsl_name);
            kernel.defines = listed.map(|(_, defines)| defines.clone()).unwrap_or_default();
        }
        library.toolchain = TOOLS
            .iter()
            .map(|&tool| (tool.to_string(), self.tools.version(tool).to_owned()))
            .collect();
        library.sources = files
            .iter()
            .filter(|file| file.origin != FileOrigin::BuiltIn)
            .map(|file| SourceDigest { file: file.name.clone(), sha256: sha256(&file.text) })
            .collect();
        let built = Built { translation: linked.translation, warnings };
        let store = || self.cache.put(&key, &built);
        // Freeing a large library takes milliseconds, which another core can spend.
        rayon::join(|| self.trace.time("cache", store), move || drop((scan, shards)));
        Ok(built)
    }
}
