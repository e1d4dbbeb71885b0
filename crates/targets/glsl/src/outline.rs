//! A shader split into its function bodies and the rest, so that a compiler need not see a body twice.
//!
//! Whether a body is valid depends on its own text and on the declarations around it. While all of
//! those stay the same, a body that has passed can be left out, and its function be a prototype.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

pub struct Outline<'s> {
    shader: &'s str,
    /// From the line end before each `{` to its `}`. Our printer puts only these braces first on
    /// a line after a `)`.
    bodies: Vec<Range<usize>>,
}

impl<'s> Outline<'s> {
    pub fn new(shader: &'s str) -> Outline<'s> {
        let body =
            |(close, _): (usize, &str)| Some(close + 1..close + shader[close..].find("\n}\n")? + 2);
        Outline { shader, bodies: shader.match_indices(")\n{\n").filter_map(body).collect() }
    }

    /// The text with `replace` applied to each body, which it also gets the number of.
    fn rewritten(&self, replace: impl Fn(usize, &str) -> String) -> String {
        let (mut text, mut cursor) = (String::new(), 0);
        for (number, body) in self.bodies.iter().enumerate() {
            text += &self.shader[cursor..body.start];
            text += &replace(number, &self.shader[body.clone()]);
            cursor = body.end;
        }
        text + &self.shader[cursor..]
    }

    pub fn declarations(&self) -> String {
        self.rewritten(|_, _| ";".to_owned())
    }

    /// A digest of each body, together with its place among the others.
    pub fn digests(&self) -> BTreeSet<u64> {
        let bodies = self.bodies.iter().enumerate();
        bodies.map(|(number, body)| digest(number, &self.shader[body.clone()])).collect()
    }

    /// The shader without the bodies that have passed. Every line keeps its number.
    pub fn without(&self, passed: &BTreeSet<u64>) -> String {
        self.rewritten(|number, body| match passed.contains(&digest(number, body)) {
            true => ";".to_owned() + &"\n".repeat(body.matches('\n').count()),
            false => body.to_owned(),
        })
    }
}

fn digest(number: usize, body: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one((number, body))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHADER: &str = "struct S\n{\n    int i;\n};\nint a()\n{\n    if (true)\n    {\n    }\n    return 1;\n}\nint b()\n{\n    return 2;\n}\n";

    #[test]
    fn only_a_body_that_has_passed_in_its_place_is_left_out() {
        let (old, edited) = (Outline::new(SHADER), SHADER.replace("return 2", "return 3"));
        let new = Outline::new(&edited);
        assert_eq!(new.declarations(), "struct S\n{\n    int i;\n};\nint a();\nint b();\n");
        assert_eq!(
            new.without(&old.digests()),
            "struct S\n{\n    int i;\n};\nint a();\n\n\n\n\n\n\nint b()\n{\n    return 3;\n}\n"
        );
        assert_eq!(new.without(&BTreeSet::new()), edited);
    }
}
