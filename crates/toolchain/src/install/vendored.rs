//! A C++ program whose source a crate carries, fetched by cargo and compiled with no build system.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use serde::Deserialize;
use xshell::cmd;

use super::compiler::CppCompiler;
use super::{InstallError, Job, check_hash, cores, need, open_tar_gz};
use crate::variable;

/// The files that are unpacked. The rest of a crate, such as thousands of test shaders, is not.
const SOURCE_ENDINGS: [&str; 6] = ["cpp", "h", "hpp", "hpp11", "inc", "inl"];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    name: String,
    /// The crate's version.
    release: String,
    sha256: String,
    /// The folder of the source within the crate. The other paths start from there.
    folder: PathBuf,
    /// Further folders on the include path.
    #[serde(default)]
    subfolders: Vec<PathBuf>,
    #[serde(default)]
    defines: Vec<String>,
    /// The year of the C++ standard, if it is not 14.
    standard: Option<u32>,
    /// Our own `main`, for a library that has no command line.
    main: Option<OwnMain>,
    /// The text of each file that the program's own build system would generate.
    #[serde(default)]
    generated: BTreeMap<PathBuf, String>,
    /// Each entry is a file, or several that are compiled as one. `folder/*` is every `.cpp` file
    /// there that no entry names.
    optimised: Vec<String>,
    #[serde(default)]
    unoptimised: Vec<String>,
}

/// A file of the folder `mains`.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct OwnMain {
    name: String,
    text: String,
}

impl TryFrom<String> for OwnMain {
    type Error = String;

    fn try_from(name: String) -> Result<OwnMain, String> {
        let text = match name.as_str() {
            "dxil-to-spirv.cpp" => include_str!("../../mains/dxil-to-spirv.cpp"),
            "spirv-cross.cpp" => include_str!("../../mains/spirv-cross.cpp"),
            "spirv-tools.cpp" => include_str!("../../mains/spirv-tools.cpp"),
            _ => return Err(format!("shaderport has no `{name}`")),
        };
        Ok(OwnMain { name, text: text.to_owned() })
    }
}

/// One run of the compiler.
struct CompileUnit {
    /// The stem of the unit's `.cpp` and `.obj` files.
    name: String,
    sources: Vec<String>,
    is_optimised: bool,
}

pub const CLIENT: &[&str] = &["cargo"];

impl Recipe {
    pub fn identity(&self) -> String {
        format!("{}{}", self.sha256, self.main.as_ref().map_or("", |main| &main.text))
    }

    pub fn install(&self, job: &Job) -> Result<(), InstallError> {
        let stem = format!("{}-{}", self.name, self.release);
        let file = self.fetch(job, &stem)?;
        for entry in open_tar_gz(&file)?.entries()? {
            let mut entry = entry?;
            let ending = entry.path()?.extension().unwrap_or_default().to_owned();
            if SOURCE_ENDINGS.iter().any(|it| ending == *it) {
                entry.unpack_in(job.work)?;
            }
        }
        let (shell, source) = (job.shell()?, Path::new(&stem).join(&self.folder));
        if let Some(OwnMain { name, text }) = &self.main {
            shell.write_file(source.join(name), text)?;
        }
        for (path, text) in &self.generated {
            shell.write_file(source.join(path), text)?;
        }
        self.build(job, &source)
    }

    /// Has cargo download the crate, and finds the file that it saved.
    fn fetch(&self, job: &Job, stem: &str) -> Result<PathBuf, InstallError> {
        let (shell, cargo) = (job.shell()?, need(CLIENT)?);
        let (name, version) = (&self.name, self.release.split('+').next().unwrap_or_default());
        let manifest = format!(
            "[workspace]\n[package]\nname = 'fetch'\nedition = '2021'\n[lib]\npath = 'lib.rs'\n\
             [dependencies]\n{name} = {{ version = '={version}', default-features = false }}\n"
        );
        shell.write_file("Cargo.toml", manifest)?;
        if job.has_fallback {
            shell.set_var("CARGO_HTTP_TIMEOUT", "10");
            shell.set_var("CARGO_NET_RETRY", "0");
        }
        let what = format!("the crate {name} {version}");
        job.fetch(&what, cmd!(shell, "{cargo} fetch --quiet"))?;

        let default_home = || std::env::home_dir().unwrap_or_default().join(".cargo");
        let home = variable("CARGO_HOME").map_or_else(default_home, PathBuf::from);
        let file = super::file_named(&home.join("registry/cache"), &format!("{stem}.crate"));
        let file = file.ok_or_else(|| {
            InstallError::Unavailable(format!("cargo did not save {what} in {}", home.display()))
        })?;
        check_hash(&file, &what, &self.sha256)?;
        Ok(file)
    }

    /// Lists the units to compile. Optimised ones come first, so that the linker keeps their copies
    /// of inline functions.
    fn units(&self, source: &Path) -> Result<Vec<CompileUnit>, InstallError> {
        let entries = || self.optimised.iter().chain(&self.unoptimised);
        let named: Vec<&str> = entries().flat_map(|entry| entry.split_whitespace()).collect();
        let mut units = Vec::new();
        for (number, entry) in entries().enumerate() {
            let mut sources = Vec::new();
            for word in entry.split_whitespace() {
                let Some(folder) = word.strip_suffix('*') else {
                    sources.push(word.to_owned());
                    continue;
                };
                let files = fs::read_dir(source.join(folder))?.flatten();
                let mut found: Vec<String> =
                    files.map(|file| format!("{folder}{}", file.file_name().display())).collect();
                found.retain(|file| file.ends_with(".cpp") && !named.contains(&file.as_str()));
                found.sort();
                sources.extend(found);
            }
            let is_optimised = number < self.optimised.len();
            units.push(CompileUnit { name: format!("unit{number}"), sources, is_optimised });
        }
        Ok(units)
    }

    /// Compiles and links the program. `source` is a path from the job's folder.
    fn build(&self, job: &Job, source: &Path) -> Result<(), InstallError> {
        let (compiler, units) = (CppCompiler::find()?, self.units(&job.work.join(source))?);
        let run = |what: &str, mut command: Command| {
            command.current_dir(job.work).env("TMPDIR", job.work);
            job.build(what, command)
        };
        let mut flags = vec![format!("-I{}", source.display())];
        flags.extend(self.subfolders.iter().map(|it| format!("-I{}", source.join(it).display())));
        flags.extend(self.defines.iter().map(|name| format!("-D{name}")));

        let activity = "compiling it, which takes a few minutes";
        let bar = job.settings.loudness.show(activity, Some(units.len()));
        let compile = |CompileUnit { name, sources, is_optimised }: &CompileUnit| -> Result<(), InstallError> {
            let text: String =
                sources.iter().map(|file| format!("#include \"{file}\"\n")).collect();
            fs::write(job.work.join(format!("{name}.cpp")), text)?;
            let mut command = compiler.compile(name, self.standard.unwrap_or(14), *is_optimised);
            command.args(&flags);
            run(&format!("compiling {}", sources.first().unwrap_or(name)), command)?;
            bar.inc(1);
            Ok(())
        };
        let waiting = Mutex::new(units.iter());
        let next = || waiting.lock().expect("taking the next cannot panic").next();
        std::thread::scope(|scope| {
            let worker = || std::iter::from_fn(next).try_for_each(compile);
            let workers: Vec<_> = (0..cores()).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })?;

        let names: Vec<String> = units.into_iter().map(|unit| unit.name).collect();
        let program = job.work.join(job.tool.file_name());
        run("linking", compiler.link(&names, &program))?;
        fs::create_dir(job.into)?;
        // One program serves as each tool of its package.
        for tool in job.tool.siblings() {
            fs::copy(&program, job.into.join(tool.file_name()))?;
        }
        Ok(())
    }
}
