//! `site`, with the page in Chromium.

use serde_json::{Value, json};
use webgl::{Browser, Expression, Gl};

use crate::support::Project;

struct Page(Browser);

impl Page {
    fn of(project: &Project) -> Page {
        project.run(&["site"]).exits(0);
        let mut browser = Browser::launch().unwrap();
        browser.set_viewport(1280, 900).unwrap();
        // A paused page draws each preview once, so it leaves the cores to the test.
        let still =
            json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] });
        browser.call("Emulation.setEmulatedMedia", still).unwrap();
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })).unwrap();
        browser.open(&project.path("target/site/index.html")).unwrap();
        Page(browser)
    }

    #[track_caller]
    fn ask(&mut self, script: &str) -> Value {
        self.0.evaluate(script).unwrap()
    }

    /// Waits until the expression is true, and fails at the browser's time limit.
    #[track_caller]
    fn wait_until(&mut self, condition: &str) {
        self.ask(&format!(
            "(async () => {{ while (!({condition})) await new Promise((go) => setTimeout(go, 20)); }})()"
        ));
    }

    fn texts(&mut self, selector: &str) -> Vec<String> {
        let script =
            format!("[...document.querySelectorAll({selector:?})].map((e) => e.textContent)");
        serde_json::from_value(self.ask(&script)).unwrap()
    }

    fn press(&mut self, key: &str) {
        let text = match key {
            "Enter" => "\r",
            "/" => "/",
            _ => "",
        };
        let code = if key == "Tab" { 9 } else { 0 };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.0.call("Input.dispatchKeyEvent", event).unwrap();
        }
    }

    /// Searches from the keyboard, and gives the signatures that the page then lists.
    fn search(&mut self, query: &str) -> Vec<String> {
        self.ask("document.activeElement.blur()");
        self.press("/");
        self.0.call("Input.insertText", json!({ "text": query })).unwrap();
        self.texts(".signature")
    }

    /// The colours of a preview, as "r,g,b,a", once it has been scrolled to and drawn.
    fn colours(&mut self, index: usize) -> Vec<String> {
        let canvas = format!("document.querySelectorAll('.card')[{index}].firstChild");
        self.ask(&format!("{canvas}.scrollIntoView()"));
        self.wait_until(&format!("{canvas}.width !== 1"));
        let colours = self.ask(&format!(
            "((canvas) => {{
                const {{ data }} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
                const pixels = [...new Set(new Uint32Array(data.buffer))];
                return pixels.map((pixel) => new Uint8Array(Uint32Array.of(pixel).buffer).join());
            }})({canvas})"
        ));
        serde_json::from_value(colours).unwrap()
    }

    #[track_caller]
    fn has_no_console_error(&mut self) {
        assert_eq!(self.0.console_errors().unwrap(), [""; 0]);
    }
}

fn project_with(hlsl: &str, more_manifest: &str) -> Project {
    let project = Project::with_library(hlsl);
    project.write("shaderport.toml", format!("name = 'lib'\nentry = 'lib.hlsl'\n{more_manifest}"));
    project
}

const SHAPES: &str = "\
static const float UNIT = 0.25;
struct Box { float side; };
float unrelated(float x) { return -x; }
// Scales an area to the grid.
float scaled(float x) { return x * UNIT; }
float area(float side) { Box box = { side }; return scaled(box.side * box.side); }
";

#[test]
fn the_example_package_s_page_draws_and_searches() {
    let project = Project::copy_of("packages/cultmath");
    let mut page = Page::of(&project);
    let titles = page.texts(".card");
    assert!(titles.len() >= 8, "{titles:?}");
    for (index, title) in titles.iter().enumerate() {
        assert!(page.colours(index).len() > 100, "{title} is nearly flat");
    }
    assert_eq!(page.search("CURL_noise"), ["float2 cultmath_curl_noise(float2 p)"]);
    let panes = page.texts("details[open] pre");
    assert!(panes[0].contains("float2(field.y, -field.x)"), "{panes:?}");
    assert!(panes[1].contains("vec2(field.y, -field.x)"), "{panes:?}");

    page.0.set_viewport(360, 700).unwrap();
    assert_eq!(page.ask("document.documentElement.scrollWidth <= innerWidth"), true);
    page.has_no_console_error();
}

#[test]
fn the_keyboard_finds_a_function_and_copies_all_that_it_needs() {
    let project = project_with(SHAPES, "license = 'Zlib'");
    let mut page = Page::of(&project);
    assert_eq!(page.search("no such thing"), [""; 0]);
    assert_eq!(page.search("grid scales"), ["float scaled(float x)"]);
    assert_eq!(page.search("area"), ["float area(float side)", "float scaled(float x)"]);

    let permission = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
    page.0.call("Browser.grantPermissions", permission).unwrap();
    for key in ["ArrowDown", "Tab", "Enter"] {
        page.press(key);
    }
    page.wait_until("document.activeElement.textContent === 'Copied'");
    let copied = page.ask("navigator.clipboard.readText()");
    let copied = copied.as_str().unwrap();
    assert!(copied.starts_with("// From lib, licensed Zlib.\n"), "{copied}");
    assert!(!copied.contains("unrelated"), "{copied}");
    let area = Expression { glsl: "area(6.0)", ..Expression::default() };
    assert_eq!(Gl::start().unwrap().evaluate(copied, area).unwrap().unwrap()[0], 9.0);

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
fn more_previews_draw_than_a_browser_has_contexts() {
    let preview = |n| {
        format!(
            "[[preview]]\ntitle = 'p'\nsetup = 'Box box = Box(4.0 * UNIT);'\n\
             glsl = 'vec3({n}.0 / 255.0, scaled(4.0 * step(0.0, position.x)), box.side + time)'\n"
        )
    };
    let project = project_with(SHAPES, &(0..40).map(preview).collect::<String>());
    let mut page = Page::of(&project);
    assert_eq!(page.colours(0), ["0,0,255,255", "0,255,255,255"]);
    let last_is_drawn = page.ask("document.querySelector('.card:last-child canvas').width > 1");
    assert_eq!(last_is_drawn, false, "it is out of view");
    for n in 1..40 {
        assert_eq!(page.colours(n), [format!("{n},0,255,255"), format!("{n},255,255,255")]);
    }
    page.has_no_console_error();
}

#[test]
fn a_preview_moves_once_it_plays() {
    let project = project_with(SHAPES, "[[preview]]\ntitle = 'p'\nglsl = 'step(0.05, time)'");
    let mut page = Page::of(&project);
    assert_eq!(page.colours(0), ["0,0,0,255"]);
    page.ask("document.getElementById('pause').click(); document.querySelector('.card').click()");
    page.wait_until(
        "document.querySelector('dialog canvas').getContext('2d').getImageData(0, 0, 1, 1).data[0] === 255",
    );
    assert_eq!(page.texts("dialog pre"), ["step(0.05, time)"]);
    page.has_no_console_error();
}

#[test]
fn markup_stays_text() {
    let markup = "<!-- <script></script></title><img src=x onerror=alert(1)> &amp; ${x} `\"\\ é";
    let name = "<i>&amp;\"<!--";
    let project =
        Project::with_library(&format!("// {markup}\nfloat f(float x) {{ return x; }}\n"));
    let (text, quoted_name) = (Value::from(markup), Value::from(name));
    let commented = Value::from(format!("f(position.x) // {markup}"));
    project.write(
        "shaderport.toml",
        format!(
            "name = {quoted_name}\nentry = 'lib.hlsl'\nversion = {text}\ndescription = {text}\n\
             [[preview]]\ntitle = {text}\nglsl = {commented}"
        ),
    );
    let mut page = Page::of(&project);
    assert_eq!(page.texts("title, #name"), [name; 2]);
    assert_eq!(page.texts("#version, #description, .card, .comment"), [markup; 4]);
    page.ask("document.querySelector('.card').click()");
    assert!(page.texts("dialog pre")[0].ends_with(markup));
    page.ask("document.querySelector('dialog').close()");
    assert_eq!(page.texts("img, i"), [""; 0]);
    assert!(page.colours(0).len() > 1);
    page.has_no_console_error();
}

#[test]
fn a_skipped_function_shows_its_reason() {
    let hlsl = format!("float summed(float x) {{ return WaveActiveSum(x); }}\n{SHAPES}");
    let mut page = Page::of(&project_with(&hlsl, "keep-going = true"));
    assert_eq!(page.texts("summary .badge"), ["skipped"]);
    assert!(page.texts(".reason")[0].contains("WaveActiveSum"));
    page.has_no_console_error();
}

#[test]
fn verdicts_show_until_the_library_changes() {
    let project = project_with(SHAPES, "");
    project.run(&["verify"]).exits(0);
    assert_eq!(Page::of(&project).texts("summary .badge"), ["exact"; 3]);
    project.edit("lib.hlsl", "0.25", "0.5");
    let mut page = Page::of(&project);
    assert_eq!((page.texts("summary").len(), page.texts(".badge").len()), (3, 0));
}

#[test]
fn every_preview_that_does_not_compile_is_named() {
    let project = project_with(
        SHAPES,
        "preview = [
            { title = 'Typo', glsl = 'aera(time)' },
            { title = 'Fine', glsl = 'area(time)' },
            { title = 'Flat', glsl = 'position' },
        ]",
    );
    project.write("out/index.html", "earlier");
    project
        .run(&["site", "out"])
        .exits(1)
        .says("preview \"Typo\" does not compile:\n  line 1: 'aera'")
        .says("preview \"Flat\" does not compile:\n  its `glsl` must be a float, a vec3 or a vec4")
        .never_says("Fine");
    assert_eq!(project.read("out/index.html"), "earlier");
}
