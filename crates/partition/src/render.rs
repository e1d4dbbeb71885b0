//! The text of each entry, and of a whole part.

use std::fmt::Write;

use glsl::print::{self, comment};
use glsl::{Expr, Function, Stmt};
use model::Type;
use model::source::{Comments, ItemId, Kind, words};

use crate::Options;
use crate::layout::Entry;
use crate::names::Names;
use crate::names::spelling::legal;
use crate::program::{Origin, Owner, Program, Record, Routine, Variable};

pub struct Renderer<'r, 's> {
    pub program: &'r Program<'s>,
    pub names: &'r Names,
    pub options: &'r Options,
}

/// A macro's name, made of any text.
fn guard(text: &str) -> String {
    let words: Vec<String> = words(text).map(|word| legal(word, false)).collect();
    format!(
        "SHADERPORT_{}",
        legal(&format!("x_{}", words.join("_")), false)[2..].trim_end_matches('_')
    )
}

fn guarded(guard: &str, text: &str) -> String {
    format!("#ifndef {guard}\n#define {guard}\n{text}#endif\n")
}

/// `line` with the comments that stood above and beside its source.
fn with_comments(line: &str, comments: Option<&Comments>, indent: usize) -> String {
    let Some(Comments { above, trailing, .. }) = comments else {
        return format!("{:indent$}{line}\n", "");
    };
    let beside =
        if trailing.is_empty() { "\n".to_owned() } else { format!(" {}", comment(trailing, 0)) };
    format!("{}{:indent$}{line}{beside}", comment(above, indent), "")
}

impl Renderer<'_, '_> {
    /// Joins the entries' texts. Also returns the line at which each starts.
    pub fn part(&self, index: usize, entries: &[Entry], texts: &[String]) -> (String, Vec<usize>) {
        let (part, parts) = (&self.options.parts[index], &self.options.parts);
        let mut text =
            part.banner.as_ref().map(|banner| comment(banner, 0) + "\n").unwrap_or_default();
        let mut notice = format!(
            "Generated from {} by `shaderport glsl`. Edit the HLSL, not this file.",
            self.program.source.files[0].name
        );
        if !part.needs.is_empty() {
            let needs: Vec<&str> =
                part.needs.iter().map(|&need| parts[need].name.as_str()).collect();
            let _ = write!(notice, "\nInclude first: {}.", needs.join(", "));
        }
        let guard_of = |name: &str| {
            guard(&if name == self.options.name {
                name.to_owned()
            } else {
                format!("{} {name}", self.options.name)
            })
            .to_uppercase()
        };
        let mut guard = guard_of(&part.name);
        if parts[..index].iter().any(|earlier| guard_of(&earlier.name) == guard) {
            let _ = write!(guard, "_{index}");
        }
        let _ = write!(text, "{}#ifndef {guard}_GLSL\n#define {guard}_GLSL\n", comment(&notice, 0));
        let mut line = text.lines().count() + 1;
        let mut starts = Vec::new();
        let is_one_declaration = |text: &str| text.lines().count() == 1 && !text.starts_with("//");
        for (position, entry) in texts.iter().enumerate() {
            let follows_one = position > 0
                && texts[position - 1].lines().filter(|line| !line.starts_with("//")).count() == 1;
            let follows_gap = matches!(entries[position], Entry::Declaration(_, Some(item)) | Entry::Prototype(_, Some(item)) if self.program.item(item).comments.follows_gap);
            if follows_gap || !follows_one || !is_one_declaration(entry) {
                text.push('\n');
                line += 1;
            }
            starts.push(line);
            text.push_str(entry);
            line += entry.lines().count();
        }
        (text + "\n#endif\n", starts)
    }

    /// The entry's text, and for a function its named form.
    pub fn entry(&self, entry: &Entry) -> (String, Option<Function>) {
        let (program, names) = (self.program, self.names);
        let comments = |item: &Option<ItemId>| item.map(|item| &program.item(item).comments);
        match entry {
            Entry::Comment(text) => (comment(text, 0), None),
            Entry::Prototype(key, item) => {
                let prototype =
                    print::prototype(&names.function(program, &program.routines[key].code));
                (with_comments(prototype.trim_end(), comments(item), 0), None)
            }
            Entry::Declaration(key, item) => self.declaration(key, comments(item)),
            Entry::Shared(key) => {
                let (text, function) = self.declaration(key, None);
                // Two libraries can share a helper, but not what only has the same name in both.
                let library = if key.starts_with("#helper") || key.starts_with("#row") {
                    ""
                } else {
                    &self.options.name
                };
                let types: Vec<String> = function
                    .iter()
                    .flat_map(Function::parameter_types)
                    .map(Type::to_string)
                    .collect();
                (
                    guarded(
                        &guard(&format!("{library} {} {}", names.of(key), types.join(" "))),
                        &text,
                    ),
                    function,
                )
            }
        }
    }

    fn declaration(&self, key: &str, comments: Option<&Comments>) -> (String, Option<Function>) {
        let program = self.program;
        if let Some(routine) = program.routines.get(key) {
            let function = self.names.function(program, &routine.code);
            let above = match routine.origin {
                Origin::Helper(_, text) => comment(text, 0),
                Origin::Item(_) => comments
                    .map(|comments| comment(&comments.above, 0) + &comment(&comments.trailing, 0))
                    .unwrap_or_default(),
            };
            return (
                above + &print::function(&function) + &self.default_overloads(key, routine),
                Some(function),
            );
        }
        match program.records.get(key) {
            Some(record) => (self.record(key, record, comments), None),
            None => (self.variable(key, &program.variables[key], comments), None),
        }
    }

    fn default_overloads(&self, key: &str, routine: &Routine) -> String {
        let overload = |omitted: usize| {
            let mut overload = Function { body: Vec::new(), ..routine.code.clone() };
            overload.parameters.truncate(overload.parameters.len() - omitted);
            let given = overload.parameters.iter().map(|&(local, _)| Expr::Local(local));
            let call = Expr::Call(
                key.to_owned(),
                given
                    .chain(
                        routine.default_values[routine.default_values.len() - omitted..]
                            .iter()
                            .cloned(),
                    )
                    .collect(),
            );
            overload.body = vec![if overload.result == Type::Void {
                Stmt::Evaluate(call)
            } else {
                Stmt::Return(Some(call))
            }];
            format!("\n{}", print::function(&self.names.function(self.program, &overload)))
        };
        (1..=self.names.omissible(key)).map(overload).collect()
    }

    fn member_comments(&self, record: &Record, name: Option<&String>) -> Option<&Comments> {
        let Kind::Struct(declared) = &self.program.item(record.item?).kind else { return None };
        declared
            .members
            .iter()
            .find(|member| Some(&member.name) == name)
            .map(|member| &member.comments)
    }

    fn record(&self, key: &str, record: &Record, comments: Option<&Comments>) -> String {
        let mut text = format!("struct {}\n{{\n", self.names.of(key));
        for ((own_name, ty), name) in record.members.iter().zip(self.names.members(key)) {
            text += &with_comments(
                &format!("{};", self.names.ty(ty).declare(name)),
                self.member_comments(record, own_name.as_ref()),
                4,
            );
        }
        if record.members.is_empty() {
            text += "    int unused; // GLSL has no empty structs.\n";
        }
        with_comments(&(text + "};"), comments, 0)
    }

    fn variable(&self, key: &str, variable: &Variable, comments: Option<&Comments>) -> String {
        let (program, name) = (self.program, self.names.of(key));
        if let Owner::Capacity(index) = variable.owner {
            let model::source::Capacity { name: capacity, default, .. } =
                &program.source.capacities[index];
            return format!(
                "// An array length that you may define before including this file.\n\
                 #ifndef {capacity}\n#define {capacity} {default}\n#endif\nconst int {name} = int({capacity});\n"
            );
        }
        let hex_literals = match program.item_of(key).map(|item| &program.item(item).kind) {
            Some(Kind::Global(global)) => &global.hex_literals[..],
            _ => &[],
        };
        let value = variable.value.as_ref().map(|value| self.names.value(program, value));
        let qualifier = if variable.is_const { "const " } else { "" };
        with_comments(
            &print::global(
                qualifier,
                name,
                &self.names.ty(&variable.ty),
                value.as_ref(),
                hex_literals,
            ),
            comments,
            0,
        )
    }
}
