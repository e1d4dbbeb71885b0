//! Recovers assignments to a swizzle, and compound assignments.

use glsl::{Expr, Function, Stmt, Typing};
use model::Type;

use super::simplify::swizzle;
use crate::program::Program;

pub fn run(program: &Program, function: &mut Function) {
    let typing = program.typing(&function.locals);
    glsl::each_block_mut(&mut function.body, &mut |block| {
        block.retain_mut(|statement| {
            let Stmt::Assign(target, op @ None, value) = statement else { return true };
            if !program.access(target).is_pure() {
                return true;
            }
            if let Some((components, written)) = partial_store(target, value, typing) {
                (*target, *value) = (swizzle(target.take(), components, typing), written);
            }
            match value {
                Expr::Binary(binary, left, right) if **left == *target && !binary.is_test() => {
                    (*op, *value) = (Some(*binary), right.take())
                }
                _ if value == target => return false,
                _ => {}
            }
            true
        });
    });
}

/// In `v = vec3(t.y, v.y, t.x)`, the components that change and their new value: `zx` and `t`.
fn partial_store(target: &Expr, value: &Expr, typing: Typing) -> Option<(Vec<u8>, Expr)> {
    let Expr::Construct(Type::Vector(scalar, width), arguments) = value else { return None };
    // For each component that changes: its place, where it comes from, and which of that one's components it is.
    let mut changed: Vec<(u8, &Expr, u8)> = Vec::new();
    let mut place = 0;
    for argument in arguments {
        let (base, components) = match argument {
            Expr::Swizzle(base, components) => (&**base, components.clone()),
            whole => (whole, (0..typing.of(whole).width()?).collect()),
        };
        for component in components {
            if base != target || component != place {
                changed.push((place, base, component));
            }
            place += 1;
        }
    }
    let &(_, source, _) = changed.first()?;
    let source_type = typing.of(source);
    let is_partial = place == *width && changed.len() < usize::from(*width);
    if !is_partial
        || !matches!(source_type, Type::Vector(own, _) if own == *scalar)
        || changed.iter().any(|change| change.1 != source)
    {
        return None;
    }
    let mut sorted = changed.clone();
    sorted.sort_by_key(|change| change.2);
    if sorted.iter().map(|change| change.2).eq(0..source_type.width()?) {
        changed = sorted;
    }
    let (places, components) = changed.iter().map(|change| (change.0, change.2)).unzip();
    Some((places, swizzle(source.clone(), components, typing)))
}
