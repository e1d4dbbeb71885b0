//! Reads an effect, as MonoGame, XNA and Effects11 write it, after the preprocessor.

mod annotations;
mod entries;
mod states;
mod techniques;

use std::collections::HashMap;
use std::ops::Range;

use model::Refusal;
use model::program::{Program, Property};

use crate::tokens::{self, Class, Cursor, Result, Token, line_ends};

#[derive(Debug, Default, PartialEq)]
pub struct Effect {
    /// The text without what only an effect may hold, and with the functions that its passes imply.
    pub hlsl: String,
    pub programs: Vec<Program>,
    /// The passes that give no program, and why.
    pub omitted: Vec<Refusal>,
    /// Notes on the defaults that were assumed, such as the vertex shader of a pass that sets none.
    pub notes: Vec<Refusal>,
}

/// `stem` is the file's name without its ending, which names a technique that has no name.
pub fn parse(text: &str, stem: &str) -> Result<Effect> {
    let all = tokens::tokenise(text);
    let code = tokens::lines(&all).filter(|line| line[0].text != "#");
    let code: Vec<Token> = code.flatten().copied().collect();
    let (mut cursor, mut globals) = (Cursor::new(&code), Globals::default());
    while !cursor.rest.is_empty() {
        globals.read(&mut cursor)?;
    }
    let mut effect = Effect::default();
    let mut edits = techniques::read(&globals, stem, &mut effect)?;
    edits.extend(globals.dropped.into_iter().map(|bytes| Edit { bytes, text: String::new() }));
    effect.hlsl = apply(text, edits);
    Ok(effect)
}

/// Text of one line that takes the place of some bytes.
struct Edit {
    bytes: Range<usize>,
    text: String,
}

/// Makes the edits, of which one may lie within bytes that another drops. Line ends and directives stay.
fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| (edit.bytes.start, edit.bytes.end));
    edits.push(Edit { bytes: text.len()..text.len(), text: String::new() });
    let (mut edited, mut cursor, mut dropped_up_to) = (String::new(), 0, 0_usize);
    for Edit { bytes, text: new } in edits {
        let kept_from = dropped_up_to.clamp(cursor, bytes.start);
        for (index, line) in text[cursor..kept_from].split_inclusive('\n').enumerate() {
            let is_directive = index > 0 && line.starts_with('#');
            edited += &if is_directive { line.to_owned() } else { line_ends(line) };
        }
        edited += &text[kept_from..bytes.start];
        edited += &new;
        (cursor, dropped_up_to) = (bytes.start, bytes.end.max(dropped_up_to));
    }
    edited
}

/// What an effect declares outside its functions.
#[derive(Default)]
struct Globals<'t, 'a> {
    techniques: Vec<Technique<'t, 'a>>,
    /// What stands between the braces of each `BlendState` and its like.
    state_blocks: HashMap<&'a str, Cursor<'t, 'a>>,
    /// The initialiser of each `VertexShader` and its like.
    shaders: HashMap<&'a str, &'t [Token<'a>]>,
    /// The head of each function, up to its body.
    functions: HashMap<&'a str, &'t [Token<'a>]>,
    /// The name of each variable.
    variables: Vec<&'a str>,
    properties: Vec<Property>,
    /// The bytes that are not HLSL.
    dropped: Vec<Range<usize>>,
}

struct Technique<'t, 'a> {
    keyword: Token<'a>,
    name: Option<&'a str>,
    body: Cursor<'t, 'a>,
}

const STAGES: [&str; 6] = ["Vertex", "Pixel", "Geometry", "Hull", "Domain", "Compute"];

impl<'t, 'a> Globals<'t, 'a> {
    /// Reads one declaration, or the edge of a block that holds more of them.
    fn read(&mut self, cursor: &mut Cursor<'t, 'a>) -> Result<()> {
        let first = cursor.peek();
        let is_shader = || STAGES.iter().any(|stage| first.is(&format!("{stage}Shader")));
        let declares = cursor.peek_at(1).class == Class::Word && !cursor.peek_at(2).is("(");
        if ["technique", "technique10", "technique11"].iter().any(|word| first.is(word)) {
            cursor.take();
            let name = name_and_annotations(cursor)?;
            self.techniques.push(Technique { keyword: first, name, body: cursor.group("{")? });
            cursor.eat(";");
        } else if first.is("fxgroup") {
            cursor.take();
            name_and_annotations(cursor)?;
            let mut inside = cursor.group("{")?;
            while inside.peek().text.to_ascii_lowercase().starts_with("technique") {
                self.read(&mut inside)?;
            }
            if !inside.rest.is_empty() {
                return Err(inside.unexpected("a technique"));
            }
        } else if declares
            && ["BlendState", "DepthStencilState", "RasterizerState"].contains(&first.text)
        {
            cursor.take();
            let name = name_and_annotations(cursor)?.unwrap_or_default();
            if cursor.peek().is("{") {
                self.state_blocks.insert(name, cursor.group("{")?);
            }
            cursor.until(&[";"])?;
        } else if declares && (is_shader() || first.text == "string") {
            let name = cursor.peek_at(1).text;
            cursor.until(&["=", ";"])?;
            cursor.eat("=");
            self.shaders.insert(name, cursor.until(&[";"])?);
            cursor.eat(";");
        } else {
            return self.hlsl(cursor);
        }
        self.dropped.push(first.start..cursor.last.end());
        Ok(())
    }

    fn hlsl(&mut self, cursor: &mut Cursor<'t, 'a>) -> Result<()> {
        let (start, mut property) = (cursor.rest, None);
        if ["cbuffer", "tbuffer", "namespace"].contains(&cursor.peek().text) {
            cursor.until(&["{", ";"])?;
            cursor.take();
            return Ok(());
        }
        // A function's name comes before the first bracket that no `:` or `=` has introduced.
        let (mut function, mut variable) = (None, None);
        let qualifiers = ["uniform", "const", "extern", "shared", "volatile", "precise"];
        let ty = start.iter().map(|it| it.text).find(|it| !qualifiers.contains(it)).unwrap_or("");
        loop {
            let (before, next) = (cursor.last, cursor.peek());
            if matches!(next.text, ":" | "=" | ";" | "[" | ",") && before.class == Class::Word {
                variable.get_or_insert(before.text);
            }
            match next.text {
                "" | ";" | "}" => {
                    cursor.take();
                    break;
                }
                "," => {
                    cursor.take();
                    self.variables.extend(variable.take());
                    self.properties.extend(property.take());
                }
                "<" if annotations::come_next(cursor) => {
                    let name = *variable.get_or_insert(before.text);
                    property = annotations::property(ty, name, cursor.group("<")?)?;
                    self.dropped.push(next.start..cursor.last.end());
                }
                // `: register(vs, c0)` places a value for one stage alone, which dxc cannot do.
                ":" if cursor.peek_at(1).is("register") && is_profile(cursor.peek_at(3).text) => {
                    cursor.take();
                    cursor.take();
                    cursor.group("(")?;
                    self.dropped.push(next.start..cursor.last.end());
                }
                "=" => {
                    cursor.take();
                    let value = cursor.until(&[";", ","])?;
                    property.iter_mut().for_each(|own| annotations::set_default(own, ty, value));
                }
                "{" => {
                    let head = &start[..start.len() - cursor.rest.len()];
                    cursor.group("{")?;
                    if let Some(name) = function {
                        self.functions.insert(name, head);
                        return Ok(());
                    }
                }
                open @ ("(" | "[") => {
                    function =
                        function.or((open == "(" && variable.is_none()).then_some(before.text));
                    cursor.group(open)?;
                }
                _ => _ = cursor.take(),
            }
        }
        self.variables.extend(variable);
        self.properties.extend(property);
        Ok(())
    }
}

fn is_profile(word: &str) -> bool {
    matches!(word.split('_').next(), Some("vs" | "ps"))
}

/// Takes what may stand between a keyword such as `pass` and its braces, and returns the name.
fn name_and_annotations<'a>(cursor: &mut Cursor<'_, 'a>) -> Result<Option<&'a str>> {
    let name = (cursor.peek().class == Class::Word).then(|| cursor.take().text);
    if cursor.peek().is("<") {
        cursor.group("<")?;
    }
    Ok(name)
}
