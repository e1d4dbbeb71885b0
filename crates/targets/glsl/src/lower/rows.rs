//! ES 3.00 has no arrays of arrays, so each inner array becomes the one member of a struct.

use ir::{Expr, Id, Member, Module, Origin, Program, Struct, Type, Typing};

pub fn run(program: &mut Program) {
    let mut has_rows = false;
    program.module.each_type_mut(&mut |ty| has_rows |= is_nested(ty));
    if !has_rows {
        return;
    }
    // Expressions change first, while the types still say which arrays are nested.
    let before = program.module.clone();
    let mut after = before.clone();
    for id in before.ids() {
        unwrap_declaration(program, &before, &mut after, id);
    }
    after.each_type_mut(&mut |ty| wrap(program, ty));
    // The program's own table has the rows by now.
    for (id, wrapped) in after.structs.iter() {
        program.module[id] = wrapped.clone();
    }
    (program.module.functions, program.module.globals) = (after.functions, after.globals);
}

fn is_nested(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if matches!(**element, Type::Array(..)))
}

/// The struct that stands for an inner array.
fn row_of(program: &mut Program, inner: &Type) -> Type {
    let id = program.struct_id(Origin::Row(inner.clone()));
    if !program.module.has(id) {
        let mut elements = inner.clone();
        wrap(program, &mut elements);
        let members = vec![Member::new("elements", None, elements)];
        program.module.structs.insert(id, Struct { name: "row".to_owned(), members });
    }
    Type::Struct(id)
}

fn wrap(program: &mut Program, ty: &mut Type) {
    if let (true, Type::Array(inner, _)) = (is_nested(ty), ty) {
        **inner = row_of(program, inner);
    }
}

fn unwrap_declaration(program: &mut Program, before: &Module, after: &mut Module, id: Id) {
    match id {
        Id::Function(id) => {
            let (function, typing) = (&mut after[id], before.typing(&before[id].locals));
            ir::each_stmt_mut(&mut function.body, &mut |statement| {
                statement.expressions_mut().for_each(|value| unwrap(program, value, typing))
            });
            function.defaults.iter_mut().for_each(|value| unwrap(program, value, typing));
        }
        Id::Global(id) => {
            after[id].value.iter_mut().for_each(|value| unwrap(program, value, before.typing(&[])))
        }
        Id::Struct(_) => {}
    }
}

fn unwrap(program: &mut Program, expression: &mut Expr, typing: Typing) {
    let yields_row = matches!(expression, Expr::Index(base, _) if is_nested(&typing.of(base)));
    expression.children_mut().for_each(|child| unwrap(program, child, typing));
    match expression {
        Expr::Construct(Type::Array(inner, _), elements) if matches!(**inner, Type::Array(..)) => {
            for element in elements {
                *element = Expr::Construct(row_of(program, inner), vec![element.take()]);
            }
        }
        _ if yields_row => *expression = expression.take().member(0),
        _ => {}
    }
}
