//! Literals, constructors, braces, casts and implicit conversions.

use super::places::Use;
use super::{Generator, list};
use crate::text::{Node, NodeRole, Precedence, pieces};
use crate::types::{Extent, Numeric, Scalar, Type};

impl Generator {
    pub(super) fn literal(&mut self, scalar: Scalar) -> String {
        let rare: &[&str] = match scalar {
            Scalar::Bool => &["true", "false"],
            Scalar::Int => &["0", "-1", "-7", "255", "0x7f", "-1000", "31", "33"],
            Scalar::Uint => &["0u", "255u", "0x80000000u", "4294967295u", "31u", "0xF0u"],
            Scalar::Float => {
                &["0.0", "-1.0", "0.1", "-2.75f", "1e2", ".3", "7.", "3.14159265358979"]
            }
        };
        if self.percent(40) { self.pick(rare).to_owned() } else { self.small_literal(scalar) }
    }

    /// Makes a literal that is above zero and at most 4.
    pub(super) fn small_literal(&mut self, scalar: Scalar) -> String {
        let number = self.rng.u32(1..=4);
        match scalar {
            Scalar::Bool => "true".to_owned(),
            Scalar::Int => number.to_string(),
            Scalar::Uint => format!("{number}u"),
            Scalar::Float => self.pick(&["0.25", "0.5", "1.0", "1.5f", "2.0", "4.0f"]).to_owned(),
        }
    }

    pub(super) fn constant(&mut self, ty: &Type) -> Node {
        let text = match ty {
            Type::Numeric(Numeric { scalar, shape: Extent::Scalar }) => self.literal(*scalar),
            Type::Numeric(numeric) if self.percent(75) => {
                let parts = (0..numeric.shape.count()).map(|_| self.literal(numeric.scalar));
                format!("{numeric}({})", parts.collect::<Vec<_>>().join(", "))
            }
            _ => format!("({}){}", ty.declare(""), self.pick(&["0", "1", "2", "-1"])),
        };
        self.value(ty, Precedence::Unary, pieces![text])
    }

    /// A value that converts to the type without a cast.
    pub(super) fn convertible(&mut self, ty: &Type, depth: usize) -> Node {
        match ty {
            Type::Numeric(numeric) if self.percent(30) => {
                let from =
                    Numeric { scalar: self.scalar(), shape: self.source_shape(numeric.shape) };
                self.in_range(from, numeric.scalar, depth)
            }
            _ => self.expression(ty, depth),
        }
    }

    fn source_shape(&mut self, shape: Extent) -> Extent {
        match (shape, self.rng.usize(0..4)) {
            (_, 0) => Extent::Scalar,
            (Extent::Scalar | Extent::Vector(_), 1) => {
                Extent::Vector(self.rng.usize(shape.count()..5))
            }
            // Where it folds a global, the DXIL cuts a matrix down wrongly.
            (Extent::Matrix { rows, columns }, 1) if !self.is_global => {
                let [rows, columns] = [rows, columns].map(|least| self.rng.usize(least..5));
                Extent::Matrix { rows, columns }
            }
            _ => shape,
        }
    }

    /// Makes a value of type `from` that is within the range of `to`, outside which a conversion is undefined.
    pub(super) fn in_range(&mut self, from: Numeric, to: Scalar, depth: usize) -> Node {
        let value = self.expression(&from.into(), depth);
        let low = match (from.scalar, to) {
            (Scalar::Float, Scalar::Int) => "-99.5",
            (Scalar::Float, Scalar::Uint) => "0.0",
            _ => return value,
        };
        self.node(NodeRole::Fixed, pieces!["clamp(", value, format!(", {low}, 99.5)")])
    }

    pub(super) fn cast(&mut self, ty: &Type, depth: usize) -> Node {
        let scalars = ty.scalars();
        let has_integers =
            scalars.iter().any(|scalar| matches!(scalar, Scalar::Int | Scalar::Uint));
        let flattens = |other: &Type| {
            let is_aggregate = |ty: &Type| !matches!(ty, Type::Numeric(_));
            (is_aggregate(ty) || is_aggregate(other))
                && other.scalars().len() >= scalars.len()
                && !(has_integers && other.scalars().contains(&Scalar::Float))
        };
        let other = self.any_type();
        let flattened = flattens(&other).then(|| self.place(&other, Use::Read, depth)).flatten();
        let value = match (flattened, ty) {
            (Some(place), _) => place,
            (None, Type::Numeric(numeric)) => {
                let shape = match numeric.shape {
                    shape if self.is_global => self.source_shape(shape),
                    Extent::Vector(4) if self.percent(10) => Extent::Matrix { rows: 2, columns: 2 },
                    Extent::Matrix { rows: 2, columns: 2 } if self.percent(20) => Extent::Vector(4),
                    shape => self.source_shape(shape),
                };
                let from = Numeric { scalar: self.scalar(), shape };
                self.in_range(from, numeric.scalar, depth)
            }
            (None, _) => self.expression(&Numeric::single(Scalar::Int).into(), depth),
        };
        self.value(ty, Precedence::Unary, pieces![format!("({})", ty.declare("")), value.operand()])
    }

    pub(super) fn constructor(&mut self, numeric: Numeric, depth: usize) -> Node {
        let parts = self.parts_of(&Type::from(numeric).scalars(), depth);
        let text = list(&format!("{numeric}("), parts, ")");
        self.value(&numeric.into(), Precedence::Postfix, text)
    }

    /// Makes a list of scalars and vectors that together hold one number for each of `scalars`.
    fn parts_of(&mut self, mut scalars: &[Scalar], depth: usize) -> Vec<Node> {
        let mut parts = Vec::new();
        while let Some(&scalar) = scalars.first() {
            let alike = scalars.iter().take_while(|&&other| other == scalar).count();
            let width = if self.is_global { 1 } else { self.rng.usize(1..=alike.min(4)) };
            let from = if self.percent(35) { self.scalar() } else { scalar };
            let depth = if parts.len() < 3 { depth } else { 0 };
            let from = Numeric { scalar: from, shape: Extent::of_width(width) };
            parts.push(self.in_range(from, scalar, depth));
            scalars = &scalars[width..];
        }
        parts
    }

    pub(super) fn initialiser(&mut self, ty: &Type, depth: usize) -> Node {
        let items = match ty {
            Type::Numeric(_) if self.percent(85) => return self.convertible(ty, depth),
            _ if self.is_global => return self.initialiser_in_braces(ty, 0),
            Type::Array(..) | Type::Struct(_) if self.percent(25) => {
                return self.expression(ty, depth);
            }
            Type::Array(..) | Type::Struct(_) if self.percent(60) => {
                let depth = depth.saturating_sub(1);
                let item = |part| match self.percent(30) {
                    true => self.initialiser_in_braces(part, depth),
                    false => self.expression(part, depth),
                };
                ty.parts().into_iter().map(item).collect()
            }
            _ => return self.initialiser_in_braces(ty, depth.saturating_sub(1)),
        };
        self.braces(items)
    }

    fn initialiser_in_braces(&mut self, ty: &Type, depth: usize) -> Node {
        let items = self.parts_of(&ty.scalars(), depth);
        self.braces(items)
    }

    fn braces(&mut self, items: Vec<Node>) -> Node {
        self.node(NodeRole::Fixed, list("{ ", items, " }"))
    }
}
