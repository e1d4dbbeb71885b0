//! Expressions in which a NaN, an infinity, a zero divisor or a number out of range arises, and
//! comes out as a value that Direct3D defines.

use super::Generator;
use crate::text::{NodeRole, Scrap, pieces};
use crate::types::{Numeric, Scalar};

impl Generator {
    pub(super) fn edge(&mut self, result: Numeric, depth: usize) -> Option<Vec<Scrap>> {
        if self.is_global || result.is_matrix() {
            return None;
        }
        let float = result.of(Scalar::Float);
        let own = |this: &mut Self, ty: Numeric| {
            pieces![format!("({ty})"), this.expression(&ty.into(), depth).operand()]
        };
        let (whole, wild) =
            (|it: &mut Self| it.whole(float, depth), |it: &mut Self| it.wild(float, depth));
        let (form, operands) = match (result.scalar, self.rng.usize(0..6)) {
            (Scalar::Bool, 0..=2) => ("(@ != @)", vec![wild(self), own(self, float)]),
            (Scalar::Bool, _) => ("(!(@ < @))", vec![wild(self), own(self, float)]),
            (Scalar::Float, 0 | 1) => ("saturate(@)", vec![wild(self)]),
            (Scalar::Float, 2) => ("min(max(@, -2), @)", vec![wild(self), own(self, float)]),
            (Scalar::Float, 3) => {
                ("clamp(@, @, @)", vec![wild(self), whole(self), own(self, float)])
            }
            (Scalar::Float, 4) => ("step(@, @)", vec![own(self, float), wild(self)]),
            (Scalar::Float, _) => {
                ("smoothstep(@, @, @)", vec![whole(self), whole(self), whole(self)])
            }
            (_, 0) => ("((#)@)", vec![wild(self)]),
            (_, 1) => ("((#)(@ * 5e9))", vec![whole(self)]),
            (Scalar::Int, 2 | 3) => ("sign(@)", vec![wild(self)]),
            (Scalar::Int, _) => {
                ("clamp(@, (#)@, (#)@)", vec![own(self, result), whole(self), whole(self)])
            }
            (_, 2) => ("f32tof16(@ * 7e4 + 1.0009)", vec![whole(self)]),
            // The DXIL folds `0 / x` and `x / x` as if x could not be zero, so the dividend is odd.
            (_, 3) => ("((@ | 1) % (#)(2 * @))", vec![own(self, result), whole(self)]),
            (_, _) => ("((@ | 1) / (#)(2 * @))", vec![own(self, result), whole(self)]),
        };
        Some(self.filled(&form.replace('#', &result.to_string()), operands))
    }

    /// Makes a float that is -1, 0 or 1, on which every operation is exact. It depends on a uniform, since dxc folds
    /// the conversion of a constant that is out of range into no value at all.
    fn whole(&mut self, float: Numeric, depth: usize) -> Vec<Scrap> {
        let (value, int) = (self.expression(&float.into(), depth / 2), float.of(Scalar::Int));
        let form = format!("(({float})({int})clamp(@ - shift, -1.5, 1.5))");
        self.filled(&form, vec![vec![value.operand()]])
    }

    /// A float that may be a NaN or infinite.
    fn wild(&mut self, float: Numeric, depth: usize) -> Vec<Scrap> {
        let form = self.pick(&["(@ / @)", "(@ / @)", "sqrt(@)", "pow(@, 3.0)", "log2(@)"]);
        let operands = form.matches('@').map(|_| self.whole(float, depth)).collect();
        self.filled(form, operands)
    }

    /// `form` with an operand in the place of each `@`.
    fn filled(&mut self, form: &str, operands: Vec<Vec<Scrap>>) -> Vec<Scrap> {
        let (mut text, mut operands) = (Vec::new(), operands.into_iter());
        for between in form.split('@') {
            text.push(between.to_owned().into());
            text.extend(operands.next().unwrap_or_default());
        }
        vec![self.node(NodeRole::Fixed, text).into()]
    }
}
