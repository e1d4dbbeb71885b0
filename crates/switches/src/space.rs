//! The settings that some switches allow, and the `#if` condition that picks out a set of them.

use std::collections::BTreeSet;

use registry::Switch;

/// What one macro is in one setting: a value, or undefined. A switch without values is defined as 1.
pub type State = Option<i32>;

/// Indices into [`Space::settings`].
pub type Settings = BTreeSet<usize>;

/// Every combination of the switches' states.
pub struct Space {
    pub switches: Vec<Switch>,
    /// Each has a state for every switch.
    pub settings: Vec<Vec<State>>,
}

/// One that has a default is never undefined.
fn states(switch: &Switch) -> Vec<State> {
    let values = if switch.values.is_empty() { &[1][..] } else { &switch.values };
    let undefined = switch.default.is_none().then_some(None);
    undefined.into_iter().chain(values.iter().copied().map(Some)).collect()
}

/// For each switch, the states that a setting may have.
type Choice = Vec<BTreeSet<State>>;

impl Space {
    pub fn new(switches: Vec<Switch>) -> Space {
        let mut settings = vec![Vec::new()];
        for switch in &switches {
            let mut longer = Vec::new();
            for setting in &settings {
                longer
                    .extend(states(switch).iter().map(|state| [&setting[..], &[*state]].concat()));
            }
            settings = longer;
        }
        Space { switches, settings }
    }

    pub fn all(&self) -> Settings {
        (0..self.settings.len()).collect()
    }

    /// The setting that a consumer gets by defining nothing.
    pub fn default_setting(&self) -> usize {
        let defaults: Vec<State> = self.switches.iter().map(|switch| switch.default).collect();
        self.settings.iter().position(|setting| *setting == defaults).expect("a default is a state")
    }

    /// The macros that a setting defines, with their values.
    pub fn defines(&self, setting: usize) -> impl Iterator<Item = (&str, i32)> {
        let states = self.switches.iter().zip(&self.settings[setting]);
        states.filter_map(|(switch, state)| Some((switch.name.as_str(), (*state)?)))
    }

    /// Such as `QUALITY=2, FOG undefined`.
    pub fn describe(&self, setting: usize) -> String {
        let states = self.switches.iter().zip(&self.settings[setting]);
        let words = states.map(|(Switch { name, values, .. }, state)| match state {
            None => format!("{name} undefined"),
            Some(_) if values.is_empty() => format!("{name} defined"),
            Some(value) => format!("{name}={value}"),
        });
        words.collect::<Vec<_>>().join(", ")
    }

    /// A condition that holds for `wanted` and for no other of the `possible` settings.
    pub fn condition(&self, wanted: &Settings, possible: &Settings) -> String {
        let is_allowed = |setting: &usize| wanted.contains(setting) || !possible.contains(setting);
        let (mut terms, mut left) = (Vec::new(), wanted.clone());
        while let Some(&setting) = left.first() {
            let mut choice: Choice =
                self.settings[setting].iter().map(|&state| BTreeSet::from([state])).collect();
            for (index, switch) in self.switches.iter().enumerate() {
                let narrowest = choice.clone();
                for state in states(switch) {
                    let mut wider = choice.clone();
                    wider[index].insert(state);
                    if self.chosen(&wider).iter().all(is_allowed) {
                        choice = wider;
                    }
                }
                // Half a widening that gains nothing would only make the test harder to read.
                let gains = self
                    .chosen(&choice)
                    .difference(&self.chosen(&narrowest))
                    .any(|s| wanted.contains(s));
                if !gains && choice[index].len() < states(switch).len() {
                    choice = narrowest;
                }
            }
            left = &left - &self.chosen(&choice);
            let tests =
                self.switches.iter().zip(&choice).filter_map(|(switch, own)| test(switch, own));
            terms.push(tests.collect::<Vec<String>>());
        }
        let is_alone = terms.len() == 1;
        let terms = terms.iter().map(|tests| match &tests[..] {
            [test] => test.clone(),
            _ => bracketed_if(
                !is_alone,
                tests
                    .iter()
                    .map(|t| bracketed_if(t.contains("||"), t.clone()))
                    .collect::<Vec<_>>()
                    .join(" && "),
            ),
        });
        terms.collect::<Vec<_>>().join(" || ")
    }

    fn chosen(&self, choice: &Choice) -> Settings {
        let is_chosen = |setting: &usize| {
            self.settings[*setting].iter().zip(choice).all(|(state, own)| own.contains(state))
        };
        (0..self.settings.len()).filter(is_chosen).collect()
    }
}

fn bracketed_if(is_needed: bool, text: String) -> String {
    if is_needed { format!("({text})") } else { text }
}

/// None where the switch may be anything. GLSL ES lets no undefined macro be compared.
fn test(switch: &Switch, chosen: &BTreeSet<State>) -> Option<String> {
    let name = &switch.name;
    let is_chosen = |value: &&i32| chosen.contains(&Some(**value));
    let (inside, outside): (Vec<i32>, Vec<i32>) = switch.values.iter().partition(is_chosen);
    let comparison = match (&inside[..], &outside[..]) {
        ([], _) | (_, []) => None,
        ([only], _) => Some(format!("{name} == {only}")),
        ([lowest, ..], [.., below]) if lowest > below => Some(format!("{name} >= {lowest}")),
        ([.., highest], [above, ..]) if highest < above => Some(format!("{name} <= {highest}")),
        (_, [only]) => Some(format!("{name} != {only}")),
        _ => Some(
            inside
                .iter()
                .map(|value| format!("{name} == {value}"))
                .collect::<Vec<_>>()
                .join(" || "),
        ),
    };
    if switch.default.is_some() {
        return comparison;
    }
    match (chosen.contains(&None), comparison) {
        (true, Some(comparison)) => Some(format!("!defined({name}) || {comparison}")),
        (true, None) => (chosen.len() == 1).then(|| format!("!defined({name})")),
        (false, Some(comparison)) => Some(format!(
            "defined({name}) && {}",
            bracketed_if(comparison.contains("||"), comparison)
        )),
        (false, None) => Some(format!("defined({name})")),
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    /// Q=1 is settings 0 and 1, Q=2 is 2 and 3, and Q=3 is 4 and 5. The odd ones define FOG.
    pub fn quality_and_fog() -> Space {
        Space::new(vec![
            Switch {
                name: "Q".into(),
                values: vec![1, 2, 3],
                default: Some(2),
                ..Switch::default()
            },
            Switch { name: "FOG".into(), ..Switch::default() },
        ])
    }

    #[test]
    fn a_condition_names_only_what_matters() {
        let space = quality_and_fog();
        for (wanted, condition) in [
            (&[1, 3, 5][..], "defined(FOG)"),
            (&[2, 3, 4, 5], "Q >= 2"),
            (&[0, 1, 4, 5], "Q != 2"),
            (&[0], "Q == 1 && !defined(FOG)"),
            (&[1, 3, 4, 5], "defined(FOG) || Q == 3"),
            (&[0, 5], "(Q == 1 && !defined(FOG)) || (Q == 3 && defined(FOG))"),
        ] {
            assert_eq!(space.condition(&wanted.iter().copied().collect(), &space.all()), condition);
        }
    }

    #[test]
    fn a_setting_that_cannot_occur_needs_no_test() {
        assert_eq!(quality_and_fog().condition(&[3].into(), &[2, 3].into()), "defined(FOG)");
    }

    #[test]
    fn a_macro_that_may_be_undefined_is_tested_before_it_is_compared() {
        let space =
            Space::new(vec![Switch { name: "M".into(), values: vec![1, 2], ..Switch::default() }]);
        assert_eq!(space.condition(&[1].into(), &space.all()), "defined(M) && M == 1");
        assert_eq!(space.condition(&[0, 2].into(), &space.all()), "!defined(M) || M == 2");
    }
}
