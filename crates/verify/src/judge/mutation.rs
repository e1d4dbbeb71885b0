//! Measures the check itself: plants one small fault at a time in the translation, and sees if it is caught.

use std::ops::Range;

use fastrand::Rng;
use model::Scalar;

use super::rule::judge;
use super::worker::Worker;
use crate::harness::Fault;
use crate::job::Error;
use crate::plan::Case;
use crate::report::{Fate, Mutant, Verdict};
use crate::tokens::{Token, TokenKind, span_of, tokens};

/// A mutant that is not caught is run again on this many times the samples, to learn if it changes anything.
const SECOND_LOOK: usize = 16;

#[rustfmt::skip]
const SWAPS: [(&str, &str); 36] = [
    ("+", "-"), ("-", "+"), ("*", "/"), ("/", "*"), ("+=", "-="), ("-=", "+="), ("*=", "+="),
    ("<", "<="), ("<=", "<"), (">", ">="), (">=", ">"), ("<", ">"), (">", "<"), ("==", "!="),
    ("!=", "=="), ("&&", "||"), ("||", "&&"), (">>", "<<"), ("<<", ">>"), ("^", "|"), ("&", "|"),
    ("min", "max"), ("max", "min"), ("floor", "trunc"), ("trunc", "floor"), ("ceil", "floor"),
    ("sin", "cos"), ("cos", "sin"), ("exp", "exp2"), ("log", "log2"), ("abs", ""),
    ("normalize", ""), ("x", "y"), ("y", "x"), ("z", "x"), ("w", "z"),
];

/// Tries up to `most` mutants of a function, unless it fails the check even unchanged.
pub fn try_mutants<'a>(
    worker: &mut Worker<'a>,
    original: &Case<'a>,
    most: usize,
) -> Result<Vec<Mutant>, Error> {
    let (mut mutants, copies): (Vec<Mutant>, Vec<Case>) =
        mutants_of(worker, original, most)?.into_iter().unzip();
    let cases = [std::slice::from_ref(original), &copies].concat();
    let count = worker.texts.job.settings.samples.get() as usize;
    let mut is_loaded = false;
    for (number, mutant) in (1..).zip(&mut mutants) {
        let mut fate = || {
            let verdict_of = |worker: &mut Worker, number: usize| {
                worker.sample(&cases[number], count).map(|t| judge(&t).verdict)
            };
            if !is_loaded {
                worker.load(&cases)?;
                if verdict_of(worker, 0)? > Verdict::Close {
                    return Ok(None);
                }
            }
            if verdict_of(worker, number)? == Verdict::Differs {
                return Ok(Some(Fate::Caught));
            }
            let changes = changes_an_output(worker, original, &cases[number], count * SECOND_LOOK)?;
            Ok(Some(if changes { Fate::Missed } else { Fate::Equivalent }))
        };
        (mutant.fate, is_loaded) = match fate() {
            Ok(Some(fate)) => (fate, true),
            Ok(None) => return Ok(Vec::new()),
            Err(Fault::Fatal(error)) => return Err(error),
            Err(_) => (Fate::Unchecked, false),
        };
    }
    Ok(mutants)
}

/// Compares the mutant with the unchanged function, with no tolerance, wherever the HLSL has a result.
fn changes_an_output(
    worker: &mut Worker,
    original: &Case,
    mutant: &Case,
    count: usize,
) -> Result<bool, Fault> {
    let mut trials = worker.sample(original, count)?;
    trials.retain(|trial| !trial.hlsl.is_empty());
    let inputs: Vec<_> = trials.iter().map(|trial| trial.input.clone()).collect();
    let mutated = worker.run_target(mutant, &inputs)?;
    Ok(trials.iter().zip(mutated).any(|(trial, mutated)| {
        original.outputs.iter().enumerate().any(|(at, &kind)| {
            let [before, after] = [trial.target[at], mutated[at]].map(f32::from_bits);
            let is_same_float = kind == Scalar::Float && (before == after || before.is_nan());
            trial.hlsl[at].is_some() && trial.target[at] != mutated[at] && !is_same_float
        })
    }))
}

/// Makes renamed copies of the function, each with one change that compiles.
fn mutants_of<'a>(
    worker: &mut Worker,
    original: &Case<'a>,
    most: usize,
) -> Result<Vec<(Mutant, Case<'a>)>, Error> {
    let (texts, engine) = (worker.texts, worker.target.engine);
    let translation = texts.job.translation;
    let is_its = |snippet: &registry::Snippet| snippet.function == Some(original.index);
    let Some(index) = translation.snippets.iter().position(is_its) else { return Ok(Vec::new()) };
    let library = &translation.library;
    let needs_consumer = library.functions.iter().any(|function| function.is_extern)
        || library.uniforms.iter().any(|uniform| uniform.is_extern);
    let mut needed = vec![&*texts.tested];
    if !needs_consumer {
        needed =
            translation.closure(index).iter().map(|&at| &*translation.snippets[at].text).collect();
    }
    let text = &translation.snippets[index].text;
    let tokens = tokens(text);
    let definition = engine.declarations(&tokens)[0];
    let Some(name) = engine.function_name(definition) else { return Ok(Vec::new()) };
    let (name, whole) = (&definition[name].span, span_of(definition));

    let mut changes = changes(definition);
    Rng::with_seed(texts.job.settings.seed ^ original.index as u64).shuffle(&mut changes);
    let mut mutants = Vec::new();
    for (span, replacement) in changes {
        if mutants.len() == most {
            break;
        }
        let number = 1 + mutants.len();
        let target_name = format!("{}mutant{number}", texts.prefix);
        let (head, before) = (&text[whole.start..name.start], &text[name.end..span.start]);
        let after = &text[span.end..whole.end];
        let extra_text = format!("{head}{target_name}{before}{replacement}{after}\n");
        if worker.target.tab.compile(&format!("{}\n{extra_text}", needed.join("\n")))?.is_ok() {
            let ends = [before.rsplit('\n').next(), after.lines().next()];
            let mutant = Mutant {
                target_signature: original.function.target_signature.clone().unwrap_or_default(),
                line: ends.map(Option::unwrap_or_default).join(&replacement).trim().to_owned(),
                change: format!("`{}` became `{replacement}`", &text[span]),
                fate: Fate::Unchecked,
            };
            let copy = Case { mutant: number, target_name, extra_text, ..original.clone() };
            mutants.push((mutant, copy));
        }
    }
    Ok(mutants)
}

/// Returns every change to one token of a function's body.
fn changes(definition: &[Token]) -> Vec<(Range<usize>, String)> {
    let mut changes = Vec::new();
    for token in definition.iter().skip_while(|token| token.text != "{") {
        let swaps = SWAPS.iter().filter(|(from, _)| *from == token.text);
        let replacements = swaps.map(|(_, to)| (*to).to_owned()).chain(wrong_number(token));
        changes.extend(replacements.map(|replacement| (token.span.clone(), replacement)));
    }
    changes
}

/// Returns an integer that is off by one, or a float that is wrong in its fourth digit.
fn wrong_number(token: &Token) -> Option<String> {
    let digits = Some(token.text.trim_end_matches(['u', 'i']))
        .filter(|_| token.kind == TokenKind::Number)?;
    let suffix = &token.text[digits.len()..];
    let hexadecimal = digits.strip_prefix("0x").and_then(|hex| u32::from_str_radix(hex, 16).ok());
    if let Some(integer) = hexadecimal.or_else(|| digits.parse().ok()) {
        return Some(format!("{}{suffix}", integer ^ 1));
    }
    let value: f64 = digits.parse().ok()?;
    let first_digit = if value == 0.0 { 0.0 } else { value.log10().floor() };
    Some(format!("{:?}", (value + 10f64.powf(first_digit - 3.0)) as f32))
}
