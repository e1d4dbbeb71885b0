//! The settings that some switches allow, and the `#if` condition that picks out a set of them.

use std::collections::BTreeSet;

use registry::Switch;

/// What one macro is in one setting: a value, or undefined. A switch without values is defined as 1.
/// The state of a set of keywords is the index of the one that is defined.
pub type State = Option<i32>;

/// A set of settings holds their indices in [`Space::settings`].
pub type Settings = BTreeSet<usize>;

/// Every combination of the switches' states.
pub struct Space {
    pub switches: Vec<Switch>,
    /// The settings, each of which has a state for every switch.
    pub settings: Vec<Vec<State>>,
}

/// Lists the states that a switch can have. A switch that has a default is never undefined.
fn states(switch: &Switch) -> Vec<State> {
    let values = match (switch.keywords.len(), &switch.values[..]) {
        (0, []) => vec![1],
        (0, values) => values.to_vec(),
        (count, _) => (0..count as i32).collect(),
    };
    let undefined = default_state(switch).is_none().then_some(None);
    undefined.into_iter().chain(values.into_iter().map(Some)).collect()
}

fn default_state(switch: &Switch) -> State {
    switch.default.or(switch.default_keyword.as_ref().map(|_| 0))
}

/// The macro that a state defines, with its value.
fn definition(switch: &Switch, state: State) -> Option<(&str, i32)> {
    let value = state?;
    Some(switch.keywords.get(value as usize).map_or((&switch.name, value), |keyword| (keyword, 1)))
}

/// For each switch, the states that a setting may have.
type Choice = Vec<BTreeSet<State>>;

impl Space {
    pub fn new(switches: Vec<Switch>) -> Space {
        let mut settings = vec![Vec::new()];
        for switch in &switches {
            let longer = |setting: &Vec<State>| {
                Vec::from_iter(states(switch).into_iter().map(|it| [&setting[..], &[it]].concat()))
            };
            settings = settings.iter().flat_map(longer).collect();
        }
        Space { switches, settings }
    }

    pub fn all(&self) -> Settings {
        (0..self.settings.len()).collect()
    }

    /// The setting that a consumer gets by defining nothing.
    pub fn default_setting(&self) -> usize {
        let defaults: Vec<State> = self.switches.iter().map(default_state).collect();
        self.settings.iter().position(|setting| *setting == defaults).expect("a default is a state")
    }

    /// The macros that a setting defines, with their values.
    pub fn defines(&self, setting: usize) -> impl Iterator<Item = (&str, i32)> {
        let states = self.switches.iter().zip(&self.settings[setting]);
        states.filter_map(|(switch, state)| definition(switch, *state))
    }

    /// The keywords of a setting that are not their sets' defaults.
    pub fn keywords(&self, setting: usize) -> Vec<String> {
        let states = self.switches.iter().zip(&self.settings[setting]);
        let chosen = states.filter(|(switch, state)| **state != default_state(switch));
        chosen
            .filter_map(|(switch, state)| switch.keywords.get((*state)? as usize).cloned())
            .collect()
    }

    /// The space without a keyword that is no default. The settings that are left keep their order.
    pub fn without(mut self, keyword: &str) -> Space {
        self.switches.retain_mut(|switch| {
            let was_set = !switch.keywords.is_empty();
            switch.keywords.retain(|own| own != keyword);
            switch.name = switch.keywords.first().unwrap_or(&switch.name).clone();
            !was_set || !switch.keywords.is_empty()
        });
        Space::new(self.switches)
    }

    /// Describes a setting, as in `QUALITY=2, FOG undefined`.
    pub fn describe(&self, setting: usize) -> String {
        let states = self.switches.iter().zip(&self.settings[setting]);
        let words = states.map(|(switch, state)| match definition(switch, *state) {
            None => format!("{} undefined", switch.macros().collect::<Vec<_>>().join(" and ")),
            Some((name, _)) if switch.values.is_empty() => format!("{name} defined"),
            Some((name, value)) => format!("{name}={value}"),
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
                // Allowing only some more of a switch's states makes the test harder to read, so
                // that is undone unless it covers another wanted setting.
                let gained = &self.chosen(&choice) - &self.chosen(&narrowest);
                if gained.is_disjoint(wanted) && choice[index].len() < states(switch).len() {
                    choice = narrowest;
                }
            }
            left = &left - &self.chosen(&choice);
            let tests =
                self.switches.iter().zip(&choice).filter_map(|(switch, own)| test(switch, own));
            terms.push(tests.collect::<Vec<String>>());
        }
        let has_others = terms.len() > 1;
        let term = |tests: Vec<String>| {
            let is_product = tests.len() != 1;
            let factors =
                tests.into_iter().map(|it| bracketed_if(is_product && it.contains("||"), it));
            bracketed_if(is_product && has_others, Vec::from_iter(factors).join(" && "))
        };
        Vec::from_iter(terms.into_iter().map(term)).join(" || ")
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

/// The test for a switch's `chosen` states, or None if all are. GLSL ES lets no undefined macro be compared.
fn test(switch: &Switch, chosen: &BTreeSet<State>) -> Option<String> {
    if !switch.keywords.is_empty() {
        return keyword_test(switch, chosen);
    }
    let name = &switch.name;
    let is_chosen = |value: &&i32| chosen.contains(&Some(**value));
    let (inside, outside): (Vec<i32>, Vec<i32>) = switch.values.iter().partition(is_chosen);
    let equals = |value| format!("{name} == {value}");
    let comparison = match (&inside[..], &outside[..]) {
        ([], _) | (_, []) => None,
        ([only], _) => Some(equals(only)),
        ([lowest, ..], [.., below]) if lowest > below => Some(format!("{name} >= {lowest}")),
        ([.., highest], [above, ..]) if highest < above => Some(format!("{name} <= {highest}")),
        (_, [only]) => Some(format!("{name} != {only}")),
        _ => Some(Vec::from_iter(inside.iter().map(equals)).join(" || ")),
    };
    if switch.default.is_some() {
        return comparison;
    }
    match (chosen.contains(&None), comparison) {
        (true, Some(comparison)) => Some(format!("!defined({name}) || {comparison}")),
        (true, None) => (chosen.len() == 1).then(|| format!("!defined({name})")),
        (false, Some(test)) => {
            Some(format!("defined({name}) && {}", bracketed_if(test.contains("||"), test)))
        }
        (false, None) => Some(format!("defined({name})")),
    }
}

/// At most one keyword of a set is defined, so the test names those chosen or else the others.
fn keyword_test(set: &Switch, chosen: &BTreeSet<State>) -> Option<String> {
    let tests = |is_chosen: bool| {
        let own = (0..)
            .zip(&set.keywords)
            .filter(|(index, _)| chosen.contains(&Some(*index)) == is_chosen);
        own.map(|(_, keyword)| format!("defined({keyword})")).collect::<Vec<_>>()
    };
    let (inside, outside) = (tests(true), tests(false));
    let names_others =
        chosen.contains(&None) || set.default_keyword.is_some() && outside.len() < inside.len();
    match names_others {
        true => (!outside.is_empty()).then(|| format!("!{}", outside.join(" && !"))),
        false => Some(inside.join(" || ")),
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
