//! Release archives, and through them the cache and the source `auto`.

use std::env::consts::{ARCH, OS};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use super::server::{Manner, Server};
use super::{WRONG_HASH, listed, sha256, tar_gz};
use crate::support::{Outcome, Project};

/// Its dxc starts only if the library's folder is on the library path.
fn release() -> Vec<u8> {
    let dxc = "#!/bin/sh\ntest -f \"${LD_LIBRARY_PATH%%:*}/libdxcompiler.so\"\n";
    tar_gz(&[("release/bin/dxc", dxc), ("release/lib/libdxcompiler.so", "")])
}

fn pin(source: &str, server: &Server, sha256: &str) -> String {
    let url = &server.url;
    format!(
        "[dxc.{source}]\nkind = 'archive'\nversion = '7.1'\nurl = '{url}/{source}'\nsha256 = '{sha256}'\n"
    )
}

/// Both sources are pinned, and only upstream misbehaves.
fn setup(manner: Manner) -> (Project, Server) {
    let (project, server, hash) = (Project::new(), Server::new(), sha256(&release()));
    server.serve("/upstream", release(), manner);
    server.serve("/registry", release(), Manner::Whole);
    project.write("pins.toml", pin("upstream", &server, &hash) + &pin("registry", &server, &hash));
    (project, server)
}

fn install(project: &Project, source: &str) -> Outcome {
    Outcome::of(&mut project.tools(source, "dxc"))
}

fn start(project: &Project) -> Child {
    project.tools("upstream", "dxc").stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_release_is_installed_once_and_a_warm_run_needs_no_other_program() {
    let (project, server) = setup(Manner::Whole);
    let cold = install(&project, "auto").exits(0).says("Installing dxc 7.1 from upstream");
    assert_eq!(listed(&cold.stdout).0, "dxc 7.1 upstream");
    assert!(!cold.said.contains(['\x1b', '\r']), "a bar off a terminal: {:?}", cold.said);
    assert_eq!(server.new_requests(), 1);

    let warm = Outcome::of(project.tools("auto", "dxc").env("PATH", "")).exits(0);
    assert_eq!(warm.said, cold.stdout);
    assert_eq!(server.new_requests(), 0);
}

#[test]
fn a_damaged_install_or_a_changed_pin_is_installed_again() {
    let (project, server) = setup(Manner::Whole);
    let first = install(&project, "upstream").exits(0).stdout;
    std::fs::write(listed(&first).1, "").unwrap();
    install(&project, "upstream").exits(0).says("Installing");
    assert!(std::fs::read_to_string(listed(&first).1).unwrap().contains("LD_LIBRARY_PATH"));

    let other = tar_gz(&[("dxc", "#!/bin/sh\n")]);
    project.write("pins.toml", pin("upstream", &server, &sha256(&other)));
    server.serve("/upstream", other, Manner::Whole);
    assert_ne!(install(&project, "upstream").exits(0).says("Installing").stdout, first);
}

#[test]
fn a_wrong_hash_is_an_error_and_no_reason_to_move_on() {
    let (project, server) = setup(Manner::Whole);
    let right = sha256(&release());
    project.write(
        "pins.toml",
        pin("upstream", &server, WRONG_HASH) + &pin("registry", &server, &right),
    );
    install(&project, "auto").exits(3).says("wrong SHA-256").says(WRONG_HASH).says(&right);
    assert_eq!((server.new_requests(), project.cached().len()), (1, 0));
}

#[test]
fn a_cut_off_download_leaves_nothing_and_the_next_run_succeeds() {
    let (project, server) = setup(Manner::CutOff);
    install(&project, "upstream").exits(3).says("the download was cut off");
    assert_eq!(project.cached(), [""; 0]);
    server.serve("/upstream", release(), Manner::Whole);
    install(&project, "upstream").exits(0);
}

#[test]
fn auto_gives_up_on_a_silent_source_in_one_line_and_then_uses_the_cache() {
    let (project, server) = setup(Manner::Stall);
    let outcome = install(&project, "auto").exits(0);
    assert_eq!(listed(&outcome.stdout).0, "dxc 7.1 registry");
    let notes: Vec<&str> = outcome.said.lines().filter(|line| line.starts_with("note:")).collect();
    let [note] = notes[..] else { panic!("{}", outcome.said) };
    assert!(note.contains("upstream (it is unreachable") && note.ends_with("from registry"));

    assert_eq!(server.new_requests(), 2);
    assert_eq!(install(&project, "auto").exits(0).said, outcome.stdout);
    assert_eq!(server.new_requests(), 0);
}

#[test]
fn when_nothing_works_each_reason_is_named() {
    let (project, server) = (Project::new(), Server::new());
    let elsewhere = pin("registry", &server, WRONG_HASH) + "platform = 'plan9-mips'";
    project.write("pins.toml", pin("upstream", &server, WRONG_HASH) + &elsewhere);
    install(&project, "auto").exits(3).says("404").says("registry: it is for plan9-mips");
    Outcome::of(project.tools("auto", "dxc").env("PATH", ""))
        .exits(3)
        .says("upstream: curl is not installed")
        .says("GLSL_TOOLS_SOURCE_DXC");
}

#[test]
fn a_download_shows_its_bytes() {
    let (project, _server) = setup(Manner::Whole);
    install(&project, "upstream").exits(0).says(&format!("{0} B of {0} B", release().len()));
}

#[test]
fn a_release_for_a_newer_glibc_is_not_downloaded() {
    let (project, server) = setup(Manner::Whole);
    project.edit("pins.toml", "[dxc.upstream]", "[dxc.upstream]\nglibc = '2.999'");
    install(&project, "upstream").exits(3).says("it needs glibc 2.999, and this system has");
    assert_eq!(server.new_requests(), 0);
    let outcome = install(&project, "auto").exits(0).says("needs glibc");
    assert_eq!(
        (listed(&outcome.stdout).0.as_str(), server.new_requests()),
        ("dxc 7.1 registry", 1)
    );
    project.edit("pins.toml", "2.999", "2.9");
    install(&project, "upstream").exits(0);
}

#[test]
fn nothing_is_downloaded_while_another_tool_lacks_something() {
    let (project, server) = setup(Manner::Whole);
    let mut command = project.tools("auto", "dxc");
    Outcome::of(command.arg("spirv-cross").env("CXX", "no-such-compiler"))
        .exits(3)
        .says("cannot install spirv-cross\n  registry: no-such-compiler is not installed");
    assert_eq!(server.new_requests(), 0);
}

#[test]
fn this_platform_s_zip_is_chosen_and_one_folder_of_it_kept() {
    let (project, server) = (Project::new(), Server::new());
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, status) in [("bin/arm64/dxc", 1), ("bin/x64/dxc", 0)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        write!(zip, "#!/bin/sh\nexit {status}\n").unwrap();
    }
    let zip = zip.finish().unwrap().into_inner();
    let pins = ["plan9-mips".to_owned(), format!("{OS}-{ARCH}")].map(|platform| {
        format!(
            "[[dxc.upstream]]\nkind = 'archive'\nversion = '7.1'\nplatform = '{platform}'\n\
             url = '{}/{platform}.zip'\nsha256 = '{}'\nfolder = 'bin/x64'\n",
            server.url,
            sha256(&zip)
        )
    });
    project.write("pins.toml", pins.concat());
    server.serve(&format!("/{OS}-{ARCH}.zip"), zip, Manner::Whole);
    install(&project, "auto").exits(0).never_says("plan9");
}

#[test]
fn a_tool_that_cannot_run_is_not_installed() {
    let (project, server) = (Project::new(), Server::new());
    let broken = tar_gz(&[("dxc", "#!/bin/sh\necho 'GLIBC_9 not found'; exit 1")]);
    project.write("pins.toml", pin("upstream", &server, &sha256(&broken)));
    server.serve("/upstream", broken, Manner::Whole);
    install(&project, "upstream").exits(3).says("does not run on this system").says("GLIBC_9");
    assert_eq!(project.cached(), [""; 0]);
}

#[test]
fn an_interrupted_install_leaves_nothing() {
    let (project, server) = setup(Manner::Stall);
    let mut run = start(&project);
    server.wait_for_request();
    assert_eq!(project.cached().len(), 1);
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap();
    assert_eq!(run.wait().unwrap().signal(), Some(2));
    assert_eq!(project.cached(), [""; 0]);
}

#[test]
fn what_a_killed_install_leaves_is_not_used_and_is_cleared() {
    let (project, server) = setup(Manner::Stall);
    let mut run = start(&project);
    server.wait_for_request();
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(project.cached()[0].starts_with(".unfinished"));

    server.serve("/upstream", release(), Manner::Whole);
    install(&project, "upstream").exits(0).says("Installing");
    server.resume();
    let cached = project.cached();
    assert!(cached.len() == 1 && cached[0].starts_with("dxc-7.1-upstream"), "{cached:?}");
}

#[test]
fn two_runs_at_once_share_one_install() {
    let (project, server) = setup(Manner::Stall);
    let mut first = start(&project);
    server.wait_for_request();
    let mut second = start(&project);
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(said.next().unwrap(), "Waiting for another run to install dxc");
    server.resume();
    assert!(first.wait().unwrap().success() && second.wait().unwrap().success());
    assert_eq!((said.next(), server.new_requests(), project.cached().len()), (None, 0, 1));
}

#[test]
fn a_cache_that_cannot_be_made_is_named() {
    let (project, _server) = setup(Manner::Whole);
    project.write("tool cäche", "a file");
    install(&project, "auto").exits(3).says("tool cäche").says("GLSL_TOOLS names another folder");
}

#[test]
fn a_busy_server_is_asked_again_and_never_traded_for_the_fallback() {
    let (project, _server) = setup(Manner::Busy(5));
    install(&project, "auto").exits(3).says("the server is busy").says("503");
    assert_eq!(project.cached(), [""; 0]);
    assert_eq!(listed(&install(&project, "auto").exits(0).stdout).0, "dxc 7.1 upstream");
}
