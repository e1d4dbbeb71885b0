//! The macros that turn out to stand for values, and what their definitions rule out.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use model::Type;
use model::macros::{Cause, Frozen};
use model::source::{Item, ItemId, Kind, Position, Storage};
use model::written::{Form, Term};

use super::ValueMacros;
use super::definitions::{DefinedAt, Definition, Directives, Holds, MacroGuard};
use super::marks::{MarkedRun, Marks};
use super::typing::type_of;
use crate::declarations::Parsed;
use crate::tokens::Tokens;
use crate::written::{MacroUse, OperandRanges, WrittenReader, builtin_type};

pub(super) struct ValueMacro<'a> {
    pub name: &'a str,
    pub place: DefinedAt,
    /// The position that the macro's constant gets.
    pub at: Position,
    /// The macro's expansion, and the uses of other macros in it.
    pub tokens: Tokens<'a>,
    pub uses: Vec<MacroUse>,
    /// The token ranges in the expansion that are whole terms.
    pub whole: Vec<Range<usize>>,
    pub term: Term,
    pub ty: Type,
    /// The library's globals that the macro reads.
    pub globals: Vec<ItemId>,
    pub guard: Option<MacroGuard>,
    /// The first reason found why the macro cannot be open.
    pub obstacle: Option<Frozen>,
    pub is_open: bool,
    pub is_used: bool,
    pub is_include_guard: bool,
    /// Whether the macro has the same expansion wherever it is used.
    pub is_one_value: bool,
    /// Whether no identifier in the code has the macro's name.
    pub has_own_name: bool,
}

impl ValueMacro<'_> {
    pub fn obstruct(&mut self, at: Position, cause: Cause) {
        self.obstacle.get_or_insert(Frozen { at, cause });
    }
}

/// The type of a global that any code can read by its bare name.
fn global_type(item: &Item) -> Option<Type> {
    let Kind::Global(global) = &item.kind else { return None };
    let is_read_only =
        matches!(global.storage, Storage::Const | Storage::Enumerator | Storage::Uniform);
    builtin_type(&global.ty)
        .filter(|_| is_read_only && item.scope.is_empty() && global.dimensions.is_empty())
}

pub(super) fn read<'a>(
    marks: &Marks,
    found: &MarkedRun<'a>,
    tokens: &Tokens,
    parsed: &Parsed,
) -> ValueMacros<'a> {
    let mut values = ValueMacros::new();
    if found.expansions.is_empty() {
        return values;
    }
    // A name that several items have maps to None.
    let mut items: HashMap<&str, Option<ItemId>> = HashMap::new();
    for (id, item) in parsed.items.iter().enumerate() {
        items.entry(&item.name).and_modify(|found| *found = None).or_insert(Some(id));
    }
    let mut meanings: HashMap<&str, usize> = HashMap::new();
    for expansion in found.expansions.values() {
        *meanings.entry(expansion.name).or_default() += 1 + usize::from(expansion.varies);
    }
    let mut guards: HashMap<&str, &Definition> = HashMap::new();
    for (definition, _) in marks.directives.settings() {
        guards.entry(&definition.name).or_insert(definition);
    }
    let used: HashSet<usize> =
        found.uses.iter().map(|used| used.id).chain(found.pasted.keys().copied()).collect();
    let words: HashSet<&str> = tokens.all_words().map(|(_, word)| word).collect();
    for (id, definition) in marks.definitions() {
        let Some(expansion) = found.expansions.get(&id) else { continue };
        let Ok(own_tokens) = Tokens::new(expansion.tokens.clone(), Vec::new()) else { continue };
        let mut operands = OperandRanges::default();
        let term = WrittenReader::apart(&own_tokens, &expansion.uses, &mut operands);
        let item_named = |name: &str| items.get(name).copied().flatten();
        let Some(ty) = type_of(&term, &|name| global_type(&parsed.items[item_named(name)?])) else {
            continue;
        };
        let (mut globals, mut calls_own_function) = (Vec::new(), false);
        term.each(&mut |term| match &term.form {
            Form::Name(name) => globals.extend(item_named(name)),
            Form::Call(name) => calls_own_function |= items.contains_key(name.as_str()),
            _ => {}
        });
        if calls_own_function {
            continue;
        }
        // A `-D` gives a guarded macro another default.
        let in_file = match definition.place {
            DefinedAt::Argument(_) => guards.get(expansion.name).copied().unwrap_or(definition),
            DefinedAt::File(_) => definition,
        };
        let mut value = ValueMacro {
            name: expansion.name,
            place: in_file.place,
            at: if let DefinedAt::File(at) = in_file.place { at } else { Position::default() },
            tokens: own_tokens,
            uses: expansion.uses.clone(),
            whole: operands.whole,
            term,
            ty,
            globals,
            guard: in_file.setting(),
            obstacle: None,
            is_open: false,
            is_used: used.contains(&id),
            is_include_guard: in_file.guard.is_some() && in_file.setting().is_none(),
            is_one_value: meanings[expansion.name] == 1,
            has_own_name: !words.contains(expansion.name),
        };
        if let Some(&at) = found.pasted.get(&id) {
            value.obstruct(at, Cause::Pasted);
        }
        check_directives(&mut value, &marks.directives);
        values.insert(id, value);
    }
    values
}

fn check_directives(value: &mut ValueMacro, directives: &Directives) {
    let Some(MacroGuard { at: guard, holds }) = value.guard else { return };
    // Below a guard, a macro is defined whatever the consumer does.
    let guards = directives.settings().filter(|(other, _)| other.name == value.name);
    let is_below_guard = |at: &Position| {
        guards.clone().any(|(_, guard)| guard.at.file == at.file && guard.at.line < at.line)
    };
    let mut questions = directives.asked_for.get(value.name).into_iter().flatten();
    let early = questions.find(|at| !is_below_guard(at));
    if let Some(&at) = directives.read_by_conditions.get(value.name).or(early) {
        value.obstruct(at, Cause::Tested);
    }
    if let Some(&at) =
        directives.undefined.get(value.name).or((!value.is_one_value).then_some(&guard))
    {
        value.obstruct(at, Cause::Redefined);
    }
    if holds != Holds::Itself {
        value.obstruct(guard, Cause::SharedGuard);
    }
    // A macro `x` would replace the `x` of every swizzle and helper.
    if !value.has_own_name || !value.name.contains(|c: char| c.is_uppercase() || c == '_') {
        value.obstruct(guard, Cause::Name);
    }
}
