//! Names the programs of a file. Files are named after them, so no two differ only in letter case.

use std::collections::HashSet;

#[derive(Default)]
pub struct ProgramNames {
    taken: HashSet<String>,
}

impl ProgramNames {
    /// Names a pass. The first is called `base`, and a later one adds its own name or else its number.
    pub fn of_pass(&mut self, base: &str, index: usize, own: Option<&str>) -> String {
        let words = own.map(|own| model::source::words(own).collect::<Vec<_>>().join("_"));
        let wanted = match (index, words.filter(|words| !words.is_empty())) {
            (0, _) => base.to_owned(),
            (_, Some(words)) => format!("{base}_{words}"),
            (_, None) => format!("{base}_{}", index + 1),
        };
        let (mut name, mut number) = (wanted.clone(), 1);
        while !self.taken.insert(name.to_lowercase()) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        name
    }
}
