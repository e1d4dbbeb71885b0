//! The licence's text and expression in the archives.

use std::collections::BTreeMap;
use std::io::{Cursor, read_to_string};

use super::{archives_in, awkward_project};
use crate::support::Project;

/// Each archive's files by their paths, the tar files' without their top folder.
fn unpacked(project: &Project, folder: &str) -> [BTreeMap<String, String>; 3] {
    let archives = archives_in(project, folder);
    let bytes =
        |ending: &str| &archives.iter().find(|found| found.0.ends_with(ending)).unwrap().1[..];
    let [tgz, krate] = [".tgz", ".crate"].map(|ending| {
        let mut tar = tar::Archive::new(flate2::read::GzDecoder::new(bytes(ending)));
        let mut files = BTreeMap::new();
        for entry in tar.entries().unwrap().map(Result::unwrap) {
            let path = entry.path().unwrap().display().to_string();
            files
                .insert(path.split_once('/').unwrap().1.to_owned(), read_to_string(entry).unwrap());
        }
        files
    });
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes(".whl"))).unwrap();
    let mut wheel = BTreeMap::new();
    for index in 0..zip.len() {
        let file = zip.by_index(index).unwrap();
        wheel.insert(file.name().to_owned(), read_to_string(file).unwrap());
    }
    [tgz, krate, wheel]
}

#[test]
fn each_archive_carries_the_licence_s_text() {
    let project = Project::with_library("float two(float x) { return 2.0 * x; }\n");
    project
        .write("shaderport.toml", "name = 'lib'\nentry = 'lib.hlsl'\nlicense-file = 'My Terms.md'");
    project.run(&["package", "out"]).exits(2).says("My Terms.md");
    project.write("My Terms.md", "\u{feff}© Café\r\nShare it.\r\n");
    project.run(&["package", "out"]).exits(0);
    let [tgz, krate, wheel] = unpacked(&project, "out");
    for text in [&tgz["LICENSE"], &krate["LICENSE"], &wheel["lib-0.0.0.dist-info/licenses/LICENSE"]]
    {
        assert_eq!(text, "© Café\nShare it.\n");
    }
    assert!(tgz["package.json"].contains(r#""license": "SEE LICENSE IN LICENSE""#));
    assert!(tgz["shader.js"].contains("// From lib, under the terms in its LICENSE."));
    assert!(krate["Cargo.toml"].contains(r#"license-file = "LICENSE""#));
    assert!(wheel["lib-0.0.0.dist-info/METADATA"].contains("\nLicense-File: LICENSE\n"));
}

#[test]
fn a_licence_that_twine_rejects_stays_out_of_the_wheel() {
    let project = awkward_project();
    project.run(&["package", "out", "--package", "lib"]).exits(0).never_says("warning");
    project.edit("lib/shaderport.toml", "Zlib", "NOASSERTION");
    let outcome = project.run(&["package", "out", "--package", "lib"]).exits(0);
    outcome
        .says("warning: the wheel leaves out the licence \"(MIT OR Apache-2.0) AND NOASSERTION\"");
    let [tgz, _, wheel] = unpacked(&project, "out");
    assert!(tgz["package.json"].contains("AND NOASSERTION"));
    assert!(!wheel["odd_lib-1.2.3rc1.dist-info/METADATA"].contains("License-Expression"));
}
