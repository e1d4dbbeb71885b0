//! The one place that decides GLSL names.
//!
//! A name that is legal as it stands always keeps it. Any other takes the first free spelling, so
//! a rename never takes another declaration's name, and two HLSL names never merge.

mod locals;
pub mod spelling;

use std::collections::{BTreeMap, HashMap, HashSet};

use glsl::{Expr, Function};
use model::Type;
use model::source::words;

use crate::program::{Key, Origin, Owner, Program, Routine, each_type_mut, member_index};
use spelling::{first_free, legal};

pub struct Names {
    globals: HashMap<Key, String>,
    members: HashMap<Key, Vec<String>>,
    /// For each function, how many of its default arguments can be left out without ambiguity.
    omissible: HashMap<Key, usize>,
    /// The capacities, which as macros would replace any other use of their names.
    macros: HashSet<String>,
}

/// The declarations that share one name: a struct, a global, or a set of overloads.
struct Group<'p> {
    wanted: String,
    /// Lower goes first: names as the author wrote them, then the author's changed names, then ours.
    priority: u8,
    keys: Vec<&'p Key>,
}

impl Names {
    pub fn choose(program: &Program) -> Names {
        let macros: HashSet<String> =
            program.source.capacities.iter().map(|capacity| capacity.name.clone()).collect();
        let mut names = Names {
            globals: HashMap::new(),
            members: HashMap::new(),
            omissible: HashMap::new(),
            macros,
        };
        let mut taken = names.macros.clone();
        let groups = groups(program);
        for group in &groups {
            let name = first_free(&group.wanted, |name| taken.contains(name));
            names.globals.extend(group.keys.iter().map(|&key| (key.clone(), name.clone())));
            taken.insert(name);
        }
        for group in &groups {
            names.separate_overloads(program, group, &mut taken);
        }
        for (key, record) in &program.records {
            let unnamed = if record.is_row { "elements" } else { "base" };
            let own: Vec<&str> =
                record.members.iter().map(|(name, _)| name.as_deref().unwrap_or("")).collect();
            let mut chosen: Vec<String> = Vec::new();
            for &name in &own {
                let wanted = match name {
                    "" => unnamed.to_owned(),
                    // After a dot, glslang takes this for an array's method.
                    "length" => "length_".to_owned(),
                    name => legal(name, false),
                };
                let is_taken = |candidate: &str| {
                    candidate != name && own.contains(&candidate)
                        || chosen.iter().any(|name| name == candidate)
                        || names.macros.contains(candidate)
                };
                chosen.push(first_free(&wanted, is_taken));
            }
            names.members.insert(key.clone(), chosen);
        }
        names
    }

    /// Overloads that differ in HLSL can be one signature in GLSL, as `half` and `float` are. The
    /// one in full precision keeps the name, and another gets its HLSL types as a suffix.
    fn separate_overloads(
        &mut self,
        program: &Program,
        group: &Group,
        taken: &mut HashSet<String>,
    ) {
        let mut overloads: Vec<(&Key, &Routine)> =
            group.keys.iter().filter_map(|&key| program.routines.get_key_value(key)).collect();
        let hlsl_types = |routine: &Routine| {
            let parameters = routine
                .item()
                .and_then(|item| program.source_function(item))
                .into_iter()
                .flat_map(|function| &function.parameters);
            parameters.flat_map(|parameter| words(&parameter.ty)).collect::<Vec<_>>()
        };
        // A type that GLSL spells as another: `half`, `min16int`, an enum.
        let is_reduced = |word: &&str| {
            !["float", "int", "uint", "bool"].contains(&word.trim_end_matches(['2', '3', '4', 'x']))
        };
        overloads.sort_by_key(|(_, routine)| {
            (
                !routine.arguments.is_empty(),
                hlsl_types(routine).iter().filter(|word| is_reduced(word)).count(),
            )
        });
        let mut signatures: HashSet<(String, Vec<&Type>)> = HashSet::new();
        for &(key, routine) in &overloads {
            let types: Vec<&Type> = routine.code.parameter_types().collect();
            if !signatures.insert((self.globals[key].clone(), types.clone())) {
                let mut suffix = hlsl_types(routine);
                if suffix.iter().any(is_reduced) {
                    suffix.retain(is_reduced);
                }
                suffix.dedup();
                let name = first_free(
                    &legal(&format!("{}_{}", self.globals[key], suffix.join("_")), true),
                    |name| taken.contains(name),
                );
                taken.insert(name.clone());
                signatures.insert((name.clone(), types));
                self.globals.insert(key.clone(), name);
            }
        }
        for (key, routine) in overloads {
            let types: Vec<&Type> = routine.code.parameter_types().collect();
            let is_free = |&omitted: &usize| {
                signatures
                    .insert((self.globals[key].clone(), types[..types.len() - omitted].to_vec()))
            };
            self.omissible.insert(
                key.clone(),
                (1..=routine.default_values.len().min(types.len())).take_while(is_free).count(),
            );
        }
    }

    pub fn of<'n>(&'n self, key: &'n str) -> &'n str {
        self.globals.get(key).map_or(key, String::as_str)
    }

    pub fn members(&self, key: &str) -> &[String] {
        self.members.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn omissible(&self, key: &str) -> usize {
        self.omissible.get(key).copied().unwrap_or(0)
    }

    pub fn ty(&self, ty: &Type) -> Type {
        match ty {
            Type::Struct(key) => Type::Struct(self.of(key).to_owned()),
            Type::Array(element, length) => Type::Array(Box::new(self.ty(element)), length.clone()),
            other => other.clone(),
        }
    }

    /// The function with names in place of its keys, ready to print.
    pub fn function(&self, program: &Program, function: &Function) -> Function {
        let mut named = function.clone();
        glsl::each_block_mut(&mut named.body, &mut |block| {
            block
                .iter_mut()
                .flat_map(|statement| statement.expressions_mut())
                .for_each(|expression| self.rename(program, &function.locals, expression));
        });
        each_type_mut(&mut named, &mut |ty| *ty = self.ty(ty));
        named.name = self.of(&function.name).to_owned();
        locals::choose(&mut named, &self.macros);
        named
    }

    /// The same for a global's value.
    pub fn value(&self, program: &Program, value: &Expr) -> Expr {
        let mut named = value.clone();
        self.rename(program, &[], &mut named);
        named.each_mut(&mut |node| {
            if let Expr::Construct(ty, _) = node {
                *ty = self.ty(ty);
            }
        });
        named
    }

    /// From the outside in, since a member's name depends on a type that the keys inside still give.
    fn rename(&self, program: &Program, locals: &[glsl::Local], expression: &mut Expr) {
        match expression {
            Expr::Global(key) | Expr::Call(key, _) => *key = self.of(key).to_owned(),
            Expr::Member(base, member) => {
                if let Type::Struct(key) = program.typing(locals).of(base)
                    && let Some(name) =
                        member_index(member).and_then(|index| self.members(&key).get(index))
                {
                    member.clone_from(name);
                }
            }
            _ => {}
        }
        expression.children_mut().for_each(|child| self.rename(program, locals, child));
    }
}

fn groups<'p>(program: &'p Program) -> Vec<Group<'p>> {
    let mut groups: BTreeMap<String, Group> = BTreeMap::new();
    let mut add = |identity: String, key: &'p Key, spelled: String, is_authors: bool| {
        let wanted = legal(&spelled, true);
        let is_unchanged =
            program.item_of(key).is_some_and(|item| program.item(item).name == wanted);
        let priority = if is_authors { u8::from(!is_unchanged) } else { 2 };
        groups
            .entry(identity)
            .or_insert(Group { wanted, priority, keys: Vec::new() })
            .keys
            .push(key);
    };
    for (key, routine) in &program.routines {
        let spelled = spelling::of_routine(program, routine);
        match routine.origin {
            Origin::Item(item) => add(
                format!("{} {spelled}", program.item(item).qualified_name()),
                key,
                spelled,
                true,
            ),
            // Two fills can differ in their result alone, which an overload cannot.
            Origin::Helper("fill", _) => add(
                key.clone(),
                key,
                format!("{spelled}_{}", spelling::of_type(program, &routine.code.result)),
                false,
            ),
            Origin::Helper(..) => add(spelled.clone(), key, spelled, false),
        }
    }
    for (key, record) in &program.records {
        add(
            key.clone(),
            key,
            spelling::of_type(program, &Type::Struct(key.clone())),
            record.item.is_some(),
        );
    }
    for (key, variable) in &program.variables {
        let (spelled, is_authors) = match &variable.owner {
            Owner::Item(item) => (spelling::scoped(program, *item, &[]), true),
            Owner::Capacity(index) => {
                (program.source.capacities[*index].name.to_lowercase(), false)
            }
            Owner::Function(function, name) => match program.routines.get(function) {
                Some(routine) => {
                    (format!("{}_{name}", spelling::of_routine(program, routine)), false)
                }
                None => continue,
            },
        };
        add(key.clone(), key, spelled, is_authors);
    }
    let mut groups: Vec<Group> = groups.into_values().collect();
    groups.iter_mut().for_each(|group| group.keys.sort_by_key(|key| program.item_of(key)));
    groups.sort_by_key(|group| (group.priority, program.item_of(group.keys[0])));
    groups
}
