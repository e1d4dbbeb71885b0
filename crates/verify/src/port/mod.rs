//! A hand-written port: which of its declarations compile, and which function answers to which case.

mod glsl;
mod source;
mod wgsl;

use std::path::Path;

use model::Type;
use model::options::Language;
use registry::Library;

use crate::case::Case;
use crate::side::{TargetSide, engine};
use crate::subject::as_consumed;
use crate::tokens::{Token, tokens};
use crate::{Error, Job};
use source::Source;

pub struct Port {
    declarations: Vec<Declaration>,
    origins: Vec<String>,
}

struct Declaration {
    /// It starts on a new line, and keeps its line breaks.
    text: String,
    /// Of the preprocessed text, from 0.
    first_line: usize,
    signature: Option<Signature>,
    is_definition: bool,
    /// Why it does not compile.
    fault: Option<String>,
}

/// Types have no qualifiers, and an array is `vec4[]`.
#[derive(Clone, PartialEq)]
struct Signature {
    name: String,
    result: String,
    parameters: Vec<String>,
}

pub enum Match {
    /// The name by which to call it.
    Found(String),
    Broken(String),
    Missing(String),
}

impl Port {
    pub fn read(job: &Job, file: &Path, target: &mut dyn TargetSide) -> Result<Port, Error> {
        let (declarations, Source { origins, .. }) = match job.language() {
            Language::Glsl => glsl::declarations_of(job, file)?,
            Language::Wgsl => wgsl::declarations_of(file)?,
        };
        let mut port = Port { declarations, origins };
        port.leave_out_broken(job, target)?;
        Ok(port)
    }

    /// The declarations that compile, each on lines of its own.
    pub fn text(&self) -> String {
        let kept = self.declarations.iter().filter(|declaration| declaration.fault.is_none());
        kept.flat_map(|declaration| [&*declaration.text, "\n"]).collect()
    }

    pub fn faults(&self) -> Vec<String> {
        let mut faults: Vec<_> = self.declarations.iter().filter_map(|d| d.fault.clone()).collect();
        faults.dedup();
        faults
    }

    /// Takes out what the compiler complains of, then what needed that, until the rest compiles.
    fn leave_out_broken(&mut self, job: &Job, target: &mut dyn TargetSide) -> Result<(), Error> {
        loop {
            let Err(log) = target.compile(&as_consumed(job, &self.text()))? else { return Ok(()) };
            let complaints = log.lines().filter_map(|line| target.complaint(line));
            let errors: Vec<_> =
                complaints.filter_map(|(line, said)| self.locate(line, said)).collect();
            if errors.is_empty() {
                return Err(Error::Refused(format!(
                    "{} rejects the file:\n{log}",
                    engine(job.language())
                )));
            }
            for (index, fault) in errors {
                let broken = &self.declarations[index];
                let signature = broken.signature.clone().filter(|_| broken.is_definition);
                for (other, declaration) in self.declarations.iter_mut().enumerate() {
                    let is_its_prototype = !declaration.is_definition
                        && signature.is_some()
                        && declaration.signature == signature;
                    if other == index || is_its_prototype {
                        declaration.fault.get_or_insert_with(|| fault.clone());
                    }
                }
            }
        }
    }

    /// The declaration that holds that line of [`Port::text`], and the message in its place. An error
    /// after the last declaration means that the last one is not closed.
    fn locate(&self, line: usize, message: &str) -> Option<(usize, String)> {
        let (mut start, mut found) = (1, None);
        for (index, declaration) in self.declarations.iter().enumerate() {
            if declaration.fault.is_none() && start <= line {
                let length = declaration.text.lines().count();
                found = Some((index, declaration.first_line + (line - start).min(length - 1)));
                start += length;
            }
        }
        found.map(|(index, line)| (index, format!("{}:{message}", self.origins[line])))
    }

    pub fn has_global(&self, name: &str) -> bool {
        let declares = |text: &str| {
            tokens(text).windows(2).any(|pair| {
                pair[0].text == name && ["=", ";", ",", "[", ":"].contains(&pair[1].text)
            })
        };
        let mut variables = self.declarations.iter().filter(|found| {
            found.fault.is_none() && found.signature.is_none() && !found.text.contains('{')
        });
        variables.any(|found| declares(&found.text))
    }

    /// A port may use the translation's name, or the HLSL's without its namespace if no other scope has that name.
    pub fn find(&self, library: &Library, case: &Case) -> Match {
        let spelled = |ty: &Type| {
            let name = match library.language {
                Language::Glsl => ty.innermost().to_string(),
                Language::Wgsl => ty.innermost().wgsl(),
            };
            if matches!(ty, Type::Array(..)) { name + "[]" } else { name }
        };
        let mut parameters = Vec::new();
        for argument in &case.values.arguments {
            parameters.extend(argument.slot.map(|slot| spelled(&case.values.slots[slot].ty)));
            parameters.extend(argument.resources.iter().map(|it| spelled(&Type::Opaque(it.ty))));
        }
        let result = case.result().map_or("void".to_owned(), |slot| spelled(&slot.ty));

        let hlsl_name = &case.function.hlsl_name;
        let bare = hlsl_name.rsplit("::").next().unwrap_or(hlsl_name);
        let is_shared = library.functions.iter().any(|other| {
            other.hlsl_name != *hlsl_name && other.hlsl_name.rsplit("::").next() == Some(bare)
        });
        let names = [
            &*case.target_name,
            if is_shared && bare != hlsl_name { &*case.target_name } else { bare },
        ];
        let definitions = self.declarations.iter().filter(|found| found.is_definition);
        let definitions = definitions.filter_map(|found| Some((found.signature.as_ref()?, found)));
        let namesakes = names.iter().flat_map(|name| {
            definitions.clone().filter(move |(signature, _)| signature.name == *name)
        });
        match namesakes.clone().find(|(signature, _)| signature.parameters == parameters) {
            Some((_, Declaration { fault: Some(fault), .. })) => Match::Broken(fault.clone()),
            Some((signature, _)) if signature.result == result => {
                Match::Found(signature.name.clone())
            }
            Some((signature, _)) => {
                Match::Missing(format!("missing: the port's returns {}", signature.result))
            }
            None if namesakes.count() > 0 => {
                Match::Missing("missing: the port has this name with other parameters".to_owned())
            }
            None => Match::Missing("missing from the port".to_owned()),
        }
    }
}

impl Declaration {
    fn new(
        source: &Source,
        tokens: &[Token],
        text: String,
        signature: Option<Signature>,
    ) -> Declaration {
        let first_line = source.text[..tokens[0].span.start].matches('\n').count();
        let is_definition = tokens[tokens.len() - 1].text == "}";
        Declaration { text, first_line, signature, is_definition, fault: None }
    }
}
