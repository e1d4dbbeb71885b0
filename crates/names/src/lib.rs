//! The one place that decides final names. It writes them into the module.
//!
//! A name that is legal as it stands always keeps it. Any other takes the first free spelling, so
//! a rename never takes another declaration's name, and two HLSL names never merge.

mod locals;
mod overloads;
pub mod spelling;
mod suffixes;
mod wishes;

use std::collections::{BTreeMap, HashMap, HashSet};

use ir::{Function, FunctionId, Id, Member, NameKind, Origin, Program, Target, Type};
use model::Length;
use rayon::prelude::*;
use registry::Renamed;

use spelling::first_free;
pub use wishes::{BadWish, Wishes};

pub struct Names {
    /// For each function, the overloads that leave out one, two and more of its default arguments.
    pub shortened: HashMap<FunctionId, Vec<Function>>,
    pub renamed: Renamed,
}

/// The declarations that share one name: a struct, a global, or a set of overloads.
struct NameGroup {
    wanted: String,
    priority: Priority,
    ids: Vec<Id>,
}

/// The groups choose their names in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    AsWritten,
    Changed,
    Ours,
}

struct Namer<'n> {
    program: &'n Program<'n>,
    target: &'n dyn Target,
    wishes: &'n Wishes,
    /// The capacities, which as macros would replace any other use of their names.
    macros: &'n HashSet<String>,
    overloaded: HashSet<String>,
    taken: HashSet<String>,
    chosen: HashMap<Id, String>,
    /// For each function, the names of its forms that leave out default arguments.
    omissible: Vec<(FunctionId, Vec<String>)>,
}

pub fn choose(
    program: &mut Program,
    target: &dyn Target,
    wishes: &Wishes,
) -> Result<Names, BadWish> {
    wishes.check(program, target)?;
    wishes.rename_members(program, target)?;
    let has_macros = target.dialect().has_preprocessor();
    let capacities = program.source.capacities.iter().map(|capacity| capacity.name.clone());
    let mut macros: HashSet<String> = capacities.filter(|_| has_macros).collect();
    let namer = Namer::run(program, target, wishes, &macros)?;
    let renamed = namer.renamed()?;
    let members: Vec<Vec<String>> =
        program.module.structs.iter().map(|(id, _)| namer.members(id)).collect();

    let Namer { chosen, omissible, .. } = namer;
    chosen.into_iter().for_each(|(id, name)| program.module.set_name(id, name));
    if !has_macros {
        macros = name_lengths(program);
    }
    wishes.rename_locals(program, target)?;
    let module = &mut program.module;
    for (found, names) in module.structs.values_mut().zip(members) {
        found.members.iter_mut().zip(names).for_each(|(member, name)| member.name = name);
    }
    let mut shortened = HashMap::<FunctionId, Vec<Function>>::new();
    for (id, names) in omissible {
        for (omitted, name) in (1..).zip(names) {
            let mut overload = Function { name, ..overloads::shortened(id, &module[id], omitted) };
            overload.locals = locals::named(module, target, &overload, &macros);
            shortened.entry(id).or_default().push(overload);
        }
    }
    let functions: Vec<&Function> = module.functions.iter().map(|(_, function)| function).collect();
    let named: Vec<_> = functions
        .par_iter()
        .map(|function| locals::named(module, target, function, &macros))
        .collect();
    for (function, locals) in module.functions.values_mut().zip(named) {
        function.locals = locals;
    }
    Ok(Names { shortened, renamed })
}

/// Names each array length after its capacity's constant, for a target without macros. Returns those names.
fn name_lengths(program: &mut Program) -> HashSet<String> {
    let mut constants = HashMap::new();
    for capacity in &program.source.capacities {
        if let Some(id) = program.capacity(&capacity.name) {
            constants.insert(&capacity.name, program.module[id].name.clone());
        }
    }
    program.module.each_type_mut(&mut |mut ty| {
        while let Type::Array(element, length) = ty {
            if let Length::Capacity(name) = length {
                *name = constants[name].clone();
            }
            ty = element;
        }
    });
    constants.into_values().collect()
}

impl<'n> Namer<'n> {
    /// Names the functions, structs and globals.
    fn run(
        program: &'n Program,
        target: &'n dyn Target,
        wishes: &'n Wishes,
        macros: &'n HashSet<String>,
    ) -> Result<Self, BadWish> {
        let mut namer = Namer {
            program,
            target,
            wishes,
            macros,
            overloaded: suffixes::overloaded(program.source),
            taken: macros.clone(),
            chosen: HashMap::new(),
            omissible: Vec::new(),
        };
        let groups = namer.groups();
        namer.refuse_clashes(&groups)?;
        for group in &groups {
            let name = spelling::claim(&group.wanted, &mut namer.taken);
            namer.chosen.extend(group.ids.iter().map(|&id| (id, name.clone())));
        }
        let name_overloads = if target.offers().overloads {
            Namer::separate_overloads
        } else {
            Namer::name_shortened
        };
        namer.omissible =
            groups.iter().flat_map(|group| name_overloads(&mut namer, group)).collect();
        Ok(namer)
    }

    /// Refuses a rename that clashes, since a name that the user asks for is never numbered and displaces none.
    fn refuse_clashes(&self, groups: &[NameGroup]) -> Result<(), BadWish> {
        for group in groups {
            let Some(rename) = self.wishes.rename_of(self.program, group.ids[0]) else { continue };
            let describe = |group: &NameGroup| self.program.describe(group.ids[0]);
            if let Some(other) = groups
                .iter()
                .find(|other| other.wanted == group.wanted && describe(other) != describe(group))
            {
                return Err(rename.clash(format!("`{}`", describe(other))));
            }
        }
        Ok(())
    }

    /// How the names differ from those without the user's wishes.
    fn renamed(&self) -> Result<Renamed, BadWish> {
        let (mut renamed, none) = (Renamed::default(), Wishes::default());
        if *self.wishes != none {
            let plain = Namer::run(self.program, self.target, &none, self.macros)?;
            for (id, name) in plain.chosen.into_iter().filter(|(id, name)| *name != self.chosen[id])
            {
                renamed.names.insert(name, self.chosen[&id].clone());
            }
        }
        Ok(renamed)
    }

    /// The name that a declaration would like, before its types, the target's rules and any clash.
    fn spelled(&self, id: Id) -> Option<String> {
        let own = match *self.program.origin(id) {
            Origin::Capacity(index) if !self.target.dialect().has_preprocessor() => {
                self.program.source.capacities[index].name.clone()
            }
            _ => spelling::of(self.program, id)?,
        };
        Some(self.wishes.apply(self.program, id, &own))
    }

    /// Groups the declarations by name, in the order in which they choose their names.
    fn groups(&self) -> Vec<NameGroup> {
        let program = self.program;
        let mut ids = program.module.ids();
        ids.sort_by_cached_key(|&id| (program.item_of(id), program.rank(id)));
        let mut groups: BTreeMap<String, NameGroup> = BTreeMap::new();
        for id in ids {
            let Some(mut spelled) = self.spelled(id) else { continue };
            let has_overloads = self.target.offers().overloads;
            if let (Id::Function(id), false) = (id, has_overloads) {
                spelled = self.distinguished(id, spelled);
            }
            let wanted = self.target.legal(&spelled, NameKind::Global);
            let priority = match program.origin(id) {
                Origin::Item(item, _) | Origin::StructInstance(item, _)
                    if self.wishes.apply(program, id, &program.item(*item).name) == wanted =>
                {
                    Priority::AsWritten
                }
                Origin::Item(..) | Origin::StructInstance(..) => Priority::Changed,
                _ => Priority::Ours,
            };
            let identity = match (id, program.origin(id)) {
                _ if !has_overloads => program.rank(id).to_owned(),
                (Id::Function(_), Origin::Item(item, _)) => {
                    format!("{} {spelled}", program.item(*item).qualified_name())
                }
                (_, Origin::Helper { result, .. }) if !matches!(result, Type::Array(..)) => spelled,
                _ => program.rank(id).to_owned(),
            };
            let empty = NameGroup { wanted, priority, ids: Vec::new() };
            groups.entry(identity).or_insert(empty).ids.push(id);
        }
        let mut groups: Vec<NameGroup> = groups.into_values().collect();
        groups.sort_by_cached_key(|group| (group.priority, program.item_of(group.ids[0])));
        groups
    }

    fn members(&self, id: ir::StructId) -> Vec<String> {
        let mut members = self.program.module[id].members.clone();
        for (index, member) in members.iter_mut().enumerate() {
            if let Some(holder) = self.program.host.holders.get(&(id, index)) {
                member.name = self.chosen[&holder.uniform.into()].clone() + holder.suffix;
            }
        }
        let mut chosen: Vec<String> = Vec::new();
        for member in &members {
            let is_taken = |name: &str| {
                let is_called_so =
                    |member: &Member| member.source_name.is_some() && member.name == name;
                !is_called_so(member) && members.iter().any(is_called_so)
                    || chosen.iter().any(|earlier| earlier == name)
                    || self.macros.contains(name)
            };
            chosen.push(first_free(&self.target.legal(&member.name, NameKind::Member), is_taken));
        }
        chosen
    }
}
