//! The type of a macro's value.
//!
//! Only what is certainly valid gets a type, since a macro that nothing uses may be anything.

use model::written::{Form, Term, Wide, integer};
use model::{Scalar, Type};

/// Intrinsics that work on each component of floats, by their number of operands.
const ON_FLOATS: [&str; 3] = [
    "acos asin atan ceil cos cosh degrees exp exp2 floor frac log log10 log2 normalize radians rcp round rsqrt \
     saturate sin sinh sqrt tan tanh trunc",
    "atan2 fmod pow step",
    "lerp smoothstep",
];

/// The term's type, if it is certainly valid. `named` gives the type of a global.
pub(super) fn type_of(term: &Term, named: &impl Fn(&str) -> Option<Type>) -> Option<Type> {
    match term.fold() {
        Some(Wide::Whole(value)) if i32::try_from(value).is_ok() => return Some(Type::INT),
        Some(Wide::Whole(value)) => return u32::try_from(value).ok().map(|_| Type::UINT),
        Some(Wide::Real(_)) => return Some(Type::FLOAT),
        None => {}
    }
    let types = term
        .operands
        .iter()
        .map(|operand| type_of(operand, named))
        .collect::<Option<Vec<Type>>>()?;
    match (&term.form, &types[..]) {
        (Form::Number(text), _) if integer(text).is_some() => {
            text.ends_with(['u', 'U']).then_some(Type::UINT)
        }
        (Form::Number(text), _) => {
            let digits = text.strip_suffix(['f', 'F', 'h', 'H'])?;
            (digits.contains(['.', 'e', 'E']) && digits.parse::<f64>().is_ok())
                .then_some(Type::FLOAT)
        }
        (Form::Name(name), _) if name == "true" || name == "false" => Some(Type::BOOL),
        (Form::Name(name), _) => named(name),
        (Form::Construct(ty), _) => {
            (types.iter().map(components).sum::<u32>() == components(ty)).then(|| ty.clone())
        }
        (Form::Cast(Some(ty)), [from]) => {
            let is_cut = from.width().zip(ty.width()).is_some_and(|(from, to)| from >= to);
            (components(from) == 1 || from == ty || is_cut).then(|| ty.clone())
        }
        (Form::Member(letters), [ty]) => {
            let (width, count) = (usize::from(ty.width()?), letters.len());
            let fits = |set: &str| letters.chars().all(|letter| set[..width].contains(letter));
            (count <= 4 && (fits("xyzw") || fits("rgba")))
                .then_some(Type::with_width(ty.scalar()?, count as u8))
        }
        (Form::Prefix("!"), [ty]) => with_scalar(ty, Scalar::Bool),
        (Form::Prefix("+" | "-"), [_]) => common(&types, Scalar::Int),
        (Form::Prefix("~"), [_]) => common(&types, Scalar::Int).filter(is_whole),
        (Form::Binary(symbol), [left, _]) => match *symbol {
            "/" | "%" if term.operands[1].fold() == Some(Wide::Whole(0)) => None,
            "+" | "-" | "*" | "/" | "%" => common(&types, Scalar::Int),
            "&" | "|" | "^" => common(&types, Scalar::Int).filter(is_whole),
            "<<" | ">>" => common(&types, Scalar::Int).filter(|ty| is_whole(ty) && ty == left),
            "<" | ">" | "<=" | ">=" | "==" | "!=" => {
                with_scalar(&common(&types, Scalar::Bool)?, Scalar::Bool)
            }
            "&&" | "||" => (common(&types, Scalar::Bool)?.width() == Some(1)).then_some(Type::BOOL),
            _ => None,
        },
        (Form::Choice, [Type::Scalar(_), arms @ ..]) => common(arms, Scalar::Bool),
        (Form::Call(name), _) => intrinsic(name, &types),
        _ => None,
    }
}

fn intrinsic(name: &str, types: &[Type]) -> Option<Type> {
    let is_on_floats =
        ON_FLOATS.get(types.len().checked_sub(1)?)?.split_whitespace().any(|known| known == name);
    let floats = common(types, Scalar::Float).filter(|ty| ty.width().is_some())?;
    match (name, types) {
        _ if is_on_floats => Some(floats),
        ("abs", [_]) | ("min" | "max", [_, _]) | ("clamp", [_, _, _]) => common(types, Scalar::Int),
        ("length", [_]) | ("distance", [_, _]) => Some(Type::FLOAT),
        ("dot", [_, _]) => Some(Type::Scalar(common(types, Scalar::Int)?.scalar()?)),
        ("cross", [_, _]) => (floats.width() == Some(3)).then_some(floats),
        ("asfloat", [ty]) if is_whole(ty) => Some(floats),
        _ => None,
    }
}

fn components(ty: &Type) -> u32 {
    match *ty {
        Type::Matrix { rows, columns } => u32::from(rows * columns),
        _ => ty.width().map_or(0, u32::from),
    }
}

fn is_whole(ty: &Type) -> bool {
    matches!(ty.scalar(), Some(Scalar::Int | Scalar::Uint))
}

fn with_scalar(ty: &Type, scalar: Scalar) -> Option<Type> {
    Some(Type::with_width(scalar, ty.width()?))
}

/// What the operands are converted to, with components of at least the kind `lowest`.
fn common(types: &[Type], lowest: Scalar) -> Option<Type> {
    let scalar = types.iter().filter_map(Type::scalar).fold(lowest, Scalar::max);
    let mut wide = types.iter().filter(|ty| components(ty) > 1);
    match wide.next() {
        None => Some(Type::Scalar(scalar)),
        Some(matrix @ Type::Matrix { .. }) => {
            wide.all(|other| other == matrix).then(|| matrix.clone())
        }
        Some(vector) => with_scalar(vector, scalar)
            .filter(|_| wide.all(|other| other.width() == vector.width())),
    }
}
