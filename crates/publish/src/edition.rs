//! A library in one target language.

use std::collections::{BTreeSet, HashMap, HashSet};

use model::options::{Language, Matrices};
use registry::{Dialect, Function, Library, Part, Translation, Uniform};

use crate::{About, one_line};

pub struct Edition {
    pub dialect: &'static dyn Dialect,
    pub translation: Translation,
    pub matrices: Matrices,
    /// The text of each of the library's `sources`, in the same order.
    pub sources: Vec<String>,
}

impl Edition {
    pub fn language(&self) -> Language {
        self.library().language
    }

    pub(crate) fn library(&self) -> &Library {
        &self.translation.library
    }

    pub(crate) fn parts(&self) -> &[Part] {
        &self.library().parts
    }

    /// Of the uniforms that share a name, in several settings or passes, this gives the first.
    pub(crate) fn uniforms(&self) -> impl Iterator<Item = &Uniform> {
        let mut seen = HashSet::new();
        self.library().uniforms.iter().filter(move |uniform| seen.insert(&uniform.target_name))
    }

    /// All the parts as one text. A shader's passes cannot be joined, so for those it is the first pass alone.
    pub(crate) fn whole(&self) -> String {
        let count = if self.library().has_separate_parts() { 1 } else { self.parts().len() };
        self.translation.texts[..count].concat()
    }

    /// The folder of an archive, and the module, that holds this edition. None is the top.
    pub(crate) fn folder(&self) -> Option<&'static str> {
        self.language().qualifier()
    }

    /// Where a file of this edition lies in an archive.
    pub(crate) fn path(&self, file: &str) -> String {
        self.folder().map_or_else(|| file.to_owned(), |folder| format!("{folder}/{file}"))
    }

    /// The indices of the parts that a shader includes to use this one, in order, itself last.
    pub(crate) fn included_with(&self, part: &str) -> Vec<usize> {
        let included = self.library().with_dependencies(&[part]);
        (0..self.parts().len()).filter(|&index| included.contains(&&self.parts()[index])).collect()
    }

    /// The comment that keeps the origin and the licence with code that is taken out of a part.
    pub(crate) fn notice(&self, about: &About, part: &str) -> String {
        let version = about.version.as_ref().map(|version| format!(" {version}"));
        let terms = match about.license_of_all(self.library().with_dependencies(&[part])) {
            Some(license) => format!(", licensed {license}"),
            None if about.license_text.is_some() => ", under the terms in its LICENSE".to_owned(),
            None => String::new(),
        };
        one_line(&format!("// From {}{}{terms}.", about.name, version.unwrap_or_default()))
    }

    /// Each translated function, after the index of the snippet that defines it.
    pub(crate) fn definitions(&self) -> impl Iterator<Item = (usize, &Function)> {
        let snippets = self.translation.snippets.iter().enumerate();
        snippets.filter_map(|(index, snippet)| {
            Some((index, &self.library().functions[snippet.function?]))
        })
    }

    /// The snippet that declares each struct, constant, variable and macro, by its name.
    pub(crate) fn declarations(&self) -> HashMap<&str, usize> {
        let snippets = self.translation.snippets.iter().enumerate();
        let others = snippets.filter(|(_, snippet)| snippet.function.is_none());
        others.map(|(index, snippet)| (&*snippet.name, index)).collect()
    }

    /// Some snippets and all that they need, in the order in which they compile.
    pub(crate) fn needs(&self, roots: &[usize]) -> BTreeSet<usize> {
        roots.iter().flat_map(|&root| self.translation.closure(root)).collect()
    }
}
