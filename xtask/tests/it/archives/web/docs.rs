//! Every example in `docs/consumers.md`, done in order as a reader would do it.

use super::{App, Tab};
use crate::support::{self, workspace};

/// What the program under each heading must do.
fn check(heading: &str, tab: &mut Tab) {
    match heading {
        "Plain WebGL 2"
        | "Single functions"
        | "vite-plugin-glsl"
        | "A ShaderMaterial"
        | "A built-in material" => {
            assert!(tab.picture().colours() > 100, "the picture of {heading:?} is nearly flat");
        }
        "WebGPU" => assert_eq!(tab.text(), "4,1.5"),
        "three.js's wgslFn" => assert_eq!(tab.text(), "0,0,2,4"),
        "WESL" => {
            let (linked, mut gpu) = (tab.text(), support::gpu());
            let value = gpu.evaluate(&linked, "", "vec4f(cultmath_snap(4.5, 2.0))", &[]).unwrap();
            assert_eq!(value, Ok([4.0; 4]));
        }
        _ => panic!("nothing checks the program under {heading:?}"),
    }
}

#[test]
fn every_example_works() {
    let page = std::fs::read_to_string(workspace().join("docs/consumers.md")).unwrap();
    let app = App::new();
    app.copy_in("packages/cultmath", "packages/cultmath");
    let (mut heading, mut programs) = ("", 0);
    let mut pieces = page.split("```");
    while let (Some(prose), Some(block)) = (pieces.next(), pieces.next()) {
        let latest = prose.lines().rfind(|line| line.starts_with('#'));
        heading = latest.map_or(heading, |line| line.trim_start_matches(['#', ' ']));
        let (language, code) = block.split_once('\n').unwrap();
        // A first line such as `// wave.hlsl` names the file that the block is.
        let file = code.lines().next().and_then(|line| line.strip_prefix("// "));
        match (language, file) {
            ("sh", _) => code.lines().for_each(|line| app.shell(line)),
            ("toml", _) => {}
            (_, Some(file)) => app.write(file, code),
            ("js", None) => {
                check(heading, &mut app.open(&app.build(code)));
                programs += 1;
            }
            _ => panic!("the {language} block under {heading:?} is not used"),
        }
    }
    assert!(programs >= 4, "only {programs} programs ran");
}
