//! Stores every matrix by columns, as GL and WebGPU programs upload them.
//!
//! SPIRV-Cross's `m[i]` is HLSL's row. Here each matrix becomes its transpose, so a product swaps
//! its operands, an element swaps its indices, and a row is `transpose(m)[i]`. It runs before
//! tidying, when operands have no effects and so may be reordered or repeated.

mod constructors;
mod stores;

use ir::{BinaryOp, Builtin, Expr, Function, Id, Literal, Module, Program, Stmt, Type, Typing};

pub fn run(program: &mut Program) {
    program.matrices = model::options::Matrices::Columns;
    program.module.each_type_mut(&mut transpose_type);
    for id in program.module.ids() {
        // Its turn to be refused will come.
        if !program.uses(id).into_iter().all(|used| program.module.has(used)) {
            continue;
        }
        let apart: Vec<&mut Function> = match id {
            Id::Function(id) => {
                let mut function = program.module[id].clone();
                rewrite(&program.module, &mut function);
                program.module[id] = function;
                program.defaults.get_mut(&id).into_iter().flat_map(|all| all.values_mut()).collect()
            }
            Id::Global(id) => program.initialisers.get_mut(&id).into_iter().collect(),
            Id::Struct(_) => continue,
        };
        for code in apart {
            code.each_type_mut(&mut transpose_type);
            rewrite(&program.module, code);
        }
    }
}

/// Also undoes itself.
pub fn transpose_type(ty: &mut Type) {
    match ty {
        Type::Matrix { rows, columns } => std::mem::swap(rows, columns),
        Type::Array(element, _) => transpose_type(element),
        _ => {}
    }
}

/// The types are transposed already.
fn rewrite(module: &Module, function: &mut Function) {
    ir::each_block_mut(&mut function.body, &mut |block| {
        for statement in block {
            if let Stmt::Assign(target, op @ Some(BinaryOp::Product), value) = statement {
                (*op, *value) =
                    (None, Expr::binary(BinaryOp::Product, target.clone(), value.take()));
            }
        }
    });
    let typing = module.typing(&function.locals);
    ir::each_expr_mut(&mut function.body, &mut |node| *node = convert(typing, node.take()));
    stores::run(module, function);
}

/// The operands are converted already.
fn convert(typing: Typing, node: Expr) -> Expr {
    match node {
        Expr::Binary(BinaryOp::Product, left, right) => {
            Expr::Binary(BinaryOp::Product, right, left)
        }
        Expr::Builtin(Builtin::Transpose, mut operands) => transposed(operands.remove(0)),
        Expr::Construct(ty @ Type::Matrix { .. }, rows) if !rows.is_empty() => {
            constructors::of_rows(typing, ty, rows)
        }
        Expr::Index(ref base, ref column) if let Some(row) = Row::of(base) => {
            row.element((**column).clone())
        }
        Expr::Swizzle(ref base, ref columns)
            if let (Some(row), &[column]) = (Row::of(base), &columns[..]) =>
        {
            row.element(number(column))
        }
        Expr::Index(base, index) if matches!(typing.try_of(&base), Ok(Type::Matrix { .. })) => {
            Expr::Index(Box::new(transposed(*base)), index)
        }
        other => other,
    }
}

fn transposed(matrix: Expr) -> Expr {
    match matrix {
        Expr::Builtin(Builtin::Transpose, mut operands) => operands.remove(0),
        other => Expr::Builtin(Builtin::Transpose, vec![other]),
    }
}

fn number(index: u8) -> Expr {
    Expr::Literal(Literal::Int(index.into()))
}

/// `transpose(matrix)[index]`.
#[derive(Clone, Copy)]
struct Row<'e> {
    matrix: &'e Expr,
    index: &'e Expr,
}

impl<'e> Row<'e> {
    fn of(expression: &'e Expr) -> Option<Row<'e>> {
        let Expr::Index(base, index) = expression else { return None };
        let Expr::Builtin(Builtin::Transpose, operands) = &**base else { return None };
        Some(Row { matrix: &operands[0], index })
    }

    fn column(self, column: Expr) -> Expr {
        Expr::Index(Box::new(self.matrix.clone()), Box::new(column))
    }

    fn element(self, column: Expr) -> Expr {
        Expr::Index(Box::new(self.column(column)), Box::new(self.index.clone()))
    }
}
