//! A row is no variable any more, so it is written element by element.

use ir::{Block, Expr, Function, Local, Module, Stmt};

use super::constructors::component;
use super::{Row, number};

pub fn run(module: &Module, function: &mut Function) {
    ir::each_block_mut(&mut function.body, &mut |block| {
        let mut writer = Writer { module, locals: &mut function.locals, block: Vec::new() };
        std::mem::take(block).into_iter().for_each(|statement| writer.statement(statement));
        *block = writer.block;
    });
}

fn is_in_row(path: &Expr) -> bool {
    !matches!(path.root(), Expr::Local(_) | Expr::Global(_))
}

struct Writer<'w> {
    module: &'w Module,
    locals: &'w mut Vec<Local>,
    block: Block,
}

impl Writer<'_> {
    fn statement(&mut self, mut statement: Stmt) {
        let mut copied = Vec::new();
        if let Stmt::Evaluate(call) | Stmt::Declare(_, Some(call)) | Stmt::Assign(_, _, call) =
            &mut statement
            && self.module.outputs(call).any(|(_, path)| is_in_row(path))
        {
            // All outputs, so that they are still written back from left to right.
            let outputs: Vec<usize> =
                self.module.outputs(call).map(|(position, _)| position).collect();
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

    fn hold(&mut self, value: Expr) -> Expr {
        // Without a type, the function is about to be refused.
        let Ok(ty) = self.module.typing(self.locals).try_of(&value) else { return value };
        self.locals.push(Local::new("", ty));
        self.block.push(Stmt::Declare(self.locals.len() - 1, Some(value)));
        Expr::Local(self.locals.len() - 1)
    }

    /// The first of several stores could change what an index reads.
    fn pin_indices(&mut self, path: &mut Expr) {
        if let Expr::Index(_, index) = path
            && !matches!(**index, Expr::Literal(_))
        {
            **index = self.hold(index.take());
        }
        path.children_mut().take(1).for_each(|base| self.pin_indices(base));
    }

    fn store(&mut self, target: Expr, value: Expr) {
        let width = self.module.typing(self.locals).try_of(&value).ok().and_then(|ty| ty.width());
        let (row, columns) = match &target {
            Expr::Swizzle(base, columns) => (Row::of(base), columns.clone()),
            whole => (Row::of(whole), (0..width.unwrap_or(0)).collect()),
        };
        let Some(row) = row else { return self.block.push(Stmt::Assign(target, None, value)) };
        let indices = 0..columns.len() as u8;
        let parts: Vec<Expr> =
            match indices.clone().map(|index| component(&value, index)).collect::<Option<Vec<_>>>()
            {
                Some(parts) => parts.into_iter().map(|part| self.hold(part)).collect(),
                None => {
                    let whole = self.hold(value);
                    indices
                        .map(|index| Expr::Swizzle(Box::new(whole.clone()), vec![index].into()))
                        .collect()
                }
            };
        for (column, part) in columns.iter().copied().zip(parts) {
            self.block.push(Stmt::Assign(row.element(number(column)), None, part));
        }
    }
}
