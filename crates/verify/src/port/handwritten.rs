//! A hand-written port: which of its declarations compile, and which function answers to which case.

use std::collections::BTreeMap;
use std::path::Path;

use model::Type;
use registry::{Function, Library};

use super::browser::as_consumed;
use super::declaration::{self, Declaration};
use super::engine::WebApi;
use crate::job::{Error, Job};
use crate::plan::Case;
use crate::report::{Finding, Verdict};
use crate::tokens::{tokens, unqualified};

const MISSING: &str = "missing from the port";

pub struct HandwrittenPort<'a> {
    library: &'a Library,
    engine: &'a dyn WebApi,
    declarations: Vec<Declaration>,
    origins: Vec<String>,
}

impl<'a> HandwrittenPort<'a> {
    pub fn read(job: &Job<'a>, engine: &'a dyn WebApi, file: &Path) -> Result<Self, Error> {
        let source = engine.read(job, file)?;
        let declarations = declaration::all_in(&source, job, engine);
        let mut port =
            Self { library: job.library(), engine, declarations, origins: source.origins };
        port.leave_out_broken(job)?;
        Ok(port)
    }

    /// Returns the declarations that compile, each on lines of its own.
    pub fn text(&self) -> String {
        let kept = self.declarations.iter().filter(|declaration| declaration.fault.is_none());
        kept.flat_map(|declaration| [&*declaration.text, "\n"]).collect()
    }

    /// Keeps the cases that the port has a function for, and gives the others their findings. Returns
    /// warnings about all that is left out of the run.
    pub fn adopt(
        &self,
        cases: &mut Vec<Case>,
        findings: &mut BTreeMap<usize, Finding>,
    ) -> Vec<String> {
        let api = self.engine.api();
        let faults = self.declarations.iter().filter_map(|it| it.fault.as_ref());
        let mut warnings: Vec<_> = faults
            .map(|fault| format!("left out, since {} rejects it: {fault}", api.name))
            .collect();
        warnings.dedup();
        let statics = self.library.constants.iter().filter(|constant| constant.mutable);
        let statics = statics.filter_map(|constant| constant.target_name.as_ref());
        warnings.extend(statics.filter(|name| !self.has_global(name)).map(|name| {
            format!("the port has no global `{name}`, so changes to it are not compared")
        }));
        cases.retain_mut(|case| {
            let found = match self.find(case) {
                Ok(name) => {
                    case.target_name = name;
                    return true;
                }
                // A port need not have the overloads that default arguments make.
                Err(found) if found.missing && case.takes_defaults() => {
                    if !findings.contains_key(&case.index) {
                        warnings.push(format!(
                            "the port lacks an overload of `{}` that a default argument makes",
                            case.function.signature
                        ));
                    }
                    return false;
                }
                Err(found) => *found,
            };
            findings.insert(case.index, found);
            false
        });
        warnings
    }

    /// Returns the finding on a kernel that the port lacks, or has in a form that does not compile.
    pub fn lacks_kernel(&self, function: &Function) -> Option<Finding> {
        let is_it = |it: &&Declaration| {
            it.signature.as_ref().map(|it| &it.name) == function.target_name.as_ref()
        };
        let Some(found) = self.declarations.iter().find(is_it) else {
            return Some(missing(function, MISSING));
        };
        Some(self.engine.api().rejection(found.fault.clone()?).finding(function))
    }

    /// Takes out what the compiler complains of, then what needed that, until the rest compiles.
    fn leave_out_broken(&mut self, job: &Job) -> Result<(), Error> {
        let (engine, api) = (self.engine, self.engine.api());
        let mut tab = engine.open(job.runners)?;
        loop {
            let Err(log) = tab.compile(&as_consumed(job, engine, &self.text()))? else {
                return Ok(());
            };
            let complaints = log.lines().filter_map(|line| engine.complaint(line));
            let errors: Vec<_> =
                complaints.filter_map(|(line, said)| self.locate(line, said)).collect();
            if errors.is_empty() {
                return Err(Error::Refused(format!("{} rejects the file:\n{log}", api.name)));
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

    /// Returns the declaration that holds that line of [`HandwrittenPort::text`], and the message in its place. An error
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

    /// Returns the name under which the port has the function, or else the finding on it.
    /// A port may use the translation's name, or the HLSL's without its namespace if no other scope has that name.
    fn find(&self, case: &Case) -> Result<String, Box<Finding>> {
        let api = self.engine.api();
        let spelled = |ty: &Type| {
            let name = api.language.spell(ty.innermost());
            if matches!(ty, Type::Array(..)) { name + "[]" } else { name }
        };
        let mut parameters = Vec::new();
        for argument in &case.values.arguments {
            parameters.extend(argument.slot.map(|slot| spelled(&case.values.slots[slot].ty)));
            parameters.extend(argument.resources.iter().map(|it| spelled(&Type::Opaque(it.ty))));
        }
        let result = case.result().map_or("void".to_owned(), |slot| spelled(&slot.ty));

        let hlsl_name = &case.function.hlsl_name;
        let bare = unqualified(hlsl_name);
        let mut names = self.library.functions.iter().map(|other| &other.hlsl_name);
        let is_shared = names.any(|other| other != hlsl_name && unqualified(other) == bare);
        let names = [
            &*case.target_name,
            if is_shared && bare != hlsl_name { &case.target_name } else { bare },
        ];
        let definitions = self.declarations.iter().filter(|found| found.is_definition);
        let definitions = definitions.filter_map(|found| Some((found.signature.as_ref()?, found)));
        let namesakes = names.iter().flat_map(|name| {
            definitions.clone().filter(move |(signature, _)| signature.name == *name)
        });
        let matching = namesakes.clone().find(|(signature, _)| signature.parameters == parameters);
        let detail = match matching {
            Some((_, Declaration { fault: Some(fault), .. })) => {
                return Err(api.rejection(fault.clone()).finding(case.function).into());
            }
            Some((signature, _)) if signature.result == result => {
                return Ok(signature.name.clone());
            }
            Some((signature, _)) => &format!("missing: the port's returns {}", signature.result),
            None if namesakes.count() > 0 => {
                "missing: the port has this name with other parameters"
            }
            None => MISSING,
        };
        Err(missing(case.function, detail).into())
    }
}

fn missing(function: &Function, detail: &str) -> Finding {
    Finding { missing: true, ..Finding::new(function, Verdict::Unchecked, detail.to_owned()) }
}
