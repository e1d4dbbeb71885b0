//! A conda-forge package with its run-time libraries, through micromamba.

use serde::Deserialize;
use xshell::cmd;

use super::{InstallError, Job, check_hash, need};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    build: String,
    pub sha256: String,
}

pub const CLIENT: &[&str] = &["micromamba"];

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), InstallError> {
        let (shell, micromamba) = (job.shell()?, need(CLIENT)?);
        let (name, version, build) = (job.tool.package(), &job.pin.version, &self.build);
        // Downloads go to a folder of our own, so that the file that is hashed is the one unpacked.
        let downloads = job.work.join("packages");
        shell.set_var("CONDA_PKGS_DIRS", &downloads);
        shell.set_var("MAMBA_ROOT_PREFIX", job.work.join("root"));
        if job.has_fallback {
            shell.set_var("MAMBA_REMOTE_CONNECT_TIMEOUT_SECS", "5");
            shell.set_var("MAMBA_REMOTE_MAX_RETRIES", "0");
        }
        // The programs find their libraries by relative paths, so the folder can be moved later.
        let prefix = job.into;
        let what = format!("conda-forge's {name} {version}");
        let create = cmd!(shell, "{micromamba} create --yes --prefix {prefix}")
            .args(["--override-channels", "--channel", "conda-forge"])
            .arg(format!("{name}=={version}={build}"));
        job.fetch(&what, create)?;

        let file = format!("{name}-{version}-{build}.conda");
        let package = super::file_named(&downloads, &file)
            .ok_or_else(|| InstallError::Fatal(format!("micromamba did not save {file}")))?;
        check_hash(&package, &what, &self.sha256)
    }
}
