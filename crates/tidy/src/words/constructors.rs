//! Gives a constructor the parts that it was written with.

use ir::{Expr, Type, Wording};
use model::written::{Form, Term};

use super::likeness::Fingerprint;
use super::{Words, components, is_repeatable, swizzle_of};

impl<'w> Words<'w> {
    /// Pairs the parts of a constructor or a list with the terms that it was written with.
    pub(super) fn parts(&mut self, expression: &mut Expr, terms: &[&'w Term]) {
        let ty = self.typing().of(expression);
        if let Some(parts) = self.regrouped(expression, terms) {
            *expression = Expr::Construct(ty.clone(), parts);
        }
        let Expr::Construct(_, parts) = expression else { return self.among(expression, terms) };
        match ty.element().and_then(|element| element.width()).map(usize::from) {
            _ if parts.len() == terms.len() => {
                for (part, term) in parts.iter_mut().zip(terms) {
                    self.operand(part, term);
                    self.break_line(part, term);
                }
            }
            // The author gave a matrix, or an array of vectors, as scalars.
            Some(width) if parts.len() * width == terms.len() => {
                let rows: Vec<Vec<&Term>> = terms.chunks(width).map(<[_]>::to_vec).collect();
                let column =
                    |first: usize| terms.iter().copied().skip(first).step_by(parts.len()).collect();
                let columns: Vec<Vec<&Term>> = (0..parts.len()).map(column).collect();
                let is_turned = matches!(ty, Type::Matrix { .. })
                    && self.fit(parts, &columns) > self.fit(parts, &rows);
                let is_broken = terms.iter().any(|term| term.new_line.is_some());
                for (part, vector) in parts.iter_mut().zip(if is_turned { columns } else { rows }) {
                    self.on_one_line(|words| words.parts(part, &vector));
                    if !is_turned {
                        self.break_line(part, vector[0]);
                    } else if is_broken && self.may_break {
                        // The author's comments are on rows and these parts are columns, so the
                        // comments go above the statement.
                        *part = part.take().worded(Wording::NewLine(Vec::new()));
                    }
                }
            }
            _ => self.among(expression, terms),
        }
    }

    /// Splits a vector into one part for each term, where those are scalars and swizzles that `tidy` merged.
    fn regrouped(&self, vector: &Expr, terms: &[&Term]) -> Option<Vec<Expr>> {
        let width = |term: &&Term| match &term.form {
            Form::Member(letters) => swizzle_of(letters).map_or(1, |(chosen, _)| chosen.len()),
            _ => 1,
        };
        let total: usize = terms.iter().map(width).sum();
        if terms.len() < 2 || self.typing().of(vector).width().map(usize::from) != Some(total) {
            return None;
        }
        let mut singles = components(vector, self.typing())?.into_iter();
        let mut parts = Vec::new();
        for term in terms {
            let mut part = singles.next()?;
            for single in singles.by_ref().take(width(term) - 1) {
                match (&mut part, single) {
                    (Expr::Swizzle(base, chosen), Expr::Swizzle(other, more))
                        if *base == other && is_repeatable(base) =>
                    {
                        chosen.extend(more.iter())
                    }
                    _ => return None,
                }
            }
            parts.push(part);
        }
        Some(parts)
    }

    /// The sum of the likenesses between each vector and the terms at its index.
    fn fit(&self, vectors: &[Expr], terms: &[Vec<&Term>]) -> i32 {
        let likeness = |(vector, terms): (&Expr, &Vec<&Term>)| {
            self.fingerprint(vector)
                .likeness(Fingerprint::union(terms.iter().copied().map(Fingerprint::of)))
        };
        vectors.iter().zip(terms).map(likeness).sum()
    }
}
