//! Tools on Windows.

use std::io;
use std::path::{Path, PathBuf};

use crate::install::compiler::CppCompiler;
use crate::variable;

/// Where dxc's library is, from the folder of the program.
pub const DXC_LIBRARY_FOLDER: &str = "";
/// The variable that lists the folders in which a program's libraries are looked for.
pub const LIBRARY_PATH: &str = "PATH";

pub fn cache_home() -> PathBuf {
    let default = || std::env::home_dir().unwrap_or_default().join(r"AppData\Local");
    variable("LOCALAPPDATA").map_or_else(default, PathBuf::from)
}

pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

/// Visual Studio's compiler, which Rust needs too, and which is not on the PATH.
pub fn vendor_compiler() -> Option<CppCompiler> {
    let found = find_msvc_tools::find_tool(std::env::consts::ARCH, "cl.exe")?;
    let environment = found.env().into_iter().cloned().collect();
    Some(CppCompiler { program: found.path().to_owned(), environment })
}

pub fn glibc_version() -> Option<String> {
    None
}

/// C's `wchar_t`.
pub type Wide = u16;

pub fn widen(text: &str) -> Vec<Wide> {
    text.encode_utf16().chain([0]).collect()
}

/// Paths are wide here, so no locale comes into it.
pub fn use_utf8_locale() {}

pub fn exit_at_once(status: i32) -> ! {
    std::process::exit(status)
}
