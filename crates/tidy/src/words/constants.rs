//! Writes a constant as its author did: by a macro's name, as an expression, or with their digits.

use ir::{BinaryOp, Expr, GlobalId, Literal, Type, UnaryOp, Wording, evaluate};
use model::Scalar;
use model::written::{Form, Term, Wide, integer, is_close};

use super::{Words, swizzle_of};

/// Whether the expression has no names, so that dxc could have folded a term into it, and it is no place.
fn is_nameless(expression: &Expr) -> bool {
    !expression.any(&|node| {
        matches!(node, Expr::Local(_) | Expr::Global(_) | Expr::Call(..) | Expr::Texture(_))
    })
}

impl Words<'_> {
    pub(super) fn macro_of(&self, term: &Term) -> Option<GlobalId> {
        self.constants.of_item(term.macro_item?)
    }

    /// The constant that the term names, as a macro or as itself.
    fn global_of(&self, term: &Term) -> Option<GlobalId> {
        self.macro_of(term).or_else(|| match &term.form {
            Form::Name(name) => self.constants.named(name),
            _ => None,
        })
    }

    fn value_of(&self, expression: &Expr) -> Option<Vec<Literal>> {
        evaluate::scalars_of(&self.program.module, expression).ok()
    }

    fn has_fraction(&self, real: &Expr) -> bool {
        self.value_of(real)
            .is_some_and(|parts| parts.iter().any(|part| part.value().fract() != 0.0))
    }

    /// What the term would be in the expression's place, whether or not it has the same value.
    fn candidate(&self, expression: &Expr, term: &Term) -> Option<Expr> {
        match (expression, self.global_of(term)) {
            // A term with a fraction is not what an integer literal came from: that may be an index
            // that a target made.
            (Expr::Literal(Literal::Int(_) | Literal::Uint(_)), _)
                if self.build(term, Scalar::Float).is_some_and(|real| self.has_fraction(&real)) =>
            {
                None
            }
            (Expr::Literal(literal), _) => self.build(term, literal.scalar()),
            (_, Some(global)) if is_nameless(expression) => {
                let (own, wanted) = (&self.program.module[global].ty, self.typing().of(expression));
                let converts = own.width().is_some() && own.width() == wanted.width();
                (*own == wanted || converts).then(|| self.converted(Expr::Global(global), wanted))
            }
            _ => None,
        }
    }

    /// Whether every compiler works the candidate out to the expression's bits.
    fn agrees(&self, candidate: &Expr, expression: &Expr) -> bool {
        let is_unusual = |node: &Expr| {
            let is_ordinary = |value: &Literal| !matches!(value, Literal::Float(real) if !real.is_normal() && *real != 0.0);
            let Some(values) = self.value_of(node) else { return true };
            match node {
                Expr::Global(_) | Expr::Literal(_) => false,
                Expr::Binary(op, _, count) if op.is_shift() => self
                    .value_of(count)
                    .is_none_or(|counts| counts.iter().any(|count| count.bits() >= 32)),
                // Out of range, what a conversion to an integer gives is up to the driver.
                Expr::Convert(ty, from)
                    if matches!(ty.scalar(), Some(Scalar::Int | Scalar::Uint)) =>
                {
                    let is_cut = |(from, to): (&Literal, &Literal)| {
                        from.scalar() == Scalar::Float && from.value().trunc() != to.value()
                    };
                    self.value_of(from).is_none_or(|from| from.iter().zip(&values).any(is_cut))
                }
                _ => !values.iter().all(is_ordinary),
            }
        };
        !candidate.any(&is_unusual) && self.value_of(candidate) == self.value_of(expression)
    }

    pub(super) fn has_value_of(&self, expression: &Expr, term: &Term) -> bool {
        self.candidate(expression, term)
            .is_some_and(|candidate| self.agrees(&candidate, expression))
    }

    /// Spells a constant as its term does. Returns whether there is no more to do with the expression.
    pub(super) fn constant(&self, expression: &mut Expr, term: &Term) -> bool {
        let candidate = self.candidate(expression, term);
        if let Some(candidate) = &candidate
            && self.agrees(candidate, expression)
        {
            expression.clone_from(candidate);
            return true;
        }
        let Expr::Literal(literal) = *expression else { return false };
        // The literal stays: the target would round the term otherwise, or needs a helper for it.
        let narrow = candidate.and_then(|candidate| self.value_of(&candidate)?.pop());
        let is_meant = match term.fold() {
            Some(Wide::Whole(whole)) if literal.scalar() != Scalar::Float => {
                whole as u32 == literal.bits()
            }
            wide => wide
                .map(Wide::real)
                .or(narrow.map(Literal::value))
                .is_some_and(|value| is_close(value, literal.value())),
        };
        if is_meant && (matches!(term.form, Form::Binary(_)) || self.macro_of(term).is_some()) {
            *expression = expression.take().worded(Wording::Remark(self.spell(term, 0)));
        }
        // A constructor of equal parts, such as `float2(K, K)`, may have become just one of those parts.
        is_meant || !matches!(term.form, Form::Construct(_) | Form::Cast(_))
    }

    fn converted(&self, value: Expr, to: Type) -> Expr {
        if self.typing().of(&value) == to { value } else { value.converted(to) }
    }

    /// The kind of a scalar term, with a whole literal taken as an `int`.
    fn kind(&self, term: &Term) -> Option<Scalar> {
        if let Some(global) = self.global_of(term) {
            return self.program.module[global].ty.scalar();
        }
        match &term.form {
            Form::Number(text) if integer(text).is_none() => Some(Scalar::Float),
            Form::Number(text) if text.contains(['u', 'U']) || integer(text)? > i32::MAX as u32 => {
                Some(Scalar::Uint)
            }
            Form::Number(_) => Some(Scalar::Int),
            Form::Construct(ty) | Form::Cast(Some(ty)) => ty.scalar(),
            Form::Binary("<<" | ">>") | Form::Member(_) | Form::Prefix(_) => {
                self.kind(&term.operands[0])
            }
            Form::Binary(_) => {
                Some(self.kind(&term.operands[0])?.max(self.kind(&term.operands[1])?))
            }
            _ => None,
        }
    }

    /// A scalar term of numbers and constants, as an expression of that kind.
    fn build(&self, term: &Term, wanted: Scalar) -> Option<Expr> {
        let own = self.kind(term)?;
        let built = match (&term.form, &term.operands[..]) {
            _ if let Some(global) = self.global_of(term) => {
                (self.program.module[global].ty.width() == Some(1))
                    .then_some(Expr::Global(global))?
            }
            (Form::Number(text), _) => number(text, "", own, wanted)?,
            (Form::Prefix("-"), [inner])
                if let (Form::Number(text), None) = (&inner.form, self.macro_of(inner)) =>
            {
                number(text, "-", own, wanted)?
            }
            (Form::Member(letters), [inner]) => {
                let (vector, (chosen, _)) = (self.global_of(inner)?, swizzle_of(letters)?);
                let swizzle = Expr::Global(vector).swizzled(chosen);
                self.typing()
                    .try_of(&swizzle)
                    .is_ok_and(|ty| ty.width() == Some(1))
                    .then_some(swizzle)?
            }
            (Form::Construct(ty) | Form::Cast(Some(ty)), [inner]) if ty.width() == Some(1) => {
                self.build(inner, own)?
            }
            _ if own == Scalar::Bool => return None,
            (Form::Prefix("+"), [inner]) => self.build(inner, wanted)?,
            (Form::Prefix("-"), [inner]) => Expr::unary(UnaryOp::Negate, self.build(inner, own)?),
            (Form::Prefix("~"), [inner]) if own != Scalar::Float => {
                Expr::unary(UnaryOp::Complement, self.build(inner, own)?)
            }
            (Form::Binary(symbol), [left, right]) => {
                let op = BinaryOp::from_symbol(symbol).filter(|op| !op.is_test())?;
                let kind = if own == Scalar::Int && wanted == Scalar::Uint { wanted } else { own };
                let exists = if op == BinaryOp::Remainder {
                    kind == Scalar::Uint
                } else {
                    kind != Scalar::Float || !op.is_bitwise()
                };
                let count = if op.is_shift() {
                    self.kind(right).filter(|&count| count == Scalar::Uint).unwrap_or(Scalar::Int)
                } else {
                    kind
                };
                exists.then_some(Expr::binary(
                    op,
                    self.build(left, kind)?,
                    self.build(right, count)?,
                ))?
            }
            _ => return None,
        };
        Some(self.converted(built, Type::Scalar(wanted)))
    }

    /// The term as HLSL, in brackets unless it binds as tightly as `lowest`.
    fn spell(&self, term: &Term, lowest: u8) -> String {
        match (&term.form, &term.operands[..]) {
            _ if let Some(global) = self.macro_of(term) => self.global_name(global).to_owned(),
            (Form::Number(text) | Form::Name(text), _) => text.clone(),
            (Form::Member(name), [inner]) => format!("{}.{name}", self.spell(inner, u8::MAX)),
            (Form::Prefix(symbol), [inner]) => format!("{symbol}{}", self.spell(inner, u8::MAX)),
            (Form::Construct(ty) | Form::Cast(Some(ty)), [inner]) => {
                format!("{}({})", ty.hlsl(), self.spell(inner, 0))
            }
            (Form::Binary(symbol), [left, right]) => {
                let level = BinaryOp::from_symbol(symbol).map_or(0, BinaryOp::precedence);
                let text = format!(
                    "{} {symbol} {}",
                    self.spell(left, level),
                    self.spell(right, level + 1)
                );
                if level < lowest { format!("({text})") } else { text }
            }
            _ => "...".to_owned(),
        }
    }
}

/// A literal with the author's digits: of the kind `wanted` if it can be, else of its `own` kind.
fn number(text: &str, sign: &str, own: Scalar, wanted: Scalar) -> Option<Expr> {
    let (literal, digits) = match integer(text) {
        Some(whole) => {
            let value =
                if own == Scalar::Uint { Literal::Uint(whole) } else { Literal::Int(whole as i32) };
            let value = if sign.is_empty() {
                value
            } else {
                Literal::Int(i32::try_from(-i64::from(whole)).ok()?)
            };
            let keeps_sign = sign.is_empty() || wanted != Scalar::Uint;
            let literal = if keeps_sign { value.convert(wanted) } else { value };
            let is_hex = text.contains(['x', 'X'])
                && matches!(literal, Literal::Int(0..) | Literal::Uint(_))
                && sign.is_empty();
            (literal, is_hex.then(|| text.trim_end_matches(['u', 'U', 'l', 'L']).to_owned()))
        }
        None => {
            let digits = format!("{sign}{}", text.trim_end_matches(['f', 'F', 'h', 'H']));
            let (wide, narrow) = (digits.parse::<f64>().ok()?, digits.parse::<f32>().ok()?);
            // Some compilers read a literal as a double first.
            let is_safe = wide as f32 == narrow
                && first_digits(&digits).parse() == Ok(narrow)
                && wide.abs() <= f64::from(f32::MAX)
                && (narrow.is_normal() || wide == 0.0);
            let is_own = digits.contains(['.', 'e', 'E'])
                && ir::text::float(narrow).as_ref() != Some(&digits);
            (Literal::Float(wide as f32), (is_safe && is_own).then_some(digits))
        }
    };
    let literal = Expr::Literal(literal);
    Some(match digits {
        Some(digits) => literal.worded(Wording::Digits(digits)),
        None => literal,
    })
}

/// The literal as Chromium's WebGL may read it, which ignores what follows nine significant digits.
fn first_digits(literal: &str) -> String {
    let (mantissa, exponent) = literal.split_at(literal.find(['e', 'E']).unwrap_or(literal.len()));
    let (mut kept, mut significant) = (String::new(), 0);
    for character in mantissa.chars() {
        if character.is_ascii_digit() && (significant > 0 || character != '0') {
            significant += 1;
        }
        kept.push(if significant > 9 && character != '.' { '0' } else { character });
    }
    kept + exponent
}
