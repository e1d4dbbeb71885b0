//! Names the HLSL construct behind a failure.
//!
//! The compiled module decides what fails. The tokens only explain it, so a name that merely looks
//! like one of these refuses nothing.

use std::collections::HashSet;
use std::ops::Range;

use model::Refusal;
use model::source::{ItemId, Kind, Storage};

use crate::Scan;

const PASS_VALUES: &str = "pass the values in as parameters, and return the results";

const RAY_TRACING: &str = "RayQuery RaytracingAccelerationStructure TraceRay DispatchRays WorldRay ObjectRay RayT RayFlags \
    PrimitiveIndex InstanceID InstanceIndex GeometryIndex HitKind ObjectToWorld WorldToObject IgnoreHit \
    AcceptHitAndEndSearch ReportHit CallShader";

/// What a reserved word of HLSL needs, and what to do without it.
fn lacking(word: &str) -> Option<(&'static str, &'static str)> {
    let shape = |stem| {
        word.strip_prefix(stem).is_some_and(|rest: &str| rest.chars().all(|c| "1234x".contains(c)))
    };
    let starts = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    Some(match word {
        _ if shape("double") || shape("float64_t") || word == "asdouble" || word == "fma" => {
            ("64-bit floats", "use `float`")
        }
        _ if shape("int64_t") || shape("uint64_t") => {
            ("64-bit integers", "use `uint`, or a `uint2` for the two halves")
        }
        _ if shape("float16_t") || shape("int16_t") || shape("uint16_t") => {
            ("16-bit types", "use `half`, `min16int` or `min16uint`")
        }
        "asfloat16" | "asint16" | "asuint16" | "unpack_s8s16" | "unpack_u8u16" => {
            ("16-bit types", "use `f16tof32`, `f32tof16` and 32-bit integers")
        }
        _ if starts(&["Wave", "Quad"]) => {
            ("operations across lanes", "do the exchange outside the library")
        }
        _ if starts(&[
            "RW",
            "RasterizerOrdered",
            "AppendStructured",
            "ConsumeStructured",
            "Feedback",
        ]) =>
        {
            ("writable buffers and textures", PASS_VALUES)
        }
        "Buffer" | "StructuredBuffer" | "ByteAddressBuffer" | "TextureBuffer" => {
            ("buffers", PASS_VALUES)
        }
        "PointStream" | "LineStream" | "TriangleStream" => (
            "geometry shaders",
            "keep the stream in the stage's entry point, and leave that out with a macro",
        ),
        "InputPatch" | "OutputPatch" => ("tessellation", PASS_VALUES),
        _ if starts(&["Interlocked"]) => ("atomic operations", PASS_VALUES),
        _ if word.contains("MemoryBarrier") || word == "Barrier" => ("barriers", PASS_VALUES),
        "Texture2DMS" | "Texture2DMSArray" | "TextureCubeArray" => (
            "this kind of texture",
            "use `Texture2D`, `Texture2DArray`, `Texture3D` or `TextureCube`",
        ),
        "GatherCmpGreen" | "GatherCmpBlue" | "GatherCmpAlpha" => {
            ("comparisons with other channels", "use `GatherCmp`")
        }
        _ if starts(&["CalculateLevelOfDetail"]) => {
            ("queries of the level of detail", "compute it from `ddx` and `ddy`")
        }
        _ if starts(&["tex1D", "tex2D", "tex3D", "texCUBE"]) => {
            ("", "declare the sampler as a `sampler2D`, `sampler3D` or `samplerCUBE`")
        }
        _ if starts(&[
            "EvaluateAttribute",
            "GetAttributeAtVertex",
            "GetRenderTargetSample",
            "IsHelperLane",
            "CheckAccessFullyMapped",
        ]) =>
        {
            ("this query of the pipeline", PASS_VALUES)
        }
        _ if starts(&["Process"]) && word.contains("TessFactors") => ("tessellation", PASS_VALUES),
        "SetMeshOutputCounts" | "DispatchMesh" | "GetRemainingRecursionLevels" => {
            ("mesh shaders or work graphs", PASS_VALUES)
        }
        _ if RAY_TRACING.split_whitespace().any(|stem| word.starts_with(stem)) => {
            ("ray tracing", PASS_VALUES)
        }
        "printf" | "abort" | "DebugBreak" => ("debugging aids", "leave it out with a macro"),
        _ => return None,
    })
}

pub(crate) fn has_no_translation(word: &str) -> bool {
    lacking(word).is_some()
}

impl Scan<'_> {
    /// The first thing that ES 3.00 lacks in an item, or in the types and templates that it mentions.
    pub fn explain(&self, id: ItemId) -> Option<Refusal> {
        self.explain_range(
            self.syntax[id].range.clone(),
            &mut HashSet::from([self.syntax[id].chunk]),
        )
    }

    fn explain_range(&self, range: Range<usize>, seen: &mut HashSet<usize>) -> Option<Refusal> {
        let tokens = &self.tokens;
        let own_names: HashSet<&str> = tokens
            .words(range.clone())
            .filter(|&(index, _)| tokens.follows_a_type(index))
            .map(|(_, word)| word)
            .collect();
        let words = || {
            tokens
                .words(range.clone())
                .filter(|(_, word)| !own_names.contains(word) || lacking(word).is_some())
        };
        let direct = words().find_map(|(index, word)| match self.declaring.get(word) {
            Some(chunks) if tokens.before(index) != "." => {
                chunks.iter().find_map(|&chunk| self.explain_global(chunk, index))
            }
            Some(_) => None,
            None => {
                let is_variable = tokens.follows_a_type(index)
                    && !tokens.is_word(index + 1)
                    && tokens.text(index + 1) != "<";
                let is_reserved = tokens.text(index + 1) == "("
                    || tokens.text(index + 1) == "<"
                    || tokens.is_word(index + 1)
                    || tokens.before(index) == "("
                        && tokens.text(index + 1) == ")"
                        && word.starts_with(char::is_lowercase);
                let (lack, help) = lacking(word).filter(|_| is_reserved && !is_variable)?;
                let message = match lack {
                    "" => format!("`{word}` is given a sampler that has no texture"),
                    _ => format!("`{word}` needs {lack}, which GLSL ES 3.00 lacks"),
                };
                Some(tokens.refusal(index, message).with_help(help))
            }
        });
        direct.or_else(|| {
            let is_called = |index: usize| matches!(tokens.text(index + 1), "(" | "<");
            let is_function = |word: &str| {
                self.source.items.iter().any(|item| item.name == word && item.function().is_some())
            };
            let mentioned = words()
                .filter(|&(index, word)| is_called(index) || !is_function(word))
                .filter_map(|(_, word)| self.declaring.get(word))
                .flatten();
            let chunks: Vec<usize> =
                mentioned.copied().filter(|&chunk| seen.insert(chunk)).collect();
            chunks.into_iter().find_map(|chunk| {
                let chunk = &self.chunks[chunk];
                // Of another function, only the signature is compiled along.
                let stub = chunk.items.iter().find(|&&id| {
                    self.source.items[id].function().is_some()
                        && self.source.items[id].template.is_empty()
                });
                self.explain_range(
                    chunk.range.start
                        ..stub.map_or(chunk.range.end, |&id| self.syntax[id].body.start),
                    seen,
                )
            })
        })
    }

    fn explain_global(&self, chunk: usize, index: usize) -> Option<Refusal> {
        let name = self.tokens.text(index);
        let item = self.chunks[chunk]
            .items
            .iter()
            .map(|&id| &self.source.items[id])
            .find(|item| item.name == name)?;
        let Kind::Global(global) = &item.kind else { return None };
        let (what, help) = match global.storage {
            Storage::GroupShared => {
                ("is `groupshared`, which GLSL ES 3.00 lacks".to_owned(), PASS_VALUES)
            }
            Storage::Uniform => {
                let (lack, help) = lacking(model::source::words(&global.ty).next()?)?;
                (format!("is a `{}`, and needs {lack}, which GLSL ES 3.00 lacks", global.ty), help)
            }
            _ => return None,
        };
        let declared = format!("{}:{}", self.source.files[item.at.file].name, item.at.line);
        Some(self.tokens.refusal(index, format!("`{name}` ({declared}) {what}")).with_help(help))
    }
}
