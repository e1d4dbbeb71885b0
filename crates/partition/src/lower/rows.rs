//! ES 3.00 has no arrays of arrays, so each inner array becomes the one member of a struct.

use glsl::{Expr, Typing};
use model::Type;

use crate::program::{Key, Program, Record, each_type_mut};

pub fn run(program: &mut Program) {
    let has_rows = |code: &glsl::Function| {
        let mut constructs_rows = false;
        glsl::each_expr(&code.body, &mut |node| {
            constructs_rows |= matches!(node, Expr::Construct(ty, _) if is_nested(ty))
        });
        constructs_rows
            || is_nested(&code.result)
            || code.locals.iter().any(|local| is_nested(&local.ty))
    };
    let mut outer_types = program
        .records
        .values()
        .flat_map(|record| &record.members)
        .map(|member| &member.1)
        .chain(program.variables.values().map(|variable| &variable.ty));
    if !outer_types.any(is_nested)
        && !program.routines.values().any(|routine| has_rows(&routine.code))
    {
        return;
    }
    // Expressions first, while the types still say which arrays are nested.
    let mut routines = program.routines.clone();
    let mut variables = program.variables.clone();
    for routine in routines.values_mut() {
        let typing = program.typing(&routine.code.locals);
        glsl::each_block_mut(&mut routine.code.body, &mut |block| {
            block
                .iter_mut()
                .flat_map(|statement| statement.expressions_mut())
                .for_each(|expression| unwrap_rows(expression, typing))
        });
        routine.default_values.iter_mut().for_each(|value| unwrap_rows(value, typing));
    }
    variables
        .values_mut()
        .filter_map(|variable| variable.value.as_mut())
        .for_each(|value| unwrap_rows(value, program.typing(&[])));

    let mut rows = Vec::new();
    let mut convert = |ty: &mut Type| wrap_rows(ty, &mut rows);
    for routine in routines.values_mut() {
        each_type_mut(&mut routine.code, &mut convert);
    }
    let values = routines.values_mut().flat_map(|routine| &mut routine.default_values);
    for value in values.chain(variables.values_mut().filter_map(|variable| variable.value.as_mut()))
    {
        value.each_mut(&mut |node| {
            if let Expr::Construct(ty, _) = node {
                convert(ty);
            }
        });
    }
    variables.values_mut().for_each(|variable| convert(&mut variable.ty));
    program
        .records
        .values_mut()
        .flat_map(|record| &mut record.members)
        .for_each(|(_, ty)| convert(ty));
    program.records.extend(rows);
    (program.routines, program.variables) = (routines, variables);
}

fn is_nested(ty: &Type) -> bool {
    matches!(ty, Type::Array(element, _) if matches!(**element, Type::Array(..)))
}

/// The struct that stands for an inner array.
fn row_of(inner: &Type) -> Type {
    Type::Struct(format!("#row {inner}"))
}

fn unwrap_rows(expression: &mut Expr, typing: Typing) {
    let yields_row = matches!(expression, Expr::Index(base, _) if is_nested(&typing.of(base)));
    expression.children_mut().for_each(|child| unwrap_rows(child, typing));
    match expression {
        Expr::Construct(Type::Array(inner, _), elements) if matches!(**inner, Type::Array(..)) => {
            elements.iter_mut().for_each(|element| {
                *element = Expr::Construct(row_of(inner), vec![element.take()])
            });
        }
        _ if yields_row => *expression = Expr::Member(Box::new(expression.take()), "m0".to_owned()),
        _ => {}
    }
}

fn wrap_rows(ty: &mut Type, rows: &mut Vec<(Key, Record)>) {
    if let (true, Type::Array(inner, _)) = (is_nested(ty), ty) {
        let row = row_of(inner);
        wrap_rows(inner, rows);
        let members = vec![(None, std::mem::replace(&mut **inner, row.clone()))];
        rows.push((
            row.to_string(),
            Record { item: None, name: "an array of arrays".to_owned(), members, is_row: true },
        ));
    }
}
