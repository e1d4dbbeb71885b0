//! Tar and zip files with no trace of when, where or by whom they were made.

use std::io::{self, Cursor, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

use super::Files;

const MODE: u32 = 0o644;
/// 1980-01-01, the earliest time that a zip file can hold. Some tools take 0 for "no such file".
const MODIFIED: u64 = 315_532_800;
const CANNOT_FAIL: &str = "the paths are relative and distinct, and the archive is in memory";

/// Makes a gzipped tar file with all the texts in the folder `top`.
pub fn tar_gz_of_texts(top: &str, files: &Files) -> Vec<u8> {
    tar_gz(top, files.iter().map(|(path, text)| (path, text, MODE)))
}

/// Makes a gzipped tar file. Each member has a relative path below `top`, its bytes and its mode.
pub fn tar_gz(
    top: &str,
    members: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>, u32)>,
) -> Vec<u8> {
    let write = || -> io::Result<Vec<u8>> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        for (path, bytes, mode) in members {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(tar::EntryType::Regular);
            header.set_size(bytes.as_ref().len() as u64);
            header.set_mode(mode);
            header.set_mtime(MODIFIED);
            header.set_uid(0);
            header.set_gid(0);
            tar.append_data(&mut header, Path::new(top).join(path), bytes.as_ref())?;
        }
        tar.into_inner()?.finish()
    };
    write().expect(CANNOT_FAIL)
}

pub fn zip(files: &[(String, String)]) -> Vec<u8> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let options = SimpleFileOptions::default()
            .compression_method(zip::CompressionMethod::Deflated)
            .last_modified_time(zip::DateTime::default())
            .unix_permissions(MODE);
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (path, text) in files {
            zip.start_file(path, options)?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    };
    write().expect(CANNOT_FAIL)
}
