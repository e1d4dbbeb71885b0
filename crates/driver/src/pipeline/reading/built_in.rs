//! The declarations that a library may rely on without making them.

use std::fmt::Write;

use model::source::{File, FileOrigin};

pub fn file(name: &str, text: String) -> File {
    File { name: name.to_owned(), text, origin: FileOrigin::BuiltIn, ..File::default() }
}

/// Direct3D 9's samplers and the functions that read them, which FXC has and dxc lacks. None if the
/// preprocessed text cannot be using them. It needs no preprocessing, so no macro can harm it.
pub fn samplers(preprocessed: &str) -> Option<File> {
    let shapes = [
        ("1D", "Texture1D", "float", "x"),
        ("2D", "Texture2D", "float2", "xy"),
        ("3D", "Texture3D", "float3", "xyz"),
        ("CUBE", "TextureCube", "float3", "xyz"),
    ];
    let is_named = |shape| {
        ["sampler", "tex"].iter().any(|stem| preprocessed.contains(&format!("{stem}{shape}")))
    };
    let mut text = String::new();
    for (shape, texture, place, axes) in shapes.into_iter().filter(|shape| is_named(shape.0)) {
        let _ = writeln!(text, "struct sampler{shape} {{ {texture} t; SamplerState s; }};");
        let gradients = format!("{place} p, {place} dx, {place} dy");
        let forms = [
            ("", format!("{place} p"), "Sample(s.s, p)".to_owned()),
            ("", gradients.clone(), "SampleGrad(s.s, p, dx, dy)".to_owned()),
            ("grad", gradients, "SampleGrad(s.s, p, dx, dy)".to_owned()),
            ("lod", "float4 p".to_owned(), format!("SampleLevel(s.s, p.{axes}, p.w)")),
            ("bias", "float4 p".to_owned(), format!("SampleBias(s.s, p.{axes}, p.w)")),
            ("proj", "float4 p".to_owned(), format!("Sample(s.s, p.{axes} / p.w)")),
        ];
        for (form, parameters, call) in forms {
            let head = format!("float4 tex{shape}{form}(sampler{shape} s, {parameters})");
            let _ = writeln!(text, "{head} {{ return s.t.{call}; }}");
        }
    }
    (!text.is_empty()).then(|| file("<samplers>", text))
}
