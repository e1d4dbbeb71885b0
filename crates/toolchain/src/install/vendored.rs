//! A C++ program whose source a crate carries, fetched by cargo and compiled with no build system.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use xshell::cmd;

use super::{Failure, Job, check_hash, cores, need, need_cpp_compiler, open_tar_gz};
use crate::settings::variable;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    name: String,
    /// The crate's version.
    release: String,
    sha256: String,
    /// Where the source is in the crate.
    folder: PathBuf,
    /// Those below it that hold more of the source.
    #[serde(default)]
    subfolders: Vec<PathBuf>,
    #[serde(default)]
    defines: Vec<String>,
    /// For a library that has no command line.
    main: Option<OwnMain>,
    /// Each entry is a file, or several that are compiled as one.
    optimised: Vec<String>,
    unoptimised: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum OwnMain {
    #[serde(rename = "dxil-to-spirv.cpp")]
    DxilToSpirv,
}

impl OwnMain {
    fn text(self) -> &'static str {
        match self {
            OwnMain::DxilToSpirv => include_str!("../../dxil-to-spirv.cpp"),
        }
    }
}

impl Recipe {
    pub fn identity(&self) -> String {
        format!("{}{}", self.sha256, self.main.map_or("", OwnMain::text))
    }

    pub fn install(&self, job: &Job) -> Result<(), Failure> {
        let compiler = need_cpp_compiler()?;
        let stem = format!("{}-{}", self.name, self.release);
        let file = self.fetch(job, &stem)?;
        let source = Path::new(&stem).join(&self.folder);
        let mut folders = vec![source.clone()];
        folders.extend(self.subfolders.iter().map(|folder| source.join(folder)));
        for entry in open_tar_gz(&file)?.entries()? {
            let mut entry = entry?;
            // The other folders hold thousands of test shaders.
            if entry.path()?.parent().is_some_and(|parent| folders.iter().any(|it| it == parent)) {
                entry.unpack_in(job.work)?;
            }
        }
        if let Some(main) = self.main {
            fs::write(job.work.join(&source).join(format!("{}.cpp", job.tool)), main.text())?;
        }
        self.compile(job, &compiler, &folders)
    }

    /// Has cargo download the crate, and finds the file that it saved.
    fn fetch(&self, job: &Job, stem: &str) -> Result<PathBuf, Failure> {
        let (shell, cargo) = (job.shell()?, need(&["cargo"])?);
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
            Failure::Unavailable(format!("cargo did not save {what} in {}", home.display()))
        })?;
        check_hash(&file, &what, &self.sha256)?;
        Ok(file)
    }

    fn compile(&self, job: &Job, compiler: &Path, folders: &[PathBuf]) -> Result<(), Failure> {
        let mut flags = vec!["-std=c++14".to_owned(), "-DNDEBUG".to_owned()];
        flags.extend(self.defines.iter().map(|name| format!("-D{name}")));
        flags.extend(folders.iter().map(|folder| format!("-I{}", folder.display())));
        // The optimised objects link first, so that their copies of inline functions are kept.
        let optimised = self.optimised.iter().map(|files| (files, "-O2"));
        let units: Vec<_> =
            optimised.chain(self.unoptimised.iter().map(|files| (files, "-O0"))).collect();
        let bar = job.show("compiling it, which takes a minute or two", Some(units.len()));
        let compile =
            |(number, &(files, level)): (usize, &(&String, &str))| -> Result<(), Failure> {
                let (shell, unit, flags) = (job.shell()?, format!("unit{number}"), &flags);
                let includes =
                    files.split_whitespace().map(|file| format!("#include \"{file}\"\n"));
                shell.write_file(format!("{unit}.cpp"), includes.collect::<String>())?;
                let command =
                    cmd!(shell, "{compiler} {flags...} {level} -c {unit}.cpp -o {unit}.o");
                let first = files.split_whitespace().next().unwrap_or_default();
                job.build(&format!("compiling {first}"), command)?;
                bar.inc(1);
                Ok(())
            };
        let waiting = Mutex::new(units.iter().enumerate());
        let next = || waiting.lock().expect("taking the next cannot panic").next();
        std::thread::scope(|scope| {
            let worker = || std::iter::from_fn(next).try_for_each(compile);
            let workers: Vec<_> = (0..cores()).map(|_| scope.spawn(worker)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("a worker panicked"))
        })?;

        fs::create_dir(job.into)?;
        let (shell, program) = (job.shell()?, job.into.join(job.tool.name()));
        let objects = (0..units.len()).map(|number| format!("unit{number}.o"));
        job.build("linking", cmd!(shell, "{compiler} {objects...} -s -o {program}"))
    }
}
