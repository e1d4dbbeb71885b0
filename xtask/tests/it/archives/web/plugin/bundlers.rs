//! The same imports under each bundler.

use super::App;
use crate::support::Outcome;

/// Each writes `main.js` as `out.js`.
const BUILDS: [(&str, &str); 4] = [
    ("vite", "await tool.build({ configFile: false, plugins, build: { outDir: '.', emptyOutDir: false, lib: { entry: 'main.js', formats: ['es'], fileName: 'out' } } })"),
    ("rollup", "await (await tool.rollup({ input: 'main.js', plugins })).write({ file: 'out.js' })"),
    ("esbuild", "await tool.build({ entryPoints: ['main.js'], bundle: true, outfile: 'out.js', plugins })"),
    (
        "webpack",
        "tool.default({ mode: 'production', entry: './main.js', output: { path: process.cwd(), filename: 'out.js' }, plugins }, (error, stats) => {
            if (error || stats.hasErrors()) throw error ?? stats.toString();
        })",
    ),
];

fn script(bundler: &str, build: &str, options: &str) -> String {
    format!(
        "import * as tool from '{bundler}'; import plugin from 'shaderport/{bundler}';
         const plugins = [plugin({options})]; {build};"
    )
}

#[test]
fn each_bundler_imports_with_the_manifest_s_options_and_shakes_out_the_rest() {
    let app = App::with_plugin("xtask/tests/web/pane");
    // Neither the name nor the text may run, in a shell or in the module.
    let file = "é $(touch ran) `x`.hlsl";
    let hlsl = "\u{feff}#include \"scale.hlsli\"\r\n// `${throw 1}` </script> \\u{\r\n\
        float used(float x) { return SCALE * EXTRA * x; }\r\nfloat unused(float x) { return 1234.5 * x; }\r\n";
    app.write(&format!("shaders/{file}"), hlsl);
    app.write("include/scale.hlsli", "#define SCALE 7.5\n");
    app.write(
        "shaderport.toml",
        "format = 2\nname = 'all'\nentry = 'Shade.hlsl'\ninclude-dirs = ['include']",
    );
    app.write(
        "main.js",
        format!(
            "import {{ used }} from './shaders/{file}';
             import {{ used as other }} from './shaders/{file}?target=wgsl&D=EXTRA=3.0';
             import pane from './Pane.shader';
             console.log(used, other, pane.programs.Pane.state.blendSrcColor);"
        ),
    );
    for (bundler, build) in BUILDS {
        app.write("out.js", "");
        app.node(&script(bundler, build, "{ flags: ['-D', 'EXTRA=2.0'] }"));
        let printed = app.node("import './out.js';");
        for text in
            ["float used(float x)", "fn used(x: f32)", "7.5", "EXTRA = 2.0", "= 3.0", "src-alpha"]
        {
            assert!(printed.contains(text), "{bundler} lacks {text}:\n{printed}");
        }
        assert!(!app.read("out.js").contains("1234.5"), "{bundler} keeps what is not used");
    }
    assert!(!app.path("ran").exists());

    let (bundler, build) = BUILDS[2];
    let fails = |options: &str| {
        app.write("script.js", script(bundler, build, options));
        Outcome::of(app.program("node").arg("script.js")).exits(1)
    };
    fails("{ binary: 'missing' }").says("cargo install");
    app.write("main.js", "import './Shade.hlsl?prelude=secret.txt';");
    fails("").says("cannot hold \"prelude\"");
    app.write("main.js", "import './Shade.hlsl?D=X=1%0A%23include%20secret';");
    fails("").says("cannot hold \"D=X=1");
}

#[test]
fn an_import_is_the_module_that_the_archive_holds() {
    let app = App::new();
    app.install(
        "tide",
        "float level = 2;\nfloat tide(float x) { return level * x; }",
        "--target glsl --target wgsl",
    );
    for (target, folder) in [("glsl", ""), ("wgsl", "wgsl/")] {
        let answer = app.run(&["module", "tide.hlsl", "--target", target]).exits(0).stdout;
        let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
        assert_eq!(answer["code"], app.read(&format!("node_modules/tide/{folder}shader.js")));
        assert_eq!(answer["types"], app.read(&format!("node_modules/tide/{folder}shader.d.ts")));
    }
    let defaults = "import tide from 'tide/wgsl/shader';
        console.log(new Float32Array(Uint32Array.from(tide.defaults.buffers.uniforms.words).buffer).join());";
    assert_eq!(app.node(defaults), "2,0,0,0\n");
    assert!(app.read("node_modules/tide/defaults.json").contains("uniform1fv"));
    assert!(app.read("node_modules/tide/README.md").contains("- level: float, at first 2"));
}
