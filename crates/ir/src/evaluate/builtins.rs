//! The built-in functions. Each is worked out in double precision and rounded once.

use half::f16;
use model::Scalar;

use super::value::{Value, binary, dot, each};
use super::{CallResults, Evaluated, NoValue};
use crate::{BinaryOp, Builtin, Literal};

pub fn call(builtin: Builtin, arguments: &[Value]) -> Evaluated<CallResults> {
    if builtin.is_collective() {
        return Err(NoValue::RunTime(format!("`{}`", builtin.name())));
    }
    let of_first = |builtin| result(builtin, &arguments[..1]);
    Ok(match builtin {
        Builtin::Modf => (of_first(builtin)?, vec![of_first(Builtin::Trunc)?]),
        _ => (result(builtin, arguments)?, Vec::new()),
    })
}

fn result(builtin: Builtin, arguments: &[Value]) -> Evaluated<Value> {
    let scaled =
        |vector: &Value, factor: f32| binary(BinaryOp::Multiply, vector, &Value::float(factor));
    let less_scaled = |from: &Value, vector: &Value, factor: f32| {
        binary(BinaryOp::Subtract, from, &scaled(vector, factor)?)
    };
    let floats = |value: &Value| {
        value.scalars().iter().map(|literal| literal.value() as f32).collect::<Vec<_>>()
    };
    let length = |vector: &Value| dot(vector, vector).sqrt();
    Ok(match (builtin, arguments) {
        (Builtin::Dot, [a, b]) => Value::float(dot(a, b)),
        (Builtin::Length, [a]) => Value::float(length(a)),
        (Builtin::Distance, [a, b]) => Value::float(length(&binary(BinaryOp::Subtract, a, b)?)),
        (Builtin::Normalize, [a]) => binary(BinaryOp::Divide, a, &Value::float(length(a)))?,
        (Builtin::Cross, [a, b]) => {
            let (a, b) = (floats(a), floats(b));
            let component = |(i, j): (usize, usize)| Value::float(a[i] * b[j] - a[j] * b[i]);
            Value::Parts([(1, 2), (2, 0), (0, 1)].map(component).into())
        }
        (Builtin::Reflect, [ray, normal]) => less_scaled(ray, normal, 2.0 * dot(normal, ray))?,
        (Builtin::Refract, [ray, normal, ratio]) => {
            let (cosine, ratio) = (dot(normal, ray), floats(ratio)[0]);
            let square = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
            if square < 0.0 || square.is_nan() {
                each(&arguments[..1], &|_| Ok(Literal::Float(0.0)))?
            } else {
                less_scaled(&scaled(ray, ratio)?, normal, ratio * cosine + square.sqrt())?
            }
        }
        (Builtin::FaceForward, [normal, ray, reference]) => {
            scaled(normal, if dot(reference, ray) < 0.0 { 1.0 } else { -1.0 })?
        }
        (Builtin::Transpose, [matrix]) => matrix.transposed(),
        (Builtin::Determinant, [matrix]) => {
            Value::float(determinant(&matrix.parts().iter().map(floats).collect::<Vec<_>>()) as f32)
        }
        (Builtin::Any, [a]) => Value::Scalar(Literal::Bool(floats(a).contains(&1.0))),
        (Builtin::All, [a]) => Value::Scalar(Literal::Bool(!floats(a).contains(&0.0))),
        (Builtin::PackHalves, [a]) => Value::Scalar(Literal::Uint(
            floats(a).iter().rev().fold(0, |bits, &x| bits << 16 | u32::from(half_toward_zero(x))),
        )),
        (Builtin::UnpackHalves, [a]) => {
            let bits = a.scalar()?.bits();
            let widened = |half: u32| Value::float(f16::from_bits(half as u16).to_f32());
            Value::Parts([bits, bits >> 16].map(widened).into())
        }
        _ => each(arguments, &|operands| componentwise(builtin, operands))?,
    })
}

/// Direct3D's `f32tof16`, which rounds toward zero, so that a finite number stays finite.
fn half_toward_zero(x: f32) -> u16 {
    let nearest = f16::from_f32(x);
    if x.is_nan() {
        0x7fff
    } else {
        nearest.to_bits() - u16::from(nearest.to_f32().abs() > x.abs())
    }
}

fn determinant(rows: &[Vec<f32>]) -> f64 {
    let Some((first, rest)) = rows.split_first() else { return 1.0 };
    let minor = |column: usize| {
        rest.iter().map(|row| [&row[..column], &row[column + 1..]].concat()).collect::<Vec<_>>()
    };
    let term = |(column, &x): (usize, &f32)| {
        f64::from(if column % 2 == 0 { x } else { -x }) * determinant(&minor(column))
    };
    first.iter().enumerate().map(term).sum()
}

fn componentwise(builtin: Builtin, operands: &[Literal]) -> Evaluated<Literal> {
    let first = operands[0];
    let [x, y, z] =
        [0, 1, 2].map(|index| operands.get(index).map_or(0.0, |operand| operand.value()));
    let bits = first.bits();
    let exact = match builtin {
        Builtin::CountBits => return Ok(Literal::Int(bits.count_ones() as i32)),
        Builtin::FirstBitLow => {
            return Ok(Literal::Int(if bits == 0 { -1 } else { bits.trailing_zeros() as i32 }));
        }
        Builtin::FirstBitHigh => {
            let magnitude = if x < 0.0 { !bits } else { bits };
            return Ok(Literal::Int(31 - magnitude.leading_zeros() as i32));
        }
        Builtin::ReverseBits => return Ok(Literal::from_bits(first.scalar(), bits.reverse_bits())),
        Builtin::Remainder if y == 0.0 => return Err(NoValue::DividesByZero),
        Builtin::Remainder | Builtin::Fmod => x % y,
        Builtin::IsNan => return Ok(Literal::Bool(x.is_nan())),
        Builtin::IsInf => return Ok(Literal::Bool(x.is_infinite())),
        Builtin::AsInt => return Ok(Literal::Int(bits as i32)),
        Builtin::AsUint => return Ok(Literal::Uint(bits)),
        Builtin::AsFloat => return Ok(Literal::from_bits(Scalar::Float, bits)),
        Builtin::Select => return Ok(operands[z as usize]),
        Builtin::Lerp => x + (y - x) * z,
        Builtin::MultiplyElements => x * y,
        Builtin::Radians => x.to_radians(),
        Builtin::Degrees => x.to_degrees(),
        Builtin::Sin => x.sin(),
        Builtin::Cos => x.cos(),
        Builtin::Tan => x.tan(),
        Builtin::Asin => x.asin(),
        Builtin::Acos => x.acos(),
        // The DXIL gives a quarter turn at the origin, and takes -0 for 0.
        Builtin::Atan2 if x == 0.0 && y == 0.0 => std::f64::consts::FRAC_PI_2,
        Builtin::Atan2 => (x + 0.0).atan2(y),
        Builtin::Atan => x.atan(),
        Builtin::Sinh => x.sinh(),
        Builtin::Cosh => x.cosh(),
        Builtin::Tanh => x.tanh(),
        Builtin::Pow => x.powf(y),
        Builtin::Exp => x.exp(),
        Builtin::Exp2 => x.exp2(),
        Builtin::Log => x.ln(),
        Builtin::Log2 => x.log2(),
        Builtin::Log10 => x.log10(),
        Builtin::Sqrt => x.sqrt(),
        Builtin::Rsqrt => x.sqrt().recip(),
        Builtin::Abs => x.abs(),
        Builtin::Sign => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        Builtin::Floor => x.floor(),
        Builtin::Ceil => x.ceil(),
        Builtin::Trunc => x.trunc(),
        Builtin::Round => x.round_ties_even(),
        Builtin::Frac => x - x.floor(),
        Builtin::Modf => x - x.trunc(),
        Builtin::Min => x.min(y),
        Builtin::Max => x.max(y),
        Builtin::Clamp => x.max(y).min(z),
        Builtin::Step => 1.0 - f64::from(u8::from(y < x)),
        Builtin::Smoothstep => {
            let ratio = (z - x) / (y - x);
            let t = if ratio.is_nan() { 0.0 } else { ratio.clamp(0.0, 1.0) };
            t * t * (3.0 - 2.0 * t)
        }
        _ => return Err(NoValue::RunTime(format!("`{}`", builtin.name()))),
    };
    Ok(if first.scalar() == Scalar::Float {
        Literal::Float(exact as f32)
    } else {
        Literal::from_bits(first.scalar(), exact as i64 as u32)
    })
}
