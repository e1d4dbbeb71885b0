//! Makes a failing input simple enough to work through by hand.

use model::Scalar;

use super::rule::Trial;
use crate::plan::{Case, InputWord};

const ROUNDS: usize = 10;
/// The most changes that one round tries.
const CHANGES: usize = 512;

/// Values near this one that are easier to work with, the simplest first.
fn simpler(value: f64) -> [f64; 7] {
    let to = |scale: f64| (value * scale).round() / scale;
    let power_of_two = value.abs().max(1.0).log2().floor().exp2().copysign(value);
    [0.0, 1.0, to(1.0) % 16.0, power_of_two, to(1.0), to(10.0), to(100.0)]
}

/// How far the word is from simple: its place among its own simpler values.
fn rank(input: &InputWord, word: u32) -> usize {
    let values = simpler(input.value(word));
    values.iter().position(|&value| input.word(value) == word).unwrap_or(values.len())
}

/// The simplest input found that fares as badly as the worst of `trials`. `try_all` runs both sides.
pub fn shrink<E>(
    case: &Case,
    trials: Vec<Trial>,
    mut try_all: impl FnMut(Vec<Vec<u32>>) -> Result<Vec<Trial>, E>,
) -> Result<Option<Trial>, E> {
    // A NaN from the HLSL marks a degenerate input, which would distract from the difference.
    let badness = |trial: &Trial| {
        let is_nan = |(&kind, word): (&Scalar, &Option<u32>)| {
            kind == Scalar::Float && word.is_some_and(|word| f32::from_bits(word).is_nan())
        };
        (trial.grade, !case.outputs.iter().zip(&trial.hlsl).any(is_nan))
    };
    let (inputs, worst) = (&case.inputs, trials.iter().map(badness).max());
    let fails = |trial: &Trial| Some(badness(trial)) >= worst;
    let ranks = |trial: &Trial| -> usize {
        inputs.iter().zip(&trial.input).map(|(input, &word)| rank(input, word)).sum()
    };
    let simplest = |trials: Vec<Trial>| trials.into_iter().filter(fails).min_by_key(ranks);
    let Some(mut best) = simplest(trials) else { return Ok(None) };
    for _ in 0..ROUNDS {
        let mut changes = Vec::new();
        for (at, (input, &word)) in inputs.iter().zip(&best.input).enumerate() {
            let words = simpler(input.value(word)).map(|value| input.word(value));
            let words = words.into_iter().take(rank(input, word));
            changes.extend(words.filter(|&word| input.allows(word)).map(|word| (at, word)));
        }
        changes.truncate(CHANGES);
        let with = |changes: &[(usize, u32)]| {
            let mut words = best.input.clone();
            changes.iter().for_each(|&(at, word)| words[at] = word);
            words
        };
        // Each change alone, then ever more of those that keep the difference.
        let alone = try_all(changes.chunks(1).map(with).collect())?;
        let mut kept: Vec<_> = (changes.iter().zip(alone))
            .filter_map(|(&change, trial)| fails(&trial).then_some(change))
            .collect();
        kept.dedup_by_key(|(at, _)| *at);
        match simplest(try_all((1..=kept.len()).map(|count| with(&kept[..count])).collect())?) {
            Some(simpler) => best = simpler,
            None => break,
        }
    }
    Ok(Some(best))
}
