//! Reads Unity's `.shader` files: the properties, and each pass with its code and render state.

mod blocks;
mod commands;
mod properties;

use std::ops::Range;

use model::Refusal;
use model::program::{OtherStage, Program, Property, RenderState, Setting};
use model::source::Position;

use crate::pragmas::Pragma;
use crate::tokens::{Result, line_ends};

pub use blocks::parse;

pub const GENERATED_CODE_HELP: &str =
    "select it in Unity, press \"Show generated code\" in the Inspector, and translate that file";

#[derive(Debug, PartialEq)]
pub struct LabShader {
    pub properties: Vec<Property>,
    /// The `SubShader` blocks, in the order in which Unity tries them.
    pub subshaders: Vec<SubShader>,
}

#[derive(Debug, Default, PartialEq)]
pub struct SubShader {
    pub line: u32,
    pub passes: Vec<Pass>,
    /// What it draws without a vertex and a fragment function of its own, such as a `UsePass`.
    pub omitted: Vec<Refusal>,
}

#[derive(Debug, PartialEq)]
pub struct Pass {
    /// The name of the pass's program.
    pub name: String,
    /// The render state, including what the pass inherits from the blocks around it. A tag has the
    /// key `tag.NAME`.
    pub state: RenderState,
    pub code: Block,
    /// The `CGINCLUDE` or `HLSLINCLUDE` blocks that come before its code, in the file's order.
    pub includes: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    /// The bytes between the opening word, such as `CGPROGRAM`, and the closing word.
    pub bytes: Range<usize>,
    /// The lines of the opening word and of the closing word.
    pub first_line: u32,
    pub last_line: u32,
    /// Whether the block's opening word starts with `CG`, in which case Unity includes its basic
    /// headers unasked.
    pub is_cg: bool,
}

impl Pass {
    /// The file with nothing left but this pass's HLSL, on its own lines, and the opening comment.
    pub fn excerpt(&self, file: &str) -> String {
        let mut blocks: Vec<&Block> = self.includes.iter().chain([&self.code]).collect();
        blocks.sort_by_key(|block| block.bytes.start);
        let mut cursor = blocks::start_of_shader(file);
        let mut text = file[..cursor].to_owned();
        for Block { bytes, .. } in blocks {
            text += &line_ends(&file[cursor..bytes.start]);
            text += &without_pragmas_comments(&file[bytes.clone()]);
            cursor = bytes.end;
        }
        text + "\n"
    }

    /// The macro by which Unity tells code what its pass is for, such as `UNITY_PASS_FORWARDBASE`.
    pub fn purpose_macro(&self) -> Option<String> {
        let known = "FORWARDBASE FORWARDADD DEFERRED SHADOWCASTER META PREPASSBASE PREPASSFINAL";
        let Setting::Word(mode) = self.state.get("tag.LightMode")? else { return None };
        let mode = known.split(' ').find(|known| known.eq_ignore_ascii_case(mode))?;
        Some(format!("UNITY_PASS_{mode}"))
    }

    /// Whether the engine runs the pass only for shadows, depth, baking or another kind of renderer.
    pub fn is_auxiliary(&self) -> bool {
        let modes = "ShadowCaster ShadowCollector Meta Deferred PrepassBase PrepassFinal MotionVectors \
                     XRMotionVectors DepthOnly DepthNormals DepthNormalsOnly DepthForwardOnly GBuffer \
                     UniversalGBuffer Universal2D SceneSelectionPass Picking ScenePickingPass";
        matches!(self.state.get("tag.LightMode"), Some(Setting::Word(mode))
            if modes.split(' ').any(|known| known.eq_ignore_ascii_case(mode)))
    }

    /// The pass's program. `pragmas` come from its excerpt and from each `#include_with_pragmas` file.
    pub fn program(&self, shader: &LabShader, pragmas: &[Pragma]) -> Result<Program> {
        let named = |name: &str| pragmas.iter().rfind(|pragma| pragma.name == name);
        let refusal = |line, message: &str| Refusal::new(message, Position { file: 0, line }, "");
        if let Some(pragma) = named("surface") {
            return Err(surface_shader(pragma.line));
        }
        let function = |stage: &str| {
            let name = named(stage).and_then(|pragma| pragma.arguments.first()).cloned();
            let message = format!("this pass has no `#pragma {stage}` that names a function");
            name.ok_or_else(|| refusal(self.code.first_line, &message))
        };
        let other = |stage: OtherStage| Some((stage, function(stage.name()).ok()?));
        let pointed_at = OtherStage::ALL.iter().find_map(|it| named(it.name())).or(named("vertex"));
        Ok(Program {
            name: self.name.clone(),
            vertex: function("vertex")?,
            pixel: function("fragment")?,
            other_stages: OtherStage::ALL.into_iter().filter_map(other).collect(),
            line: pointed_at.map(|pragma| pragma.line),
            state: self.state.clone(),
            properties: shader.properties.clone(),
            ..Program::default()
        })
    }
}

/// Blanks the comments right above each pragma, which would otherwise head the translation.
fn without_pragmas_comments(code: &str) -> String {
    let (mut lines, mut is_above_pragma) = (Vec::new(), false);
    for line in code.split_inclusive('\n').rev() {
        is_above_pragma &= line.trim_start().starts_with("//") && !line.contains("*/");
        lines.push(if is_above_pragma { "\n" } else { line });
        is_above_pragma |= line.trim_start().starts_with("#pragma");
    }
    lines.into_iter().rev().collect()
}

fn surface_shader(line: u32) -> Refusal {
    let message = format!("Unity writes the passes of a surface shader: {GENERATED_CODE_HELP}");
    Refusal::new(message, Position { file: 0, line }, "surface")
}
