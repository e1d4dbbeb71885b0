//! The acceptance rule.

use model::Scalar;

use crate::report::Verdict;

/// Of max(|value|, 1): what rounding alone may change.
const TOLERANCE: f64 = 1e-6;
/// Of max(|value|, 1): a change that someone would see.
const VISIBLE: f64 = 1e-2;
/// Where the two sides round differently, this share of the samples may be wrong by chance.
const WRONG_SHARE: f64 = 0.002;
/// The share of ordinary samples that may lie so near a jump that they change visibly.
const JUMP_SHARE: f64 = 0.05;
/// A verdict needs this share of the samples to have had a result.
const COMPARED_SHARE: f64 = 1.0 / 32.0;

/// How one sample fared, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// The HLSL has no result to compare with.
    Skipped,
    Exact,
    /// A zero of the other sign.
    Equal,
    Rounded,
    /// No further off than nudging the input moves the HLSL.
    Sensitive,
    /// The same, but visibly off.
    Jumped,
    /// Further off than the rule allows.
    Wrong,
    /// The same, and visibly.
    Glaring,
}

/// What the two sides made of one input.
#[derive(Clone, Debug)]
pub struct Trial {
    pub input: Vec<u32>,
    /// A float of the input is a round or extreme value.
    pub is_edge: bool,
    /// None for a word that the HLSL leaves unwritten. Empty where its behaviour is undefined.
    pub hlsl: Vec<Option<u32>>,
    pub glsl: Vec<u32>,
    pub grade: Grade,
}

/// Grades a sample by its worst word. `nudged` holds the HLSL's results for inputs next to it.
pub fn grade(kinds: &[Scalar], trial: &Trial, nudged: &[Vec<Option<u32>>]) -> Grade {
    let grade_at = |at: usize| {
        let Some(hlsl) = trial.hlsl[at] else { return Grade::Skipped };
        let nudged = nudged.iter().map(|result| result.get(at).copied().flatten());
        grade_word(kinds[at], hlsl, trial.glsl[at], nudged)
    };
    (0..trial.hlsl.len()).map(grade_at).max().unwrap_or(Grade::Skipped)
}

fn grade_word(
    kind: Scalar,
    hlsl: u32,
    glsl: u32,
    mut nudged: impl Iterator<Item = Option<u32>>,
) -> Grade {
    let value = |word: u32| match kind {
        Scalar::Float => f64::from(f32::from_bits(word)),
        Scalar::Int => f64::from(word.cast_signed()),
        Scalar::Uint | Scalar::Bool => f64::from(word),
    };
    let (due, got) = (value(hlsl), value(glsl));
    if due.is_nan() {
        return Grade::Skipped;
    }
    if hlsl == glsl {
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
    match (error <= TOLERANCE * scale + 2.0 * spread, error > VISIBLE * scale) {
        _ if error == 0.0 => Grade::Equal,
        _ if error <= TOLERANCE * scale => Grade::Rounded,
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
    let excused = jumped + count(&|trial| trial.grade == Grade::Sensitive);
    let ordinary = count(&|trial| !trial.is_edge && trial.grade != Grade::Skipped);
    let ordinary_jumped = count(&|trial| !trial.is_edge && trial.grade == Grade::Jumped);
    // Then both sides do the same arithmetic, and rounding explains nothing.
    let rounds_alike = exceeds(ordinary, COMPARED_SHARE, trials.len())
        && ordinary_jumped == 0
        && count(&|t| !t.is_edge && matches!(t.grade, Grade::Rounded | Grade::Sensitive)) == 0;

    let of = |part: usize| format!("{part} of {compared} samples");
    let (verdict, detail) = if exceeds(wrong, WRONG_SHARE, compared) || (wrong > 0 && rounds_alike)
    {
        (Verdict::Differs, format!("{} differ", of(jumped + wrong)))
    } else if excused > 0 && rounds_alike {
        (Verdict::Differs, format!("{} differ, all at ties", of(excused)))
    } else if exceeds(ordinary_jumped, JUMP_SHARE, ordinary.max(20)) {
        let why = "the function magnifies the least change, so the cause may be rounding";
        (Verdict::Differs, format!("{} differ; {why}", of(jumped + wrong)))
    } else if !exceeds(compared, COMPARED_SHARE, trials.len()) {
        let undefined = count(&|trial| trial.hlsl.is_empty());
        let what = if undefined * 2 > trials.len() {
            "stay within their arrays, divide by no integer zero and end their loops"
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
        (Verdict::Close, format!("{} are bit-exact{outliers}", of(exact)))
    };
    Judgement { verdict, detail, compared }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floats(hlsl: f32, glsl: f32, nudged: &[f32]) -> Grade {
        let nudged = nudged.iter().map(|value| Some(value.to_bits()));
        grade_word(Scalar::Float, hlsl.to_bits(), glsl.to_bits(), nudged)
    }

    fn verdict(groups: &[(usize, Grade, bool)]) -> Verdict {
        let trials = groups.iter().flat_map(|&(count, grade, is_edge)| {
            vec![Trial { input: vec![], is_edge, hlsl: vec![None], glsl: vec![], grade }; count]
        });
        judge(&trials.collect::<Vec<_>>()).verdict
    }

    #[test]
    fn a_word_may_be_off_by_rounding_and_twice_its_spread() {
        assert_eq!(floats(100.0, 100.00005, &[]), Grade::Rounded);
        assert_eq!(floats(100.0, 100.001, &[100.0001]), Grade::Wrong);
        assert_eq!(floats(100.0, 100.001, &[100.0, 99.9994]), Grade::Sensitive);
        assert_eq!(floats(0.0, 1.0, &[1.0]), Grade::Jumped);
        assert_eq!(
            grade_word(Scalar::Uint, u32::MAX, u32::MAX - 1, [].into_iter()),
            Grade::Glaring
        );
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
