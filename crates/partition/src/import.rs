//! Reads the shards' GLSL into the program, and refuses text that no declaration accounts for.

use std::collections::{BTreeMap, HashMap, HashSet};

use glsl::{Declaration, Declared, Expr, Function, Literal, Stmt, Typing};
use model::shard::{FunctionSymbol, GlobalSymbol, Role, StructSymbol, TemplateArgument};
use model::source::{ItemId, Kind, Storage};
use model::{Direction, Length, Refusal, Type};
use rayon::prelude::*;

use crate::Shard;
use crate::lower::helpers;
use crate::program::{
    Key, Origin, Owner, Program, Record, Routine, Variable, each_type_mut, key_of, member_index,
};

/// What follows a static local's name in the name of the flag that says it has its first value.
pub const FLAG_SUFFIX: &str = "_is_set";

pub fn import(program: &mut Program, shards: &[Shard]) -> Result<(), Refusal> {
    let parsed: Vec<_> = shards.par_iter().map(|shard| glsl::parse(shard.glsl, &[])).collect();
    shards.iter().zip(parsed).try_for_each(|(shard, parsed)| import_shard(program, shard, parsed))
}

fn import_shard(
    program: &mut Program,
    shard: &Shard,
    parsed: Result<Vec<Declaration>, glsl::SyntaxError>,
) -> Result<(), Refusal> {
    let anywhere = shard.slots.first().map(|&item| program.item(item).at).unwrap_or_default();
    let unknown = |what: String| {
        Refusal::new(format!("SPIRV-Cross wrote text of unknown origin: {what}"), anywhere, "")
    };
    let declarations = parsed.map_err(|error| unknown(error.to_string()))?;
    let mut reader = Reader {
        shard,
        structs: HashMap::new(),
        globals: HashMap::new(),
        signatures: HashMap::new(),
    };
    for name in shard.symbols.structs.keys() {
        reader.add_struct(program, name);
    }
    for declaration in declarations {
        match declaration {
            Declaration::Struct { name, .. } if shard.symbols.structs.contains_key(&name) => {}
            Declaration::Struct { name, .. } => {
                return Err(unknown(format!("the struct `{name}`")));
            }
            Declaration::Global { name, ty, value } => {
                drop(reader.globals.insert(name, (ty, value)))
            }
            Declaration::Function(function) if function.name == "main" => {}
            Declaration::Function(function) => {
                let symbol = shard.symbols.functions.get(&function.name);
                let symbol =
                    symbol.ok_or_else(|| unknown(format!("the function `{}`", function.name)))?;
                reader.signatures.insert(
                    function.name.clone(),
                    (function.parameter_types().cloned().collect(), function.result.clone()),
                );
                reader.add_function(program, function, symbol).map_err(unknown)?;
            }
        }
    }
    Ok(())
}

struct Reader<'r> {
    shard: &'r Shard<'r>,
    /// The key of each struct, by the shard's name for it.
    structs: HashMap<String, Key>,
    globals: HashMap<String, (Type, Option<Expr>)>,
    signatures: HashMap<String, (Vec<Type>, Type)>,
}

/// Types as the shard's own text has them.
impl Declared for Reader<'_> {
    fn global_type(&self, name: &str) -> Option<Type> {
        Some(self.globals.get(name)?.0.clone())
    }

    fn result_type(&self, function: &str) -> Option<Type> {
        Some(self.signatures.get(function)?.1.clone())
    }

    fn member_type(&self, structure: &str, member: &str) -> Option<Type> {
        Some(
            self.shard
                .symbols
                .structs
                .get(structure)?
                .members
                .get(member_index(member)?)?
                .1
                .clone(),
        )
    }
}

impl Reader<'_> {
    fn add_struct(&mut self, program: &mut Program, name: &str) {
        let Some(StructSymbol { slot, name: own_name, members }) =
            self.shard.symbols.structs.get(name).filter(|_| !self.structs.contains_key(name))
        else {
            return;
        };
        for (_, ty) in members {
            if let Type::Struct(inner) = ty.innermost() {
                self.add_struct(program, inner);
            }
        }
        let members: Vec<(Option<String>, Type)> =
            members.iter().map(|(name, ty)| (name.clone(), self.ty(ty))).collect();
        let own_name = own_name.rsplit("::").next().unwrap_or(own_name);
        let is_template = |&id: &ItemId| {
            let item = program.item(id);
            item.name == own_name
                && !item.template.is_empty()
                && matches!(item.kind, Kind::Struct(_))
        };
        let layout = || {
            members
                .iter()
                .map(|(name, ty)| format!("{ty} {};", name.as_deref().unwrap_or("")))
                .collect::<String>()
        };
        let (item, key) = match slot.map(|slot| self.shard.slots[slot]) {
            Some(item) => (Some(item), key_of(item)),
            None => match (0..program.source.items.len()).find(is_template) {
                Some(item) => (Some(item), format!("{}<{}>", key_of(item), layout())),
                None => (None, format!("#local {own_name} {}", layout())),
            },
        };
        self.structs.insert(name.to_owned(), key.clone());
        program.records.entry(key).or_insert(Record {
            item,
            name: own_name.to_owned(),
            members,
            is_row: false,
        });
    }

    fn ty(&self, ty: &Type) -> Type {
        match ty {
            Type::Struct(name) => Type::Struct(self.structs.get(name).unwrap_or(name).clone()),
            Type::Array(element, length) => {
                let capacity = if let Length::Capacity(name) = length {
                    self.shard.symbols.capacities.get(name)
                } else {
                    None
                };
                Type::Array(
                    Box::new(self.ty(element)),
                    capacity
                        .map_or(length.clone(), |capacity| Length::Capacity(capacity.name.clone())),
                )
            }
            other => other.clone(),
        }
    }

    fn arguments(&self, symbol: &FunctionSymbol) -> Vec<TemplateArgument> {
        let convert = |argument: &TemplateArgument| match argument {
            TemplateArgument::Type(ty) => TemplateArgument::Type(self.ty(ty)),
            number => number.clone(),
        };
        symbol.arguments.iter().map(convert).collect()
    }

    fn function_key(&self, item: ItemId, symbol: &FunctionSymbol) -> Key {
        if symbol.arguments.is_empty() {
            key_of(item)
        } else {
            format!("{}<{:?}>", key_of(item), self.arguments(symbol))
        }
    }

    fn add_function(
        &self,
        program: &mut Program,
        mut function: Function,
        symbol: &FunctionSymbol,
    ) -> Result<(), String> {
        let Some(item) = symbol.role.slot().map(|slot| self.shard.slots[slot]) else {
            return Ok(());
        };
        if matches!(symbol.role, Role::Stub(_) | Role::Layout(_) | Role::Reference(_)) {
            return Ok(());
        }
        let key = self.function_key(item, symbol);
        self.localise_constants(&mut function);
        round_literals(&mut function, &program.item(item).wide_literals);
        self.complete_array_types(&mut function);
        self.resolve(program, &mut function, &key)?;
        each_type_mut(&mut function, &mut |ty| *ty = self.ty(ty));
        for local in &mut function.locals {
            local.name = self.shard.symbols.locals.get(&local.name).cloned().unwrap_or_default();
        }
        function.name.clone_from(&key);
        function.hex_literals.clear();
        match (&symbol.role, &program.item(item).kind) {
            (Role::DefaultArgument(_, index), _) => {
                drop(program.defaults.insert((key, *index), function))
            }
            (_, Kind::Global(global)) => {
                let variable = Variable {
                    owner: Owner::Item(item),
                    ty: function.result.clone(),
                    is_const: global.storage != Storage::Static,
                    value: None,
                };
                program.variables.insert(key.clone(), variable);
                program.initialisers.insert(key, function);
            }
            (_, Kind::Function(declared)) => {
                let directions = declared
                    .has_self
                    .then_some(Direction::InOut)
                    .into_iter()
                    .chain(declared.parameters.iter().map(|parameter| parameter.direction));
                let directions: Vec<Direction> = directions.collect();
                if directions.len() != function.parameters.len() {
                    return Err(format!(
                        "a `{}` with {} parameters",
                        program.item(item).name,
                        function.parameters.len()
                    ));
                }
                function
                    .parameters
                    .iter_mut()
                    .zip(directions)
                    .for_each(|(parameter, direction)| parameter.1 = direction);
                if declared.has_self {
                    function.locals[function.parameters[0].0].name = "self".to_owned();
                }
                function.hex_literals.clone_from(&declared.hex_literals);
                self.add_routine(
                    program,
                    key,
                    item,
                    Routine::new(function, Origin::Item(item), self.arguments(symbol)),
                )?;
            }
            _ => return Err(format!("code for `{}`", program.item(item).name)),
        }
        Ok(())
    }

    /// An instance of a template comes with every shard that uses it. Anything else comes once.
    fn add_routine(
        &self,
        program: &mut Program,
        key: Key,
        item: ItemId,
        routine: Routine,
    ) -> Result<(), String> {
        match program.routines.get(&key) {
            None if program.failed.contains_key(&key) => {}
            None => drop(program.routines.insert(key, routine)),
            Some(_) if routine.arguments.is_empty() && program.item(item).owner.is_none() => {
                return Err(format!("a duplicate of `{}`", program.item(item).name));
            }
            Some(earlier) if earlier.code == routine.code => {}
            Some(_) => {
                let refusal = program.item(item).refusal("two instances of this template differ, although their arguments are one type in GLSL");
                program.refuse(
                    &key,
                    item,
                    refusal.with_help("use either `float` or `half` as the argument, not both"),
                );
            }
        }
        Ok(())
    }

    /// SPIRV-Cross declares constant aggregates and undefined values as globals. Each function gets
    /// its own, as temporaries.
    fn localise_constants(&self, function: &mut Function) {
        let mut temporaries: HashMap<String, usize> = HashMap::new();
        let mut pending = std::mem::take(&mut function.body);
        while !pending.is_empty() {
            let mut declarations = Vec::new();
            glsl::each_expr_mut(&mut pending, &mut |expression| {
                let Expr::Global(name) = expression else { return };
                let Some((ty, value)) = self.globals.get(name).filter(|_| name.starts_with('_'))
                else {
                    return;
                };
                let local = *temporaries.entry(name.clone()).or_insert_with(|| {
                    let local = function.add_local("", ty.clone());
                    declarations.push(Stmt::Declare(local, value.clone()));
                    local
                });
                *expression = Expr::Local(local);
            });
            function.body.splice(0..0, std::mem::replace(&mut pending, declarations));
        }
    }

    /// SPIRV-Cross leaves the lengths out of an array's constructor.
    fn complete_array_types(&self, function: &mut Function) {
        let typing = Typing { declared: self, locals: &function.locals };
        glsl::each_expr_mut(&mut function.body, &mut |expression| {
            let Expr::Construct(Type::Array(element, length), elements) = expression else {
                return;
            };
            if let Some(first) = elements.first() {
                **element = typing.of(first);
            }
            let mut capacities = self.shard.symbols.capacities.iter();
            if let Some((name, _)) =
                capacities.find(|(_, capacity)| capacity.sentinel as usize == elements.len())
            {
                *length = Length::Capacity(name.clone());
                elements.dedup();
            }
        });
    }

    /// Replaces the shard's names for functions and globals with keys.
    fn resolve(
        &self,
        program: &mut Program,
        function: &mut Function,
        key: &str,
    ) -> Result<(), String> {
        let mut unknown = None;
        let mut statics: BTreeMap<String, Key> = BTreeMap::new();
        glsl::each_expr_mut(&mut function.body, &mut |expression| match expression {
            Expr::Call(name, arguments) => match self
                .shard
                .symbols
                .functions
                .get(name)
                .map(|symbol| (symbol, symbol.role.slot()))
            {
                Some((symbol, Some(slot))) => {
                    *name = self.function_key(self.shard.slots[slot], symbol)
                }
                Some((FunctionSymbol { role: Role::Operation(operation), .. }, _))
                    if operation == "modf" =>
                {
                    *expression = Expr::Builtin(operation.clone(), std::mem::take(arguments));
                }
                Some((FunctionSymbol { role: Role::Operation(operation), .. }, _)) => {
                    let (parameters, result) = &self.signatures[name];
                    match helpers::instantiate(program, operation, parameters, result) {
                        Some(helper) => *name = helper,
                        None => unknown = Some(operation.clone()),
                    }
                }
                _ => unknown = Some(name.clone()),
            },
            Expr::Global(name) => match self.shard.symbols.globals.get(name) {
                Some(GlobalSymbol::Declared(slot)) => *name = key_of(self.shard.slots[*slot]),
                Some(GlobalSymbol::Named(own)) => {
                    let is_meant = |item: &&ItemId| {
                        program.item(**item).name == *own
                            && matches!(program.item(**item).kind, Kind::Global(_))
                    };
                    match self.shard.slots.iter().filter(is_meant).collect::<Vec<_>>()[..] {
                        [&item] => *name = key_of(item),
                        _ => unknown = Some(own.clone()),
                    }
                }
                Some(GlobalSymbol::Sampler(sampler)) => name.clone_from(sampler),
                Some(GlobalSymbol::Enumerator { name: own, value }) => {
                    *expression = enumerator(program, own, *value, &self.globals[name].0)
                }
                Some(
                    symbol @ (GlobalSymbol::StaticLocal(own) | GlobalSymbol::InitialisedFlag(own)),
                ) => {
                    let count = statics.len();
                    let ty = self.ty(&self.globals[name].0);
                    *name = statics
                        .entry(name.clone())
                        .or_insert_with(|| format!("{key} static {count}"))
                        .clone();
                    let own = if matches!(symbol, GlobalSymbol::InitialisedFlag(_)) {
                        format!("{own}{FLAG_SUFFIX}")
                    } else {
                        own.clone()
                    };
                    let variable = Variable {
                        owner: Owner::Function(key.to_owned(), own),
                        ty,
                        is_const: false,
                        value: None,
                    };
                    program.variables.entry(name.clone()).or_insert(variable);
                }
                None => unknown = Some(name.clone()),
            },
            _ => {}
        });
        unknown.map_or(Ok(()), |name| Err(format!("a use of `{name}`")))
    }
}

/// In an expression of literals alone, such as `c ? 0.1 : 0.2`, dxc narrows each toward zero where
/// HLSL rounds to nearest. A constant that can only have come about in that way is put right.
fn round_literals(function: &mut Function, wide_literals: &[f64]) {
    let nearest: HashSet<u32> = wide_literals.iter().map(|&wide| (wide as f32).to_bits()).collect();
    let rounded_up = wide_literals
        .iter()
        .filter(|&&wide| f64::from(wide as f32) > wide)
        .map(|&wide| (wide as f32).to_bits());
    let truncated: HashSet<u32> =
        rounded_up.map(|bits| bits - 1).filter(|bits| !nearest.contains(bits)).collect();
    glsl::each_expr_mut(&mut function.body, &mut |node| {
        if let Expr::Literal(Literal::Float(value)) = node
            && truncated.contains(&value.abs().to_bits())
        {
            *value = f32::from_bits(value.to_bits() + 1);
        }
    });
}

/// The enumerator's constant where its name alone identifies it, and else its value.
fn enumerator(program: &Program, name: &str, value: i32, ty: &Type) -> Expr {
    let mut namesakes =
        program.source.items.iter().enumerate().filter(|(_, item)| item.name == name);
    match (namesakes.next(), namesakes.next()) {
        (Some((id, item)), None)
            if *ty == Type::INT
                && item.template.is_empty()
                && matches!(&item.kind, Kind::Global(global) if global.storage == Storage::Enumerator) =>
        {
            Expr::Global(key_of(id))
        }
        _ => Expr::Literal(Literal::Int(value).convert(ty.scalar().unwrap_or(model::Scalar::Int))),
    }
}
