//! Stores every matrix by columns, as GL and WebGPU programs upload them.
//!
//! SPIRV-Cross's `m[i]` is HLSL's row. Here each matrix becomes its transpose, so a product swaps
//! its operands, an element swaps its indices, and a row is `transpose(m)[i]`. Some
//! [`locals`] stay by rows. It runs before tidying, when operands have no effects and so may be
//! reordered or repeated.

mod constructors;
mod locals;
mod stores;

use ir::{BinaryOp, Builtin, Expr, Function, Id, Module, Program, Stmt, Type, Typing};

pub fn run(program: &mut Program) {
    program.matrices = model::options::Matrices::Columns;
    program.module.each_type_mut(&mut transpose_type);
    for id in program.module.ids() {
        if !program.has_all_uses(id) {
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

/// Swaps the rows and columns of a matrix type, or of an array's matrices. A second call undoes the first.
pub fn transpose_type(ty: &mut Type) {
    match ty {
        Type::Matrix { rows, columns } => std::mem::swap(rows, columns),
        Type::Array(element, _) => transpose_type(element),
        _ => {}
    }
}

/// Rewrites a function's code for matrices by columns. Its types are transposed already.
fn rewrite(module: &Module, function: &mut Function) {
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        if let Stmt::Assign(target, op @ Some(BinaryOp::Product), value) = statement {
            (*op, *value) = (None, Expr::binary(BinaryOp::Product, target.clone(), value.take()));
        }
    });
    let by_rows = locals::by_rows(module, function);
    keep_rows(function, &by_rows);
    let typing = module.typing(&function.locals);
    ir::each_expr_mut(&mut function.body, &mut |node| {
        *node = match node.take() {
            Expr::Local(local) if by_rows[local] => Expr::Local(local).transposed(),
            other => convert(typing, other),
        }
    });
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        let value = match statement {
            Stmt::Declare(local, Some(value)) if by_rows[*local] => value,
            Stmt::Assign(target @ Expr::Builtin(Builtin::Transpose, _), _, value) => {
                *target = target.take().transposed();
                value
            }
            _ => return,
        };
        *value = as_rows(typing, value.take());
    });
    stores::run(module, function);
}

/// Gives the chosen locals their types back. A parameter's copy is named after it, as `m_rows`.
fn keep_rows(function: &mut Function, by_rows: &[bool]) {
    for (local, _) in function.locals.iter_mut().zip(by_rows).filter(|(_, is_kept)| **is_kept) {
        transpose_type(&mut local.ty);
    }
    for statement in &function.body {
        if let Stmt::Declare(copy, Some(Expr::Local(original))) = *statement
            && by_rows[copy]
            && function.locals[copy].is_temporary()
            && function.parameters.iter().any(|parameter| parameter.local == original)
        {
            function.locals[copy].name = format!("{}_rows", function.locals[original].name);
        }
    }
}

/// Turns a value that is already by columns into what a matrix that stays by rows takes. A scalar
/// is unchanged, as in `m *= 2`.
fn as_rows(typing: Typing, value: Expr) -> Expr {
    match (typing.try_of(&value), value) {
        (Ok(Type::Matrix { .. }), Expr::Construct(ty, columns)) => {
            constructors::transposed_of(typing, ty, columns)
        }
        // In `m = m * 2`, the operand is by rows too.
        (Ok(Type::Matrix { .. }), Expr::Binary(op, left, right))
            if op != BinaryOp::Product && (is_transposed(&left) || is_transposed(&right)) =>
        {
            Expr::binary(op, as_rows(typing, *left), as_rows(typing, *right))
        }
        (Ok(Type::Matrix { .. }), matrix) => matrix.transposed(),
        (_, other) => other,
    }
}

/// Builds a product with few transposes. Beside a vector, a transposed matrix changes sides
/// instead: `transpose(m) * v` is `v * m`.
fn product(typing: Typing, left: Expr, right: Expr) -> Expr {
    let is_vector = |operand: &Expr| matches!(typing.try_of(operand), Ok(Type::Vector(..)));
    let product = |left, right| Expr::binary(BinaryOp::Product, left, right);
    match (is_transposed(&left), is_transposed(&right)) {
        (true, true) => product(right.transposed(), left.transposed()).transposed(),
        (true, false) if is_vector(&right) => product(right, left.transposed()),
        (false, true) if is_vector(&left) => product(right.transposed(), left),
        _ => product(left, right),
    }
}

/// Rewrites one node for matrices by columns. Its operands are converted already.
fn convert(typing: Typing, node: Expr) -> Expr {
    match node {
        Expr::Binary(BinaryOp::Product, left, right) => product(typing, *right, *left),
        Expr::Builtin(Builtin::Transpose, mut operands) => operands.remove(0).transposed(),
        Expr::Construct(ty @ Type::Matrix { .. }, rows) if !rows.is_empty() => {
            constructors::of_rows(typing, ty, rows)
        }
        Expr::Index(ref base, ref column) if let Some(row) = MatrixRow::of(base) => {
            row.element((**column).clone())
        }
        Expr::Swizzle(ref base, ref columns)
            if let (Some(row), &[column]) = (MatrixRow::of(base), &columns[..]) =>
        {
            row.element(Expr::int(column.into()))
        }
        Expr::Index(base, index) if matches!(typing.try_of(&base), Ok(Type::Matrix { .. })) => {
            base.transposed().at(*index)
        }
        other => other,
    }
}

fn is_transposed(matrix: &Expr) -> bool {
    matches!(matrix, Expr::Builtin(Builtin::Transpose, _))
}

/// HLSL's row `matrix[index]`, which this pass writes as `transpose(matrix)[index]`.
#[derive(Clone, Copy)]
struct MatrixRow<'e> {
    matrix: &'e Expr,
    index: &'e Expr,
}

impl<'e> MatrixRow<'e> {
    fn of(expression: &'e Expr) -> Option<MatrixRow<'e>> {
        let Expr::Index(base, index) = expression else { return None };
        let Expr::Builtin(Builtin::Transpose, operands) = &**base else { return None };
        Some(MatrixRow { matrix: &operands[0], index })
    }

    fn column(self, column: Expr) -> Expr {
        self.matrix.clone().at(column)
    }

    fn element(self, column: Expr) -> Expr {
        self.column(column).at(self.index.clone())
    }
}
