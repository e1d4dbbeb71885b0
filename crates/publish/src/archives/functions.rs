//! A JavaScript module that exports each function's code, with all that it needs, as a string.
//!
//! Each declaration is a constant of its own and each export a call that is marked as pure, so a
//! bundler keeps only the declarations that a program reaches, and each of them once.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::JsModule;
use crate::{About, Edition};

// The module's own names start with `$`, which no shader's can, and an export's may be any word.
const CONCATENATE: &str = "const $$ = (texts) => texts.reduce((all, text) => all + text);\n";
const GUARD: &str = r"const $ = (id, text) => `\n#ifndef SHADERPORT_${id}\n#define SHADERPORT_${id}\n${text}#endif\n`;
";

/// For a language without include guards, this leaves out what two exports repeat. A form feed, which
/// is white space, ends each declaration: a consumer's own code has none, and stays whole.
pub const JOIN: &str = r#"export const join = (...texts) => [...new Set(texts.flatMap((text) => text.split("\f")))].join("\f");
"#;
pub const JOIN_TYPES: &str = "\
/** The imported functions as one text, in which what they share is declared once. */
export declare const join: (...texts: string[]) => string;
";

/// The overloads that go by one name.
#[derive(Default)]
struct OverloadFamily<'a> {
    snippets: Vec<usize>,
    signatures: Vec<&'a str>,
    parts: BTreeSet<&'a str>,
}

pub fn module(about: &About, edition: &Edition) -> JsModule {
    let mut families: BTreeMap<&str, OverloadFamily> = BTreeMap::new();
    let library = &edition.translation.library;
    // An export has one meaning, so of a shader's passes only the first has its functions here.
    let is_offered = |part: &str| !library.has_separate_parts() || part == library.parts[0].name;
    for (snippet, function) in edition.definitions().filter(|(_, it)| is_offered(&it.part)) {
        let whole = function.target_name.as_ref().zip(function.target_signature.as_ref());
        let short = function.short_forms.iter().map(|it| (&it.target_name, &it.target_signature));
        for (name, signature) in whole.into_iter().chain(short) {
            let family = families.entry(name).or_default();
            family.snippets.push(snippet);
            family.signatures.push(signature);
            family.parts.insert(&function.part);
        }
    }

    let mut code = CONCATENATE.to_owned();
    let has_guards = edition.dialect.has_preprocessor();
    if has_guards {
        code += GUARD;
    }
    for (index, snippet) in edition.translation.snippets.iter().enumerate() {
        let text = repeatable(&about.name, has_guards, &code_only(&snippet.text));
        code += &format!("const ${index} = {text};\n");
    }
    let mut types = "export {};\n".to_owned();
    for (name, family) in &families {
        let mut pieces = Vec::new();
        for part in family.parts.iter().filter(|_| is_licensed(about, edition)) {
            let notice = format!("\n{}\n{}", edition.notice(about, part), end(has_guards));
            pieces.push(Value::from(notice).to_string());
        }
        pieces.dedup();
        pieces.extend(edition.needs(&family.snippets).iter().map(|index| format!("${index}")));
        let export = format!("export {{ ${name} as {name} }};\n");
        code += &format!("const ${name} = /* @__PURE__ */ $$([{}]);\n", pieces.join(", "));
        code += &export;
        let doc = family.signatures.join("`\n *\n * `");
        types += &format!("/** `{doc}` */\ndeclare const ${name}: string;\n{export}");
    }
    JsModule { code, types }
}

fn is_licensed(about: &About, edition: &Edition) -> bool {
    about.license_text.is_some() || edition.parts().iter().any(|p| about.license_of(p).is_some())
}

/// What ends a piece of an export, after its last line.
fn end(has_guards: bool) -> &'static str {
    if has_guards { "" } else { "\x0c" }
}

/// The JavaScript for a declaration, in a form that several exports may bring into one shader.
fn repeatable(library: &str, has_guards: bool, text: &str) -> String {
    if !has_guards {
        return Value::from(format!("\n{text}{}", end(has_guards))).to_string();
    }
    // With the library's name in it, two libraries never share a variable that they spell alike.
    let digest =
        Sha256::new().chain_update(library).chain_update([0]).chain_update(text).finalize();
    format!("/* @__PURE__ */ $(\"{digest:.12X}\", {})", Value::from(text))
}

/// The lines of code, without comments or blank lines. Neither language has string literals.
fn code_only(source: &str) -> String {
    let (mut code, mut rest) = (String::new(), source);
    while let Some((before, after)) = rest.split_once('/') {
        code += before;
        rest = if after.starts_with('/') {
            &after[after.find('\n').unwrap_or(after.len())..]
        } else if let Some(inside) = after.strip_prefix('*') {
            code.push(' ');
            inside.split_once("*/").map_or("", |(_, after)| after)
        } else {
            code.push('/');
            after
        };
    }
    code += rest;
    let lines = code.lines().map(str::trim_end).filter(|line| !line.is_empty());
    lines.flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::code_only;

    #[test]
    fn comments_go_and_divisions_and_indentation_stay() {
        let source = "// a /* b\nx = a / b; // c\n\n  y = a/* // */-/*\n*/-b /c;//";
        assert_eq!(code_only(source), "x = a / b;\n  y = a - -b /c;\n");
    }
}
