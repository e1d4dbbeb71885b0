//! A shader split into its function bodies and the rest, so that a compiler need not see a body twice.
//!
//! Whether a body is valid depends on its own text and on the declarations around it. While all of
//! those stay the same, a body that has passed can be left out, and its function be a prototype.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use model::source::words;

pub struct Outline<'s> {
    shader: &'s str,
    /// Each body, from the line end before its `{` to its `}`. Our printer puts only these braces first on
    /// a line after a `)`.
    bodies: Vec<Range<usize>>,
}

impl<'s> Outline<'s> {
    pub fn new(shader: &'s str) -> Outline<'s> {
        let body =
            |(close, _): (usize, &str)| Some(close + 1..close + shader[close..].find("\n}\n")? + 2);
        Outline { shader, bodies: shader.match_indices(")\n{\n").filter_map(body).collect() }
    }

    /// The text with `replace` applied to each function, which gets its number, its head and its body.
    fn rewritten(&self, replace: impl Fn(usize, &str, &str) -> String) -> String {
        let (mut text, mut cursor) = (String::new(), 0);
        for (number, body) in self.bodies.iter().enumerate() {
            // All lines of a head are indented but the first.
            let mut line_ends = self.shader[..body.start].rmatch_indices('\n');
            let before = line_ends.find(|&(at, _)| !self.shader[at..].starts_with("\n "));
            let head = before.map_or(0, |(at, _)| at + 1);
            text += &self.shader[cursor..head];
            text += &replace(number, &self.shader[head..body.start], &self.shader[body.clone()]);
            cursor = body.end;
        }
        text + &self.shader[cursor..]
    }

    pub fn declarations(&self) -> String {
        self.rewritten(|_, head, _| format!("{head};"))
    }

    /// A digest of each body, together with its place among the others.
    pub fn digests(&self) -> BTreeSet<u64> {
        let bodies = self.bodies.iter().enumerate();
        bodies.map(|(number, body)| digest(number, &self.shader[body.clone()])).collect()
    }

    /// Leaves out each body that has passed, and its head too unless a new body names the function.
    /// Every line keeps its number.
    pub fn without(&self, passed: &BTreeSet<u64>) -> String {
        if passed.is_empty() {
            return self.shader.to_owned();
        }
        let bodies = self.bodies.iter().map(|body| &self.shader[body.clone()]);
        let is_new: Vec<bool> = (bodies.clone().enumerate())
            .map(|(number, body)| !passed.contains(&digest(number, body)))
            .collect();
        let new = bodies.zip(&is_new).filter(|(_, is_new)| **is_new);
        let named: HashSet<&str> = new.flat_map(|(body, _)| words(body)).collect();
        let line_ends =
            |text: &str| "\n".repeat(text.bytes().filter(|&byte| byte == b'\n').count());
        self.rewritten(|number, head, body| {
            let name = head.split('(').next().and_then(|start| start.rsplit(' ').next());
            if is_new[number] {
                format!("{head}{body}")
            } else if name.is_some_and(|name| named.contains(name)) {
                format!("{head};{}", line_ends(body))
            } else {
                line_ends(head) + &line_ends(body)
            }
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
        let (old, edited) = (Outline::new(SHADER), SHADER.replace("return 2", "return a()"));
        let new = Outline::new(&edited);
        assert_eq!(new.declarations(), "struct S\n{\n    int i;\n};\nint a();\nint b();\n");
        assert_eq!(
            new.without(&old.digests()),
            "struct S\n{\n    int i;\n};\nint a();\n\n\n\n\n\n\nint b()\n{\n    return a();\n}\n"
        );
        assert_eq!(
            Outline::new(&SHADER.replace("return 2", "return 3")).without(&old.digests()),
            "struct S\n{\n    int i;\n};\n\n\n\n\n\n\n\nint b()\n{\n    return 3;\n}\n"
        );
        assert_eq!(new.without(&BTreeSet::new()), edited);
    }
}
