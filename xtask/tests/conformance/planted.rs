//! `verify` on programs: it passes what is right, and catches each kind of planted fault.

use driver::package::Package;
use driver::pipeline::{self, Options};
use driver::verifying::{Request, write_pictures};
use model::options::Language;
use runners::Runners;
use verify::{Settings, Verdict};

use crate::build::context;
use crate::support::Project;

const HLSL: &str = "\
struct Light { float3 colour; bool is_on; };
cbuffer Frame { float4x4 projection; row_major float3x4 bones[2]; Light lights[2]; };
Texture2D albedo;
SamplerState smooth;

struct Link { float4 position : SV_Position; float2 uv : TEXCOORD0; float2 other : TEXCOORD1; };

Link place(float3 position : POSITION, uint bone : BLENDINDICES, float4 uv : TEXCOORD)
{
    Link o = { mul(projection, float4(mul(bones[bone], float4(position, 1)), 1)), uv.xy, uv.zw };
    return o;
}

float4 shade(Link i, bool is_front : SV_IsFrontFace) : SV_Target
{
    float3 colour = albedo.Sample(smooth, i.uv).rgb + lights[1].is_on * lights[1].colour;
    return float4(colour * i.other.x + i.position.y / 64, is_front ? ddy(i.uv.x) : i.position.w);
}
";

/// Each fault replaces one text with another, in the target's own spelling.
fn faults(language: Language) -> &'static [(&'static str, &'static str, &'static str)] {
    match language {
        Language::Glsl => &[
            ("a semantic", "i.other = v_TEXCOORD1", "i.other = v_TEXCOORD0"),
            ("the flip of the position", "hlsl_target_height - gl_FragCoord.y", "gl_FragCoord.y"),
            ("the flip of ddy", "-dFdy", "dFdy"),
            ("the depth range", "2.0 * gl_Position.z - gl_Position.w", "gl_Position.z"),
        ],
        Language::Wgsl => &[
            ("a semantic", "output.v_TEXCOORD1 = result.other", "output.v_TEXCOORD1 = result.uv"),
            ("a flip", "= result.position;", "= result.position * vec4f(1, -1, 1, 1);"),
            ("the depth range", "= result.position;", "= result.position + vec4f(0, 0, 0.01, 0);"),
        ],
    }
}

pub fn check(runners: &Runners) {
    let project = Project::with_library(HLSL);
    let context = context();
    let mut package = Package::of_entry(&project.path("lib.hlsl")).unwrap();
    package.manifest.programs.push("whole=place,shade".parse().unwrap());
    let (settings, filters) = (Settings::default(), ["whole".to_owned()]);
    for language in Language::ALL {
        let right = pipeline::build(&context, &package, &Options::of(language)).unwrap();
        let check = |translation: &registry::Translation| {
            let request = Request::new(&context, runners, &package, translation, &settings);
            Request { filters: &filters, ..request }.check().unwrap()
        };
        let report = check(&right);
        assert!(report.programs[0].verdict <= Verdict::Close, "{report:?}");
        assert_eq!(report.failure(), None);

        for (fault, from, to) in faults(language) {
            let mut wrong = right.clone();
            let shaders = wrong.shaders.iter_mut().map(|shader| &mut shader.text);
            shaders.chain(&mut wrong.texts).for_each(|text| *text = text.replace(from, to));
            assert!(wrong != right, "the {language} lacks {from}");
            let mut report = check(&wrong);
            assert!(report.programs[0].detail.contains("pixels differ"), "{fault}: {report:?}");
            assert!(report.failure().is_some());

            write_pictures(&mut report, &project.path("pictures")).unwrap();
            let [expected, actual, difference] = ["expected", "actual", "difference"].map(|kind| {
                let name = format!("pictures/whole.{}.{kind}.png", language.extension());
                std::fs::read(project.path(&name)).unwrap()
            });
            assert!(difference.starts_with(b"\x89PNG") && expected != actual, "{fault}");
        }
    }
}
