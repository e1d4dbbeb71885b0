//! Keeps the names of the macros that stand for values.
//!
//! Each becomes a constant. Most uses stay expanded, so that dxc computes with the very literals
//! that the library has, and the name is put back afterwards where the value is the same. But an
//! *open* macro has no value until the consumer defines it or not. It is declared to dxc as a
//! variable and *stands* in the code by name, and so does any macro that is made from a variable.

mod declare;
mod definitions;
mod marks;
mod numbers;
mod places;
mod typing;
mod values;

use std::collections::{BTreeMap, HashMap};

use model::Refusal;
use model::macros::{Cause, Fates, Frozen};
use model::options::Macros;
use model::source::{File, FileOrigin, Global, Item, Kind, Position, Storage};
use model::written::{Statement, Written};

use crate::comments::Line;
use crate::declarations::{self, Parsed};
use crate::syntax::Syntax;
use crate::tokens::{Preprocessed, Tokens};
use crate::written::{MacroUse, term_of};
use definitions::{DefinedAt, Directives};
use marks::MarkedRun;
pub use marks::Marks;
use numbers::NumberMacro;
use values::ValueMacro;

#[derive(Clone, Debug)]
pub struct MacroOptions {
    pub mode: Macros,
    /// Whether the target has a preprocessor, so that its consumers can define macros.
    pub may_stay_open: bool,
    /// The command line's macros, each as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// The macros that something else takes care of, such as capacities.
    pub reserved: Vec<String>,
}

impl Default for MacroOptions {
    fn default() -> MacroOptions {
        MacroOptions {
            mode: Macros::Fold,
            may_stay_open: true,
            defines: Vec::new(),
            reserved: Vec::new(),
        }
    }
}

/// A library with its macros among its declarations.
pub(crate) struct Resolved<'a> {
    pub tokens: Tokens<'a>,
    pub parsed: Parsed,
    /// The uses that are still expanded, each with its constant's item.
    pub uses: Vec<MacroUse>,
    pub fates: Fates,
    /// The values of the macros that are plain numbers. They are the last items, and have no tokens.
    pub numbers: Vec<Written>,
}

/// `marked` is the result of the run that [`Marks`] describes, if that was made and did not fail.
pub(crate) fn resolve<'a>(
    plain: Preprocessed<'a>,
    marked: Option<&Preprocessed<'a>>,
    (files, lines): (&[File], &[Vec<Line>]),
    options: &MacroOptions,
) -> Result<Resolved<'a>, Refusal> {
    let found = marked.and_then(|marked| MarkedRun::read(&plain, marked));
    let tokens = plain.into_tokens()?;
    let parsed = declarations::parse(&tokens);
    let marks = Marks::of(lines, options);
    let mut fates = Fates::default();
    if found.is_none() && options.may_stay_open {
        fates.frozen = all_settings(&marks, options.mode);
    }
    let found = found.unwrap_or_default();
    let mut values = values::read(&marks, &found, &tokens, &parsed);
    // A macro of the prelude or the engine is kept only if it is used. So is a mere include guard.
    values.retain(|_, value| {
        let is_own =
            matches!(value.place, DefinedAt::File(at) if files[at.file].origin == FileOrigin::Library);
        value.is_used || is_own && value.globals.is_empty() && !value.is_include_guard
    });
    let mut free = Vec::new();
    if options.mode == Macros::Keep {
        free = places::find_free(&tokens, &parsed, &found.uses, &mut values);
    }
    if options.may_stay_open {
        fates.frozen.extend(open_or_freeze(&mut values, options.mode));
    }
    values.retain(|_, value| value.is_one_value);
    let (constants, numbered) = take_numbers(&mut values, &marks.directives, options.mode);
    values.retain(|_, value| options.mode == Macros::Keep && value.has_own_name);

    let mut resolved = Resolved { tokens, parsed, uses: found.uses, fates, numbers: Vec::new() };
    let mut items = resolved.declare(&values, &free)?;
    items.extend(numbered.into_iter().map(|(id, index)| (id, resolved.parsed.items.len() + index)));
    resolved.uses.retain(|used| items.contains_key(&used.id));
    resolved.uses.iter_mut().for_each(|used| used.id = items[&used.id]);
    constants.iter().for_each(|constant| resolved.add_number(constant));
    Ok(resolved)
}

/// Freezes every guarded macro, for when nothing is known of the macros' uses.
fn all_settings(marks: &Marks, mode: Macros) -> BTreeMap<String, Frozen> {
    let cause = if mode == Macros::Keep { Cause::Unmarked } else { Cause::Folded };
    let mut frozen = BTreeMap::new();
    for (_, definition) in marks.definitions() {
        if let Some(guard) = definition.setting() {
            frozen.insert(definition.name.clone(), Frozen { at: guard.at, cause: cause.clone() });
        }
    }
    frozen
}

/// Opens each guarded macro that can be open. Returns the frozen ones, less those that are folded and unused.
fn open_or_freeze(values: &mut ValueMacros, mode: Macros) -> BTreeMap<String, Frozen> {
    let mut frozen = BTreeMap::new();
    for value in values.values_mut() {
        let Some(guard) = value.guard else { continue };
        let obstacle = value.obstacle.take();
        let is_tested = obstacle.as_ref().is_some_and(|obstacle| obstacle.cause == Cause::Tested);
        let cause = match mode {
            Macros::Keep => obstacle,
            Macros::Fold if value.is_used || is_tested => {
                Some(Frozen { at: guard.at, cause: Cause::Folded })
            }
            Macros::Fold => continue,
        };
        value.is_open = cause.is_none();
        frozen.extend(cause.map(|cause| (value.name.to_owned(), cause)));
    }
    frozen
}

/// Takes the plain numbers out of `values`. Returns them, and the index among them of each definition.
fn take_numbers<'n, 'a: 'n>(
    values: &mut ValueMacros<'a>,
    directives: &'n Directives,
    mode: Macros,
) -> (Vec<NumberMacro<'n>>, HashMap<usize, usize>) {
    let definitions = directives.definitions.iter();
    let mut constants =
        Vec::from_iter(definitions.filter_map(|it| numbers::certain(it, directives)));
    let certain: HashMap<Position, usize> =
        constants.iter().map(|constant| constant.at).zip(0..).collect();
    let mut numbered = HashMap::new();
    for (&id, value) in &*values {
        let text = &directives.definitions[id].body;
        if let DefinedAt::File(at) = value.place
            && let Some(&index) = certain.get(&at)
        {
            numbered.insert(id, index);
        } else if let Some(number) = numbers::number(text)
            && mode == Macros::Keep
            && !value.is_open
        {
            numbered.insert(id, constants.len());
            constants.push(NumberMacro { name: value.name, at: value.at, text, number });
        }
    }
    values.retain(|id, _| !numbered.contains_key(id));
    (constants, numbered)
}

impl Resolved<'_> {
    /// Adds a macro that is a plain number as an item with its value, which no shard needs to compile.
    fn add_number(&mut self, &NumberMacro { name, at, text, number }: &NumberMacro) {
        let (ty, dimensions) = Default::default();
        let global =
            Global { storage: Storage::Macro(number), ty, dimensions, has_initialiser: true };
        self.fates.kept.insert(self.parsed.items.len());
        self.parsed.items.push(Item {
            name: name.to_owned(),
            scope: Vec::new(),
            owner: None,
            at,
            first_line: at.line,
            last_line: at.line,
            comments: Default::default(),
            template: Vec::new(),
            kind: Kind::Global(global),
        });
        let end = self.tokens.all.len();
        self.parsed.syntax.push(Syntax { range: end..end, ..Syntax::default() });
        let term = term_of(text);
        self.numbers.push(Written { body: vec![Statement::Return(term)], defaults: Vec::new() });
    }
}

/// The macros that stand for values, by the indices of their definitions.
type ValueMacros<'a> = BTreeMap<usize, ValueMacro<'a>>;
