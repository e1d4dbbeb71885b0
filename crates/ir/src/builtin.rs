//! The built-in functions, and the one table of what is known about each.

use std::ops::Range;

use model::Scalar;

/// The type of a builtin's result.
#[derive(Clone, Copy)]
pub(crate) enum Yields {
    /// That of its operands, which all have one type.
    Same,
    /// That of the operand with this index.
    Operand(usize),
    /// As wide as the first operand, with components of this kind.
    Each(Scalar),
    /// A scalar or vector of this kind and width.
    Fixed(Scalar, u8),
    Transposed,
}

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident $name:literal $arity:literal $yields:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin { $($(#[$doc])* $variant),* }

        impl Builtin {
            /// The builtin that has this [`name`](Builtin::name).
            pub fn named(name: &str) -> Option<Builtin> {
                match name { $($name => Some(Builtin::$variant),)* _ => None }
            }

            /// HLSL's name for it, where it has one.
            pub fn name(self) -> &'static str {
                match self { $(Builtin::$variant => $name),* }
            }

            pub fn arity(self) -> usize {
                match self { $(Builtin::$variant => $arity),* }
            }

            pub(crate) fn yields(self) -> Yields {
                use {Scalar::*, Yields::*};
                match self { $(Builtin::$variant => $yields),* }
            }
        }
    };
}

builtins! {
    Radians "radians" 1 Same;
    Degrees "degrees" 1 Same;
    Sin "sin" 1 Same;
    Cos "cos" 1 Same;
    Tan "tan" 1 Same;
    Asin "asin" 1 Same;
    Acos "acos" 1 Same;
    Atan "atan" 1 Same;
    Atan2 "atan2" 2 Same;
    Sinh "sinh" 1 Same;
    Cosh "cosh" 1 Same;
    Tanh "tanh" 1 Same;
    Pow "pow" 2 Same;
    Exp "exp" 1 Same;
    Exp2 "exp2" 1 Same;
    Log "log" 1 Same;
    Log2 "log2" 1 Same;
    /// `log2(x)` times the nearest float to `log10(2)`.
    Log10 "log10" 1 Same;
    Sqrt "sqrt" 1 Same;
    Rsqrt "rsqrt" 1 Same;
    Abs "abs" 1 Same;
    /// Unlike HLSL's, it has its operand's type.
    Sign "sign" 1 Same;
    Floor "floor" 1 Same;
    Ceil "ceil" 1 Same;
    Trunc "trunc" 1 Same;
    /// Halves go to the even neighbour.
    Round "round" 1 Same;
    Frac "frac" 1 Same;
    Fmod "fmod" 2 Same;
    /// `%` of signed integers, with the sign of the first.
    Remainder "remainder" 2 Same;
    Modf "modf" 2 Same;
    /// The exponent is an integer.
    Frexp "frexp" 2 Operand(0);
    Min "min" 2 Same;
    Max "max" 2 Same;
    Clamp "clamp" 3 Same;
    Lerp "lerp" 3 Same;
    Step "step" 2 Same;
    Smoothstep "smoothstep" 3 Same;
    /// `select(if_false, if_true, condition)`, for each component. All three are evaluated.
    Select "select" 3 Operand(0);
    IsNan "isnan" 1 Each(Bool);
    IsInf "isinf" 1 Each(Bool);
    Any "any" 1 Fixed(Bool, 1);
    All "all" 1 Fixed(Bool, 1);
    /// Of integers.
    AsFloat "asfloat" 1 Each(Float);
    /// Of floats. Between integers, a conversion keeps the bits.
    AsInt "asint" 1 Each(Int);
    AsUint "asuint" 1 Each(Uint);
    Length "length" 1 Fixed(Float, 1);
    Distance "distance" 2 Fixed(Float, 1);
    Dot "dot" 2 Fixed(Float, 1);
    Cross "cross" 2 Same;
    Normalize "normalize" 1 Same;
    FaceForward "faceforward" 3 Same;
    Reflect "reflect" 2 Same;
    Refract "refract" 3 Operand(0);
    Dst "dst" 2 Same;
    /// HLSL's `*` of two matrices.
    MultiplyElements "multiply_elements" 2 Same;
    Transpose "transpose" 1 Transposed;
    Determinant "determinant" 1 Fixed(Float, 1);
    /// This and the two searches are signed, whatever their operand.
    CountBits "countbits" 1 Each(Int);
    FirstBitHigh "firstbithigh" 1 Each(Int);
    FirstBitLow "firstbitlow" 1 Each(Int);
    ReverseBits "reversebits" 1 Same;
    /// Two floats as halves in one `uint`, the first lowest.
    PackHalves "pack_halves" 1 Fixed(Uint, 1);
    UnpackHalves "unpack_halves" 1 Fixed(Float, 2);
    PackU8 "pack_u8" 1 Fixed(Uint, 1);
    PackS8 "pack_s8" 1 Fixed(Uint, 1);
    PackClampU8 "pack_clamp_u8" 1 Fixed(Uint, 1);
    PackClampS8 "pack_clamp_s8" 1 Fixed(Uint, 1);
    UnpackU8 "unpack_u8u32" 1 Fixed(Uint, 4);
    UnpackS8 "unpack_s8s32" 1 Fixed(Int, 4);
    Dot4AddU8 "dot4add_u8packed" 3 Operand(2);
    Dot4AddS8 "dot4add_i8packed" 3 Operand(2);
    Dot2Add "dot2add" 3 Operand(2);
    Msad4 "msad4" 3 Operand(2);
    AddUint64 "AddUint64" 2 Same;
    Ddx "ddx" 1 Same;
    Ddy "ddy" 1 Same;
    Fwidth "fwidth" 1 Same;
}

impl Builtin {
    /// The operands that it writes.
    pub fn outputs(self) -> Range<usize> {
        match self {
            Builtin::Modf | Builtin::Frexp => 1..2,
            _ => 0..0,
        }
    }

    /// The operands that may all be scalars beside vectors, under [`crate::Forms::scalar_arguments`].
    pub fn scalar_operands(self) -> Range<usize> {
        match self {
            Builtin::Min | Builtin::Max => 1..2,
            Builtin::Clamp => 1..3,
            Builtin::Step => 0..1,
            Builtin::Smoothstep => 0..2,
            Builtin::Lerp => 2..3,
            _ => 0..0,
        }
    }

    /// Whether each component of its result is made of just that component of each operand.
    pub fn is_componentwise(self) -> bool {
        use Builtin::*;
        matches!(self.yields(), Yields::Same)
            && self.outputs().is_empty()
            && !matches!(self, Cross | Normalize | FaceForward | Reflect | Dst | AddUint64)
    }

    pub fn is_derivative(self) -> bool {
        matches!(self, Builtin::Ddx | Builtin::Ddy | Builtin::Fwidth)
    }
}
