//! ShaderLab's commands, such as `Blend One One`, as render state.

use model::program::{RenderState, Setting};

use crate::state::{self, COMPARISON, CULL_MODE, FACTOR, OPERATION, STENCIL_OPERATION, ValueKind};
use crate::tokens::{Class, Cursor, Result, Token};

/// Reads the arguments of `command`, which has been taken.
pub fn read(cursor: &mut Cursor, command: Token, state: &mut RenderState) -> Result<()> {
    let mut reader = Commands { cursor, state };
    match command.text.to_ascii_lowercase().as_str() {
        "cull" => reader.set("cullMode", CULL_MODE),
        "zwrite" => reader.set("depthWrite", ValueKind::Flag),
        "ztest" => reader.set("depthCompare", COMPARISON),
        "zclip" => reader.set("depthClip", ValueKind::Flag),
        "alphatomask" => reader.set("alphaToCoverage", ValueKind::Flag),
        "conservative" => reader.set("conservative", ValueKind::Flag),
        "offset" => {
            reader.set("depthBiasSlopeScale", ValueKind::Number)?;
            reader.cursor.expect(",")?;
            reader.set("depthBias", ValueKind::Number)
        }
        "colormask" => {
            let mask = reader.value(ValueKind::Channels)?;
            let key = state::for_target("colorMask", reader.target());
            reader.state.insert(key, mask);
            Ok(())
        }
        "blend" => reader.blend(),
        "blendop" => {
            let target = reader.target();
            reader.colour_then_alpha(&["blendOp"], OPERATION, target)
        }
        "stencil" => reader.stencil(),
        "tags" => reader.tags(),
        _ => skip(cursor, command),
    }
}

struct Commands<'r, 't, 'a> {
    cursor: &'r mut Cursor<'t, 'a>,
    state: &'r mut RenderState,
}

impl Commands<'_, '_, '_> {
    fn value(&mut self, kind: ValueKind) -> Result<Setting> {
        if self.cursor.eat("[") {
            let property = self.cursor.word("a property's name")?.text.to_owned();
            self.cursor.expect("]")?;
            return Ok(Setting::Property { property });
        }
        if matches!(kind, ValueKind::Number) {
            return self.cursor.number().map(Setting::Number);
        }
        let value = kind.read(self.cursor.peek().text).filter(|_| !self.cursor.rest.is_empty());
        let wanted = || format!("a value that the targets have after `{}`", self.cursor.last.text);
        let value = value.ok_or_else(|| self.cursor.unexpected(&wanted()))?;
        self.cursor.take();
        Ok(value)
    }

    fn set(&mut self, key: &str, kind: ValueKind) -> Result<()> {
        let value = self.value(kind)?;
        self.state.insert(key.to_owned(), value);
        Ok(())
    }

    /// The number of a render target, if one comes next.
    fn target(&mut self) -> Option<f64> {
        self.cursor.peek().number().inspect(|_| _ = self.cursor.take())
    }

    fn blend(&mut self) -> Result<()> {
        let target = self.target();
        let is_on = !self.cursor.eat("Off");
        self.state.insert(state::for_target("blend", target), Setting::Flag(is_on));
        if is_on {
            self.colour_then_alpha(&["blendSrc", "blendDst"], FACTOR, target)?;
        }
        Ok(())
    }

    /// Reads a value for each key. Alpha has the same values, unless others follow a comma.
    fn colour_then_alpha(
        &mut self,
        keys: &[&str],
        kind: ValueKind,
        target: Option<f64>,
    ) -> Result<()> {
        let mut values = Vec::new();
        for channel in ["Color", "Alpha"] {
            if values.is_empty() || self.cursor.eat(",") {
                values = keys.iter().map(|_| self.value(kind)).collect::<Result<_>>()?;
            }
            for (key, value) in keys.iter().zip(&values) {
                self.state
                    .insert(state::for_target(&format!("{key}{channel}"), target), value.clone());
            }
        }
        Ok(())
    }

    fn stencil(&mut self) -> Result<()> {
        self.cursor.expect("{")?;
        self.state.insert("stencil".to_owned(), Setting::Flag(true));
        while !self.cursor.eat("}") {
            let word = self.cursor.word("a stencil setting")?;
            let name = word.text.to_ascii_lowercase();
            let front = name.strip_suffix("front").map(|stem| (stem, "Front"));
            let back = name.strip_suffix("back").map(|stem| (stem, "Back"));
            let (stem, face) = front.or(back).unwrap_or((&name, ""));
            let (key, kind) = match stem {
                "ref" => ("Ref", ValueKind::Number),
                "readmask" => ("ReadMask", ValueKind::Number),
                "writemask" => ("WriteMask", ValueKind::Number),
                "comp" => ("Compare", COMPARISON),
                "pass" => ("Pass", STENCIL_OPERATION),
                "fail" => ("Fail", STENCIL_OPERATION),
                "zfail" => ("DepthFail", STENCIL_OPERATION),
                _ => return Err(word.refusal(format!("`{}` is not a stencil setting", word.text))),
            };
            self.set(&format!("stencil{key}{face}"), kind)?;
        }
        Ok(())
    }

    fn tags(&mut self) -> Result<()> {
        self.cursor.expect("{")?;
        while !self.cursor.eat("}") {
            let name = self.cursor.quoted("a tag's name")?;
            self.cursor.expect("=")?;
            let value = self.cursor.quoted("a tag's value")?;
            if name.eq_ignore_ascii_case("Queue") {
                let unknown = || self.cursor.last.refusal(format!("\"{value}\" is not a queue"));
                self.state
                    .insert("queue".into(), Setting::Number(queue(value).ok_or_else(unknown)?));
            } else {
                let name = if name.eq_ignore_ascii_case("LightMode") { "LightMode" } else { name };
                self.state.insert(format!("tag.{name}"), Setting::Word(value.to_owned()));
            }
            self.cursor.eat(",");
        }
        Ok(())
    }
}

/// The number of a queue such as `Transparent+1`.
fn queue(text: &str) -> Option<f64> {
    let text = text.replace(' ', "").to_ascii_lowercase();
    let (name, offset) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let base = match name {
        "background" => 1000,
        "geometry" | "opaque" => 2000,
        "alphatest" => 2450,
        "transparent" => 3000,
        "overlay" => 4000,
        number => number.parse::<i32>().ok()?,
    };
    let offset = if offset.is_empty() { 0 } else { offset.parse::<i32>().ok()? };
    Some(f64::from(base) + f64::from(offset))
}

/// Passes over a command that is for the editor, or that a pass with code ignores.
fn skip(cursor: &mut Cursor, command: Token) -> Result<()> {
    let argument = |cursor: &mut Cursor| match cursor.peek().text {
        open @ ("{" | "[" | "(") => cursor.group(open).map(drop),
        _ if cursor.peek().class == Class::Mark => cursor.number().map(drop),
        _ => Ok(_ = cursor.take()),
    };
    let count = match command.text.to_ascii_lowercase().as_str() {
        "lod"
        | "fallback"
        | "customeditor"
        | "packagerequirements"
        | "fog"
        | "lighting"
        | "material"
        | "color"
        | "colormaterial"
        | "separatespecular"
        | "bindchannels" => 1,
        "customeditorforrenderpipeline" | "settexture" => 2,
        "alphatest" if cursor.peek().is("off") => 1,
        "alphatest" => 2,
        "dependency" => {
            cursor.quoted("a dependency's name")?;
            cursor.expect("=")?;
            1
        }
        _ => {
            let message = format!("`{}` is not a command that can stand here", command.text);
            return Err(command.refusal(message));
        }
    };
    (0..count).try_for_each(|_| argument(cursor))
}
