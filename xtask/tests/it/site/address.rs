//! Links, reloads and the Back button.

use super::{OVERLOADS, Page, project_with};
use crate::inspect::InspectPage;
use crate::support::Project;

/// Its matches for "simplex" are far apart, and there are more than a screen holds.
fn noises() -> Project {
    let name = |n: u32| if n.is_multiple_of(3) { "simplex" } else { "value" };
    let hlsl: String =
        (0..240).map(|n| format!("int {}{n}() {{ return {n}; }}\n", name(n))).collect();
    project_with(&hlsl, "")
}

#[test]
fn back_returns_to_the_results_and_then_to_the_overview() {
    let project = noises();
    let mut page = Page::of(&project);
    let results = page.search("simplex");
    assert_eq!(results.len(), 80);
    page.click("summary", "int simplex6()");
    assert_eq!(page.ask("location.hash"), "#simplex6");

    page.ask("history.back()");
    page.wait_until("location.hash === ''");
    assert_eq!(page.texts(".signature"), results);
    assert_eq!(page.texts("details[open] .signature"), ["int simplex0()"]);
    assert_eq!(page.ask("document.getElementById('search').value"), "simplex");

    page.ask("history.back()");
    page.wait_until("document.querySelectorAll('details').length === 240");
    assert_eq!(page.ask("document.getElementById('overview').hidden"), false);
    page.has_no_console_error();
}

#[test]
fn a_reload_keeps_the_function_in_view() {
    let project = noises();
    let mut page = Page::of(&project);
    page.search("simplex");
    page.click("summary", "int simplex210()");
    page.visit(None);
    page.arrives_at("int simplex210()");
    assert_eq!(page.texts(".signature").len(), 80);
    page.has_no_console_error();
}

#[test]
fn enter_opens_the_best_match_and_names_it() {
    let mut page = Page::of(&project_with(OVERLOADS, ""));
    page.click("summary", "float both");
    assert_eq!(page.ask("location.hash"), "#both");
    page.search("count");
    assert_eq!(page.ask("location.hash"), "");
    page.press("Enter");
    page.arrives_at("float count(float3 v)");
    assert_eq!(page.ask("location.hash"), "#count");

    page.search("twice float2");
    page.press("ArrowDown");
    page.press("Enter");
    page.arrives_at("float2 maths::twice(float2 v)");
    assert_eq!(page.ask("location.hash"), "#maths::twice/2");
    page.press("Enter");
    assert_eq!(
        page.ask("[location.hash, document.activeElement.parentElement.open].join()"),
        ",false"
    );
    page.has_no_console_error();
}

#[test]
fn calls_lead_to_each_overload_that_is_called() {
    let mut page = Page::of(&project_with(OVERLOADS, ""));
    page.search("both");
    let links = page.texts("details[open] .links a");
    assert_eq!(links, ["maths::twice(float2 v)", "maths::twice(float3 v)"]);
    page.click(".links a", &links[1]);
    page.arrives_at("float3 maths::twice(float3 v)");

    page.ask("history.back()");
    page.wait_until("document.querySelectorAll('details').length === 1");
    page.has_no_console_error();
}

#[test]
fn a_link_reaches_its_function_or_says_that_there_is_none() {
    let project = project_with(OVERLOADS, "");
    let mut page = Page::of(&project);
    page.0.set_viewport(1280, 400).unwrap();
    for (address, signature) in [
        ("#maths_twice", "float maths::twice(float x)"),
        ("#maths%3A%3Atwice%2F3", "float3 maths::twice(float3 v)"),
        ("?q=both#maths::twice/2", "float2 maths::twice(float2 v)"),
        // The page has an element of this id too.
        ("#count", "float count(float3 v)"),
    ] {
        page.visit(Some(address));
        page.arrives_at(signature);
    }
    for (address, name) in [("#thrice", "“thrice”"), ("#100%<b>", "“100%<b>”")] {
        page.visit(Some(address));
        assert!(page.texts("#message:not([hidden])")[0].contains(name));
    }
    page.search("both");
    assert_eq!(page.texts("#message:not([hidden])"), [""; 0]);
    page.has_no_console_error();
}

const NOISE: &str = "\
float noise_hash(float x) { return frac(x * 0.1); }
float _noise(float x) { return x; }
float noise_smoothed_along_one_long_axis(float x) { return noise_hash(x); }
double wide(double x) { return x; }
";

#[test]
fn back_undoes_steps_and_keeps_the_reader_s_choices() {
    let manifest = "targets = ['glsl', 'wgsl']\nkeep-going = true\n\
        [[preview]]\ntitle = 'Ramp'\nglsl = 'noise_hash(position.x)'";
    let project = project_with(NOISE, manifest);
    let mut page = Page::of(&project);
    assert!(page.texts("#facts")[0].starts_with("3 of 4 functions translated"));
    let steps_back = "navigation.currentEntry.index";
    let start = page.ask(steps_back);

    // What is opened and closed again leaves no step behind.
    page.click("summary", "float _noise");
    page.click("summary", "float _noise");
    page.wait_until(&format!("{steps_back} === {start}"));
    page.click(".card", "Ramp");
    page.click("dialog button", "Close");
    page.wait_until(&format!("{steps_back} === {start}"));

    page.click(".card", "Ramp");
    page.ask("history.back()");
    page.wait_until("!document.querySelector('dialog').open");

    page.click("summary", "float _noise");
    page.click("summary", "float noise_smoothed");
    page.click("#targets button", "WGSL");
    assert!(page.texts("details[open] .signature").contains(&"float _noise(float x)".to_owned()));
    page.click(".row input", "");
    page.ask("history.back()");
    page.wait_until("location.hash === ''");
    assert_eq!(page.texts("[aria-pressed=true]"), ["WGSL"]);
    page.visit(None);
    assert_eq!(page.texts("[aria-pressed=true]"), ["WGSL"]);
    assert!(page.texts("#choice")[0].starts_with("1 chosen"));

    // The other two are helpers.
    let found = page.search("nois");
    assert_eq!(found[0], "float noise_smoothed_along_one_long_axis(float x)");

    page.0.set_viewport(360, 300).unwrap();
    page.ask("scrollTo(0, 1e6)");
    let switch = "document.getElementById('targets').getBoundingClientRect().top";
    assert_eq!(page.ask(&format!("scrollY > 100 && {switch} >= 0")), true);
    assert_eq!(page.ask("document.querySelector('.signature .call').getClientRects().length"), 1);
    page.has_no_console_error();
}
