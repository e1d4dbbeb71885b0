//! Checks a matrix against its package, and expands each probe into its cases.

use std::collections::BTreeMap;

use model::options::Language;
use model::program::Stage;
use regex_lite::{Regex, RegexBuilder};
use registry::Dialect;
use toml::Spanned;

use crate::format::{self, FORMAT, OneOrMany};
use crate::{Case, Consumer, Define, Matrix, Subject, Test, Variant};

/// A probe expands to no more cases than this.
const CASE_LIMIT: usize = 4096;

/// What a matrix may refer to.
#[derive(Debug, Default)]
pub struct PackageFacts {
    /// The parts' names, each after those that it needs.
    pub parts: Vec<String>,
    /// The parts that have a committed file.
    pub committed: Vec<String>,
    pub capacities: Vec<String>,
    /// Every target that a probe may name.
    pub dialects: Vec<&'static dyn Dialect>,
}

#[derive(Debug, thiserror::Error)]
#[error("{line}: {message}")]
pub struct Error {
    pub line: usize,
    pub message: String,
}

pub fn parse(text: &str, package: &PackageFacts) -> Result<Matrix, Error> {
    let text = &text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut reader = Expander { text, package, variants: Vec::new() };
    let syntax = |error: toml::de::Error| Error {
        line: line_of(text, error.span().map_or(0, |span| span.start)),
        message: error.message().to_owned(),
    };
    let header: format::FormatHeader = toml::from_str(text).map_err(syntax)?;
    if let Some(format) = header.format.filter(|format| *format.get_ref() != FORMAT) {
        let message = format!("this shaderport reads format {FORMAT}, not format {format}");
        return Err(reader.error(&format, message));
    }
    let file: format::MatrixFile = toml::from_str(text).map_err(syntax)?;
    for (name, variant) in &file.variant {
        let variant = reader.variant(name, variant)?;
        reader.variants.push(variant);
    }

    let mut cases = Vec::new();
    let mut lines = BTreeMap::new();
    for probe in &file.probe {
        let expanded = reader.cases(probe)?;
        let own_name = (expanded.len() > 1).then_some(probe.name.get_ref());
        for name in own_name.into_iter().chain(expanded.iter().map(|case| &case.name)) {
            if let Some(line) = lines.insert(name.clone(), reader.line(&probe.name)) {
                let message = format!("duplicate probe name `{name}`, first used on line {line}");
                return Err(reader.error(&probe.name, message));
            }
        }
        cases.extend(expanded);
    }
    for (index, name) in file.variant.keys().enumerate() {
        if !cases.iter().any(|case| case.subject == Subject::Variant(index)) {
            let message = format!("no probe has the subject \"variant:{name}\"");
            return Err(reader.error(name, message));
        }
    }
    Ok(Matrix { variants: reader.variants, cases })
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// One key's values, each with what it adds to a case's name: nothing where it is the only one.
type Axis<T> = Vec<(T, Option<String>)>;

struct Expander<'a> {
    text: &'a str,
    package: &'a PackageFacts,
    variants: Vec<Variant>,
}

impl Expander<'_> {
    fn line<T>(&self, value: &Spanned<T>) -> usize {
        line_of(self.text, value.span().start)
    }

    fn error<T>(&self, value: &Spanned<T>, message: impl Into<String>) -> Error {
        Error { line: self.line(value), message: message.into() }
    }

    fn variant(&self, name: &Spanned<String>, variant: &format::Variant) -> Result<Variant, Error> {
        let mut append = variant.append.get_ref().clone();
        let mut sentinels = BTreeMap::new();
        for (capacity, length) in &variant.sentinels {
            if !self.package.capacities.contains(capacity.get_ref()) {
                let message = format!("`{capacity}` is not one of the package's capacities");
                return Err(self.error(capacity, message));
            }
            append = append
                .replace(&format!("${{{capacity}}}"), &length.to_string())
                .replace(&format!("${{{capacity}:hex}}"), &format!("{length:#x}"));
            sentinels.insert(capacity.get_ref().clone(), length.get());
        }
        if let Some(start) = append.find("${") {
            let unknown = append[start..].split_inclusive(['}', '\n']).next().unwrap_or_default();
            let message = format!(
                "`{}` is neither `${{MACRO}}` nor `${{MACRO:hex}}` for a macro in this variant's `sentinels`",
                unknown.trim_end()
            );
            return Err(self.error(&variant.append, message));
        }
        Ok(Variant {
            name: name.get_ref().clone(),
            line: self.line(variant.file.as_ref().unwrap_or(name)),
            file: variant.file.as_ref().map(|file| file.get_ref().clone()),
            append,
            sentinels,
        })
    }

    fn dialect(&self, target: &str) -> Result<&'static dyn Dialect, String> {
        let dialects = &self.package.dialects;
        let names: Vec<&str> = dialects.iter().map(|known| known.language().extension()).collect();
        let index = names.iter().position(|name| *name == target);
        let unknown = || format!("unknown target `{target}`, expected `{}`", names.join("` or `"));
        Ok(dialects[index.ok_or_else(unknown)?])
    }

    fn cases(&self, probe: &format::Probe) -> Result<Vec<Case>, Error> {
        let name = probe.name.get_ref();
        if name.trim().is_empty() || name.contains(char::is_control) {
            return Err(self.error(&probe.name, "a probe's name must be one line of text"));
        }
        let usual = self.dialect(Language::default().extension()).expect("every build has it");
        let dialects =
            self.axis(&probe.target, usual, |_, text| Ok((self.dialect(text)?, text.clone())))?;
        let subjects = self.axis(&probe.subject, Subject::Built, |_, text| {
            Ok((self.subject(text)?, text.clone()))
        })?;
        let part_lists = self.axis(&probe.parts, self.package.parts.clone(), |_, parts| {
            Ok((self.parts(parts)?, parts.join("+")))
        })?;
        let tests = self.tests(probe, dialects.len() * subjects.len() * part_lists.len())?;

        let mut cases = Vec::new();
        for (dialect, language_label) in &dialects {
            for (subject, subject_label) in &subjects {
                for (parts, parts_label) in &part_lists {
                    self.check_subject(probe, *dialect, *subject, parts)?;
                    for (test, test_labels) in &tests {
                        let labels = [language_label, subject_label, parts_label];
                        let labels = labels.into_iter().flatten().chain(test_labels);
                        cases.push(Case {
                            name: labelled(name, labels.map(String::as_str).collect()),
                            group: probe.group,
                            line: self.line(&probe.name),
                            dialect: *dialect,
                            subject: *subject,
                            parts: parts.clone(),
                            test: test.clone(),
                        });
                    }
                }
            }
        }
        Ok(cases)
    }

    /// Returns the probe's tests with their labels. Each will run on that many texts.
    fn tests(
        &self,
        probe: &format::Probe,
        texts: usize,
    ) -> Result<Vec<(Test, Vec<String>)>, Error> {
        let expect = &probe.expect;
        let is_search = expect.present.is_some() || expect.absent.is_some();
        let kinds = [expect.error.is_some(), expect.refusal.is_some(), is_search];
        if kinds.into_iter().filter(|&given| given).count() > 1 {
            let message = "a probe expects one thing: an `error`, a `refusal`, or patterns";
            return Err(self.error(&probe.name, message));
        }
        if is_search || expect.refusal.is_some() {
            let reason = "where nothing is compiled";
            self.forbid(&probe.stage, "stage", reason)?;
            self.forbid(&probe.defines, "defines", reason)?;
            self.forbid(&probe.declarations, "declarations", reason)?;
            self.forbid(&probe.body, "body", reason)?;
        }
        if is_search {
            let (present, absent) =
                (self.patterns(&expect.present)?, self.patterns(&expect.absent)?);
            return Ok(vec![(Test::Search { present, absent }, Vec::new())]);
        }
        if expect.refusal.is_some() {
            self.forbid(&probe.parts, "parts", "on a refusal")?;
            return Ok(vec![(Test::Refuse { messages: self.texts(&expect.refusal)? }, Vec::new())]);
        }

        let errors = self.texts(&expect.error)?;
        let stages = self.axis(&probe.stage, Stage::Pixel, |_, text| match text.as_str() {
            "fragment" => Ok((Stage::Pixel, text.clone())),
            "vertex" => Ok((Stage::Vertex, text.clone())),
            _ => Err(format!("unknown stage `{text}`, expected `fragment` or `vertex`")),
        })?;
        let define_lists = self.axis(&probe.defines, Vec::new(), |_, defines| {
            let label = if defines.is_empty() { "no defines".into() } else { defines.join(" ") };
            Ok((defines.iter().map(|text| define(text)).collect::<Result<_, _>>()?, label))
        })?;
        let numbered = |key, name: &str| {
            self.axis(key, String::new(), |index, text: &String| {
                Ok((text.clone(), format!("{name} {}", index + 1)))
            })
        };
        let declaration_texts = numbered(&probe.declarations, "declarations")?;
        let bodies = numbered(&probe.body, "body")?;
        let sizes = [stages.len(), define_lists.len(), declaration_texts.len(), bodies.len()];
        if sizes.into_iter().fold(texts, usize::saturating_mul) > CASE_LIMIT {
            let message = format!("this probe expands past the limit of {CASE_LIMIT} cases");
            return Err(self.error(&probe.name, message));
        }

        let mut tests = Vec::new();
        for (stage, stage_label) in &stages {
            for (defines, defines_label) in &define_lists {
                for (declarations, declarations_label) in &declaration_texts {
                    for (body, body_label) in &bodies {
                        let consumer = Consumer {
                            stage: *stage,
                            defines: defines.clone(),
                            declarations: declarations.clone(),
                            body: body.clone(),
                        };
                        let labels = [stage_label, defines_label, declarations_label, body_label];
                        let labels = labels.into_iter().flatten().cloned().collect();
                        tests.push((Test::Compile { consumer, errors: errors.clone() }, labels));
                    }
                }
            }
        }
        Ok(tests)
    }

    /// Refuses what cannot be done to a subject, so that no key is silently ignored.
    fn check_subject(
        &self,
        probe: &format::Probe,
        dialect: &dyn Dialect,
        subject: Subject,
        parts: &[String],
    ) -> Result<(), Error> {
        let expect = &probe.expect;
        if !matches!(subject, Subject::Variant(_)) {
            self.forbid(&expect.refusal, "expect.refusal", "unless the subject is a variant")?;
        }
        if subject == Subject::Hlsl {
            let reason = "on the subject `hlsl`";
            self.forbid(&probe.target, "target", reason)?;
            self.forbid(&probe.parts, "parts", reason)?;
            self.forbid(&probe.stage, "stage", reason)?;
            self.forbid(&expect.present, "expect.present", reason)?;
            self.forbid(&expect.absent, "expect.absent", reason)?;
        }
        if subject == Subject::Committed && !dialect.has_preprocessor() {
            let reason = format!("on committed {}, which has no macros", dialect.language());
            self.forbid(&probe.defines, "defines", &reason)?;
        }
        if subject == Subject::Committed
            && let Some(part) = parts.iter().find(|part| !self.package.committed.contains(part))
        {
            let message = format!("part `{part}` has no `committed` file in the manifest");
            return Err(self.error(&probe.name, message));
        }
        Ok(())
    }

    fn forbid<T>(&self, value: &Option<Spanned<T>>, key: &str, reason: &str) -> Result<(), Error> {
        match value {
            Some(value) => Err(self.error(value, format!("`{key}` has no meaning {reason}"))),
            None => Ok(()),
        }
    }

    /// Reads each value of a key, by its index, into what it means and its label.
    fn axis<V, T>(
        &self,
        key: &Option<Spanned<impl AsRef<[V]>>>,
        default: T,
        read: impl Fn(usize, &V) -> Result<(T, String), String>,
    ) -> Result<Axis<T>, Error> {
        let Some(key) = key else { return Ok(vec![(default, None)]) };
        let values = key.get_ref().as_ref();
        if values.is_empty() {
            return Err(self.error(key, "an empty list would leave this probe with no case"));
        }
        let read = |(index, value)| {
            let (meaning, label) =
                read(index, value).map_err(|message| self.error(key, message))?;
            Ok((meaning, (values.len() > 1).then_some(label)))
        };
        values.iter().enumerate().map(read).collect()
    }

    fn subject(&self, text: &str) -> Result<Subject, String> {
        match (text, text.strip_prefix("variant:")) {
            ("built", _) => Ok(Subject::Built),
            ("committed", _) => Ok(Subject::Committed),
            ("hlsl", _) => Ok(Subject::Hlsl),
            (_, Some(name)) => (self.variants.iter().position(|variant| variant.name == name))
                .map(Subject::Variant)
                .ok_or_else(|| format!("there is no `[variant.{name}]`")),
            (_, None) => Err(format!(
                "unknown subject `{text}`, expected `built`, `committed`, `hlsl` or `variant:NAME`"
            )),
        }
    }

    fn parts(&self, parts: &[String]) -> Result<Vec<String>, String> {
        let known = &self.package.parts;
        match parts.iter().find(|part| !known.contains(part)) {
            Some(part) => Err(format!("`{part}` is not one of the parts: {}", known.join(", "))),
            None if parts.is_empty() => Err("a probe of no parts would test nothing".into()),
            None => Ok(parts.to_vec()),
        }
    }

    /// Reads the messages or patterns of an expectation. It refuses a blank one, which would match anything.
    fn texts(&self, key: &Option<Spanned<OneOrMany>>) -> Result<Vec<String>, Error> {
        let Some(key) = key else { return Ok(Vec::new()) };
        let texts = key.get_ref().as_ref();
        if texts.is_empty() || texts.iter().any(|text| text.trim().is_empty()) {
            return Err(self.error(key, "an expectation must name the text that it expects"));
        }
        Ok(texts.to_vec())
    }

    fn patterns(&self, key: &Option<Spanned<OneOrMany>>) -> Result<Vec<Regex>, Error> {
        let Some(value) = key else { return Ok(Vec::new()) };
        let compile = |pattern: &String| match RegexBuilder::new(pattern).multi_line(true).build() {
            Ok(regex) if regex.is_match("") => {
                Err(self.error(value, format!("the pattern `{pattern}` matches even empty code")))
            }
            Ok(regex) => Ok(regex),
            Err(error) => Err(self.error(value, format!("bad pattern `{pattern}`: {error}"))),
        };
        self.texts(key)?.iter().map(compile).collect()
    }
}

fn labelled(name: &str, labels: Vec<&str>) -> String {
    if labels.is_empty() { name.to_owned() } else { format!("{name} [{}]", labels.join(", ")) }
}

fn define(text: &str) -> Result<Define, String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "1"));
    let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if !is_name || value.contains(['\n', '\r']) || value.ends_with('\\') {
        return Err(format!("{text:?} is not `NAME` or `NAME=VALUE` on one line"));
    }
    Ok(Define { name: name.to_owned(), value: value.to_owned() })
}
