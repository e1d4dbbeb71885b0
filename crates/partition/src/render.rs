//! The text of each entry, and of a whole part.

use std::fmt::Write;

use ir::text::{comment, commented};
use ir::{Id, Module, Origin, TextGuard};
use model::source::Comments;

use crate::layout::Placed;
use crate::{Finished, Options};

/// A part's header names at most this many files.
const SOURCES_NAMED: usize = 4;

/// Decides where an empty line goes between the texts of a file.
#[derive(Default)]
pub struct Gaps {
    follows_one_line: bool,
}

impl Gaps {
    /// The gap before `text`. Declarations of one line each stand together, unless their author set
    /// them apart.
    pub fn before(&mut self, text: &str, is_apart: bool) -> &'static str {
        let is_one_line = text.lines().count() == 1 && !text.starts_with("//");
        let gap = if is_apart || !is_one_line || !self.follows_one_line { "\n" } else { "" };
        self.follows_one_line = text.lines().filter(|line| !line.starts_with("//")).count() == 1;
        gap
    }
}

impl Finished<'_> {
    /// Joins the entries' texts. Also returns the line at which each starts.
    pub fn part_text(
        &self,
        index: usize,
        placed: &[Vec<Placed>],
        texts: &[String],
    ) -> (String, Vec<usize>) {
        let TextGuard { open, close } = self.part_guard(index);
        let entries = &placed[index];
        let mut text = self.part_header(index) + self.directives(index, placed) + &open;
        let mut line = text.lines().count() + 1;
        let (mut starts, mut gaps) = (Vec::new(), Gaps::default());
        for (entry, lines) in entries.iter().zip(texts) {
            let gap = gaps.before(lines, self.follows_gap(entry));
            text.extend([gap, lines]);
            starts.push(line + gap.len());
            line += gap.len() + lines.lines().count();
        }
        if !close.is_empty() {
            let _ = write!(text, "\n{close}");
        }
        (text, starts)
    }

    /// Returns a part's directives. Those must come first in a shader, so a part that needs no
    /// other holds them, for itself and for all the parts that need it.
    fn directives(&self, index: usize, placed: &[Vec<Placed>]) -> &'static str {
        let mut effects = registry::Effects::default();
        for (part, entries) in placed.iter().enumerate() {
            let needed =
                model::graph::reach([part], |&part| self.options.parts[part].needs.clone());
            if needed.min() == Some(index) {
                let functions = entries.iter().filter_map(|entry| entry.defined()?.function());
                functions.for_each(|id| effects |= self.program.module[id].effects);
            }
        }
        self.target.directives(effects)
    }

    pub fn notice(&self, sources: &str) -> String {
        let command = self.target.dialect().language().extension();
        format!("Generated from {sources} by `shaderport {command}`. Edit the HLSL, not this file.")
    }

    fn part_header(&self, index: usize) -> String {
        let (part, parts) = (&self.options.parts[index], &self.options.parts);
        let mut notice = self.notice(&self.sources(index));
        if !part.needs.is_empty() {
            let needs: Vec<&str> =
                part.needs.iter().map(|&need| parts[need].name.as_str()).collect();
            let _ = write!(notice, "\nInclude first: {}.", needs.join(", "));
        }
        part.banner.as_ref().map(|banner| comment(banner, 0) + "\n").unwrap_or_default()
            + &comment(&notice, 0)
    }

    /// The files that a part is made from, or the first of them where they are many.
    fn sources(&self, part: usize) -> String {
        let files = self.program.source.files.iter().zip(&self.options.owners);
        let names: Vec<&str> = files
            .filter(|(file, owner)| {
                **owner == Some(part) && file.origin != model::source::FileOrigin::BuiltIn
            })
            .map(|(file, _)| file.name.as_str())
            .collect();
        match &names[..] {
            [] => self.program.source.files[0].name.clone(),
            [only] => (*only).to_owned(),
            [first, rest @ ..] if rest.len() >= SOURCES_NAMED => {
                format!("{first} and {} more files", rest.len())
            }
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        }
    }

    fn part_guard(&self, index: usize) -> TextGuard {
        let Options { name: library, wishes, .. } = self.options;
        let identity = |part: &crate::PartOptions| match part.name == *library {
            true => format!("{} {library}", wishes.prefix),
            false => format!("{} {library} {}", wishes.prefix, part.name),
        };
        self.target.part_guard(&Vec::from_iter(self.options.parts[..=index].iter().map(identity)))
    }

    pub fn comments(&self, entry: &Placed) -> Option<&Comments> {
        entry.commented().map(|item| &self.program.item(item).comments)
    }

    pub fn follows_gap(&self, entry: &Placed) -> bool {
        self.comments(entry).is_some_and(|comments| comments.follows_gap)
    }

    /// An entry's text within a part, guards included. `module` has the names that hold in that part.
    pub fn entry_text(&self, module: &Module, entry: &Placed) -> String {
        let text = match *entry {
            Placed::Comment(_) | Placed::Prototype(..) => self.bare_text(module, entry),
            Placed::Declaration(id, _) if let Some(text) = self.spared.text(self.program, id) => {
                text.to_owned()
            }
            Placed::Declaration(id, _) => {
                self.bare_text(module, entry) + &self.entry_points(module, id)
            }
            Placed::Shared(id) => {
                let TextGuard { open, close } = self.shared_guard(id);
                open + &self.bare_text(module, entry) + &close
            }
        };
        let is_hidden = entry.id().is_some_and(|id| self.needs_fragment(id));
        let TextGuard { open, close } =
            if is_hidden { self.target.fragment_guard() } else { TextGuard::default() };
        open + &text + &close
    }

    /// An entry's text with its comments, but with no guard and no entry point.
    pub fn bare_text(&self, module: &Module, entry: &Placed) -> String {
        let comments = self.comments(entry);
        match *entry {
            Placed::Comment(ref text) => comment(text, 0),
            Placed::Prototype(id, _) => {
                commented(&self.target.prototype(module, &module[id]), comments, 0)
            }
            Placed::Declaration(id, _) | Placed::Shared(id) => {
                self.declaration(module, id, comments)
            }
        }
    }

    /// Returns the entry points that call the declaration, unless the target gives them files of their own.
    fn entry_points(&self, module: &Module, id: Id) -> String {
        let entries = self.programs.entries.iter().filter(|_| self.target.stage_files().is_none());
        let own = entries.filter(|entry| id == entry.callee.into());
        let blocks = own.flat_map(|entry| self.target.entry_point(module, entry));
        blocks.map(|block| format!("\n{block}")).collect()
    }

    pub fn needs_fragment(&self, id: Id) -> bool {
        id.function().is_some_and(|id| self.program.module[id].effects.needs_fragment())
    }

    fn shared_guard(&self, id: Id) -> TextGuard {
        let module = &self.program.module;
        // Two libraries can share a helper, but not what only has the same name in both.
        let library = if self.program.origin(id).is_ours() { "" } else { &self.options.name };
        let mut identity = format!("{library} {}", module.name(id));
        if let Id::Function(id) = id {
            module[id]
                .parameter_types()
                .for_each(|ty| identity += &format!(" {}", module.spelled(ty)));
        }
        self.target.shared_guard(&identity)
    }

    fn declaration(&self, module: &Module, id: Id, comments: Option<&Comments>) -> String {
        let (program, target) = (self.program, self.target);
        let id = match id {
            Id::Global(id) if program.is_extern(id) => {
                return comment(&format!("Declare `{}` before this text.", module[id].name), 0);
            }
            Id::Function(id) if program.is_extern(id) => {
                let notice = comment("Its body is yours to supply.", 0);
                return notice + &commented(&target.prototype(module, &module[id]), comments, 0);
            }
            Id::Struct(id) => return commented(&target.structure(module, id), comments, 0),
            // An open macro's last line is its `#endif`, so all its comments go above.
            Id::Global(id)
                if let Some(Comments { above, trailing, .. }) = comments
                    && program.open_macros.contains_key(&id) =>
            {
                let comments = comment(above, 0) + &comment(trailing, 0);
                return comments + &target.global(program, id) + "\n";
            }
            Id::Global(id) => return commented(&target.global(program, id), comments, 0),
            Id::Function(id) => id,
        };
        let mut text = match (program.origin(id), comments) {
            (Origin::Helper { comment: text, .. }, _) => comment(text, 0),
            (_, Some(comments)) => comment(&comments.above, 0) + &comment(&comments.trailing, 0),
            (_, None) => String::new(),
        };
        let _ = writeln!(text, "{}", target.function(module, &module[id]));
        for overload in self.shortened(id) {
            let _ = writeln!(text, "\n{}", target.function(module, overload));
        }
        text
    }
}
