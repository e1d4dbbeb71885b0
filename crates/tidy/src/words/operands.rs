//! Pairs an expression's operands with a term's, and gives them its order and its line breaks.

use ir::{BinaryOp, Builtin, Expr, Type, Wording};
use model::written::{Form, Term};

use super::likeness::Fingerprint;
use super::{Words, swizzle_of};

/// Whether the expression and the term are the same operation, with their operands in the same order.
pub(super) fn is_same_operation(expression: &Expr, term: &Term) -> bool {
    let is_same = match (expression, &term.form) {
        (Expr::Binary(op, ..), Form::Binary(symbol)) => op.symbol() == *symbol,
        (Expr::Builtin(builtin, _), Form::Binary(symbol)) => match builtin {
            Builtin::Fmod | Builtin::Remainder => *symbol == "%",
            _ => *builtin == Builtin::MultiplyElements && *symbol == "*",
        },
        (Expr::Unary(op, _), Form::Prefix(symbol)) => op.symbol() == *symbol,
        (Expr::Builtin(builtin, _), Form::Call(name)) => {
            *builtin != Builtin::Select && builtin.name() == name
        }
        (Expr::Ternary(..), Form::Choice) | (Expr::Call(..), Form::Call(_) | Form::Method(_)) => {
            true
        }
        _ => false,
    };
    is_same && expression.children().count() == term.operands.len()
}

impl<'w> Words<'w> {
    /// Gives a value the spelling of `term`, which is most likely what the value was made from.
    pub(super) fn operand(&mut self, expression: &mut Expr, term: &'w Term) {
        if self.constant(expression, term) {
            return;
        }
        match (&mut *expression, &term.form, &term.operands[..]) {
            (Expr::Local(local), ..) if self.locals[*local].is_temporary() => {
                self.deferred.entry(*local).or_insert(term);
            }
            (_, Form::Prefix("+") | Form::Cast(_) | Form::Construct(_), [inner]) => {
                self.operand(expression, inner)
            }
            (Expr::Convert(_, inner), ..) => self.operand(inner, term),
            (_, Form::Construct(_) | Form::List, operands) => {
                self.parts(expression, &Vec::from_iter(operands))
            }
            (Expr::Splat(_, inner), ..) => self.operand(inner, term),
            (_, Form::Member(_), _) | (Expr::Index(..), Form::Index, _) => {
                if let Some((base, inner)) = self.selection(expression, term) {
                    self.operand(base, inner);
                }
            }
            _ => self.operation(expression, term),
        }
    }

    /// Spells an expression that is written to or passed by reference, so that only its spelling may change.
    pub(super) fn place(&mut self, expression: &mut Expr, term: &'w Term) {
        if let Some((base, inner)) = self.selection(expression, term) {
            self.place(base, inner);
        }
    }

    /// Spells a member, a swizzle or an index. Returns what it selects from.
    fn selection<'e>(
        &mut self,
        expression: &'e mut Expr,
        term: &'w Term,
    ) -> Option<(&'e mut Expr, &'w Term)> {
        match (expression, &term.form, &term.operands[..]) {
            (Expr::Swizzle(base, chosen), Form::Member(letters), [inner]) => {
                chosen.is_colour = swizzle_of(letters).is_some_and(|(_, is_colour)| is_colour);
                Some((base, inner))
            }
            (Expr::Index(base, index), Form::Index, [inner, subscript]) => {
                self.on_one_line(|words| words.operand(index, subscript));
                Some((base, inner))
            }
            (whole, Form::Member(name), [inner]) => match whole {
                Expr::Member(base, _) if self.is_member(base, name) => {
                    Some((whole.children_mut().next()?, inner))
                }
                // A swizzle that selects all is gone from the tree.
                _ => Some((whole, inner)),
            },
            _ => None,
        }
    }

    fn is_member(&self, structure: &Expr, name: &str) -> bool {
        let Type::Struct(id) = self.typing().of(structure) else { return false };
        self.program.module[id]
            .members
            .iter()
            .any(|member| member.source_name.as_deref() == Some(name))
    }

    fn operation(&mut self, expression: &mut Expr, term: &'w Term) {
        self.name_idiom(expression, term);
        if matches!(&term.form, Form::Call(name) if name == "mad")
            && self.multiply_add(expression, term)
        {
            return;
        }
        let defaults = self.defaults(expression, term);
        if defaults.is_empty() && !is_same_operation(expression, term) {
            return self.loosely(expression, term);
        }
        let ty = self.typing().of(expression);
        let places = self.places(expression);
        match expression {
            Expr::Binary(op, left, right) if !op.is_test() && *op != BinaryOp::Product => {
                if *op == BinaryOp::Multiply && self.is_turned(left, right, term) {
                    std::mem::swap(left, right);
                }
                self.widen(left, &term.operands[0], &ty);
                self.widen(right, &term.operands[1], &ty);
            }
            Expr::Builtin(builtin, arguments) => {
                // The operands in this range must be all scalars or all vectors.
                let range = builtin.scalar_operands();
                if let Some(vector) =
                    term.operands[range.clone()].iter().find(|term| self.is_written_as(term, &ty))
                {
                    arguments[range]
                        .iter_mut()
                        .for_each(|argument| self.widen(argument, vector, &ty));
                }
            }
            _ => {}
        }
        let is_list = matches!(expression, Expr::Call(..) | Expr::Builtin(..));
        for (position, (child, operand)) in
            expression.children_mut().zip(term.operands.iter().chain(defaults)).enumerate()
        {
            if places.contains(&position) {
                self.place(child, operand);
            } else {
                self.operand(child, operand);
                if position >= term.operands.len() {
                    *child = child.take().worded(Wording::LeftOut);
                } else if is_list || position > 0 {
                    self.break_line(child, operand);
                }
            }
        }
    }

    /// Pairs `mad(a, b, c)` with the `a * b + c` that it became. Returns whether the expression is that.
    fn multiply_add(&mut self, expression: &mut Expr, term: &'w Term) -> bool {
        let ty = self.typing().of(expression);
        let Expr::Binary(BinaryOp::Add, product, addend) = expression else { return false };
        let Expr::Binary(BinaryOp::Multiply, left, right) = &mut **product else { return false };
        for (operand, term) in [left, right, addend].into_iter().zip(&term.operands) {
            self.widen(operand, term, &ty);
            self.operand(operand, term);
        }
        true
    }

    /// The positions of the operands that are written to.
    pub(super) fn places(&self, expression: &Expr) -> Vec<usize> {
        let mut places = self.program.module.output_positions(expression);
        // A target must also be able to see which variable a texture is.
        if matches!(expression, Expr::Call(..) | Expr::Texture(_)) {
            let is_opaque =
                |(_, child): &(usize, &Expr)| matches!(self.typing().of(child), Type::Opaque(_));
            places.extend(
                expression.children().enumerate().filter(is_opaque).map(|(position, _)| position),
            );
        }
        places
    }

    /// The callee's own terms for the arguments that a call leaves to their defaults.
    fn defaults(&self, expression: &Expr, term: &Term) -> Vec<&'w Term> {
        let (Expr::Call(callee, arguments), Form::Call(_)) = (expression, &term.form) else {
            return Vec::new();
        };
        let Some(item) = self.program.item_of(*callee) else { return Vec::new() };
        let defaults = &self.program.source.written[item].defaults;
        let left_out =
            defaults.get(term.operands.len()..).filter(|_| defaults.len() == arguments.len());
        left_out
            .and_then(|left_out| left_out.iter().map(Option::as_ref).collect())
            .unwrap_or_default()
    }

    /// Whether the author wrote `2 * v`, which dxc makes `v * 2`. Either order gives the same bits.
    fn is_turned(&self, left: &Expr, right: &Expr, term: &Term) -> bool {
        let is_scalar = |operand: &Expr| matches!(self.typing().of(operand), Type::Scalar(_));
        if is_scalar(left) || !is_scalar(right) {
            return false;
        }
        let [left, right] = [left, right].map(|operand| self.fingerprint(operand));
        let [first, second] = [0, 1].map(|position| Fingerprint::of(&term.operands[position]));
        left.likeness(second) + right.likeness(first)
            > left.likeness(first) + right.likeness(second)
    }

    /// Whether the term is a constructor, a cast or a macro of that vector's width.
    fn is_written_as(&self, term: &Term, vector: &Type) -> bool {
        let width = match (&term.form, self.macro_of(term)) {
            (_, Some(global)) => self.program.module[global].ty.width(),
            (Form::Construct(ty) | Form::Cast(Some(ty)), _) => ty.width(),
            _ => None,
        };
        matches!(vector, Type::Vector(_, own) if Some(*own) == width)
    }

    /// Spreads a scalar that stands for each component of `vector`, if it was written as a vector.
    pub(super) fn widen(&self, operand: &mut Expr, term: &Term, vector: &Type) {
        if let (Type::Scalar(scalar), &Type::Vector(_, width)) = (self.typing().of(operand), vector)
            && self.is_written_as(term, vector)
        {
            *operand = Expr::Splat(Type::Vector(scalar, width), Box::new(operand.take()));
        }
    }

    pub(super) fn break_line(&mut self, operand: &mut Expr, term: &Term) {
        if let Some(notes) = term.new_line.as_ref().filter(|_| self.may_break) {
            self.placed.insert(term);
            *operand = operand.take().worded(Wording::NewLine(notes.clone()));
        }
    }

    /// Restores a call of `log10`, which dxc expands to a product with `log2`.
    fn name_idiom(&self, expression: &mut Expr, term: &Term) {
        if matches!(&term.form, Form::Call(name) if name == "log10")
            && let Expr::Binary(BinaryOp::Multiply, logarithm, factor) = expression
            && let Expr::Builtin(Builtin::Log2, arguments) = &mut **logarithm
            // A call is no constant expression, so a constant stays expanded.
            && arguments[0].any(&|node| matches!(node, Expr::Local(_)))
            && **factor == Expr::float(std::f32::consts::LOG10_2)
        {
            *expression = Expr::Builtin(Builtin::Log10, std::mem::take(arguments));
        }
    }
}
