//! A Unity shader in three.js, under Vite's development server.

use super::super::{App, Picture, Tab};

const OVERLAY: &str = "document.querySelector('vite-error-overlay')";
const BACKGROUND: [u8; 3] = [100, 0, 0];

/// What `Pane.shader` shows at a quarter of a second, where its texture has that much red.
fn pane(red: f64, gain: f64) -> [u8; 3] {
    // The sun's cosine is 3/5, and the ambient light is 1/5. In linear light, sRGB's 0.5 is 0.214.
    let light = [red * 0.8 * gain, 0.214 * 0.8 * gain, 0.25];
    let srgb = |light: f64| 1.055 * light.powf(1.0 / 2.4) - 0.055;
    [0, 1, 2].map(|at| ((255.0 * srgb(light[at]) + f64::from(BACKGROUND[at])) / 2.0).round() as u8)
}

fn draw(tab: &mut Tab) -> Picture {
    tab.ask("material.time = 0.25; draw()");
    tab.picture()
}

#[test]
fn a_unity_shader_draws_and_follows_its_files() {
    let app = App::with_plugin("xtask/tests/web/pane");
    assert!(app.read("main.js").lines().count() <= 20);
    let mut tab = app.serve();
    tab.wait_until("globalThis.draw");
    let picture = draw(&mut tab);
    picture.has([40, 32], pane(1.0, 1.0));
    picture.has([56, 32], pane(0.2, 1.0));
    picture.has([24, 32], BACKGROUND);

    // Left alone, the time is the page's clock.
    tab.ask("material.time = undefined; performance.now = () => 7250; draw()");
    tab.picture().has([40, 32], pane(1.0, 1.0));
    tab.ask("material.values._Cull = 1");
    draw(&mut tab).has([40, 32], BACKGROUND);
    tab.ask("Object.assign(material.values, { _Cull: 0, _Dim: 1 })");
    let [red, green, _] = pane(1.0, 0.25);
    draw(&mut tab).has([40, 32], [red, green, 35]);
    assert_eq!(
        tab.ask("material.depthTest = false; material.values._Dim = 0; material.depthTest"),
        false
    );
    let misspelt = tab.browser.evaluate("material.values._Colour = 1").unwrap_err().to_string();
    assert!(misspelt.contains("has no property \"_Colour\""), "{misspelt}");

    tab.ask("draw = undefined");
    app.edit("Shade.hlsl", "return 1;", "return 0.5;");
    tab.wait_until("globalThis.draw");
    draw(&mut tab).has([40, 32], pane(1.0, 0.5));

    app.edit("Shade.hlsl", "return 0.5;", "return gian;");
    tab.wait_until(OVERLAY);
    let place = tab.ask(&format!("{OVERLAY}.shadowRoot.querySelector('.file').textContent"));
    assert!(place.as_str().unwrap().contains("Shade.hlsl:2:"), "{place}");
    app.edit("Shade.hlsl", "return gian;", "return 0.75;");
    tab.wait_until(&format!("!{OVERLAY} && globalThis.draw"));
    draw(&mut tab).has([40, 32], pane(1.0, 0.75));

    app.type_check().exits(0);
    app.edit("main.js", "_MainTex", "_MainText");
    app.type_check().says("'_MainText' does not exist");
}
