//! Chooses the local matrices that stay by rows.
//!
//! No one outside the function sees a local. So one that is built or read row by row keeps its
//! author's `m[0] = tangent;`, and is transposed only where it is used whole.

use ir::{BinaryOp, Builtin, Expr, Function, LocalId, Module, Stmt, Type};

/// In a matrix that is stored by columns, a store to a row takes about this many statements.
const ROW_STORE: i32 = 3;

/// Whether each local stays by rows. The code is still HLSL's, in which `m[i]` is a row.
pub fn by_rows(module: &Module, function: &Function) -> Vec<bool> {
    let mut ballot = Ballot { module, votes: vec![0; function.locals.len()], barred: Vec::new() };
    ballot.barred.extend(function.parameters.iter().map(|parameter| parameter.local));
    ir::each_stmt(&function.body, &mut |statement| ballot.statement(statement));
    let Ballot { mut votes, barred, .. } = ballot;
    barred.into_iter().for_each(|local| votes[local] = 0);
    let is_matrix = function.locals.iter().map(|local| matches!(local.ty, Type::Matrix { .. }));
    is_matrix.zip(votes).map(|(is_matrix, votes)| is_matrix && votes > 0).collect()
}

struct Ballot<'b> {
    module: &'b Module,
    /// For each local, the transpositions that rows would save, less those that they would add.
    votes: Vec<i32>,
    /// The locals that another function sees.
    barred: Vec<LocalId>,
}

impl Ballot<'_> {
    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Declare(local, Some(value)) | Stmt::Assign(Expr::Local(local), _, value) => {
                self.votes[*local] += match value {
                    Expr::Construct(_, rows) if rows.iter().all(is_spelled_out) => 0,
                    Expr::Construct(_, rows) if !rows.iter().any(reads_row) => 1,
                    _ => -1,
                };
                self.read(value);
            }
            Stmt::Assign(target, _, value) => {
                self.written(target);
                self.read(value);
            }
            other => other.expressions().for_each(|expression| self.read(expression)),
        }
    }

    fn written(&mut self, path: &Expr) {
        match path {
            Expr::Local(local) => self.barred.push(*local),
            _ if let Some(local) = row_of(path) => self.votes[local] += ROW_STORE,
            _ => self.read(path),
        }
    }

    fn read(&mut self, expression: &Expr) {
        for (_, output) in self.module.outputs(expression) {
            self.written(output);
        }
        match expression {
            Expr::Local(local) => self.votes[*local] -= 1,
            _ if let Some(local) = row_of(expression) => self.votes[local] += 1,
            // An element reads as well either way, and so does an operand that can change sides.
            Expr::Index(..) | Expr::Swizzle(..) if matches!(expression.root(), Expr::Local(_)) => {}
            Expr::Binary(BinaryOp::Product, ..) | Expr::Builtin(Builtin::Transpose, _) => {
                let others = expression.children().filter(|it| !matches!(it, Expr::Local(_)));
                others.for_each(|operand| self.read(operand))
            }
            // dxc works on a whole matrix row by row, which is as easily done column by column.
            Expr::Construct(Type::Matrix { .. }, rows) if rows.iter().all(reads_row) => {}
            _ => expression.children().for_each(|operand| self.read(operand)),
        }
    }
}

/// The local of which the path is a row, or several elements of one row.
fn row_of(path: &Expr) -> Option<LocalId> {
    match path {
        Expr::Swizzle(row, lanes) if lanes.len() > 1 => row_of(row),
        Expr::Index(matrix, _) if let Expr::Local(local) = **matrix => Some(local),
        _ => None,
    }
}

fn reads_row(expression: &Expr) -> bool {
    expression.any(&|node| row_of(node).is_some())
}

/// Whether a row lists its elements, which can then be dealt out to columns.
fn is_spelled_out(row: &Expr) -> bool {
    match row {
        Expr::Construct(Type::Vector(_, width), parts) => parts.len() == usize::from(*width),
        other => matches!(other, Expr::Splat(..)),
    }
}
