//! `site`, with the page in Chromium.

mod address;
mod getting;
mod list;
mod previews;
mod programs;

use runners::Browser;
use serde_json::{Value, json};

use crate::inspect::InspectPage;
use crate::support::evaluate::{EvaluateGlsl, Expression};
use crate::support::{self, Project};

struct Page(Browser);

impl Page {
    fn of(project: &Project) -> Page {
        project.run(&["site"]).exits(0);
        Page::open(project)
    }

    fn open(project: &Project) -> Page {
        let mut browser = Browser::launch().unwrap();
        browser.set_viewport(1280, 900).unwrap();
        // A paused page draws each preview once, so it leaves the cores to the test.
        let still =
            json!({ "features": [{ "name": "prefers-reduced-motion", "value": "reduce" }] });
        browser.call("Emulation.setEmulatedMedia", still).unwrap();
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })).unwrap();
        let clipboard = json!({ "permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"] });
        browser.call("Browser.grantPermissions", clipboard).unwrap();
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

    /// Clicks with the mouse on the first element that matches and whose text starts so.
    fn click(&mut self, selector: &str, text: &str) {
        let middle = self.ask(&format!(
            "(async () => {{
                const found = [...document.querySelectorAll({selector:?})].find((e) => e.textContent.startsWith({text:?}));
                found.scrollIntoView({{ block: 'center' }});
                for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
                const {{ x, y, width, height }} = found.getClientRects()[0];
                return [x + width / 2, y + height / 2];
            }})()"
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({ "type": kind, "x": middle[0], "y": middle[1], "button": "left", "clickCount": 1 });
            self.0.call("Input.dispatchMouseEvent", event).unwrap();
        }
    }

    /// Loads the page afresh, with this query and fragment. None reloads it.
    fn visit(&mut self, address: Option<&str>) {
        let url = self.ask("globalThis.isOld = true; location.origin + location.pathname");
        if let Some(address) = address {
            self.0.call("Page.navigate", json!({ "url": "about:blank" })).unwrap();
            let url = format!("{}{address}", url.as_str().unwrap());
            self.0.call("Page.navigate", json!({ "url": url })).unwrap();
        } else {
            self.0.call("Page.reload", json!({})).unwrap();
        }
        // A question fails while the document is being replaced.
        let is_ready =
            "!globalThis.isOld && document.title !== '' && document.readyState === 'complete'";
        let mut answers = (0..6000).map(|_| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.0.evaluate(is_ready)
        });
        assert!(answers.any(|answer| answer.is_ok_and(|ready| ready == true)), "it did not load");
    }

    /// Waits until the row with this signature is open, has the focus and is in view.
    #[track_caller]
    fn arrives_at(&mut self, signature: &str) {
        self.wait_until(&format!(
            "document.activeElement.querySelector(':scope > .signature')?.textContent === {signature:?}"
        ));
        let is_shown = self.ask(
            "(async () => {
                for (const _ of [1, 2, 3, 4]) await new Promise(requestAnimationFrame);
                const { top, bottom } = document.activeElement.getBoundingClientRect();
                return document.activeElement.parentElement.open && top >= 0 && bottom <= innerHeight;
            })()",
        );
        assert_eq!(is_shown, true, "{signature} is closed or out of view");
    }

    /// Clicks a button, and gives the text of the file that the browser then saves.
    fn download(&mut self, project: &Project, button: &str, file: &str) -> String {
        let saved = project.path("downloads").join(file);
        let behaviour = json!({ "behavior": "allow", "downloadPath": project.path("downloads") });
        self.0.call("Browser.setDownloadBehavior", behaviour).unwrap();
        self.click("button", button);
        for _ in 0..6000 {
            match std::fs::read_to_string(&saved) {
                Ok(text) if !text.is_empty() => return text,
                _ => std::thread::sleep(std::time::Duration::from_millis(20)),
            }
        }
        panic!("the browser saved no {file}");
    }

    /// Waits for the clipboard to hold something, and gives that.
    fn copied(&mut self) -> String {
        self.wait_until("await navigator.clipboard.readText()");
        self.ask("navigator.clipboard.readText()").as_str().unwrap().to_owned()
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

fn value_of(library: &str, glsl: &str) -> f32 {
    let expression = Expression { glsl, ..Expression::default() };
    support::gl().evaluate(library, expression).unwrap().unwrap()[0]
}

const SHAPES: &str = "\
static const float UNIT = 0.25;
struct Box { float side; };
float unrelated(float x) { return -x; }
// Scales an area to the grid.
float scaled(float x) { return x * UNIT; }
float area(float side) { Box box = { side }; return scaled(box.side * box.side); }
";

const OVERLOADS: &str = "\
namespace maths {
// Doubles each component.
float twice(float x) { return 2.0 * x; }
float2 twice(float2 v) { return 2.0 * v; }
float3 twice(float3 v) { return 2.0 * v; }
}
float both(float3 v) { return maths::twice(v).x + maths::twice(v.xy).y; }
float count(float3 v) { return maths::twice(v).z; }
";

#[test]
fn the_example_package_s_page_draws_and_searches() {
    let project = Project::example();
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
