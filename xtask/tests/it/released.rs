//! What earlier releases wrote still works. `tests/released/README.md` describes the samples.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Project;

/// The changelog gives the upgrade step for each.
const WITHDRAWN: [&str; 1] = ["--nan"];

fn first_release() -> Project {
    Project::copy_of("xtask/tests/released/0ae2821")
}

/// Each release's samples, with the targets that it had.
fn releases() -> [(Project, &'static [&'static str]); 2] {
    [
        (first_release(), &["glsl"]),
        (Project::copy_of("xtask/tests/released/3312e84"), &["glsl", "wgsl"]),
    ]
}

fn json(project: &Project, file: &str) -> Value {
    serde_json::from_str(&project.read(file)).unwrap()
}

/// The path to every key, with `[]` for any element of a list.
fn keys(value: &Value, path: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::from([path.to_owned()]);
    match value {
        // Its keys are the names of whichever helpers the output needs.
        Value::Object(_) if path == ".renamed" => {}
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
fn each_package_passes_the_drift_check_and_its_probes() {
    for (project, targets) in releases() {
        for target in targets {
            let check = |flags: &[&str]| {
                project.run(&[&[target, "--check", "--package", "package"], flags].concat())
            };
            check(&[]).exits(0).says("--bless` would refresh the text");
            check(&["--uniforms", "declare"]).exits(0);
            for changed in [["-D", "MORE"], ["--relaxed", "*"]] {
                check(&changed).exits(1).says("the options changed");
            }
        }
        project.run(&["check", "--package", "package"]).exits(0).says(" 0 failed");
    }
}

#[test]
fn a_format_keeps_its_own_defaults() {
    let project = Project::with_library(
        "#ifndef GAIN\n#define GAIN 0.25\n#endif\nfloat2 turn(float2x2 m, float2 v) { return mul(m, v) * GAIN; }\n",
    );
    let (rows, columns) = ("v * m * 0.25", "m * v * GAIN");
    for (format, glsl) in [("", rows), ("format = 1", rows), ("format = 2", columns)] {
        project.write("shaderport.toml", format!("{format}\nname = 'lib'\nentry = 'lib.hlsl'"));
        for (target, due) in [("glsl", glsl), ("wgsl", columns)] {
            project.run(&[target, target]).exits(0);
            let text = project.read(&format!("{target}/lib.{target}")).replace(['(', ')'], "");
            assert!(text.contains(due), "{format}:\n{text}");
        }
    }
}

#[test]
fn format_2_can_say_what_format_1_meant() {
    let project = Project::copy_of("xtask/tests/released/3312e84");
    let upgraded = "format = 2\nmatrices = { glsl = 'rows' }\nmacros = { glsl = 'fold' }";
    let check = |target| project.run(&[target, "--check", "--package", "package"]);
    project.edit("package/shaderport.toml", "format = 1", upgraded);
    check("glsl").exits(0);
    project.edit("package/shaderport.toml", upgraded, "format = 2");
    check("glsl").exits(1).says("the options changed");
    check("wgsl").exits(0);
}

#[test]
fn exact_nans_make_every_function_exact() {
    let project = first_release();
    project.edit("package/shaderport.toml", "nan = \"relaxed\"", "nan = \"exact\"");
    project.run(&["glsl", "--bless", "--package", "package"]).exits(0);
    assert!(project.read("package/shaderport.lock").contains("exact = [\"*\"]"));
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
fn each_registry_keeps_every_key_and_name() {
    for (project, targets) in releases() {
        for (target, file) in targets.iter().zip(["registry.json", "registry.wgsl.json"]) {
            project.run(&[target, target, "--package", "package"]).exits(0);
            let dialect = if *target == "glsl" { glsl::DIALECT } else { wgsl::DIALECT };
            registry::Library::from_json(&project.read(file), dialect).unwrap();
            let before = json(&project, file);
            let now = json(&project, &format!("{target}/registry.json"));
            assert_keeps(keys(&before, ""), keys(&now, ""));
            let names = |registry: &Value| {
                let lists = ["functions", "structs", "constants", "uniforms"].into_iter();
                let items = lists.filter_map(|list| registry[list].as_array()).flatten();
                let keys = ["signature", "name"].map(|key| format!("{target}_{key}"));
                let name =
                    |item: &Value| keys.iter().find_map(|key| Some(item[key].as_str()?.to_owned()));
                items.filter_map(name).collect()
            };
            assert_keeps(names(&before), names(&now));
        }
    }
}

#[test]
fn verify_passes_and_its_report_keeps_every_key() {
    for (project, _) in releases() {
        project.run(&["verify", "--package", "package", "--json", "now.json"]).exits(0);
        let [before, now] = ["verify.json", "now.json"].map(|file| keys(&json(&project, file), ""));
        assert_keeps(before, now);
    }
}

#[test]
fn every_command_keeps_its_flags() {
    let project = first_release();
    for line in project.read("flags.txt").lines() {
        let (command, flags) = line.split_once(' ').unwrap();
        let help = project.run(&[command, "--help"]).exits(0).stdout;
        let words = help.split(|c: char| !c.is_alphanumeric() && c != '-');
        assert_keeps(
            flags.split(' ').filter(|flag| !WITHDRAWN.contains(flag)).map(str::to_owned).collect(),
            words.map(str::to_owned).collect(),
        );
    }
}
