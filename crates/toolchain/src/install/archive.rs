//! A release archive from the tool's makers.

use serde::Deserialize;
use xshell::cmd;

use super::{DOWNLOAD_LIMIT, Failure, Job, check_hash, need, open_tar_gz};

/// curl's exit status when the body is shorter than announced.
const PARTIAL_FILE: i32 = 18;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Of a `.tar.gz`.
    url: String,
    pub sha256: String,
}

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), Failure> {
        let (shell, curl, url) = (job.shell()?, need(&["curl"])?, &self.url);
        let _spinner = job.show(&format!("fetching {url}"), None);
        let patience = if job.has_fallback { "8" } else { "60" };
        let download = cmd!(shell, "{curl} --fail --silent --show-error --location")
            .args(["--connect-timeout", patience, "--speed-time", patience, "--speed-limit", "1"])
            .args(["--output", "download", "--url", url]);
        let output = job.output(download, DOWNLOAD_LIMIT).map_err(Failure::Unavailable)?;
        if !output.status.success() {
            let cut_off = output.status.code() == Some(PARTIAL_FILE);
            let problem = if cut_off { "the download was cut off" } else { "it is unreachable" };
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Failure::Unavailable(format!("{problem}: {}", said.trim_end())));
        }
        let file = job.work.join("download");
        check_hash(&file, url, &self.sha256)?;
        Ok(open_tar_gz(&file)?.unpack(job.into)?)
    }
}
