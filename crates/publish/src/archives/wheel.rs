//! A pure Python wheel whose one package holds the files as resources.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::{Archive, Release, Usage, container, license, readme};
use crate::Edition;

const TAG: &str = "py3-none-any";
const INIT: &str = "\"\"\"A shader library. Read its parts with importlib.resources.\"\"\"\n";

pub fn pack(release: &Release) -> Archive {
    let module = &release.name.module;
    let words: Vec<&str> = module.split('_').filter(|word| !word.is_empty()).collect();
    let stem = format!("{}-{}", words.join("_"), release.version.python);
    let file_name = format!("{stem}-{TAG}.whl");
    let usage = Usage {
        installer: "pip",
        install: format!("pip install {file_name}"),
        takes_url: true,
        syntax: "python",
        imports: release.editions.iter().map(|edition| imports(module, edition)).collect(),
    };
    let (expression, warning) = match release.license.as_deref() {
        Some(refused) if !license::suits_pypi(refused) => {
            let why = "`twine check` would reject it";
            (None, Some(format!("the wheel leaves out the licence {refused:?}, because {why}")))
        }
        expression => (expression, None),
    };
    let wheel =
        format!("Wheel-Version: 1.0\nGenerator: shaderport\nRoot-Is-Purelib: true\nTag: {TAG}\n");

    let info = format!("{stem}.dist-info");
    let mut files = vec![(format!("{module}/__init__.py"), INIT.to_owned())];
    let resources = release.contents.iter();
    files.extend(resources.map(|(path, text)| (format!("{module}/{path}"), text.clone())));
    if let Some(text) = &release.about.license_text {
        files.push((format!("{info}/licenses/{}", license::FILE), text.clone()));
    }
    files.push((format!("{info}/METADATA"), metadata(release, expression, &usage)));
    files.push((format!("{info}/WHEEL"), wheel));
    let record_path = format!("{info}/RECORD");
    let record: String = files.iter().map(|(path, text)| record_row(path, text)).collect();
    files.push((record_path.clone(), format!("{record}{record_path},,\n")));
    Archive { file_name, bytes: container::zip(&files), usage, warning }
}

fn imports(module: &str, edition: &Edition) -> String {
    let file = serde_json::Value::from(edition.path(&edition.parts()[0].file));
    format!(
        "from importlib.resources import files\n\
         code = (files(\"{module}\") / {file}).read_text(\"utf-8\")"
    )
}

fn metadata(release: &Release, expression: Option<&str>, usage: &Usage) -> String {
    let mut text = format!(
        "Metadata-Version: 2.4\nName: {}\nVersion: {}\n",
        release.name.package, release.version.python
    );
    for (key, value) in [
        ("Summary", release.description.as_deref()),
        ("License-Expression", expression),
        ("License-File", release.about.license_text.as_ref().map(|_| license::FILE)),
    ] {
        if let Some(value) = value {
            text += &format!("{key}: {value}\n");
        }
    }
    text + "Description-Content-Type: text/markdown\n\n" + &readme::write(release, usage)
}

fn record_row(path: &str, text: &str) -> String {
    let digest = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(text));
    // A row of CSV.
    let path = if path.contains([',', '"', '\n', '\r']) {
        format!("\"{}\"", path.replace('"', "\"\""))
    } else {
        path.to_owned()
    };
    format!("{path},sha256={digest},{}\n", text.len())
}
