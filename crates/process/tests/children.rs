//! Real children: shell scripts, and this test binary itself where a signal must reach a process.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use process::{Error, Guard, Pipes, Scratch};

const AMPLE: Duration = Duration::from_secs(120);

fn sh(script: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", script]);
    command
}

#[track_caller]
fn assert_ends(pid: &str) {
    let is_gone = || match std::fs::read_to_string(format!("/proc/{}/stat", pid.trim())) {
        Ok(stat) => stat.contains(") Z "),
        Err(_) => true,
    };
    assert!(pid.trim().parse::<u32>().is_ok(), "{pid:?} is no process id");
    let started = Instant::now();
    while !is_gone() {
        assert!(started.elapsed() < AMPLE, "process {pid} is still running");
        std::thread::sleep(Duration::from_millis(10));
    }
}

#[test]
fn both_streams_are_collected_beyond_a_pipe_s_size() {
    let script = "head -c 300000 /dev/zero >&2; head -c 200000 /dev/zero; cat; exit 7";
    let output = process::run(sh(script), AMPLE).unwrap();
    assert_eq!((output.stdout.len(), output.stderr.len()), (200_000, 300_000));
    assert_eq!(output.status.code(), Some(7));
}

#[test]
fn a_crash_is_an_output_and_a_missing_program_is_an_error() {
    assert_eq!(process::run(sh("kill -KILL $$"), AMPLE).unwrap().status.signal(), Some(9));
    let error = process::run(Command::new("no-such-program"), AMPLE).unwrap_err();
    assert!(error.to_string().starts_with("cannot run no-such-program"), "{error}");
}

#[test]
fn the_time_limit_ends_descendants_that_ignore_sigterm() {
    let folder = Scratch::new().unwrap();
    let mut command = sh("trap '' TERM; sleep 600 & echo $! > pid; wait");
    command.current_dir(folder.path());
    let error = process::run(command, Duration::from_secs(2)).unwrap_err();
    assert!(matches!(error, Error::TimedOut { .. }));
    assert_eq!(error.to_string(), "sh was stopped at its time limit of 2 s");
    assert_ends(&std::fs::read_to_string(folder.path().join("pid")).unwrap());
}

#[test]
fn a_descendant_that_is_left_behind_neither_blocks_nor_survives() {
    let output = process::run(sh("sleep 600 & echo $!"), AMPLE).unwrap();
    assert_ends(&String::from_utf8(output.stdout).unwrap());
}

fn guarded_grandchild() -> (Guard, String) {
    let mut command = sh("trap '' TERM; sleep 600 & echo $!; wait");
    command.stdout(Stdio::piped());
    let mut guard = Guard::spawn(command).unwrap();
    let pid = BufReader::new(guard.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (guard, pid)
}

#[test]
fn dropping_a_guard_ends_the_descendants() {
    let (guard, pid) = guarded_grandchild();
    drop(guard);
    assert_ends(&pid);
}

#[test]
fn a_child_alone_holds_the_pipes_that_it_was_given() {
    let (input, mut requests) = std::io::pipe().unwrap();
    let (replies, output) = std::io::pipe().unwrap();
    let _child = Guard::spawn_with(sh("tr a-z A-Z <&3 >&4"), Pipes { input, output }).unwrap();
    requests.write_all(b"quiet").unwrap();
    drop(requests);
    assert_eq!(std::io::read_to_string(replies).unwrap(), "QUIET");
}

#[test]
fn a_scratch_folder_goes_unless_it_is_kept() {
    let outer = Scratch::new().unwrap();
    let dropped = Scratch::new_in(outer.path(), "a").unwrap().path().to_owned();
    let kept = Scratch::new_in(outer.path(), "b").unwrap().keep();
    assert_eq!((dropped.exists(), kept.exists()), (false, true));
}

#[test]
fn command_lines_can_be_pasted_into_a_shell() {
    let mut command = Command::new("printf");
    command.args(["%s|", "-DA=1", "two words", "it's", "", "$HOME"]);
    let output = process::run(sh(&process::command_line(&command)), AMPLE).unwrap();
    assert_eq!(output.stdout, b"-DA=1|two words|it's||$HOME|");
}

#[test]
fn an_interrupt_waits_for_the_critical_section_then_cleans_up() {
    const FOLDER: &str = "INTERRUPTED_IN";
    const SIGNAL: &str = "INTERRUPTED_BY";
    if let Some(folder) = std::env::var_os(FOLDER).map(PathBuf::from) {
        let _scratch = Scratch::new_in(&folder, "scratch").unwrap();
        let (_guard, pid) = guarded_grandchild();
        process::uninterrupted(|| {
            let signal = std::env::var(SIGNAL).unwrap();
            sh(&format!("kill -{signal} {}", std::process::id())).status().unwrap();
            std::thread::sleep(Duration::from_millis(300));
            std::fs::write(folder.join("pid"), pid).unwrap();
        });
        std::thread::sleep(AMPLE);
    }
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let folder = Scratch::new().unwrap();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command
            .arg("an_interrupt_waits")
            .env(FOLDER, folder.path())
            .env(SIGNAL, signal.to_string());
        assert_eq!(process::run(command, AMPLE / 2).unwrap().status.signal(), Some(signal));
        assert_ends(&std::fs::read_to_string(folder.path().join("pid")).unwrap());
        assert_eq!(
            std::fs::read_dir(folder.path()).unwrap().count(),
            1,
            "the scratch folder stayed"
        );
    }
}
