//! dxc's verdict on the whole library, as the user wrote it.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use model::Refusal;
use model::source::{Position, words};

use super::{Reader, Reading, built_in};
use crate::manifest::HlslVersion;
use crate::pipeline::diagnostics::refuse;
use crate::pipeline::dxc::{DxcError, DxcErrorKind, dxc_errors};
use crate::pipeline::stages::DXC_FLAGS;

const OLDER_HELP: &str = "this is valid HLSL 2018: pass `--hlsl-version 2018`, or set `hlsl-version = 2018` in the manifest";

impl Reader<'_> {
    /// Fails if the library is not valid HLSL.
    pub fn check_syntax(&self) -> Result<()> {
        let reading = self.read(&[])?;
        match &self.syntax_errors(&reading)?[..] {
            [] => Ok(()),
            errors => Err(refuse(self.package, &reading.files, errors)),
        }
    }

    fn syntax_errors(&self, reading: &Reading) -> Result<Vec<Refusal>> {
        let manifest = &self.package.manifest;
        let errors = self.errors_in(&reading.text, manifest.hlsl_version)?;
        let Some(last) = errors.last() else { return Ok(Vec::new()) };
        let place = |error: &DxcError| (error.line, error.column);
        let is_among = |error: &DxcError, others: &[DxcError]| {
            others.iter().any(|other| place(other) == place(error))
        };
        // dxc stops after some errors, so those that the older version finds further on are no news.
        let older = match manifest.hlsl_version {
            HlslVersion::V2018 => None,
            HlslVersion::V2021 => Some(self.errors_in(&reading.text, HlslVersion::V2018)?),
        };
        let older = older.filter(|older| {
            older.iter().all(|error| is_among(error, &errors) || place(error) > place(last))
        });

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
            }
            if !refusals.contains(&refusal) {
                refusals.push(refusal);
            }
        }
        Ok(refusals)
    }

    /// Their lines are those of `text` itself.
    fn errors_in(&self, text: &str, version: HlslVersion) -> Result<Vec<DxcError>> {
        let folder = tempfile::Builder::new().prefix("syntax-").tempdir_in(self.folder)?.keep();
        fs::write(folder.join("library.hlsl"), text.trim_end().replace("#line ", "// "))?;
        let year = u32::from(version).to_string();
        // Without exports dxc generates no code, so only its front end speaks.
        let own = ["-HV", &year, "-D", "export=", "library.hlsl", "-Fo", "library.spv"];
        let output = self.dxc("dxc", Duration::MAX, &folder, &[&DXC_FLAGS[..], &own].concat())?;
        Ok(dxc_errors(&String::from_utf8_lossy(&output.stderr)))
    }
}

impl Reading {
    /// Each line of the text, with its place in the files.
    fn lines(&self) -> Vec<(Position, &str)> {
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

/// The name of Unity's that an error is about. A macro that was not expanded confuses dxc, which
/// then names something else or nothing.
fn unity_name<'t>(error: &'t DxcError, line: &'t str) -> Option<&'t str> {
    let is_unknown = error.kind == DxcErrorKind::UnknownName;
    let quoted = error.message.split('\'').nth(1).filter(|_| is_unknown);
    let macros = words(line).filter(|word| word.len() > 6 && *word == word.to_uppercase());
    quoted.into_iter().chain(macros).find(|name| built_in::unity_declares(name))
}
