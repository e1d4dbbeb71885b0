//! The examples of the README, the guides and the page on archives, done in order as a reader would do them.

use regex_lite::Regex;

use super::{App, PINNED, Tab};
use crate::support::evaluate::EvaluateWgsl;
use crate::support::workspace;

/// Follows one page in a new folder.
struct Follower {
    app: App,
    /// What the commands of the latest block printed.
    printed: String,
    tab: Option<Tab>,
    checks: usize,
}

impl Follower {
    /// Returns how many results it checked.
    fn follow(app: App, page: &str) -> usize {
        let mut follower = Follower { app, printed: String::new(), tab: None, checks: 0 };
        let text = std::fs::read_to_string(workspace().join(page)).unwrap();
        let (mut heading, mut pieces) = ("", text.split("```"));
        while let (Some(prose), Some(block)) = (pieces.next(), pieces.next()) {
            let latest = prose.lines().rfind(|line| line.starts_with('#'));
            heading = latest.map_or(heading, |line| line.trim_start_matches(['#', ' ']));
            let (language, code) = block.split_once('\n').unwrap();
            follower.take(heading, language, code);
        }
        if let Some(mut tab) = follower.tab {
            tab.ask("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))");
            assert!(tab.picture().colours() > 100, "the picture of {page} is nearly flat");
            follower.checks += 1;
        }
        follower.checks
    }

    fn take(&mut self, heading: &str, language: &str, code: &str) {
        // A first line such as `// wave.hlsl` names the file that the block is.
        let named = Regex::new(r"^(?://|#|<!--) (\S+\.\w+)(?: -->)?\n").unwrap().captures(code);
        match (language, named.as_ref().map(|found| (&found[1], &code[found[0].len()..]))) {
            ("sh", _) => {
                self.printed.clear();
                code.lines().for_each(|line| self.run(line));
            }
            ("text", _) => {
                for line in code.lines() {
                    assert!(self.printed.contains(line), "{line:?} is not in:\n{}", self.printed);
                }
                self.checks += 1;
            }
            ("page", _) => {
                assert_eq!(self.tab.take().unwrap().text(), code.trim());
                self.checks += 1;
            }
            // What lies in a folder is output, which the page only quotes.
            (_, Some((file, quoted))) if file.contains('/') => {
                let written = self.app.read(file);
                assert!(written.contains(quoted), "{file} is:\n{written}");
                self.checks += 1;
            }
            ("html", Some((file, _))) if code.contains("fetch(") => {
                self.app.write(file, code);
                self.tab = Some(self.app.serve());
            }
            (_, Some((file, _))) => self.app.write(file, code),
            ("js", None) => {
                check_program(heading, &mut self.app.open(&self.app.build(code)));
                self.checks += 1;
            }
            // A test of the page draws such a preview.
            ("toml", None) if heading == "Previews" => {}
            _ => panic!("the {language} block under {heading:?} is not used"),
        }
    }

    fn run(&mut self, line: &str) {
        let (line, remark) = line.split_once('#').unwrap_or((line, ""));
        match &line.split_whitespace().collect::<Vec<_>>()[..] {
            // That is the command which is running this test.
            ["cargo", "xtask", "ci", ..] => {}
            ["cargo", "xtask", arguments @ ..] => {
                let outcome = crate::support::Outcome::of(
                    self.app.command(arguments).current_dir(workspace()),
                );
                outcome.exits(0);
            }
            ["shaderport", arguments @ ..] => {
                self.printed +=
                    &self.app.run(arguments).exits(i32::from(remark.trim() == "fails")).said;
            }
            // The folder has the plugin already, and lies within one that has the pinned packages.
            ["npm", "install", packages @ .., plugin] if plugin.starts_with("./shaderport-") => {
                let manifest: serde_json::Value =
                    serde_json::from_str(&self.app.read("node_modules/shaderport/package.json"))
                        .unwrap();
                assert_eq!(manifest["version"], env!("CARGO_PKG_VERSION"));
                assert_eq!(*plugin, format!("./shaderport-{}.tgz", env!("CARGO_PKG_VERSION")));
                assert!(
                    packages.iter().all(|name| PINNED.join("node_modules").join(name).exists())
                );
            }
            ["npx", "vite"] => {
                self.tab = Some(self.app.open(&self.app.build(&self.app.read("main.js"))))
            }
            _ => self.app.shell(line),
        }
    }
}

/// What the program under each heading of the page on archives must do.
fn check_program(heading: &str, tab: &mut Tab) {
    match heading {
        "Whole parts" | "Single functions" | "vite-plugin-glsl" => {
            assert!(tab.picture().colours() > 100, "the picture of {heading:?} is nearly flat");
        }
        "WebGPU" => assert_eq!(tab.text(), "4,1.5"),
        "WESL" => {
            let (linked, mut gpu) = (tab.text(), crate::support::gpu());
            let value = gpu.evaluate(&linked, "", "vec4f(cultmath_snap(4.5, 2.0))", &[]).unwrap();
            assert_eq!(value, Ok([4.0; 4]));
        }
        _ => panic!("nothing checks the program under {heading:?}"),
    }
}

#[test]
fn the_page_on_archives_works() {
    let app = App::new();
    app.copy_in("packages/cultmath", "packages/cultmath");
    assert_eq!(Follower::follow(app, "docs/reference/consumers.md"), 5);
}

#[test]
fn the_readme_works() {
    assert_eq!(Follower::follow(App::new(), "README.md"), 2);
}

#[test]
fn every_guide_works() {
    for guide in std::fs::read_dir(workspace().join("docs/guides")).unwrap() {
        let page = format!("docs/guides/{}", guide.unwrap().file_name().display());
        let app = App::new();
        app.install_plugin();
        assert!(Follower::follow(app, &page) > 0, "{page} ends in no result");
    }
}
