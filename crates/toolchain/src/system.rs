//! The source `system`: the user's own copy of a tool, if it is new enough.

use std::fs;
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::tool::{dxc_library, numbers};
use crate::{Executable, Settings, Tool, ToolSource, variable};

const UNKNOWN: &str = "unknown";

/// Finds the tool on the PATH, or else in the Vulkan SDK.
pub fn find(settings: &Settings, tool: Tool) -> Result<Executable, String> {
    let on_path = names(tool).find_map(|name| which::which(name).ok());
    let path = on_path.or_else(|| in_folder(tool, &vulkan_sdk()?)).ok_or_else(|| {
        format!(
            "{tool} is not on the PATH: install {}, or set {}=auto to have it installed",
            tool.package(),
            tool.source_variable()
        )
    })?;
    examine(settings, tool, path)
}

/// Finds the tool at `place`, which is the program, another of its package, or their folder.
pub fn at(settings: &Settings, tool: Tool, place: &Path) -> Result<Executable, String> {
    let path = match place.is_file() {
        true if tool.siblings().count() == 1 => Some(place.to_owned()),
        true => place.parent().and_then(|folder| in_folder(tool, folder)),
        false => in_folder(tool, place),
    };
    let path = path.ok_or_else(|| format!("there is no {tool} at {}", place.display()))?;
    examine(settings, tool, path)
}

/// Returns the Vulkan SDK's copy of the tool, unless that is old or broken.
pub fn in_vulkan_sdk(settings: &Settings, tool: Tool) -> Option<Executable> {
    examine(settings, tool, in_folder(tool, &vulkan_sdk()?)?).ok()
}

/// Returns the folder of the Vulkan SDK, whose installer sets this variable.
fn vulkan_sdk() -> Option<PathBuf> {
    variable("VULKAN_SDK").map(PathBuf::from)
}

/// Returns the names that the tool's program may have, with its current name first.
fn names(tool: Tool) -> impl Iterator<Item = &'static str> {
    std::iter::once(tool.name()).chain((tool == Tool::Glslang).then_some("glslangValidator"))
}

fn in_folder(tool: Tool, folder: &Path) -> Option<PathBuf> {
    let mut files: Vec<String> =
        names(tool).map(|name| format!("{name}{}", std::env::consts::EXE_SUFFIX)).collect();
    files.extend((tool == Tool::Dxc).then(dxc_library));
    let mut paths =
        files.iter().flat_map(|file| [folder.join(file), folder.join("bin").join(file)]);
    paths.find(|path| path.is_file())
}

fn examine(settings: &Settings, tool: Tool, path: PathBuf) -> Result<Executable, String> {
    // Tools run in other folders, where a relative PATH entry means something else.
    let path = std::path::absolute(&path).unwrap_or(path);
    let mut program = Executable::at(settings, tool, ToolSource::System, path);
    program.version = remembered_version(settings, &program)?;

    if let Some(oldest @ [major, minor]) = tool.oldest()
        && numbers(&program.version).as_slice() < oldest.as_slice()
    {
        return Err(format!(
            "{} is version {}, but {tool} must be {major}.{minor} or newer",
            program.path.display(),
            program.version
        ));
    }
    Ok(program)
}

/// Asks each build of a program for its version only once.
fn remembered_version(settings: &Settings, program: &Executable) -> Result<String, String> {
    let folder = settings.root.join("system-versions");
    let note = folder.join(hex::encode(&Sha256::digest(&program.fingerprint)[..16]));
    // The line end shows that the note was written in full.
    if let Some(version) = fs::read_to_string(&note).unwrap_or_default().strip_suffix('\n') {
        return Ok(version.to_owned());
    }
    let version = version_in(program.tool, &program.introduce()?);
    // With a cache that cannot be written, the next run asks again.
    let _ = fs::create_dir_all(&folder).and_then(|()| fs::write(&note, format!("{version}\n")));
    Ok(version)
}

fn version_in(tool: Tool, said: &str) -> String {
    if tool == Tool::SpirvCross {
        let commit =
            said.strip_prefix("Git commit:").and_then(|rest| rest.split_whitespace().next());
        return commit.unwrap_or(UNKNOWN).trim_start_matches("vulkan-sdk-").to_owned();
    }
    let dotted = |line: &str| -> Vec<Vec<u32>> {
        let runs = line.split(|c: char| !c.is_ascii_digit() && c != '.');
        runs.map(numbers).filter(|numbers| numbers.len() > 1).collect()
    };
    let found = said.lines().map(dotted).find(|found| !found.is_empty()).unwrap_or_default();
    let Some(first) = found.first() else { return UNKNOWN.to_owned() };
    // dxc prints `1.8` first, and a release follows it with `1.8.2405.17`.
    let fullest = found.iter().find(|other| other.len() > 2 && other.starts_with(first));
    let parts: Vec<String> = fullest.unwrap_or(first).iter().take(3).map(u32::to_string).collect();
    parts.join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_from_what_the_tools_print() {
        for (tool, said, version) in [
            (Tool::Dxc, "libdxcompiler.so: 1.9(dev;0-00000000)\n", "1.9"),
            (Tool::Dxc, "libdxcompiler.so: 1.8(4662-416fab6b)(1.8.2407.7)", "1.8.2407"),
            (Tool::SpirvOpt, "SPIRV-Tools 2026.4 2026.4, 0\n", "2026.4"),
            (Tool::SpirvVal, "SPIRV-Tools v2023.1 v2023.1-0-g0e6fbba7\nTargets:\n  1.0", "2023.1"),
            (Tool::Glslang, "Glslang Version: 11:16.6.0\nESSL Version: 3.20", "16.6.0"),
            (Tool::SpirvCross, "Git commit: vulkan-sdk-1.4.363.0 Timestamp: 2026", "1.4.363.0"),
            (Tool::SpirvCross, "Git revision unknown. Build with CMake", "unknown"),
            (Tool::Dxc, "", "unknown"),
        ] {
            assert_eq!(version_in(tool, said), version, "{said}");
        }
    }
}
