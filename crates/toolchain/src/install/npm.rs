//! An npm package with no dependencies, unpacked without running its scripts.

use serde::Deserialize;
use xshell::cmd;

use super::{InstallError, Job, check_hash, need, open_tar_gz};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    pub sha256: String,
}

pub const CLIENT: &[&str] = &["npm"];

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), InstallError> {
        let (shell, npm) = (job.shell()?, need(CLIENT)?);
        let (name, version) = (job.tool.package(), &job.pin.version);
        let what = format!("npm's {name} {version}");
        let pack = cmd!(shell, "{npm} pack --ignore-scripts --loglevel=error {name}@{version}");
        job.fetch(&what, pack)?;
        let file = job.work.join(format!("{name}-{version}.tgz"));
        check_hash(&file, &what, &self.sha256)?;
        Ok(open_tar_gz(&file)?.unpack(job.into)?)
    }
}
