//! The small functions that stand in for what ES 3.00 lacks. Each is made for the types at hand.

use glsl::{Declaration, Expr, Function, Stmt};
use model::{Length, Scalar, Type};

use crate::program::{Key, Origin, Program, Routine, capacity_key};

struct Helper {
    /// The builtin or operation that it replaces.
    operation: &'static str,
    /// Its name, after `hlsl_`.
    name: &'static str,
    comment: &'static str,
    /// The code is for scalars, and a vector's overload calls it for each component.
    is_scalar: bool,
    /// `R` is the result's type, `A`, `B` and `C` are the arguments', `U` is `A` as unsigned, and
    /// `LENGTH` is the number of elements in the result.
    code: &'static str,
}

const fn helper(
    operation: &'static str,
    name: &'static str,
    comment: &'static str,
    code: &'static str,
) -> Helper {
    Helper { operation, name, comment, is_scalar: false, code }
}

const fn per_component(helper: Helper) -> Helper {
    Helper { is_scalar: true, ..helper }
}

#[rustfmt::skip]
const HELPERS: [Helper; 28] = [
    helper("fmod", "fmod", "Unlike mod, the result has the sign of x.",
        "R f(A x, B y) { return x - y * trunc(x / y); }"),
    helper("remainder", "rem", "GLSL leaves % undefined for a negative operand.",
        "R f(A a, B b) { return a - b * (a / b); }"),
    helper("smoothstep", "smoothstep", "GLSL leaves smoothstep undefined unless the edges rise.",
        "R f(A from, B to, C x) { R t = clamp((x - from) / (to - from), 0.0, 1.0); return t * t * (3.0 - 2.0 * t); }"),
    per_component(helper("min", "min", "If one operand is NaN, the result is the other.",
        "R f(A a, B b) { return isnan(a) ? b : (isnan(b) ? a : min(a, b)); }")),
    per_component(helper("max", "max", "If one operand is NaN, the result is the other.",
        "R f(A a, B b) { return isnan(a) ? b : (isnan(b) ? a : max(a, b)); }")),
    per_component(helper("clamp", "clamp", "A NaN comes out as the lower bound, and a bound that is NaN is ignored.",
        "R f(A x, B low, C high) { R a = isnan(x) ? low : (isnan(low) ? x : max(x, low));
            return isnan(a) ? high : (isnan(high) ? a : min(a, high)); }")),
    per_component(helper("select", "select", "As mix with a Boolean weight, which ES 3.00 has only for floats.",
        "R f(A a, B b, C take_b) { return take_b ? b : a; }")),
    helper("bitCount", "countbits", "The number of set bits.",
        "R f(A x) { U v = U(x); v -= (v >> 1) & 0x55555555u; v = (v & 0x33333333u) + ((v >> 2) & 0x33333333u);
            v = (v + (v >> 4)) & 0xf0f0f0fu; return R((v * 0x1010101u) >> 24); }"),
    helper("bitfieldReverse", "reversebits", "The bits in the opposite order.",
        "R f(A x) { U v = U(x); v = ((v >> 1) & 0x55555555u) | ((v & 0x55555555u) << 1);
            v = ((v >> 2) & 0x33333333u) | ((v & 0x33333333u) << 2); v = ((v >> 4) & 0xf0f0f0fu) | ((v & 0xf0f0f0fu) << 4);
            v = ((v >> 8) & 0xff00ffu) | ((v & 0xff00ffu) << 8); return R((v >> 16) | (v << 16)); }"),
    helper("findMSB unsigned", "firstbithigh", "The index of the highest set bit, or -1.",
        "R f(A v) { v |= v >> 1; v |= v >> 2; v |= v >> 4; v |= v >> 8; v |= v >> 16; return bitCount(v) - 1; }"),
    helper("findMSB", "firstbithigh", "The index of the highest bit that differs from the sign, or -1.",
        "R f(A x) { return findMSB(U(x ^ (x >> 31))); }"),
    helper("findLSB", "firstbitlow", "The index of the lowest set bit, or -1.",
        "R f(A x) { U v = U(x); return findMSB(v & (~v + 1u)); }"),
    helper("frexp", "frexp", "Splits x into a fraction from 0.5 to 1 and a power of two. A subnormal counts as zero.",
        "R f(A x, out B exponent) { U bits = floatBitsToUint(x); B biased = B((bits >> 23) & 0xffu); B is_normal = min(biased, 1);
            exponent = (biased - 126) * is_normal; return uintBitsToFloat(((bits & 0x807fffffu) | 0x3f000000u) * U(is_normal)); }"),
    helper("square", "square", "HLSL's pow(x, 2), which unlike GLSL's is defined for a negative x.",
        "R f(A x) { return x * x; }"),
    helper("sincos", "sincos", "The sine and the cosine of one angle.",
        "R f(A angle, out B sine, out C cosine) { sine = sin(angle); cosine = cos(angle); }"),
    helper("dst", "dst", "The distance vector of fixed-function lighting.",
        "R f(A a, B b) { return R(1, a.y * b.y, a.z, b.w); }"),
    helper("fill", "fill", "An array with one value in every element.",
        "R f(A value) { R filled; for (int i = 0; i < LENGTH; i++) { filled[i] = value; } return filled; }"),
    helper("unpack_u8u32", "unpack_u8u32", "The four bytes, lowest first.",
        "R f(A bytes) { return (uvec4(bytes) >> uvec4(0u, 8u, 16u, 24u)) & 0xffu; }"),
    helper("unpack_s8s32", "unpack_s8s32", "The four signed bytes, lowest first.",
        "R f(A bytes) { return ivec4(uvec4(bytes) << uvec4(24u, 16u, 8u, 0u)) >> 24; }"),
    helper("pack_u8", "pack_u8", "The low byte of each component, the first lowest.",
        "R f(A v) { uvec4 b = (v & 0xffu) << uvec4(0u, 8u, 16u, 24u); return b.x | b.y | b.z | b.w; }"),
    helper("pack_s8", "pack_s8", "The low byte of each component, the first lowest.",
        "R f(A v) { return pack_u8(uvec4(v)); }"),
    helper("pack_clamp_u8", "pack_clamp_u8", "Each component clamped to a byte, the first lowest.",
        "R f(A v) { return pack_u8(uvec4(clamp(v, 0, 255))); }"),
    helper("pack_clamp_s8", "pack_clamp_s8", "Each component clamped to a signed byte, the first lowest.",
        "R f(A v) { return pack_u8(uvec4(clamp(v, -128, 127))); }"),
    helper("dot4add_u8packed", "dot4add_u8packed", "The dot product of two sets of four bytes, plus sum.",
        "R f(A a, B b, C sum) { uvec4 p = unpack_u8u32(a) * unpack_u8u32(b); return sum + p.x + p.y + p.z + p.w; }"),
    helper("dot4add_i8packed", "dot4add_i8packed", "The dot product of two sets of four signed bytes, plus sum.",
        "R f(A a, B b, C sum) { ivec4 p = unpack_s8s32(a) * unpack_s8s32(b); return sum + p.x + p.y + p.z + p.w; }"),
    helper("dot2add", "dot2add", "The dot product, plus sum.",
        "R f(A a, B b, C sum) { return dot(a, b) + sum; }"),
    helper("msad4", "msad4", "Sums the differences between the nonzero reference bytes and the source's, at four offsets.",
        "R f(A reference, B source, C sums) { ivec4 wanted = ivec4(unpack_u8u32(reference)); for (int i = 0; i < 4; i++) {
            ivec4 d = abs(wanted - ivec4(unpack_u8u32(source.x))) * min(wanted, 1); sums[i] += uint(d.x + d.y + d.z + d.w);
            source = uvec2((source.x >> 8) | (source.y << 24), source.y >> 8); } return sums; }"),
    helper("AddUint64", "add_uint64", "Adds 64-bit numbers that are held as a low and a high half.",
        "R f(A a, B b) { R sum = a + b; for (int i = 0; i < LENGTH; i += 2) { sum[i + 1] += uint(sum[i] < a[i]); } return sum; }"),
];

/// Adds the helper for an operation on these types, and returns its key.
pub fn instantiate(
    program: &mut Program,
    operation: &str,
    parameters: &[Type],
    result: &Type,
) -> Option<Key> {
    let first = parameters.first()?;
    let operation = if operation == "findMSB" && first.scalar() == Some(Scalar::Uint) {
        "findMSB unsigned"
    } else {
        operation
    };
    let helper = HELPERS.iter().find(|helper| helper.operation == operation)?;
    let key = format!("#helper {} {parameters:?} {result}", helper.name);
    if program.routines.contains_key(&key) {
        return Some(key);
    }
    let mut aliases = vec![
        ("R", result.clone()),
        ("U", Type::with_width(Scalar::Uint, first.width().unwrap_or(1))),
    ];
    aliases.extend(["A", "B", "C"].into_iter().zip(parameters.iter().cloned()));
    let Some(Declaration::Function(mut code)) = glsl::parse(helper.code, &aliases).ok()?.pop()
    else {
        return None;
    };
    if let (true, Type::Vector(..)) = (helper.is_scalar, result) {
        code.body = vec![Stmt::Return(Some(call_per_component(program, operation, &code)?))];
    }
    let locals = &code.locals;
    glsl::each_expr_mut(&mut code.body, &mut |node| match (&mut *node, result) {
        (Expr::Global(_), Type::Array(_, Length::Capacity(capacity))) => {
            *node = Expr::Global(capacity_key(capacity))
        }
        (Expr::Global(_), _) => {
            *node = Expr::Literal(glsl::Literal::Int(result.width().unwrap_or(1).into()))
        }
        (Expr::Construct(ty, parts), _) if program.typing(locals).of_all(parts) == [ty.clone()] => {
            *node = parts.remove(0)
        }
        (Expr::Builtin(name, arguments), _) if !glsl::builtins::exists(name) => {
            let types = program.typing(locals).of_all(arguments);
            if let Some(inner) = instantiate(program, name, &types, &inner_result(name, &types)) {
                *node = Expr::Call(inner, std::mem::take(arguments));
            }
        }
        _ => {}
    });
    code.name.clone_from(&key);
    program.routines.insert(
        key.clone(),
        Routine::new(code, Origin::Helper(helper.name, helper.comment), Vec::new()),
    );
    Some(key)
}

/// The type that one helper gets from another.
fn inner_result(operation: &str, parameters: &[Type]) -> Type {
    match operation {
        "unpack_u8u32" => Type::Vector(Scalar::Uint, 4),
        "unpack_s8s32" => Type::Vector(Scalar::Int, 4),
        "pack_u8" => Type::UINT,
        builtin => glsl::builtins::result_type(builtin, parameters),
    }
}

fn call_per_component(program: &mut Program, operation: &str, code: &Function) -> Option<Expr> {
    let scalars: Vec<Type> =
        code.parameter_types().map(|ty| ty.scalar().map(Type::Scalar)).collect::<Option<_>>()?;
    let scalar_helper =
        instantiate(program, operation, &scalars, &Type::Scalar(code.result.scalar()?))?;
    let argument = |local: usize, component: u8| match code.locals[local].ty {
        Type::Vector(..) => Expr::Swizzle(Box::new(Expr::Local(local)), vec![component]),
        _ => Expr::Local(local),
    };
    let call = |component| {
        Expr::Call(
            scalar_helper.clone(),
            code.parameters.iter().map(|&(local, _)| argument(local, component)).collect(),
        )
    };
    Some(Expr::Construct(code.result.clone(), (0..code.result.width()?).map(call).collect()))
}
