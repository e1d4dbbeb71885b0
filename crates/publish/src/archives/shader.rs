//! The module that importing a shader gives: its single functions by name, and as the default export
//! all that a page needs to draw or dispatch with it.

use model::options::Matrices;
use model::program::{Property, Stage};
use registry::{Kernel, Port, Program, Uniform};
use serde_json::{Map, Value, json};

use super::javascript::{JsModule, SharedTexts, type_of};
use super::{defaults, functions};
use crate::{About, Edition};

const SET_DEFAULTS: &str = "setDefaults(gl, program) {
  gl.useProgram(program);
  for (const call of $$shader.defaults.uniforms) gl[call.method](gl.getUniformLocation(program, call.name), ...call.arguments);
}";
const SET_DEFAULTS_TYPE: &str = " & {
  /** Makes a linked WebGL program current, and gives its uniforms their first values. */
  setDefaults(gl: object, program: object): void;
}";

pub fn module(about: &About, edition: &Edition) -> JsModule {
    let JsModule { mut code, mut types } = functions::module(about, edition);
    let (description, mut texts) = (describe(about, edition), SharedTexts::default());
    let (mut object, mut ty) = (texts.literal(&description), type_of(&description));
    if edition.dialect.runs_in_webgl() {
        object.insert_str(object.len() - 1, &format!(",\n{SET_DEFAULTS}"));
        ty += SET_DEFAULTS_TYPE;
    }
    code +=
        &format!("{}const $$shader = {object};\nexport default $$shader;\n", texts.declarations());
    types += &format!("declare const $$shader: {ty};\nexport default $$shader;\n");
    JsModule { code, types }
}

pub(crate) fn describe(about: &About, edition: &Edition) -> Value {
    let (translation, library) = (&edition.translation, edition.library());
    let names = translation.snippets.iter().map(|snippet| &snippet.name);
    let signatures = library.functions.iter().rev();
    let signatures =
        signatures.filter_map(|it| Some((it.target_name.as_ref()?, json!(it.target_signature))));
    let macros = (library.macros.iter().map(|it| &*it.name))
        .chain(library.capacities.iter().map(|it| &*it.name))
        .chain(library.switches.iter().flat_map(|it| it.macros()));
    let keywords = library.switches.iter().filter(|it| it.values.is_empty());
    let programs =
        library.programs.iter().filter_map(|it| Some((&it.name, program(about, edition, it)?)));
    json!({
        "name": about.name,
        "language": library.language,
        "code": edition.whole(),
        "names": std::collections::BTreeSet::from_iter(names.filter(|name| !name.is_empty())),
        "macros": Vec::from_iter(macros),
        "keywords": Vec::from_iter(keywords.map(|it| Vec::from_iter(it.macros()))),
        "functions": object(signatures),
        "matrices": if edition.matrices == Matrices::Rows { "rows" } else { "columns" },
        "colorSpace": if about.has_linear_colors { "linear" } else { "srgb" },
        "uniforms": object(edition.uniforms().map(|it| (&it.target_name, uniform(about, edition, it)))),
        "defaults": defaults::of(about, library, edition.uniforms()),
        "programs": ordered(programs),
        "kernels": object(library.kernels.iter().map(|it| (&it.target_name, kernel(edition, it)))),
    })
}

fn object<'a>(entries: impl Iterator<Item = (&'a String, Value)>) -> Map<String, Value> {
    entries.map(|(key, value)| (key.clone(), value)).collect()
}

/// An object's keys are sorted, so each entry gets its place in the source as `order`.
fn ordered<'a>(entries: impl Iterator<Item = (&'a String, Value)>) -> Map<String, Value> {
    object(entries.enumerate().map(|(order, (key, mut value))| {
        value["order"] = order.into();
        (key, value)
    }))
}

/// The name by which the HLSL's author knows the uniform. A `sampler2D` is a struct only inside the build.
fn declared_name(uniform: &Uniform) -> &str {
    let is_combined = uniform.hlsl_type.starts_with("sampler");
    uniform.hlsl_name.strip_suffix(".t").filter(|_| is_combined).unwrap_or(&uniform.hlsl_name)
}

fn uniform(about: &About, edition: &Edition, uniform: &Uniform) -> Value {
    let library = edition.library();
    let leaves = defaults::leaves(library, &uniform.ty);
    let is_struct = leaves.iter().any(|leaf| !leaf.path.is_empty());
    let pieces = leaves.iter().map(|leaf| json!({ "path": leaf.path, "count": leaf.count }));
    let words = defaults::words(library, uniform).into_iter().map(|word| {
        let kind = word.scalar.letter().replace('b', "u");
        match word.bits {
            Some([low, width]) => json!([word.index, kind, low, width]),
            None => json!([word.index, kind]),
        }
    });
    let sampler = uniform.sampler.as_ref().map(|sampler| json!({ "state": sampler.state }));
    let buffer = defaults::buffer_of(uniform);
    json!({
        "hlslName": declared_name(uniform),
        "type": edition.dialect.spell(&uniform.ty),
        "count": leaves.iter().map(|leaf| leaf.count).sum::<usize>(),
        "leaves": is_struct.then(|| Vec::from_iter(pieces)),
        "default": defaults::value_of(about, library, uniform),
        "extern": uniform.is_extern.then_some(true),
        "sampler": sampler,
        "group": uniform.binding.as_ref().map(|it| it.group),
        "binding": uniform.binding.as_ref().map(|it| it.binding),
        "buffer": buffer,
        "words": buffer.map(|_| Vec::from_iter(words)),
    })
}

/// Describes a program as JSON. Returns None if the program is skipped.
fn program(about: &About, edition: &Edition, program: &Program) -> Option<Value> {
    let stage = |stage: Stage| {
        let code = edition.translation.source_of(program, stage)?;
        Some(json!({ "code": code, "entryPoint": program.shader(stage).entry_point }))
    };
    let port = |port: &Port| {
        let ty = edition.dialect.spell(&port.ty);
        json!({ "name": port.target_name, "semantic": port.semantic, "location": port.location, "type": ty })
    };
    let library = edition.library();
    let uniforms = || library.resources_of(program);
    let bindings = uniforms().filter_map(|uniform| {
        let at = uniform.binding.as_ref()?;
        let name = defaults::buffer_of(uniform).unwrap_or(&uniform.target_name);
        Some((name.to_owned(), json!({ "group": at.group, "binding": at.binding })))
    });
    Some(json!({
        "vertex": stage(Stage::Vertex)?,
        "fragment": stage(Stage::Pixel)?,
        "attributes": Vec::from_iter(program.attributes.iter().map(port)),
        "outputs": Vec::from_iter(program.outputs.iter().map(port)),
        "uniforms": Vec::from_iter(uniforms().map(|it| &it.target_name)),
        "bindings": Map::from_iter(bindings),
        "defaults": defaults::of(about, library, uniforms()),
        "targetHeight": program.target_height,
        "properties": ordered(program.properties.iter().map(|it| (&it.name, property(it)))),
        "state": program.state,
        "variant": program.variant,
    }))
}

fn property(property: &Property) -> Value {
    let named =
        |ending: &str| format!("{}_{ending}", property.name).to_uppercase().replace(' ', "_");
    // `[Toggle(FOG)]` turns FOG on at 1, and `[KeywordEnum(Soft, Hard)] _Edge` turns `_EDGE_HARD` on.
    let keywords = property.attributes.iter().find_map(|attribute| {
        let mut words =
            attribute.split(['(', ',', ')']).map(str::trim).filter(|word| !word.is_empty());
        match words.next()? {
            "KeywordEnum" => Some(words.map(named).collect()),
            "Toggle" | "MaterialToggle" => {
                Some(vec![String::new(), words.next().map_or(named("ON"), str::to_owned)])
            }
            "ToggleOff" => {
                Some(vec![words.next().map_or(named("OFF"), str::to_owned), String::new()])
            }
            _ => None,
        }
    });
    let mut described = json!(property);
    described["keywords"] = json!(keywords);
    described
}

fn kernel(edition: &Edition, kernel: &Kernel) -> Value {
    let bindings = kernel.bindings.iter();
    let bindings =
        bindings.map(|it| (&it.target_name, json!({ "group": it.group, "binding": it.binding })));
    json!({
        "code": edition.translation.include(&[&kernel.part]),
        "entryPoint": kernel.target_name,
        "workgroupSize": kernel.needs.workgroup_size,
        "bindings": object(bindings),
        "features": kernel.needs.features,
        "limits": kernel.needs.limits,
    })
}
