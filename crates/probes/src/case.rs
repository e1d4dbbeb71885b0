//! The expanded matrix: one case for each combination of a probe's values.

use std::collections::BTreeMap;
use std::fmt;

use model::options::Language;
use regex_lite::Regex;
use registry::Renamed;

#[derive(Debug)]
pub struct Matrix {
    pub variants: Vec<Variant>,
    /// In the file's order.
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
    /// Where `file` is given, or else where the variant starts.
    pub line: usize,
    /// Relative to the package's folder. None is the entry.
    pub file: Option<String>,
    /// With the sentinels filled in.
    pub append: String,
    pub sentinels: BTreeMap<String, u32>,
}

#[derive(Debug)]
pub struct Case {
    /// The probe's name and, in brackets, its value for each key that has several. It is unique.
    pub name: String,
    pub group: Group,
    pub line: usize,
    pub language: Language,
    pub subject: Subject,
    /// In the order in which they are included.
    pub parts: Vec<String>,
    pub test: Test,
}

/// All that decides the text that a case is run on. Cases with the same recipe share a build.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Recipe {
    pub language: Language,
    pub subject: Subject,
    /// WGSL has no preprocessor, so a consumer's macros go to the build.
    pub defines: Vec<Define>,
}

impl Case {
    pub fn recipe(&self) -> Recipe {
        let defines = match (&self.test, self.language) {
            (Test::Compile { consumer, .. }, Language::Wgsl) => consumer.defines.clone(),
            _ => Vec::new(),
        };
        Recipe { language: self.language, subject: self.subject, defines }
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Fragment,
    Vertex,
}

impl Stage {
    /// The file extension from which glslang takes the stage.
    pub fn extension(self) -> &'static str {
        match self {
            Stage::Fragment => "frag",
            Stage::Vertex => "vert",
        }
    }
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

const GLSL_HEAD: &str = "\
#version 300 es
precision highp float; precision highp int;
precision highp sampler2D; precision highp sampler3D; precision highp samplerCube; precision highp sampler2DArray;
precision highp isampler2D; precision highp isampler3D; precision highp isamplerCube; precision highp isampler2DArray;
precision highp usampler2D; precision highp usampler3D; precision highp usamplerCube; precision highp usampler2DArray;
precision highp sampler2DShadow; precision highp samplerCubeShadow; precision highp sampler2DArrayShadow;
";

impl Consumer {
    /// The same shader, for a library whose names have a prefix or are renamed.
    pub fn following(&self, renamed: &Renamed) -> Consumer {
        // As one text, since the body may use what the declarations declare.
        let both = renamed.follow(&format!("{}\0{}", self.declarations, self.body));
        let (declarations, body) = both.split_once('\0').unwrap_or_default();
        Consumer { declarations: declarations.to_owned(), body: body.to_owned(), ..self.clone() }
    }

    /// A whole GLSL ES 3.00 shader around the text of the included parts.
    pub fn glsl(&self, library: &str) -> String {
        let stage = if self.stage == Stage::Vertex { "#define SHADERPORT_VERTEX\n" } else { "" };
        format!("{GLSL_HEAD}{stage}{}", self.around(library, "void main()"))
    }

    /// A WGSL module with the text of the included parts, which were built with the defines.
    pub fn wgsl(&self, library: &str) -> String {
        let Consumer { stage, declarations, body, .. } = self;
        let (head, end) = match stage {
            Stage::Fragment => ("@fragment fn main()", ""),
            Stage::Vertex => ("@vertex fn main() -> @builtin(position) vec4f", "return vec4f();\n"),
        };
        format!("{library}\n{declarations}\n{head} {{\n{body}\n{end}}}\n")
    }

    /// An HLSL library that includes the package's entry.
    pub fn hlsl(&self, entry: &std::path::Path) -> String {
        self.around(&format!("#include \"{}\"", entry.display()), "export void shaderport_probe()")
    }

    fn around(&self, library: &str, signature: &str) -> String {
        let Consumer { defines, declarations, body, .. } = self;
        let defines: String = defines
            .iter()
            .map(|Define { name, value }| format!("#define {name} {value}\n"))
            .collect();
        format!("{defines}{library}\n{declarations}\n{signature}\n{{\n{body}\n}}\n")
    }
}
