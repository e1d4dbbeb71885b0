//! The second run of the preprocessor, which shows where macros are used. See [`Marks`].

use model::source::File;
use wrappers::{MacroOptions, Marks};

use super::copies::{self, Copies};
use super::{PreprocessorRun, Reader};

impl Reader<'_> {
    /// The text with marks, from the `files` that the plain run read from `roots`. None if nothing needs a
    /// mark, or if the marks make the run fail, which costs the library only the names of its macros.
    pub(super) fn marked(
        &self,
        copies: &Copies,
        roots: &[usize],
        files: &[File],
        options: &MacroOptions,
    ) -> Option<String> {
        let marks = self.trace.time("scan", || Marks::new(files, options));
        if marks.is_empty() {
            return None;
        }
        let mut texts = copies.texts(roots);
        for (name, text) in &mut texts {
            let original = Copies::place(name, 1).map(|at| &copies.all[at.file].file.name);
            if let Some(file) = files.iter().position(|file| Some(&file.name) == original) {
                *text = marks.file(file, text);
            } else if name == copies::MAIN {
                *text += &marks.probes();
            }
        }
        let run = self.run(texts, *roots.last()?, &marks.defines(options));
        let Ok(PreprocessorRun::Text(output)) = run else { return None };
        let (text, _) = copies::restore(copies, *roots.last()?, &output);
        Some(text)
    }
}
