//! Puts right the literals that dxc rounds wrongly.

use std::collections::HashSet;

use ir::{Expr, Function, Literal};

/// In an expression of literals alone, such as `c ? 0.1 : 0.2`, dxc narrows each toward zero where
/// HLSL rounds to nearest. A constant that can only have come about in that way is put right.
pub fn round(function: &mut Function, wide_literals: &[f64]) {
    let nearest: HashSet<u32> = wide_literals.iter().map(|&wide| (wide as f32).to_bits()).collect();
    let rounded_up = wide_literals
        .iter()
        .filter(|&&wide| f64::from(wide as f32) > wide)
        .map(|&wide| (wide as f32).to_bits());
    let truncated: HashSet<u32> =
        rounded_up.map(|bits| bits - 1).filter(|bits| !nearest.contains(bits)).collect();
    ir::each_expr_mut(&mut function.body, &mut |node| {
        if let Expr::Literal(Literal::Float(value)) = node
            && truncated.contains(&value.abs().to_bits())
        {
            *value = f32::from_bits(value.to_bits() + 1);
        }
    });
}
