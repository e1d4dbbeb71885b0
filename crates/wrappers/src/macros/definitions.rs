//! What the directives say about each macro, whether or not their conditions hold.

use std::collections::{HashMap, HashSet};

use model::source::{Position, words};

use crate::comments::Line;

/// A macro without parameters.
#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub name: String,
    pub body: String,
    pub place: DefinedAt,
    pub guard: Option<MacroGuard>,
    /// Whether the definition is in a file, and under no condition but that file's include guard.
    pub is_unconditional: bool,
}

impl Definition {
    /// The `#ifndef` that makes the macro a setting. An include guard does not.
    pub fn setting(&self) -> Option<MacroGuard> {
        self.guard.filter(|guard| guard.holds != Holds::Code)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum DefinedAt {
    File(Position),
    /// The `-D` with that index.
    Argument(usize),
}

/// An `#ifndef NAME`, or the like, around the definition of `NAME`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MacroGuard {
    pub at: Position,
    pub holds: Holds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Holds {
    /// The conditional holds only the macro's own definition.
    Itself,
    OtherDirectives,
    /// The conditional also holds code, so it is an include guard and the macro is no setting.
    Code,
}

#[derive(Default)]
pub(super) struct Directives {
    pub definitions: Vec<Definition>,
    pub with_parameters: HashSet<String>,
    /// The macros whose value a condition may read, itself or through other macros.
    pub read_by_conditions: HashMap<String, Position>,
    /// For each macro, the conditions that ask whether it is defined, other than its guard.
    pub asked_for: HashMap<String, Vec<Position>>,
    pub undefined: HashMap<String, Position>,
    /// How often a `#define`, an `#undef` or an `#ifndef` names each macro.
    pub mentions: HashMap<String, usize>,
}

/// A conditional whose `#endif` is still to come.
struct Conditional<'l> {
    at: Position,
    /// The macros that must be undefined for the conditional's first branch to be read.
    excludes: Vec<&'l str>,
    first_definition: usize,
    /// How many definitions there were at the end of the first branch.
    end_of_branch: Option<usize>,
    first_effect: usize,
    code_lines: usize,
    /// Whether the conditional is the outermost, and starts with `#ifndef NAME` and `#define NAME`.
    is_include_guard: bool,
}

impl Directives {
    pub fn read(files: &[Vec<Line>], defines: &[String]) -> Directives {
        let mut this = Directives::default();
        let mut bodies: HashMap<&str, Vec<&str>> = HashMap::new();
        for (index, define) in defines.iter().enumerate() {
            let (head, body) = define.split_once('=').unwrap_or((define, "1"));
            let name = words(head).next().unwrap_or("");
            bodies.entry(name).or_default().push(body);
            this.define(name, &head[name.len()..], body, DefinedAt::Argument(index), false);
        }
        for (file, lines) in files.iter().enumerate() {
            this.read_file(file, lines, &mut bodies);
        }
        let mut pending: Vec<(String, Position)> =
            this.read_by_conditions.clone().into_iter().collect();
        pending.sort_unstable();
        while let Some((name, at)) = pending.pop() {
            for word in bodies.remove(name.as_str()).into_iter().flatten().flat_map(words) {
                this.read_by_conditions.entry(word.to_owned()).or_insert(at);
                pending.push((word.to_owned(), at));
            }
        }
        this
    }

    /// Yields the definitions that are settings, each with its guard.
    pub fn settings(&self) -> impl Iterator<Item = (&Definition, MacroGuard)> + Clone {
        self.definitions.iter().filter_map(|definition| Some((definition, definition.setting()?)))
    }

    fn define(
        &mut self,
        name: &str,
        after_name: &str,
        body: &str,
        place: DefinedAt,
        is_unconditional: bool,
    ) {
        if after_name.starts_with('(') {
            self.with_parameters.insert(name.to_owned());
        } else {
            let (name, body) = (name.to_owned(), body.trim().to_owned());
            self.definitions.push(Definition { name, body, place, guard: None, is_unconditional });
        }
    }

    fn read_file<'l>(
        &mut self,
        file: usize,
        lines: &'l [Line],
        bodies: &mut HashMap<&'l str, Vec<&'l str>>,
    ) {
        let mut open: Vec<Conditional> = Vec::new();
        // For each directive that does something, the macro that it defines or an empty name.
        let mut effects: Vec<&str> = Vec::new();
        let mut code_lines = 0;
        for (line, text) in (1..).zip(lines) {
            let at = Position { file, line };
            let Some((directive, rest)) = text.directive() else {
                code_lines += usize::from(text.is_code());
                continue;
            };
            let name = words(rest).next().unwrap_or("");
            if matches!(directive, "define" | "undef" | "ifndef") {
                *self.mentions.entry(name.to_owned()).or_default() += 1;
            }
            let next = || lines[line as usize..].iter().find_map(Line::directive);
            match directive {
                "if" | "ifdef" | "ifndef" => open.push(Conditional {
                    at,
                    excludes: self.read_condition(directive, rest, at),
                    first_definition: self.definitions.len(),
                    end_of_branch: None,
                    first_effect: effects.len(),
                    code_lines,
                    is_include_guard: directive == "ifndef"
                        && open.is_empty()
                        && next() == Some(("define", rest)),
                }),
                "elif" | "else" => {
                    self.read_condition(directive, rest, at);
                    if let Some(conditional) = open.last_mut() {
                        conditional.end_of_branch.get_or_insert(self.definitions.len());
                    }
                }
                "endif" => {
                    if let Some(conditional) = open.pop() {
                        let has_code = conditional.code_lines < code_lines;
                        self.close(&conditional, &effects[conditional.first_effect..], has_code);
                    }
                }
                "define" => {
                    let body = rest.strip_prefix(name).unwrap_or("");
                    bodies.entry(name).or_default().push(body);
                    effects.push(name);
                    let is_read =
                        |it: &Conditional| it.is_include_guard && it.end_of_branch.is_none();
                    self.define(name, body, body, DefinedAt::File(at), open.iter().all(is_read));
                }
                "undef" => {
                    self.undefined.entry(name.to_owned()).or_insert(at);
                    effects.push("");
                }
                _ => effects.push(""),
            }
        }
    }

    /// Notes what a condition looks at. Returns the macros that must be undefined for it to hold.
    fn read_condition<'l>(
        &mut self,
        directive: &str,
        condition: &'l str,
        at: Position,
    ) -> Vec<&'l str> {
        let mut asks = matches!(directive, "ifdef" | "ifndef");
        for word in words(condition) {
            if asks {
                self.asked_for.entry(word.to_owned()).or_default().push(at);
            } else {
                self.read_by_conditions.entry(word.to_owned()).or_insert(at);
            }
            asks = word == "defined";
        }
        let excluded = |part: &'l str| {
            let part = part.trim_start_matches(['(', ' ', '\t']).strip_prefix('!')?;
            let mut rest = words(part.trim_start().strip_prefix("defined")?);
            rest.next().filter(|_| rest.next().is_none())
        };
        match directive {
            "ifndef" => words(condition).take(1).collect(),
            "if" if !condition.contains("||") => {
                condition.split("&&").filter_map(excluded).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Makes a conditional the guard of the definitions in it that it keeps from being made twice.
    fn close(&mut self, conditional: &Conditional, effects: &[&str], has_code: bool) {
        let end = conditional.end_of_branch.unwrap_or(self.definitions.len());
        for definition in &mut self.definitions[conditional.first_definition..end] {
            if !conditional.excludes.contains(&definition.name.as_str()) {
                continue;
            }
            let holds = match effects.iter().all(|name| *name == definition.name) {
                _ if has_code => Holds::Code,
                true => Holds::Itself,
                false => Holds::OtherDirectives,
            };
            definition.guard = Some(MacroGuard { at: conditional.at, holds });
            if let Some(places) = self.asked_for.get_mut(&definition.name) {
                places.retain(|&at| at != conditional.at);
            }
        }
    }
}
