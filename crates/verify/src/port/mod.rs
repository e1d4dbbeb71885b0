//! A hand-written port: which of its declarations compile, and which function answers to which case.

mod source;

use std::ops::RangeInclusive;
use std::path::Path;

use model::Type;
use model::library::Library;
use webgl::{Gl, PRECISION, Stage};

use crate::case::{Case, Role, Slot};
use crate::tokens::{Kind, Token, declarations, function_name, tokens};
use crate::{Error, Job};

const QUALIFIERS: [&str; 8] =
    ["const", "in", "out", "inout", "highp", "mediump", "lowp", "precise"];
/// A declaration that starts with one of these belongs to a whole shader, not to its functions.
const INTERFACE: [&str; 7] = ["in", "out", "flat", "smooth", "varying", "attribute", "layout"];

pub struct Port {
    declarations: Vec<Declaration>,
    origins: Vec<String>,
}

struct Declaration {
    /// It starts on a new line, and keeps its line breaks.
    text: String,
    /// Of the preprocessed text, from 1.
    lines: RangeInclusive<usize>,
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
    pub fn read(job: &Job, file: &Path, gl: &mut Gl) -> Result<Port, Error> {
        let source::Source { text, origins } = source::preprocess(job, file)?;
        let starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
        let line_of = |at: usize| 1 + starts.partition_point(|&start| start < at);
        let tokens = tokens(&text);
        let declarations = (declarations(&tokens).into_iter())
            .filter(|tokens| ![";", "precision"].contains(&tokens[0].text))
            .filter(|tokens| !INTERFACE.contains(&tokens[0].text))
            .map(|tokens| {
                let last = &tokens[tokens.len() - 1];
                Declaration {
                    text: at_full_precision(&text, tokens),
                    lines: line_of(tokens[0].span.start)..=line_of(last.span.start),
                    signature: Signature::of(tokens),
                    is_definition: last.text == "}",
                    fault: None,
                }
            })
            .filter(|found| found.signature.as_ref().is_none_or(|found| found.name != "main"))
            .collect();
        let mut port = Port { declarations, origins };
        port.leave_out_broken(gl)?;
        Ok(port)
    }

    /// The declarations that compile. Each is a source string of its own, so that a log names it.
    pub fn text(&self) -> String {
        (self.declarations.iter().enumerate())
            .filter(|(_, declaration)| declaration.fault.is_none())
            .map(|(index, Declaration { text, lines, .. })| {
                format!("#line {} {}\n{text}\n", lines.start(), index + 1)
            })
            .chain(["#line 1 0\n".to_owned()])
            .collect()
    }

    pub fn faults(&self) -> Vec<String> {
        let mut faults: Vec<_> = self.declarations.iter().filter_map(|d| d.fault.clone()).collect();
        faults.dedup();
        faults
    }

    /// Takes out what the compiler complains of, then what needed that, until the rest compiles.
    fn leave_out_broken(&mut self, gl: &mut Gl) -> Result<(), Error> {
        loop {
            let shader = format!("{PRECISION}{}void main() {{}}\n", self.text());
            let Err(log) = gl.compile(Stage::Fragment, &shader)? else { return Ok(()) };
            let errors: Vec<_> = log.lines().filter_map(|line| self.locate(line)).collect();
            if errors.is_empty() {
                return Err(Error::Refused(format!("WebGL 2 rejects the file:\n{log}")));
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

    /// The declaration that a line such as `ERROR: 3:17: message` is about, and the message in place.
    fn locate(&self, log_line: &str) -> Option<(usize, String)> {
        let mut pieces = log_line.strip_prefix("ERROR: ")?.splitn(3, ':');
        let index = pieces.next()?.parse::<usize>().ok()?;
        let line = pieces.next()?.parse::<usize>().ok()?;
        // An error after the last declaration means that the last one is not closed.
        let is_kept = |declaration: &Declaration| declaration.fault.is_none();
        let index = index.checked_sub(1).or_else(|| self.declarations.iter().rposition(is_kept))?;
        let lines = &self.declarations.get(index).filter(|found| is_kept(found))?.lines;
        let origin = &self.origins[line.clamp(*lines.start(), *lines.end()) - 1];
        Some((index, format!("{origin}:{}", pieces.next()?)))
    }

    pub fn has_global(&self, name: &str) -> bool {
        let declares = |text: &str| {
            tokens(text)
                .windows(2)
                .any(|pair| pair[0].text == name && ["=", ";", ",", "["].contains(&pair[1].text))
        };
        let mut variables = self.declarations.iter().filter(|found| {
            found.fault.is_none() && found.signature.is_none() && !found.text.contains('{')
        });
        variables.any(|found| declares(&found.text))
    }

    /// A port may use the translation's name, or the HLSL's without its namespace if no other scope has that name.
    pub fn find(&self, library: &Library, case: &Case) -> Match {
        let spelled = |slot: &Slot| {
            let is_array = matches!(slot.ty, Type::Array(..));
            format!("{}{}", slot.ty.innermost(), if is_array { "[]" } else { "" })
        };
        let parameters: Vec<_> = case.arguments().map(spelled).collect();
        let result = case.slots.iter().find(|slot| slot.role == Role::Result);
        let result = result.map_or("void".to_owned(), spelled);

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

impl Signature {
    fn of(declaration: &[Token]) -> Option<Signature> {
        let name = function_name(declaration)?;
        let body = declaration.iter().position(|token| token.text == "{");
        let head = &declaration[..body.unwrap_or(declaration.len())];
        let close = head.iter().rposition(|token| token.text == ")")?;
        let parameters = head.get(name + 2..close)?.split(|token| token.text == ",");
        Some(Signature {
            name: declaration[name].text.to_owned(),
            result: type_of(&declaration[..name])?,
            parameters: parameters.filter_map(type_of).filter(|ty| ty != "void").collect(),
        })
    }
}

fn type_of(tokens: &[Token]) -> Option<String> {
    let name = tokens.iter().find(|t| t.kind == Kind::Word && !QUALIFIERS.contains(&t.text))?.text;
    let name = Type::builtin(name).map_or(name.to_owned(), |ty| ty.to_string());
    Some(if tokens.iter().any(|token| token.text == "[") { name + "[]" } else { name })
}

/// The question is whether the logic has drifted, and how coarse `mediump` is depends on the device.
fn at_full_precision(text: &str, tokens: &[Token]) -> String {
    let (mut copy, mut end) = (String::new(), tokens[0].span.start);
    for token in tokens {
        let is_low = ["mediump", "lowp"].contains(&token.text);
        copy.extend([&text[end..token.span.start], if is_low { "highp" } else { token.text }]);
        end = token.span.end;
    }
    copy
}
