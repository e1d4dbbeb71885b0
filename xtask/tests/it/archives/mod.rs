//! `package`. The gates install each archive into an empty project, offline, with the ecosystem's own
//! tool, import it, and run the GLSL that it yields.

mod license;
pub mod web;

use std::collections::BTreeMap;
use std::process::Command;

use runners::Gl;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use toolchain::{Settings, Tool};

use crate::support::evaluate::{EvaluateGlsl, Expression};
use crate::support::{self, Outcome, Project};

const COMMENT: &str = r##"// "quotes" 'single' `ticks` ${x} "# \n \u0041 */ """ é"##;
const DESCRIPTION: &str = "Say \"hi\" `x` ${y} \"# \\n */ é\nRequires-Dist: evil";
const DESCRIPTION_ON_ONE_LINE: &str = "Say \"hi\" `x` ${y} \"# \\n */ é Requires-Dist: evil";

/// A library whose names and text would break code that took them for code. It is in `lib`, and one
/// of its sources is not.
fn awkward_project() -> Project {
    let project = Project::new();
    project
        .write("shared/two.hlsl", format!("{COMMENT}\nfloat two(float x) {{ return 2.0 * x; }}\n"));
    project.write("lib/a b, c.hlsl", "float six(float x) { return 3.0 * two(x); }\n");
    project.write(
        "lib/main.hlsl",
        "#include \"../shared/two.hlsl\"\n#include \"a b, c.hlsl\"\n\
         float seven(float x) { return six(x) + x; }\n",
    );
    let description = Value::from(DESCRIPTION);
    project.write(
        "lib/shaderport.toml",
        format!(
            r#"name = "Odd-Lib"
            version = "1.2.3-rc.1"
            description = {description}
            license = "MIT OR Apache-2.0"
            entry = "main.hlsl"
            targets = ["glsl", "wgsl"]
            part = [
                {{ name = "class", files = ["../shared"] }},
                {{ name = "2d-shapes", files = ["a b, c.hlsl"], needs = ["class"], license = "Zlib" }},
                {{ name = "é", needs = ["2d-shapes"] }},
            ]"#
        ),
    );
    project
}

/// A packaged library, and what a consumer should find in it.
struct Case {
    project: Project,
    package: &'static str,
    version: &'static str,
    wheel: &'static str,
    /// Each part's name, its name in JavaScript and its name in Rust.
    parts: &'static [[&'static str; 3]],
    /// A source's path in the archives, and its path in the project.
    source: [&'static str; 2],
    description: Option<&'static str>,
    license: Option<&'static str>,
    /// An expression that uses the library, and its value.
    probe: (&'static str, f32),
}

fn cases() -> [Case; 2] {
    let build = |project: Project, folder: &str| {
        project.run(&["package", "out", "--package", folder]).exits(0);
        project.run(&["glsl", "glsl", "--package", folder]).exits(0);
        project.run(&["wgsl", "wgsl", "--package", folder]).exits(0);
        project
    };
    [
        Case {
            project: build(Project::example(), "."),
            package: "cultmath",
            version: "0.1.0",
            wheel: "cultmath-0.1.0-py3-none-any.whl",
            parts: &[
                ["core", "core", "CORE"],
                ["cycles", "cycles", "CYCLES"],
                ["phacelle", "phacelle", "PHACELLE"],
            ],
            source: ["hlsl/shaders/CultMath.hlsl", "shaders/CultMath.hlsl"],
            description: None,
            license: None,
            probe: (
                "cultmath_lerp(2.0, cultmath_snap(4.5, 2.0), cultmath_phacelle_triangle(0.375))",
                2.5,
            ),
        },
        Case {
            project: build(awkward_project(), "lib"),
            package: "odd-lib",
            version: "1.2.3-rc.1",
            wheel: "odd_lib-1.2.3rc1-py3-none-any.whl",
            parts: &[
                ["class", "class_", "CLASS"],
                ["2d-shapes", "_2d_shapes", "_2D_SHAPES"],
                ["é", "u00e9", "U00E9"],
            ],
            source: ["hlsl/shared/two.hlsl", "shared/two.hlsl"],
            description: Some(DESCRIPTION_ON_ONE_LINE),
            license: Some("(MIT OR Apache-2.0) AND Zlib"),
            probe: ("seven(3.0)", 21.0),
        },
    ]
}

impl Case {
    fn archive(&self, extension: &str) -> String {
        let path = format!("out/{}-{}.{extension}", self.package, self.version);
        self.project.path(&path).display().to_string()
    }

    fn wgsl_files(&self) -> [String; 2] {
        [format!("wgsl/{}.wgsl", self.parts[0][0]), "wgsl/registry.json".to_owned()]
    }

    /// `found` is what the consumer read: the parts, the registry, the source, and the WGSL's
    /// first part and registry.
    fn check_contents(&self, gl: &mut Gl, found: &[String]) {
        let mut files: Vec<String> =
            self.parts.iter().map(|[name, ..]| format!("glsl/{name}.glsl")).collect();
        files.extend(["glsl/registry.json".to_owned(), self.source[1].to_owned()]);
        files.extend(self.wgsl_files());
        let expected: Vec<String> = files.iter().map(|file| self.project.read(file)).collect();
        assert_eq!(found, expected);
        let (glsl, value) = self.probe;
        let library = found[..self.parts.len()].concat();
        let result = gl.evaluate(&library, Expression { glsl, ..Expression::default() });
        assert_eq!(result.unwrap().unwrap()[0], value);
    }

    fn check_metadata(&self, description: &Value, license: &Value) {
        assert_eq!(license.as_str(), self.license);
        assert!(description.is_string());
        if let Some(expected) = self.description {
            assert_eq!(description, expected);
        }
    }
}

/// Runs a consumer's tool, which must succeed, and gives what it printed.
#[track_caller]
fn tool(project: &Project, program: &str, args: &[&str]) -> String {
    assert!(which::which(program).is_ok(), "this test needs `{program}` on the PATH");
    let mut command = Command::new(program);
    command
        .args(args)
        .current_dir(project.path(""))
        .env("npm_config_cache", project.path(".npm"))
        .env("npm_config_update_notifier", "false")
        .env("CARGO_HOME", project.path(".cargo-home"))
        .env("CARGO_TARGET_DIR", project.path("target"))
        .env("PYTHONPATH", project.path("installed"));
    Outcome::of(&mut command).exits(0).stdout
}

#[test]
fn npm_installs_the_tgz() {
    let mut gl = support::gl();
    for case in cases() {
        let app = Project::new();
        app.write("package.json", r#"{ "type": "module", "private": true }"#);
        tool(
            &app,
            "npm",
            &["install", "--offline", "--no-audit", "--no-fund", &case.archive("tgz")],
        );
        let Case { package, source: [source, _], .. } = case;
        let names = case.parts.iter().map(|names| names[1]).collect::<Vec<_>>().join(", ");
        let (first, wgsl) = (case.parts[0][0], case.wgsl_files());
        let import = format!("import {{ {names} }} from '{package}';");
        app.write(
            "main.js",
            format!(
                "{import}
                import {{ readFileSync }} from 'node:fs';
                import {{ createRequire }} from 'node:module';
                const read = (file) => readFileSync(createRequire(import.meta.url).resolve('{package}/' + file), 'utf8');
                const files = ['registry.json', '{source}', ...{wgsl:?}, '{first}.glsl', 'package.json'].map(read);
                console.log(JSON.stringify([{names}, ...files]));"
            ),
        );
        let mut found: Vec<String> =
            serde_json::from_str(&tool(&app, "node", &["main.js"])).unwrap();
        let manifest: Value = serde_json::from_str(&found.pop().unwrap()).unwrap();
        assert_eq!(found.pop().unwrap(), found[0], "the raw file is the string");
        case.check_contents(&mut gl, &found);
        case.check_metadata(&manifest["description"], &manifest["license"]);

        // Were the names untyped, the expected error would be missing, which is an error.
        let uses = format!(
            "const parts: string[] = [{names}];\n// @ts-expect-error\nconst wrong: number[] = [{names}];"
        );
        app.write("typed.ts", format!("{import}\n{uses}\n"));
        let options = "--strict --noEmit --skipDefaultLibCheck --lib es5 --module node16 typed.ts";
        let tsc = toolchain::ensure(&Settings::from_env().unwrap(), Tool::Tsc).unwrap();
        Outcome::of(tsc.command(options.split(' ')).current_dir(app.path(""))).exits(0);
    }
}

#[test]
fn cargo_installs_the_crate() {
    let mut gl = support::gl();
    for case in cases() {
        let Case { package, version, .. } = case;
        let app = Project::new();
        // From a registry on disk, Cargo itself checks and unpacks the archive.
        let bytes = std::fs::read(case.archive("crate")).unwrap();
        let checksum = hex::encode(Sha256::digest(&bytes));
        app.write(&format!("registry/{package}-{version}.crate"), bytes);
        app.write(
            &format!("registry/index/{}/{}/{package}", &package[..2], &package[2..4]),
            json!({ "name": package, "vers": version, "deps": [], "features": {}, "cksum": checksum })
                .to_string(),
        );
        app.write(
            ".cargo/config.toml",
            "source.crates-io.replace-with = 'disk'\nsource.disk.local-registry = 'registry'\n",
        );
        app.write(
            "Cargo.toml",
            format!(
                "[package]\nname = 'app'\nedition = '2024'\n[workspace]\n\
                 [dependencies]\n{package} = '={version}'\n"
            ),
        );
        let module = package.replace('-', "_");
        let names = case.parts.iter().map(|names| names[2]).collect::<Vec<_>>().join(", ");
        let (source, first) = (case.source[1], case.parts[0][2]);
        app.write(
            "src/main.rs",
            format!(
                r#"use {module}::{{{names}, registry, wgsl}};
                fn main() {{
                    let source = registry::SOURCES.iter().find(|s| s.0.ends_with("{source}")).unwrap();
                    print!("{{}}", [{names}, registry::JSON, source.1, wgsl::{first}, wgsl::registry::JSON].join("\0"));
                }}"#
            ),
        );
        let printed = tool(&app, env!("CARGO"), &["run", "--offline"]);
        case.check_contents(&mut gl, &printed.split('\0').map(str::to_owned).collect::<Vec<_>>());

        let metadata = tool(&app, env!("CARGO"), &["metadata", "--offline", "--format-version=1"]);
        let metadata: Value = serde_json::from_str(&metadata).unwrap();
        let packages = metadata["packages"].as_array().unwrap();
        let installed = packages.iter().find(|found| found["name"] == package).unwrap();
        case.check_metadata(&installed["description"], &installed["license"]);
    }
}

#[test]
fn pip_installs_the_wheel() {
    let mut gl = support::gl();
    for case in cases() {
        let app = Project::new();
        let wheel = case.project.path("out").join(case.wheel).display().to_string();
        let install = "-m pip --isolated install --no-index --no-cache-dir --target installed";
        tool(&app, "python3", &install.split(' ').chain([&*wheel]).collect::<Vec<_>>());

        let mut files: Vec<String> =
            case.parts.iter().map(|[name, ..]| format!("{name}.glsl")).collect();
        files.extend(["registry.json".to_owned(), case.source[0].to_owned()]);
        files.extend(case.wgsl_files());
        let (package, module, files) = (case.package, case.package.replace('-', "_"), json!(files));
        let consumer = format!(
            "import importlib.metadata as m, importlib.resources as r, json; print(json.dumps([\
             [(r.files('{module}') / file).read_text('utf-8') for file in {files}], \
             dict(m.metadata('{package}').items())]))"
        );
        let (found, metadata): (Vec<String>, Value) =
            serde_json::from_str(&tool(&app, "python3", &["-c", &consumer])).unwrap();
        case.check_contents(&mut gl, &found);
        case.check_metadata(&metadata["Summary"], &metadata["License-Expression"]);
        assert_eq!(metadata["Requires-Dist"], Value::Null);
    }
}

fn archives_in(project: &Project, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = std::fs::read_dir(project.path(folder)).unwrap().map(Result::unwrap);
    entries
        .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
        .collect()
}

#[test]
fn the_bytes_depend_on_neither_the_folder_nor_the_line_ends() {
    let (first, second) = (awkward_project(), awkward_project());
    std::fs::rename(second.path("lib"), second.path("other é name")).unwrap();
    let saved_on_windows = second.read("shared/two.hlsl").replace('\n', "\r\n");
    second.write("shared/two.hlsl", format!("\u{feff}{saved_on_windows}"));
    first.run(&["package", "--package", "lib"]).exits(0);
    second.run(&["package", "out", "--package", "other é name"]).exits(0);
    let archives = archives_in(&first, "target/package");
    assert_eq!(archives.len(), 3);
    assert!(archives == archives_in(&second, "out"));
}

#[test]
fn the_packed_sources_build_the_same_functions() {
    let project = awkward_project();
    project.run(&["package", ".", "--package", "lib"]).exits(0);
    tool(&project, "tar", &["-xzf", "odd-lib-1.2.3-rc.1.tgz"]);
    assert!(project.read("package/class.glsl").contains(COMMENT));
    project.run(&["glsl", "again", "--entry", "package/hlsl/package/main.hlsl"]).exits(0);
    assert!(project.read("again/main.glsl").contains("float two(float x)"));
}

#[test]
fn an_entry_file_is_enough() {
    let project = Project::new();
    project.write("My Noise.hlsl", "float two(float x) { return 2.0 * x; }\n");
    let package = |more: &[&str]| {
        project.run(&[&["package", "out", "--entry", "My Noise.hlsl"], more].concat())
    };
    package(&[]).exits(2).says("\"My Noise\" cannot be a package's name").says("--name");
    package(&["--name", "MyNoise"]).exits(0);
    assert_eq!(
        archives_in(&project, "out").into_keys().collect::<Vec<_>>(),
        ["mynoise-0.0.0-py3-none-any.whl", "mynoise-0.0.0.crate", "mynoise-0.0.0.tgz"]
    );
}

#[test]
fn what_an_ecosystem_cannot_take_is_a_wrong_manifest() {
    for (from, to, message) in [
        ("Odd-Lib", "random", "Python has a keyword or a standard module"),
        ("1.2.3-rc.1", "1.2", "\"1.2\" is not a version"),
        ("\"Zlib\"", "\"ask me\"", "\"ask me\" is not an SPDX expression"),
        ("\"é\"", "\"2d_shapes\"", "would both be `_2d_shapes` in JavaScript"),
    ] {
        let project = awkward_project();
        project.edit("lib/shaderport.toml", from, to);
        project.run(&["package", "out", "--package", "lib"]).exits(2).says(message);
        assert!(!project.path("out").exists());
    }
}
