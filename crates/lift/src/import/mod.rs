//! Joins the shards into one program, and refuses text that no declaration accounts for.

mod references;
mod structs;
mod textures;

use std::collections::HashMap;

use ir::{Argument, Function, FunctionId, Global, Id, Module, Obstacle, Origin, Program, StructId};
use model::Refusal;
use model::shard::{FunctionSymbol, Role, TemplateArgument};
use model::source::{self, ItemId, Kind, Source, Storage};
use rayon::prelude::*;

use crate::parse::{ParsedShard, parse_unit};
use crate::{CrossedShard, SyntaxError};

/// The error for a part of a shard's text that its symbols do not explain.
#[derive(Debug, thiserror::Error)]
#[error("SPIRV-Cross wrote text of unknown origin: {0}")]
struct Unknown(String);

/// Joins the shards into a program. `refused` has what earlier stages could not translate. Afterwards,
/// every function and global of the source that is no template is either in the module or refused.
/// The functions for which `is_spared` holds come without their bodies.
pub fn import<'s, 'r>(
    source: &'s Source,
    shards: &[CrossedShard],
    refused: impl IntoIterator<Item = (&'r ItemId, &'r Refusal)>,
    is_spared: impl Fn(ItemId) -> bool + Sync,
) -> Result<Program<'s>, Refusal> {
    let mut program = Program::new(source);
    let parse = |shard: &CrossedShard| {
        let is_wanted = |name: &str| match shard.symbols.functions.get(name).map(|it| &it.role) {
            Some(&Role::Definition(slot)) => !is_spared(shard.slots[slot]),
            _ => true,
        };
        parse_unit(shard.glsl, shard.symbols, &is_wanted)
    };
    let units: Vec<_> = shards.par_iter().map(parse).collect();
    let mut obstacles = Vec::new();
    for (shard, unit) in shards.iter().zip(units) {
        let anywhere = shard.slots.first().map(|&item| source.items[item].at).unwrap_or_default();
        let read = unit.map_err(|error| Unknown(error.to_string()));
        let read = read.and_then(|unit| import_shard(&mut program, shard, unit));
        obstacles.extend(read.map_err(|unknown| Refusal::new(unknown.to_string(), anywhere, ""))?);
    }
    for (&item, refusal) in refused {
        program.refuse_item(item, refusal);
    }
    for (id, obstacle) in obstacles {
        program.refuse_for(id, obstacle);
    }
    refuse_missing(&mut program);
    Ok(program)
}

/// Adds one shard to the program. Returns the declarations that cannot be translated, and why.
fn import_shard(
    program: &mut Program,
    shard: &CrossedShard,
    unit: ParsedShard,
) -> Result<Vec<(Id, Obstacle)>, Unknown> {
    let ParsedShard { module: mut text, mut broken } = unit;
    let mut bodies = Vec::new();
    for (id, function) in text.functions.iter().filter(|(_, function)| function.name != "main") {
        let unknown = || Unknown(format!("the function `{}`", function.name));
        bodies.push((id, shard.symbols.functions.get(&function.name).ok_or_else(unknown)?));
    }
    let symbols: HashMap<FunctionId, &FunctionSymbol> = bodies.iter().copied().collect();
    let codes = Vec::from_iter(bodies.into_iter().filter_map(|(id, symbol)| match symbol.role {
        Role::Definition(slot) | Role::Initialiser(slot) | Role::DefaultArgument(slot, _) => {
            let code = text.functions.remove(id)?;
            Some((shard.slots[slot], symbol, broken.remove(&id).map_or(Ok(code), Err)))
        }
        _ => None,
    }));
    let mut importer = Importer {
        program,
        shard,
        text: &text,
        symbols,
        structs: HashMap::new(),
        obstacles: Vec::new(),
    };
    importer.add_structs()?;
    for (item, symbol, code) in codes {
        importer.add_code(item, symbol, code)?;
    }
    Ok(importer.obstacles)
}

/// Moves one shard's declarations into the program.
struct Importer<'r, 's> {
    program: &'r mut Program<'s>,
    shard: &'r CrossedShard<'r>,
    /// The structs, the globals and the stubs, as the shard's text declares them.
    text: &'r Module,
    /// The symbol of each function in the shard's text.
    symbols: HashMap<FunctionId, &'r FunctionSymbol>,
    /// The program's id for each struct, by the shard's name for it.
    structs: HashMap<&'r str, StructId>,
    obstacles: Vec<(Id, Obstacle)>,
}

impl Importer<'_, '_> {
    fn arguments(&mut self, symbol: &FunctionSymbol) -> Result<Vec<Argument>, Unknown> {
        let convert = |argument: &TemplateArgument| match argument {
            TemplateArgument::Type(ty) => self.described_type(ty).map(Argument::Type),
            TemplateArgument::Number(value) => Ok(Argument::Number(*value)),
        };
        symbol.arguments.iter().map(convert).collect()
    }

    fn add_code(
        &mut self,
        item_id: ItemId,
        symbol: &FunctionSymbol,
        code: Result<Function, SyntaxError>,
    ) -> Result<(), Unknown> {
        let (item, arguments) = (self.program.item(item_id), self.arguments(symbol)?);
        let owner = self.program.item_id(item_id, arguments);
        let mut code = match code {
            Ok(code) => code,
            Err(error) => {
                let message =
                    format!("SPIRV-Cross's code for it cannot be read: {}", error.problem);
                let help = "write it another way, or leave it out with a macro";
                self.obstacles.push((owner, Obstacle::new(message).with_help(help)));
                return Ok(());
            }
        };
        self.localise_constants(&mut code);
        self.resolve(&mut code, owner)?;
        for local in &mut code.locals {
            local.name = self.shard.symbols.locals.get(&local.name).cloned().unwrap_or_default();
        }
        code.name.clone_from(&item.name);
        match (owner, &symbol.role, &item.kind) {
            (Id::Function(id), Role::DefaultArgument(_, index), _) => {
                self.program.defaults.entry(id).or_default().insert(*index, code);
            }
            (Id::Function(id), _, Kind::Function(declared)) => {
                restore_signature(&mut code, declared)?;
                self.add_function(id, item_id, code)?;
            }
            (Id::Global(id), _, Kind::Global(declared)) => {
                let storage = match declared.storage {
                    Storage::Static => ir::Storage::Static,
                    Storage::Uniform => ir::Storage::Uniform,
                    Storage::GroupShared => ir::Storage::Workgroup,
                    Storage::Const | Storage::Enumerator | Storage::Macro(_) => {
                        ir::Storage::Constant
                    }
                };
                let global = Global {
                    name: item.name.clone(),
                    ty: code.result.clone(),
                    storage,
                    value: None,
                };
                self.program.module.globals.insert(id, global);
                self.program.initialisers.insert(id, code);
            }
            _ => return Err(Unknown(format!("code for `{}`", item.name))),
        }
        Ok(())
    }

    /// Adds a function. Only a method or a template's instance may come from several shards, and must be alike.
    fn add_function(
        &mut self,
        id: FunctionId,
        item: ItemId,
        function: Function,
    ) -> Result<(), Unknown> {
        let may_repeat = *self.program.origin(id) != Origin::item(item)
            || self.program.item(item).owner.is_some();
        match self.program.module.functions.get(id) {
            None => self.program.module.functions.insert(id, function),
            Some(_) if !may_repeat => {
                return Err(Unknown(format!("a duplicate of `{}`", function.name)));
            }
            Some(earlier) if *earlier == function => {}
            Some(_) => {
                let obstacle = Obstacle::new(
                    "two instances of this template differ, although their arguments translate to one type",
                );
                let help = "use either `float` or `half` as the argument, not both";
                self.obstacles.push((id.into(), obstacle.with_help(help)));
            }
        }
        Ok(())
    }
}

/// Restores the parameters' directions and the name of a method's object, which SPIR-V does not record.
fn restore_signature(function: &mut Function, declared: &source::Function) -> Result<(), Unknown> {
    let (directions, count) = (declared.directions(), function.parameters.len());
    if directions.len() != count {
        return Err(Unknown(format!("a `{}` with {count} parameters", function.name)));
    }
    for (parameter, direction) in function.parameters.iter_mut().zip(directions) {
        parameter.direction = direction;
    }
    if declared.has_self {
        function.locals[function.parameters[0].local].name = "self".to_owned();
    }
    Ok(())
}

/// Refuses any function or global that no shard supplied and nothing has accounted for.
fn refuse_missing(program: &mut Program) {
    for (id, item) in program.source.items.iter().enumerate() {
        let has_code = item.function().is_some() || program.source.is_compiled_global(id);
        let is_due = has_code && item.template.is_empty();
        let has = |item: ItemId| program.find(&Origin::item(item)).is_some();
        // A member of a template's specialisation is compiled only where it is used.
        if is_due && item.owner.is_none_or(has) && !has(id) {
            let missing = program.item_id(id, Vec::new());
            program.refuse(missing, item.refusal("the tools produced no code for it"));
        }
    }
}
