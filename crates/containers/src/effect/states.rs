//! An effect's assignments, such as `ZEnable = false`, as render state.

use model::program::{RenderState, Setting};

use crate::state::{self, COMPARISON, CULL_MODE, FACTOR, OPERATION, STENCIL_OPERATION, ValueKind};
use crate::tokens::{Cursor, Result, Token, lone_number, spell, unbracketed};

/// Each setting's names in Direct3D 9 and 11, and its key.
const SETTINGS: [(&str, &str, ValueKind); 34] = [
    ("AlphaBlendEnable BlendEnable", "blend", ValueKind::Flag),
    ("SrcBlend", "blendSrcColor", FACTOR),
    ("DestBlend", "blendDstColor", FACTOR),
    ("BlendOp", "blendOpColor", OPERATION),
    ("SrcBlendAlpha", "blendSrcAlpha", FACTOR),
    ("DestBlendAlpha", "blendDstAlpha", FACTOR),
    ("BlendOpAlpha", "blendOpAlpha", OPERATION),
    ("ColorWriteEnable RenderTargetWriteMask", "colorMask", ValueKind::Channels),
    ("AlphaToCoverageEnable", "alphaToCoverage", ValueKind::Flag),
    ("CullMode", "cullMode", CULL_MODE),
    ("FrontCounterClockwise", "frontCounterClockwise", ValueKind::Flag),
    ("ZEnable DepthEnable", "depthTest", ValueKind::Flag),
    ("ZWriteEnable DepthWriteMask", "depthWrite", ValueKind::Flag),
    ("ZFunc DepthFunc", "depthCompare", COMPARISON),
    ("DepthClipEnable", "depthClip", ValueKind::Flag),
    ("DepthBias", "depthBias", ValueKind::Number),
    ("SlopeScaleDepthBias SlopeScaledDepthBias", "depthBiasSlopeScale", ValueKind::Number),
    ("StencilEnable", "stencil", ValueKind::Flag),
    ("StencilRef", "stencilRef", ValueKind::Number),
    ("StencilMask StencilReadMask", "stencilReadMask", ValueKind::Number),
    ("StencilWriteMask", "stencilWriteMask", ValueKind::Number),
    ("StencilFunc", "stencilCompare", COMPARISON),
    ("StencilPass", "stencilPass", STENCIL_OPERATION),
    ("StencilFail", "stencilFail", STENCIL_OPERATION),
    ("StencilZFail", "stencilDepthFail", STENCIL_OPERATION),
    ("FrontFaceStencilFunc", "stencilCompareFront", COMPARISON),
    ("FrontFaceStencilPass", "stencilPassFront", STENCIL_OPERATION),
    ("FrontFaceStencilFail", "stencilFailFront", STENCIL_OPERATION),
    ("FrontFaceStencilDepthFail", "stencilDepthFailFront", STENCIL_OPERATION),
    ("BackFaceStencilFunc CCW_StencilFunc", "stencilCompareBack", COMPARISON),
    ("BackFaceStencilPass CCW_StencilPass", "stencilPassBack", STENCIL_OPERATION),
    ("BackFaceStencilFail CCW_StencilFail", "stencilFailBack", STENCIL_OPERATION),
    ("BackFaceStencilDepthFail CCW_StencilZFail", "stencilDepthFailBack", STENCIL_OPERATION),
    ("SeparateAlphaBlendEnable", SEPARATE_ALPHA, ValueKind::Flag),
];
const SEPARATE_ALPHA: &str = "separateAlpha";

/// Reads `Name = value` or `Name[1] = value`. A setting that has no key keeps its own name and text,
/// after `effect.`, for the host to apply.
pub fn assign(statement: &[Token], variables: &[&str], state: &mut RenderState) -> Result<()> {
    let mut cursor = Cursor::new(statement);
    let name = cursor.word("a render state")?;
    let target = cursor.peek().is("[").then(|| cursor.group("[")?.number()).transpose()?;
    cursor.expect("=")?;
    let value = unbracketed(cursor.rest);
    let known = SETTINGS.iter().find(|(names, ..)| names.split(' ').any(|known| name.is(known)));
    let Some(&(_, key, kind)) = known else {
        let key = state::for_target(&format!("effect.{}", name.text), target);
        state.insert(key, Setting::Word(spell(value)));
        return Ok(());
    };
    let property = || match value {
        [word] if variables.contains(&word.text) => {
            Some(Setting::Property { property: word.text.to_owned() })
        }
        _ => None,
    };
    let unknown = || name.refusal(format!("`{}` cannot be `{}`", name.text, spell(value)));
    let setting = read(kind, value).or_else(property).ok_or_else(unknown)?;
    state.insert(state::for_target(key, target.filter(|&target| target != 0.0)), setting);
    Ok(())
}

fn read(kind: ValueKind, value: &[Token]) -> Option<Setting> {
    match (kind, value) {
        (ValueKind::Number, _) => lone_number(value).map(Setting::Number),
        (ValueKind::Channels, _) if let Some(bits) = lone_number(value) => {
            Some(state::channels(|index, _| bits as u32 >> index & 1 == 1))
        }
        (ValueKind::Channels, _) => {
            let words = value.iter().filter(|token| !token.is("|"));
            let masks: Vec<Setting> =
                words.map(|word| kind.read(word.text)).collect::<Option<_>>()?;
            let has =
                |mask: &Setting, letter| matches!(mask, Setting::Word(own) if own.contains(letter));
            Some(state::channels(|_, letter| masks.iter().any(|mask| has(mask, letter))))
        }
        (_, [word]) => kind.read(word.text),
        _ => None,
    }
}

/// Direct3D 9 blends alpha as it does colour, unless the pass separates the two.
pub fn share_blending(state: &mut RenderState) {
    if state.remove(SEPARATE_ALPHA) == Some(Setting::Flag(true)) {
        return;
    }
    for stem in ["blendSrc", "blendDst", "blendOp"] {
        if let Some(colour) = state.get(&format!("{stem}Color")).cloned() {
            state.entry(format!("{stem}Alpha")).or_insert(colour);
        }
    }
}
