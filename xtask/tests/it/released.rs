//! What earlier releases wrote still works. `tests/released/README.md` describes the samples.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Project;

fn first_release() -> Project {
    Project::copy_of("xtask/tests/released/0ae2821")
}

fn json(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

/// The path to every key, with `[]` for any element of a list.
fn keys(value: &Value, path: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::from([path.to_owned()]);
    match value {
        Value::Object(members) => members
            .iter()
            .for_each(|(key, value)| found.extend(keys(value, &format!("{path}.{key}")))),
        Value::Array(items) => {
            items.iter().for_each(|item| found.extend(keys(item, &format!("{path}[]"))))
        }
        _ => {}
    }
    found
}

#[track_caller]
fn assert_keeps(before: BTreeSet<String>, now: BTreeSet<String>) {
    assert!(!before.is_empty());
    let lost: Vec<_> = before.difference(&now).collect();
    assert!(lost.is_empty(), "lost {lost:?}");
}

#[test]
fn the_package_passes_the_drift_check_and_its_probes() {
    let project = first_release();
    project
        .run(&["glsl", "--check", "--package", "package"])
        .exits(0)
        .says("shaderport 0.1.0, here")
        .says("--bless` would refresh the text");
    project.run(&["check", "--package", "package"]).exits(0).says(" 0 failed");
}

#[test]
fn new_options_count_only_away_from_their_defaults() {
    let project = first_release();
    let check = |flags: &[&str]| {
        project.run(&[&["glsl", "--check", "--package", "package"], flags].concat())
    };
    check(&["--macros", "fold", "--matrices", "rows", "--prefix", ""]).exits(0);
    check(&["--macros", "keep"]).exits(1).says("the options changed");
}

#[test]
fn the_locked_interface_must_still_be_offered() {
    let project = first_release();
    let lock = project.read("package/shaderport.lock");
    let last = lock.lines().rfind(|line| line.starts_with("    \"")).unwrap();
    let check = || project.run(&["glsl", "--check", "--package", "package"]);
    project.write("package/shaderport.lock", lock.replace(last, ""));
    check().exits(0);
    project.write("package/shaderport.lock", lock.replace(last, "\"float gone(float x)\","));
    check().exits(1).says("the interface changed").says("float gone(float x)");
}

#[test]
fn the_registry_keeps_every_key_and_name() {
    let project = first_release();
    registry::Library::from_json(&project.read("registry.json"), glsl::DIALECT).unwrap();
    project.run(&["glsl", "out", "--package", "package"]).exits(0);
    let (before, now) = (json(&project, "registry.json"), json(&project, "out/registry.json"));
    assert_keeps(keys(&before, ""), keys(&now, ""));
    for (list, key) in
        [("functions", "glsl_signature"), ("structs", "glsl_name"), ("constants", "glsl_name")]
    {
        let names = |registry: &Value| {
            let items = registry[list].as_array().unwrap().iter();
            items.filter_map(|item| Some(item[key].as_str()?.to_owned())).collect()
        };
        assert_keeps(names(&before), names(&now));
    }
}

#[test]
fn verify_passes_and_its_report_keeps_every_key() {
    let project = first_release();
    project.run(&["verify", "--package", "package", "--json", "now.json"]).exits(0);
    assert_keeps(keys(&json(&project, "verify.json"), ""), keys(&json(&project, "now.json"), ""));
}

#[test]
fn every_command_keeps_its_flags() {
    let project = first_release();
    for line in project.read("flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = project.run(&[command, "--help"]).exits(0).stdout;
        let words = help.split(|c: char| !c.is_alphanumeric() && c != '-');
        assert_keeps(
            flags.split(' ').map(str::to_owned).collect(),
            words.map(str::to_owned).collect(),
        );
    }
}
