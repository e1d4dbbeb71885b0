//! What a kernel's dispatches amount to.

use std::collections::{BTreeMap, BTreeSet};

use runners::memory::MemoryForm;

use super::comparison::{Comparison, Matching};
use super::races::{Order, WordState};
use super::{Flaw, KernelTrial};
use crate::job::Job;
use crate::judge::rule::Agreement;
use crate::plan::{Kernel, ValueShape};
use crate::report::{Example, Finding, Verdict};

/// The words that the HLSL has written to one storage, in all dispatches.
#[derive(Default)]
struct WordTally {
    written: usize,
    compared: usize,
    inexact: usize,
    is_set: bool,
    depends_on_order: bool,
}

impl WordTally {
    fn add(&mut self, comparison: &Comparison, is_sound: bool) {
        let written = (0..comparison.states.len())
            .filter(|&at| comparison.states[at] != WordState::Untouched);
        let count = written.clone().count();
        self.written += count;
        if !is_sound {
            return;
        }
        self.is_set |= comparison.way == Matching::AsSet;
        self.depends_on_order |= comparison.way == Matching::Impossible
            || comparison.states.contains(&WordState::Contested);
        self.compared += written.filter(|&at| comparison.grade(at) != Agreement::Undefined).count();
        let grades = (0..comparison.hlsl.len()).map(|at| comparison.grade(at));
        self.inexact += grades.filter(|&grade| grade == Agreement::Close).count();
    }
}

pub fn finding(job: &Job, kernel: &Kernel, trials: &[KernelTrial]) -> Finding {
    let mut tallies: BTreeMap<usize, WordTally> = BTreeMap::new();
    for trial in trials {
        for (at, comparison) in &trial.comparisons {
            tallies.entry(*at).or_default().add(comparison, trial.flaw.is_none());
        }
    }
    let compared = tallies.values().map(|tally| tally.compared).sum();
    let flaws: BTreeSet<Flaw> = trials.iter().filter_map(|trial| trial.flaw).collect();
    let flaws = Vec::from_iter(flaws.into_iter().map(|flaw| describe(kernel, flaw))).join(", or ");
    let name = |at: &usize| format!("`{}`", kernel.storages[*at].name());
    let advice = "give it sizes and ranges in the manifest";
    let failed = Vec::from_iter(trials.iter().filter(|it| it.fails()));
    let example =
        failed.iter().min_by_key(|it| it.setup.groups).and_then(|it| example_of(kernel, it));

    let (verdict, detail) = if !failed.is_empty() {
        let comparisons = failed.iter().flat_map(|it| &it.comparisons);
        let words: usize = comparisons.map(|(_, comparison)| comparison.failures().count()).sum();
        let (some, all) = (failed.len(), trials.len());
        (Verdict::Differs, format!("{words} words differ, in {some} of {all} dispatches"))
    } else if let Some((at, tally)) =
        tallies.iter().find(|(_, it)| it.written > 0 && it.compared == 0)
    {
        let detail = match tally.depends_on_order {
            true => format!("what {} holds depends on the threads' order", name(at)),
            false if flaws.is_empty() => {
                format!("{} gets no number that is finite and stable; {advice}", name(at))
            }
            false => format!("in each dispatch that writes {}, {flaws}; {advice}", name(at)),
        };
        (Verdict::Unchecked, detail)
    } else if compared == 0 {
        let cause = if flaws.is_empty() { "it writes nothing" } else { &flaws };
        (Verdict::Unchecked, format!("{cause}; {advice}"))
    } else {
        let sound = trials.iter().filter(|trial| trial.flaw.is_none()).count();
        let (verdict, mut detail) = match tallies.values().map(|tally| tally.inexact).sum() {
            0 => (Verdict::Exact, format!("bit-exact on {compared} words")),
            inexact @ 1usize.. => {
                (Verdict::Close, format!("{inexact} of {compared} words are rounded differently"))
            }
        };
        detail += &format!(" in {sound} dispatches");
        for (at, _) in tallies.iter().filter(|(_, tally)| tally.is_set) {
            detail += &format!("; {} is compared as a set", name(at));
        }
        if trials.iter().any(|it| it.flaw.is_none() && matches!(it.order, Order::Race(_))) {
            detail += "; its threads race, so what changes with their order is left out";
        }
        if sound < trials.len() {
            detail += &format!("; in {} more, {flaws}", trials.len() - sound);
        }
        (verdict, detail)
    };
    let tolerance = job.settings.tolerances.get(&kernel.function.hlsl_name).cloned();
    Finding { compared, example, tolerance, ..Finding::new(kernel.function, verdict, detail) }
}

fn describe(kernel: &Kernel, flaw: Flaw) -> String {
    match flaw {
        Flaw::Endless => "its loops run too long".to_owned(),
        Flaw::Undefined => {
            "it does what has no defined result, such as to index outside an array".to_owned()
        }
        Flaw::Relaxed => "it meets an edge that `--relaxed` leaves open".to_owned(),
        Flaw::Race(memory) => {
            let storage = kernel.storages.get(memory).map(|it| format!("`{}`", it.name()));
            let memory = storage.unwrap_or("`groupshared` memory".to_owned());
            format!("the result depends on the threads' order, since they race for {memory}")
        }
    }
}

/// Describes the dispatch, and the first element in which it fails.
fn example_of(kernel: &Kernel, trial: &KernelTrial) -> Option<Example> {
    let (at, comparison, word) =
        trial.comparisons.iter().find_map(|(at, it)| Some((*at, it, it.failures().next()?)))?;
    let [x, y, z] = trial.setup.groups;
    let mut input = vec![format!("groups = ({x}, {y}, {z})")];
    for (storage, memory) in kernel.storages.iter().zip(&trial.setup.memories) {
        let size = match memory.form {
            MemoryForm::Image { size: [x, y, z], .. } => format!("({x}, {y}, {z})"),
            _ => (memory.words.len() / storage.fields.len()).to_string(),
        };
        input.push(format!("size of {} = {size}", storage.name()));
    }
    for (slot, words) in kernel.values.slots.iter().zip(&trial.setup.uniforms) {
        input.push(format!("{} = {}", slot.name, slot.shape.show(&mut words.iter().copied())));
    }

    let fields = &comparison.storage.fields;
    let (index, path) = (word / fields.len(), &fields[word % fields.len()].path);
    let place = match trial.setup.memories[at].form {
        _ if comparison.way == Matching::AsSet => format!("{index}, in the HLSL's order"),
        MemoryForm::Image { size: [x, y, _], .. } => {
            let (x, y) = (x as usize, y as usize);
            format!("{}, {}, {}", index % x, index / x % y, index / x / y)
        }
        _ => index.to_string(),
    };
    let own = Vec::from_iter((0..fields.len()).filter(|&at| fields[at].path == *path));
    let shown = |words: &[u32]| {
        let mut numbers = own.iter().map(|at| words[index * fields.len() + at]);
        let value =
            ValueShape::Leaf(comparison.scalar(word), own.len().min(16) as u8).show(&mut numbers);
        vec![format!("{}[{place}]{path} = {value}", comparison.storage.name())]
    };
    Some(Example { input, hlsl: shown(&comparison.hlsl), glsl: shown(&comparison.target) })
}
