//! The user's prefix and renames.

use std::collections::{BTreeMap, HashSet};

use ir::{Function, FunctionId, Id, NameKind, Origin, Piece, Program, Target};
use model::Unmatched;
use model::source::{Item, Kind};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wishes {
    pub prefix: String,
    /// The new name for each HLSL name, which may be qualified.
    pub renames: BTreeMap<String, String>,
}

#[derive(Debug, thiserror::Error)]
pub enum BadWish {
    #[error(
        "`--prefix {0}` cannot start a name: give letters, digits and single underscores that the target does not reserve"
    )]
    Prefix(String),
    #[error(transparent)]
    Unmatched(#[from] Unmatched),
    #[error("`--rename {old}={new}`: `{new}` is no name that the target allows there")]
    Illegal { old: String, new: String },
    #[error("`--rename {old}={new}` makes a clash with {other}")]
    Clash { old: String, new: String, other: String },
    #[error("`--rename {0}`: a macro that the consumer defines keeps its name")]
    Macro(String),
}

/// One entry of [`Wishes::renames`].
#[derive(Clone, Copy, PartialEq)]
pub struct Rename<'w> {
    old: &'w str,
    new: &'w str,
}

impl Rename<'_> {
    pub fn clash(self, other: String) -> BadWish {
        BadWish::Clash { old: self.old.to_owned(), new: self.new.to_owned(), other }
    }

    fn check(self, target: &dyn Target, kind: NameKind) -> Result<String, BadWish> {
        let Rename { old, new } = self;
        match is_legal(target, new, kind) {
            true => Ok(new.to_owned()),
            false => Err(BadWish::Illegal { old: old.to_owned(), new: new.to_owned() }),
        }
    }
}

fn is_legal(target: &dyn Target, name: &str, kind: NameKind) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && target.legal(name, kind) == name
}

impl Wishes {
    fn rename(&self, name: &str) -> Option<Rename<'_>> {
        self.renames.get_key_value(name).map(|(old, new)| Rename { old, new })
    }

    /// The rename of a name in a scope. A qualified name outranks a bare one.
    fn rename_within(&self, scope: &str, name: &str) -> Option<Rename<'_>> {
        self.rename(&format!("{scope}::{name}")).or_else(|| self.rename(name))
    }

    /// The rename of a function, struct or global.
    pub fn rename_of(&self, program: &Program, id: Id) -> Option<Rename<'_>> {
        match program.origin(id) {
            Origin::Item(item, _) | Origin::StructInstance(item, _) => {
                let Item { scope, name, .. } = program.item(*item);
                self.rename_within(&scope.join("::"), name)
            }
            Origin::LocalStruct(name, _) | Origin::StaticLocal { name, is_flag: false, .. } => {
                self.rename(name)
            }
            _ => None,
        }
    }

    /// Applies the prefix or a rename to the name that a declaration would like.
    pub fn apply(&self, program: &Program, id: Id, spelled: &str) -> String {
        let Some(Rename { old, new }) = self.rename_of(program, id) else {
            return if is_the_consumers(program, id) {
                spelled.to_owned()
            } else {
                format!("{}{spelled}", self.prefix)
            };
        };
        // A renamed static local keeps its function's name in front, since it is a global beside
        // those of other functions.
        if let (Origin::StaticLocal { .. }, Some(function)) =
            (program.origin(id), spelled.strip_suffix(old))
        {
            return format!("{}{function}{new}", self.prefix);
        }
        // An instance keeps what tells it from the others.
        let own = program.item_of(id).map_or(old, |item| &program.item(item).name);
        let is_instance = matches!(program.origin(id), Origin::StructInstance(..))
            || !program.origin(id).arguments().is_empty();
        let arguments =
            spelled.rsplit_once(own).filter(|_| is_instance).map_or("", |(_, rest)| rest);
        format!("{new}{arguments}")
    }

    /// Refuses what cannot be granted, apart from clashes.
    pub fn check(&self, program: &Program, target: &dyn Target) -> Result<(), BadWish> {
        if !is_legal(target, &format!("{}Name", self.prefix), NameKind::Global) {
            return Err(BadWish::Prefix(self.prefix.clone()));
        }
        if self.renames.is_empty() {
            return Ok(());
        }
        let names = all_names(program);
        for (old, new) in &self.renames {
            let is_macro = |name: &str| {
                program.source.capacities.iter().any(|capacity| capacity.name == name)
                    || program.open_macros.keys().any(|&id| program.describe(id) == name)
            };
            if is_macro(old) {
                return Err(BadWish::Macro(old.clone()));
            } else if is_macro(new) {
                return Err(Rename { old, new }.clash(format!("the macro `{new}`")));
            } else if !names.contains(old) {
                return Err(Unmatched::new("--rename", "name", old, &names).into());
            }
        }
        let mut renames =
            program.module.ids().into_iter().filter_map(|id| self.rename_of(program, id));
        renames.try_for_each(|rename| rename.check(target, NameKind::Global).map(drop))
    }

    pub fn rename_members(
        &self,
        program: &mut Program,
        target: &dyn Target,
    ) -> Result<(), BadWish> {
        for id in program.module.structs.ids() {
            let (scope, members) = (program.describe(id), &program.module[id].members);
            let renames = members
                .iter()
                .map(|member| self.rename_within(&scope, member.source_name.as_ref()?));
            let names = members.iter().map(|member| member.name.as_str());
            let names = renamed(target, NameKind::Member, &scope, names.zip(renames).collect())?;
            for (member, name) in program.module[id].members.iter_mut().zip(names) {
                member.name = name;
            }
        }
        Ok(())
    }

    /// Applies the renames to parameters and locals. The globals' names must be final.
    pub fn rename_locals(&self, program: &mut Program, target: &dyn Target) -> Result<(), BadWish> {
        let is_concerned = |function: &Function| {
            function.locals.iter().any(|local| self.renames.contains_key(&local.name))
        };
        let mut functions = program.module.functions.ids_where(is_concerned);
        functions.retain(|&id| program.item_of(id).is_some());
        functions.into_iter().try_for_each(|id| self.rename_locals_of(program, target, id))
    }

    fn rename_locals_of(
        &self,
        program: &mut Program,
        target: &dyn Target,
        id: FunctionId,
    ) -> Result<(), BadWish> {
        let locals = &program.module[id].locals;
        let wished = Vec::from_iter(
            locals.iter().map(|local| (local.name.as_str(), self.rename(&local.name))),
        );
        for rename in wished.iter().filter_map(|&(_, rename)| rename) {
            // A global that the same rename applies to is no clash: it already shared the local's
            // name, and the two are told apart as before.
            let is_hidden = |&used: &Id| {
                program.module.name(used) == rename.new
                    && self.rename_of(program, used) != Some(rename)
            };
            if let Some(used) = program.uses(id).into_iter().find(is_hidden) {
                let (used, user) = (program.describe(used), program.describe(id));
                return Err(rename.clash(format!("`{used}`, which `{user}` uses")));
            }
        }
        let names = renamed(target, NameKind::Local, &program.describe(id), wished)?;
        program.module[id].locals.iter_mut().zip(names).for_each(|(local, name)| local.name = name);
        Ok(())
    }
}

/// The new names within one function or struct, of which no two may merge.
fn renamed(
    target: &dyn Target,
    kind: NameKind,
    scope: &str,
    wished: Vec<(&str, Option<Rename>)>,
) -> Result<Vec<String>, BadWish> {
    let mut names = Vec::new();
    for &(name, rename) in &wished {
        let Some(rename) = rename else {
            names.push(name.to_owned());
            continue;
        };
        let merges = |(other, its): &&(&str, Option<Rename>)| {
            *other != name && its.map_or(*other, |its| its.new) == rename.new
        };
        if let Some((other, _)) = wished.iter().find(merges) {
            return Err(rename.clash(format!("`{other}` in `{scope}`")));
        }
        names.push(rename.check(target, kind)?);
    }
    Ok(names)
}

/// Whether the consumer sets or supplies the declaration by name.
fn is_the_consumers(program: &Program, id: Id) -> bool {
    let is_buffer = matches!(program.origin(id), Origin::Piece(_, Piece::Block | Piece::Layout));
    let is_uniform =
        program.item_of(id).is_some_and(|item| program.source.bindings.contains_key(&item));
    program.is_extern(id)
        || matches!(id, Id::Global(id) if program.open_macros.contains_key(&id))
        || is_uniform && !is_buffer
}

/// Every name that a rename can match, translated or not.
fn all_names(program: &Program) -> Vec<String> {
    let mut names = Vec::new();
    for item in &program.source.items {
        names.extend([item.qualified_name(), item.name.clone()]);
        match &item.kind {
            Kind::Struct(declared) => {
                for member in &declared.members {
                    names.push(format!("{}::{}", item.qualified_name(), member.name));
                    names.push(member.name.clone());
                }
            }
            Kind::Function(declared) => {
                names.extend(declared.parameters.iter().map(|parameter| parameter.name.clone()))
            }
            _ => {}
        }
    }
    for id in program.module.ids() {
        match (id, program.origin(id)) {
            (Id::Function(id), Origin::Item(..)) => {
                names.extend(program.module[id].locals.iter().map(|local| local.name.clone()))
            }
            (Id::Struct(id), Origin::LocalStruct(name, _)) => {
                names.push(name.clone());
                let members = &program.module[id].members;
                names.extend(members.iter().filter_map(|member| member.source_name.clone()));
            }
            (_, Origin::StaticLocal { name, .. }) => names.push(name.clone()),
            _ => {}
        }
    }
    let mut seen = HashSet::from([String::new()]);
    names.retain(|name| seen.insert(name.clone()));
    names
}
