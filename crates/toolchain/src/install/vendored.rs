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
    pub sha256: String,
    /// Where the source is in the crate.
    folder: PathBuf,
    optimised: Vec<String>,
    unoptimised: Vec<String>,
}

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), Failure> {
        let compiler = need_cpp_compiler()?;
        let stem = format!("{}-{}", self.name, self.release);
        let file = self.fetch(job, &stem)?;
        let source = Path::new(&stem).join(&self.folder);
        for entry in open_tar_gz(&file)?.entries()? {
            let mut entry = entry?;
            // The folders below it hold thousands of test shaders.
            if entry.path()?.parent() == Some(&source) {
                entry.unpack_in(job.work)?;
            }
        }
        self.compile(job, &compiler, &job.work.join(source))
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

    fn compile(&self, job: &Job, compiler: &Path, source: &Path) -> Result<(), Failure> {
        // The optimised objects link first, so that their copies of inline functions are kept.
        let optimised = self.optimised.iter().map(|file| (file, "-O2"));
        let units: Vec<_> =
            optimised.chain(self.unoptimised.iter().map(|file| (file, "-O0"))).collect();
        let bar = job.show("compiling it, which takes a minute or two", Some(units.len()));
        let compile = |&(file, level): &(&String, &str)| -> Result<(), Failure> {
            let (shell, path) = (job.shell()?, source.join(file));
            let command =
                cmd!(shell, "{compiler} -std=c++14 -DNDEBUG {level} -c {path} -o {file}.o");
            job.build(&format!("compiling {file}"), command)?;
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

        fs::create_dir(job.into)?;
        let (shell, program) = (job.shell()?, job.into.join(job.tool.name()));
        let objects = units.iter().map(|(file, _)| format!("{file}.o"));
        job.build("linking", cmd!(shell, "{compiler} {objects...} -s -o {program}"))
    }
}
