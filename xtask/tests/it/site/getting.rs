//! Installing and downloading the library from the page.

use super::{OVERLOADS, Page, SHAPES, project_with, value_of};
use crate::archives::web::App;
use crate::support::evaluate::EvaluateWgsl;

#[test]
fn the_install_and_import_lines_work() {
    let project = project_with(SHAPES, "version = '1.2.3'");
    let mut page = Page::of(&project);
    let lines = page.texts("#install pre");
    assert_eq!(lines[0], "npm install lib-1.2.3.tgz");

    let app = App::new();
    let file = page.texts("#install a").remove(0);
    std::fs::copy(project.path("target/site").join(&file), app.path(&file)).unwrap();
    app.shell(&lines[0]);
    let found = app.node(&format!("{}\nconsole.log(lib, '\\0', unrelated);", lines[1]));
    let (part, function) = found.split_once('\0').unwrap();
    assert_eq!((value_of(part, "area(6.0)"), value_of(function, "unrelated(2.0)")), (9.0, -2.0));

    let served_from = |url: &str| format!("installCommand(library.archives[0], {url:?})");
    let command = page.ask(&served_from("https://example.org/lib/index.html?q=a#b"));
    assert_eq!(command, "npm install https://example.org/lib/lib-1.2.3.tgz");
    assert_eq!(page.ask(&served_from("https://example.org/$(x)/")), lines[0]);

    page.ask("installer.value = 'pip'; installer.dispatchEvent(new Event('change'))");
    assert_eq!(page.texts("#install pre")[0], "pip install lib-1.2.3-py3-none-any.whl");
    page.has_no_console_error();
}

#[test]
fn a_part_and_the_licence_download_as_they_are() {
    let project = project_with(SHAPES, "license-file = 'terms.txt'");
    project.write("terms.txt", "Do as you like, café.\n");
    project.run(&["glsl", "out"]).exits(0);
    let mut page = Page::of(&project);
    assert_eq!(page.download(&project, "lib.glsl", "lib.glsl"), project.read("out/lib.glsl"));
    assert_eq!(page.download(&project, "LICENSE", "LICENSE"), project.read("terms.txt"));
    page.has_no_console_error();
}

#[test]
fn chosen_functions_download_as_one_text_that_compiles() {
    let hlsl =
        format!("{SHAPES}float volume(Box box) {{ return scaled(box.side) * area(box.side); }}");
    let project = project_with(&hlsl, "license = 'Zlib'");
    let mut page = Page::of(&project);
    for name in ["volume", "unrelated", "scaled", "unrelated"] {
        page.search(name);
        page.click(".row input", "");
    }
    assert!(page.texts("#choice span")[0].starts_with("2 chosen"));
    let text = page.download(&project, "Download GLSL", "lib-chosen.glsl");
    assert!(
        text.starts_with("// From lib, licensed Zlib.\n") && !text.contains("unrelated"),
        "{text}"
    );
    assert_eq!(value_of(&text, "volume(Box(4.0)) + scaled(2.0)"), 4.5);

    page.click("#choice button", "Clear");
    assert_eq!(page.texts("#choice:not([hidden]), input:checked"), [""; 0]);
    page.has_no_console_error();
}

#[test]
fn a_name_that_no_archive_can_have_costs_only_the_archives() {
    let project = project_with(SHAPES, "");
    project.run(&["site", "--name", "my lib"]).exits(0).says("offers no archives").says("--name");
    let mut page = Page::open(&project);
    assert_eq!(page.texts("#install pre, #downloads button"), ["lib.glsl"]);
}

#[test]
fn the_wgsl_has_its_own_code_verdicts_and_downloads() {
    let project = project_with(OVERLOADS, "targets = ['glsl', 'wgsl']");
    project.run(&["verify", "--target", "wgsl"]).exits(0);
    let mut page = Page::of(&project);
    page.search("both");
    page.press("Enter");
    assert_eq!(page.texts("summary .badge"), [""; 0]);

    page.click("#targets button", "WGSL");
    page.arrives_at("float both(float3 v)");
    assert_eq!(page.texts("summary .badge"), ["exact"]);
    let panes = page.texts("details[open] pre");
    assert!(panes[0].starts_with("float both(") && panes[1].starts_with("fn both("), "{panes:?}");
    page.click("details[open] button", "Copy");
    let call = "vec4f(both(vec3f(1.0, 3.0, 0.0)))";
    let value = crate::support::gpu().evaluate(&page.copied(), "", call, &[]).unwrap();
    assert_eq!(value, Ok([8.0; 4]));
    assert_eq!(page.texts("#downloads button"), ["lib.wgsl"]);
    assert!(page.texts("#install pre")[1].contains("from \"lib/wgsl\""));

    // Only the WGSL has this name.
    page.visit(Some("#maths_twice_f2"));
    page.arrives_at("float2 maths::twice(float2 v)");
    assert_eq!(page.texts("[aria-pressed=true]"), ["WGSL"]);
    page.has_no_console_error();
}
