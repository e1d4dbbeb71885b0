//! Packages through pip, cargo and micromamba.

use std::io::{Cursor, Write};
use std::process::Command;

use super::server::{Manner, Server};
use super::{WRONG_HASH, listed, sha256, tar_gz};
use crate::support::{Outcome, Project};

/// As much of dxc's library as `--version` needs.
const LIBRARY: &str = r#"
struct Info {
    virtual void query() {}
    virtual void retain() {}
    virtual void release() {}
    virtual int version(unsigned *major, unsigned *minor) { *major = 7, *minor = 1; return 0; }
};
extern "C" int DxcCreateInstance(void *, void *, Info **info) { *info = new Info; return 0; }
"#;

fn wheel(project: &Project) -> Vec<u8> {
    project.write("library.cpp", LIBRARY);
    let compile = ["-shared", "-fPIC", "library.cpp", "-o", "library.so"];
    Outcome::of(Command::new("c++").args(compile).current_dir(project.path(""))).exits(0);
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [
        ("carrier/dxc.so", &*std::fs::read(project.path("library.so")).unwrap()),
        ("carrier-1.0.dist-info/METADATA", b"Metadata-Version: 2.1\nName: carrier\nVersion: 1.0\n"),
        ("carrier-1.0.dist-info/WHEEL", b"Wheel-Version: 1.0\n"),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_wheel_s_library_is_taken_only_with_the_right_hash_and_comes_with_its_notice() {
    let project = Project::new();
    let wheel = wheel(&project);
    project.write("wheels/carrier-1.0-cp39-cp39-manylinux_2_28_x86_64.whl", &wheel);
    project.write(
        "pins.toml",
        format!(
            "[dxc.registry]\nkind = 'wheel'\nversion = '7.1'\nnotice = 'a copy by others'\n\
             requirement = 'carrier==1.0'\npython = '3.9'\ntag = 'manylinux_2_28_x86_64'\n\
             library = 'carrier/dxc.so'\nsha256 = '{WRONG_HASH}'"
        ),
    );
    let install = || {
        let mut command = project.tools("registry", "dxc");
        command.env("PIP_NO_INDEX", "1").env("PIP_FIND_LINKS", project.path("wheels"));
        Outcome::of(command.arg("--quiet"))
    };
    install().exits(3).says("the wheel carrier==1.0 has the wrong SHA-256");
    assert_eq!(project.cached(), [""; 0]);

    project.edit("pins.toml", WRONG_HASH, &sha256(&wheel));
    let outcome = install().exits(0).says("note: a copy by others").never_says("Installing");
    assert_eq!(listed(&outcome.stdout).0, "dxc 7.1 registry");
}

/// A cargo registry with one crate, whose program prints whether each of its files was optimised.
fn crate_registry() -> (Project, Server, Vec<u8>) {
    let probe = |name| {
        format!("int {name}() {{\n#ifdef __OPTIMIZE__\nreturn 1;\n#else\nreturn 0;\n#endif\n}}\n")
    };
    let main = probe("hot")
        + "extern \"C\" int printf(const char *, ...); int cold();\n\
           int main() { printf(\"%d %d\", hot(), cold()); }";
    let archive = tar_gz(&[
        ("carrier-1.0.0+abc/Cargo.toml", "[package]\nname = 'carrier'\nversion = '1.0.0+abc'"),
        ("carrier-1.0.0+abc/src/lib.rs", ""),
        ("carrier-1.0.0+abc/native/main.cpp", &main),
        ("carrier-1.0.0+abc/native/cold.cpp", &probe("cold")),
    ]);
    let (project, server, hash) = (Project::new(), Server::new(), sha256(&archive));
    let url = &server.url;
    server.serve("/config.json", format!(r#"{{"dl": "{url}/files/{{crate}}"}}"#), Manner::Whole);
    let release = format!(
        r#"{{"name": "carrier", "vers": "1.0.0+abc", "deps": [], "features": {{}}, "cksum": "{hash}"}}"#
    );
    server.serve("/ca/rr/carrier", release, Manner::Whole);
    server.serve("/files/carrier", archive.clone(), Manner::Whole);
    project.write(
        "cargo/config.toml",
        format!("source.crates-io.replace-with = 'local'\nsource.local.registry = 'sparse+{url}/'"),
    );
    project.write(
        "pins.toml",
        format!(
            "[spirv-cross.registry]\nkind = 'crate'\nversion = 'abc'\nname = 'carrier'\n\
             release = '1.0.0+abc'\nsha256 = '{hash}'\nfolder = 'native'\n\
             optimised = ['main.cpp']\nunoptimised = ['cold.cpp']\n"
        ),
    );
    (project, server, archive)
}

fn install_crate(project: &Project, source: &str) -> Outcome {
    let mut command = project.tools(source, "spirv-cross");
    Outcome::of(command.env("CARGO_HOME", project.path("cargo")).env_remove("CARGO_NET_OFFLINE"))
}

#[test]
fn a_crate_s_source_is_compiled_only_with_the_right_hash() {
    let (project, _server, archive) = crate_registry();
    project.edit("pins.toml", &sha256(&archive), WRONG_HASH);
    install_crate(&project, "registry")
        .exits(3)
        .says("the crate carrier 1.0.0 has the wrong SHA-256");
    assert_eq!(project.cached(), [""; 0]);

    project.edit("pins.toml", WRONG_HASH, &sha256(&archive));
    let stdout = install_crate(&project, "registry").exits(0).stdout;
    assert_eq!(Outcome::of(&mut Command::new(listed(&stdout).1)).stdout, "1 0");
}

#[test]
fn a_hash_that_the_client_rejects_is_no_reason_to_move_on() {
    let (project, server, _) = crate_registry();
    server.serve("/files/carrier", "something else", Manner::Whole);
    let upstream = format!(
        "[spirv-cross.upstream]\nkind = 'cmake'\nversion = '1'\nrepository = '{}/none'\ntag = 't'\ntargets = []",
        server.url
    );
    project.write("pins.toml", project.read("pins.toml") + &upstream);
    install_crate(&project, "auto").exits(3).says("wrong SHA-256").never_says("trying");
}

/// micromamba is the one client that a machine may lack, so a script stands in for it.
#[test]
fn a_conda_package_is_kept_only_with_the_right_hash() {
    let project = Project::new();
    project.script(
        "micromamba",
        r#"test "$6 $7 $8" = '--channel conda-forge glslang==9.0=h1_0' || exit 1
mkdir -p "$4/bin" "$CONDA_PKGS_DIRS"
printf package > "$CONDA_PKGS_DIRS/glslang-9.0-h1_0.conda"
echo '#!/bin/sh' > "$4/bin/glslang""#,
    );
    let pins = "[glslang.registry]\nkind = 'conda'\nversion = '9.0'\nbuild = 'h1_0'\nsha256 = ";
    project.write("pins.toml", format!("{pins}'{WRONG_HASH}'"));
    let install = || Outcome::of(&mut project.tools("registry", "glslang"));
    install().exits(3).says("conda-forge's glslang 9.0 has the wrong SHA-256");
    assert_eq!(project.cached(), [""; 0]);

    Outcome::of(project.tools("registry", "glslang").env("PATH", ""))
        .exits(3)
        .says("micromamba is not installed");

    project.edit("pins.toml", WRONG_HASH, &sha256(b"package"));
    assert_eq!(listed(&install().exits(0).stdout).0, "glslang 9.0 registry");
}
