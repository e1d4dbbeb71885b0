//! A pure Python wheel whose one package holds the files as resources.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::{Archive, Release, container, readme};

const TAG: &str = "py3-none-any";
const INIT: &str = "\"\"\"A GLSL ES 3.00 library. Read its parts with importlib.resources.\"\"\"\n";

pub fn pack(release: &Release) -> Archive {
    let module = &release.name.module;
    let words: Vec<&str> = module.split('_').filter(|word| !word.is_empty()).collect();
    let stem = format!("{}-{}", words.join("_"), release.version.python);
    let wheel =
        format!("Wheel-Version: 1.0\nGenerator: shaderport\nRoot-Is-Purelib: true\nTag: {TAG}\n");

    let resources = release.contents.iter();
    let mut files = vec![(format!("{module}/__init__.py"), INIT.to_owned())];
    files.extend(resources.map(|(path, text)| (format!("{module}/{path}"), text.clone())));
    files.push((format!("{stem}.dist-info/METADATA"), metadata(release)));
    files.push((format!("{stem}.dist-info/WHEEL"), wheel));
    let record_path = format!("{stem}.dist-info/RECORD");
    let record: String = files.iter().map(|(path, text)| record_row(path, text)).collect();
    files.push((record_path.clone(), format!("{record}{record_path},,\n")));
    Archive { file_name: format!("{stem}-{TAG}.whl"), bytes: container::zip(&files) }
}

fn metadata(release: &Release) -> String {
    let mut text = format!(
        "Metadata-Version: 2.4\nName: {}\nVersion: {}\n",
        release.name.package, release.version.python
    );
    for (key, value) in
        [("Summary", &release.description), ("License-Expression", &release.license)]
    {
        if let Some(value) = value {
            text += &format!("{key}: {value}\n");
        }
    }
    let files: Vec<String> = release.parts().iter().map(|part| part.file.clone()).collect();
    let example = format!(
        "```python\nfrom importlib.resources import files\n\n\
         glsl = (files(\"{}\") / {}).read_text(\"utf-8\")\n```",
        release.name.module,
        serde_json::Value::from(files[0].as_str()),
    );
    text + "Description-Content-Type: text/markdown\n\n" + &readme::write(release, &files, &example)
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
