//! The list of functions, and its search.

use super::{OVERLOADS, Page, SHAPES, project_with, value_of};
use crate::inspect::InspectPage;

#[test]
fn the_keyboard_finds_a_function_and_copies_all_that_it_needs() {
    let project = project_with(SHAPES, "license = 'Zlib'");
    let mut page = Page::of(&project);
    assert_eq!(page.search("no such thing"), [""; 0]);
    assert_eq!(page.search("grid scales"), ["float scaled(float x)"]);
    assert_eq!(page.search("area"), ["float area(float side)", "float scaled(float x)"]);

    for key in ["ArrowDown", "Tab", "Enter"] {
        page.press(key);
    }
    let copied = page.copied();
    assert!(copied.starts_with("// From lib, licensed Zlib.\n"), "{copied}");
    assert!(!copied.contains("unrelated"), "{copied}");
    assert_eq!(value_of(&copied, "area(6.0)"), 9.0);

    page.search("side");
    page.ask("document.querySelector('details[open] .links a').click()");
    page.wait_until("document.activeElement.textContent.startsWith('float scaled')");
    page.has_no_console_error();
}

#[test]
fn a_long_list_is_whole_and_a_link_reaches_its_end() {
    let hlsl: String = (0..450).map(|n| format!("int f{n}() {{ return {n}; }}\n")).collect();
    let mut page = Page::of(&project_with(&hlsl, ""));
    assert_eq!(page.search("f449"), ["int f449()"]);
    page.ask("location.hash = 'f448'");
    page.wait_until("document.activeElement.textContent === 'int f448()'");
    page.search("int");
    page.wait_until("document.querySelectorAll('details').length === 450");
    page.has_no_console_error();
}

#[test]
fn the_search_knows_glsl_types_constants_structs_and_skips() {
    let more =
        "float3 grey(float x) { return x; }\nfloat summed(float x) { return WaveActiveSum(x); }";
    let mut page = Page::of(&project_with(&format!("{SHAPES}{more}"), "keep-going = true"));
    assert_eq!(page.search("vec3"), ["float3 grey(float x)"]);
    assert_eq!(page.search("unit"), ["const UNIT", "float scaled(float x)"]);
    assert_eq!(page.texts("details[open] pre"), ["const float UNIT = 0.25;"]);
    assert_eq!(page.search("Box"), ["struct Box", "float area(float side)"]);
    assert!(page.texts("details[open] pre")[0].contains("float side;"));
    assert_eq!(page.search("skipped"), ["float summed(float x)"]);
    page.has_no_console_error();
}

#[test]
fn each_overload_has_its_family_s_comment() {
    let mut page = Page::of(&project_with(OVERLOADS, ""));
    assert_eq!(page.search("doubles").len(), 3);
    assert_eq!(page.search("doubles float3"), ["float3 maths::twice(float3 v)"]);
    assert_eq!(page.texts("details[open] .comment"), ["Doubles each component."]);
}

#[test]
fn a_skipped_function_shows_its_hlsl_and_leads_to_the_cause() {
    let hlsl = "float summed(float x) { return x; }
float2 summed(float2 v) { return WaveActiveSum(v); }
float mean(float2 v) { return summed(v.x) + summed(v).y; }";
    let mut page = Page::of(&project_with(hlsl, "keep-going = true"));
    assert_eq!(page.texts("summary .badge"), ["skipped"; 2]);
    page.search("mean");
    assert_eq!(page.texts("details[open] pre"), [hlsl.lines().last().unwrap()]);
    page.click("details[open] .links a", "summed");
    page.arrives_at("float2 summed(float2 v)");
    assert!(page.texts("details:focus-within .reason")[0].contains("WaveActiveSum"));
    page.has_no_console_error();
}

#[test]
fn verdicts_show_until_the_library_changes() {
    let project = project_with(SHAPES, "");
    project.run(&["verify"]).exits(0);
    let mut page = Page::of(&project);
    assert_eq!(page.texts("summary .badge"), ["exact"; 3]);
    for explanation in ["#tallies li", "details[open] .verdict"] {
        assert!(page.texts(explanation)[0].ends_with("every result had the same bits."));
    }
    project.edit("lib.hlsl", "0.25", "0.5");
    let mut page = Page::of(&project);
    assert_eq!((page.texts("summary").len(), page.texts(".badge").len()), (3, 0));
}

#[test]
fn a_long_title_is_whole_on_a_narrow_screen() {
    let project = project_with(SHAPES, "version = '10.20.30-beta.4'");
    project.edit(
        "shaderport.toml",
        "name = 'lib'",
        "name = 'procedural_terrain_and_weather_library'",
    );
    let mut page = Page::of(&project);
    page.0.set_viewport(320, 600).unwrap();
    page.click("label", "");
    let fits = "((title) => [
        title.scrollWidth <= title.clientWidth,
        [...title.children].every((piece) => piece.getBoundingClientRect().right <= innerWidth),
        title.getBoundingClientRect().bottom <= document.getElementById('search').getBoundingClientRect().top,
        document.documentElement.scrollWidth <= document.documentElement.clientWidth,
    ])(document.querySelector('h1'))";
    assert_eq!(page.ask(fits), serde_json::json!([true, true, true, true]));
}

#[test]
fn uniforms_are_listed_and_a_preview_may_set_them() {
    let hlsl = "cbuffer Weather {
    // How hard it blows.
    float wind;
};
float2 tint = float2(0.2, 0.4);
float gust() { return 2 * wind; }
float3 sky() { return float3(tint, gust()); }";
    let project =
        project_with(hlsl, "[[preview]]\ntitle = 'p'\nsetup = 'wind = 0.3;'\nglsl = 'sky()'");
    let mut page = Page::of(&project);
    assert_eq!(page.colours(0), ["51,102,153,255"]);
    assert_eq!(page.texts("#uniforms a"), ["wind", "tint"]);
    page.click("#uniforms a", "tint");
    page.arrives_at("uniform float2 tint");
    assert!(page.texts("details:focus-within .facts")[0].contains("0.2, 0.4"));

    let users = ["uniform float wind", "float gust()", "float3 sky()"];
    assert_eq!(page.search("wind"), users);
    assert_eq!(
        page.texts("details[open] :is(.comment, .facts)"),
        ["How hard it blows.", "It is in the cbuffer Weather."]
    );
    page.search("sky");
    assert_eq!(page.texts("details[open] .links a"), ["gust", "wind", "tint"]);
    page.has_no_console_error();
}
