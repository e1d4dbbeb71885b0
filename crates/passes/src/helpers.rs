//! Small functions that stand in for builtins, each made for the types at hand.
//!
//! The helpers here serve every target. A target adds its own for what it alone lacks.

use ir::{Builtin, Expr, Function, FunctionId, Local, Obstacle, Origin, Program, Stmt, Type};
use model::{Length, Scalar};

use lift::parse_function;

#[derive(Clone, Copy)]
pub struct Helper {
    /// The part of the helper's name that follows `hlsl_`.
    name: &'static str,
    comment: &'static str,
    code: &'static str,
    is_scalar: bool,
}

/// Lowers the body of a new helper, which may use builtins and any of the [`ir::Forms`].
pub type Lower<'l> = &'l dyn Fn(&mut Program, &mut Function) -> Result<(), Obstacle>;

impl Helper {
    /// In `code`, `R` is the result's type, `A`, `B` and `C` are the arguments', `U` is the first
    /// scalar or vector among them as unsigned, and `LENGTH` is the number of elements in the result.
    pub const fn new(name: &'static str, comment: &'static str, code: &'static str) -> Helper {
        Helper { name, comment, code, is_scalar: false }
    }

    /// Marks the code as being for scalars. A vector's overload then calls it for each component.
    pub const fn per_component(self) -> Helper {
        Helper { is_scalar: true, ..self }
    }

    /// Replaces `node` with a call that has its type, and takes as many of its operands as `arity` says.
    pub fn replace(
        &self,
        program: &mut Program,
        locals: &[Local],
        node: &mut Expr,
        arity: usize,
        lower: Lower,
    ) -> Result<(), Obstacle> {
        let typing = program.module.typing(locals);
        let parameters = node.children().take(arity).map(|operand| typing.of(operand)).collect();
        let result = typing.of(node);
        let id = self.instantiate(program, parameters, result, lower)?;
        *node = Expr::Call(id, node.children_mut().take(arity).map(Expr::take).collect());
        Ok(())
    }

    fn instantiate(
        &self,
        program: &mut Program,
        parameters: Vec<Type>,
        result: Type,
        lower: Lower,
    ) -> Result<FunctionId, Obstacle> {
        let Helper { name, comment, .. } = *self;
        let id = program.function_id(Origin::Helper {
            name,
            comment,
            parameters: parameters.clone(),
            result: result.clone(),
        });
        if program.module.has(id) {
            return Ok(id);
        }
        let mut function = match result {
            Type::Vector(scalar, width) if self.is_scalar => {
                self.spread(program, parameters, scalar, width, lower)?
            }
            _ => self.read(program, parameters, result)?,
        };
        function.name = format!("hlsl_{name}");
        lower(program, &mut function)?;
        function.effects = program.module.effects(&function);
        program.module.functions.insert(id, function);
        Ok(id)
    }

    fn read(
        &self,
        program: &Program,
        parameters: Vec<Type>,
        result: Type,
    ) -> Result<Function, Obstacle> {
        let length = match &result {
            Type::Array(_, Length::Capacity(name)) => program.capacity(name).map(Expr::Global),
            other => other.width().map(|width| Expr::int(width.into())),
        };
        let unsigned =
            Type::with_width(Scalar::Uint, parameters.iter().find_map(Type::width).unwrap_or(1));
        let mut types = vec![("R", result), ("U", unsigned)];
        types.extend(["A", "B", "C"].into_iter().zip(parameters));
        let values = length.into_iter().map(|length| ("LENGTH", length)).collect();
        let mut function =
            parse_function(self.code, &program.module, types, values).map_err(|error| {
                Obstacle::new(format!(
                    "`{}` has no translation for these types: {}",
                    self.name, error.problem
                ))
            })?;
        let typing = program.module.typing(&function.locals);
        ir::each_expr_mut(&mut function.body, &mut |node| {
            if let Expr::Convert(ty, operand) = node
                && typing.of(operand) == *ty
            {
                *node = operand.take();
            }
        });
        Ok(function)
    }

    /// Builds a vector's overload, which calls the scalar overload for each component.
    fn spread(
        &self,
        program: &mut Program,
        parameters: Vec<Type>,
        scalar: Scalar,
        width: u8,
        lower: Lower,
    ) -> Result<Function, Obstacle> {
        let components: Vec<Type> =
            parameters.iter().map(|ty| ty.element().unwrap_or(ty.clone())).collect();
        let callee = self.instantiate(program, components.clone(), Type::Scalar(scalar), lower)?;
        let mut function = self.read(program, components, Type::Scalar(scalar))?;
        for (parameter, ty) in function.parameters.iter().zip(parameters) {
            function.locals[parameter.local].ty = ty;
        }
        let call = |component: u8| {
            let argument = |parameter: &ir::Parameter| match function.locals[parameter.local].ty {
                Type::Vector(..) => Expr::Local(parameter.local).swizzled([component]),
                _ => Expr::Local(parameter.local),
            };
            Expr::Call(callee, function.parameters.iter().map(argument).collect())
        };
        let calls = (0..width).map(call).collect();
        function.result = Type::Vector(scalar, width);
        function.body = vec![Stmt::Return(Some(Expr::Construct(function.result.clone(), calls)))];
        Ok(function)
    }
}

/// The helper that stands for an [`Expr::Splat`] of an array.
pub const FILL: Helper = Helper::new(
    "fill",
    "An array with one value in every element.",
    "R f(A value) { R filled; for (int i = 0; i < LENGTH; i++) { filled[i] = value; } return filled; }",
);

pub const IS_NAN: Helper = Helper::new(
    "isnan",
    "By its bits, since a compiler may assume that no float is NaN.",
    "R f(A x) { return greaterThan(floatBitsToUint(x) & 0x7fffffffu, U(0x7f800000u)); }",
);

/// The helper for a builtin that no target has in HLSL's form.
#[rustfmt::skip]
pub fn portable(builtin: Builtin) -> Option<Helper> {
    let helper = |comment, code| Helper::new(builtin.name(), comment, code);
    Some(match builtin {
        Builtin::Frexp => helper("Splits x into a fraction from 0.5 to 1 and a power of two. A subnormal counts as zero.",
            "R f(A x, out B exponent) { U bits = floatBitsToUint(x); B biased = B((bits >> 23) & 0xffu); B is_normal = min(biased, 1);
                exponent = (biased - 126) * is_normal; return uintBitsToFloat(((bits & 0x807fffffu) | 0x3f000000u) * U(is_normal)); }"),
        Builtin::Log10 => helper("The logarithm to base 10.",
            "R f(A x) { return log2(x) * 0.30103; }"),
        Builtin::Dst => helper("The distance vector of fixed-function lighting.",
            "R f(A a, B b) { return R(1, a.y * b.y, a.z, b.w); }"),
        Builtin::UnpackU8 => helper("The four bytes, lowest first.",
            "R f(A bytes) { return (uvec4(bytes) >> uvec4(0u, 8u, 16u, 24u)) & 0xffu; }"),
        Builtin::UnpackS8 => helper("The four signed bytes, lowest first.",
            "R f(A bytes) { return ivec4(uvec4(bytes) << uvec4(24u, 16u, 8u, 0u)) >> 24; }"),
        Builtin::PackU8 => helper("The low byte of each component, the first lowest.",
            "R f(A v) { uvec4 b = (v & 0xffu) << uvec4(0u, 8u, 16u, 24u); return b.x | b.y | b.z | b.w; }"),
        Builtin::PackS8 => helper("The low byte of each component, the first lowest.",
            "R f(A v) { return pack_u8(uvec4(v)); }"),
        Builtin::PackClampU8 => helper("Each component clamped to a byte, the first lowest.",
            "R f(A v) { return pack_u8(uvec4(clamp(v, 0, 255))); }"),
        Builtin::PackClampS8 => helper("Each component clamped to a signed byte, the first lowest.",
            "R f(A v) { return pack_u8(uvec4(clamp(v, -128, 127))); }"),
        Builtin::Dot4AddU8 => helper("The dot product of two sets of four bytes, plus sum.",
            "R f(A a, B b, C sum) { uvec4 p = unpack_u8u32(a) * unpack_u8u32(b); return sum + p.x + p.y + p.z + p.w; }"),
        Builtin::Dot4AddS8 => helper("The dot product of two sets of four signed bytes, plus sum.",
            "R f(A a, B b, C sum) { ivec4 p = unpack_s8s32(a) * unpack_s8s32(b); return sum + p.x + p.y + p.z + p.w; }"),
        Builtin::Dot2Add => helper("The dot product, plus sum.",
            "R f(A a, B b, C sum) { return dot(a, b) + sum; }"),
        Builtin::Msad4 => helper("Sums the differences between the nonzero reference bytes and the source's, at four offsets.",
            "R f(A reference, B source, C sums) { ivec4 wanted = ivec4(unpack_u8u32(reference)); for (int i = 0; i < 4; i++) {
                ivec4 d = abs(wanted - ivec4(unpack_u8u32(source.x))) * min(wanted, 1); sums[i] += uint(d.x + d.y + d.z + d.w);
                source = uvec2((source.x >> 8) | (source.y << 24), source.y >> 8); } return sums; }"),
        Builtin::AddUint64 => Helper::new("add_uint64", "Adds 64-bit numbers that are held as a low and a high half.",
            "R f(A a, B b) { R sum = a + b; for (int i = 0; i < LENGTH; i += 2) { sum[i + 1] += uint(sum[i] < a[i]); } return sum; }"),
        _ => return None,
    })
}
