//! Tools on Linux and macOS.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::install::compiler::CppCompiler;
use crate::variable;

/// Where dxc's library is, from the folder of the program.
pub const DXC_LIBRARY_FOLDER: &str = "../lib";
/// The variable that lists the folders in which a program's libraries are looked for.
pub const LIBRARY_PATH: &str = "LD_LIBRARY_PATH";

pub fn cache_home() -> PathBuf {
    let default = || std::env::home_dir().unwrap_or_default().join(".cache");
    variable("XDG_CACHE_HOME").map_or_else(default, PathBuf::from)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// A compiler that is not on the PATH.
pub fn vendor_compiler() -> Option<CppCompiler> {
    None
}

/// The version of glibc, such as `2.36`, or None where the C library is another.
pub fn glibc_version() -> Option<String> {
    cfg_select! {
        target_env = "gnu" => {
            // SAFETY: the call returns a constant string.
            let version = unsafe { std::ffi::CStr::from_ptr(libc::gnu_get_libc_version()) };
            Some(version.to_string_lossy().into_owned())
        }
        _ => None,
    }
}

/// C's `wchar_t`.
pub type Wide = u32;

pub fn widen(text: &str) -> Vec<Wide> {
    text.chars().map(Wide::from).chain([0]).collect()
}

/// dxc's library converts paths with the C locale, and asks for one that may not be installed. A
/// thread's own locale overrides whatever comes of that.
pub fn use_utf8_locale() {
    // SAFETY: the name ends in NUL, and a null locale changes nothing.
    unsafe {
        let utf8 = libc::newlocale(libc::LC_CTYPE_MASK, c"C.UTF-8".as_ptr(), std::ptr::null_mut());
        libc::uselocale(utf8);
    }
}

/// Skips the destructors of the libraries that were loaded, which only take time.
pub fn exit_at_once(status: i32) -> ! {
    // SAFETY: the call takes no pointer.
    unsafe { libc::_exit(status) }
}
