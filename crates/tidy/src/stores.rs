//! Recovers assignments to a swizzle, and compound assignments.

use ir::{Expr, Function, Stmt, Type, Typing};

use crate::Context;

use crate::simplify::swizzle;

pub fn run(Context { module, forms }: Context, function: &mut Function) {
    let typing = module.typing(&function.locals);
    ir::each_block_mut(&mut function.body, &mut |block| {
        block.retain_mut(|statement| {
            let Stmt::Assign(target, op @ None, value) = statement else { return true };
            if !module.is_pure(target) {
                return true;
            }
            if let Some((components, written)) = partial_store(target, value, typing)
                && module.memory(target).is_none()
                && (forms.swizzle_stores || components.len() == 1)
            {
                (*target, *value) = (swizzle(target.take(), components, typing), written);
            }
            match value {
                Expr::Binary(binary, left, right) if **left == *target && !binary.is_test() => {
                    (*op, *value) = (Some(*binary), right.take())
                }
                _ if value == target && module.memory(target).is_none() => return false,
                _ => {}
            }
            true
        });
    });
}

/// The target's component `place` gets this component of `source`.
#[derive(Clone, Copy)]
struct Change<'e> {
    place: u8,
    source: &'e Expr,
    component: u8,
}

/// In `v = vec3(t.y, v.y, t.x)`, the components that change and their new value: `zx` and `t`.
fn partial_store(target: &Expr, value: &Expr, typing: Typing) -> Option<(Vec<u8>, Expr)> {
    let Expr::Construct(Type::Vector(scalar, width), arguments) = value else { return None };
    let mut changed = Vec::new();
    let mut place = 0;
    for argument in arguments {
        let (base, components) = match argument {
            Expr::Swizzle(base, components) => (&**base, components.to_vec()),
            whole => (whole, (0..typing.of(whole).width()?).collect()),
        };
        for component in components {
            if base != target || component != place {
                changed.push(Change { place, source: base, component });
            }
            place += 1;
        }
    }
    let source = changed.first()?.source;
    let source_type = typing.of(source);
    let is_partial = place == *width && changed.len() < usize::from(*width);
    if !is_partial
        || !matches!(source_type, Type::Vector(own, _) if own == *scalar)
        || changed.iter().any(|change| change.source != source)
    {
        return None;
    }
    let mut sorted = changed.clone();
    sorted.sort_by_key(|change| change.component);
    if sorted.iter().map(|change| change.component).eq(0..source_type.width()?) {
        changed = sorted;
    }
    let (places, components) =
        changed.iter().map(|change| (change.place, change.component)).unzip();
    Some((places, swizzle(source.clone(), components, typing)))
}
