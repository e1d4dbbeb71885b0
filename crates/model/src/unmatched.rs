//! The error for an option whose name matches nothing.

use crate::options::NamePattern;

/// The least similarity at which one name counts as a misspelling of another.
const SIMILARITY: f64 = 0.8;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{flag} {name}` matches no {kind} of this library{}", .nearest.as_ref().map(|name| format!("; did you mean `{name}`?")).unwrap_or_default())]
pub struct Unmatched {
    flag: &'static str,
    name: String,
    /// What the option looks among, such as `function`.
    kind: &'static str,
    nearest: Option<String>,
}

/// The known name of which `name` is most likely a misspelling. It may lack a namespace or a folder.
pub fn nearest<'k>(name: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let wanted = name.to_lowercase().replace('*', "");
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        let bare = known.rsplit([':', '/']).next().unwrap_or(&known);
        strsim::jaro_winkler(&wanted, &known).max(strsim::jaro_winkler(&wanted, bare))
    };
    let likely = known.into_iter().filter(|known| likeness(known) >= SIMILARITY);
    likely.min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

impl Unmatched {
    /// `names` are the qualified names among which `name` was not found.
    pub fn new(flag: &'static str, kind: &'static str, name: &str, names: &[String]) -> Unmatched {
        let nearest = nearest(name, names.iter().map(String::as_str)).map(str::to_owned);
        Unmatched { flag, name: name.to_owned(), kind, nearest }
    }

    /// Requires each pattern to match one of the names.
    pub fn check(
        flag: &'static str,
        kind: &'static str,
        patterns: &[NamePattern],
        names: &[String],
    ) -> Result<(), Unmatched> {
        match patterns.iter().find(|pattern| !names.iter().any(|name| pattern.matches(name))) {
            Some(pattern) => Err(Unmatched::new(flag, kind, pattern.as_str(), names)),
            None => Ok(()),
        }
    }
}
