//! The library's text as the reference compiles it: changed only where the translation departs from
//! the DXIL on purpose.

use std::collections::BTreeSet;

use super::uniforms;
use crate::job::Job;
use crate::tokens::{edited, tokens, unqualified};

pub fn adapted(job: &Job, prefix: &str) -> String {
    let functions = &job.library().functions;
    let is_own = |name| functions.iter().any(|it| unqualified(&it.hlsl_name) == name);
    let uses = |name| tokens(job.hlsl).iter().any(|token| token.text == name);

    let mut text = "#define export\n".to_owned();
    if uses("frexp") && !is_own("frexp") {
        text += &signed_frexp().replace('$', prefix);
    }
    if job.hlsl.contains("min1") {
        text += &full_precision(job);
    }
    let hlsl = uniforms::as_statics(job.hlsl, &job.library().uniforms, prefix);
    // Without `#line`, errors have the lines of the file that dxc is given.
    for line in hlsl.lines().filter(|line| !line.trim_start().starts_with("#line")) {
        text.extend([line, "\n"]);
    }
    text
}

/// Gives 0, as the browser does, to each scalar that dxc's warnings say is read before it has a value.
/// The DXIL would otherwise skip `for (uint i; i < n; i++)` altogether.
/// Returns None if there is no such scalar.
pub fn with_first_values(source: &str, warnings: &str) -> Option<String> {
    // A note is followed by its line of source, a caret, and the value that dxc suggests.
    let end_of_name = |note: &[&str]| {
        let (place, rest) = note[0].split_once(": note: initialize the variable '")?;
        ["= 0", "= false"].iter().find(|zero| note[3].trim_start().starts_with(*zero))?;
        let mut numbers = place.rsplit(':').map(|it| it.parse::<usize>().ok()?.checked_sub(1));
        let (column, line) = (numbers.next()??, numbers.next()??);
        let at = source.split_inclusive('\n').take(line).map(str::len).sum::<usize>() + column;
        let (before, after) = source.split_at_checked(at)?;
        let is_bare = after.trim_start().starts_with([',', ';']);
        (is_bare && before.ends_with(rest.split('\'').next()?)).then_some(at)
    };
    let ends =
        BTreeSet::from_iter(Vec::from_iter(warnings.lines()).windows(4).filter_map(end_of_name));
    let edits = Vec::from_iter(ends.into_iter().map(|at| (at..at, " = 0".to_owned())));
    (!edits.is_empty()).then(|| edited(source, edits))
}

/// Makes each `out` parameter `inout`, so that one which a path leaves unwritten keeps the draw's `fill`.
/// The DXIL would give it any value. The harness's entry point has semantics, and stays as it is.
pub fn with_outputs_kept(source: String) -> String {
    let tokens = tokens(&source);
    let outputs = (1..tokens.len()).filter(|&at| {
        let end = || tokens[at..].iter().find(|token| [",", ")", ":"].contains(&token.text));
        tokens[at].text == "out"
            && tokens[at - 1].text != "in"
            && end().is_some_and(|it| it.text != ":")
    });
    edited(&source, outputs.map(|at| (tokens[at].span.clone(), "inout".to_owned())).collect())
}

/// Returns what follows a scalar's name in the names of its vectors and matrices.
fn sizes() -> impl Iterator<Item = String> {
    let matrices = (1..=4).flat_map(|rows| (1..=4).map(move |columns| format!("{rows}x{columns}")));
    ["", "1", "2", "3", "4"].into_iter().map(str::to_owned).chain(matrices)
}

/// Writes a `frexp` that keeps the fraction's sign, as C, GLSL and WGSL do. DXIL drops it.
fn signed_frexp() -> String {
    let mut text = String::new();
    for size in sizes().filter(|size| !size.contains('1')) {
        text += &format!(
            "float{size} $frexp(float{size} $x, out float{size} $e) {{ \
             return abs(frexp($x, $e)) * sign($x); }}\n"
        );
    }
    text + "#define frexp $frexp\n"
}

/// HLSL lets a `min16` type have 32 bits, as it has in the targets, but DXIL rounds its constants to 16.
/// A type whose overloads would then meet another's stays as it is.
fn full_precision(job: &Job) -> String {
    let mut heads = Vec::new();
    for function in &job.library().functions {
        let types: Vec<_> = function.parameters.iter().map(|it| &*it.hlsl_type).collect();
        heads.push(format!("{}({})", function.hlsl_name, types.join(",")));
    }
    let mut text = String::new();
    for (narrow, wide) in [
        ("min16float", "half"),
        ("min10float", "half"),
        ("min16int", "int"),
        ("min12int", "int"),
        ("min16uint", "uint"),
    ] {
        let merges = heads
            .iter()
            .any(|head| head.contains(narrow) && heads.contains(&head.replace(narrow, wide)));
        if !merges {
            text.extend(sizes().map(|size| format!("#define {narrow}{size} {wide}{size}\n")));
        }
    }
    text
}
