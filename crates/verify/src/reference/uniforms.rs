//! Makes the library's uniforms inputs. Each keeps its declaration under another name, and a static
//! takes its place.

use model::Type;
use registry::Uniform;

use crate::harness::Texts;
use crate::tokens::{Token, TokenKind, edited, tokens, unqualified};

/// A uniform's own declaration is renamed to this, followed by its name.
pub const MOVED: &str = "$moved_";

/// Returns the name that a variable of the SPIR-V has in the library, without its namespaces.
pub fn original_name<'n>(name: &'n str, texts: &Texts) -> &'n str {
    let name = unqualified(name);
    name.strip_prefix(&texts.named(MOVED)).unwrap_or(name)
}

/// Declares, before the library, the function that gives each uniform its value, and defines it after the
/// library. `body` writes its statements.
pub fn add_loaders(
    texts: &Texts,
    [before, after]: [&mut String; 2],
    body: impl Fn(&Uniform) -> String,
) {
    for (index, uniform) in texts.job.library().uniforms.iter().enumerate() {
        *before += &format!("bool $load{index}();\n");
        *after += &format!("bool $load{index}() {{\n{}return true;\n}}\n", body(uniform));
    }
}

pub fn as_statics(hlsl: &str, uniforms: &[Uniform], prefix: &str) -> String {
    let (tokens, mut edits) = (tokens(hlsl), Vec::new());
    let globals = globals(&tokens);
    for (index, uniform) in uniforms.iter().enumerate() {
        let Some(global) = globals.iter().find(|global| global.name == uniform.hlsl_name) else {
            continue;
        };
        if matches!(uniform.ty, Type::Opaque(_)) || uniform.memory.is_some() {
            continue;
        }
        let Token { text: name, span, .. } = &tokens[global.at];
        let moved = format!("{MOVED}{name}").replace('$', prefix);
        let holds_textures =
            uniforms.iter().any(|it| it.hlsl_name.starts_with(&format!("{}.", uniform.hlsl_name)));
        let first = if holds_textures { format!(" = {moved}") } else { String::new() };
        let ty =
            uniform.hlsl_type.strip_prefix("ConstantBuffer<").and_then(|it| it.strip_suffix('>'));
        let (ty, dimensions) =
            (ty.unwrap_or(&uniform.hlsl_type), dimensions(&tokens[global.at + 1..]));
        // The uniform is loaded here, before any later static is computed from it.
        let loaded = format!("static bool {prefix}loaded{index} = {prefix}load{index}();");
        let end = tokens[global.end].span.end;
        // The registry has a name of ours for a struct that has none.
        if let Some(open) = nameless_struct(&tokens[..global.at]) {
            edits.push((open.span.start..open.span.start, format!(" {ty} ")));
        }
        edits.push((span.clone(), moved));
        edits.push((end..end, format!(" static {ty} {name}{dimensions}{first}; {loaded}")));
    }
    edited(hlsl, edits)
}

/// Returns the `{` of the `struct { ... }` that the tokens end with.
fn nameless_struct<'t, 's>(tokens: &'t [Token<'s>]) -> Option<&'t Token<'s>> {
    let mut depth = 0;
    let open = tokens.iter().rposition(|token| {
        depth += i32::from(token.text == "}") - i32::from(token.text == "{");
        depth <= 0
    })?;
    (tokens[open].text == "{" && tokens[..open].last()?.text == "struct").then(|| &tokens[open])
}

fn dimensions(after_name: &[Token]) -> String {
    let (mut text, mut depth) = (String::new(), 0);
    for token in after_name {
        match token.text {
            "[" => depth += 1,
            "]" => depth -= 1,
            _ if depth == 0 => break,
            _ => {}
        }
        text += token.text;
    }
    text
}

/// A name that may be a global variable's, where it is declared.
struct GlobalName {
    /// The name with its namespaces.
    name: String,
    at: usize,
    /// The index of the token that ends the global's declaration, or its `cbuffer`.
    end: usize,
}

fn opens_annotations(tokens: &[Token]) -> bool {
    // An annotation is a name, after its type if it has one, and then `=`.
    let words = tokens[1..].iter().take_while(|token| token.kind == TokenKind::Word).count();
    words > 0 && tokens.get(1 + words).is_some_and(|token| token.text == "=")
}

fn globals(tokens: &[Token]) -> Vec<GlobalName> {
    let (mut found, mut open): (Vec<GlobalName>, Vec<(String, usize)>) = Default::default();
    let (mut namespaces, mut head, mut depth, mut is_in_buffer) = (Vec::new(), 0, 0usize, false);
    for (at, token) in tokens.iter().enumerate() {
        let has = |word: &str| tokens[head..at].iter().any(|token| token.text == word);
        match token.text {
            "{" if depth == 0 && has("namespace") => {
                let name = tokens[at - 1].text;
                let scope = if name == "namespace" { String::new() } else { format!("{name}::") };
                namespaces.push(scope);
            }
            "{" if depth == 0 && (has("cbuffer") || has("tbuffer")) => {
                open.retain(|&(_, declared)| declared < head);
                is_in_buffer = true;
            }
            // An effect's annotations, `< string label = "Gain"; >`, have semicolons of their own.
            "<" if depth == 0 && opens_annotations(&tokens[at..]) && !has("template") => depth += 1,
            ">" if depth == 1 && tokens[at - 1].text == ";" => {
                depth = 0;
                continue;
            }
            "{" | "(" | "[" => depth += 1,
            "}" if depth == 0 && is_in_buffer => is_in_buffer = false,
            "}" if depth == 0 => _ = namespaces.pop(),
            "}" | ")" | "]" => {
                depth = depth.saturating_sub(1);
                // What follows a body or a list of values starts no namespace and no buffer.
                head = if depth == 0 && token.text == "}" { at } else { head };
                continue;
            }
            ";" if depth == 0 => {}
            name => {
                let follows = tokens.get(at + 1).map_or("", |next| next.text);
                let is_scope =
                    follows == ":" && tokens.get(at + 2).is_some_and(|it| it.text == ":");
                let is_declared = [";", ",", "[", ":", "=", "<"].contains(&follows) && !is_scope;
                if depth == 0 && token.kind == TokenKind::Word && is_declared {
                    open.push((namespaces.concat() + name, at));
                }
                continue;
            }
        }
        if depth == 0 {
            head = at + 1;
            if !is_in_buffer {
                let end = at;
                found.extend(open.drain(..).map(|(name, at)| GlobalName { name, at, end }));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_global_is_found_where_it_is_declared() {
        let text = "struct S { float a; }; float f(float a) { float b; return a; }
                    namespace n { cbuffer C : register(b0) { float a[2]; float4 b : packoffset(c2); } }
                    float b = 1, c;";
        let tokens = tokens(text);
        let found = globals(&tokens);
        let found: Vec<_> = found.iter().map(|it| (&*it.name, tokens[it.end].text)).collect();
        assert_eq!(found, [("n::a", "}"), ("n::b", "}"), ("b", ";"), ("c", ";")]);
    }
}
