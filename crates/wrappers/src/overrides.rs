//! Calls to a library's own version of an intrinsic, such as its own `float saturate(float)`.
//!
//! dxc's targets disagree about such a call: a DXIL library runs the library's function, while SPIR-V
//! runs the intrinsic. The author meant their own, so a shard gives these calls another name.
//! Which calls they are depends on the arguments' types, which only dxc's syntax tree has.

use std::collections::HashSet;
use std::fmt::Write;

use crate::Scan;

pub(crate) const OWN_PREFIX: &str = "spx_own_";
/// HLSL 2018 does not have these, although dxc accepts them there.
const NEW_IN_2021: [&str; 3] = ["select", "and", "or"];

impl Scan<'_> {
    /// The calls of each intrinsic's name that a function outside any struct has too.
    fn contested_calls(&self) -> Vec<usize> {
        let functions = || {
            self.source
                .items
                .iter()
                .filter(|item| item.function().is_some() && model::is_intrinsic(&item.name))
        };
        let names: HashSet<&str> = functions()
            .filter(|item| item.owner.is_none())
            .map(|item| item.name.as_str())
            .collect();
        if names.is_empty() {
            return Vec::new();
        }

        let declarations: HashSet<usize> = self.syntax.iter().map(|syntax| syntax.name).collect();
        let tokens = &self.tokens;
        let is_call = |&(index, word): &(usize, &str)| {
            names.contains(word)
                && tokens.text(index + 1) == "("
                && tokens.before(index) != "."
                && !declarations.contains(&index)
        };
        tokens.words(0..tokens.all.len()).filter(is_call).map(|(index, _)| index).collect()
    }

    /// HLSL whose `-ast-dump` [`Scan::read_overrides`] needs, if any call is in doubt. It is all
    /// one line, except that each such call starts the next.
    pub fn override_probe(&self) -> Option<String> {
        let calls = self.contested_calls();
        let mut text = String::new();
        for (index, token) in self.tokens.all.iter().enumerate().take_while(|_| !calls.is_empty()) {
            text.push_str(if calls.binary_search(&index).is_ok() {
                "\n"
            } else if token.spaced {
                " "
            } else {
                ""
            });
            let _ = match self.source.capacities.iter().find(|capacity| capacity.name == token.text)
            {
                Some(capacity) => write!(text, "{}", capacity.default),
                None => write!(text, "{}", token.text),
            };
        }
        (!calls.is_empty()).then_some(text)
    }

    /// Returns false if the dump makes no sense, as when its format has changed.
    pub fn read_overrides(&mut self, dump: &str, is_2018: bool) -> bool {
        let calls = self.contested_calls();

        // The library's global functions so far, each with its name and parameter types.
        let mut own: Vec<(&str, Vec<String>)> = Vec::new();
        let (mut line, mut is_in_own) = (1, false);
        for node in dump.lines() {
            // A position leaves out its line when that is the same as in the one before.
            line = node
                .split("line:")
                .skip(1)
                .filter_map(|rest| rest.split(':').next()?.parse().ok())
                .last()
                .unwrap_or(line);
            let (quoted, kind): (Vec<&str>, _) = (
                node.split('\'').skip(1).step_by(2).collect(),
                node.trim_start_matches(['|', '`', '-', ' ']),
            );
            let depth = (node.len() - kind.len()) / 2;
            match (kind.split(' ').next(), depth, &quoted[..]) {
                (Some("FunctionDecl"), 1, _) => {
                    own.push((
                        node.split(" '")
                            .next()
                            .and_then(|head| head.rsplit(' ').next())
                            .unwrap_or(""),
                        Vec::new(),
                    ));
                    is_in_own = true;
                }
                (Some("ParmVarDecl"), 2, [.., ty]) if is_in_own => {
                    own.last_mut().into_iter().for_each(|function| function.1.push(plain(ty)))
                }
                (_, 1, _) => is_in_own = false,
                (Some("DeclRefExpr"), _, _) => {
                    let Some(&call) = calls.get(usize::wrapping_sub(line, 2)) else { continue };
                    let name = self.tokens.text(call);
                    let Some(position) = quoted.iter().position(|text| *text == name) else {
                        continue;
                    };

                    let parameters = quoted
                        .get(position + 1)
                        .and_then(|signature| signature.split_once('('))
                        .map(|(_, list)| plain(list));
                    let is_overridden = own.iter().any(|function| {
                        function.0 == name && Some(function.1.join(",")) == parameters
                    });
                    if is_overridden || is_2018 && NEW_IN_2021.contains(&name) {
                        self.overridden.insert(call);
                    }
                }
                _ => {}
            }
        }
        dump.contains("-FunctionDecl") && line > 1
    }

    /// Whether some call needs the functions of this name under their other name too.
    pub(crate) fn is_overriding(&self, name: &str) -> bool {
        self.overridden.iter().any(|&call| self.tokens.text(call) == name)
    }
}

/// A type or a list of types, without what does not count in a linkage name.
fn plain(types: &str) -> String {
    ["const ", "__restrict", " ", ")"]
        .iter()
        .fold(types.to_owned(), |text, noise| text.replace(noise, ""))
}
