//! ES modules with a string for each part and for each function, beside the raw files.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Archive, Error, JsModule, Release, Usage};
use super::{container, functions, license, names, part_doc, readme, shader};
use crate::Edition;

pub fn pack(release: &Release) -> Result<Archive, Error> {
    let (name, version) = (&release.name.package, &release.version.semver);
    let mut import_lines = Vec::new();
    // The modules, by their paths without the extension.
    let mut modules: BTreeMap<String, JsModule> = BTreeMap::new();
    for edition in release.editions {
        let identifiers = super::identifiers(edition, "JavaScript", names::javascript)?;
        import_lines.push(imports(name, edition, &identifiers));
        modules.insert(edition.path("index"), parts(edition, &identifiers));
        modules.insert(edition.path("shader"), shader::module(release.about, edition));
        let functions = || "export * from \"./shader.js\";\n".to_owned();
        modules
            .insert(edition.path("functions"), JsModule { code: functions(), types: functions() });
        if !edition.dialect.has_preprocessor() {
            let join =
                JsModule { code: functions::JOIN.into(), types: functions::JOIN_TYPES.into() };
            modules.insert(edition.path("join"), join);
        }
    }
    if let Some(edition) = release.editions.iter().find(|found| found.dialect.is_wesl()) {
        add_wesl_bundle(modules.entry("index".to_owned()).or_default(), release, edition);
    }

    let mut files = release.contents.clone();
    let mut exports = json!({ "./*": "./*" });
    for (path, module) in modules {
        exports[format!("./{path}").trim_end_matches("/index")] = format!("./{path}.js").into();
        files.insert(format!("{path}.js"), module.code);
        files.insert(format!("{path}.d.ts"), module.types);
    }
    let file_name = format!("{name}-{version}.tgz");
    let usage = Usage {
        installer: "npm",
        install: format!("npm install {file_name}"),
        takes_url: true,
        syntax: "js",
        imports: import_lines,
    };
    files.insert("package.json".into(), manifest(release, exports));
    files.insert("README.md".into(), readme::write(release, &usage));
    let bytes = container::tar_gz_of_texts("package", &files);
    Ok(Archive { file_name, bytes, usage, warning: None })
}

fn manifest(release: &Release, exports: Value) -> String {
    let mut manifest = json!({
        "name": release.name.package,
        "version": release.version.semver,
        "type": "module",
        "main": "./index.js",
        "types": "./index.d.ts",
        "exports": exports,
        "sideEffects": false,
    });
    let text = release.about.license_text.as_ref();
    let license =
        release.license.clone().or(text.map(|_| format!("SEE LICENSE IN {}", license::FILE)));
    for (key, value) in [("description", &release.description), ("license", &license)] {
        if let Some(value) = value {
            manifest[key] = value.as_str().into();
        }
    }
    format!("{manifest:#}\n")
}

fn parts(edition: &Edition, identifiers: &[String]) -> JsModule {
    let mut module = JsModule::default();
    let parts = edition.parts().iter().zip(&edition.translation.texts);
    for ((part, text), identifier) in parts.zip(identifiers) {
        module.code += &format!("export const {identifier} = {};\n", Value::from(text.as_str()));
        let doc = part_doc(edition, part, identifiers);
        module.types += &format!("/** {doc} */\nexport declare const {identifier}: string;\n");
    }
    module
}

/// WESL's tools take a package's default export for its shaders. The whole library is the bundle's
/// root module, so that no declaration needs an import; the linker keeps only what is used.
fn add_wesl_bundle(index: &mut JsModule, release: &Release, wgsl: &Edition) {
    let bundle = json!({
        "name": release.name.module,
        "edition": "2026_pre",
        "modules": { "lib.wgsl": wgsl.whole() },
    });
    index.code += &format!("export default {bundle};\n");
    index.types += "/** The WGSL as a WESL package, for the linker's `libs`. */\n\
        declare const $wesl: { name: string; edition: string; modules: Record<string, string> };\n\
        export default $wesl;\n";
}

fn imports(package: &str, edition: &Edition, identifiers: &[String]) -> String {
    let import = |names: &str, module: &str| {
        let module = format!("{package}/{}", edition.path(module));
        format!("import {{ {names} }} from \"{}\";", module.trim_end_matches('/'))
    };
    let mut lines = vec![import(&identifiers.join(", "), "")];
    let mut functions = (edition.definitions().filter(|(_, found)| !found.is_extern))
        .filter_map(|(_, found)| found.target_name.as_ref());
    let example =
        functions.find(|&name| names::javascript(name) == *name && !identifiers.contains(name));
    if let Some(function) = example {
        lines.push(format!("// Or single functions:\n{}", import(function, "functions")));
        if !edition.dialect.has_preprocessor() {
            lines.push(import("join", "join"));
        }
    }
    if !edition.library().programs.is_empty() || !edition.library().uniforms.is_empty() {
        let module = format!("{package}/{}", edition.path("shader"));
        lines.push(format!(
            "// Its programs, kernels and uniforms:\nimport shader from \"{module}\";"
        ));
    }
    lines.join("\n")
}
