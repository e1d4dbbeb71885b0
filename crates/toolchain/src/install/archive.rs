//! A release archive from the tool's makers.

use std::fs::File;
use std::path::PathBuf;

use serde::Deserialize;
use xshell::cmd;

use super::{Failure, Job, check_hash, need, open_tar_gz};
use crate::progress::{DOWNLOAD, HEADERS};

/// curl's exit status when the body is shorter than announced.
const PARTIAL_FILE: i32 = 18;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// Of a `.zip`, or else of a `.tar.gz`.
    url: String,
    pub sha256: String,
    /// The one to keep, where the archive has a folder for each architecture.
    folder: Option<PathBuf>,
}

pub fn client() -> Result<PathBuf, Failure> {
    need(&["curl"])
}

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), Failure> {
        let (shell, curl, url) = (job.shell()?, client()?, &self.url);
        let patience = if job.has_fallback { "8" } else { "60" };
        let download = cmd!(shell, "{curl} --fail --silent --show-error --location")
            .args(["--connect-timeout", patience, "--speed-time", patience, "--speed-limit", "1"])
            .args(["--dump-header", HEADERS, "--output", DOWNLOAD, "--url", url]);
        let output = job.download(url, download)?;
        if !output.status.success() {
            let cut_off = output.status.code() == Some(PARTIAL_FILE);
            let problem = if cut_off { "the download was cut off" } else { "it is unreachable" };
            let said = String::from_utf8_lossy(&output.stderr);
            return Err(Failure::Unavailable(format!("{problem}: {}", said.trim_end())));
        }
        let (file, mut unpacked) = (job.work.join(DOWNLOAD), job.work.join("unpacked"));
        check_hash(&file, url, &self.sha256)?;
        if url.ends_with(".zip") {
            zip::ZipArchive::new(File::open(&file)?)?.extract(&unpacked)?;
        } else {
            open_tar_gz(&file)?.unpack(&unpacked)?;
        }
        unpacked.extend(&self.folder);
        Ok(process::rename(&unpacked, job.into)?)
    }
}
