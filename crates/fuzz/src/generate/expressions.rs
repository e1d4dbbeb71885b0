//! Operators, intrinsics, calls and side effects.
//!
//! Float factors are kept small, so that no value overflows into a NaN, and only operations that round
//! alike everywhere are used, since a later comparison would magnify a difference in the last bit.

use model::Direction;
use model::source::words;

use super::places::Use;
use super::{Function, Generator, list};
use crate::text::{Edits, Node, NodeRole, Precedence, Scrap, pieces};
use crate::types::{Extent, Numeric, Scalar, Type};

impl Generator {
    pub(super) fn value(&mut self, ty: &Type, binding: Precedence, text: Vec<Scrap>) -> Node {
        self.node(NodeRole::Expression(ty.clone(), binding), text)
    }

    pub(super) fn expression(&mut self, ty: &Type, depth: usize) -> Node {
        if let Some(inner) = depth.checked_sub(1) {
            for _ in 0..3 {
                if let Some(node) = self.compound(ty, inner) {
                    return node;
                }
            }
        }
        match self.percent(85).then(|| self.place(ty, Use::Read, depth)).flatten() {
            Some(place) => self.value(ty, Precedence::Postfix, place.pieces),
            None => self.constant(ty),
        }
    }

    pub(super) fn condition(&mut self, depth: usize) -> Node {
        let scalar = if self.percent(85) { Scalar::Bool } else { self.scalar() };
        self.expression(&Numeric::single(scalar).into(), depth)
    }

    fn compound(&mut self, ty: &Type, depth: usize) -> Option<Node> {
        let kind = self.rng.usize(0..100);
        let numeric = match (kind, ty) {
            (0..=11, _) => return self.call(Some(ty), depth),
            // Where the value of a matrix's compound assignment is used, the DXIL loses the store.
            (12..=19, Type::Numeric(numeric)) if numeric.is_matrix() => return None,
            (12..=19, _) => return self.update(ty, depth),
            (20..=27, _) => return Some(self.cast(ty, depth)),
            (_, Type::Numeric(numeric)) => *numeric,
            _ => return None,
        };
        let (binding, text) = match kind {
            28..=37 => return Some(self.constructor(numeric, depth)),
            38..=43 => self.choice(numeric, depth)?,
            44 => {
                let first = self.update_beside_comma(depth)?;
                (Precedence::Postfix, pieces!["(", first, ", ", self.expression(ty, depth), ")"])
            }
            45..=50 => (Precedence::Postfix, self.swizzle_of_value(numeric, depth)?),
            51..=55 => {
                let operator = match numeric.scalar {
                    Scalar::Bool => "!",
                    Scalar::Float => self.pick(&["-", "-", "+"]),
                    Scalar::Int | Scalar::Uint => self.pick(&["-", "~"]),
                };
                (Precedence::Unary, pieces![operator, self.expression(ty, depth).tight()])
            }
            56..=71 => (Precedence::Postfix, self.intrinsic(numeric, depth)?),
            72..=92 if numeric.scalar == Scalar::Bool => {
                (Precedence::Loose, self.test(numeric, depth))
            }
            72..=92 => (Precedence::Loose, self.arithmetic(numeric, depth)),
            93 if self.percent(30) => (Precedence::Postfix, self.texel(numeric, depth)?),
            94..=96 => (Precedence::Postfix, self.edge(numeric, depth)?),
            _ => return Some(self.expression(ty, 0)),
        };
        Some(self.value(ty, binding, text))
    }

    fn choice(&mut self, result: Numeric, depth: usize) -> Option<(Precedence, Vec<Scrap>)> {
        // dxc takes a choice between such matrices for a vector.
        if let Extent::Matrix { rows: 1, .. } | Extent::Matrix { columns: 1, .. } = result.shape {
            return None;
        }
        let (condition, yes) = (self.condition(depth), self.expression(&result.into(), depth));
        let no = self.expression(&result.into(), depth);
        let text = pieces![condition.operand(), " ? ", yes, " : ", no.operand()];
        Some(match result.shape {
            // In the DXIL a choice between literals is 64 bits wide until something converts it.
            Extent::Scalar => {
                (Precedence::Unary, [pieces![format!("({result})(")], text, pieces![")"]].concat())
            }
            _ => (Precedence::Loose, text),
        })
    }

    fn swizzle_of_value(&mut self, wanted: Numeric, depth: usize) -> Option<Vec<Scrap>> {
        let mut reached = Type::from(self.numeric().of(wanted.scalar));
        if wanted.is_matrix() || wanted.shape == Extent::Vector(1) || reached == wanted.into() {
            return None;
        }
        let value = self.expression(&reached, depth).tight();
        // The DXIL swizzles the wrong component of a swizzle that is cast to a scalar.
        let mut text = match reached == Numeric::single(wanted.scalar).into() {
            true => pieces![format!("{}1(", reached.declare("").trim()), value, ").x"],
            false => vec![value],
        };
        while reached != wanted.into() {
            reached = self.select(&mut text, &reached, &wanted.into(), Use::Read, depth);
        }
        Some(text)
    }

    fn test(&mut self, result: Numeric, depth: usize) -> Vec<Scrap> {
        let (operator, operands) = match result.shape == Extent::Scalar && self.percent(30) {
            true => (self.pick(&["&&", "||"]), result),
            false => (self.pick(&["<", ">", "<=", ">=", "==", "!="]), result.of(self.scalar())),
        };
        let left = self.expression(&operands.into(), depth);
        pieces![left.operand(), format!(" {operator} "), self.promoted(operands, depth)]
    }

    fn arithmetic(&mut self, result: Numeric, depth: usize) -> Vec<Scrap> {
        let whole = self.expression(&result.into(), depth).operand();
        let (operator, other) = self.operation(result, depth);
        let may_swap = matches!(operator, "+" | "-" | "*" | "&" | "|" | "^");
        match may_swap && self.percent(40) {
            true => [other, pieces![format!(" {operator} "), whole]].concat(),
            false => [pieces![whole, format!(" {operator} ")], other].concat(),
        }
    }

    /// An operator, and a right side with which its result is defined.
    fn operation(&mut self, left: Numeric, depth: usize) -> (&'static str, Vec<Scrap>) {
        let operator = match left.is_integer() {
            true => self.pick(&["+", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"]),
            false => self.pick(&["+", "+", "-", "-", "*", "*", "/"]),
        };
        let right = match (operator, left.is_integer()) {
            ("/", false) => pieces![self.pick(&["2.0", "4", "0.5f"])],
            ("*", false) => {
                let shape = if self.percent(50) { Extent::Scalar } else { left.shape };
                vec![self.factor(left.shaped(shape), depth).operand()]
            }
            ("/" | "%", true) => pieces!["((", self.promoted(left, depth), " & 7) + 1)"],
            // The DXIL does not mask the count of a matrix's shift.
            ("<<" | ">>", _) if left.is_matrix() => {
                pieces!["(", self.promoted(left, depth), " & 31)"]
            }
            _ => vec![self.promoted(left, depth)],
        };
        (operator, right)
    }

    fn factor(&mut self, ty: Numeric, depth: usize) -> Node {
        let text = match ty.shape == Extent::Scalar && self.percent(40) {
            true => pieces![self.small_literal(ty.scalar)],
            false => pieces!["clamp(", self.expression(&ty.into(), depth), ", -2.0, 2.0)"],
        };
        self.node(NodeRole::Fixed, text)
    }

    /// Makes an operand that an operator promotes to this type, as `true` is in `v + true`.
    fn promoted(&mut self, ty: Numeric, depth: usize) -> Scrap {
        let scalar = match ty.scalar {
            _ if self.percent(75) => ty.scalar,
            Scalar::Float => self.scalar(),
            Scalar::Uint => self.pick(&[Scalar::Int, Scalar::Bool]),
            Scalar::Int | Scalar::Bool => Scalar::Bool,
        };
        let shape = if self.percent(25) { Extent::Scalar } else { ty.shape };
        self.expression(&Numeric { scalar, shape }.into(), depth).operand()
    }

    fn intrinsic(&mut self, result: Numeric, depth: usize) -> Option<Vec<Scrap>> {
        let any = self.numeric();
        let (name, parameters) = match (result.scalar, result.shape, self.rng.usize(0..10)) {
            (_, _, 0) => ("select", vec![result.of(Scalar::Bool), result, result]),
            (_, Extent::Matrix { rows, columns }, 1) => {
                ("transpose", vec![result.shaped(Extent::Matrix { rows: columns, columns: rows })])
            }
            (Scalar::Bool, Extent::Scalar, 2..=6) => (self.pick(&["any", "all"]), vec![any]),
            (Scalar::Bool, ..) => (self.pick(&["and", "or"]), vec![result; 2]),
            (_, _, 1..=3) => return self.product(result, depth),
            (_, _, 4) => (self.pick(&["min", "max"]), vec![result; 2]),
            (Scalar::Float, _, 5) => ("step", vec![result; 2]),
            (Scalar::Float, ..) => {
                let names = ["abs", "floor", "ceil", "round", "trunc", "frac", "saturate"];
                (self.pick(&names), vec![result])
            }
            (_, _, 5) => ("mad", vec![result; 3]),
            (_, _, 6) => ("abs", vec![result]),
            (Scalar::Int, _, 7) => ("asint", vec![result.of(Scalar::Uint)]),
            (Scalar::Int, ..) => {
                ("sign", vec![result.of(self.pick(&[Scalar::Int, Scalar::Float]))])
            }
            (_, Extent::Matrix { .. }, _) | (_, _, 7) => ("asuint", vec![result.of(Scalar::Int)]),
            _ => (self.pick(&["countbits", "reversebits", "firstbitlow"]), vec![result]),
        };
        let mut arguments = Vec::new();
        for ty in parameters {
            // A cast keeps an argument of literals from being taken as 64 bits wide.
            let cast = if ty.shape == Extent::Scalar { format!("({ty})") } else { String::new() };
            let argument = self.expression(&ty.into(), depth);
            let argument = if cast.is_empty() { argument.into() } else { argument.operand() };
            arguments.push(self.node(NodeRole::Fixed, vec![cast.into(), argument]));
        }
        Some(list(&format!("{name}("), arguments, ")"))
    }

    /// Makes a `dot` or a `mul`. Floats are made whole and small first, so that the order of the sum does not matter.
    fn product(&mut self, result: Numeric, depth: usize) -> Option<Vec<Scrap>> {
        let inner = self.rng.usize(2..4);
        let matrix = |rows, columns| Extent::Matrix { rows, columns };
        let (name, shapes) = match result.shape {
            Extent::Scalar => (self.pick(&["dot", "mul"]), [Extent::Vector(inner); 2]),
            Extent::Vector(1) => return None,
            Extent::Vector(width) if self.percent(50) => {
                ("mul", [matrix(width, inner), Extent::Vector(inner)])
            }
            Extent::Vector(width) => ("mul", [Extent::Vector(inner), matrix(inner, width)]),
            Extent::Matrix { rows, columns } => {
                ("mul", [matrix(rows, inner), matrix(inner, columns)])
            }
        };
        let factors = shapes.map(|shape| {
            let factor = self.expression(&result.shaped(shape).into(), depth);
            if result.is_integer() {
                return factor;
            }
            self.node(NodeRole::Fixed, pieces!["floor(clamp(", factor, ", -9.0, 9.0))"])
        });
        Some(list(&format!("{name}("), factors, ")"))
    }

    /// Makes an update to stand beside a comma. It is never a matrix's, since the DXIL would lose that store.
    pub(super) fn update_beside_comma(&mut self, depth: usize) -> Option<Node> {
        match self.writable_type()? {
            Type::Numeric(numeric) if numeric.is_matrix() => None,
            other => self.update(&other, depth),
        }
    }

    /// Makes an assignment, an increment or a decrement whose value has the type.
    pub(super) fn update(&mut self, ty: &Type, depth: usize) -> Option<Node> {
        if self.is_pure {
            return None;
        }
        let place = self.place(ty, Use::Write, depth + 1)?;
        let step = self.pick(&["++", "--"]);
        let stepped = match ty {
            Type::Numeric(numeric) if numeric.scalar != Scalar::Bool => Some(*numeric),
            _ => None,
        };
        let (binding, text) = match (stepped, self.rng.usize(0..10)) {
            (Some(_), 0) => (Precedence::Unary, pieces![step, place]),
            (Some(_), 1 | 2) => (Precedence::Postfix, pieces![place, step]),
            (Some(numeric), 3..=6) => {
                let (operator, right) = self.operation(numeric, depth);
                (Precedence::Loose, [pieces![place, format!(" {operator}= ")], right].concat())
            }
            _ => (Precedence::Loose, pieces![place, " = ", self.convertible(ty, depth)]),
        };
        Some(self.value(ty, binding, text))
    }

    /// A call of one of the sample's functions: any, or one with that result.
    pub(super) fn call(&mut self, result: Option<&Type>, depth: usize) -> Option<Node> {
        if self.is_pure {
            return None;
        }
        let fits = |function: &&Function| result.is_none_or(|ty| function.result == *ty);
        let function =
            self.rng.choice(self.functions.iter().filter(fits).collect::<Vec<_>>())?.clone();
        let object = match &function.owner {
            Some(owner) => Some(self.place(owner, Use::Write, depth)?),
            None => None,
        };
        let mut arguments: Vec<Node> = Vec::new();
        for (direction, ty) in &function.parameters {
            // The DXIL evaluates twice what it passes by address.
            arguments.push(match (direction, ty) {
                (Direction::In, Type::Numeric(_)) => self.convertible(ty, depth),
                (Direction::In, _) => self.without_side_effects(|this| this.expression(ty, depth)),
                _ => self.without_side_effects(|this| this.place(ty, Use::Write, depth + 1))?,
            });
        }
        // The DXIL does not copy what a method is passed of its own object.
        let root = |node: &Node| words(&node.render(&Edits::new())).next().map(str::to_owned);
        if object.iter().any(|object| arguments.iter().any(|it| root(it) == root(object))) {
            return None;
        }
        let mut text = object.map_or(Vec::new(), |object| pieces![object, "."]);
        text.extend(list(&format!("{}(", function.name), arguments, ")"));
        Some(self.value(&function.result, Precedence::Postfix, text))
    }
}
