//! Writes the entry points that a pass implies, so that every program is a plain pair of functions.

use std::collections::HashMap;

use model::Refusal;

use super::{Edit, Globals};
use crate::tokens::{Class, Cursor, Result, Token, spell};

/// What a pass compiles, such as `Shade(3, true)`.
pub struct ShaderCall<'t, 'a> {
    pub name: Token<'a>,
    /// The argument for each `uniform` parameter of the function.
    pub arguments: Vec<&'t [Token<'a>]>,
}

pub struct EntryWriter<'g, 't, 'a> {
    globals: &'g Globals<'t, 'a>,
    pub edits: Vec<Edit>,
    pub notes: Vec<Refusal>,
    /// The function that was written for each call, by the call's text.
    written: HashMap<String, String>,
}

const SPRITE_NOTE: &str = "this pass has no vertex shader, so it gets the one of SpriteBatch, \
                           which multiplies the position by `MatrixTransform`";

impl<'g, 't, 'a> EntryWriter<'g, 't, 'a> {
    pub fn new(globals: &'g Globals<'t, 'a>) -> Self {
        EntryWriter { globals, edits: Vec::new(), notes: Vec::new(), written: HashMap::new() }
    }

    /// The entry point for a call. Where the function has `uniform` parameters, that is a new one,
    /// which takes the others and passes the call's arguments on.
    pub fn function(&mut self, call: &ShaderCall, program: &str, pass: Token) -> Result<String> {
        let name = call.name.text;
        let unknown = || call.name.refusal(format!("this effect has no function called `{name}`"));
        let head = self.globals.functions.get(name).ok_or_else(unknown)?;
        let mut cursor = Cursor::new(head);
        // Attributes such as `[earlydepthstencil]` go to the new function with the return type.
        let before = cursor.until(&["("])?;
        let result = spell(&before[..before.len().saturating_sub(1)]);
        let (mut given, mut kept, mut passed) = (call.arguments.iter(), Vec::new(), Vec::new());
        let mut own_names = Vec::new();
        let parameters = cursor.group("(")?.split(",")?;
        for &parameter in &parameters {
            let declarator = Cursor::new(parameter).until(&[":", "=", "["])?;
            if declarator.iter().all(|token| token.text != "uniform") {
                kept.push(spell(parameter));
                let own = declarator.iter().rfind(|token| token.class == Class::Word);
                own_names.extend(own);
                passed.extend(own.map(std::slice::from_ref));
                continue;
            }
            let default = parameter.iter().position(|token| token.is("="));
            let value = given.next().copied().or(default.map(|equals| &parameter[equals + 1..]));
            let lacking =
                || call.name.refusal(format!("`{name}` needs a value for `{}`", spell(declarator)));
            passed.push(value.ok_or_else(lacking)?);
        }
        if given.next().is_some() {
            let message =
                format!("`{name}` has fewer `uniform` parameters than it is given values");
            return Err(call.name.refusal(message));
        }
        if kept.len() == parameters.len() {
            return Ok(name.to_owned());
        }
        let passed = Vec::from_iter(passed.iter().map(|value| spell_among(value, &own_names)));
        let body = format!("{name}({})", passed.join(", "));
        let verb = if result.ends_with("void") { "" } else { "return " };
        let (kept, semantic) = (kept.join(", "), spell(cursor.rest));
        let wanted = format!("{name}_{}", model::source::words(program).collect::<String>());
        Ok(self.write(body.clone(), wanted, pass, |own| {
            format!("{result} {own}({kept}) {semantic} {{ {verb}{body}; }}")
        }))
    }

    /// MonoGame and XNA keep the sprite batch's vertex shader where a pass sets none.
    pub fn sprite_vertex(&mut self, pass: Token) -> String {
        self.notes.push(pass.refusal(SPRITE_NOTE));
        let is_declared = self.globals.variables.contains(&"MatrixTransform");
        let matrix = if is_declared { "" } else { "float4x4 MatrixTransform; " };
        self.write(String::new(), "SpriteVertexShader".to_owned(), pass, |own| {
            format!(
                "{matrix}void {own}(float4 position : POSITION0, inout float4 color : COLOR0, \
                 inout float2 texCoord : TEXCOORD0, out float4 projected : SV_Position) \
                 {{ projected = mul(position, MatrixTransform); }}"
            )
        })
    }

    /// Adds a function on the line of the pass, unless there is one for that key, and returns its name.
    fn write(
        &mut self,
        key: String,
        mut name: String,
        pass: Token,
        text: impl Fn(&str) -> String,
    ) -> String {
        if let Some(known) = self.written.get(&key) {
            return known.clone();
        }
        while self.globals.functions.contains_key(name.as_str())
            || self.written.values().any(|known| *known == name)
        {
            name.push('_');
        }
        self.edits.push(Edit { bytes: pass.start..pass.end(), text: text(&name) });
        self.written.insert(key, name.clone());
        name
    }
}

/// Spells an argument so that no parameter hides a global in it: `PS(color)` may pass `::color`.
fn spell_among(value: &[Token], parameters: &[Token]) -> String {
    let mut tokens: Vec<Token> = Vec::new();
    for &token in value {
        let is_bare = tokens.last().is_none_or(|last| !last.is(".") && !last.is("::"));
        let hides = |own: &Token| is_bare && own.text == token.text && own.start != token.start;
        tokens.extend(parameters.iter().any(hides).then_some(Token { text: " ::", ..token }));
        tokens.push(token);
    }
    spell(&tokens)
}
