//! A row of a matrix that is stored by columns cannot be assigned, so it is written element by element.

use ir::{Block, Expr, Function, Local, Module, Stmt, Type, Typing};

use super::MatrixRow;
use super::constructors::{component, of_rows};

pub fn run(module: &Module, function: &mut Function) {
    ir::each_block_mut(&mut function.body, &mut |block| {
        let mut writer = RowWriter { module, locals: &mut function.locals, block: Vec::new() };
        let mut rest = std::mem::take(block).into_iter();
        loop {
            let whole = all_rows(module.typing(writer.locals), rest.as_slice());
            let Some(next) = rest.nth(whole.as_ref().map_or(0, |(_, count)| count - 1)) else {
                break;
            };
            writer.statement(whole.map_or(next, |(statement, _)| statement));
        }
        *block = writer.block;
    });
}

/// If the first statements give a matrix each of its rows in turn, returns one store that does the
/// same, and how many statements that store replaces.
fn all_rows(typing: Typing, statements: &[Stmt]) -> Option<(Stmt, usize)> {
    let Stmt::Assign(first, ..) = statements.first()? else { return None };
    let matrix = MatrixRow::of(first)?.matrix;
    let ty @ Type::Matrix { columns: count, .. } = typing.try_of(matrix).ok()? else { return None };
    let row = |(position, statement): (u32, &Stmt)| {
        let Stmt::Assign(target, None, value) = statement else { return None };
        let MatrixRow { matrix: own, index: Expr::Literal(index) } = MatrixRow::of(target)? else {
            return None;
        };
        let is_next = own == matrix && index.bits() == position;
        (is_next && !may_read(value, matrix)).then(|| value.clone())
    };
    let rows: Vec<Expr> =
        (0..).zip(statements.get(..count.into())?).map(row).collect::<Option<_>>()?;
    Some((Stmt::Assign(matrix.clone(), None, of_rows(typing, ty, rows)), count.into()))
}

/// Whether a store to `place` could change the value.
fn may_read(value: &Expr, place: &Expr) -> bool {
    value.any(&|node| node == place.root() || matches!(node, Expr::Call(..)))
}

fn is_in_row(path: &Expr) -> bool {
    !matches!(path.root(), Expr::Local(_) | Expr::Global(_))
}

struct RowWriter<'w> {
    module: &'w Module,
    locals: &'w mut Vec<Local>,
    block: Block,
}

impl RowWriter<'_> {
    fn statement(&mut self, mut statement: Stmt) {
        let mut copied = Vec::new();
        if let Stmt::Evaluate(call) | Stmt::Declare(_, Some(call)) | Stmt::Assign(_, _, call) =
            &mut statement
            && self.module.outputs(call).any(|(_, path)| is_in_row(path))
        {
            // Every output gets a copy, so that they are still written back from left to right.
            let outputs = self.module.output_positions(call);
            for (_, path) in call.children_mut().enumerate().filter(|(at, _)| outputs.contains(at))
            {
                self.pin_indices(path);
                let copy = self.hold(path.clone());
                copied.push((std::mem::replace(path, copy.clone()), copy));
            }
        }
        match statement {
            Stmt::Assign(mut target, op, value) if is_in_row(&target) => {
                self.pin_indices(&mut target);
                let value =
                    if let Some(op) = op { Expr::binary(op, target.clone(), value) } else { value };
                self.store(target, value);
            }
            other => self.block.push(other),
        }
        copied.into_iter().for_each(|(path, copy)| self.store(path, copy));
    }

    fn hold(&mut self, mut value: Expr) -> Expr {
        // If the value has no type, the function is about to be refused.
        let Ok(ty) = self.module.typing(self.locals).try_of(&value) else { return value };
        self.block.push(value.keep_in_temporary(self.locals, ty));
        value
    }

    /// Keeps the path's indices in temporaries, since the first of several stores could change them.
    fn pin_indices(&mut self, path: &mut Expr) {
        ir::pin_indices(self.module, self.locals, path, &mut self.block, &|_| true);
    }

    fn store(&mut self, target: Expr, value: Expr) {
        let width = self.module.typing(self.locals).try_of(&value).ok().and_then(|ty| ty.width());
        let (row, columns) = match &target {
            Expr::Swizzle(base, columns) => (MatrixRow::of(base), columns.clone()),
            whole => (MatrixRow::of(whole), (0..width.unwrap_or(0)).collect()),
        };
        let Some(row) = row else { return self.block.push(Stmt::Assign(target, None, value)) };
        let indices = 0..columns.len() as u8;
        let typing = self.module.typing(self.locals);
        let parts: Option<Vec<Expr>> =
            indices.clone().map(|index| component(typing, &value, index)).collect();
        let parts = parts.unwrap_or_else(|| {
            let whole = self.hold(value);
            indices.map(|index| whole.clone().swizzled([index])).collect()
        });
        // dxc writes `m[1].xy = v` as a whole row, whose other elements keep their values.
        let stores = columns.iter().map(|&column| row.element(Expr::int(column.into()))).zip(parts);
        let mut stores = Vec::from_iter(stores.filter(|(element, part)| element != part));
        for (_, part) in stores.iter_mut().filter(|(_, part)| may_read(part, row.matrix)) {
            *part = self.hold(part.take());
        }
        self.block
            .extend(stores.into_iter().map(|(element, part)| Stmt::Assign(element, None, part)));
    }
}
