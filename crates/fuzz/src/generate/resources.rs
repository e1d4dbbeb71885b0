//! Uniforms and textures.

use super::{Generator, Variable};
use crate::text::{Node, Scrap, pieces};
use crate::types::{Extent, Numeric, Scalar};

impl Generator {
    /// Declares a uniform of any type, so that structs, arrays and matrices all lie in a buffer.
    pub(super) fn uniform(&mut self) -> Node {
        let (name, ty) = (self.global_name("u"), self.any_type());
        let text = pieces![format!("uniform {};\n", ty.declare(&name))];
        self.variables.push(Variable { name: name.clone(), ty, is_writable: false });
        self.declaration(&name, text)
    }

    /// Reads one of the [`RESOURCES`](crate::RESOURCES), at a whole texel or a whole level.
    pub(super) fn texel(&mut self, wanted: Numeric, depth: usize) -> Option<Vec<Scrap>> {
        let texture = match wanted.scalar {
            _ if self.is_global || wanted.is_matrix() || wanted.shape == Extent::Vector(1) => {
                return None;
            }
            Scalar::Bool => return None,
            Scalar::Float => "picture",
            Scalar::Int => "counts",
            Scalar::Uint => "masks",
        };
        let pair = Numeric { scalar: Scalar::Uint, shape: Extent::Vector(2) };
        let place = self.expression(&pair.into(), depth).operand();
        let (level, swizzle) = (self.rng.usize(..2), &"xyzw"[..wanted.shape.count()]);
        Some(match wanted.scalar == Scalar::Float && self.percent(50) {
            true => pieces![
                "picture.SampleLevel(blending, (float2)((uint2)",
                place,
                format!(" % 8) / 8, {level}).{swizzle}")
            ],
            false => pieces![
                format!("{texture}.Load(int3((uint2)"),
                place,
                format!(" % 4, {level})).{swizzle}")
            ],
        })
    }
}
