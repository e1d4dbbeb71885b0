//! Names the HLSL construct behind a failure.
//!
//! The compiled module decides what fails. The tokens only explain it, so a name that merely looks
//! like one of these refuses nothing.

use std::collections::HashSet;
use std::ops::Range;

use model::source::{ItemId, Kind, Storage};
use model::{Feature, Refusal};

use crate::typed::Type;
use crate::{Scan, kernels};

const RAY_TRACING: &str = "RayQuery RaytracingAccelerationStructure TraceRay DispatchRays WorldRay ObjectRay RayT RayFlags \
    PrimitiveIndex InstanceID InstanceIndex GeometryIndex HitKind ObjectToWorld WorldToObject IgnoreHit \
    AcceptHitAndEndSearch ReportHit CallShader";

const PIPELINE_QUERIES: &str = "EvaluateAttribute GetAttributeAtVertex GetRenderTargetSample IsHelperLane CheckAccessFullyMapped";

/// The feature that a reserved word of HLSL needs, if it is one that no target translates.
fn feature(word: &str) -> Option<Feature> {
    let scalar = Type::built_in(word).and_then(|ty| ty.scalar()).map(|scalar| scalar.to_string());
    let starts = |stems: &str| stems.split_whitespace().any(|stem| word.starts_with(stem));
    Some(match scalar.as_deref().unwrap_or(word) {
        _ if kernels::feature(word).is_some() => return None,
        "double" | "float64_t" | "asdouble" | "fma" => Feature::Floats64,
        "int64_t" | "uint64_t" => Feature::Integers64,
        "float16_t" | "int16_t" | "uint16_t" | "asfloat16" | "asint16" | "asuint16"
        | "unpack_s8s16" | "unpack_u8u16" => Feature::Types16,
        "TextureBuffer" => Feature::Buffers,
        "PointStream" | "LineStream" | "TriangleStream" => Feature::Geometry,
        "InputPatch" | "OutputPatch" => Feature::Tessellation,
        "Texture2DMS" | "Texture2DMSArray" | "TextureCubeArray" => Feature::TextureKind,
        "SetMeshOutputCounts" | "DispatchMesh" | "GetRemainingRecursionLevels" => Feature::Mesh,
        "printf" | "abort" | "DebugBreak" => Feature::Debugging,
        "Barrier" => Feature::Barriers,
        _ if starts("Process") && word.contains("TessFactors") => Feature::Tessellation,
        _ if starts("WaveMatch WaveMulti") => Feature::Lanes,
        _ if starts("RW RasterizerOrdered Feedback") => Feature::WritableResources,
        _ if starts("Interlocked") => Feature::Integers64,
        _ if starts(PIPELINE_QUERIES) => Feature::PipelineQueries,
        _ if starts(RAY_TRACING) => Feature::RayTracing,
        _ => return None,
    })
}

fn is_legacy_sampling(word: &str) -> bool {
    ["tex1D", "tex2D", "tex3D", "texCUBE"].iter().any(|stem| word.starts_with(stem))
}

pub(crate) fn has_no_translation(word: &str) -> bool {
    feature(word).is_some() || is_legacy_sampling(word)
}

/// Refuses an item for the first such feature that it needs, itself or in a type or template that it mentions.
pub fn explain(scan: &Scan, id: ItemId) -> Option<Refusal> {
    let syntax = &scan.syntax[id];
    explain_range(scan, syntax.range.clone(), &mut HashSet::from([syntax.chunk]))
}

fn explain_range(scan: &Scan, range: Range<usize>, seen: &mut HashSet<usize>) -> Option<Refusal> {
    let tokens = &scan.tokens;
    let own_names: HashSet<&str> = tokens
        .words(range.clone())
        .filter(|&(index, _)| tokens.follows_a_type(index))
        .map(|(_, word)| word)
        .collect();
    let words = || {
        tokens
            .words(range.clone())
            .filter(|(_, word)| !own_names.contains(word) || has_no_translation(word))
    };
    let direct = words().find_map(|(index, word)| match scan.declaring.get(word) {
        Some(chunks) if tokens.before(index) != "." => {
            chunks.iter().find_map(|&chunk| explain_global(scan, chunk, index))
        }
        Some(_) => None,
        None => {
            let (next, is_before_word) = (tokens.text(index + 1), tokens.is_word(index + 1));
            let is_variable = tokens.follows_a_type(index) && !is_before_word && next != "<";
            let is_cast =
                tokens.before(index) == "(" && next == ")" && word.starts_with(char::is_lowercase);
            let is_reserved = matches!(next, "(" | "<") || is_before_word || is_cast;
            (is_reserved && !is_variable).then(|| explain_word(scan, index))?
        }
    });
    direct.or_else(|| {
        let is_called = |index: usize| matches!(tokens.text(index + 1), "(" | "<");
        let is_function = |word: &str| {
            scan.source.items.iter().any(|item| item.name == word && item.function().is_some())
        };
        let mentioned = words()
            .filter(|&(index, word)| is_called(index) || !is_function(word))
            .filter_map(|(_, word)| scan.declaring.get(word))
            .flatten();
        let chunks: Vec<usize> = mentioned.copied().filter(|&chunk| seen.insert(chunk)).collect();
        chunks.into_iter().find_map(|chunk| {
            let chunk = &scan.chunks[chunk];
            // A shard holds only the signature of another function, so only that can be the cause.
            let stub = chunk.items.iter().find(|&&id| {
                let item = &scan.source.items[id];
                item.function().is_some() && item.template.is_empty()
            });
            let end = stub.map_or(chunk.range.end, |&id| scan.syntax[id].body.start);
            explain_range(scan, chunk.range.start..end, seen)
        })
    })
}

fn explain_global(scan: &Scan, chunk: usize, index: usize) -> Option<Refusal> {
    let name = scan.tokens.text(index);
    let item = scan.chunks[chunk]
        .items
        .iter()
        .map(|&id| &scan.source.items[id])
        .find(|item| item.name == name)?;
    let Kind::Global(global) = &item.kind else { return None };
    let (what, feature) = match global.storage {
        Storage::Uniform
            if kernels::memory_of(global).is_some() && !global.dimensions.is_empty() =>
        {
            ("is an array, and needs arrays of resources".to_owned(), Feature::ResourceArrays)
        }
        Storage::Uniform | Storage::GroupShared => {
            let reserved = model::source::words(&global.ty);
            let feature =
                reserved.filter(|word| !scan.declaring.contains_key(word)).find_map(feature)?;
            (format!("is a `{}`, and needs {feature}", global.ty), feature)
        }
        Storage::Const | Storage::Static | Storage::Enumerator | Storage::Macro(_) => return None,
    };
    let declared = format!("{}:{}", scan.source.files[item.at.file].name, item.at.line);
    Some(scan.tokens.refusal(index, format!("`{name}` ({declared}) {what}")).with_feature(feature))
}

fn explain_word(scan: &Scan, index: usize) -> Option<Refusal> {
    let word = scan.tokens.text(index);
    if is_legacy_sampling(word) {
        let message = format!("`{word}` is given no sampler of its kind");
        let help = "declare the sampler as a `sampler2D`, `sampler3D` or `samplerCUBE`";
        return Some(scan.tokens.refusal(index, message).with_help(help));
    }
    let feature = feature(word)?;
    Some(scan.tokens.refusal(index, format!("`{word}` needs {feature}")).with_feature(feature))
}
