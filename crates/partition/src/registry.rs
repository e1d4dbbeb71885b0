//! Describes the finished library: its text, and what became of every declaration in the source.

use std::collections::HashMap;

use model::library::{self, Library, Snippet, Status, Translation};
use model::shard::TemplateArgument;
use model::source::{self, Item, ItemId, Kind, Storage};
use model::{Refusal, Type};
use rayon::prelude::*;
use sha2::{Digest, Sha256};

use crate::layout::Entry;
use crate::names::{Names, spelling};
use crate::program::{Key, Program, Routine, capacity_key, key_of};
use crate::render::Renderer;
use crate::{Linked, Options};

pub fn describe(
    program: &Program,
    names: &Names,
    placed: &[Vec<Entry>],
    options: &Options,
) -> Linked {
    let mut registry = Registry {
        program,
        names,
        options,
        named: HashMap::new(),
        part_of: HashMap::new(),
        unused: Vec::new(),
    };
    let renderer = Renderer { program, names, options };
    let (mut parts, mut texts, mut origins, mut declarations) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, (entries, part)) in placed.iter().zip(&options.parts).enumerate() {
        let mut pieces = Vec::new();
        let mut fragment_only = false;
        let rendered: Vec<_> = entries.par_iter().map(|entry| renderer.entry(entry)).collect();
        for (entry, (text, function)) in entries.iter().zip(rendered) {
            if let Entry::Declaration(key, _) | Entry::Shared(key) = entry {
                registry.part_of.entry(key).or_insert(index);
                registry.named.extend(function.map(|function| (key, function)));
                fragment_only |= program
                    .routines
                    .get(key)
                    .is_some_and(|routine| routine.effects.derivatives || routine.effects.discards);
            }
            declarations.extend(
                key_in(entry).map(|key| (key, matches!(entry, Entry::Prototype(..)), text.clone())),
            );
            pieces.push(text);
        }
        let (text, starts) = renderer.part(index, entries, &pieces);
        origins.push(
            starts
                .into_iter()
                .zip(entries.iter().map(|entry| program.item_of(key_in(entry)?)))
                .collect(),
        );
        parts.push(library::Part {
            name: part.name.clone(),
            file: format!("{}.glsl", part.name),
            dependencies: part.needs.iter().map(|&need| options.parts[need].name.clone()).collect(),
            sha256: hex::encode(Sha256::digest(&text)),
            fragment_only,
            license: part.license.clone(),
        });
        texts.push(text);
    }
    let (keys, functions): (Vec<Option<&Key>>, Vec<library::Function>) =
        registry.functions().into_iter().unzip();
    let library = Library {
        format: library::FORMAT,
        name: options.name.clone(),
        toolchain: Default::default(),
        sources: Vec::new(),
        parts,
        capacities: registry.capacities(),
        structs: declarations.iter().filter_map(|(key, ..)| registry.structure(key)).collect(),
        constants: registry.constants(),
        uniforms: Vec::new(),
        functions,
    };
    let mut refusals: Vec<(ItemId, Refusal)> = program.failed.values().cloned().collect();
    refusals.sort_by_key(|refusal| refusal.0);
    refusals.dedup();
    registry.unused.sort_by_key(|unused| unused.0);
    let snippets = snippets(program, declarations, &keys);
    Linked {
        translation: Translation { library, texts, snippets },
        refusals,
        unused: registry.unused,
        origins,
    }
}

fn key_in(entry: &Entry) -> Option<&Key> {
    match entry {
        Entry::Comment(_) => None,
        Entry::Prototype(key, _) | Entry::Declaration(key, _) | Entry::Shared(key) => Some(key),
    }
}

/// `declarations` has each one's key, whether it is a prototype, and its text.
fn snippets(
    program: &Program,
    declarations: Vec<(&Key, bool, String)>,
    functions: &[Option<&Key>],
) -> Vec<Snippet> {
    let mut indices: HashMap<&Key, Vec<usize>> = HashMap::new();
    declarations
        .iter()
        .enumerate()
        .for_each(|(index, (key, ..))| indices.entry(key).or_default().push(index));
    let function_of: HashMap<&Key, usize> =
        functions.iter().enumerate().filter_map(|(index, key)| Some(((*key)?, index))).collect();
    let lines: Vec<Vec<&str>> =
        program.source.files.iter().map(|file| file.text.lines().collect()).collect();
    let snippet = |(index, (key, is_prototype, glsl)): (usize, (&Key, bool, String))| {
        let function = function_of.get(key).copied().filter(|_| !is_prototype);
        let item = function.and(program.item_of(key)).map(|item| program.item(item));
        let hlsl = item.and_then(|item| {
            lines[item.at.file]
                .get(item.first_line.saturating_sub(1) as usize..item.last_line as usize)
        });
        // A prototype that comes later than this snippet is of no use to it.
        let is_needed = |&other: &usize, all: &[usize]| other < index || Some(&other) == all.last();
        let uses = program
            .uses(key)
            .iter()
            .filter_map(|used| indices.get(used))
            .flat_map(|all| all.iter().copied().filter(|other| is_needed(other, all)))
            .collect();
        Snippet { glsl, hlsl: hlsl.unwrap_or_default().join("\n"), function, uses }
    };
    declarations.into_iter().enumerate().map(snippet).collect()
}

struct Registry<'r, 's> {
    program: &'r Program<'s>,
    names: &'r Names,
    options: &'r Options,
    /// Each function as it was printed.
    named: HashMap<&'r Key, glsl::Function>,
    part_of: HashMap<&'r Key, usize>,
    unused: Vec<(ItemId, Refusal)>,
}

impl<'r> Registry<'r, '_> {
    fn part_name(&self, key: Option<&Key>, file: usize) -> String {
        let part = key.and_then(|key| self.part_of.get(key).copied()).or(self.options.owners[file]);
        part.map(|part| self.options.parts[part].name.clone()).unwrap_or_default()
    }

    fn capacities(&self) -> Vec<library::Capacity> {
        let describe = |capacity: &source::Capacity| library::Capacity {
            name: capacity.name.clone(),
            default: capacity.default,
            constant: self.names.of(&capacity_key(&capacity.name)).to_owned(),
            part: self.part_name(None, capacity.guard.file),
        };
        self.program.source.capacities.iter().map(describe).collect()
    }

    fn hlsl_type(&self, ty: &Type) -> String {
        let Type::Struct(key) = ty.innermost() else { return ty.innermost().hlsl() };
        let Some(record) = self.program.records.get(key) else { return String::new() };
        if record.is_row {
            return self.hlsl_type(&record.members[0].1);
        }
        let arguments: Option<Vec<TemplateArgument>> =
            spelling::struct_arguments(self.program, record).into_iter().collect();
        self.program.describe(key) + &self.hlsl_arguments(&arguments.unwrap_or_default())
    }

    fn hlsl_argument(&self, argument: &TemplateArgument) -> String {
        match argument {
            TemplateArgument::Type(ty) => self.hlsl_type(ty) + &ty.dimensions(),
            TemplateArgument::Number(value) => value.to_string(),
        }
    }

    fn hlsl_arguments(&self, arguments: &[TemplateArgument]) -> String {
        let spelled: Vec<String> =
            arguments.iter().map(|argument| self.hlsl_argument(argument)).collect();
        if spelled.is_empty() {
            String::new()
        } else {
            format!("<{}>", spelled.join(", ")).replace(">>", "> >")
        }
    }

    fn structure(&self, key: &Key) -> Option<library::Struct> {
        let record = self.program.records.get(key)?;
        let member =
            |((hlsl_name, ty), name): (&(Option<String>, Type), &String)| library::Member {
                hlsl_name: hlsl_name.clone(),
                glsl_name: name.clone(),
                ty: self.names.ty(ty),
            };
        Some(library::Struct {
            hlsl_name: (!record.is_row).then(|| self.hlsl_type(&Type::Struct(key.clone()))),
            glsl_name: self.names.of(key).to_owned(),
            part: self.part_name(Some(key), 0),
            comment: record
                .item
                .map(|item| self.program.item(item).comments.above.clone())
                .unwrap_or_default(),
            members: record.members.iter().zip(self.names.members(key)).map(member).collect(),
        })
    }

    /// Why an item has no GLSL. One that never failed is noted as unused.
    fn reason(&mut self, id: ItemId, otherwise: &str) -> String {
        match Program::keys_of(&self.program.failed, id).next() {
            Some((_, (_, refusal))) => refusal.message.clone(),
            None => {
                self.unused.push((id, self.program.item(id).refusal(otherwise)));
                otherwise.to_owned()
            }
        }
    }

    fn constants(&mut self) -> Vec<library::Constant> {
        let mut constants = Vec::new();
        for (id, item) in self.program.source.items.iter().enumerate() {
            let Kind::Global(global) = &item.kind else { continue };
            let key = key_of(id);
            let variable = self.program.variables.get(&key);
            let why = match global.storage {
                // GL keeps a sampler's state with the texture, so nothing is missing.
                Storage::Uniform if global.ty.starts_with("Sampler") => continue,
                Storage::Macro(_) if variable.is_none() => continue,

                Storage::Uniform => {
                    "a global without `static` is a uniform, which a library cannot declare"
                }
                Storage::GroupShared => "GLSL ES 3.00 has no `groupshared`",
                _ => "a template's constant is folded into its uses",
            };
            constants.push(library::Constant {
                hlsl_name: item.qualified_name(),
                glsl_name: variable.map(|_| self.names.of(&key).to_owned()),
                part: self.part_name(None, item.at.file),
                file: self.program.source.files[item.at.file].name.clone(),
                line: item.at.line,
                status: if variable.is_some() { Status::Translated } else { Status::Skipped },
                reason: variable.is_none().then(|| self.reason(id, why)),
                ty: variable.map(|variable| self.names.ty(&variable.ty)),
                mutable: matches!(global.storage, Storage::Static | Storage::GroupShared),
                comment: item.comments.above.clone(),
            });
        }
        constants
    }

    fn functions(&mut self) -> Vec<(Option<&'r Key>, library::Function)> {
        let program = self.program;
        let announcements: HashMap<ItemId, &Item> = (program.source.items.iter())
            .filter_map(|item| {
                if let Kind::Prototype(_, definition) = item.kind {
                    Some((definition?, item))
                } else {
                    None
                }
            })
            .collect();
        let mut found = Vec::new();
        for (id, item) in program.source.items.iter().enumerate() {
            let Some(declared) = item.function() else { continue };
            let first = found.len();
            for (key, routine) in Program::keys_of(&program.routines, id)
                .filter(|(key, _)| self.named.contains_key(key))
            {
                found.push((Some(key), self.function(id, declared, Some((key, routine)))));
            }
            if found.len() == first || Program::keys_of(&program.failed, id).next().is_some() {
                let reason = self.reason(id, "it is a template with no instance; list one under `instances` or with --instance");
                found.push((
                    None,
                    library::Function { reason: Some(reason), ..self.function(id, declared, None) },
                ));
            }
            if let Some(announcement) =
                announcements.get(&id).filter(|_| item.comments.above.is_empty())
            {
                found[first..].iter_mut().for_each(|(_, function)| {
                    function.comment.clone_from(&announcement.comments.above)
                });
            }
        }
        found
    }

    fn function(
        &self,
        id: ItemId,
        declared: &source::Function,
        translated: Option<(&Key, &Routine)>,
    ) -> library::Function {
        let (program, item) = (self.program, self.program.item(id));
        let (key, routine) = translated.unzip();
        let named = key.map(|key| &self.named[key]);
        let arguments = routine.map_or(&[][..], |routine| &routine.arguments);
        let (inherited, own) =
            arguments.split_at(spelling::inherited(program, id).min(arguments.len()));
        let scope = item.scope.join("::") + &self.hlsl_arguments(inherited);
        let own_name =
            format!("{}{}{}", item.name, declared.specialisation, self.hlsl_arguments(own));
        let qualified =
            if scope.is_empty() { own_name.clone() } else { format!("{scope}::{own_name}") };
        let fill_in = |text: &str| {
            let fill = |piece: &str| {
                let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
                let argument = item
                    .template
                    .iter()
                    .zip(arguments)
                    .find(|(parameter, _)| parameter.name == word);
                argument.map_or_else(
                    || piece.to_owned(),
                    |(_, argument)| self.hlsl_argument(argument) + &piece[word.len()..],
                )
            };
            text.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_')
                .map(fill)
                .collect::<String>()
        };
        // A struct's own name is valid wherever the function is called from.
        let hlsl_type = |text: &str, ty: Option<&Type>| match ty {
            Some(ty @ Type::Struct(_)) if item.owner.is_some() && arguments.is_empty() => {
                self.hlsl_type(ty)
            }
            _ => fill_in(text),
        };
        let object =
            source::Parameter { name: "self".to_owned(), ty: scope.clone(), ..Default::default() };
        let all: Vec<&source::Parameter> =
            declared.has_self.then_some(&object).into_iter().chain(&declared.parameters).collect();
        let omissible = key.map_or(all.len(), |key| self.names.omissible(key));
        let parameter = |(index, parameter): (usize, &&source::Parameter)| {
            let position = routine
                .and_then(|routine| routine.kept_parameters.iter().position(|&kept| kept == index));
            let kept = position.zip(named).map(|(position, named)| {
                (&named.locals[named.parameters[position].0], named.parameters[position].1)
            });
            library::Parameter {
                hlsl_name: parameter.name.clone(),
                hlsl_type: hlsl_type(
                    &parameter.ty,
                    position.zip(routine).and_then(|(position, routine)| {
                        routine.code.parameter_types().nth(position)
                    }),
                ),
                hlsl_dimensions: fill_in(&parameter.dimensions),
                direction: kept.map_or(parameter.direction, |kept| kept.1),
                glsl_name: kept.map(|kept| kept.0.name.clone()),
                ty: kept.map(|kept| kept.0.ty.clone()),
                default: parameter.default.clone().filter(|_| index + omissible >= all.len()),
                resources: Vec::new(),
            }
        };
        let spell = |parameter: &source::Parameter| {
            format!(
                "{}{} {}{}",
                parameter.direction.prefix(),
                fill_in(&parameter.ty),
                parameter.name,
                fill_in(&parameter.dimensions)
            )
        };
        let spelled: Vec<String> = declared
            .parameters
            .iter()
            .map(|parameter| spell(parameter).trim_end().to_owned())
            .collect();
        let callees = key
            .into_iter()
            .flat_map(|key| program.uses(key))
            .filter(|used| program.item_of(used).is_some());
        let mut callees: Vec<String> = callees
            .filter_map(|callee| self.named.get(&callee).map(glsl::print::signature))
            .collect();
        callees.sort_unstable();
        let struct_depth =
            std::iter::successors(item.owner, |&owner| program.item(owner).owner).count();
        library::Function {
            hlsl_name: item.qualified_name(),
            glsl_name: named.map(|named| named.name.clone()),
            signature: format!(
                "{} {qualified}({})",
                fill_in(&declared.return_type),
                spelled.join(", ")
            ),
            glsl_signature: named.map(glsl::print::signature),
            part: self.part_name(key, item.at.file),
            file: program.source.files[item.at.file].name.clone(),
            line: item.at.line,
            status: if key.is_some() { Status::Translated } else { Status::Skipped },
            reason: None,
            comment: item.comments.above.clone(),
            namespace: item.scope[..item.scope.len().saturating_sub(struct_depth)].to_vec(),
            hlsl_call: if declared.has_self { own_name } else { qualified },
            has_self: declared.has_self,
            hlsl_return_type: hlsl_type(
                &declared.return_type,
                routine.map(|routine| &routine.code.result),
            ),
            return_type: named.map(|named| named.result.clone()),
            parameters: all.iter().enumerate().map(parameter).collect(),
            callees,
            uniforms: Vec::new(),
            is_extern: false,
            effects: routine.map(|routine| routine.effects).unwrap_or_default(),
        }
    }
}
