//! Which components of an input a function may read.

use ir::{Expr, FunctionId, LocalId, Module};

/// One bit for each component.
pub type Mask = u8;
const ALL: Mask = 0b1111;

/// The components of `place`, a part of a parameter, that may be read. Copying a struct reads all of it.
pub fn components(module: &Module, function: FunctionId, place: &Expr) -> Mask {
    let &Expr::Local(local) = place.root() else { return ALL };
    ReadSearch { module, local, steps: &place.steps()[1..] }.in_function(function)
}

#[derive(Clone, Copy)]
struct ReadSearch<'s> {
    module: &'s Module,
    local: LocalId,
    /// The members and elements that lead from the local to the input.
    steps: &'s [&'s Expr],
}

impl<'s> ReadSearch<'s> {
    fn in_function(self, id: FunctionId) -> Mask {
        let function = &self.module[id];
        let is_output = |own: &ir::Parameter| own.local == self.local && own.direction.writes();
        if function.body.is_empty() || function.parameters.iter().any(is_output) {
            return ALL;
        }
        let mut mask = 0;
        ir::each_stmt(&function.body, &mut |statement| {
            statement.expressions().for_each(|expression| mask |= self.in_expression(expression))
        });
        mask
    }

    fn in_expression(self, node: &Expr) -> Mask {
        match node {
            Expr::Swizzle(base, taken) if self.steps_left(base).is_some_and(<[_]>::is_empty) => {
                taken.iter().fold(0, |mask, component| mask | 1 << component)
            }
            Expr::Member(base, member)
                if let Some([Expr::Member(_, wanted), ..]) = self.steps_left(base) =>
            {
                if member == wanted { ALL } else { 0 }
            }
            Expr::Call(callee, arguments) => {
                let pairs = self.module[*callee].parameters.iter().zip(arguments);
                pairs.fold(0, |mask, (parameter, argument)| {
                    mask | match self.steps_left(argument) {
                        Some(steps) => ReadSearch { local: parameter.local, steps, ..self }
                            .in_function(*callee),
                        None => self.in_expression(argument),
                    }
                })
            }
            Expr::Local(local) if *local == self.local => ALL,
            other => other.children().fold(0, |mask, child| mask | self.in_expression(child)),
        }
    }

    /// The steps from a chain of members on to the input. None if the chain does not lead there.
    fn steps_left(self, path: &Expr) -> Option<&'s [&'s Expr]> {
        match path {
            Expr::Local(local) => (*local == self.local).then_some(self.steps),
            Expr::Member(base, member) => match self.steps_left(base)? {
                [Expr::Member(_, wanted), rest @ ..] if wanted == member => Some(rest),
                _ => None,
            },
            _ => None,
        }
    }
}
