//! The built-in functions, and the one table of what is known about each.

use std::ops::Range;

use model::Scalar;

/// The type of a builtin's result.
#[derive(Clone, Copy)]
pub(crate) enum Yields {
    /// The result has the type that all the operands share.
    Same,
    /// The result has the type of the operand with this index.
    Operand(usize),
    /// The result is as wide as the first operand, and has components of this kind.
    Each(Scalar),
    /// A scalar or vector of this kind and width.
    Fixed(Scalar, u8),
    Transposed,
    /// The result has the type of an element of the first operand.
    Element,
    Nothing,
}

macro_rules! builtins {
    ($($(#[$doc:meta])* $variant:ident $name:literal $arity:literal $yields:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Hash)]
        pub enum Builtin { $($(#[$doc])* $variant),* }

        impl Builtin {
            /// The builtin that has this [`name`](Builtin::name).
            pub fn named(name: &str) -> Option<Builtin> {
                match name { $($name => Some(Builtin::$variant),)* _ => None }
            }

            /// HLSL's name for the builtin, or a name of ours where HLSL has none.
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
    /// Unlike HLSL's `sign`, which gives an integer, the result has the operand's type.
    Sign "sign" 1 Same;
    Floor "floor" 1 Same;
    Ceil "ceil" 1 Same;
    Trunc "trunc" 1 Same;
    /// Halves go to the even neighbour.
    Round "round" 1 Same;
    Frac "frac" 1 Same;
    Fmod "fmod" 2 Same;
    /// `%` of signed integers. The result has the sign of the first operand.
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
    /// The operand is an integer.
    AsFloat "asfloat" 1 Each(Float);
    /// `AsInt` and `AsUint` take floats. Between integers, a plain conversion keeps the bits.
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
    /// `CountBits`, `FirstBitHigh` and `FirstBitLow` give signed integers, whatever their operand.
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

    /// The builtins from `Locate` to `DecrementCounter` exist only until `passes::memory` has run.
    Locate "locate" 2 Fixed(Uint, 1);
    Store "store" 2 Nothing;
    Stride "stride" 1 Fixed(Uint, 1);
    IncrementCounter "IncrementCounter" 1 Fixed(Uint, 1);
    DecrementCounter "DecrementCounter" 1 Fixed(Uint, 1);
    /// The number of a buffer's elements or words. `Extent2` and `Extent3` are a writable texture's size.
    ElementCount "element_count" 1 Fixed(Uint, 1);
    Extent2 "extent2" 1 Fixed(Uint, 2);
    Extent3 "extent3" 1 Fixed(Uint, 3);
    /// `load_texel(texture, coordinate)`, for a target that cannot index a writable texture.
    LoadTexel "load_texel" 2 Element;
    StoreTexel "store_texel" 3 Nothing;

    /// An atomic updates its first operand, a path into memory, and yields what was there before.
    AtomicAdd "InterlockedAdd" 2 Operand(1);
    AtomicSubtract "atomic_subtract" 2 Operand(1);
    AtomicAnd "InterlockedAnd" 2 Operand(1);
    AtomicOr "InterlockedOr" 2 Operand(1);
    AtomicXor "InterlockedXor" 2 Operand(1);
    /// `AtomicMin` and `AtomicMax` compare as signed or unsigned, by the type of the second operand.
    AtomicMin "InterlockedMin" 2 Operand(1);
    AtomicMax "InterlockedMax" 2 Operand(1);
    AtomicExchange "InterlockedExchange" 2 Operand(1);
    /// The operands are the place, the expected value and the new one. Values are compared by their bits.
    AtomicCompareExchange "InterlockedCompareExchange" 3 Operand(1);
    /// Like `AtomicCompareExchange`, but it may fail for no reason, and yields whether it stored.
    AtomicTryExchange "atomic_try_exchange" 3 Fixed(Bool, 1);
    AtomicStore "atomic_store" 2 Nothing;
    AtomicLoad "atomic_load" 1 Operand(0);

    /// Each barrier waits for the whole workgroup, and orders the accesses to one kind of memory.
    GroupBarrier "GroupMemoryBarrier" 0 Nothing;
    DeviceBarrier "DeviceMemoryBarrier" 0 Nothing;
    AllBarrier "AllMemoryBarrier" 0 Nothing;
    TextureBarrier "texture_barrier" 0 Nothing;
    /// Reads `groupshared` memory between two barriers, so that every thread gets one value.
    UniformLoad "uniform_load" 1 Operand(0);

    /// A function is a kernel if its body has this statement, which gives the workgroup's size.
    WorkgroupSize "numthreads" 3 Nothing;
    DispatchThreadId "SV_DISPATCHTHREADID" 0 Fixed(Uint, 3);
    GroupId "SV_GROUPID" 0 Fixed(Uint, 3);
    GroupThreadId "SV_GROUPTHREADID" 0 Fixed(Uint, 3);
    GroupIndex "SV_GROUPINDEX" 0 Fixed(Uint, 1);
    LaneIndex "WaveGetLaneIndex" 0 Fixed(Uint, 1);
    LaneCount "WaveGetLaneCount" 0 Fixed(Uint, 1);

    WaveIsFirstLane "WaveIsFirstLane" 0 Fixed(Bool, 1);
    WaveAny "WaveActiveAnyTrue" 1 Fixed(Bool, 1);
    WaveAll "WaveActiveAllTrue" 1 Fixed(Bool, 1);
    WaveBallot "WaveActiveBallot" 1 Fixed(Uint, 4);
    WaveReadLane "WaveReadLaneAt" 2 Operand(0);
    WaveReadFirst "WaveReadLaneFirst" 1 Operand(0);
    WaveSum "WaveActiveSum" 1 Operand(0);
    WaveProduct "WaveActiveProduct" 1 Operand(0);
    WaveAnd "WaveActiveBitAnd" 1 Operand(0);
    WaveOr "WaveActiveBitOr" 1 Operand(0);
    WaveXor "WaveActiveBitXor" 1 Operand(0);
    WaveMin "WaveActiveMin" 1 Operand(0);
    WaveMax "WaveActiveMax" 1 Operand(0);
    WavePrefixSum "WavePrefixSum" 1 Operand(0);
    WavePrefixProduct "WavePrefixProduct" 1 Operand(0);
    QuadAcrossX "QuadReadAcrossX" 1 Operand(0);
    QuadAcrossY "QuadReadAcrossY" 1 Operand(0);
    QuadAcrossDiagonal "QuadReadAcrossDiagonal" 1 Operand(0);
    /// The second operand, which is the lane, is a literal.
    QuadReadLane "QuadReadLaneAt" 2 Operand(0);
}

impl Builtin {
    /// The indices of the operands that the builtin writes.
    pub fn outputs(self) -> Range<usize> {
        match self {
            Builtin::Modf | Builtin::Frexp => 1..2,
            _ if self.is_atomic() || self == Builtin::StoreTexel => 0..1,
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

    /// Whether each component of the result depends on only that component of each operand.
    pub fn is_componentwise(self) -> bool {
        use Builtin::*;
        matches!(self.yields(), Yields::Same)
            && self.outputs().is_empty()
            && !matches!(self, Cross | Normalize | FaceForward | Reflect | Dst | AddUint64)
    }

    /// Whether the builtin involves memory or other threads, so that its operands do not decide
    /// what it does. This and the tests below rely on the order of the table.
    pub fn is_collective(self) -> bool {
        self >= Builtin::Locate
    }

    /// Whether the builtin updates its first operand atomically.
    pub fn is_atomic(self) -> bool {
        (Builtin::AtomicAdd..=Builtin::AtomicStore).contains(&self)
    }

    pub fn is_barrier(self) -> bool {
        (Builtin::GroupBarrier..=Builtin::UniformLoad).contains(&self)
    }

    /// Whether the builtin is a value that the pipeline gives a thread, such as `SV_GroupID`.
    pub fn is_input(self) -> bool {
        (Builtin::DispatchThreadId..=Builtin::LaneCount).contains(&self)
    }

    /// Whether the builtin involves the lanes of a wave or a quad.
    pub fn is_wave(self) -> bool {
        (Builtin::LaneIndex..=Builtin::QuadReadLane).contains(&self)
    }

    pub fn is_derivative(self) -> bool {
        matches!(self, Builtin::Ddx | Builtin::Ddy | Builtin::Fwidth)
    }
}
