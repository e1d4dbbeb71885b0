//! ShaderLab's nested blocks: `Shader`, `Category`, `SubShader` and `Pass`, and the code in them.

use model::program::{Property, RenderState};

use super::{Block, LabShader, Pass, SubShader, commands, properties, surface_shader};
use crate::naming::ProgramNames;
use crate::pragmas;
use crate::tokens::{self, Class, Cursor, Result, Token};

/// How deep `Category` blocks and those in them may nest. Each level is a call on the stack.
const SCOPE_LIMIT: usize = 16;

/// `stem` is the file's name without its ending, which names the programs.
pub fn parse(text: &str, stem: &str) -> Result<LabShader> {
    let tokens = tokens::tokenise(text);
    let mut parser = Parser { text, cursor: Cursor::new(&tokens), properties: vec![], passes: 0 };
    let keyword = parser.cursor.expect("Shader").map_err(|refusal| {
        refusal.with_help("a `.shader` file is read as Unity's ShaderLab; name plain HLSL `.hlsl`")
    })?;
    parser.cursor.quoted("the shader's name")?;
    let root = parser.scope(Tier::Shader, keyword, 0)?;
    if !parser.cursor.rest.is_empty() {
        return Err(parser.cursor.unexpected("the end of the file"));
    }
    let mut subshaders = Vec::new();
    root.collect_subshaders(&Inherited::default(), stem, &mut subshaders);
    if subshaders.is_empty() {
        return Err(keyword.refusal("this shader has no `SubShader`"));
    }
    Ok(LabShader { properties: parser.properties, subshaders })
}

/// The byte at which the file's opening comments end.
pub fn start_of_shader(text: &str) -> usize {
    <Class as logos::Logos>::lexer(text).spanned().next().map_or(0, |(_, span)| span.start)
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tier {
    #[default]
    Shader,
    Category,
    SubShader,
    Pass,
}

/// What one pair of braces holds. A command counts for the whole of it, wherever it stands.
#[derive(Default)]
struct Braces<'a> {
    level: Tier,
    keyword: Token<'a>,
    name: Option<&'a str>,
    state: RenderState,
    code: Option<Block>,
    includes: Vec<Block>,
    omitted: Vec<model::Refusal>,
    inner: Vec<Braces<'a>>,
}

#[derive(Clone, Default)]
struct Inherited {
    state: RenderState,
    includes: Vec<Block>,
}

impl Braces<'_> {
    fn within(&self, outer: &Inherited) -> Inherited {
        let mut own = outer.clone();
        own.state.extend(self.state.clone());
        own.includes.extend(self.includes.iter().cloned());
        own
    }

    fn collect_subshaders(&self, outer: &Inherited, stem: &str, found: &mut Vec<SubShader>) {
        let mut own = self.within(outer);
        if self.level != Tier::SubShader {
            return self.inner.iter().for_each(|inner| inner.collect_subshaders(&own, stem, found));
        }
        // Unity lets a pass use the include blocks of its neighbours.
        own.includes.extend(self.inner.iter().flat_map(|pass| pass.includes.iter().cloned()));
        own.includes.sort_by_key(|block| block.bytes.start);
        let (mut passes, mut omitted) = (Vec::new(), self.omitted.clone());
        let mut names = ProgramNames::default();
        for pass in &self.inner {
            omitted.extend(pass.omitted.iter().cloned());
            let Some(code) = pass.code.clone() else { continue };
            let includes = own.includes.iter().filter(|block| block.is_cg == code.is_cg);
            passes.push(Pass {
                name: names.of_pass(stem, passes.len(), pass.name),
                state: pass.within(&own).state,
                includes: includes.cloned().collect(),
                code,
            });
        }
        if passes.is_empty() && omitted.is_empty() {
            omitted.push(self.keyword.refusal("this `SubShader` has no pass"));
        }
        omitted.sort_by_key(|refusal| refusal.at);
        found.push(SubShader { line: self.keyword.line, passes, omitted });
    }
}

struct Parser<'t, 'a> {
    text: &'a str,
    cursor: Cursor<'t, 'a>,
    properties: Vec<Property>,
    /// How many passes have been read. A `SubShader` counts as one too.
    passes: usize,
}

impl<'a> Parser<'_, 'a> {
    fn scope(&mut self, level: Tier, keyword: Token<'a>, depth: usize) -> Result<Braces<'a>> {
        let open = self.cursor.expect("{")?;
        if depth == SCOPE_LIMIT {
            let message = format!("blocks nest deeper than the limit of {SCOPE_LIMIT}");
            return Err(open.refusal(message).with_kind(model::RefusalKind::Limit));
        }
        self.passes += usize::from(matches!(level, Tier::Pass | Tier::SubShader));
        tokens::check_pass_count(self.passes, keyword)?;
        let mut scope = Braces { level, keyword, ..Braces::default() };
        while !self.cursor.eat("}") {
            if self.cursor.rest.is_empty() {
                return Err(open.refusal("this `{` is never closed"));
            }
            self.statement(&mut scope, depth)?;
        }
        if level == Tier::Pass && scope.code.is_none() && scope.omitted.is_empty() {
            let refusal = keyword.refusal("this pass has no code: it is a fixed-function one");
            scope.omitted.push(refusal.with_help(super::GENERATED_CODE_HELP));
        }
        Ok(scope)
    }

    fn statement(&mut self, scope: &mut Braces<'a>, depth: usize) -> Result<()> {
        use Tier::{Category, Pass, Shader, SubShader};
        let word = self.cursor.word("a command")?;
        match (word.text.to_ascii_lowercase().as_str(), scope.level) {
            ("properties", Shader) => self.properties.extend(properties::block(&mut self.cursor)?),
            ("category", Shader | Category) => {
                scope.inner.push(self.scope(Category, word, depth + 1)?);
            }
            ("subshader", Shader | Category) => {
                scope.inner.push(self.scope(SubShader, word, depth + 1)?);
            }
            ("pass", SubShader) => scope.inner.push(self.scope(Pass, word, depth + 1)?),
            ("name", _) => scope.name = Some(self.cursor.quoted("a name")?),
            ("cginclude" | "hlslinclude", _) => scope.includes.push(self.code(word)?),
            ("cgprogram" | "hlslprogram", Pass) if scope.code.is_none() => {
                scope.code = Some(self.code(word)?);
            }
            ("cgprogram" | "hlslprogram", SubShader) => {
                let Block { bytes, first_line, .. } = self.code(word)?;
                let pragmas = pragmas::find(&self.text[bytes]);
                let surface = pragmas.iter().find(|pragma| pragma.name == "surface");
                let line = surface.map_or(first_line, |pragma| first_line + pragma.line - 1);
                scope.omitted.push(surface_shader(line));
            }
            ("glslinclude", _) => _ = self.code(word)?,
            ("glslprogram", SubShader | Pass) => {
                self.code(word)?;
                scope.omitted.push(word.refusal("this pass is written in GLSL, and not in HLSL"));
            }
            ("usepass", SubShader) => {
                let name = self.cursor.quoted("a pass's name")?;
                let refusal = word.refusal(format!("the pass \"{name}\" is in another shader"));
                scope.omitted.push(refusal.with_help("translate that shader's own file"));
            }
            ("grabpass", SubShader) => {
                self.cursor.group("{")?;
                let message = "a `GrabPass` has no code: the engine copies the screen";
                let help = "bind such a copy to the texture that it names";
                scope.omitted.push(word.refusal(message).with_help(help));
            }
            _ => commands::read(&mut self.cursor, word, &mut scope.state)?,
        }
        Ok(())
    }

    /// Takes the code after a word such as `CGPROGRAM`, and the word that ends it.
    fn code(&mut self, opener: Token) -> Result<Block> {
        let language = &opener.text[..opener.text.len() - "PROGRAM".len()];
        let end = format!("END{}", language.to_ascii_uppercase());
        while self.cursor.take().text != end {
            if self.cursor.rest.is_empty() {
                return Err(opener.refusal(format!("this block has no `{end}`")));
            }
        }
        let closer = self.cursor.last;
        Ok(Block {
            bytes: opener.end()..closer.start,
            first_line: opener.line,
            last_line: closer.line,
            is_cg: end == "ENDCG",
        })
    }
}
