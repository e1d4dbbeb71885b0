//! Finds the declaration that each name stands for, from the tokens alone. It serves where there is no
//! syntax tree to ask: before dxc has seen the text, and for declarations that dxc never sees.
//!
//! A scope is known by its path, in which a function or a block has the index of a token: `fx::Box::52`.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use model::graph::reach;
use model::source::Storage;

use crate::declarations::{self, Parsed};
use crate::heads::{Head, QUALIFIERS};
use crate::memory::Declares;
use crate::syntax::ChunkKind;
use crate::tokens::Tokens;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Place {
    Namespace,
    Member,
    Parameter,
    Local,
    Counter,
}

/// Whether the names in functions' bodies are wanted. Most of the work is there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Bodies {
    Read,
    Skipped,
}

/// A variable, a function, a type, an enumerator or a namespace.
pub(crate) struct Declared {
    /// The tokens of the qualifiers and the type, such as `static const int`.
    pub head: Range<usize>,
    /// The last token of the head that is no qualifier. A struct or a namespace has its own name here.
    pub ty: usize,
    pub name: usize,
    /// The statement that declares a local. A counter has its whole loop.
    pub statement: Range<usize>,
    pub place: Place,
    pub scope: String,
}

pub(crate) struct Scopes<'t, 'a> {
    pub tokens: &'t Tokens<'a>,
    pub parsed: &'t Parsed,
    /// The declarations by the tokens of their names.
    pub declared: BTreeMap<usize, Declared>,
    /// For each word, the tokens that declare it in each scope.
    names: HashMap<&'a str, HashMap<String, Vec<usize>>>,
    /// For each scope, the tokens that name its bases and the namespaces that it uses.
    sees: HashMap<String, Vec<usize>>,
    /// The scope that is in force from each of these tokens to the next.
    entered: BTreeMap<usize, String>,
    resolved: HashMap<usize, usize>,
    bodies: Bodies,
}

impl<'t, 'a> Scopes<'t, 'a> {
    pub fn new(tokens: &'t Tokens<'a>, parsed: &'t Parsed, bodies: Bodies) -> Self {
        let (declared, names, sees, entered, resolved) = Default::default();
        let mut this = Scopes { tokens, parsed, declared, names, sees, entered, resolved, bodies };
        for chunk in &parsed.chunks {
            let (range, scope) = (chunk.range.clone(), chunk.namespaces.join("::"));
            this.entered.insert(range.start, scope.clone());
            if chunk.kind == ChunkKind::Ambient {
                this.statement(range, &scope);
            } else if chunk.kind == ChunkKind::OpenNamespace {
                this.declare(0..0, range.start + 1, &scope, (Place::Namespace, &range));
            }
        }
        this.add(parsed, (Place::Namespace, &(0..0)));
        let mut is_skipped = vec![false; tokens.all.len()];
        for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
            is_skipped[syntax.body.clone()]
                .fill(bodies == Bodies::Skipped && item.signature().is_some());
        }
        for (token, word) in tokens.all_words().filter(|&(token, _)| !is_skipped[token]) {
            let found = match tokens.before(token) {
                "::" if tokens.path_start(token) + 1 == token => {
                    this.look_in("", word, token, true)
                }
                "::" | "." => (this.operand(token.wrapping_sub(2)))
                    .and_then(|owner| this.look_in(&this.inside(owner)?, word, token, true)),
                _ => this.visible(word, token),
            };
            let Some(&Declared { name, .. }) = found else { continue };
            this.resolved.insert(token, name);
            // `using a::b;` brings `b` into its own scope.
            if tokens.text(token + 1) == ";" && tokens.before(tokens.path_start(token)) == "using" {
                this.bring_in(token, this.scope_at(token).to_owned(), name);
            }
        }
        this
    }

    /// The declaration that a word stands for. An intrinsic or a swizzle has none.
    pub fn named(&self, token: usize) -> Option<&Declared> {
        self.declared.get(self.resolved.get(&token)?)
    }

    /// The variable or function of the operand that ends at this token, such as `b` in `a.b[i]`.
    pub fn operand(&self, mut last: usize) -> Option<&Declared> {
        while matches!(self.tokens.text(last), "]" | ")") {
            last = self.tokens.partner(last).wrapping_sub(1);
        }
        self.named(last)
    }

    /// The declaration that a word without a path would stand for at this token.
    pub fn visible(&self, word: &str, token: usize) -> Option<&Declared> {
        let own = self.scope_at(token);
        let outer = own.rmatch_indices("::").map(|(end, _)| &own[..end]);
        let around = [own].into_iter().chain(outer).chain([""]);
        let is_in_function = own.split("::").any(|name| name.starts_with(char::is_numeric));
        // A local hides a used namespace's names, wherever the `using` stands.
        let found = around.filter_map(|scope| self.look_in(scope, word, token, is_in_function));
        found.min_by_key(|it| it.place == Place::Namespace)
    }

    fn scope_at(&self, token: usize) -> &str {
        self.entered.range(..=token).next_back().map_or("", |(_, scope)| scope)
    }

    /// A struct `is_complete` for its methods, which also see the members that are declared below them.
    fn look_in(&self, scope: &str, word: &str, at: usize, is_complete: bool) -> Option<&Declared> {
        // In `float Fog; Fog::Params p;` the member does not hide the namespace.
        let is_scope = self.tokens.text(at + 1) == "::";
        let is_visible = |it: &&Declared| match it.place {
            Place::Member if is_scope && !it.head.is_empty() => false,
            place => it.name <= at || is_complete && place == Place::Member,
        };
        let scopes = self.names.get(word)?;
        let own = |scope: &str| {
            let all = scopes.get(scope)?.iter().map(|name| &self.declared[name]);
            all.filter(is_visible).max_by_key(|it| it.name)
        };
        let seen = |scope: &str| {
            let names = self.sees.get(scope).into_iter().flatten();
            Vec::from_iter(names.filter_map(|&name| self.inside(self.named(name)?)))
        };
        own(scope).or_else(|| reach(seen(scope), |it| seen(it)).find_map(|it| own(&it)))
    }

    /// The scope in which a word after this declaration's name and a `.` or `::` is looked up.
    fn inside<'s>(&'s self, mut declared: &'s Declared) -> Option<String> {
        while declared.ty != declared.name {
            declared = self.named(declared.ty).filter(|ty| ty.name < declared.name)?;
        }
        Some(within(&declared.scope, self.tokens.text(declared.name)))
    }

    fn declare(&mut self, head: Range<usize>, name: usize, scope: &str, origin: Origin) {
        let (tokens, scope, (place, statement)) = (self.tokens, scope.to_owned(), origin);
        let ty = head.clone().rfind(|&at| !QUALIFIERS.contains(&tokens.text(at))).unwrap_or(name);
        self.bring_in(name, scope.clone(), name);
        let statement = statement.clone();
        self.declared.insert(name, Declared { head, ty, name, statement, place, scope });
    }

    /// Lets the word at one token stand, in that scope, for the declaration whose name is at another.
    fn bring_in(&mut self, word: usize, scope: String, name: usize) {
        self.names.entry(self.tokens.text(word)).or_default().entry(scope).or_default().push(name);
    }

    /// Adds all that the parser has found, and what the functions among it declare.
    fn add(&mut self, parsed: &Parsed, origin: Origin) {
        let tokens = self.tokens;
        let placed = |is_member| if is_member { (Place::Member, origin.1) } else { origin };
        for typed in &parsed.typed {
            let (scope, is_member) = match typed.declares {
                Declares::Global(id) => (&parsed.items[id].scope, parsed.items[id].owner.is_some()),
                _ => (&typed.scope, matches!(typed.declares, Declares::Member(_))),
            };
            let head = typed.specifiers.start..tokens.path_start(typed.specifiers.end);
            self.declare(head, typed.declarator.start, &scope.join("::"), placed(is_member));
        }
        for (item, syntax) in parsed.items.iter().zip(&parsed.syntax) {
            let (name, body, scope) = (syntax.name, syntax.body.clone(), item.scope.join("::"));
            let origin = placed(item.owner.is_some());
            if item.signature().is_some() {
                self.declare(syntax.head..tokens.path_start(name), name, &scope, origin);
                let (inner, open) = (within(&scope, name), tokens.find(name..body.start, &["("]));
                let template = syntax.template_head.start + 2..syntax.template_head.end;
                let lists = [template, open + 1..tokens.partner(open)];
                for range in lists.into_iter().flat_map(|list| tokens.split_types(list)) {
                    let head = Head::read(tokens, tokens.skip_squares(range.start)..range.end);
                    if let Some(Head { start, name, .. }) = head.filter(|it| it.path > it.start) {
                        self.declare(start..name, name, &inner, (Place::Parameter, &range));
                    }
                }
                self.entered.insert(open, inner.clone());
                if self.bodies == Bodies::Read {
                    self.statement(body.clone(), &inner);
                }
                self.entered.insert(body.end, syntax.lexical_scope.join("::"));
            } else if item.is_struct() {
                self.declare(0..0, name, &scope, origin);
                // `typedef struct Tag {..} Name;` has two names.
                self.bring_in(tokens.find(syntax.head..name, &[&syntax.path]), scope.clone(), name);
                let inner = within(&scope, &item.name);
                let bases = tokens.find(name..body.start, &[":"]) + 1..body.start;
                let bases = tokens.split(bases, ",").map(|base| tokens.find(base, &["<"]) - 1);
                self.sees.insert(inner.clone(), bases.collect());
                self.entered.extend([(body.start, inner), (body.end, scope)]);
            } else if item.storage() == Some(Storage::Enumerator) {
                self.declare(0..0, name, &scope, origin);
                self.bring_in(name, within(&scope, &syntax.plain_enum), name);
            }
        }
    }

    /// Reads the statement at the start of the range, and returns the index after it.
    fn statement(&mut self, range: Range<usize>, scope: &str) -> usize {
        let (tokens, limit) = (self.tokens, range.end);
        let start = tokens.skip_squares(range.start);
        let after = |mark| (tokens.find(start..limit, &[mark]) + 1).min(limit);
        let (inner, body) = (within(scope, start), tokens.skip(start + 1));
        self.entered.insert(range.start, scope.to_owned());
        match tokens.text(start) {
            _ if start >= limit => limit,
            "{" => {
                let (mut index, close) = (start + 1, tokens.partner(start));
                while index < close {
                    index = self.statement(index..close, &inner);
                }
                close + 1
            }
            "for" => {
                // As in FXC, a counter lives on to the end of the block around its loop.
                let end = self.statement(body..limit, &inner);
                self.local(start + 2..body - 1, scope, (Place::Counter, &(range.start..end)));
                end
            }
            keyword @ ("if" | "while" | "switch") => {
                // A condition declares only with `=`, unlike `if (a < b && c > d)`.
                let equals = tokens.find(start + 2..body - 1, &["="]);
                if tokens.text(equals) == "=" && tokens.text(equals + 1) != "=" {
                    self.local(start + 2..body - 1, &inner, (Place::Local, &(start..body)));
                }
                self.entered.insert(start, inner.clone());
                let end = self.statement(body..limit, &inner);
                let has_else = keyword == "if" && tokens.text(end) == "else";
                if has_else { self.statement(end + 1..limit, &inner) } else { end }
            }
            "do" => {
                let condition = self.statement(start + 1..limit, &inner);
                self.statement(condition..limit, scope)
            }
            "case" | "default" => after(":"),
            "using" if tokens.text(start + 2) == "::" => after(";"),
            "using" if tokens.text(start + 1) == "namespace" => {
                self.sees.entry(scope.to_owned()).or_default().push(after(";") - 2);
                after(";")
            }
            _ => {
                self.local(start..after(";"), scope, (Place::Local, &(start..after(";"))));
                after(";")
            }
        }
    }

    /// Adds what the range declares, unless it is an expression.
    fn local(&mut self, range: Range<usize>, scope: &str, origin: Origin) {
        let tokens = self.tokens;
        let Some(head) = Head::read(tokens, range.clone()) else { return };
        // A type has only words and template arguments, unlike `i < n ? a : b > c`.
        let has_arguments = tokens.before(head.path) == ">"
            && tokens.find(range.start..head.path, &[".", "?", "&", "|"]) == head.path;
        let is_typed = tokens.follows_a_type(head.path) || has_arguments;
        let first = tokens.text(range.start);
        if matches!(first, "struct" | "class" | "enum") || is_typed && first != "return" {
            self.add(&declarations::one(tokens, range, scope), origin);
        }
    }
}

/// The place and the statement that some declarations share.
type Origin<'r> = (Place, &'r Range<usize>);

fn within(scope: &str, name: impl std::fmt::Display) -> String {
    if scope.is_empty() { name.to_string() } else { format!("{scope}::{name}") }
}
