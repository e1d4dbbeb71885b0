//! Seeded samples. Each sample has one style, so that a function's preconditions hold in some of them.

use fastrand::Rng;
use model::Scalar;

use super::case::Case;
use super::input::{EXTREME, InputWord};
use super::seed::seeded;
use super::slots::SlotRole;

/// At these values functions have their ties, poles and branches.
const ROUND: [f32; 20] = [
    0.0, 1.0, -1.0, 0.5, 2.0, 0.0, 0.0, 1.0, 1.0, 0.5, -0.5, -2.0, 0.25, 0.75, 1.5, -1.5, 2.5,
    -2.5, 3.0, 4.0,
];
const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
const EXTREME_WORDS: [u32; 12] =
    [0, 1, 31, 32, 255, 256, 0xffff, 0x1_0000, 0x7fff_ffff, 0x8000_0000, 0xffff_fffe, 0xffff_ffff];

#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// The floats run from 0 to 1.
    Unit,
    /// The floats run from 0 to 1, rising from the first input to the last.
    Rising,
    /// The floats run from -1 to 1, with vectors of length 1.
    Directions,
    /// The floats are of either sign, up to this size.
    Within(f32),
    /// The floats are of either sign, from 0.001 to 1000.
    Scattered,
    Round,
    /// Each input has a style of its own, or an extreme value.
    Mixed,
}

const STYLES: [Style; 16] = {
    use Style::*;
    [
        Unit,
        Unit,
        Unit,
        Rising,
        Directions,
        Within(1.0),
        Within(1.0),
        Within(4.0),
        Within(4.0),
        Within(20.0),
        Scattered,
        Round,
        Round,
        Round,
        Mixed,
        Mixed,
    ]
};

pub struct SampleSource<'a> {
    inputs: &'a [InputWord],
    /// The largest small integer: the length of the longest array among the arguments and uniforms, or 7.
    small: u32,
    not_finite: bool,
    /// Some samples give all four pixels the same inputs, so that they never part ways in a loop.
    may_be_flat: bool,
    rng: Rng,
}

impl<'a> SampleSource<'a> {
    /// A function's samples depend on the seed and on its own signature alone.
    pub fn new(case: &'a Case, seed: u64, not_finite: bool) -> SampleSource<'a> {
        let rng = seeded(seed, &case.function.signature);
        let given =
            case.slots().filter(|it| !matches!(it.role, SlotRole::Result | SlotRole::Static));
        let longest = given.map(|slot| slot.shape.longest_array()).max().unwrap_or(0);
        let small = if longest == 0 { 7 } else { longest as u32 };
        let may_be_flat = !case.function.effects.derivatives;
        SampleSource { inputs: &case.inputs, small, not_finite, may_be_flat, rng }
    }

    pub fn take(&mut self, count: usize) -> Vec<Vec<u32>> {
        let count = if self.inputs.is_empty() { 1 } else { count };
        (0..count).map(|index| self.sample(index)).collect()
    }

    fn sample(&mut self, index: usize) -> Vec<u32> {
        let (inputs, style) = (self.inputs, STYLES[index % STYLES.len()]);
        let spread = self.rng.u8(..8);
        let mut words: Vec<u32> = (inputs.iter())
            .map(|input| match input.scalar {
                // The first samples are all zeros, all ones, and so on.
                _ if index < 5 => input.word(ROUND[index].into()),
                Scalar::Float => self.float(style).to_bits(),
                Scalar::Bool => self.rng.u32(..2),
                Scalar::Int | Scalar::Uint => self.integer(input.scalar, spread),
            })
            .collect();
        let floats = || (0..inputs.len()).filter(|&at| inputs[at].scalar == Scalar::Float);
        if style == Style::Rising {
            let mut values: Vec<u32> = floats().map(|at| words[at]).collect();
            values.sort_unstable();
            floats().zip(values).for_each(|(at, value)| words[at] = value);
        }
        if style == Style::Directions && index >= 5 {
            for at in floats().filter(|&at| inputs[at].lane == 0 && inputs[at].width > 1) {
                normalise(&mut words[at..at + usize::from(inputs[at].width)]);
            }
        }
        for (input, word) in inputs.iter().zip(&mut words) {
            if let Some(bounds) = input.bounds() {
                *word = self.bounded(input, bounds, *word);
            }
            if input.role == SlotRole::Step && self.may_be_flat && self.rng.u8(..4) == 0 {
                *word = 0;
            }
        }
        words
    }

    fn float(&mut self, style: Style) -> f32 {
        let rng = &mut self.rng;
        // Every bit of the mantissa is random, whatever the size.
        let (unit, signed) = (rng.f64() as f32, (2.0 * rng.f64() - 1.0) as f32);
        match style {
            Style::Unit | Style::Rising => unit,
            Style::Directions => signed,
            Style::Within(reach) => reach * signed,
            Style::Scattered => 1000f32.powf(signed).copysign(unit - 0.3),
            Style::Round => pick(rng, &ROUND),
            Style::Mixed if unit < 0.1 && self.not_finite => pick(rng, &NOT_FINITE),
            Style::Mixed if unit < 0.25 => pick(rng, &EXTREME),
            Style::Mixed => {
                let style = pick(rng, &STYLES);
                self.float(style)
            }
        }
    }

    fn integer(&mut self, scalar: Scalar, spread: u8) -> u32 {
        let rng = &mut self.rng;
        let spread = if spread == 7 { rng.u8(..7) } else { spread };
        match spread {
            0 => rng.u32(..=self.small.min(2)),
            1 | 2 => rng.u32(..=self.small),
            3 if scalar == Scalar::Int => rng.i32(-20..=20).cast_unsigned(),
            3 => rng.u32(..=40),
            4 => rng.u32(..) >> rng.u32(..32),
            5 => rng.u32(..),
            _ => pick(rng, &EXTREME_WORDS),
        }
    }

    /// Picks a value in the range: sometimes an end, sometimes `drawn` where it fits, and mostly one at random.
    fn bounded(&mut self, input: &InputWord, (low, high): (f64, f64), drawn: u32) -> u32 {
        let between = low + self.rng.f64() * (high - low);
        match self.rng.u8(..16) {
            0 => input.word(low),
            1 => input.word(high),
            2..=7 if input.allows(drawn) => drawn,
            _ if input.scalar == Scalar::Float => input.word(between),
            _ => input.word(self.rng.i64(low as i64..=high as i64) as f64),
        }
    }

    /// Returns a copy with each float moved by one to four times 2⁻²³·max(|x|, 1).
    pub fn nudged(&mut self, sample: &[u32]) -> Vec<u32> {
        let nudge = |(input, &word): (&InputWord, &u32)| {
            let value = f32::from_bits(word);
            if input.scalar != Scalar::Float || input.role == SlotRole::Step || !value.is_finite() {
                return word;
            }
            let steps = pick(&mut self.rng, &[-4.0, -3.0, -2.0, -1.0, 1.0, 2.0, 3.0, 4.0]);
            (value + steps * f32::EPSILON * value.abs().max(1.0)).to_bits()
        };
        self.inputs.iter().zip(sample).map(nudge).collect()
    }
}

fn pick<T: Copy>(rng: &mut Rng, values: &[T]) -> T {
    values[rng.usize(..values.len())]
}

fn normalise(vector: &mut [u32]) {
    let length = vector.iter().map(|&word| f32::from_bits(word).powi(2)).sum::<f32>().sqrt();
    for word in vector {
        *word = (f32::from_bits(*word) / length).to_bits();
    }
}
