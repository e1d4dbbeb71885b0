//! Finds the uses of macros that a variable could replace. A use that is in doubt does not count.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use model::Type;
use model::macros::{Cause, Frozen};
use model::source::{Item, Kind, Position, Storage};
use model::written::{Form, Term};

use super::ValueMacros;
use crate::constants::const_locals;
use crate::declarations::Parsed;
use crate::tokens::Tokens;
use crate::written::{MacroUse, OperandRanges, WrittenReader};

/// Which tokens are whole terms, must be constant, or need no value. See [`OperandRanges`].
struct TokenContexts {
    whole: HashSet<Range<usize>>,
    is_fixed: Vec<bool>,
    is_inert: Vec<bool>,
}

struct ConstantInitialiser {
    initialiser: Range<usize>,
    /// The tokens in which the constant's name is visible.
    scope: Range<usize>,
}

/// Returns the uses that a variable could replace, and obstructs the macros that have any other.
pub(super) fn find_free(
    tokens: &Tokens,
    parsed: &Parsed,
    uses: &[MacroUse],
    values: &mut ValueMacros,
) -> Vec<MacroUse> {
    let mut free = Vec::new();
    if values.values().all(|value| value.guard.is_none() && value.globals.is_empty()) {
        return free;
    }
    let templates = parsed.template_names();
    let reader = WrittenReader { tokens, files: &[], templates: &templates, uses };
    let mut obstacles =
        Obstacles { choosy: overloaded_on_precision(&parsed.items), found: Vec::new() };
    let mut operands = OperandRanges::default();
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
        let written = reader.item(item, syntax, &mut operands);
        operands.inert.push(syntax.name..syntax.name + 1);
        written.each_term(&mut |term| obstacles.check_literals(term, item.at));
    }
    let mut roles = TokenContexts::new(operands, tokens.all.len());
    for (item, syntax) in parsed.items.iter().zip(&parsed.syntax).filter(|it| !it.0.is_struct()) {
        let mut hidden = roles.names_declared(tokens, syntax.range.clone());
        hidden.extend(item.template.iter().map(|parameter| parameter.name.as_str()));
        // A method sees the members of its struct and of any base.
        let members = item.owner.iter().flat_map(|_| &parsed.items).flat_map(Item::members);
        hidden.extend(members.map(|member| member.name.as_str()));
        for used in MacroUse::starting_in(uses, syntax.range.clone()) {
            let mut globals = values.get(&used.id).into_iter().flat_map(|value| &value.globals);
            if globals.any(|&id| hidden.contains(parsed.items[id].name.as_str())) {
                roles.is_fixed[used.range.clone()].fill(true);
            }
        }
    }
    roles.fix_constants(tokens, parsed);
    for used in uses.iter().filter(|used| !roles.is_inert[used.range.start]) {
        let at = tokens.at(used.range.start);
        match roles.whole.contains(&used.range) {
            true if !roles.is_fixed[used.range.start] => free.push(used.clone()),
            false if is_loose(tokens, used) => obstacles.add(used.id, at, Cause::NotWhole),
            _ => obstacles.add(used.id, at, Cause::NeedsConstant),
        }
    }
    for (&id, value) in &*values {
        for used in value.uses.iter().filter(|used| !value.whole.contains(&used.range)) {
            obstacles.add(used.id, value.at, Cause::NotWhole);
        }
        // A literal such as `0x80000000` adapts to its neighbours. A `uint` variable would make them unsigned.
        if value.ty == Type::UINT && value.term.fold().is_some() {
            obstacles.add(id, value.at, Cause::Wide);
        }
        value.term.each(&mut |term| obstacles.check_literals(term, value.at));
    }
    obstacles.apply(values);
    free
}

struct Obstacles<'o> {
    /// See [`overloaded_on_precision`].
    choosy: HashSet<&'o str>,
    /// Why macros cannot be open, each reason with the index of the macro's definition.
    found: Vec<(usize, Frozen)>,
}

impl Obstacles<'_> {
    fn add(&mut self, id: usize, at: Position, cause: Cause) {
        self.found.push((id, Frozen { at, cause }));
    }

    /// Obstructs the macros in a term that relies on a literal adapting its type, which a variable cannot do.
    fn check_literals(&mut self, term: &Term, at: Position) {
        let cause = match &term.form {
            Form::Call(name) | Form::Method(name) if self.choosy.contains(name.as_str()) => {
                Cause::Overloads
            }
            _ if term.needs_wide() => Cause::Wide,
            _ => return,
        };
        for operand in &term.operands {
            operand.each(&mut |inner| {
                if let Some(id) = inner.macro_item.filter(|_| inner.fold().is_some()) {
                    self.add(id, at, cause.clone());
                }
            });
        }
    }

    /// After `#define OUTER INNER`, a term names only `OUTER`, so its obstacles are passed on to `INNER`.
    fn apply(self, values: &mut ValueMacros) {
        for (id, Frozen { at, cause }) in self.found {
            let mut next = Some(id);
            while let Some(value) = next.and_then(|id| values.get_mut(&id)) {
                value.obstruct(at, cause.clone());
                let whole =
                    value.uses.first().filter(|used| used.range.len() == value.tokens.all.len());
                next = whole.map(|used| used.id);
            }
        }
    }
}

/// Whether a macro's expansion has a binary operator outside any brackets, as `#define A 1 + 2` has.
fn is_loose(tokens: &Tokens, used: &MacroUse) -> bool {
    let operators = ["+", "-", "*", "/", "%", "<", ">", "&", "|", "^", "?"];
    tokens.find(used.range.start + 1..used.range.end, &operators) < used.range.end
}

/// The functions that have overloads which differ only in precision, as `f(half)` and `f(float)` do.
fn overloaded_on_precision(items: &[Item]) -> HashSet<&str> {
    let mut signatures: HashMap<(&str, Vec<String>), usize> = HashMap::new();
    for item in items {
        let Some(function) = item.function() else { continue };
        let widened = |ty: &str| ty.replace("half", "float").replace("min16", "");
        let types = function.parameters.iter().map(|parameter| widened(&parameter.ty)).collect();
        *signatures.entry((&item.name, types)).or_default() += 1;
    }
    let is_narrow = |item: &&Item| {
        item.parameters().iter().any(|it| it.ty.starts_with("half") || it.ty.starts_with("min16"))
    };
    let narrow: HashSet<&str> =
        items.iter().filter(is_narrow).map(|item| item.name.as_str()).collect();
    signatures
        .into_iter()
        .filter(|((name, _), count)| *count > 1 && narrow.contains(name))
        .map(|((name, _), _)| name)
        .collect()
}

impl TokenContexts {
    fn new(OperandRanges { whole, fixed, inert }: OperandRanges, length: usize) -> TokenContexts {
        let flags = |ranges: Vec<Range<usize>>| {
            let mut flags = vec![false; length];
            for index in ranges.into_iter().flatten().filter(|&index| index < length) {
                flags[index] = true;
            }
            flags
        };
        TokenContexts {
            whole: whole.into_iter().collect(),
            is_fixed: flags(fixed),
            is_inert: flags(inert),
        }
    }

    /// The names that the range may declare, in any way: `enum { gain }` hides a global `gain` too.
    /// A name that was read as a term is a use.
    fn names_declared<'a>(&self, tokens: &Tokens<'a>, range: Range<usize>) -> HashSet<&'a str> {
        let may_declare = |&(index, _): &(usize, &str)| {
            (tokens.follows_a_type(index) || matches!(tokens.before(index), "," | ">" | "{" | "}"))
                && !self.whole.contains(&(index..index + 1))
        };
        tokens.words(range).filter(may_declare).map(|(_, name)| name).collect()
    }

    /// Marks as fixed the initialiser of each `const` that is needed as a constant, and then those of
    /// the constants that it is made from.
    fn fix_constants(&mut self, tokens: &Tokens, parsed: &Parsed) {
        let mut constants: HashMap<&str, Vec<ConstantInitialiser>> = HashMap::new();
        for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
            match &item.kind {
                Kind::Global(global) if global.storage == Storage::Const => {
                    constants.entry(&item.name).or_default().push(ConstantInitialiser {
                        initialiser: syntax.body.clone(),
                        scope: 0..tokens.all.len(),
                    });
                }
                Kind::Function(_) => {
                    for local in const_locals(tokens, syntax.body.clone()) {
                        for name in local.names {
                            constants.entry(name).or_default().push(ConstantInitialiser {
                                initialiser: local.range.clone(),
                                scope: syntax.body.clone(),
                            });
                        }
                    }
                }
                _ => {}
            }
        }
        // A constant is declared before it is used, so one pass from the end finds all.
        for index in (0..tokens.all.len()).rev() {
            let Some(namesakes) = constants.get(tokens.text(index)) else { continue };
            let is_other_use =
                self.is_inert[index] || tokens.before(index) == "." || tokens.follows_a_type(index);
            if is_other_use || self.whole.contains(&(index..index + 1)) && !self.is_fixed[index] {
                continue;
            }
            for constant in namesakes.iter().filter(|constant| constant.scope.contains(&index)) {
                self.is_fixed[constant.initialiser.clone()].fill(true);
            }
        }
    }
}
