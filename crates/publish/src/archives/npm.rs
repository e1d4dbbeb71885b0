//! An ES module with one string for each part, beside the raw files.

use serde_json::{Value, json};

use super::{Archive, Error, Release, container, names, readme};

pub fn pack(release: &Release) -> Result<Archive, Error> {
    let (name, version) = (&release.name.package, &release.version.semver);
    let identifiers = release.identifiers("JavaScript", names::javascript)?;
    let (mut module, mut declarations) = (String::new(), String::new());
    let parts = release.parts().iter().zip(&release.translation.texts);
    for ((part, text), identifier) in parts.zip(&identifiers) {
        module += &format!("export const {identifier} = {};\n", Value::from(text.as_str()));
        let doc = release.part_doc(part, &identifiers);
        declarations += &format!("/** {doc} */\nexport declare const {identifier}: string;\n");
    }
    let mut manifest = json!({
        "name": name,
        "version": version,
        "type": "module",
        "main": "./index.js",
        "types": "./index.d.ts",
        "exports": { ".": "./index.js", "./*": "./*" },
        "sideEffects": false,
    });
    for (key, value) in [("description", &release.description), ("license", &release.license)] {
        if let Some(value) = value {
            manifest[key] = value.as_str().into();
        }
    }
    let example = format!("```js\nimport {{ {} }} from \"{name}\";\n```", identifiers.join(", "));

    let mut files = release.contents.clone();
    files.insert("package.json".into(), format!("{manifest:#}\n"));
    files.insert("index.js".into(), module);
    files.insert("index.d.ts".into(), declarations);
    files.insert("README.md".into(), readme::write(release, &identifiers, &example));
    let bytes = container::tar_gz("package", &files);
    Ok(Archive { file_name: format!("{name}-{version}.tgz"), bytes })
}
