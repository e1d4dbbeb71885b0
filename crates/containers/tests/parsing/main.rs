//! Both parsers on a sample, on generated files, and on damaged ones.

mod effect;
mod keywords;
mod shaderlab;

use model::program::{RenderState, Setting};
use proptest::prelude::*;
use proptest::sample::Index;

/// The state as `key=value` words, in the order of the keys.
fn spelled(state: &RenderState) -> String {
    let word = |(key, setting): (&String, &Setting)| match setting {
        Setting::Flag(flag) => format!("{key}={flag}"),
        Setting::Number(number) => format!("{key}={number}"),
        Setting::Word(word) => format!("{key}={word}"),
        Setting::Property { property } => format!("{key}=[{property}]"),
    };
    state.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// What may stand between two tokens without changing their meaning.
fn gap() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&[" ", "\n", "\t\t", " /* } Pass é */ ", " // \"{\n"][..])
}

/// The words, each followed by the next of the gaps.
fn laid_out(words: &str, gaps: &[&str]) -> String {
    words.split(' ').zip(gaps.iter().cycle()).flat_map(|(word, gap)| [word, gap]).collect()
}

/// The sample with some of its pieces dropped, repeated from elsewhere, or replaced by any text.
fn damaged(sample: &'static str) -> impl Strategy<Value = String> {
    let change = (any::<Index>(), any::<Index>(), 0..4, "[(){}<>\\[\\]\"#/*=;,:\\\\\n0-9é-]{0,3}");
    prop::collection::vec(change, 1..6).prop_map(move |changes| {
        let is_edge = |letter: char| !letter.is_alphanumeric();
        let mut pieces: Vec<String> = sample.split_inclusive(is_edge).map(str::to_owned).collect();
        for (at, other, kind, noise) in changes {
            let (at, other) = (at.index(pieces.len()), other.get(&pieces).clone());
            match kind {
                0 => pieces[at] = other,
                1 => pieces[at] = noise,
                2 => pieces[at].insert_str(0, &noise),
                _ => pieces.truncate(at + 1),
            }
        }
        pieces.concat()
    })
}
