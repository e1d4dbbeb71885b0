//! Compares the words that one dispatch has left in one storage.

use std::collections::HashMap;

use model::Scalar;

use super::races::WordState;
use crate::judge::rule::{Agreement, TOLERANCE};
use crate::plan::{KernelStorage, value_of};

/// How the words of the two sides are paired.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Matching {
    InPlace,
    /// The threads' order decides where each element lands.
    AsSet,
    /// The threads' order decides what the elements are.
    Impossible,
}

pub struct Comparison<'k> {
    pub storage: &'k KernelStorage<'k>,
    pub way: Matching,
    /// The words that the HLSL leaves. With [`Matching::AsSet`], the elements of `target` are put in their order.
    pub hlsl: Vec<u32>,
    pub target: Vec<u32>,
    pub states: Vec<WordState>,
    /// How far each of the HLSL's words has moved under other roundings.
    spreads: Vec<f64>,
    /// The error that the manifest allows, as a share of max(|value|, 1).
    granted: f64,
}

impl<'k> Comparison<'k> {
    /// Starts a comparison in which the target's words are still a copy of the HLSL's.
    pub fn new(
        storage: &'k KernelStorage,
        hlsl: Vec<u32>,
        states: Vec<WordState>,
        granted: f64,
    ) -> Comparison<'k> {
        let (target, spreads) = (hlsl.clone(), vec![0.0; hlsl.len()]);
        Comparison { storage, way: Matching::InPlace, hlsl, target, states, spreads, granted }
    }

    /// Takes what the HLSL leaves when its threads run in another order.
    pub fn add_reordering(&mut self, words: &[u32]) {
        let is_same =
            |at: usize| words[at] == self.hlsl[at] || self.states[at] == WordState::Contested;
        if self.way == Matching::InPlace && !(0..words.len()).all(is_same) {
            // Rearranging would lose track of a contested word.
            self.way = if self.states.contains(&WordState::Contested) {
                Matching::Impossible
            } else {
                Matching::AsSet
            };
            self.target = self.arranged(&self.target);
        }
        if self.way == Matching::AsSet && self.arranged(words) != self.hlsl {
            self.way = Matching::Impossible;
        }
    }

    /// Takes what the HLSL leaves in another order of threads that race. A word that has changed is
    /// contested.
    pub fn add_race(&mut self, words: &[u32]) {
        for at in (0..words.len()).filter(|&at| words[at] != self.hlsl[at]) {
            self.states[at] = WordState::Contested;
        }
    }

    /// Takes what the HLSL leaves when its floats are rounded in another way.
    pub fn add_rounding(&mut self, words: &[u32]) {
        for (at, word) in self.arranged(words).into_iter().enumerate() {
            let moved = (self.value(at, word) - self.value(at, self.hlsl[at])).abs();
            self.spreads[at] =
                if moved.is_nan() { f64::INFINITY } else { self.spreads[at].max(moved) };
        }
    }

    /// In a set, puts each element in the place of the HLSL's equal one, or else of the nearest that is
    /// left. Sorting both would not do, since a last bit or the sign of a zero can change the order.
    fn arranged(&self, words: &[u32]) -> Vec<u32> {
        if self.way != Matching::AsSet {
            return words.to_vec();
        }
        let (width, mut counts) = (self.storage.fields.len(), HashMap::<&[u32], usize>::new());
        words.chunks(width).for_each(|element| *counts.entry(element).or_default() += 1);
        let mut take =
            |element| counts.get_mut(element).filter(|count| **count > 0).map(|count| *count -= 1);
        let mut arranged = self.hlsl.clone();
        let open = Vec::from_iter(
            (0..words.len()).step_by(width).filter(|&at| take(&self.hlsl[at..][..width]).is_none()),
        );
        let mut left =
            Vec::from_iter(words.chunks(width).filter(|element| take(element).is_some()));
        for at in open {
            let distance = |element: &[u32]| -> f64 {
                let apart = |(at, &word): (usize, &u32)| {
                    let (due, got) = (self.value(at, self.hlsl[at]), self.value(at, word));
                    if due.is_finite() {
                        ((got - due).abs() / due.abs().max(1.0)).min(1.0)
                    } else {
                        0.0
                    }
                };
                (at..).zip(element).map(apart).sum()
            };
            let distances = left.iter().map(|element| distance(element));
            let nearest = distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
            let (nearest, _) = nearest.expect("both sides have as many elements");
            arranged[at..][..width].copy_from_slice(left.swap_remove(nearest));
        }
        arranged
    }

    pub fn scalar(&self, at: usize) -> Scalar {
        self.storage.fields[at % self.storage.fields.len()].scalar
    }

    fn value(&self, at: usize, word: u32) -> f64 {
        value_of(self.scalar(at), word)
    }

    pub fn grade(&self, at: usize) -> Agreement {
        let (due, got) = (self.value(at, self.hlsl[at]), self.value(at, self.target[at]));
        let scale = if self.scalar(at) == Scalar::Float { due.abs().max(1.0) } else { 0.0 };
        let (error, spread) = ((got - due).abs(), self.spreads[at]);
        // The bits of a NaN that `asuint` has stored depend on the operation that made it.
        let is_nan = |word: u32| word << 1 == f32::NAN.to_bits() << 1;
        match [self.hlsl[at], self.target[at]] {
            _ if self.way == Matching::Impossible || self.states[at] == WordState::Contested => {
                Agreement::Undefined
            }
            [hlsl, target] if hlsl == target => Agreement::Exact,
            both if !due.is_finite() || both.into_iter().all(is_nan) => Agreement::Undefined,
            _ => Agreement::of(error, spread, scale, [TOLERANCE.max(self.granted), TOLERANCE]),
        }
    }

    pub fn failures(&self) -> impl Iterator<Item = usize> {
        let length = if self.hlsl == self.target { 0 } else { self.hlsl.len() };
        (0..length).filter(|&at| self.grade(at) == Agreement::Fails)
    }
}
