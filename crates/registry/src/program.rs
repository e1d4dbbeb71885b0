//! What a host must know to draw with a program.

use model::Type;
use model::program::{Conventions, Property, RenderState, Stage};
use serde::{Deserialize, Serialize};

use crate::{Library, Status, Translation, Uniform, Variant};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    pub name: String,
    /// The part that has the program's pixel function, and whose uniforms the program reads.
    pub part: String,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    pub vertex: StageShader,
    pub pixel: StageShader,
    pub conventions: Conventions,
    /// The vertex attributes, in the order of their locations.
    pub attributes: Vec<Port>,
    /// The values that the rasteriser passes to the pixel stage.
    pub varyings: Vec<Port>,
    pub outputs: Vec<Port>,
    /// The uniforms, textures and samplers that the program reads.
    pub resources: Vec<Read>,
    /// The `float` uniform that the host must set to the render target's height in pixels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target_height: Option<String>,
    pub properties: Vec<Property>,
    pub state: RenderState,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<Variant>,
}

/// One stage of a program. In a skipped program, a stage has only its `hlsl_name`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StageShader {
    pub hlsl_name: String,
    pub entry_point: Option<String>,
    /// The file of a complete shader, or else of the part that holds the entry point.
    pub file: Option<String>,
    /// The digest of a complete shader. A part's digest is listed with the part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sha256: Option<String>,
}

/// One scalar or vector that enters or leaves a stage. A matrix or an array has several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Port {
    /// The path by which the function reaches the value, such as `v.uv`. It is empty for a whole result.
    pub hlsl_name: String,
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    /// The semantic in upper case and with its index, such as `TEXCOORD0`.
    pub semantic: String,
    /// The location's number. None for a depth or a coverage mask.
    pub location: Option<u32>,
    #[serde(rename = "type")]
    pub ty: Type,
    /// Whether the port is a varying that takes its value from the first vertex of each triangle.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flat: bool,
    /// The `#if` condition on the switches under which the port exists. None means always.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Read {
    /// The name of one of the library's uniforms.
    #[serde(rename = "{language}_name")]
    pub target_name: String,
    pub stages: Vec<Stage>,
}

/// A complete shader for one stage of a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShaderFile {
    pub file: String,
    pub text: String,
    /// The byte at which each comment or declaration starts, with any empty line above it. The
    /// lines before the first must precede any macro's definition.
    pub starts: Vec<usize>,
}

impl Program {
    pub fn shader(&self, stage: Stage) -> &StageShader {
        match stage {
            Stage::Vertex => &self.vertex,
            Stage::Pixel => &self.pixel,
        }
    }
}

impl Library {
    /// Whether each part is one pass or variant of a Unity shader. Those may declare the same names,
    /// so no two can be included together.
    pub fn has_separate_parts(&self) -> bool {
        self.sources.first().is_some_and(|entry| entry.file.to_lowercase().ends_with(".shader"))
    }

    /// The uniforms that either stage of a program reads.
    pub fn resources_of<'l>(&'l self, program: &'l Program) -> impl Iterator<Item = &'l Uniform> {
        let files = [&program.vertex.file, &program.pixel.file];
        let holders = self.parts.iter().filter(|part| files.contains(&&Some(part.file.clone())));
        let names: Vec<&str> = holders.map(|part| &*part.name).chain([&*program.part]).collect();
        let parts = self.with_dependencies(&names);
        let is_read = move |read: &Read| {
            let namesakes = self.uniforms.iter().filter(|it| it.target_name == read.target_name);
            let mut visible =
                namesakes.clone().filter(|it| parts.iter().any(|part| part.name == it.part));
            visible.next().or(namesakes.into_iter().next())
        };
        program.resources.iter().filter_map(is_read)
    }
}

impl Translation {
    /// Each file but the registry, by name: the parts, then the complete shaders.
    pub fn files(&self) -> Vec<(&str, &String)> {
        let parts = self.library.parts.iter().zip(&self.texts);
        let parts = parts.map(|(part, text)| (part.file.as_str(), text));
        parts
            .chain(self.shaders.iter().map(|shader| (shader.file.as_str(), &shader.text)))
            .collect()
    }

    /// All the text that a compiler needs for one stage of a program. None if that is skipped.
    pub fn source_of(&self, program: &Program, stage: Stage) -> Option<String> {
        let file = program.shader(stage).file.as_ref()?;
        match self.shaders.iter().find(|shader| shader.file == *file) {
            Some(shader) => Some(shader.text.clone()),
            None => {
                Some(self.include(&[&self.library.parts.iter().find(|it| it.file == *file)?.name]))
            }
        }
    }
}
