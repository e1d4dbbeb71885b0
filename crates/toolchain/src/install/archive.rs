//! A release archive from the tool's makers.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use xshell::cmd;

use super::{InstallError, Job, check_hash, need, open_tar_gz};
use crate::progress::{DOWNLOAD, HEADERS};

/// curl's exit status when the body is shorter than announced.
const PARTIAL_FILE: i32 = 18;
/// curl's exit status when the connection breaks.
const RECEIVE_ERROR: i32 = 56;
/// One of these pauses comes before each further attempt at a download.
const PAUSES: [Duration; 3] =
    [Duration::from_millis(500), Duration::from_secs(1), Duration::from_secs(3)];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// The URL of a `.zip`, or else of a `.tar.gz`.
    url: String,
    pub sha256: String,
    /// The folder to keep, where the archive has a folder for each architecture.
    folder: Option<PathBuf>,
}

pub const CLIENT: &[&str] = &["curl"];

impl Recipe {
    pub fn install(&self, job: &Job) -> Result<(), InstallError> {
        let url = &self.url;
        self.download(job)?;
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

    /// Downloads the archive. A busy server or a broken connection is retried, and is fatal if it
    /// lasts: another source's copy would be cached, and so be used long after this source is back.
    fn download(&self, job: &Job) -> Result<(), InstallError> {
        let (shell, curl, url) = (job.shell()?, need(CLIENT)?, &self.url);
        let patience = if job.has_fallback { "8" } else { "60" };
        let mut pauses = PAUSES.into_iter();
        loop {
            let download = cmd!(shell, "{curl} --fail --silent --show-error --location")
                .args(["--connect-timeout", patience])
                .args(["--speed-time", patience, "--speed-limit", "1"])
                .args(["--write-out", "%{http_code}", "--dump-header", HEADERS])
                .args(["--output", DOWNLOAD, "--url", url]);
            let output = job.download(url, download)?;
            let said = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
            let problem = match (output.status.code(), &output.stdout[..]) {
                (Some(0), _) => return Ok(()),
                (_, b"408" | b"429" | [b'5', _, _]) => "the server is busy",
                (Some(PARTIAL_FILE | RECEIVE_ERROR), b"200") => "the download was cut off",
                _ => return Err(InstallError::Unavailable(format!("it is unreachable: {said}"))),
            };
            std::thread::sleep(pauses.next().ok_or_else(|| {
                InstallError::Fatal(format!(
                    "{problem}: {said}\nTry again later, or take another source with GLSL_TOOLS_SOURCE=registry."
                ))
            })?);
        }
    }
}
