//! dxc's library, taken out of a Python wheel that is never installed.

use std::fs::{self, File};
use std::io;

use serde::Deserialize;
use xshell::cmd;

use super::{InstallError, Job, check_hash, need};
use crate::tool::dxc_library;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    requirement: String,
    /// A Python version. Together with `tag`, it picks one wheel whichever Python runs pip.
    python: String,
    tag: String,
    pub sha256: String,
    /// The library's path in the wheel.
    library: String,
}

pub const CLIENT: &[&str] = &["pip3", "pip"];

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), InstallError> {
        let Recipe { requirement, python, tag, .. } = self;
        let (shell, pip) = (job.shell()?, need(CLIENT)?);
        let what = format!("the wheel {requirement}");
        let download = cmd!(shell, "{pip} download --quiet --no-input --no-deps --dest wheel")
            .args(["--disable-pip-version-check", "--only-binary=:all:", "--implementation=cp"])
            .args(["--python-version", python, "--platform", tag, requirement]);
        job.fetch(&what, download)?;

        let wheel = shell.read_dir("wheel")?.pop();
        let wheel = wheel.ok_or_else(|| InstallError::Fatal(format!("pip did not save {what}")))?;
        check_hash(&wheel, &what, &self.sha256)?;
        let unreadable =
            |error| InstallError::Fatal(format!("{} in {what}: {error}", self.library));
        let mut archive = zip::ZipArchive::new(File::open(&wheel)?).map_err(unreadable)?;
        let mut library = archive.by_name(&self.library).map_err(unreadable)?;
        fs::create_dir(job.into)?;
        io::copy(&mut library, &mut File::create(job.into.join(dxc_library()))?)?;
        Ok(())
    }
}
