//! Gives a pixel function's outputs the semantics that dxc knows, in place of Direct3D 9's.

use std::ops::Range;

use model::semantic::Semantic;

use crate::tokens::{Token, TokenKind, edited, tokens};

type Edits = Vec<(Range<usize>, String)>;

/// `COLOR` and `DEPTH` change in the function's result, in its `out` parameters and in their structs.
/// An `inout` parameter becomes two, because as an input it keeps its semantic.
pub fn with_system_outputs(hlsl: &str, entry: &str, prefix: &str) -> String {
    let (tokens, mut edits) = (tokens(hlsl), Edits::new());
    let Some((name, close, body)) = definition(&tokens, entry) else { return hlsl.to_owned() };
    rename(&tokens, name - 1..name, &mut edits);
    rename(&tokens, close..body, &mut edits);
    let mut start = name + 2;
    for parameter in tokens[start..close].split(|token| token.text == ",") {
        let (range, before) = (start..start + parameter.len(), edits.len());
        start = range.end + 1;
        let Some(direction) = parameter.iter().find(|it| ["out", "inout"].contains(&it.text))
        else {
            continue;
        };
        rename(&tokens, range, &mut edits);
        if let [.., ty, name, _, semantic] = parameter
            && direction.text == "inout"
            && edits.len() > before
        {
            let (ty, name, semantic, end) =
                (ty.text, name.text, semantic.text, tokens[body].span.end);
            edits.push((direction.span.clone(), format!("{ty} {prefix}{name} : {semantic}, out")));
            edits.push((end..end, format!("{name} = {prefix}{name};")));
        }
    }
    edits.sort_by_key(|(span, _)| span.start);
    edits.dedup();
    edited(hlsl, edits)
}

/// The indices of a function's name, of the `)` after its parameters and of its body's `{`.
fn definition(tokens: &[Token], entry: &str) -> Option<(usize, usize, usize)> {
    let next = |from: usize, marks: &[&str]| {
        (from..tokens.len()).find(|&at| marks.contains(&tokens[at].text))
    };
    (1..tokens.len().saturating_sub(1)).find_map(|name| {
        let is_head = tokens[name].text == entry && tokens[name + 1].text == "(";
        let close =
            next(name, &[")"]).filter(|_| is_head && tokens[name - 1].kind == TokenKind::Word)?;
        let body = next(close, &["{", ";"]).filter(|&at| tokens[at].text == "{")?;
        Some((name, close, body))
    })
}

/// Renames the semantics in the range, and in each struct that it names.
fn rename(tokens: &[Token], range: Range<usize>, edits: &mut Edits) {
    for at in range.clone() {
        let Semantic { name, index } = Semantic::new(tokens[at].text);
        let declares = |two: &[Token]| two[0].text == "struct" && two[1].text == tokens[at].text;
        match name.as_str() {
            "COLOR" if tokens[at - 1].text == ":" => {
                edits.push((tokens[at].span.clone(), format!("SV_Target{index}")))
            }
            "DEPTH" if tokens[at - 1].text == ":" => {
                edits.push((tokens[at].span.clone(), "SV_Depth".to_owned()))
            }
            _ if let Some(start) = tokens[..range.start].windows(2).rposition(declares) => {
                let end = (start..range.start).find(|&end| tokens[end].text == "}");
                rename(tokens, start + 2..end.unwrap_or(start), edits);
            }
            _ => {}
        }
    }
}
