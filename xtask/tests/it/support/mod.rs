//! A scratch folder in which to run the binary, and browsers in which to run what it writes.

pub mod evaluate;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use runners::gpu::Gpu;
use runners::{Gl, Lease, Runners};

static RUNNERS: LazyLock<Runners> =
    LazyLock::new(|| Runners::new(env!("CARGO_BIN_EXE_shaderport")));

/// A WebGL 2 context in a browser that the tests share.
pub fn gl() -> Lease<'static, Gl> {
    RUNNERS.gl().unwrap()
}

/// A WebGPU device in a browser that the tests share.
pub fn gpu() -> Lease<'static, Gpu> {
    RUNNERS.gpu().unwrap()
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Project {
    folder: tempfile::TempDir,
    /// The build cache, from the folder.
    cache: PathBuf,
}

impl Project {
    pub fn new() -> Project {
        Project { folder: tempfile::tempdir().unwrap(), cache: ".cache".into() }
    }

    pub fn inside(parent: &Path) -> Project {
        Project { folder: tempfile::tempdir_in(parent).unwrap(), cache: ".cache".into() }
    }

    /// A project with `lib.hlsl`.
    pub fn with_library(hlsl: &str) -> Project {
        let project = Project::new();
        project.write("lib.hlsl", hlsl);
        project
    }

    /// A copy of a folder of the workspace.
    pub fn copy_of(folder: &str) -> Project {
        let project = Project::new();
        project.copy_in(folder, "");
        project
    }

    /// A copy of the example package. All such copies share one cache, so its shards are compiled once.
    pub fn example() -> Project {
        let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("example-cache");
        Project { cache, ..Project::copy_of("packages/cultmath") }
    }

    /// Copies a folder of the workspace to a place in the project.
    pub fn copy_in(&self, folder: &str, place: &str) {
        fn copy(from: &Path, to: &Path) {
            std::fs::create_dir_all(to).unwrap();
            for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
                if entry.path().is_dir() {
                    copy(&entry.path(), &to.join(entry.file_name()));
                } else {
                    std::fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
                }
            }
        }
        copy(&workspace().join(folder), &self.path(place));
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Replaces text that must be there.
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{name} lacks {from:?}:\n{text}");
        self.write(name, text.replace(from, to));
    }

    /// The binary, set to run here with the project's build cache.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderport"));
        command
            .args(args)
            .current_dir(self.folder.path())
            .env("SHADERPORT_CACHE", self.folder.path().join(&self.cache));
        command
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    /// Standard output, then standard error.
    pub said: String,
}

impl Outcome {
    pub fn of(command: &mut Command) -> Outcome {
        let output = command.output().unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        let said = format!("{stdout}{}", String::from_utf8_lossy(&output.stderr));
        Outcome { status: output.status.code(), stdout, said }
    }

    /// What it said, without the lines of source that it quotes.
    pub fn own_words(&self) -> String {
        let is_quoted = |line: &str| {
            line.split_once(" |")
                .is_some_and(|(number, _)| number.trim_start().parse::<u32>().is_ok())
        };
        self.said.split_inclusive('\n').filter(|line| !is_quoted(line)).collect()
    }

    #[track_caller]
    pub fn exits(self, status: i32) -> Outcome {
        assert_eq!(self.status, Some(status), "it said:\n{}", self.said);
        self
    }

    /// A diagnostic's quotation of the source does not count: any refusal would have that.
    #[track_caller]
    pub fn says(self, text: &str) -> Outcome {
        assert!(self.own_words().contains(text), "{text:?} is not in:\n{}", self.said);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Outcome {
        assert!(!self.said.contains(text), "{text:?} is in:\n{}", self.said);
        self
    }
}
