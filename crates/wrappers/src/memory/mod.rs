//! Reads what decides where each uniform's bytes lie. See [`model::memory`].
//!
//! dxc is never shown a buffer, and a uniform that no code mentions is not compiled at all. Yet such
//! a uniform takes up room too, so types are worked out from the tokens here.

mod lengths;
mod shapes;

use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use model::memory::{Shape, Uniform};
use model::source::{FileOrigin, Item, ItemId, Storage, qualified};

use crate::Scan;
use crate::declarations::{self, Parsed};
use crate::scopes::{Bodies, Scopes};
use crate::tokens::{Preprocessed, Tokens};

/// A declarator, with the tokens that spell its type.
pub(crate) struct Typed {
    pub declares: Declares,
    pub specifiers: Range<usize>,
    /// The tokens from the declarator's name to the `,` or `;` after it.
    pub declarator: Range<usize>,
    pub scope: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Declares {
    Typedef,
    Enum,
    /// A member of the struct with this id.
    Member(ItemId),
    Global(ItemId),
}

/// What a name can stand for in a type.
#[derive(Clone, Copy)]
enum Meaning<'r> {
    Typed(&'r Typed),
    /// A struct or a constant.
    Item(ItemId),
}

pub(crate) struct Resolver<'r, 'a> {
    tokens: &'r Tokens<'a>,
    parsed: &'r Parsed,
    scopes: Scopes<'r, 'a>,
    /// What each declaration means, by the token of its name.
    meanings: HashMap<usize, Meaning<'r>>,
    members: HashMap<ItemId, Vec<&'r Typed>>,
    capacities: HashMap<&'r str, u32>,
    /// A budget, without which structs that each hold two of the next would take exponential time.
    lookups_left: Cell<u32>,
}

/// Where a type or a length is written.
#[derive(Clone, Copy)]
struct Site<'s> {
    /// The arguments of the template around the site, by their parameters' names.
    arguments: &'s [(String, TemplateValue)],
    /// How many declarations have been followed to get here. Invalid HLSL can form a circle.
    depth: usize,
}

#[derive(Clone)]
enum TemplateValue {
    Type(Shape),
    Number(Option<i64>),
}

const DEPTH_LIMIT: usize = 64;
const LOOKUP_LIMIT: u32 = 10_000;

impl Scan<'_> {
    /// Lists the uniforms of `whole`, which still has the host's unused declarations. Add the capacities first.
    pub fn add_uniforms(&mut self, whole: Preprocessed) {
        let Ok(tokens) = whole.into_tokens() else { return };
        let parsed = declarations::parse(&tokens);
        let source = &self.source;
        let capacities = source.capacities.iter().map(|it| (it.name.as_str(), it.default));
        let resolver =
            Resolver { capacities: capacities.collect(), ..Resolver::new(&tokens, &parsed) };
        let items = source.items.iter().enumerate();
        let items = items.filter(|(_, item)| item.is_uniform() || is_plain_struct(item));
        let items: HashMap<String, ItemId> =
            items.map(|(id, item)| (item.qualified_name(), id)).collect();
        let structs = parsed.items.iter().enumerate().filter(|(_, item)| is_plain_struct(item));
        let structs = structs.filter_map(|(id, item)| {
            let shape = resolver.structure(id, &[], resolver.site());
            Some((*items.get(&item.qualified_name())?, shape))
        });
        let structs = structs.collect();

        let mut uniforms: Vec<Uniform> =
            parsed.typed.iter().filter_map(|typed| resolver.uniform(typed, &items)).collect();
        // Built-in uniforms come last and yield to a namesake, so that they move none of the user's.
        uniforms.sort_by_key(|uniform| source.files[uniform.file].origin == FileOrigin::BuiltIn);
        let mut seen = HashSet::new();
        uniforms.retain(|uniform| seen.insert(uniform.name.clone()));
        (self.source.uniforms, self.source.structs) = (uniforms, structs);
    }
}

fn is_plain_struct(item: &Item) -> bool {
    item.is_struct() && item.template.is_empty()
}

impl<'r, 'a> Resolver<'r, 'a> {
    pub fn new(tokens: &'r Tokens<'a>, parsed: &'r Parsed) -> Self {
        let (mut meanings, mut members) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for typed in &parsed.typed {
            match typed.declares {
                Declares::Member(owner) => members.entry(owner).or_default().push(typed),
                Declares::Global(_) => {}
                _ => _ = meanings.insert(typed.declarator.start, Meaning::Typed(typed)),
            }
        }
        for (id, (item, syntax)) in parsed.items.iter().zip(&parsed.syntax).enumerate() {
            let is_constant = matches!(item.storage(), Some(Storage::Const | Storage::Enumerator));
            if is_constant || item.is_struct() && !syntax.is_anonymous {
                meanings.insert(syntax.name, Meaning::Item(id));
            }
        }
        let scopes = Scopes::new(tokens, parsed, Bodies::Skipped);
        let (capacities, lookups_left) = Default::default();
        Resolver { tokens, parsed, scopes, meanings, members, capacities, lookups_left }
    }

    /// Starts reading a type, with a fresh budget of lookups.
    fn site(&self) -> Site<'_> {
        self.lookups_left.set(LOOKUP_LIMIT);
        Site { arguments: &[], depth: 0 }
    }

    fn uniform(&self, typed: &Typed, items: &HashMap<String, ItemId>) -> Option<Uniform> {
        let Declares::Global(id) = typed.declares else { return None };
        let item = Some(&self.parsed.items[id]).filter(|item| item.is_uniform())?;
        let name = item.qualified_name();
        let buffer = self.parsed.syntax[id].buffer.as_ref();
        let mut cbuffer = buffer.map(|buffer| qualified(&item.scope, buffer));
        if self.tokens.find(typed.specifiers.clone(), &["ConstantBuffer"]) < typed.specifiers.end {
            cbuffer = Some(name.clone());
        }
        let word = if cbuffer.is_some() { "packoffset" } else { "register" };
        Some(Uniform {
            item: items.get(&name).copied(),
            name,
            file: item.at.file,
            cbuffer,
            offset: self.asked_offset(typed.declarator.clone(), word),
            shape: self.declared(typed, self.site()),
        })
    }

    /// The byte that `: WORD(c2.y)` names.
    fn asked_offset(&self, declarator: Range<usize>, word: &str) -> Option<u32> {
        let open = self.tokens.find(declarator.clone(), &[word]) + 1;
        if open >= declarator.end || self.tokens.text(open) != "(" {
            return None;
        }
        let place = self.tokens.spell(open + 1..self.tokens.partner(open)).replace(' ', "");
        let (register, component) = place.split_once('.').unwrap_or((&place, "x"));
        let register: u16 = register.strip_prefix(['c', 'C'])?.parse().ok()?;
        let component = "xyzw".find(component).or("rgba".find(component))?;
        Some(16 * u32::from(register) + 4 * component as u32)
    }

    /// What the name at `index`, such as `sky::Cloud`, stands for, and the index after it.
    fn look_up(&self, mut index: usize, site: Site) -> Option<(Meaning<'r>, usize)> {
        index += usize::from(self.tokens.text(index) == "::");
        while self.tokens.text(index + 1) == "::" {
            index += 2;
        }
        let meaning = *self.meanings.get(&self.scopes.named(index)?.name)?;
        self.lookups_left.set(self.lookups_left.get().checked_sub(1)?);
        (site.depth < DEPTH_LIMIT).then_some((meaning, index + 1))
    }

    /// The site of a declaration that `site` refers to. Only a template's members see its arguments.
    fn entering<'s>(&self, site: Site<'s>, scope: &[String]) -> Site<'s> {
        let is_template = |item: &Item| !item.template.is_empty() && scope.contains(&item.name);
        let is_member = !site.arguments.is_empty() && self.parsed.items.iter().any(is_template);
        let arguments = if is_member { site.arguments } else { &[] };
        Site { arguments, depth: site.depth + 1 }
    }
}

impl<'s> Site<'s> {
    fn argument(&self, name: &str) -> Option<&'s TemplateValue> {
        self.arguments.iter().find(|(parameter, _)| parameter == name).map(|(_, argument)| argument)
    }
}
