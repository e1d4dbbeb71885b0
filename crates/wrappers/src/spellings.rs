//! What a function's own lines show and the compiled code has lost: the names of the numbers that
//! dxc folds, and the comments on its locals.

use std::collections::HashMap;

use logos::Logos;
use model::source::{Global, ItemId, Kind, Setting, Source, Spelling, Storage};

use crate::comments::Line;
use crate::macros::number;
use crate::tokens::Class;

pub(crate) fn attach(source: &mut Source, files: &[Vec<Line>]) {
    // None for a name that several constants have.
    let mut constants: HashMap<String, Option<(ItemId, bool)>> = HashMap::new();
    for (id, item) in source.items.iter().enumerate() {
        if let Kind::Global(Global {
            storage: storage @ (Storage::Macro(_) | Storage::Const | Storage::Enumerator),
            ..
        }) = item.kind
        {
            constants
                .entry(item.name.clone())
                .and_modify(|found| *found = None)
                .or_insert(Some((id, matches!(storage, Storage::Macro(_)))));
        }
    }
    for item in &mut source.items {
        let Kind::Function(function) = &mut item.kind else { continue };
        let Some(lines) = files[item.at.file]
            .get(item.at.line.saturating_sub(1) as usize..item.last_line as usize)
        else {
            continue;
        };
        let mut is_in_label = false;
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.directive.is_none()) {
            let tokens: Vec<(Class, &str)> = Class::lexer(&line.code)
                .spanned()
                .map(|(class, span)| (class.unwrap_or(Class::Mark), &line.code[span]))
                .collect();
            for (position, &(class, text)) in tokens.iter().enumerate() {
                is_in_label = text == "case" || is_in_label && text != ":";
                let before = |back: usize| {
                    tokens.get(position.wrapping_sub(back)).map_or("", |token| token.1)
                };
                let setting = match (before(3), before(2), before(1)) {
                    _ if is_in_label => Setting::CaseLabel,
                    (_, "<", "<") | (_, ">", ">") | ("<", "<", "=") | (">", ">", "=") => {
                        Setting::Other
                    }
                    (_, "=" | "!" | "<" | ">", "=") | (_, _, "<" | ">") => Setting::Compared,
                    _ => Setting::Other,
                };
                let spelling = match (class, constants.get(text)) {
                    (Class::Number, _) => number(text).map(Spelling::Number),
                    // Elsewhere a constant keeps its name by itself.
                    (_, Some(&Some((id, is_macro)))) if is_macro || is_in_label => {
                        Some(Spelling::Constant(id))
                    }
                    _ => None,
                };
                function.spellings.extend(spelling.map(|spelling| (setting, spelling)));
            }
            let words = tokens.iter().take_while(|token| token.0 == Class::Word).count();
            if index > 0 && words >= 2 && !matches!(tokens[0].1, "return" | "else" | "case" | "do")
            {
                let above =
                    lines[..index].iter().rev().take_while(|line| line.is_comment()).count();
                let comments: Vec<&str> = lines[index - above..=index]
                    .iter()
                    .filter_map(|line| line.comment.as_deref())
                    .collect();
                function.local_comments.push((
                    tokens[words - 1].1.to_owned(),
                    comments.join("\n").trim_matches('\n').to_owned(),
                ));
            }
        }
    }
}
