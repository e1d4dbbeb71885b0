//! What a build asks of the consumer, and what it tells the user about that.

pub mod kernels;

use std::collections::{BTreeSet, HashSet};

use model::Refusal;
use model::options::Uniforms;
use model::source::{File, FileOrigin, Global, Item, Kind, Source, Storage, words};
use registry::{Library, Uniform};

use super::diagnostics::{Reporter, some_of};
use super::reading::Reading;
use crate::manifest::Manifest;

const UNSET_DEFAULT: &str =
    "this is a uniform, so it is zero until the host sets it, whatever its initialiser says";

pub fn warnings(
    reporter: &Reporter,
    source: &Source,
    library: &Library,
    reading: &Reading,
) -> String {
    let (manifest, mut text) =
        (&reporter.package.manifest, kernels::notes(source, library, reading));
    for include in &reading.moved {
        text += &format!(
            "warning: '{include}' was not found, so the file of that name beside its includer is read\n"
        );
    }
    for header in &reading.stood_in_for {
        text += &format!(
            "warning: '{header}' was not found, so the engine's built-in declarations stand in; `-I` or `--include-map` finds the real one\n"
        );
    }
    let can_be_extern =
        |item: &&Item| item.is_uniform() || item.function().is_some_and(|it| it.is_extern);
    let names: Vec<String> =
        source.items.iter().filter(can_be_extern).map(Item::qualified_name).collect();
    for pattern in &manifest.externs {
        if !names.iter().any(|name| pattern.matches(name)) {
            text += &format!(
                "warning: the extern `{}` matches no uniform, and no function without a body\n",
                pattern.as_str()
            );
        }
    }
    // One pass of a shader seldom reads all that the shader declares, and neither do a few functions.
    if reporter.package.excerpt.is_none() {
        text += &unread_defines(manifest, &source.files);
    }
    if reporter.package.excerpt.is_none() && manifest.only.is_empty() {
        text += &unused_uniforms(source, library);
    }
    if manifest.uniforms != Uniforms::Variables {
        text += &reporter.warn(&source.files, unset_defaults(source, library).iter());
    }
    text
}

fn unset_defaults(source: &Source, library: &Library) -> Vec<Refusal> {
    let mut warnings = Vec::new();
    for item in source.bindings.keys().map(|&id| &source.items[id]) {
        let uniform =
            library.uniforms.iter().find(|uniform| uniform.hlsl_name == item.qualified_name());
        let default = uniform
            .filter(|uniform| !uniform.is_extern)
            .and_then(|uniform| uniform.default.as_ref());
        if default.is_some_and(|values| values.iter().any(|&value| value != 0.0)) {
            let help = "registry.json has the default; for a constant, write `static const`";
            warnings.push(item.refusal(UNSET_DEFAULT).with_help(help));
        }
    }
    warnings
}

/// A warning for each `-D` whose name is nowhere in the sources, which is likely a slip.
fn unread_defines(manifest: &Manifest, files: &[File]) -> String {
    if manifest.defines.is_empty() {
        return String::new();
    }
    let values = manifest.defines.iter().filter_map(|define| Some(define.split_once('=')?.1));
    let texts = || files.iter().map(|file| file.text.as_str());
    let switches = manifest.switches.iter().map(String::as_str);
    let read: BTreeSet<&str> = texts().chain(values).chain(switches).flat_map(words).collect();
    // `MODE_##x` can spell any name that starts so.
    let pasting = texts().flat_map(str::lines).filter(|line| line.contains("##"));
    let pieces: Vec<&str> = pasting.flat_map(words).filter(|word| word.len() > 1).collect();
    let mut text = String::new();
    for name in manifest.defines.iter().filter_map(|define| words(define).next()) {
        let may_be_pasted = pieces.iter().any(|it| name.starts_with(it) || name.ends_with(it));
        if !read.contains(name) && !may_be_pasted {
            let nearest = model::nearest(name, read.iter().copied());
            let help = nearest.map(|it| format!("; did you mean `{it}`?")).unwrap_or_default();
            text += &format!("warning: nothing reads `-D {name}`{help}\n");
        }
    }
    text
}

/// One note for all the uniforms that are left undeclared, since an engine's header has hundreds.
fn unused_uniforms(source: &Source, library: &Library) -> String {
    let declared =
        library.uniforms.iter().filter_map(|uniform| uniform.hlsl_name.split('.').next());
    // A buffer that is declared has all of its members.
    let is_placed = |it: &&Uniform| it.binding.as_ref().is_some_and(|it| it.placement.is_some());
    let placed = library.uniforms.iter().filter(is_placed);
    let placed: HashSet<&str> = placed.map(|uniform| uniform.hlsl_name.as_str()).collect();
    let values = || source.uniforms.iter().filter(|uniform| uniform.shape.has_values());
    let buffers: HashSet<_> =
        values().filter(|it| placed.contains(&*it.name)).map(|it| &it.cbuffer).collect();
    let members = values().filter(|it| buffers.contains(&it.cbuffer)).map(|it| it.name.as_str());
    let accounted: HashSet<&str> = declared
        .chain(members)
        .chain(library.constants.iter().map(|constant| constant.hlsl_name.as_str()))
        .collect();
    let is_value = |item: &&Item| match &item.kind {
        Kind::Global(Global { storage: Storage::Uniform, ty, .. }) => !ty.starts_with("Sampler"),
        _ => false,
    };
    let own =
        source.items.iter().filter(|it| source.files[it.at.file].origin == FileOrigin::Library);
    let mut names = Vec::from_iter(own.filter(is_value).map(Item::qualified_name));
    names.retain(|name| !accounted.contains(name.as_str()));
    match names.len() {
        0 => String::new(),
        count => format!(
            "note: uniforms that no translated function uses are not declared ({count}): {}\n",
            some_of(&names)
        ),
    }
}
