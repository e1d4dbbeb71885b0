//! Reads the user's HLSL: dxc's preprocessed text, the files behind it, and dxc's verdict on its syntax.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use model::Refusal;
use model::source::{File, Position};
use wrappers::{Preprocessed, Scan};

use super::Job;
use super::snapshot::Snapshot;
use super::stages::{DXC_FLAGS, DxcError, dxc_errors, failure_text};
use crate::exit;
use crate::manifest::HlslVersion;
use crate::package::Package;
use crate::tools::Tool;

const SOURCE_LIMIT: u64 = 32 << 20;

/// A source file's text, without a BOM and with LF line ends.
pub fn read_text(path: &Path) -> std::io::Result<String> {
    let bytes = fs::read(path)?;
    Ok(String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n"))
}

/// Enough for the largest source allowed, and soon reached by macros that expand without end.
const PREPROCESS_LIMIT: Duration = Duration::from_secs(20);

fn check_size(what: &str, bytes: u64) -> Result<()> {
    if bytes > SOURCE_LIMIT {
        bail!(
            "{what} is {:.1} MiB, past the limit of {} MiB of source",
            bytes as f64 / f64::from(1 << 20),
            SOURCE_LIMIT >> 20
        );
    }
    Ok(())
}

impl Job<'_> {
    /// Runs dxc on the user's own entry file.
    fn dxc_on_entry(
        &self,
        package: &Package,
        (stage, limit): (&str, Duration),
        arguments: &[&str],
    ) -> Result<std::process::Output> {
        let entry = Path::new(".").join(&package.manifest.entry).display().to_string();
        let arguments = arguments
            .iter()
            .map(|&argument| argument.to_owned())
            .chain(package.dxc_arguments())
            .chain([entry]);
        self.trace
            .time(stage, || self.tools.run_within(limit, Tool::Dxc, &package.root, arguments))
            .map_err(|error| match error {
                process::Error::TimedOut { .. } => anyhow!(
                    "{error} on {}: look for an include cycle, or macros that expand without end",
                    self.shown(&package.manifest.entry)
                ),
                other => exit::broken_tool(other),
            })
    }

    /// The preprocessed text and the files behind it, from the cache if none of them has changed.
    pub(super) fn read_library(&self) -> Result<(String, Vec<File>)> {
        let (root, manifest) = (&self.package.root, &self.package.manifest);
        let key = self.cache.key(
            "source",
            [format!(
                "{:?}",
                (self.package.entry(), root, self.package.dxc_arguments(), &manifest.capacities)
            )],
        );
        let current = || {
            self.cache.get::<(Snapshot, String)>(&key).filter(|(snapshot, _)| snapshot.is_current())
        };
        let (started, cached) = (SystemTime::now(), self.trace.time("cache", current));
        let is_cached = cached.is_some();
        let text = cached.map_or_else(|| self.preprocess(), |(_, text)| Ok(text))?;
        let spellings = wrappers::file_spellings(&text);
        let files = self.read_sources(&spellings)?;
        if !is_cached {
            let read: Vec<PathBuf> =
                spellings.iter().map(|spelling| self.locate(spelling)).collect();
            let folders = manifest
                .include_dirs
                .iter()
                .map(|folder| root.join(folder))
                .chain([root.clone()])
                .collect();
            if let Some(snapshot) = Snapshot::take(&read, folders, &files, started) {
                self.cache.put(&key, &(snapshot, &text));
            }
        }
        Ok((text, files))
    }

    fn preprocess(&self) -> Result<String> {
        let mut package = self.package.clone();
        self.trace.note_file(package.entry());
        check_size(&self.shown(&package.manifest.entry), fs::metadata(package.entry())?.len())?;
        // A macro that stands for itself is left in the text wherever it is used.
        let manifest = &mut package.manifest;
        manifest.defines.retain(|define| {
            !manifest.capacities.iter().any(|name| define.split('=').next() == Some(name))
        });
        manifest.defines.extend(manifest.capacities.iter().map(|name| format!("{name}={name}")));
        let path = self.folder.join("preprocessed.hlsl");
        let output = self.dxc_on_entry(
            &package,
            ("preprocess", PREPROCESS_LIMIT),
            &["-T", "lib_6_3", "-spirv", "-P", "-Fi", &path.to_string_lossy()],
        )?;
        if !output.status.success() {
            self.read_source(&package.entry())?;
        }
        if let errors @ [_, ..] = &dxc_errors(&output)[..] {
            return Err(self.invalid_hlsl(errors, None));
        }
        if !output.status.success() {
            return Err(self
                .check_tools()
                .err()
                .unwrap_or_else(|| anyhow!("{}", failure_text(Tool::Dxc, &output))));
        }
        let size = fs::metadata(&path)
            .map_err(|error| exit::broken_tool(format!("dxc wrote no preprocessed text: {error}")))?
            .len();
        check_size("the preprocessed library", size)?;
        Ok(read_text(&path)?)
    }

    fn locate(&self, spelling: &str) -> PathBuf {
        if spelling.is_empty() {
            self.package.entry()
        } else {
            self.package.root.join(spelling.replace('\\', "/"))
        }
    }

    /// The file that dxc spells in this way, as a path from the package's folder.
    fn identify(&self, spelling: &str) -> String {
        let (root, path) = (&self.package.root, self.locate(spelling));
        let path = path.canonicalize().unwrap_or(path);
        pathdiff::diff_paths(&path, root).unwrap_or(path).to_string_lossy().into_owned()
    }

    fn read_source(&self, path: &Path) -> Result<String> {
        let text = read_text(path).with_context(|| format!("cannot read {}", path.display()))?;
        if text.contains('\0') {
            bail!("{} holds NUL bytes; if it is UTF-16, save it as UTF-8", self.shown(path));
        }
        Ok(text)
    }

    /// None where a `#line` of the user's names no real file.
    fn real_file(&self, spelling: &str) -> Option<String> {
        self.locate(spelling).is_file().then(|| self.identify(spelling))
    }

    /// Its files are those of `read_library`, in the same order.
    pub(super) fn tokenise<'t>(&self, text: &'t str) -> Preprocessed<'t> {
        Preprocessed::new(text, |spelling| self.real_file(spelling))
    }

    fn read_sources(&self, spellings: &[String]) -> Result<Vec<File>> {
        let mut names: Vec<String> =
            spellings.iter().filter_map(|spelling| self.real_file(spelling)).collect();
        let mut seen = HashSet::new();
        names.retain(|name| seen.insert(name.clone()));
        let paths: Vec<PathBuf> = names.iter().map(|name| self.package.root.join(name)).collect();
        paths.iter().for_each(|path| self.trace.note_file(path.clone()));
        check_size(
            "the library",
            paths.iter().filter_map(|path| fs::metadata(path).ok()).map(|file| file.len()).sum(),
        )?;
        names
            .into_iter()
            .zip(&paths)
            .map(|(name, path)| Ok(File { name, text: self.read_source(path)?, ..File::default() }))
            .collect()
    }

    /// Asks dxc which calls go to the library's own version of an intrinsic.
    pub(super) fn find_overrides(&self, scan: &mut Scan) -> Result<()> {
        let Some(probe) = scan.override_probe() else { return Ok(()) };
        let version = self.package.manifest.hlsl_version;
        fs::write(self.folder.join("overrides.hlsl"), probe)?;
        let arguments = [
            "-T",
            "lib_6_3",
            "-no-warnings",
            "-HV",
            &u32::from(version).to_string(),
            "-ast-dump",
            "overrides.hlsl",
        ];
        let output = self
            .trace
            .time("dxc", || self.tools.run(Tool::Dxc, self.folder, arguments))
            .map_err(exit::broken_tool)?;
        if !scan
            .read_overrides(&String::from_utf8_lossy(&output.stdout), version == HlslVersion::V2018)
        {
            self.check_syntax()?;
            return Err(exit::broken_tool(
                "dxc's -ast-dump does not show which calls go to the library's own version of an intrinsic",
            ));
        }
        Ok(())
    }

    /// Fails if the library as the user wrote it is not valid HLSL.
    pub(super) fn check_syntax(&self) -> Result<()> {
        let errors_in = |package: &Package| {
            // Without exports dxc generates no code, so only its front end speaks.
            let object = self.folder.join("syntax.spv");
            self.dxc_on_entry(
                package,
                ("dxc", Duration::MAX),
                &[&DXC_FLAGS[..], &["-D", "export=", "-Fo", &object.to_string_lossy()]].concat(),
            )
            .map(|output| dxc_errors(&output))
        };
        let errors = errors_in(self.package)?;
        if errors.is_empty() {
            return Ok(());
        }
        let mut older = self.package.clone();
        older.manifest.hlsl_version = HlslVersion::V2018;
        let is_2018 = self.package.manifest.hlsl_version != HlslVersion::V2018
            && errors_in(&older)?.is_empty();
        let help = "this library is valid HLSL 2018: pass `--hlsl-version 2018`, or set `hlsl-version = 2018` in the manifest";
        Err(self.invalid_hlsl(&errors, is_2018.then_some(help)))
    }

    fn invalid_hlsl(&self, errors: &[DxcError], help: Option<&str>) -> anyhow::Error {
        let (mut files, mut refusals): (Vec<File>, Vec<Refusal>) = Default::default();
        for error in errors {
            let name = self.identify(&error.file);
            let path = self.package.root.join(&name);
            let text = read_text(&path).unwrap_or_default();
            self.trace.note_file(path);
            let file = files.iter().position(|file| file.name == name).unwrap_or_else(|| {
                files.push(File { name, text, ..File::default() });
                files.len() - 1
            });
            let line =
                files[file].text.lines().nth(error.line.saturating_sub(1) as usize).unwrap_or("");
            let rest = line.get(error.column.saturating_sub(1)..).unwrap_or("");
            let word = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
            let own_help = match &error.message {
                message if message.contains("nested too deeply") => Some(
                    "these files form an include cycle; give each an include guard or `#pragma once`",
                ),
                message if message.contains("file not found") => Some(
                    "add its folder with `-I DIR`, or to `include-dirs` in the manifest; if it is there but in UTF-16, save it as UTF-8",
                ),
                _ => help,
            };
            let refusal = Refusal {
                help: own_help.map(str::to_owned),
                ..Refusal::new(&error.message, Position { file, line: error.line }, word)
            };
            if !refusals.contains(&refusal) {
                refusals.push(refusal);
            }
        }
        self.refuse(&files, &refusals)
    }
}
