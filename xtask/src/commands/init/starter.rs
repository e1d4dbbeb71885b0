//! The text of a new manifest and of its probes.

use std::path::Path;

use anyhow::Result;
use model::Type;
use registry::{Function, Library};
use toml::Value;

use driver::manifest::FORMAT;
use driver::package::{Package, path_from};

/// The manifest for the folder `here`, of a package that was loaded from its entry file alone.
pub fn manifest(here: &Path, package: &Package, suggested: &[String]) -> Result<String> {
    let manifest = &package.manifest;
    let relative = |path: &Path| path_from(here, path).map(Value::from);
    let list = |items: &[String]| Value::from(items.to_vec());

    let mut lines = vec![
        format!("format = {FORMAT}"),
        format!("name = {}", Value::from(package_name(&manifest.name))),
        "version = \"0.1.0\"".to_owned(),
        "# What `verify`, `package` and `site` cover. For WebGPU, add \"wgsl\".".to_owned(),
        "targets = [\"glsl\"]".to_owned(),
        format!("entry = {}", relative(&package.entry())?),
    ];
    let mut settings = package.settings(here)?;
    settings.retain(|key, _| !["name", "entry", "keep-going", "part"].contains(&key));
    lines.extend(settings.iter().map(|(key, value)| format!("{key} = {value}")));
    if manifest.keep_going {
        lines.push("# What cannot be translated is left out, and each build lists it.".to_owned());
        lines.push("keep-going = true".to_owned());
    }
    if !suggested.is_empty() {
        lines.push("# To let consumers define these array lengths before including:".to_owned());
        lines.push(format!("# capacities = {}", list(&[&manifest.capacities, suggested].concat())));
    }

    // `glsl --bless` must neither write outside the package nor replace a port written by hand.
    let beside =
        if package.root.starts_with(here) { package.entry() } else { here.join(&manifest.entry) };
    let extensions = std::iter::once("glsl".to_owned())
        .chain(["generated.glsl".to_owned()])
        .chain((2..).map(|number| format!("generated{number}.glsl")));
    let mut paths = extensions.map(|extension| beside.with_extension(extension));
    let committed = paths.find(|path| path.symlink_metadata().is_err()).expect("they never end");
    Ok(format!(
        r#"{}

[[part]]
name = {}
# Where `shaderport glsl --bless` writes the GLSL.
committed = {}

# A picture for `shaderport site`: a GLSL expression of `vec2 position` and `float time`.
# [[preview]]
# title = "Waves"
# glsl = "0.5 + 0.5 * sin(8.0 * length(position) - time)"
"#,
        lines.join("\n"),
        Value::from(manifest.name.trim_start_matches('.')),
        relative(&committed)?
    ))
}

/// A name, from the file's stem, that npm, Cargo and pip all accept.
fn package_name(stem: &str) -> String {
    let words = stem.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let words = words.map(|word| word.trim_matches('_')).filter(|word| !word.is_empty());
    let slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    let names = [slug.clone(), format!("{slug}-shaders"), format!("shaders-{slug}")];
    let accepted = names.into_iter().find(|name| publish::archives::PackageName::new(name).is_ok());
    accepted.unwrap_or_else(|| "shaders".to_owned())
}

pub fn probes(library: &Library) -> String {
    let part = &library.parts[0];
    let name = Value::from(part.name.trim_start_matches('.'));
    let mut text = format!(
        r#"# What the library promises its consumers. `shaderport check` runs these probes.
format = 1

[[probe]]
name = "compiles as GLSL ES 3.00"
group = "consumers"
stage = ["fragment", "vertex"]

[[probe]]
name = "can be included twice"
group = "consumers"
parts = [{name}, {name}]

[[probe]]
name = "holds no compiler-made name"
group = "shape"
expect.absent = ['\bparam_var_', 'SPIRV_CROSS_']
"#
    );
    if let Some((function, call)) = library.functions.iter().find_map(sample_call) {
        let (name, body) = (format!("{function} takes plain values"), Value::from(call));
        let name = Value::from(name);
        text += &format!("\n[[probe]]\nname = {name}\ngroup = \"consumers\"\nbody = {body}\n");
    }
    text
}

/// The function's GLSL name and a call of it, if literals will do for all its arguments.
fn sample_call(function: &Function) -> Option<(&str, String)> {
    let name = function.target_name.as_deref()?;
    let mut arguments = Vec::new();
    for parameter in &function.parameters {
        let is_plain = |ty: &&Type| ty.scalar().is_some() && !parameter.direction.writes();
        arguments.push(format!("{}(1)", parameter.ty.as_ref().filter(is_plain)?));
    }
    Some((name, format!("{name}({});", arguments.join(", "))))
}

#[cfg(test)]
mod tests {
    use super::package_name;

    #[test]
    fn any_file_gives_a_name_that_can_be_published() {
        for (stem, name) in [
            ("FastNoise.Lite", "fastnoise-lite"),
            ("my_lib_", "my_lib"),
            ("Math", "math-shaders"),
            ("2D shapes", "shaders-2d-shapes"),
            ("影", "shaders"),
        ] {
            assert_eq!(package_name(stem), name);
        }
    }
}
