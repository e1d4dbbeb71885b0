//! The code that reads declared values out of the types that store them.

use std::collections::HashMap;

use ir::{BinaryOp, Builtin, Expr, Function, GlobalId, Local, Origin, Program, Stmt, Type};
use model::Scalar;
use passes::layout::structured;

use super::stored::ReadRoute;

/// Redirects a function's reads of uniforms to their buffers, and returns those uniforms.
pub fn redirect(
    program: &mut Program,
    places: &HashMap<GlobalId, (GlobalId, ReadRoute)>,
    function: &mut Function,
) -> Vec<GlobalId> {
    let mut reader = Redirector { program, locals: &function.locals, places, read: Vec::new() };
    function.defaults.iter_mut().for_each(|value| reader.redirect(value));
    ir::each_stmt_mut(&mut function.body, &mut |statement| {
        statement.expressions_mut().for_each(|expression| reader.redirect(expression))
    });
    reader.read
}

struct Redirector<'r, 's> {
    program: &'r mut Program<'s>,
    locals: &'r [Local],
    /// For each uniform, the variable of its buffer, and the route from that variable to the uniform.
    places: &'r HashMap<GlobalId, (GlobalId, ReadRoute)>,
    /// The uniforms that were read.
    read: Vec<GlobalId>,
}

impl<'r> Redirector<'r, '_> {
    fn redirect(&mut self, expression: &mut Expr) {
        if let Expr::Swizzle(base, _) = expression
            && matches!(base.root(), Expr::Global(id) if self.places.contains_key(id))
        {
            self.redirect(base);
            return shorten(expression);
        }
        // Steps are followed into the stored value, so that no more is converted than is read.
        match self.follow(expression) {
            Some((place, route)) => {
                let declared = self.type_of(expression);
                *expression = self.value(place, route, &declared);
            }
            None => expression.children_mut().for_each(|operand| self.redirect(operand)),
        }
    }

    /// The stored value that holds a uniform, or a member or an element of one. None for anything
    /// else, and for a step that must be taken from the converted value.
    fn follow(&mut self, path: &Expr) -> Option<(Expr, &'r ReadRoute)> {
        let (place, route) = match path {
            Expr::Global(id) => {
                let (buffer, route) = self.places.get(id)?;
                self.read.push(*id);
                (Expr::Global(*buffer), route)
            }
            Expr::Member(base, index) => match self.follow(base)? {
                (place, ReadRoute::Members(members)) => {
                    // A split vector names its struct once for each lane.
                    let has_call = place.any(&|node| matches!(node, Expr::Call(..)));
                    let route = Some(&members[*index]);
                    (place, route.filter(|it| !(has_call && matches!(it, ReadRoute::Split(_))))?)
                }
                _ => return None,
            },
            Expr::Index(base, index) if self.type_of(base).width().is_none() => {
                let (place, route) = self.follow(base)?;
                let (route, mut index) = (route.of_element()?, index.clone());
                self.redirect(&mut index);
                (Expr::Index(Box::new(place), index), route)
            }
            _ => return None,
        };
        Some(enter(place, route))
    }

    fn type_of(&self, expression: &Expr) -> Type {
        self.program.module.typing(self.locals).of(expression)
    }

    /// What `place` holds, as a value of the type `declared`.
    fn value(&mut self, place: Expr, route: &ReadRoute, declared: &Type) -> Expr {
        let (place, route) = enter(place, route);
        let stored = self.type_of(&place);
        match (route, &stored, declared) {
            (ReadRoute::Plain, ..) => place,
            (ReadRoute::Nothing, ..) => self.program.module.zero(declared).expect("it is empty"),
            (&ReadRoute::Lanes { first, bits }, ..) => {
                let width = declared.width().expect("it is a scalar or a vector");
                let lanes = match stored.width() == Some(width) {
                    true => place,
                    false => place.swizzled(first..first + width),
                };
                self.reinterpreted(lanes, declared, bits)
            }
            (&ReadRoute::Split(first), ..) => {
                let width = declared.width().expect("it is a vector");
                let lane = |lane| place.clone().member(first + usize::from(lane));
                let scalar = self.type_of(&lane(0)).scalar().expect("it is a scalar");
                let lanes =
                    Expr::Construct(Type::Vector(scalar, width), (0..width).map(lane).collect());
                self.reinterpreted(lanes, declared, None)
            }
            (ReadRoute::Registers { is_swapped }, Type::Matrix { .. }, Type::Matrix { .. }) => {
                let (straight, mut ty) =
                    (ReadRoute::Registers { is_swapped: false }, declared.clone());
                if *is_swapped {
                    passes::columns::transpose_type(&mut ty);
                }
                let value =
                    if stored == ty { place } else { self.converted(place, &straight, &ty) };
                if *is_swapped { Expr::Builtin(Builtin::Transpose, vec![value]) } else { value }
            }
            _ => self.converted(place, route, declared),
        }
    }

    /// Lanes of the right width, as the kind of number that was declared.
    fn reinterpreted(&self, lanes: Expr, declared: &Type, bits: Option<[u32; 2]>) -> Expr {
        let cast = match declared.scalar() {
            Some(Scalar::Float) => Some(Builtin::AsFloat),
            Some(Scalar::Int) => Some(Builtin::AsInt),
            _ => None,
        };
        let mut value = match cast.filter(|_| self.type_of(&lanes) != *declared) {
            Some(cast) => Expr::Builtin(cast, vec![lanes]),
            None => lanes,
        };
        if let Some([low, width]) = bits {
            // Shifting down from the top extends a sign.
            value = Expr::binary(BinaryOp::ShiftLeft, value, Expr::uint(32 - low - width));
            value = Expr::binary(BinaryOp::ShiftRight, value, Expr::uint(32 - width));
        }
        match declared.scalar() {
            Some(Scalar::Bool) => value.converted(declared.clone()),
            _ => value,
        }
    }

    /// A call of the helper that converts a whole matrix, array or struct.
    fn converted(&mut self, place: Expr, route: &ReadRoute, declared: &Type) -> Expr {
        let stored = self.type_of(&place);
        let (name, comment) = match route.is_swapped() {
            true => ("transposed", "A uniform's value, whose buffer swaps rows and columns."),
            false => ("unpadded", "A uniform's value, without what its buffer needs."),
        };
        let (parameters, result) = (vec![stored.clone()], declared.clone());
        let id = self.program.function_id(Origin::Helper { name, comment, parameters, result });
        if !self.program.module.has(id) {
            let mut function = Function::new(&format!("hlsl_{name}"), declared.clone());
            function.add_input("padded", stored);
            let body = conversion(self.program, &mut function, route);
            self.program.module.functions.insert(id, Function { body, ..function });
        }
        Expr::Call(id, vec![place])
    }
}

/// Turns `taps[i].xy.y` into `taps[i].y`, and `vec3f(wind_x, wind_y, wind_z).z` into `wind_z`.
fn shorten(swizzle: &mut Expr) {
    let Expr::Swizzle(base, lanes) = swizzle else { return };
    let lanes = lanes.iter().map(|&lane| usize::from(lane));
    *swizzle = match &mut **base {
        Expr::Swizzle(place, first) => place.take().swizzled(lanes.map(|lane| first[lane])),
        Expr::Construct(Type::Vector(scalar, _), parts) => Expr::vector(
            *scalar,
            lanes.len() as u8,
            lanes.map(|lane| parts[lane].clone()).collect(),
        ),
        _ => return,
    };
}

/// Takes the steps with which a route starts.
pub fn enter(place: Expr, route: &ReadRoute) -> (Expr, &ReadRoute) {
    match route {
        ReadRoute::Member(index, inner) => enter(place.member(*index), inner),
        ReadRoute::Element(index, inner) => enter(place.at(Expr::int(*index as i32)), inner),
        _ => (place, route),
    }
}

/// The body of a function whose one parameter is the stored value.
fn conversion(program: &mut Program, function: &mut Function, route: &ReadRoute) -> Vec<Stmt> {
    let (padded, declared) = (Expr::Local(0), function.result.clone());
    let (values, i) =
        (function.add_local("values", declared.clone()), function.add_local("i", Type::INT));
    let (locals, places) = (&function.locals, &HashMap::new());
    let mut reader = Redirector { program, locals, places, read: Vec::new() };
    let register = |index: u32| padded.clone().at(Expr::int(index as i32));
    let lane = |first: u32| ReadRoute::Lanes { first: first as u8, bits: None };
    // The vector that has one lane of each register.
    let across = |reader: &mut Redirector, first: u32, ty: &Type| {
        let scalar = ty.element().expect("it is a vector");
        let lanes = (0..ty.width().map_or(0, u32::from))
            .map(|at| reader.value(register(at), &lane(first), &scalar));
        Expr::Construct(ty.clone(), lanes.collect())
    };
    let parts = match (route, &declared) {
        (ReadRoute::Each(route), Type::Array(inner, length)) => {
            let value = reader.value(padded.clone().at(Expr::Local(i)), route, inner);
            let copy = Stmt::Assign(Expr::Local(values).at(Expr::Local(i)), None, value);
            let copies = reader.program.counting_loop(i, length, vec![copy]);
            let result = Stmt::Return(Some(Expr::Local(values)));
            return vec![Stmt::Declare(values, None), copies, result];
        }
        (ReadRoute::Members(routes), &Type::Struct(id)) => {
            let members = reader.program.module[id].members.clone();
            let read =
                |(member, route): (&ir::Member, _)| reader.value(padded.clone(), route, &member.ty);
            members.iter().zip(routes).map(read).collect()
        }
        // The declared vector is an HLSL matrix of one row or one column.
        (_, Type::Vector(..)) => {
            return vec![Stmt::Return(Some(across(&mut reader, 0, &declared)))];
        }
        _ => {
            let count = structured::count(reader.program, &declared);
            let vector = declared.element().expect("it is a matrix");
            let read = |index| match route.is_swapped() {
                true => across(&mut reader, index, &vector),
                false => reader.value(register(index), &lane(0), &vector),
            };
            (0..count).map(read).collect()
        }
    };
    vec![Stmt::Return(Some(Expr::Construct(declared, parts)))]
}
