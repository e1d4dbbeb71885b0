//! Installs from each source. The clients are real, and what they fetch is small and local.

mod archive;
mod cmake;
mod dxc;
mod registry;
mod server;
mod system;

use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use flate2::write::GzEncoder;
use sha2::{Digest, Sha256};

use crate::support::{Outcome, Project};

const WRONG_HASH: &str = "00000000000000000000000000000000000000000000000000000000000000ff";

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// No member is executable, as in some of dxc's releases.
fn tar_gz(members: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (path, text) in members {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        tar.append_data(&mut header, path, text.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

impl Project {
    /// Writes the shell script `bin/<name>`.
    pub fn script(&self, name: &str, body: &str) {
        let path = format!("bin/{name}");
        self.write(&path, format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(self.path(&path), std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// `shaderport tools TOOL` with a tool cache of its own, and with `bin` first on the PATH.
    fn tools(&self, source: &str, tool: &str) -> Command {
        let path = format!("{}:{}", self.path("bin").display(), std::env::var("PATH").unwrap());
        let mut command = self.command(&["tools", tool]);
        command.env("GLSL_TOOLS", "tool cäche").env("GLSL_TOOLS_SOURCE", source).env("PATH", path);
        command.env_remove("GLSL_TOOLS_SOURCE_DXC").env_remove("VULKAN_SDK");
        command.env("no_proxy", "127.0.0.1").env("NO_PROXY", "127.0.0.1");
        match self.path("pins.toml").exists() {
            true => command.env("GLSL_TOOLS_PINS", "pins.toml"),
            false => command.env_remove("GLSL_TOOLS_PINS"),
        };
        command
    }

    /// The names of the folders in that cache, finished or not.
    fn cached(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.path("tool cäche")).unwrap().map(Result::unwrap);
        let folders = entries.filter(|entry| entry.path().is_dir());
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect()
    }
}

/// The name, version and source in the first line of a listing, and the path.
fn listed(stdout: &str) -> (String, &str) {
    let line = stdout.lines().next().unwrap();
    let (columns, path) = line.split_at(line.find('/').unwrap());
    (columns.split_whitespace().collect::<Vec<_>>().join(" "), path)
}

#[test]
fn the_real_tools_are_listed_with_version_and_source() {
    let stdout = Project::new().run(&["tools"]).exits(0).stdout;
    for tool in ["dxc", "spirv-val", "spirv-opt", "spirv-as", "spirv-cross", "glslang"] {
        let row = format!(r"(?m)^{tool} +\S+ +(upstream|registry|system) +/");
        assert!(regex_lite::Regex::new(&row).unwrap().is_match(&stdout), "{tool}:\n{stdout}");
    }
}

#[test]
fn wrong_settings_are_wrong_usage() {
    let project = Project::new();
    Outcome::of(&mut project.tools("nearby", "dxc"))
        .exits(2)
        .says("GLSL_TOOLS_SOURCE is \"nearby\"");
    for limit in ["0", "-1", "soon"] {
        Outcome::of(project.tools("system", "dxc").env("SHADERPORT_TOOL_TIMEOUT", limit))
            .exits(2)
            .says("positive number of seconds");
    }
    project.write("pins.toml", "[dcx]");
    Outcome::of(&mut project.tools("system", "dxc")).exits(2).says("`dcx` is not one of");
    project.write("pins.toml", "[dxc.registry]\nkind = 'npm'\nversion = '1'\nsha265 = ''");
    Outcome::of(&mut project.tools("system", "dxc")).exits(2).says("sha265");
}
