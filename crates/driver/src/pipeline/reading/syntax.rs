//! dxc's verdict on the whole library, as the user wrote it.

use std::fs;
use std::time::Duration;

use anyhow::{Result, anyhow};
use model::Refusal;
use model::source::{File, FileOrigin, Position, words};

use super::{Reader, Reading, unity};
use crate::manifest::HlslVersion;
use crate::pipeline::diagnostics::refuse;
use crate::pipeline::dxc::{DxcError, DxcErrorKind, dxc_errors};

const SHOWN_ERRORS: usize = 20;
const OLDER_HELP: &str = "this is valid HLSL 2018: pass `--hlsl-version 2018`, or set `hlsl-version = 2018` in the manifest";

impl Reader<'_> {
    /// Returns the errors in the library's HLSL if `tolerate` is set, and otherwise fails if there are any.
    pub fn check_syntax(&self, tolerate: bool) -> Result<Vec<Refusal>> {
        let reading = self.read(None)?;
        let errors = self.syntax_errors(&reading)?;
        if tolerate || errors.is_empty() {
            return Ok(errors);
        }
        // An error past the limit is shown too if it has a hint, since that hint may cure all the others.
        let hinted = errors.iter().skip(SHOWN_ERRORS).find(|error| error.help.is_some());
        let shown: Vec<&Refusal> = errors.iter().take(SHOWN_ERRORS).chain(hinted).collect();
        let more = errors.len() - shown.len();
        let error = refuse(self.package, &reading.files, shown);
        Err(if more == 0 { error } else { anyhow!("{error}\n\nerror: and {more} more") })
    }

    /// The library with every macro expanded, and for a build that keeps going, without the
    /// declarations that are not valid HLSL.
    pub fn read_compilable(&self) -> Result<Reading> {
        let (mut reading, manifest) = (self.read(None)?, &self.package.manifest);
        if !manifest.keep_going {
            return Ok(reading);
        }
        // Each round takes out the users of what the last took out.
        loop {
            let errors = self.errors_in(&reading.text, manifest.hlsl_version)?;
            let after_breaks = reading.text.match_indices('\n').map(|(at, _)| at + 1);
            let line_starts: Vec<usize> = std::iter::once(0).chain(after_breaks).collect();
            let offset = |error: &DxcError| {
                let start = line_starts.get((error.line as usize).checked_sub(1)?)?;
                Some(start + error.column.saturating_sub(1))
            };
            let faults: Vec<usize> = errors.iter().filter_map(offset).collect();
            let rest = wrappers::without_invalid(&reading.text, reading.tokenise(), &faults)
                .map_err(|refusal| self.refuse(&reading.files, &refusal))?;
            if rest == reading.text {
                return Ok(reading);
            }
            reading.text = rest;
        }
    }

    fn syntax_errors(&self, reading: &Reading) -> Result<Vec<Refusal>> {
        let manifest = &self.package.manifest;
        let errors = self.errors_in(&reading.text, manifest.hlsl_version)?;
        if errors.is_empty() {
            return Ok(Vec::new());
        }
        let place = |error: &DxcError| (error.line, error.column);
        let is_among = |error: &DxcError, others: &[DxcError]| {
            others.iter().any(|other| place(other) == place(error))
        };
        let older = match manifest.hlsl_version {
            HlslVersion::V2018 => None,
            HlslVersion::V2021 => Some(self.errors_in(&reading.text, HlslVersion::V2018)?),
        };
        // A library that also needs the newer version gets no hint.
        let is_news = |error: &DxcError| errors.iter().all(|known| known.line != error.line);
        let older = older.filter(|older| !older.iter().any(is_news));

        let lines = reading.lines();
        let mut refusals = Vec::new();
        for error in &errors {
            let index = (error.line.saturating_sub(1) as usize).min(lines.len() - 1);
            let (at, line) = lines[index];
            let rest = line.get(error.column.saturating_sub(1)..).unwrap_or("");
            let word = words(rest).next().filter(|word| rest.starts_with(word)).unwrap_or("");
            let mut refusal = Refusal::new(&error.message, at, word);
            if older.as_ref().is_some_and(|older| !is_among(error, older)) {
                refusal.help = Some(OLDER_HELP.to_owned());
            } else if manifest.engine.is_none() {
                refusal.help = unity_name(error, line).map(|name| {
                    format!(
                        "Unity declares `{name}`: pass `--engine unity`, or set `engine = \"unity\"` in the manifest"
                    )
                });
            } else if error.kind == DxcErrorKind::UnknownName && !is_slip(error, &reading.files) {
                refusal.help = Some(stand_in_help(&reading.stood_in_for));
            }
            if !refusals.contains(&refusal) {
                refusals.push(refusal);
            }
        }
        Ok(refusals)
    }

    /// dxc's errors in `text`. Their line numbers count the lines of `text`, whatever its markers say.
    fn errors_in(&self, text: &str, version: HlslVersion) -> Result<Vec<DxcError>> {
        let year = version.year();
        let key = self.cache.key("syntax", [text, &year]);
        if let Some(errors) = self.cache.get(&key) {
            return Ok(errors);
        }
        let folder = tempfile::Builder::new().prefix("syntax-").tempdir_in(self.folder)?.keep();
        fs::write(folder.join("library.hlsl"), text.trim_end().replace("#line ", "// "))?;
        // Without exports dxc generates no code, so only its front end speaks. With `-spirv` it
        // would also object to globals that no shard has as they are.
        let mut arguments = vec!["-T", "lib_6_8", "-fcgl", "-Vd", "-HV", &year, "-D", "export="];
        arguments.extend(["-ferror-limit=0", "library.hlsl", "-Fo", "library.dxil"]);
        let output = self.dxc("dxc", Duration::MAX, &folder, &arguments)?;
        let errors = dxc_errors(&String::from_utf8_lossy(&output.stderr));
        // A crash is not cached, since it may be the machine's doing.
        if output.status.success() || !errors.is_empty() {
            self.cache.put(&key, &errors);
        }
        Ok(errors)
    }
}

impl Reading {
    /// Each line of the text, with its place in the files.
    pub(super) fn lines(&self) -> Vec<(Position, &str)> {
        let mut lines = Vec::new();
        let mut at = Position::default();
        for line in self.text.lines() {
            lines.push((at, line));
            at.line = at.line.saturating_add(1);
            if let Some((number, name)) = wrappers::line_marker(line) {
                let file = self.files.iter().position(|file| file.name == name);
                at = Position { file: file.unwrap_or(at.file), line: number };
            }
        }
        lines
    }
}

/// Whether dxc suggests a name of the library's own in place of the unknown one.
fn is_slip(error: &DxcError, files: &[File]) -> bool {
    let Some(meant) = error.message.split('\'').nth(3) else { return false };
    let has = |origin| {
        files.iter().any(|it| it.origin == origin && words(&it.text).any(|word| word == meant))
    };
    has(FileOrigin::Library) && !has(FileOrigin::BuiltIn)
}

fn stand_in_help(headers: &[String]) -> String {
    let how = "`-I DIR` gives Unity's `CGIncludes`, and `--include-map Packages/NAME=DIR` gives a package";
    let names: Vec<&str> = headers.iter().filter_map(|path| path.rsplit('/').next()).collect();
    match names[..] {
        [] => format!(
            "if this name is Unity's, its stand-ins lack it: include the real header. {how}"
        ),
        _ => format!(
            "a stand-in was used for {}, and may lack this name. For the real header, {how}",
            names.join(", ")
        ),
    }
}

/// The name of Unity's that an error is about. A macro that was not expanded confuses dxc, which
/// then names something else or nothing.
fn unity_name<'t>(error: &'t DxcError, line: &'t str) -> Option<&'t str> {
    let is_unknown = error.kind == DxcErrorKind::UnknownName;
    let quoted = error.message.split('\'').nth(1).filter(|_| is_unknown);
    let macros = words(line).filter(|word| word.len() > 6 && *word == word.to_uppercase());
    quoted.into_iter().chain(macros).find(|name| unity::declares(name))
}
