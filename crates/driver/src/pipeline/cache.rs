//! The build cache, which keeps each result under the hash of all that it was made from.
//!
//! An entry is one file, renamed into place, so concurrent runs see it whole or not at all. It
//! starts with the hash of its contents, and one that fails that check counts as missing. The cache
//! is only ever a shortcut, so no failure to use it is an error.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use anyhow::Result;
use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use super::TOOLS;
use crate::context::Context;
use crate::exit;
use crate::tools::Tools;

const DEFAULT_LIMIT_MIB: f64 = 128.0;
const DIGEST_BYTES: usize = 32;
/// Trimming deletes only files with this ending, in case the folder is shared with something else.
const EXTENSION: &str = "shaderport";

pub struct Cache {
    /// Where the entries lie, or None when the cache is off.
    folder: Option<PathBuf>,
    limit: u64,
    /// Identifies this program and its tools, and goes into every key.
    salt: String,
    has_grown: AtomicBool,
}

impl Cache {
    /// Opens the cache for results that hold only for this program and these tools.
    pub fn open(context: &Context, tools: &Tools) -> Result<Cache> {
        // The version alone would not tell two builds from one checkout apart.
        let program = fs::metadata(std::env::current_exe()?)
            .and_then(|file| Ok((file.len(), file.modified()?)));
        let tools = TOOLS.map(|tool| tools.program(tool)).map(|it| (&it.version, &it.fingerprint));
        let salt = format!("{:?}", (env!("CARGO_PKG_VERSION"), program.ok(), tools));
        Ok(Cache { salt, ..Cache::lasting(context)? })
    }

    /// Opens the cache for entries that hold under any version of the program and the tools.
    pub fn lasting(context: &Context) -> Result<Cache> {
        let folder = std::env::var_os("SHADERPORT_CACHE")
            .map_or_else(|| toolchain::cache_root().join("builds"), PathBuf::from);
        let limit = std::env::var("SHADERPORT_CACHE_MIB")
            .map_or(Ok(DEFAULT_LIMIT_MIB), |text| text.parse());
        let limit = limit.map_err(|_| exit::usage("SHADERPORT_CACHE_MIB must be a number"))?;
        Ok(Cache {
            // A stage that does not run leaves no files to keep.
            folder: (!context.no_cache && !context.keep_temps).then_some(folder),
            limit: (limit * f64::from(1 << 20)) as u64,
            salt: String::new(),
            has_grown: AtomicBool::new(false),
        })
    }

    pub fn key(&self, kind: &str, inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
        let mut hash = Sha256::new_with_prefix(&self.salt);
        for input in inputs {
            hash.update(input.as_ref().len().to_le_bytes());
            hash.update(input);
        }
        format!("{kind}-{}.{EXTENSION}", hex::encode(hash.finalize()))
    }

    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let path = self.folder.as_ref()?.join(key);
        let bytes = fs::read(&path).ok()?;
        let (digest, contents) = bytes.split_at_checked(DIGEST_BYTES)?;
        // The time of last use decides what is trimmed first.
        let file = fs::File::options().write(true).open(path);
        let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        (seal(key, contents) == digest).then(|| serde_json::from_slice(contents).ok())?
    }

    pub fn put(&self, key: &str, value: &impl Serialize) {
        let Some(folder) = &self.folder else { return };
        let write = || -> Result<()> {
            let contents = &serde_json::to_vec(value)?;
            fs::create_dir_all(folder)?;
            let mut file =
                tempfile::Builder::new().suffix(&format!(".{EXTENSION}")).tempfile_in(folder)?;
            file.write_all(&seal(key, contents))?;
            file.write_all(contents)?;
            Ok(file.persist(folder.join(key)).map(drop)?)
        };
        self.has_grown.fetch_or(process::uninterrupted(write).is_ok(), Ordering::Relaxed);
    }

    /// Deletes the entries that were used longest ago, until the rest fit the limit.
    pub fn trim(&self) {
        let Some(folder) = self.folder.as_ref().filter(|_| self.has_grown.load(Ordering::Relaxed))
        else {
            return;
        };
        let describe = |entry: fs::DirEntry| {
            let (path, file) = (entry.path(), entry.metadata().ok()?);
            (path.extension()? == EXTENSION).then_some((file.modified().ok()?, file.len(), path))
        };
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
        entries.sort_unstable();
        let mut kept = 0;
        for (_, size, path) in entries.into_iter().rev() {
            kept += size;
            if kept > self.limit {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn seal(key: &str, contents: &[u8]) -> [u8; DIGEST_BYTES] {
    Sha256::new_with_prefix(key).chain_update(contents).finalize().into()
}
