//! WGSL assigns a whole vector or one component, but not `v.xz`.

use ir::{Block, Expr, Function, Local, Module, Stmt, Type};

pub fn run(module: &Module, function: &mut Function) {
    let locals = &mut function.locals;
    ir::each_position_backwards(&mut function.body, |block, index| {
        let Stmt::Assign(target @ Expr::Swizzle(_, components), op, value) = &block[index] else {
            return;
        };
        if components.len() > 1 {
            let value = match op {
                Some(op) => Expr::binary(*op, target.clone(), value.clone()),
                None => value.clone(),
            };
            let stores = store(module, locals, target, value);
            block.splice(index..=index, stores);
        }
    });
}

fn store(module: &Module, locals: &mut Vec<Local>, target: &Expr, mut value: Expr) -> Block {
    let Expr::Swizzle(vector, components) = target else { unreachable!("it is a swizzle") };
    let part = |vector: &Expr, indices: Vec<u8>| {
        Expr::Swizzle(Box::new(vector.clone()), components.like(indices))
    };
    let Type::Vector(scalar, width) = module.typing(locals).of(vector) else {
        unreachable!("only a vector has a swizzle")
    };

    // `v.xy = a` is `v = vec3f(a, v.z)`, unless another thread may own `v.z`.
    let run = components[0]..components[0] + components.len() as u8;
    if components.iter().copied().eq(run.clone()) && module.memory(vector).is_none() {
        let kept =
            |range: std::ops::Range<u8>| (!range.is_empty()).then(|| part(vector, range.collect()));
        let (before, after) = (kept(0..run.start), kept(run.end..width));
        let middle = if let Expr::Construct(_, parts) = value { parts } else { vec![value] };
        let parts = before.into_iter().chain(middle).chain(after).collect();
        return vec![Stmt::Assign((**vector).clone(), None, Expr::vector(scalar, width, parts))];
    }

    let mut stores = Vec::new();
    let reads_target = |it: &Expr| {
        module.place(vector).is_some_and(|place| module.access(it).reads.contains(&place))
    };
    if reads_target(&value) || !is_simple(&value, components.len()) {
        let ty = Type::with_width(scalar, components.len() as u8);
        stores.push(value.keep_in_temporary(locals, ty));
    }
    // In `m[m[0].z].zx = v`, the first store would move the second.
    let mut pinned = (**vector).clone();
    ir::pin_indices(module, locals, &mut pinned, &mut stores, &reads_target);
    for (position, &component) in components.iter().enumerate() {
        stores.push(Stmt::Assign(part(&pinned, vec![component]), None, lane(&value, position)));
    }
    stores
}

/// Whether taking each component from it repeats no work.
fn is_simple(vector: &Expr, width: usize) -> bool {
    match vector {
        Expr::Construct(_, parts) => parts.len() == width,
        Expr::Splat(_, scalar) => super::is_cheap(scalar),
        other => super::is_cheap(other),
    }
}

fn lane(vector: &Expr, position: usize) -> Expr {
    match vector {
        Expr::Construct(_, parts) => parts[position].clone(),
        Expr::Splat(_, scalar) => (**scalar).clone(),
        other => super::swizzle(other, position as u8..position as u8 + 1),
    }
}
