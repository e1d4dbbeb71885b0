//! A program's complete shaders, for a language that has one stage a file.

use std::collections::HashSet;

use ir::text::{comment, commented};
use ir::{EntryPoint, Id, Module, StageFiles};
use model::program::{Conventions, Program};
use model::source::FileOrigin;
use registry::ShaderFile;

use crate::Finished;
use crate::layout::Placed;
use crate::render::Gaps;

/// The shaders of each program that is translated, in order.
pub fn stage_files(finished: &Finished, placed: &[Vec<Placed>]) -> Vec<ShaderFile> {
    let Some(files) = finished.target.stage_files() else { return Vec::new() };
    let (mut shaders, mut adapted): (_, Option<(Conventions, Module)>) = (Vec::new(), None);
    for (wanted, outcome) in finished.options.programs.iter().zip(&finished.programs.outcomes) {
        let Ok(stages) = &outcome.stages else { continue };
        adapted.take_if(|(conventions, _)| *conventions != wanted.conventions);
        let (_, module) = adapted.get_or_insert_with(|| {
            let mut module = finished.program.module.clone();
            module.functions.values_mut().for_each(|it| files.adapt(it, wanted.conventions));
            (wanted.conventions, module)
        });
        let writer = ShaderWriter { finished, placed, files, module };
        shaders.extend(
            stages.entries.map(|entry| writer.file(wanted, &finished.programs.entries[entry])),
        );
    }
    shaders
}

struct ShaderWriter<'w> {
    finished: &'w Finished<'w>,
    placed: &'w [Vec<Placed>],
    files: &'w dyn StageFiles,
    module: &'w Module,
}

impl ShaderWriter<'_> {
    /// Writes one stage's shader, with the declarations that its entry point reaches in the parts' order.
    fn file(&self, wanted: &Program, entry: &EntryPoint) -> ShaderFile {
        let Finished { program, options, target, .. } = *self.finished;
        let reached = program.reach([entry.callee.into()]);
        let (mut blocks, mut banners, mut gaps) = (Vec::new(), String::new(), Gaps::default());
        let mut add =
            |text: String, is_apart| blocks.push(gaps.before(&text, is_apart).to_owned() + &text);
        let (mut defined, mut headed) = (HashSet::new(), HashSet::new());
        for (part, entries) in options.parts.iter().zip(self.placed) {
            let is_wanted = |it: &&Placed| it.id().is_some_and(|id| reached.contains(&id));
            let mut own = entries.iter().filter(is_wanted).peekable();
            if let Some(banner) = part.banner.as_ref().filter(|_| own.peek().is_some()) {
                banners += &(comment(banner, 0) + "\n");
            }
            for it in own.filter(|it| it.defined().is_none_or(|id| defined.insert(id))) {
                let item = it.id().and_then(|id| program.item_of(id));
                if let Some(file) =
                    item.map(|item| program.item(item).at.file).filter(|&it| headed.insert(it))
                {
                    self.header(file, &reached).iter().for_each(|text| add(comment(text, 0), true));
                }
                add(self.text(it), self.finished.follows_gap(it));
            }
        }
        for text in target.entry_point(self.module, entry) {
            add(text, true);
        }
        let notice = self.finished.notice(&program.source.files[0].name);
        let file = format!("{}.{}", wanted.name, entry.stage.extension());
        let text =
            [self.files.version(), &banners, &comment(&notice, 0), self.files.preamble()].concat();
        let mut shader = ShaderFile { file, text, starts: Vec::new() };
        for block in blocks {
            shader.starts.push(shader.text.len());
            shader.text += &block;
        }
        shader
    }

    /// A file's leading comments, which may be its licence.
    fn header(&self, file: usize, reached: &HashSet<Id>) -> Vec<String> {
        let program = self.finished.program;
        let own = &program.source.files[file];
        if own.origin == FileOrigin::BuiltIn {
            return Vec::new();
        }
        let first = program.source.items.iter().enumerate().find(|(_, item)| item.at.file == file);
        let left_behind = first.filter(|&(id, item)| {
            item.comments.opens_file && !program.declarations(id).any(|id| reached.contains(&id))
        });
        let opening_comment = left_behind.map(|(_, item)| item.comments.above.clone());
        own.header.iter().cloned().chain(opening_comment).collect()
    }

    /// Returns an entry's text. It has no guards, since a complete shader includes nothing.
    fn text(&self, entry: &Placed) -> String {
        let Finished { program, target, .. } = *self.finished;
        match *entry {
            // No consumer's text comes before a complete shader, so it declares every uniform itself.
            Placed::Declaration(Id::Global(id), _) if program.is_extern(id) => {
                commented(&target.global(program, id), self.finished.comments(entry), 0)
            }
            _ => self.finished.bare_text(self.module, entry),
        }
    }
}
