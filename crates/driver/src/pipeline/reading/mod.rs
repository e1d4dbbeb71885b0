//! Reads a library as Direct3D's compiler would on Windows, into one text that stands alone.
//!
//! The text is what the host declares, then the entry and all that it includes, preprocessed. The
//! host's part is the engine's declarations and the prelude, cut down to what the library mentions.

mod built_in;
mod copies;
mod directives;
mod effect;
mod kernel_list;
mod marked;
mod search;
mod syntax;
mod text;
pub mod unity;

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Output;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use model::Refusal;
use model::source::{File, FileOrigin, Position, words};
use serde::{Deserialize, Serialize};
use wrappers::{MacroOptions, Preprocessed};

pub use text::{read_source, read_text};

use super::cache::Cache;
use super::diagnostics::{refuse, shown};
use super::dxc::{DxcError, DxcErrorKind, dxc_errors};
use super::stages::failure_text;
use super::trace::Trace;
use crate::exit;
use crate::package::Package;
use crate::tools::{Tool, Tools};
use copies::{Copies, IncludeStop};
use search::Missing;

/// Time enough to preprocess the largest source allowed. It soon stops macros that expand without end.
const PREPROCESS_LIMIT: Duration = Duration::from_secs(20);
/// How often the preprocessor may stop at an include. See [`copies`].
const STOP_LIMIT: usize = 500;

#[derive(Default)]
pub struct Reading {
    /// The preprocessed library. Its line markers name `files`, and give true lines.
    pub text: String,
    /// The entry, then each file as it is first included.
    pub files: Vec<File>,
    /// The engine's headers that were not found, and for which its built-in declarations stand in.
    pub stood_in_for: Vec<String>,
    /// The includes whose paths led nowhere, and for which a namesake beside their file was taken.
    pub moved: Vec<String>,
    pub techniques: effect::Techniques,
    /// Each kernel that a `#pragma kernel` lists, with its macros.
    pub kernels: Vec<(String, Vec<String>)>,
    /// The text once more, with marks around the values of macros, if that was asked for.
    pub marked: Option<String>,
    /// The text before the host's unused declarations were cut from it, if any were.
    whole: Option<String>,
}

impl Reading {
    pub fn tokenise(&self) -> Preprocessed<'_> {
        Preprocessed::new(&self.text, &self.files[0].name)
    }

    pub fn tokenise_whole(&self) -> Preprocessed<'_> {
        Preprocessed::new(self.whole.as_ref().unwrap_or(&self.text), &self.files[0].name)
    }

    /// The text outside its directives, split at white space, for comparing two readings.
    pub(super) fn code_words(&self) -> impl Iterator<Item = &str> {
        self.text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
    }

    fn prepend(&mut self, built_in: File) {
        for text in self.whole.iter_mut().chain([&mut self.text]) {
            *text = wrappers::marker_for(&built_in.name, 1) + &built_in.text + text;
        }
        self.files.insert(1, built_in);
    }

    pub fn tokenise_marked(&self) -> Option<Preprocessed<'_>> {
        self.marked.as_deref().map(|text| Preprocessed::new(text, &self.files[0].name))
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'r> {
    pub package: &'r Package,
    pub tools: &'r Tools,
    pub cache: &'r Cache,
    pub folder: &'r Path,
    pub trace: &'r Trace,
}

/// What a run of the preprocessor yields.
#[derive(Serialize, Deserialize)]
enum PreprocessorRun {
    Text(String),
    /// The messages with which dxc failed.
    Failed(String),
}

impl Reader<'_> {
    /// Preprocesses the library. Without `macros`, every macro is expanded and none is marked.
    pub fn read(&self, macros: Option<&MacroOptions>) -> Result<Reading> {
        self.adapt_to_host(self.read_kernels(macros)?)
    }

    fn read_once(&self, macros: Option<&MacroOptions>) -> Result<Reading> {
        let mut copies = Copies::new(self.package);
        let reading = self.preprocess(&mut copies, macros);
        for path in copies.all.into_iter().filter_map(|copy| copy.path).chain(copies.candidates) {
            self.trace.note_file(path);
        }
        let mut reading = reading?;
        self.check_files(&reading.files)?;
        if self.package.manifest.entry_is("fx") {
            self.take_techniques(&mut reading)?;
        }
        for text in reading.marked.iter_mut().chain([&mut reading.text]) {
            *text = wrappers::respelled(std::mem::take(text));
        }
        if let Some(samplers) = built_in::samplers(&reading.text) {
            reading.prepend(samplers);
        }
        Ok(reading)
    }

    /// Leaves out what the library does not use of its host's declarations, and spells out FXC's meaning.
    fn adapt_to_host(&self, mut reading: Reading) -> Result<Reading> {
        if reading.files.iter().any(|file| file.origin != FileOrigin::Library) {
            let roots = self.package.excerpt.as_ref().map(|excerpt| &excerpt.entry_points[..]);
            let used =
                wrappers::without_unused(&reading.text, reading.tokenise(), &reading.files, roots);
            let used = used.map_err(|refusal| self.refuse(&reading.files, &refusal))?;
            reading.whole = Some(std::mem::replace(&mut reading.text, used));
        }
        if self.package.manifest.is_for_fxc() {
            let powers;
            (reading.text, powers) = wrappers::with_fxc_meaning(reading.text);
            reading.marked = reading.marked.map(|text| wrappers::with_fxc_meaning(text).0);
            if !powers.is_empty() {
                reading.prepend(built_in::file("<powers>", powers));
            }
        }
        Ok(reading)
    }

    /// Each word in the files that the library may read under any macros, but for those in pragmas.
    pub fn vocabulary(package: &Package) -> Result<HashSet<String>> {
        let mut copies = Copies::new(package);
        roots(package, &mut copies)?;
        let lines = copies.all.iter().flat_map(|copy| copy.file.text.lines());
        let code = lines.filter(|line| words(line).next() != Some("pragma"));
        Ok(code.flat_map(words).map(str::to_owned).collect())
    }

    fn preprocess(&self, copies: &mut Copies, macros: Option<&MacroOptions>) -> Result<Reading> {
        let manifest = &self.package.manifest;
        let defines = macros.map_or(&manifest.defines, |macros| &macros.defines);
        for file in manifest.prelude.iter().chain([&manifest.entry]) {
            self.trace.note_file(self.package.root.join(file));
        }
        let mut roots = self.trace.time("read", || roots(self.package, copies))?;
        let entry = roots[roots.len() - 1];
        if manifest.is_for_unity() {
            let keywords = unity::keywords::declarations(self.package, defines);
            roots.insert(0, copies.add_built_in(keywords, &[]));
        }
        for _ in 0..STOP_LIMIT {
            let messages = match self.run(copies.texts(&roots), entry, defines)? {
                PreprocessorRun::Text(output) => {
                    let (text, files) = copies::restore(copies, entry, &output);
                    let marked =
                        macros.and_then(|macros| self.marked(copies, &roots, &files, macros));
                    let stood_in_for = copies.stood_in_for(&files);
                    let moved = copies.moved.iter().cloned().collect();
                    let reading =
                        Reading { text, files, stood_in_for, moved, marked, ..Reading::default() };
                    return Ok(reading);
                }
                PreprocessorRun::Failed(messages) => messages,
            };
            let errors = dxc_errors(&messages);
            match Copies::stop(&errors[0].file) {
                Some(stop) => self.follow(copies, stop, &errors[0], &messages)?,
                None => return Err(self.invalid_directives(copies, &errors)),
            }
        }
        bail!("more includes than the limit of {STOP_LIMIT} are made by macros or have namesakes")
    }

    /// Runs dxc's preprocessor on the copies, or takes its result from the cache. `entry` is the entry's copy.
    fn run(
        &self,
        mut texts: Vec<(String, String)>,
        entry: usize,
        defines: &[String],
    ) -> Result<PreprocessorRun> {
        if let Some(excerpt) = &self.package.excerpt {
            let is_entry = |name: &str| Copies::place(name, 1).is_some_and(|at| at.file == entry);
            for (_, text) in texts.iter_mut().filter(|(name, _)| is_entry(name)) {
                *text = excerpt.in_reading_order(text);
            }
        }
        let year = self.package.manifest.hlsl_version.year();
        let inputs = texts.iter().flat_map(|(name, text)| [name, text]);
        let key = self.cache.key("source", inputs.chain(defines).chain([&year]));
        if let Some(run) = self.trace.time("cache", || self.cache.get(&key)) {
            return Ok(run);
        }
        let folder = tempfile::Builder::new().prefix("source-").tempdir_in(self.folder)?.keep();
        for (name, text) in &texts {
            fs::write(folder.join(name), text)?;
        }
        // `-spirv` is left out, because it would define `__spirv__`.
        let mut arguments = vec!["-T", "lib_6_3", "-no-warnings", "-HV", &year, copies::MAIN];
        arguments.extend(["-P", "-Fi", "preprocessed.hlsl"]);
        arguments.extend(defines.iter().flat_map(|define| ["-D", define]));
        let output = self.dxc("preprocess", PREPROCESS_LIMIT, &folder, &arguments)?;
        let messages = String::from_utf8_lossy(&output.stderr).into_owned();
        let run = if !dxc_errors(&messages).is_empty() {
            PreprocessorRun::Failed(messages)
        } else if output.status.success() {
            let path = folder.join("preprocessed.hlsl");
            let file = fs::metadata(&path).map_err(|error| {
                exit::broken_tool(format!("dxc wrote no preprocessed text: {error}"))
            })?;
            text::check_size("the preprocessed library", file.len())?;
            PreprocessorRun::Text(read_text(&path)?)
        } else {
            return Err(self.unexplained(&folder, &output));
        };
        self.cache.put(&key, &run);
        Ok(run)
    }

    /// The error for a failure with no position. The library is blamed only if dxc can preprocess
    /// an empty file.
    fn unexplained(&self, folder: &Path, output: &Output) -> anyhow::Error {
        let problem = failure_text(Tool::Dxc, output);
        let arguments = ["-T", "lib_6_3", "empty.hlsl", "-P", "-Fi", "empty.i"];
        let is_sound = fs::write(folder.join("empty.hlsl"), "\n").is_ok()
            && self
                .dxc("preprocess", PREPROCESS_LIMIT, folder, &arguments)
                .is_ok_and(|output| output.status.success());
        match is_sound {
            true => anyhow!("{problem}"),
            false => exit::broken_tool(format!("{problem}, even on an empty file")),
        }
    }

    fn dxc(&self, stage: &str, limit: Duration, folder: &Path, words: &[&str]) -> Result<Output> {
        let output =
            self.trace.time(stage, || self.tools.run_within(limit, Tool::Dxc, folder, words));
        output.map_err(|error| match error {
            process::Error::TimedOut { .. } => anyhow!(
                "{error} on {}: look for an include cycle, or macros that expand without end",
                shown(self.package, &self.package.manifest.entry)
            ),
            other => exit::broken_tool(other),
        })
    }

    /// Finds the file at whose include dxc has stopped.
    fn follow(
        &self,
        copies: &mut Copies,
        stop: IncludeStop,
        error: &DxcError,
        messages: &str,
    ) -> Result<()> {
        let (at, name) = copies.wanted(stop, &error.message);
        let Some(name) = name else {
            let refusal = Refusal::new("this include does not give a file's name", at, "");
            return Err(self.refuse(&copies.files(), &refusal));
        };
        let includers = messages.lines().rev().filter_map(|line| {
            let (spelling, _) = line.strip_prefix("In file included from ")?.split_once(':')?;
            Some(copies.all[Copies::place(spelling, 1)?.file].path.as_ref()?.parent()?.to_owned())
        });
        let folders: Vec<_> = includers.collect();
        let folders: Vec<&Path> = folders.iter().map(AsRef::as_ref).collect();
        let refusal = match copies.resolve(stop.copy, &name, &folders)? {
            Ok(found) => {
                copies.pass(stop, found.copy);
                return Ok(());
            }
            Err(Missing::Nowhere) => {
                let own = copies.all[stop.copy].path.as_deref().and_then(Path::parent);
                let folders = [own.as_slice(), &folders].concat();
                let help = search::suggestion(self.package, &name, &folders);
                Refusal::new(format!("'{}' file not found", name.path), at, "")
                    .with_help(help.unwrap_or_else(|| help_for_missing(&name.path)))
            }
            Err(Missing::Ambiguous(first, second)) => {
                let [first, second] = [first, second].map(|path| shown(self.package, path));
                Refusal::new(format!("'{}' could be {first} or {second}", name.path), at, "")
                    .with_help("write its letters in the case that its file has")
            }
        };
        Err(self.refuse(&copies.files(), &refusal))
    }

    fn invalid_directives(&self, copies: &Copies, errors: &[DxcError]) -> anyhow::Error {
        let mut refusals = Vec::new();
        for error in errors {
            let at = match (Copies::place(&error.file, error.line), Copies::stop(&error.file)) {
                (Some(at), _) => at,
                // The include at a stop may be missing only because of an error before it.
                (None, Some(_)) => continue,
                (None, None) => return anyhow!("a define is not valid: {}", error.message),
            };
            let mut refusal = Refusal::new(&error.message, at, "");
            if error.kind == DxcErrorKind::IncludeCycle {
                refusal = refusal.with_help(CYCLE_HELP);
            }
            if !refusals.contains(&refusal) {
                refusals.push(refusal);
            }
        }
        refuse(self.package, &copies.files(), &refusals)
    }

    fn check_files(&self, files: &[File]) -> Result<()> {
        text::check_size("the library", files.iter().map(|file| file.text.len() as u64).sum())?;
        for (index, file) in files.iter().enumerate() {
            if let Some(line) = wrappers::swallowing_comment(&file.text) {
                let message = "this comment is not UTF-8, and its last byte reads as a backslash, \
                               which would swallow the next line";
                let refusal = Refusal::new(message, Position { file: index, line }, "");
                return Err(self.refuse(files, &refusal.with_help("save the file as UTF-8")));
            }
        }
        Ok(())
    }

    fn refuse(&self, files: &[File], refusal: &Refusal) -> anyhow::Error {
        refuse(self.package, files, [refusal])
    }
}

/// Adds the files that are read one after another, and returns their copies. The entry's is the last.
fn roots(package: &Package, copies: &mut Copies) -> Result<Vec<usize>> {
    let (manifest, mut roots) = (&package.manifest, Vec::new());
    if manifest.is_for_unity() {
        roots.push(copies.add_built_in(unity::prelude(package.excerpt.is_none()), &[]));
    }
    for file in manifest.prelude.iter().chain([&manifest.entry]) {
        roots.push(copies.add(&package.root.join(file), &[], FileOrigin::Library)?);
    }
    Ok(roots)
}

const CYCLE_HELP: &str =
    "these files form an include cycle; give each an include guard or `#pragma once`";

fn help_for_missing(include: &str) -> String {
    let steps: Vec<&str> = include.split('/').collect();
    let prefix = match steps[..] {
        ["", "Plugin" | "Plugins", _, _, ..] => Some(steps[..3].join("/")),
        ["" | "Packages", _, _, ..] => Some(steps[..2].join("/")),
        ["Assets", _, ..] => Some(steps[0].to_owned()),
        _ => None,
    };
    let help = match prefix {
        Some(prefix) => format!(
            "name the folder that this path stands for with `--include-map {prefix}=DIR`, or under `include-map` in the manifest"
        ),
        None => "add its folder with `-I DIR`, or to `include-dirs` in the manifest; `--include-map PREFIX=DIR` resolves an engine's paths".to_owned(),
    };
    match unity::header(include).is_some() {
        true => help + "; or let `--engine unity` stand in for it",
        false => help,
    }
}
