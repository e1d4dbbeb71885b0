//! Makes a program of each pass of each technique.

use model::program::{OtherStage, Program, RenderState, Setting};

use super::entries::{EntryWriter, ShaderCall};
use super::{Edit, Effect, Globals, name_and_annotations, states};
use crate::naming::ProgramNames;
use crate::tokens::{self, Cursor, Result, Token, lone_number, spell};

/// Fills in the effect's programs, and returns the edits that add the functions which they imply.
pub fn read(globals: &Globals, stem: &str, effect: &mut Effect) -> Result<Vec<Edit>> {
    let (mut names, mut count) = (ProgramNames::default(), 0);
    let mut entries = EntryWriter::new(globals);
    for technique in &globals.techniques {
        let (mut body, mut index) = (technique.body, 0);
        if body.rest.is_empty() {
            effect.omitted.push(technique.keyword.refusal("this technique has no pass"));
        }
        while !body.rest.is_empty() {
            let keyword = body.expect("pass")?;
            count += 1;
            tokens::check_pass_count(count, keyword)?;
            let own_name = name_and_annotations(&mut body)?;
            let name = names.of_pass(technique.name.unwrap_or(stem), index, own_name);
            let pass = EffectPass::read(globals, body.group("{")?)?;
            match pass.calls(globals, keyword) {
                Ok(StageCalls { vertex, pixel, other_stages }) => effect.programs.push(Program {
                    vertex: match vertex {
                        Some(vertex) => entries.function(&vertex, &name, keyword)?,
                        None => entries.sprite_vertex(keyword),
                    },
                    pixel: entries.function(&pixel, &name, keyword)?,
                    name,
                    other_stages,
                    line: Some(keyword.line),
                    state: pass.state,
                    properties: globals.properties.clone(),
                    ..Program::default()
                }),
                Err(refusal) => effect.omitted.push(refusal),
            }
            body.eat(";");
            index += 1;
        }
    }
    effect.notes = entries.notes;
    Ok(entries.edits)
}

#[derive(Default)]
struct EffectPass<'t, 'a> {
    /// Each stage's name in lower case, such as `vertex`, and what is assigned to it.
    shaders: Vec<(String, &'t [Token<'a>])>,
    state: RenderState,
}

impl<'t, 'a> EffectPass<'t, 'a> {
    fn read(globals: &Globals<'t, 'a>, mut body: Cursor<'t, 'a>) -> Result<EffectPass<'t, 'a>> {
        let (mut pass, mut assigned) = (EffectPass::default(), RenderState::new());
        for statement in body.split(";")? {
            let mut cursor = Cursor::new(statement);
            let word = cursor.word("a render state")?.text.to_ascii_lowercase();
            let is_call = cursor.peek().is("(");
            let arguments = if is_call { cursor.group("(")?.split(",")? } else { Vec::new() };
            let stage = word.trim_start_matches("set").strip_suffix("shader").map(str::to_owned);
            match (stage, &arguments[..]) {
                (Some(stage), [shader, ..]) => pass.shaders.push((stage, shader)),
                (Some(stage), []) => {
                    cursor.expect("=")?;
                    pass.shaders.push((stage, cursor.rest));
                }
                (None, [[block], rest @ ..]) if word.ends_with("state") => {
                    pass.set_block(globals, *block)?;
                    if let ("setdepthstencilstate", [reference]) = (word.as_str(), rest) {
                        let number = lone_number(reference).map(Setting::Number);
                        let property = Setting::Property { property: spell(reference) };
                        pass.state.insert("stencilRef".to_owned(), number.unwrap_or(property));
                    }
                }
                (None, _) => states::assign(statement, &globals.variables, &mut assigned)?,
            }
        }
        states::share_blending(&mut assigned);
        pass.state.extend(assigned);
        Ok(pass)
    }

    /// Applies a `BlendState` or its like. `NULL` stands for the defaults.
    fn set_block(&mut self, globals: &Globals, name: Token) -> Result<()> {
        if is_null(&[name]) {
            return Ok(());
        }
        let unknown = || name.refusal(format!("no block of state is called `{}`", name.text));
        let mut block = *globals.state_blocks.get(name.text).ok_or_else(unknown)?;
        let assign = |statement| states::assign(statement, &globals.variables, &mut self.state);
        block.split(";")?.into_iter().try_for_each(assign)
    }

    /// The function that each stage calls. Fails for a valid pass that no program can be made of.
    fn calls(&self, globals: &Globals<'t, 'a>, keyword: Token) -> Result<StageCalls<'t, 'a>> {
        let call = |stage: &str| {
            let shader = self.shaders.iter().rfind(|(own, _)| own == stage);
            let shader = shader.map(|(_, shader)| *shader).filter(|shader| !is_null(shader));
            shader.map(|shader| call_of(globals, shader)).transpose()
        };
        let mut other_stages = Vec::new();
        for stage in OtherStage::ALL {
            other_stages.extend(call(stage.name())?.map(|call| (stage, call.name.text.to_owned())));
        }
        let Some(pixel) = call("pixel")? else {
            return Err(keyword.refusal("this pass has no pixel shader"));
        };
        Ok(StageCalls { vertex: call("vertex")?, pixel, other_stages })
    }
}

struct StageCalls<'t, 'a> {
    vertex: Option<ShaderCall<'t, 'a>>,
    pixel: ShaderCall<'t, 'a>,
    other_stages: Vec<(OtherStage, String)>,
}

fn is_null(value: &[Token]) -> bool {
    matches!(value, [] | [Token { text: "NULL" | "null" | "0", .. }])
}

/// Reads `compile vs_3_0 F(..)`, `CompileShader(vs_5_0, F(..))`, or a global that holds one of those.
fn call_of<'t, 'a>(
    globals: &Globals<'t, 'a>,
    shader: &'t [Token<'a>],
) -> Result<ShaderCall<'t, 'a>> {
    let global = |name: &Token| globals.shaders.get(name.text).copied();
    let bare = tokens::unbracketed(shader);
    let value = match bare {
        [name] => global(name),
        [name, open, index, _] if open.is("[") => {
            let list = global(name).and_then(|list| Cursor::new(list).group("{").ok());
            let list = list.and_then(|mut list| list.split(",").ok()).unwrap_or_default();
            lone_number(&[*index]).and_then(|index| list.get(index as usize).copied())
        }
        _ => None,
    };
    let mut cursor = Cursor::new(value.unwrap_or(bare));
    if cursor.eat("CompileShader") {
        cursor = cursor.group("(")?;
        cursor.until(&[","])?;
        cursor.take();
    } else if cursor.eat("compile") {
        cursor.take();
    } else {
        let message = format!("`{}` does not name one function of HLSL", spell(shader));
        let help = "write a technique for each function, as in `compile vs_3_0 Main()`";
        return Err(shader[0].refusal(message).with_help(help));
    }
    let name = cursor.word("a function's name")?;
    Ok(ShaderCall { name, arguments: cursor.group("(")?.split(",")? })
}
