//! Migrates format 1 of the manifest and of the lock. No other code knows that format.

use model::options::Language;
use registry::{Library, sha256};
use serde_json::{Value as Json, json};
use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table, Value};

use crate::backends;

/// Each key whose default has changed, with today's default, and format 1's as a table by language.
const CHANGED: [(&str, &str, &str); 2] =
    [("macros", "keep", "{ glsl = 'fold' }"), ("matrices", "columns", "{ glsl = 'rows' }")];

fn value(text: &'static str) -> Spanned<DeValue<'static>> {
    DeValue::parse(text).expect("it is TOML")
}

/// Turns the keys of a manifest into those of format 2 that mean the same.
pub(super) fn manifest(keys: &mut DeTable) -> Result<(), String> {
    let name = |text: &'static str| Spanned::new(0..0, text.into());
    for (key, _, default) in CHANGED {
        keys.entry(name(key)).or_insert(value(default));
    }
    match keys.remove("nan").as_ref().map(|mode| mode.get_ref().as_str()) {
        None | Some(Some("relaxed")) => {}
        Some(Some("exact")) => {
            if let DeValue::Array(exact) =
                keys.entry(name("exact")).or_insert(value("[]")).get_mut()
            {
                exact.push(value("'*'"));
            }
        }
        Some(_) => return Err("`nan` is \"relaxed\" or \"exact\"".to_owned()),
    }
    Ok(())
}

/// Turns the keys of a lock into those of format 2. `options` and `library` are the present build's.
pub(crate) fn lock(keys: &mut Table, options: &Table, library: &Library) {
    keys.entry("shaderport").or_insert("0.1.0".into());

    // Only a digest of the options was recorded. If the present ones give it, they are the locked ones.
    let recorded = keys.get("options").and_then(Value::as_str);
    let mut digests = digests(options, library.language).into_iter();
    let is_same = digests.any(|digest| Some(&*digest) == recorded);
    keys.insert("options".into(), if is_same { options.clone() } else { Table::new() }.into());

    // WGSL's buffers were locked as structs without offsets. Those now follow Direct3D's layout.
    let is_buffer = |item: &Value| {
        let name = item.as_str().and_then(|item| item.strip_prefix("struct ")?.split(' ').next());
        name.is_some_and(|name| library.struct_named(name).is_none_or(|it| it.hlsl_name.is_none()))
    };
    if backends::of(library.language).has_groups
        && let Some(Value::Table(parts)) = keys.get_mut("interface")
    {
        for items in parts.iter_mut().filter_map(|(_, items)| items.as_array_mut()) {
            items.retain(|item| !is_buffer(item));
        }
    }
}

/// The digest of each way in which format 1 could state these options.
fn digests(options: &Table, language: Language) -> Vec<String> {
    let mut spellings = vec![options.clone()];
    let mut with_nan = options.clone();
    if with_nan.get_mut("exact").and_then(|exact| exact.as_array_mut()?.pop()) == Some("*".into()) {
        with_nan.insert("nan".into(), "exact".into());
        spellings.push(with_nan);
    }
    for mut stated in spellings.clone() {
        stated.entry("uniforms").or_insert("declare".into());
        spellings.push(stated);
    }
    spellings.into_iter().filter_map(|options| digest(options, language)).collect()
}

/// The digest that format 1 gave these options, or None if it lacked one of them.
fn digest(mut options: Table, language: Language) -> Option<String> {
    for (key, today, then) in CHANGED {
        let (mode, then) = (options.entry(key).or_insert(today.into()), value(then));
        let then = then.get_ref().get(language.extension()).and_then(|it| it.get_ref().as_str());
        if mode.as_str() == Some(then.unwrap_or(today)) {
            options.remove(key);
        }
    }
    // The package's own folder was an empty path.
    for folder in options.iter_mut().flat_map(|(key, value)| match (key.as_str(), value) {
        ("include-dirs", Value::Array(folders)) => Vec::from_iter(folders),
        ("include-map", Value::Table(map)) => map.iter_mut().map(|(_, folder)| folder).collect(),
        _ => Vec::new(),
    }) {
        if folder.as_str() == Some(".") {
            *folder = "".into();
        }
    }
    let mut take = |key: &str, default: Json| options.remove(key).map_or(default, |it| json!(it));
    let (none, empty) = (|| Json::Null, || json!([]));
    let (name, license) = (take("name", none()), take("license", none()));
    let sources = json!([name, license, take("entry", none()), take("include-dirs", empty())]);
    let (defines, version) = (take("defines", empty()), take("hlsl-version", json!(2021)));
    let meaning =
        json!([defines, version, take("capacities", empty()), take("nan", json!("relaxed"))]);
    let part = |part: &Json| {
        let keys = ["name", "files", "needs", "committed", "banner", "license"];
        format!("{{{}}}", keys.map(|key| format!("\"{key}\":{}", part[key])).join(","))
    };
    let parts: Vec<String> = take("part", empty()).as_array()?.iter().map(part).collect();
    let (keep_going, instances) = (take("keep-going", json!(false)), take("instances", empty()));
    let mut text =
        format!("[{sources},{meaning},[{keep_going},{instances},[{}]]]", parts.join(","));
    let later = "prelude engine include-map macros switches matrices uniforms group externs exact only prefix rename";
    for key in later.split(' ') {
        let value = take(key, empty());
        if value != empty() {
            text += &format!("\n{key} = {value}");
        }
    }
    options.is_empty().then(|| sha256(text))
}
