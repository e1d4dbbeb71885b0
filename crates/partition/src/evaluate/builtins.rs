//! The built-in functions. Each is worked out in double precision and rounded once.

use glsl::{BinaryOp, Literal};
use half::f16;
use model::Scalar;

use super::Outcome;
use super::value::{Value, binary, dot, each, scalar_binary};

pub fn call(name: &str, arguments: &[Value]) -> Outcome<Value> {
    let scaled =
        |vector: &Value, factor: f32| binary(BinaryOp::Multiply, vector, &Value::float(factor));
    let less_scaled = |from: &Value, vector: &Value, factor: f32| {
        binary(BinaryOp::Subtract, from, &scaled(vector, factor)?)
    };
    let floats = |value: &Value| {
        value.scalars().iter().map(|literal| literal.value() as f32).collect::<Vec<_>>()
    };
    let length = |vector: &Value| dot(vector, vector).sqrt();
    Ok(match (name, arguments) {
        ("dot", [a, b]) => Value::float(dot(a, b)),
        ("length", [a]) => Value::float(length(a)),
        ("distance", [a, b]) => Value::float(length(&binary(BinaryOp::Subtract, a, b)?)),
        ("normalize", [a]) => binary(BinaryOp::Divide, a, &Value::float(length(a)))?,
        ("cross", [a, b]) => {
            let (a, b) = (floats(a), floats(b));
            Value::Parts(
                [(1, 2), (2, 0), (0, 1)]
                    .map(|(i, j)| Value::float(a[i] * b[j] - a[j] * b[i]))
                    .into(),
            )
        }
        ("reflect", [ray, normal]) => less_scaled(ray, normal, 2.0 * dot(normal, ray))?,
        ("refract", [ray, normal, ratio]) => {
            let (cosine, ratio) = (dot(normal, ray), floats(ratio)[0]);
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            if square < 0.0 {
                each(&arguments[..1], &|_| Ok(Literal::Float(0.0)))?
            } else {
                less_scaled(&scaled(ray, ratio)?, normal, ratio * cosine + square.sqrt())?
            }
        }
        ("faceforward", [normal, ray, reference]) => {
            scaled(normal, if dot(reference, ray) < 0.0 { 1.0 } else { -1.0 })?
        }
        ("transpose", [matrix]) => matrix.transposed(),
        ("determinant", [matrix]) => {
            Value::float(determinant(&matrix.parts().iter().map(floats).collect::<Vec<_>>()) as f32)
        }
        ("any", [a]) => Value::Scalar(Literal::Bool(floats(a).contains(&1.0))),
        ("all", [a]) => Value::Scalar(Literal::Bool(!floats(a).contains(&0.0))),
        ("packHalf2x16", [a]) => Value::Scalar(Literal::Uint(
            floats(a)
                .iter()
                .rev()
                .fold(0, |bits, &x| bits << 16 | u32::from(f16::from_f32(x).to_bits())),
        )),
        ("unpackHalf2x16", [a]) => {
            let bits = a.scalar()?.bits();
            Value::Parts(
                [bits, bits >> 16]
                    .map(|half| Value::float(f16::from_bits(half as u16).to_f32()))
                    .into(),
            )
        }
        _ => each(arguments, &|operands| componentwise(name, operands))?,
    })
}

fn determinant(rows: &[Vec<f32>]) -> f64 {
    let Some((first, rest)) = rows.split_first() else { return 1.0 };
    let minor = |column: usize| {
        rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect::<Vec<_>>()
    };
    first
        .iter()
        .enumerate()
        .map(|(column, &x)| {
            f64::from(if column % 2 == 0 { x } else { -x }) * determinant(&minor(column))
        })
        .sum()
}

fn componentwise(name: &str, operands: &[Literal]) -> Outcome<Literal> {
    let first = operands[0];
    let [x, y, z] =
        [0, 1, 2].map(|index| operands.get(index).map_or(0.0, |operand| operand.value()));
    let compare = |op| scalar_binary(op, first, operands[1]);
    let exact = match name {
        "lessThan" => return compare(BinaryOp::Less),
        "lessThanEqual" => return compare(BinaryOp::LessOrEqual),
        "greaterThan" => return compare(BinaryOp::Greater),
        "greaterThanEqual" => return compare(BinaryOp::GreaterOrEqual),
        "equal" => return compare(BinaryOp::Equal),
        "notEqual" => return compare(BinaryOp::NotEqual),
        "not" => return Ok(Literal::Bool(x == 0.0)),
        "isnan" => return Ok(Literal::Bool(x.is_nan())),
        "isinf" => return Ok(Literal::Bool(x.is_infinite())),
        "floatBitsToInt" => return Ok(Literal::from_bits(Scalar::Int, first.bits())),
        "floatBitsToUint" => return Ok(Literal::Uint(first.bits())),
        "intBitsToFloat" | "uintBitsToFloat" => {
            return Ok(Literal::from_bits(Scalar::Float, first.bits()));
        }
        "mix" if operands[2].scalar() == Scalar::Bool => return Ok(operands[z as usize]),
        "mix" => x + (y - x) * z,
        "matrixCompMult" => x * y,
        "radians" => x.to_radians(),
        "degrees" => x.to_degrees(),
        "sin" => x.sin(),
        "cos" => x.cos(),
        "tan" => x.tan(),
        "asin" => x.asin(),
        "acos" => x.acos(),
        "atan" if operands.len() == 2 => x.atan2(y),
        "atan" => x.atan(),
        "sinh" => x.sinh(),
        "cosh" => x.cosh(),
        "tanh" => x.tanh(),
        "pow" => x.powf(y),
        "exp" => x.exp(),
        "exp2" => x.exp2(),
        "log" => x.ln(),
        "log2" => x.log2(),
        "sqrt" => x.sqrt(),
        "inversesqrt" => x.sqrt().recip(),
        "abs" => x.abs(),
        "sign" => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        "floor" => x.floor(),
        "ceil" => x.ceil(),
        "trunc" => x.trunc(),
        "round" | "roundEven" => x.round_ties_even(),
        "fract" => x - x.floor(),
        "modf" => x - x.trunc(),
        "min" => x.min(y),
        "max" => x.max(y),
        "clamp" => x.max(y).min(z),
        "step" => f64::from(u8::from(y >= x)),
        "smoothstep" => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        _ => return Err(format!("it needs `{name}`, which has a value only in a running shader")),
    };
    Ok(if first.scalar() == Scalar::Float {
        Literal::Float(exact as f32)
    } else {
        Literal::from_bits(first.scalar(), exact as i64 as u32)
    })
}
