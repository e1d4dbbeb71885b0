//! The acceptance rule.

use model::Scalar;

use crate::harness::{Gap, PARTED};
use crate::plan::{Case, value_of};
use crate::report::Verdict;

/// Rounding alone may change a value by this share of max(|value|, 1).
pub const TOLERANCE: f64 = 1e-6;
/// Where dxc's two back ends lie within this share of max(|value|, 1), the cause counts as rounding.
const SECOND_OPINION: f64 = 1e-4;
/// A change by this share of max(|value|, 1) counts as visible.
pub const VISIBLE: f64 = 1e-2;
/// Where the two sides round differently, this share of the samples may be wrong by chance.
const WRONG_SHARE: f64 = 0.002;
/// This share of the ordinary samples may lie so near a jump that they change visibly.
const JUMP_SHARE: f64 = 0.05;
/// A verdict needs this share of the samples to have had a result.
const COMPARED_SHARE: f64 = 1.0 / 32.0;

/// How one number of a kernel's memory or of a picture fared, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// The HLSL's number is contested, is not finite, or changes visibly with the last bit of a float.
    Undefined,
    Exact,
    Close,
    Fails,
}

impl Agreement {
    /// Grades a number that is off by `error`, where other roundings move the HLSL's by `spread`. It may be
    /// off by the share `granted` of `scale`, or by the share `tolerance` and twice the spread. An integer
    /// has a `scale` of zero.
    pub fn of(error: f64, spread: f64, scale: f64, [granted, tolerance]: [f64; 2]) -> Agreement {
        if error <= granted * scale {
            Agreement::Close
        } else if scale > 0.0 && spread > VISIBLE * scale {
            Agreement::Undefined
        } else if error <= tolerance * scale + 2.0 * spread {
            Agreement::Close
        } else {
            Agreement::Fails
        }
    }
}

/// How one sample fared, from best to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The HLSL has no result to compare with.
    #[default]
    Skipped,
    Exact,
    /// The results are zeros of different signs.
    Equal,
    Rounded,
    /// The target is no further off than nudging the input moves the HLSL.
    Sensitive,
    /// Nudging the input explains the difference, but someone would see it.
    Jumped,
    /// The target is further off than the rule allows.
    Wrong,
    /// The target is further off than the rule allows, and someone would see it.
    Glaring,
}

/// What the two sides made of one input.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    pub input: Vec<u32>,
    /// A float of the input is a round or extreme value.
    pub is_edge: bool,
    /// The HLSL's outputs. An unwritten word is None, and the list is empty where the behaviour is undefined.
    pub hlsl: Vec<Option<u32>>,
    pub target: Vec<u32>,
    /// The results of dxc's own SPIR-V, if it was asked: first as it is, then shaken.
    pub opinions: Vec<Vec<u32>>,
    pub gaps: Vec<Gap>,
    pub grade: Grade,
}

impl Trial {
    /// Says whether the target took a derivative in only some of the pixels, where the HLSL did not.
    pub fn has_parted(&self) -> bool {
        !self.target.is_empty() && self.target.iter().all(|&word| word == PARTED)
    }

    /// Says whether each of the target's words is also the result of one of dxc's two back ends.
    pub fn is_seconded(&self) -> bool {
        self.hlsl.iter().zip(&self.target).enumerate().all(|(at, (hlsl, target))| {
            hlsl.is_none_or(|hlsl| hlsl == *target)
                || self.opinions.first().is_some_and(|words| words.get(at) == Some(target))
        })
    }
}

/// Grades a sample by its worst word. `nudged` holds the HLSL's results for inputs next to it.
pub fn grade(case: &Case, trial: &Trial, nudged: &[Vec<Option<u32>>]) -> Grade {
    if trial.has_parted() {
        return Grade::Skipped;
    }
    let grade_at = |at: usize| {
        let Some(hlsl) = trial.hlsl[at] else { return Grade::Skipped };
        let opinions = trial.opinions.iter().filter_map(|words| words.get(at).copied()).collect();
        let word = WordPair { kind: case.outputs[at], hlsl, target: trial.target[at], opinions };
        let nudged = nudged.iter().map(|result| result.get(at).copied().flatten());
        grade_word(word, case.tolerance.map_or(0.0, |tolerance| tolerance.within), nudged)
    };
    (0..trial.hlsl.len()).map(grade_at).max().unwrap_or(Grade::Skipped)
}

/// One output, as each side has it.
struct WordPair {
    kind: Scalar,
    hlsl: u32,
    target: u32,
    opinions: Vec<u32>,
}

fn grade_word(
    word: WordPair,
    granted: f64,
    mut nudged: impl Iterator<Item = Option<u32>>,
) -> Grade {
    let WordPair { kind, hlsl, target, opinions } = word;
    let value = |word: u32| value_of(kind, word);
    let (due, got) = (value(hlsl), value(target));
    if due.is_nan() {
        return Grade::Skipped;
    }
    if hlsl == target {
        return Grade::Exact;
    }
    if due.is_infinite() {
        // A pole or an overflow proves nothing, but an infinity that is meant must not get lost.
        let is_lost = got.abs() < 1e30 || got == -due;
        let is_meant = nudged.all(|word| word == Some(hlsl));
        return if is_lost && is_meant { Grade::Glaring } else { Grade::Skipped };
    }
    let scale = if kind == Scalar::Float { due.abs().max(1.0) } else { 0.0 };
    let or_infinite = |change: f64| if change.is_nan() { f64::INFINITY } else { change };
    let error = or_infinite((got - due).abs());
    let spread = nudged
        .map(|word| word.map_or(f64::INFINITY, |word| or_infinite((value(word) - due).abs())))
        .fold(0.0, f64::max);
    let roundings = opinions.iter().map(|&word| (value(word) - due).abs());
    let spread = roundings.filter(|&apart| apart <= SECOND_OPINION * scale).fold(spread, f64::max);
    match (error <= TOLERANCE * scale + 2.0 * spread, error > VISIBLE * scale) {
        _ if error == 0.0 => Grade::Equal,
        _ if error <= (TOLERANCE * scale).max(granted * due.abs().max(1.0)) => Grade::Rounded,
        (true, false) => Grade::Sensitive,
        (true, true) => Grade::Jumped,
        (false, false) => Grade::Wrong,
        (false, true) => Grade::Glaring,
    }
}

/// What a function's samples amount to.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub verdict: Verdict,
    pub detail: String,
    pub compared: usize,
}

pub fn judge(trials: &[Trial]) -> Judgement {
    let count = |wanted: &dyn Fn(&Trial) -> bool| trials.iter().filter(|t| wanted(t)).count();
    let exceeds = |part: usize, share: f64, whole: usize| part as f64 > share * whole as f64;
    let compared = count(&|trial| trial.grade != Grade::Skipped);
    let exact = count(&|trial| trial.grade == Grade::Exact);
    let wrong = count(&|trial| trial.grade >= Grade::Wrong);
    let jumped = count(&|trial| trial.grade == Grade::Jumped);
    let ordinary = count(&|trial| !trial.is_edge && trial.grade != Grade::Skipped);
    // A hash that has the bits of dxc's own SPIR-V has not been changed, however far it lies from the DXIL's.
    let ordinary_jumped = count(&|t| !t.is_edge && t.grade == Grade::Jumped && !t.is_seconded());
    let parted = count(&Trial::has_parted);
    // Where the target does the same arithmetic as the DXIL, or as dxc's SPIR-V, rounding explains nothing
    // that departs from it.
    let is_rounded = |trial: &Trial| (Grade::Rounded..=Grade::Jumped).contains(&trial.grade);
    let has_enough = exceeds(ordinary, COMPARED_SHARE, trials.len());
    let rounds_as_dxil = has_enough && count(&|t| !t.is_edge && is_rounded(t)) == 0;
    let rounds_as_either =
        has_enough && count(&|t| !t.is_edge && is_rounded(t) && !t.is_seconded()) == 0;
    let stray =
        |least| if rounds_as_either { count(&|t| t.grade >= least && !t.is_seconded()) } else { 0 };

    let of = |part: usize| format!("{part} of {compared} samples");
    // Rounding alone can send a pixel that lies on a threshold the other way.
    let (verdict, detail) = if exceeds(parted, WRONG_SHARE, trials.len().max(1024)) {
        let what = "take a derivative in only some of their four pixels, which leaves it undefined";
        let all = trials.len();
        (Verdict::Differs, format!("{parted} of {all} samples {what}; the HLSL takes it in all"))
    } else if exceeds(wrong, WRONG_SHARE, compared)
        || (wrong > 0 && rounds_as_dxil)
        || stray(Grade::Wrong) > 0
    {
        (Verdict::Differs, format!("{} differ", of(jumped + wrong)))
    } else if let ties @ 1.. = stray(Grade::Sensitive) {
        (Verdict::Differs, format!("{} differ, all at ties", of(ties)))
    } else if exceeds(ordinary_jumped, JUMP_SHARE, ordinary.max(20)) {
        let why = "the function magnifies the least change, so the cause may be rounding";
        (Verdict::Differs, format!("{} differ; {why}", of(jumped + wrong)))
    } else if !exceeds(compared, COMPARED_SHARE, trials.len()) {
        let undefined = count(&|trial| trial.hlsl.is_empty());
        let what = if undefined * 2 > trials.len() {
            "stay within their arrays, divide by no integer zero, take derivatives in all four pixels \
             and end their loops"
        } else {
            "give a finite result"
        };
        let detail = format!("too few samples {what}: {compared} of {}", trials.len());
        (Verdict::Unchecked, detail)
    } else if exact == compared {
        (Verdict::Exact, format!("bit-exact on {compared} samples"))
    } else {
        let outliers =
            if wrong > 0 { format!(", {wrong} beyond tolerance") } else { String::new() };
        let magnified = match jumped {
            0 => String::new(),
            _ => format!("; in {jumped} the function magnifies a difference in the last bit"),
        };
        (Verdict::Close, format!("{} are bit-exact{outliers}{magnified}", of(exact)))
    };
    Judgement { verdict, detail, compared }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floats(hlsl: f32, glsl: f32, nudged: &[f32]) -> Grade {
        let nudged = nudged.iter().map(|value| Some(value.to_bits()));
        let (hlsl, target) = (hlsl.to_bits(), glsl.to_bits());
        grade_word(WordPair { kind: Scalar::Float, hlsl, target, opinions: vec![] }, 0.0, nudged)
    }

    fn verdict(groups: &[(usize, Grade, bool)]) -> Verdict {
        let trials = groups.iter().flat_map(|&(count, grade, is_edge)| {
            let target = vec![u32::from(grade != Grade::Exact)];
            vec![Trial { is_edge, hlsl: vec![Some(0)], target, grade, ..Trial::default() }; count]
        });
        judge(&trials.collect::<Vec<_>>()).verdict
    }

    #[test]
    fn a_word_may_be_off_by_rounding_and_twice_its_spread() {
        assert_eq!(floats(100.0, 100.00005, &[]), Grade::Rounded);
        assert_eq!(floats(100.0, 100.001, &[100.0001]), Grade::Wrong);
        assert_eq!(floats(100.0, 100.001, &[100.0, 99.9994]), Grade::Sensitive);
        assert_eq!(floats(0.0, 1.0, &[1.0]), Grade::Jumped);
        let word =
            WordPair { kind: Scalar::Uint, hlsl: u32::MAX, target: u32::MAX - 1, opinions: vec![] };
        assert_eq!(grade_word(word, 0.0, [].into_iter()), Grade::Glaring);
    }

    #[test]
    fn the_second_opinion_excuses_rounding_and_never_meaning() {
        let seconded = |hlsl: f32, target: f32| {
            let (hlsl, target) = (hlsl.to_bits(), target.to_bits());
            let word = WordPair { kind: Scalar::Float, hlsl, target, opinions: vec![target] };
            grade_word(word, 0.0, [].into_iter())
        };
        assert_eq!(seconded(1.0, 1.00005), Grade::Sensitive);
        assert_eq!(seconded(1.0, 1.001), Grade::Wrong);
    }

    #[test]
    fn only_a_nan_or_a_pole_of_the_hlsl_is_skipped() {
        assert_eq!(floats(f32::NAN, 1.0, &[]), Grade::Skipped);
        assert_eq!(floats(1.0, f32::NAN, &[1.0]), Grade::Glaring);
        assert_eq!(floats(f32::INFINITY, 0.0, &[1e7]), Grade::Skipped);
        assert_eq!(floats(f32::INFINITY, 0.0, &[f32::INFINITY]), Grade::Glaring);
    }

    #[test]
    fn chance_excuses_a_sample_only_where_the_sides_round_differently() {
        use Grade::*;
        assert_eq!(verdict(&[(1023, Exact, false), (1, Wrong, false)]), Verdict::Differs);
        assert_eq!(verdict(&[(1023, Exact, false), (1, Jumped, true)]), Verdict::Differs);
        assert_eq!(verdict(&[(1023, Exact, false), (1, Sensitive, true)]), Verdict::Differs);
        assert_eq!(verdict(&[(1022, Rounded, false), (2, Wrong, false)]), Verdict::Close);
        assert_eq!(verdict(&[(1021, Rounded, false), (3, Wrong, false)]), Verdict::Differs);
        assert_eq!(verdict(&[(900, Rounded, false), (124, Jumped, true)]), Verdict::Close);
        assert_eq!(verdict(&[(900, Rounded, false), (124, Jumped, false)]), Verdict::Differs);
    }

    #[test]
    fn a_few_good_samples_prove_nothing() {
        let few = [(1000, Grade::Skipped, false), (24, Grade::Exact, false)];
        assert_eq!(verdict(&few), Verdict::Unchecked);
    }
}
