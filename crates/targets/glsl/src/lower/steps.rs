//! WebGL's comma takes no operand that is void or holds an array, so such a `for` step joins the body.

use ir::{Block, Function, Module, Stmt, Type};

pub fn run(module: &Module, function: &mut Function) {
    let typing = module.typing(&function.locals);
    let bars_comma = |statement: &Stmt| match statement {
        Stmt::Assign(value, ..) | Stmt::Evaluate(value) => {
            let ty = typing.of(value);
            ty == Type::Void || holds_array(module, &ty)
        }
        _ => false,
    };
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        if let Stmt::Loop(looped) = statement
            && looped.step.len() > 1
            && looped.step.iter().any(bars_comma)
        {
            let step = std::mem::take(&mut looped.step);
            precede_continues(&mut looped.body, &step);
            if !ir::ends_in_jump(&looped.body) {
                looped.body.extend(step);
            }
        }
    });
}

fn holds_array(module: &Module, ty: &Type) -> bool {
    match *ty {
        Type::Array(..) => true,
        Type::Struct(id) => module[id].members.iter().any(|member| holds_array(module, &member.ty)),
        _ => false,
    }
}

fn precede_continues(block: &mut Block, step: &[Stmt]) {
    for mut statement in std::mem::take(block) {
        match statement {
            Stmt::Continue => block.extend_from_slice(step),
            Stmt::Loop(_) | Stmt::DoWhile(..) => {}
            _ => statement.blocks_mut().for_each(|own| precede_continues(own, step)),
        }
        block.push(statement);
    }
}
