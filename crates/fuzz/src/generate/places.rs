//! Variables and their members, elements, rows and swizzles.

use super::{Generator, Variable};
use crate::text::{Node, NodeRole, Scrap, pieces};
use crate::types::{Extent, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Read,
    /// A swizzle that is written names no component twice.
    Write,
}

/// Whether some chain of selections leads from a value of one type to one of the other.
fn holds(outer: &Type, wanted: &Type, purpose: Use) -> bool {
    match (outer, wanted) {
        _ if outer == wanted => true,
        (Type::Numeric(outer), Type::Numeric(wanted)) => {
            let is_selectable = matches!(wanted.shape, Extent::Scalar | Extent::Vector(2..));
            outer.scalar == wanted.scalar
                && is_selectable
                && (purpose == Use::Read || wanted.shape.count() <= outer.shape.count())
        }
        _ => outer.parts().into_iter().any(|part| holds(part, wanted, purpose)),
    }
}

impl Generator {
    /// Picks a variable, or a part of one, of that type. None if no variable in scope has one.
    pub(super) fn place(&mut self, ty: &Type, purpose: Use, depth: usize) -> Option<Node> {
        let fits = |variable: &&Variable| {
            (purpose == Use::Read || variable.is_writable) && holds(&variable.ty, ty, purpose)
        };
        let fitting: Vec<Variable> = self.variables.iter().filter(fits).cloned().collect();
        let variable = self.rng.choice(fitting)?;
        let mut text = pieces![variable.name];
        let mut reached = variable.ty;
        while reached != *ty {
            reached = self.select(&mut text, &reached, ty, purpose, depth);
            if self.percent(4) {
                text = [pieces!["("], text, pieces![")"]].concat();
            }
        }
        Some(self.node(NodeRole::Fixed, text))
    }

    /// The type of a part of some variable that can be written.
    pub(super) fn writable_type(&mut self) -> Option<Type> {
        let writable = self.variables.iter().filter(|variable| variable.is_writable);
        let mut ty = self.rng.choice(writable.collect::<Vec<_>>())?.ty.clone();
        while !ty.parts().is_empty() && self.percent(75) {
            ty = self.pick(&ty.parts()).clone();
        }
        Some(match ty {
            Type::Numeric(numeric) if self.percent(45) => {
                let width = self.rng.usize(1..=numeric.shape.count().min(4));
                numeric.shaped(Extent::of_width(width)).into()
            }
            other => other,
        })
    }

    /// Appends one selection that leads towards `wanted`, and returns the type that it gives.
    pub(super) fn select(
        &mut self,
        text: &mut Vec<Scrap>,
        outer: &Type,
        wanted: &Type,
        purpose: Use,
        depth: usize,
    ) -> Type {
        match (outer, wanted) {
            (Type::Array(element, length), _) => {
                text.extend(self.index(*length, depth));
                (**element).clone()
            }
            (Type::Numeric(outer), Type::Numeric(wanted)) => {
                let shape = self.select_numbers(text, outer.shape, wanted.shape, purpose, depth);
                outer.shaped(shape).into()
            }
            _ => {
                let members = outer.parts().into_iter().enumerate();
                let fitting: Vec<_> =
                    members.filter(|(_, member)| holds(member, wanted, purpose)).collect();
                let (index, member) = self.pick(&fitting);
                text.push(format!(".m{index}").into());
                member.clone()
            }
        }
    }

    fn select_numbers(
        &mut self,
        text: &mut Vec<Scrap>,
        outer: Extent,
        wanted: Extent,
        purpose: Use,
        depth: usize,
    ) -> Extent {
        let follows_swizzle = text.iter().rev().find_map(|piece| match piece {
            Scrap::Text(own) if own != ")" => Some(own.starts_with('.') && !own.starts_with(".m")),
            _ => None,
        });
        match outer {
            // The DXIL drops a store to `v.xy[i]`.
            Extent::Vector(_) if purpose == Use::Write && follows_swizzle == Some(true) => {}
            Extent::Vector(width) if wanted == Extent::Scalar && self.percent(35) => {
                text.extend(self.index(width, depth));
                return Extent::Scalar;
            }
            Extent::Matrix { rows, columns } if wanted.count() <= columns && self.percent(55) => {
                text.extend(self.index(rows, depth));
                return Extent::Vector(columns);
            }
            _ => {}
        }
        // Now and then a wider swizzle, to be swizzled again.
        let widest = if purpose == Use::Write { outer.count().min(4) } else { 4 };
        let width =
            if self.percent(15) { self.rng.usize(wanted.count()..=widest) } else { wanted.count() };
        let mut components: Vec<usize> = (0..outer.count()).collect();
        self.rng.shuffle(&mut components);
        let (letters, counts_from_one) = (self.pick(&["xyzw", "xyzw", "rgba"]), self.percent(50));
        let mut swizzle = String::from(".");
        for position in 0..width {
            let at =
                if purpose == Use::Write { components[position] } else { self.pick(&components) };
            swizzle += &match outer {
                Extent::Matrix { columns, .. } if counts_from_one => {
                    format!("_{}{}", at / columns + 1, at % columns + 1)
                }
                Extent::Matrix { columns, .. } => format!("_m{}{}", at / columns, at % columns),
                _ => letters[at..=at].to_owned(),
            };
        }
        text.push(swizzle.into());
        Extent::of_width(width)
    }

    fn index(&mut self, length: usize, depth: usize) -> Vec<Scrap> {
        if depth == 0 || self.percent(50) {
            return pieces![format!("[{}]", self.rng.usize(..length))];
        }
        let ty = self.integer().into();
        let index = match self.percent(40).then(|| self.update(&ty, depth - 1)).flatten() {
            Some(update) => update,
            None => self.expression(&ty, depth - 1),
        };
        pieces!["[(uint)", index.operand(), format!(" % {length}]")]
    }
}
