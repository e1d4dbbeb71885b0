//! The C++ compiler, in either of the two dialects of command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{InstallError, need};
use crate::{platform, variable};

pub struct CppCompiler {
    pub program: PathBuf,
    pub environment: Vec<(OsString, OsString)>,
}

impl CppCompiler {
    pub fn find() -> Result<CppCompiler, InstallError> {
        let program = if let Some(chosen) = variable("CXX") {
            need(&[&chosen.to_string_lossy()])?
        } else if let Some(compiler) = platform::vendor_compiler() {
            return Ok(compiler);
        } else {
            need(&["c++", "g++", "clang++"])?
        };
        Ok(CppCompiler { program, environment: Vec::new() })
    }

    /// Compiles `<unit>.cpp` into `<unit>.obj`. Both dialects take `-D` and `-I` after it.
    pub fn compile(&self, unit: &str, standard: u32, is_optimised: bool) -> Command {
        let mut command = self.command();
        if self.is_microsofts() {
            command.args(["-EHsc", "-bigobj", "-utf-8", "-permissive-", "-DNOMINMAX"]);
            command.arg(format!("-std:c++{standard}")).args(is_optimised.then_some("-O2"));
        } else {
            // The user's first command waits for this compilation, and -O2 would speed up the tool little.
            command.arg(format!("-std=c++{standard}")).args(is_optimised.then_some("-O1"));
            command.args(["-o", &format!("{unit}.obj")]);
        }
        command.args(["-DNDEBUG", "-c", &format!("{unit}.cpp")]);
        command
    }

    pub fn link(&self, units: &[String], program: &Path) -> Command {
        let mut command = self.command();
        command.args(units.iter().map(|unit| format!("{unit}.obj")));
        if self.is_microsofts() {
            command.arg("-Fe:").arg(program);
        } else {
            command.args(["-pthread", "-s", "-o"]).arg(program);
        }
        command
    }

    fn is_microsofts(&self) -> bool {
        let name = self.program.file_stem().unwrap_or_default().to_ascii_lowercase();
        name == "cl" || name == "clang-cl"
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.envs(self.environment.iter().map(|(name, value)| (name, value)));
        command
    }
}
