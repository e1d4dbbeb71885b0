//! The tools, and what is the same about each wherever it comes from.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Tool {
    Dxc,
    SpirvVal,
    SpirvOpt,
    SpirvAs,
    SpirvCross,
    Glslang,
    /// Lets `verify` run DXIL. Its `main` is ours, so it is always built here.
    DxilToSpirv,
    /// Checks the project's workflow.
    Actionlint,
    /// Checks the project's JavaScript.
    Tsc,
    /// Rust's standard library for Windows, which lets the project be linted for Windows anywhere.
    WindowsStd,
}

/// The file that does dxc's work: `dxc` itself only loads it.
pub(crate) fn dxc_library() -> String {
    format!("{DLL_PREFIX}dxcompiler{DLL_SUFFIX}")
}

impl Tool {
    /// The tools that work on shaders, the slowest to install last.
    pub const FOR_SHADERS: [Tool; 6] =
        [Tool::Dxc, Tool::SpirvVal, Tool::SpirvOpt, Tool::SpirvAs, Tool::Glslang, Tool::SpirvCross];

    pub fn name(self) -> &'static str {
        match self {
            Tool::Dxc => "dxc",
            Tool::SpirvVal => "spirv-val",
            Tool::SpirvOpt => "spirv-opt",
            Tool::SpirvAs => "spirv-as",
            Tool::SpirvCross => "spirv-cross",
            Tool::Glslang => "glslang",
            Tool::DxilToSpirv => "dxil-to-spirv",
            Tool::Actionlint => "actionlint",
            Tool::Tsc => "tsc",
            Tool::WindowsStd => "rust-std-x86_64-pc-windows-msvc",
        }
    }

    pub(crate) fn is_program(self) -> bool {
        self != Tool::WindowsStd
    }

    /// The name of the tool's file in its package. `*` stands for any text.
    pub(crate) fn file_name(self) -> String {
        match self {
            Tool::Tsc => self.name().to_owned(),
            Tool::WindowsStd => "libstd-*.rlib".to_owned(),
            _ => format!("{}{EXE_SUFFIX}", self.name()),
        }
    }

    /// The environment variable that chooses the source of this tool's package alone.
    pub(crate) fn source_variable(self) -> String {
        format!("GLSL_TOOLS_SOURCE_{}", self.package().to_uppercase().replace('-', "_"))
    }

    /// The name of the tool's package, which is its table in the pins.
    pub(crate) fn package(self) -> &'static str {
        match self {
            Tool::SpirvVal | Tool::SpirvOpt | Tool::SpirvAs => "spirv-tools",
            Tool::DxilToSpirv => "dxil-spirv",
            Tool::Tsc => "typescript",
            _ => self.name(),
        }
    }

    /// Every tool of this tool's package, itself included.
    pub(crate) fn siblings(self) -> impl Iterator<Item = Tool> {
        let others = [Tool::DxilToSpirv, Tool::Actionlint, Tool::Tsc, Tool::WindowsStd];
        let all = Tool::FOR_SHADERS.into_iter().chain(others);
        all.filter(move |tool| tool.package() == self.package())
    }

    pub(crate) fn version_flag(self) -> &'static str {
        if self == Tool::SpirvCross { "--revision" } else { "--version" }
    }

    /// The oldest version that `system` accepts. SPIRV-Cross has no version numbers.
    pub(crate) fn oldest(self) -> Option<[u32; 2]> {
        match self {
            Tool::Dxc => Some([1, 8]),
            Tool::SpirvVal | Tool::SpirvOpt | Tool::SpirvAs => Some([2022, 1]),
            Tool::Glslang => Some([11, 0]),
            Tool::Actionlint => Some([1, 7]),
            Tool::Tsc => Some([5, 0]),
            Tool::SpirvCross | Tool::DxilToSpirv | Tool::WindowsStd => None,
        }
    }
}

impl std::fmt::Display for Tool {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

/// The numbers of a version such as `1.8.2405`, which compare as the versions do.
pub fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map_while(|part| part.parse().ok()).collect()
}
