//! The WGSL of the npm archive.

use super::App;
use super::imports::SHARING;
use crate::support::evaluate::EvaluateWgsl;

/// An app that has installed a library in two parts, for both targets.
fn app() -> App {
    let app = App::new();
    app.write("base.hlsl", SHARING);
    app.write(
        "more.hlsl",
        "#include \"base.hlsl\"\nfloat volume(Box box) { return area(box) * box.side; }",
    );
    app.write(
        "shaderport.toml",
        "name = 'floor-tiles'\nentry = 'more.hlsl'\nlicense = 'Zlib'\ntargets = ['glsl', 'wgsl']
        part = [{ name = 'base', files = ['base.hlsl'] }, { name = 'more', needs = ['base'] }]",
    );
    app.shell("shaderport package .");
    app.shell("npm install floor-tiles-0.0.0.tgz");
    app
}

#[test]
fn parts_single_functions_and_the_wesl_linker_give_the_same_values() {
    let (app, mut gpu) = (app(), crate::support::gpu());
    let measure = "fn measure(side: f32) -> vec4f { return vec4f(volume(Box(side)), edge(Box(side)), 0, 1); }";
    let mut run = |module: &str| {
        let wgsl = app.node(&format!("const own = {measure:?};\n{module}"));
        let value = gpu.evaluate(&wgsl, "", "measure(6.0 + shaderport_zero)", &[]).unwrap();
        assert_eq!(value, Ok([54.0, 6.0, 0.0, 1.0]), "{wgsl}");
        wgsl
    };
    let parts =
        run("import { base, more } from 'floor-tiles/wgsl'; console.log(base + more + own);");
    assert!(parts.contains("// Scales to the grid.") && parts.contains("fn unused"), "{parts}");

    let functions = run("import { volume, edge, area } from 'floor-tiles/wgsl/functions';
        import { join } from 'floor-tiles/wgsl/join';
        console.log(join(join(volume, area), own, edge));");
    let comments: Vec<&str> = functions.lines().filter(|line| line.contains("//")).collect();
    assert_eq!(comments, ["// From floor-tiles, licensed Zlib."]);
    assert!(!functions.contains("unused"), "{functions}");
    assert!(functions.contains("\n    return area(box) * box.side;\n"), "{functions}");

    let linked = run("import { link } from 'wesl';
        import tiles from 'floor-tiles';
        const main = 'import floor_tiles::{Box, edge, volume};\\n' + own;
        console.log((await link({ weslSrc: { main }, libs: [tiles] })).dest);");
    assert!(!linked.contains("unused"), "{linked}");
}

#[test]
fn a_form_without_its_default_argument_is_listed_exported_and_typed() {
    let app = App::new();
    app.write("lib.hlsl", "float grow(float x, float by = 2) { return x * by; }");
    app.shell("shaderport package . --entry lib.hlsl --name grower --target wgsl");
    app.shell("npm install grower-0.0.0.tgz");
    let registry = app.read("node_modules/grower/wgsl/registry.json");
    let library = registry::Library::from_json(&registry, wgsl::DIALECT).unwrap();
    let [form] = &library.functions[0].short_forms[..] else { panic!("{registry}") };
    let name = &form.target_name;
    assert_eq!(form.target_signature, format!("fn {name}(x: f32) -> f32"));
    assert!(app.read("node_modules/grower/wgsl/shader.d.ts").contains(&form.target_signature));

    let wgsl = app
        .node(&format!("import {{ {name} }} from 'grower/wgsl/functions'; console.log({name});"));
    let value = crate::support::gpu().evaluate(&wgsl, "", &format!("vec4f({name}(3.0))"), &[]);
    assert_eq!(value.unwrap(), Ok([6.0; 4]), "{wgsl}");
}
