//! Reading a texture, as one node with named operands.

pub use model::shard::TextureOp;

use crate::Expr;

/// The role of an operand. [`TextureCall::operands`] has them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    Texture,
    /// The sampler is absent once a target has made the texture [`model::Opaque::Combined`].
    Sampler,
    /// An array's layer is the coordinate's last component, unless a target has moved it to `Layer`.
    Coordinate,
    Layer,
    /// The value that a comparison compares with. A combined texture has it in the coordinate.
    Reference,
    Level,
    GradientX,
    GradientY,
    Offset,
    Bias,
    /// Which component a gather reads, as an `int` literal.
    Channel,
    /// The number of levels that a target may assume if it cannot count them.
    Estimate,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TextureCall {
    pub op: TextureOp,
    /// What each of `operands` is.
    roles: Vec<Operand>,
    pub(crate) operands: Vec<Expr>,
}

impl TextureCall {
    pub fn new(op: TextureOp, texture: Expr) -> TextureCall {
        TextureCall { op, roles: vec![Operand::Texture], operands: vec![texture] }
    }

    pub fn texture(&self) -> &Expr {
        &self.operands[0]
    }

    pub fn operands(&self) -> impl Iterator<Item = (Operand, &Expr)> {
        self.roles.iter().copied().zip(&self.operands)
    }

    pub fn get(&self, role: Operand) -> Option<&Expr> {
        Some(&self.operands[self.roles.binary_search(&role).ok()?])
    }

    pub fn get_mut(&mut self, role: Operand) -> Option<&mut Expr> {
        Some(&mut self.operands[self.roles.binary_search(&role).ok()?])
    }

    pub fn has(&self, role: Operand) -> bool {
        self.roles.contains(&role)
    }

    pub fn set(&mut self, role: Operand, value: Expr) {
        match self.roles.binary_search(&role) {
            Ok(index) => self.operands[index] = value,
            Err(index) => {
                self.roles.insert(index, role);
                self.operands.insert(index, value);
            }
        }
    }

    pub fn remove(&mut self, role: Operand) -> Option<Expr> {
        let index = self.roles.binary_search(&role).ok()?;
        self.roles.remove(index);
        Some(self.operands.remove(index))
    }

    /// Whether the result depends on the neighbouring fragments, and so on where the call stands.
    pub fn needs_neighbours(&self) -> bool {
        self.op == TextureOp::Sample && !self.has(Operand::Level) && !self.has(Operand::GradientX)
    }
}
