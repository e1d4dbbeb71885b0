//! Lets code that was written against a library's plain names follow its prefix and renames.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

/// For each global name that a prefix or a rename has changed, what it has become.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Renamed {
    pub names: BTreeMap<String, String>,
}

impl Renamed {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// `code` with each plain name replaced by the library's own. A name that the code declares
    /// itself stays, since it is then the consumer's.
    fn follow(&self, code: &str) -> String {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        // Each word, with the one character after it.
        let pieces: Vec<&str> = code.split_inclusive(|c| !is_word(c)).collect();
        let word = |piece| str::trim_end_matches(piece, |c| !is_word(c));
        let mut kept: HashSet<&str> = self.names.values().map(String::as_str).collect();
        let mut before = "";
        for piece in pieces.iter().filter(|piece| !matches!(**piece, " " | "\t")) {
            let follows_type = before.ends_with([' ', '\t'])
                && !word(before).is_empty()
                && !matches!(word(before), "return" | "else" | "case" | "const");
            kept.extend(follows_type.then_some(word(piece)));
            before = piece;
        }
        let mut followed = String::new();
        for piece in pieces {
            match self.names.get(word(piece)) {
                Some(name) if !kept.contains(word(piece)) && !followed.ends_with('.') => {
                    followed += &piece.replacen(word(piece), name, 1)
                }
                _ => followed += piece,
            }
        }
        followed
    }

    /// Renames in two texts together, since a name that the first declares hides the library's from the second.
    pub fn follow_both(&self, first: &str, second: &str) -> (String, String) {
        let both = self.follow(&format!("{first}\0{second}"));
        let (first, second) = both.split_once('\0').expect("it was put there");
        (first.to_owned(), second.to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_uses_of_the_librarys_names_follow() {
        let names =
            ["PI", "Ray", "height", "origin"].map(|name| (name.to_owned(), format!("my_{name}")));
        let renamed = Renamed { names: names.into() };
        assert_eq!(
            renamed.follow("const Ray r = Ray(PI); return height(r.origin) * PIE;"),
            "const my_Ray r = my_Ray(my_PI); return my_height(r.origin) * PIE;"
        );
        let hosts = "#define PI 3\nfloat  height(float x) { return my_height(x) * PI; }";
        assert_eq!(renamed.follow(hosts), hosts);
    }
}
