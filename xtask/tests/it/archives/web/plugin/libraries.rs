//! Function libraries with uniforms, in three.js's own materials, in TSL and in plain WebGL.

use super::App;

/// What `paint()` gives with the initialisers of `paint.hlsl`.
const PAINT: [u8; 3] = [64, 32, 128];

#[test]
fn a_library_needs_no_flag_and_starts_at_its_initialisers() {
    let app = App::with_plugin("xtask/tests/web/libraries");
    app.show("plain.js").picture().has([9, 9], PAINT);

    let mut tab = app.show("built-in.js");
    // The vertex stage moves the square from the middle to the right.
    tab.picture().has([56, 32], PAINT);
    tab.picture().has([24, 32], [0; 3]);
    tab.ask("values.opacity = 1; draw()");
    tab.picture().has([56, 32], [255, 32, 128]);

    // A colour stays linear, as the material's own are.
    tab.ask("values.tint = new Color(0.5, 1, 1); draw()");
    tab.picture().has([56, 32], [128, 32, 128]);

    let computed = app.show("tsl.js").text();
    assert_eq!(computed, "0.25,0.125,0.5,0,0.25,0,0.25,0.25 2,0.125,0.5,0,2,0,2,2");

    app.type_check().exits(0);
    app.edit("tsl.js", "functions.look", "functions.lock");
    app.type_check().says("'lock' does not exist");
}
