//! Intrinsics that dxc gets wrong in SPIR-V, or builds from 8-bit types. A shard calls a stub in
//! their place, and the back end supplies the code.

use model::shard::Role;

use crate::Scan;

/// Each one's name, result and parameters. An output has no name, which is how `spvedit` tells.
#[rustfmt::skip]
const OPERATIONS: [(&str, &str, &str); 19] = [
    ("dot4add_u8packed", "uint", "uint a, uint b, uint c"),
    ("dot4add_i8packed", "int", "uint a, uint b, int c"),
    ("dot2add", "float", "float2 a, float2 b, float c"),
    ("unpack_u8u32", "uint4", "uint a"),
    ("unpack_s8s32", "int4", "uint a"),
    ("pack_u8", "uint", "uint4 a"),
    ("pack_s8", "uint", "int4 a"),
    ("pack_clamp_u8", "uint", "int4 a"),
    ("pack_clamp_s8", "uint", "int4 a"),
    ("msad4", "uint4", "uint a, uint2 b, uint4 c"),
    ("AddUint64", "uint2", "uint2 a, uint2 b"),
    ("AddUint64", "uint4", "uint4 a, uint4 b"),
    ("dst", "float4", "float4 a, float4 b"),
    ("dst", "int4", "int4 a, int4 b"),
    ("dst", "uint4", "uint4 a, uint4 b"),
    ("sincos", "void", "float a, out float, out float"),
    ("sincos", "void", "float2 a, out float2, out float2"),
    ("sincos", "void", "float3 a, out float3, out float3"),
    ("sincos", "void", "float4 a, out float4, out float4"),
];

pub(crate) const OPERATION_PREFIX: &str = "spx_";

/// The stubs for one operation, each on a line.
pub(crate) fn stubs(name: &str) -> String {
    let marker = Role::Operation(name.to_owned()).marker();
    let stub = |(_, result, parameters): &(&str, &str, &str)| {
        format!(
            "{result} {OPERATION_PREFIX}{name}({parameters}) {{ bool {marker}; for (;;) {{}} }}\n"
        )
    };
    OPERATIONS.iter().filter(|operation| operation.0 == name).map(stub).collect()
}

impl Scan<'_> {
    pub(crate) fn calls_operation(&self, index: usize) -> bool {
        let (tokens, name) = (&self.tokens, self.tokens.text(index));
        let is_call = tokens.text(index + 1) == "("
            && !matches!(tokens.before(index), "." | "::")
            && !tokens.follows_a_type(index);
        is_call
            && OPERATIONS.iter().any(|operation| operation.0 == name)
            && self.source.items.iter().all(|item| item.name != name || item.function().is_none())
            && (name != "sincos" || self.angle_could_change(index + 1))
    }

    /// dxc's own `sincos` reads better, but it evaluates the angle again after writing the sine.
    fn angle_could_change(&self, open: usize) -> bool {
        let tokens = &self.tokens;
        let comma = tokens.find(open + 1..tokens.partner(open), &[","]);
        let sine = tokens.text(comma + 1);
        self.has_side_effect(open + 1..comma)
            || self.declaring.contains_key(sine)
            || tokens.words(open + 1..comma).any(|(_, word)| word == sine)
    }
}
