//! What the commands do when their surroundings fail: a closed pipe, a full disk, a kill.
#![cfg(test)]
#![cfg(target_os = "linux")]

mod common;

use std::fs::{self, File};
use std::process::Stdio;

use common::Sandbox;

/// Calls that print to standard output.
const PRINTING: &[&str] = &[
    "--help",
    "--version",
    "presets",
    "completions bash",
    "check density",
    "show density",
    "sample density 0,0,0",
    "chunk density --chunk 0,0",
    "customized classic",
    "cost density",
    "find classic --feature villages",
    "slice density --size 16x16 -o a.png",
    "pack PACK --set sea_level=50 -o a.zip",
    "bench chunks density --side 4",
    "bench terrain density --side 4 --json",
];

/// Calls that print notes or errors to standard error, each with its exit status.
const REMARKING: &[(&str, i32)] = &[
    ("map density --area 0,0,16,16 --layer density -o a.png", 0),
    ("map --area 0,0,16,16 --layer biome -o a.png", 0),
    ("pack noted.toml -o a.zip", 0),
    ("show PACK --game game", 0),
    ("check missing.toml", 1),
    ("check --no-such-option", 2),
];

/// A pipe whose reader has gone.
fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

/// The exit status, and what reached standard error.
fn run(arguments: &str, output: Stdio, errors: Stdio) -> (Option<i32>, String) {
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires"), sandbox.path("PACK"))
        .unwrap();
    fs::write(sandbox.path("noted.toml"), "functions.density = '70 - y'").unwrap();
    let settings = sandbox.path("game/data/minecraft/worldgen/noise_settings");
    fs::create_dir_all(&settings).unwrap();
    fs::write(settings.join("overworld.json"), include_str!("../assets/blank-settings.json")).unwrap();
    fs::write(sandbox.path("game/version.json"), r#"{"pack_version": 107}"#).unwrap();
    let ended = sandbox.command(arguments).stdout(output).stderr(errors).output().unwrap();
    (ended.status.code(), String::from_utf8(ended.stderr).unwrap())
}

#[test]
fn a_reader_that_has_seen_enough_is_no_failure() {
    for arguments in PRINTING {
        let (code, errors) = run(arguments, closed_pipe(), Stdio::piped());
        assert!(code == Some(0) && errors.lines().all(|line| line.starts_with("note: ")), "{arguments}: {errors}");
    }
}

#[test]
fn output_that_does_not_fit_on_the_disk_is_a_failure() {
    for arguments in PRINTING.iter().filter(|arguments| !arguments.starts_with("--")) {
        let (code, errors) = run(arguments, File::create("/dev/full").unwrap().into(), Stdio::piped());
        assert!(code == Some(1) && errors.contains("error: No space left"), "{arguments}: {errors}");
    }
}

#[test]
fn a_closed_or_full_standard_error_changes_no_exit_status() {
    for &(arguments, expected) in REMARKING {
        let (code, errors) = run(arguments, Stdio::null(), Stdio::piped());
        assert!(code == Some(expected) && !errors.is_empty(), "{arguments}: {errors}");
        for errors in [closed_pipe(), File::create("/dev/full").unwrap().into()] {
            assert_eq!(run(arguments, Stdio::null(), errors).0, code, "{arguments}");
        }
    }
}

#[test]
fn a_kill_during_a_write_leaves_the_old_file_whole() {
    let sandbox = Sandbox::new();
    let export = |side: u32| format!("export density --area 0,0,{side},{side} -o a.png --threads 1");
    sandbox.run(&export(64)).unwrap();
    let old = fs::read(sandbox.path("a.png")).unwrap();

    let mut child = sandbox.command(&export(32768)).spawn().unwrap();
    let is_draft = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with(".farlands-unfinished-");
    while !fs::read_dir(sandbox.path("")).unwrap().flatten().any(is_draft) {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    child.kill().and_then(|()| child.wait()).unwrap();
    assert_eq!(fs::read(sandbox.path("a.png")).unwrap(), old);
    sandbox.run(&export(32)).unwrap();
    assert_ne!(fs::read(sandbox.path("a.png")).unwrap(), old);
}
