//! The expanded matrix: one case for each combination of a probe's values.

use std::collections::BTreeMap;
use std::fmt;

use model::options::Language;
use model::program::Stage;
use regex_lite::Regex;
use registry::{Dialect, Renamed};

#[derive(Debug)]
pub struct Matrix {
    pub variants: Vec<Variant>,
    /// The cases come in the order of the file.
    pub cases: Vec<Case>,
}

impl Matrix {
    /// The cases of a group, or of all, whose names contain `filter`.
    pub fn select(&self, group: Option<Group>, filter: &str) -> Vec<&Case> {
        let in_group = |case: &&Case| group.is_none_or(|group| group == case.group);
        self.cases.iter().filter(in_group).filter(|case| case.name.contains(filter)).collect()
    }
}

/// The package with some HLSL appended to one of its files.
#[derive(Debug)]
pub struct Variant {
    pub name: String,
    /// The line of `probes.toml` that gives `file`, or else the one on which the variant starts.
    pub line: usize,
    /// The file to append to, relative to the package's folder. None means the package's entry.
    pub file: Option<String>,
    /// The HLSL to append, with the sentinels filled in.
    pub append: String,
    pub sentinels: BTreeMap<String, u32>,
}

#[derive(Debug)]
pub struct Case {
    /// The probe's name and, in brackets, its value for each key that has several. It is unique.
    pub name: String,
    pub group: Group,
    pub line: usize,
    pub dialect: &'static dyn Dialect,
    pub subject: Subject,
    /// The parts' names, in the order in which they are included.
    pub parts: Vec<String>,
    pub test: Test,
}

/// All that decides the text that a case is run on. Cases with the same recipe share a build.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BuildKey {
    pub language: Language,
    pub subject: Subject,
    /// Where the language has no preprocessor, a consumer's macros go to the build.
    pub defines: Vec<Define>,
}

impl Case {
    pub fn recipe(&self) -> BuildKey {
        let defines = match &self.test {
            Test::Compile { consumer, .. } if !self.dialect.has_preprocessor() => {
                consumer.defines.clone()
            }
            _ => Vec::new(),
        };
        BuildKey { language: self.dialect.language(), subject: self.subject, defines }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Consumers,
    Capacity,
    Refusals,
    Shape,
}

impl fmt::Display for Group {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Group::Consumers => "consumers",
            Group::Capacity => "capacity",
            Group::Refusals => "refusals",
            Group::Shape => "shape",
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Built,
    Committed,
    Hlsl,
    /// An index in [`Matrix::variants`].
    Variant(usize),
}

#[derive(Clone, Debug)]
pub enum Test {
    /// The consumer compiles or, where messages are given, fails with those errors.
    Compile { consumer: Consumer, errors: Vec<String> },
    /// The variant's build is refused with these messages.
    Refuse { messages: Vec<String> },
    /// The code of the parts, comments aside, matches each of `present` and none of `absent`.
    Search { present: Vec<Regex>, absent: Vec<Regex> },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Define {
    pub name: String,
    pub value: String,
}

/// A shader that uses the library.
#[derive(Clone, Debug)]
pub struct Consumer {
    pub stage: Stage,
    pub defines: Vec<Define>,
    pub declarations: String,
    pub body: String,
}

impl Consumer {
    /// The same shader, for a library whose names have a prefix or are renamed.
    pub fn following(&self, renamed: &Renamed) -> Consumer {
        let (declarations, body) = renamed.follow_both(&self.declarations, &self.body);
        Consumer { declarations, body, ..self.clone() }
    }

    /// A whole shader around the text of the included parts.
    pub fn shader(&self, dialect: &dyn Dialect, library: &str) -> String {
        // Without a preprocessor, the parts were built with the defines.
        let defines = if dialect.has_preprocessor() { self.define_lines() } else { String::new() };
        let declarations = format!("{defines}{library}\n{}", self.declarations);
        dialect.shader(self.stage == Stage::Vertex, &declarations, &self.body)
    }

    /// An HLSL library that includes the package's entry.
    pub fn hlsl(&self, entry: &std::path::Path) -> String {
        let Consumer { declarations, body, .. } = self;
        let (defines, entry) = (self.define_lines(), entry.display());
        format!(
            "{defines}#include \"{entry}\"\n{declarations}\nexport void shaderport_probe()\n{{\n{body}\n}}\n"
        )
    }

    fn define_lines(&self) -> String {
        self.defines.iter().map(|it| format!("#define {} {}\n", it.name, it.value)).collect()
    }
}
