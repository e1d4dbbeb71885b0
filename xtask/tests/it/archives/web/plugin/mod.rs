//! The npm package in `packages/web`, compiled, packed and installed as a user would get it.

mod bundlers;
mod examples;
mod libraries;
mod serving;

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

use super::{App, PINNED, Tab};
use crate::support::Outcome;

static PACKED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let app = App::new();
    app.copy_in("packages/web/src", "src");
    for file in ["package.json", "tsconfig.json", "README.md"] {
        std::fs::copy(crate::support::workspace().join("packages/web").join(file), app.path(file))
            .unwrap();
    }
    // This compiles it too, under `strict`.
    app.shell("npm pack");
    let archive = std::fs::read_dir(app.path("")).unwrap().map(|entry| entry.unwrap().path());
    std::fs::read(
        archive.into_iter().find(|path| path.extension() == Some("tgz".as_ref())).unwrap(),
    )
    .unwrap()
});

impl App {
    /// npm itself would fetch the package's dependencies, which are among the pinned ones.
    pub fn install_plugin(&self) {
        let unpacked = flate2::read::GzDecoder::new(&PACKED[..]);
        tar::Archive::new(unpacked).unpack(self.path("node_modules")).unwrap();
        std::fs::rename(self.path("node_modules/package"), self.path("node_modules/shaderport"))
            .unwrap();
    }

    /// A Vite project that uses the plugin, with a copy of a folder of the workspace.
    pub fn with_plugin(folder: &str) -> App {
        let app = App::new();
        app.install_plugin();
        app.copy_in(folder, "");
        for file in ["vite.config.js", "tsconfig.json"] {
            let text = std::fs::read_to_string(
                crate::support::workspace().join("examples/three").join(file),
            );
            app.write(file, text.unwrap().replace("[\"src\"]", "[\"**/*.js\", \"**/*.ts\"], \"exclude\": [\"dist\", \"node_modules\", \"script.js\", \"vite.config.js\"]"));
        }
        app
    }

    /// Node.js, or a program of a pinned package, with `shaderport` on the PATH.
    pub(super) fn program(&self, name: &str) -> Command {
        let own = Path::new(env!("CARGO_BIN_EXE_shaderport")).parent().unwrap();
        let path = std::env::var_os("PATH").unwrap();
        let folders = [own.to_owned(), PINNED.join("node_modules/.bin")];
        let path =
            std::env::join_paths(folders.into_iter().chain(std::env::split_paths(&path))).unwrap();
        let mut command = Command::new(which::which_in(name, Some(&path), ".").unwrap());
        command
            .env("PATH", path)
            .env("SHADERPORT_CACHE", self.path(".cache"))
            .current_dir(self.path(""));
        command
    }

    fn type_check(&self) -> Outcome {
        Outcome::of(&mut self.program("tsc"))
    }

    /// Builds the page whose script is that file, and runs it.
    #[track_caller]
    fn show(&self, script: &str) -> Tab {
        self.open(&self.build(&format!("import './{script}';")))
    }
}

#[test]
fn publint_accepts_the_package() {
    let app = App::new();
    app.write("packed.tgz", &*PACKED);
    Outcome::of(app.program("publint").args(["run", "packed.tgz", "--strict"]))
        .exits(0)
        .says("All good");
}
