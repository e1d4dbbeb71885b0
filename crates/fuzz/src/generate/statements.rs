//! Declarations, control flow and comments. Every loop ends after a few rounds.

use super::{Generator, Variable};
use crate::text::{Node, NodeRole, Scrap, pieces};
use crate::types::{Extent, Scalar, Type};

/// What surrounds a statement.
#[derive(Clone, Copy)]
struct Around<'a> {
    /// The function's result type, or None where nothing may return, as before a barrier.
    result: Option<&'a Type>,
    /// How many more blocks may open.
    nesting: usize,
    in_loop: bool,
}

const COMMENTS: [&str; 6] = [
    "// plain words\n",
    "/* a block */\n",
    "/* two lines,\n   and /* an opener */\n",
    "// a closer */ and caf\u{e9} \"quoted\" #if\n",
    "\n",
    "\n// after a gap\n",
];

impl Generator {
    /// A function's statements. Its own variables are those from `first_variable` on.
    pub(super) fn body(
        &mut self,
        result: &Type,
        count: usize,
        first_variable: usize,
    ) -> Vec<Scrap> {
        let around = Around { result: Some(result), nesting: 2, in_loop: false };
        let mut text: Vec<Scrap> = (0..count).map(|_| self.statement(around).into()).collect();
        // The locals are added to the result, since a wrong value that stays in a local would go unseen.
        let mut sum = Vec::new();
        let own = self.variables[first_variable..].to_vec();
        for Variable { name, ty, .. } in own {
            if let (Type::Numeric(from), Type::Numeric(to)) = (ty, result)
                && to.scalar != Scalar::Bool
                && (from.scalar != Scalar::Float || to.scalar == Scalar::Float)
                && (from.shape == to.shape || from.shape == Extent::Scalar)
            {
                sum.push(self.node(NodeRole::Statement, pieces![format!(" + {name}")]).into());
            }
        }
        let value = match sum.is_empty() {
            true => self.convertible(result, 2).into(),
            false => self.expression(result, 2).operand(),
        };
        text.extend([vec!["return ".into(), value], sum, pieces![";\n"]].concat());
        text
    }

    /// A statement that all threads run to its end.
    pub(super) fn kernel_statement(&mut self) -> Node {
        self.statement(Around { result: None, nesting: 1, in_loop: false })
    }

    fn statement(&mut self, around: Around) -> Node {
        loop {
            let may_nest = around.nesting > 0;
            let text = match self.rng.usize(0..100) {
                0..=21 => return self.local(),
                22..=55 => {
                    let Some(update) = self.writable_type().and_then(|ty| self.update(&ty, 2))
                    else {
                        continue;
                    };
                    pieces![update, self.pick(&[";\n", ";\n", ";\n", "; // beside it\n"])]
                }
                56..=65 => {
                    let Some(call) = self.call(None, 1) else { continue };
                    pieces![self.pick(&["", "", "", "(void)"]), call.operand(), ";\n"]
                }
                66..=73 => pieces![self.pick(&COMMENTS)],
                74..=82 if may_nest => return self.branch(around),
                83..=90 if may_nest => self.repetition(around),
                91..=94 if may_nest => self.switch(around),
                95..=99 => {
                    let jump = match (around.in_loop && self.percent(75), around.result) {
                        (true, _) => pieces![self.pick(&["break", "continue"])],
                        (false, Some(result)) => pieces!["return ", self.convertible(result, 1)],
                        (false, None) => continue,
                    };
                    [pieces!["if (", self.condition(1), ") "], jump, pieces![";\n"]].concat()
                }
                _ => continue,
            };
            return self.node(NodeRole::Statement, text);
        }
    }

    fn local(&mut self) -> Node {
        let is_writable = self.percent(85);
        let variable = Variable { name: self.name("v"), ty: self.any_type(), is_writable };
        let (qualifier, value) = match (is_writable, self.percent(5)) {
            (true, true) => ("static ", self.constant(&variable.ty)),
            (true, false) => ("", self.initialiser(&variable.ty, 2)),
            (false, _) => ("const ", self.initialiser(&variable.ty, 2)),
        };
        let text = pieces![format!("{qualifier}{} = ", self.declare(&variable)), value, ";\n"];
        let node = self.declaration(&variable.name, text);
        self.variables.push(variable);
        node
    }

    /// Statements in a scope of their own.
    fn block(&mut self, around: Around) -> Node {
        let (outer, around) =
            (self.variables.len(), Around { nesting: around.nesting - 1, ..around });
        let text = (0..self.rng.usize(1..3)).map(|_| self.statement(around).into()).collect();
        self.variables.truncate(outer);
        self.node(NodeRole::Fixed, text)
    }

    fn branch(&mut self, around: Around) -> Node {
        let attribute = self.pick(&["", "", "[branch] ", "[flatten] "]);
        let mut text = pieces![attribute, "if (", self.condition(2), ") {\n", self.block(around)];
        if self.percent(20) {
            text.extend(pieces!["} else if (", self.condition(1), ") {\n", self.block(around)]);
        }
        if self.percent(45) {
            text.extend(pieces!["} else {\n", self.block(around)]);
        }
        text.push("}\n".into());
        self.node(NodeRole::Branch, text)
    }

    fn repetition(&mut self, around: Around) -> Vec<Scrap> {
        let (counter, rounds) = (self.name("i"), self.rng.usize(1..4));
        let ty = self.integer();
        self.variables.push(Variable { name: counter.clone(), ty: ty.into(), is_writable: false });
        let mut also = Vec::new();
        if self.percent(25) {
            also = pieces![" && ", self.condition(1).operand()];
        }
        let mut step = Vec::new();
        if self.percent(20)
            && let Some(update) = self.update_beside_comma(0)
        {
            step = pieces![", ", update];
        }
        let (also, step) =
            (self.node(NodeRole::Statement, also), self.node(NodeRole::Statement, step));
        let body = self.block(Around { in_loop: true, ..around });
        self.variables.pop();
        let hint = self.pick(&["", "", "[loop] ", "[fastopt] "]);
        let start = format!("{ty} {counter} = 0;");
        match self.rng.usize(0..5) {
            0 => pieces![
                format!("{start}\n{hint}while ({counter}++ < {rounds}"),
                also,
                ") {\n",
                body,
                "}\n"
            ],
            1 => pieces![
                format!("{start}\n{hint}do {{\n"),
                body,
                format!("}} while (++{counter} < {rounds}"),
                also,
                ");\n"
            ],
            2 => pieces![
                format!("[unroll] for ({start} {counter} < {rounds}; ++{counter}) {{\n"),
                body,
                "}\n"
            ],
            _ => pieces![
                format!("{hint}for ({start} {counter} < {rounds}"),
                also,
                format!("; {counter}++"),
                step,
                ") {\n",
                body,
                "}\n"
            ],
        }
    }

    fn switch(&mut self, around: Around) -> Vec<Scrap> {
        let attribute = self.pick(&["", "", "[branch] ", "[flatten] ", "[forcecase] ", "[call] "]);
        let ty = self.integer();
        let selector = self.expression(&ty.into(), 1).operand();
        let mut text = pieces![format!("{attribute}switch (({ty})"), selector, " & 3) {\n"];
        let mut labels = ["case 0:", "case 1:", "case 2:", "case 3:", "default:"];
        self.rng.shuffle(&mut labels);
        let count = self.rng.usize(1..5);
        for (index, label) in labels.into_iter().take(count).enumerate() {
            let mut case = pieces![label];
            if index + 1 == count || self.percent(85) {
                case.extend(pieces![" {\n", self.block(around)]);
                if self.percent(20) {
                    let early =
                        pieces!["if (", self.condition(1), ") break;\n", self.block(around)];
                    case.push(self.node(NodeRole::Statement, early).into());
                }
                case.push(self.pick(&["break;\n}", "} break;", "} break;", "}"]).into());
            }
            case.push("\n".into());
            // The last case stays, since a label needs a statement after it.
            let role = if index + 1 == count { NodeRole::Fixed } else { NodeRole::Statement };
            text.push(self.node(role, case).into());
        }
        text.push("}\n".into());
        text
    }
}
