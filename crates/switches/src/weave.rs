//! Lines up what several settings have in common, and writes `#if`s around the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hash;

use similar::{Algorithm, DiffTag};

use crate::space::{Settings, Space};

/// One entry of an aligned list: a key that the lists of one or more settings hold.
pub struct Strand<K> {
    pub key: K,
    /// For each setting that has the key, the key's index in that setting's list.
    pub places: BTreeMap<usize, usize>,
}

impl<K> Strand<K> {
    pub fn settings(&self) -> Settings {
        self.places.keys().copied().collect()
    }
}

/// Makes one list from which each setting's own can be had by leaving things out.
pub fn align<K: Clone + Hash + Ord>(lists: &BTreeMap<usize, Vec<K>>) -> Vec<Strand<K>> {
    let mut strands: Vec<Strand<K>> = Vec::new();
    // The longest list goes first, since it shows the order of keys that shorter lists have only one of.
    let mut lists: Vec<_> = lists.iter().collect();
    lists.sort_by_key(|(_, list)| Reverse(list.len()));
    for (&setting, list) in lists {
        let keys: Vec<K> = strands.iter().map(|strand| strand.key.clone()).collect();
        let mut earlier = std::mem::take(&mut strands).into_iter();
        for change in similar::capture_diff_slices(Algorithm::Patience, &keys, list) {
            let (tag, old, new) = change.as_tag_tuple();
            let start = strands.len();
            strands.extend(earlier.by_ref().take(old.len()));
            for (offset, index) in new.enumerate() {
                if tag == DiffTag::Equal {
                    strands[start + offset].places.insert(setting, index);
                } else {
                    let (key, places) = (list[index].clone(), [(setting, index)].into());
                    strands.push(Strand { key, places });
                }
            }
        }
    }
    order_alternatives(&mut strands);
    strands
}

/// Sorts neighbours that share no setting, whose order is free, so that the lowest setting's goes first.
fn order_alternatives<K>(strands: &mut [Strand<K>]) {
    let belongs_after = |one: &Strand<K>, other: &Strand<K>| {
        one.places.keys().next() > other.places.keys().next()
            && one.settings().is_disjoint(&other.settings())
    };
    for mut index in 1..strands.len() {
        while index > 0 && belongs_after(&strands[index - 1], &strands[index]) {
            strands.swap(index - 1, index);
            index -= 1;
        }
    }
}

/// Whole lines, and the settings that have them.
#[derive(Clone)]
pub struct Run {
    pub text: String,
    pub settings: Settings,
}

/// Adds a declaration, given its text in each setting that has it, and returns the run for it.
pub fn add_declaration<'r>(
    space: &Space,
    runs: &'r mut Vec<Run>,
    texts: &BTreeMap<usize, &str>,
    follows_gap: bool,
) -> &'r Run {
    let settings: Settings = texts.keys().copied().collect();
    // An empty line is placed so that it does not split an `#if`. Two alternatives have none between them.
    let gap = match runs.last().map(|before| &before.settings) {
        _ if !follows_gap => None,
        Some(before) if before.is_disjoint(&settings) => None,
        Some(before) if *before == settings => Some(settings.clone()),
        _ => Some(space.all()),
    };
    runs.extend(gap.map(|settings| Run { text: "\n".to_owned(), settings }));
    runs.push_mut(Run { text: declaration(space, texts), settings })
}

/// The text of runs, for a place that only the `possible` settings reach.
pub fn write(space: &Space, runs: impl IntoIterator<Item = Run>, possible: &Settings) -> String {
    let mut text = String::new();
    // The settings of the branch being written, and those that no branch of its `#if` has taken.
    let (mut current, mut untaken) = (possible.clone(), Settings::new());
    for run in runs {
        if run.settings != current {
            if run.settings == untaken {
                text += "#else\n";
            } else if run.settings.is_subset(&untaken) {
                text += &format!("#elif {}\n", space.condition(&run.settings, &untaken));
            } else {
                if current != *possible {
                    text += "#endif\n";
                }
                if run.settings != *possible {
                    text += &format!("#if {}\n", space.condition(&run.settings, possible));
                }
                untaken.clone_from(possible);
            }
            untaken = &untaken - &run.settings;
            current = run.settings;
        }
        text += &run.text;
    }
    if current != *possible {
        text += "#endif\n";
    }
    text
}

/// Writes a declaration from its text in each setting, with an `#if` around each line that differs.
pub fn declaration(space: &Space, texts: &BTreeMap<usize, &str>) -> String {
    // Most declarations are the same in every setting.
    if let Some(first) =
        texts.values().next().filter(|first| texts.values().all(|text| text == *first))
    {
        return (*first).to_owned();
    }
    let possible: Settings = texts.keys().copied().collect();
    let by_line =
        texts.iter().map(|(&setting, text)| (setting, text.split_inclusive('\n').collect()));
    let mut strands = align::<&str>(&by_line.collect());
    // A directive of the text's own inside one of our `#if`s could pair with the wrong `#endif`.
    if strands.iter().any(|line| line.key.starts_with('#') && line.places.len() < possible.len()) {
        strands = align(&texts.iter().map(|(&setting, &text)| (setting, vec![text])).collect());
    }
    let runs =
        strands.iter().map(|line| Run { text: line.key.to_owned(), settings: line.settings() });
    write(space, runs, &possible)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::tests::quality_and_fog;

    fn woven(text: impl Fn(usize) -> String) -> String {
        let texts: Vec<String> = (0..6).map(text).collect();
        declaration(&quality_and_fog(), &texts.iter().map(String::as_str).enumerate().collect())
    }

    #[test]
    fn only_the_lines_that_differ_are_conditional() {
        let text = woven(|n| format!("a\nq{}\nb\n{}c\n", n / 2, ["", "fog\n"][n % 2]));
        let due = "a\n#if Q == 1\nq0\n#elif Q == 2\nq1\n#else\nq2\n#endif\nb\n#if defined(FOG)\nfog\n#endif\nc\n";
        assert_eq!(text, due);
    }

    #[test]
    fn neighbouring_lines_of_two_switches_each_appear_once() {
        let text = woven(|n| format!("a\n{}{}", ["", "q\n", "q\n"][n / 2], ["", "fog\n"][n % 2]));
        assert_eq!(text, "a\n#if Q >= 2\nq\n#endif\n#if defined(FOG)\nfog\n#endif\n");
    }

    #[test]
    fn alternatives_are_in_the_order_of_their_settings_whatever_their_lengths() {
        let text = woven(|n| ["clear\n", "fog\nmist\n"][n % 2].to_owned());
        assert_eq!(text, "#if !defined(FOG)\nclear\n#else\nfog\nmist\n#endif\n");
    }

    #[test]
    fn a_guard_that_only_some_settings_have_stays_whole() {
        let text = woven(|n| ["a\n", "#ifndef V\na\n#endif\n"][n % 2].to_owned());
        assert_eq!(text, "#if !defined(FOG)\na\n#else\n#ifndef V\na\n#endif\n#endif\n");
    }
}
