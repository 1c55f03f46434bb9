//! An explorer on an X server of its own, with a hand on the mouse and the keyboard.

use std::io::{BufRead, BufReader, Cursor};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use farlands::picture::{Image, Shot};

use crate::common::Sandbox;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub struct Desktop<'a> {
    explorer: Process,
    _server: Process,
    display: String,
    sandbox: &'a Sandbox,
    pub window: String,
}

fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl<'a> Desktop<'a> {
    pub fn start(sandbox: &'a Sandbox, arguments: &str, scale_factor: f32) -> Self {
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-screen", "0", "1400x1100x24", "-noreset"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed: scripts/test does that"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut explorer =
            sandbox.command(&format!("{arguments} --shots new/shots --distance 400 --detail 64 --quality low"));
        explorer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string());
        let mut desktop = Self {
            explorer: Process(explorer.spawn().unwrap()),
            _server: server,
            display,
            sandbox,
            window: String::new(),
        };
        desktop.window = wait_for("the window", || {
            desktop.xdotool("search --onlyvisible --name Farlands").lines().next().map(String::from)
        });
        desktop.act(&format!("windowfocus {}", desktop.window));
        desktop
    }

    pub fn xdotool(&self, commands: &str) -> String {
        let output = Command::new("xdotool").args(commands.split_whitespace()).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed: scripts/test does that").stdout).unwrap()
    }

    /// Runs xdotool's `commands`, and waits until the explorer has nothing left to do. A still scene
    /// must cost nothing, or this never returns.
    pub fn act(&mut self, commands: &str) {
        self.xdotool(commands);
        let (mut last, mut still_looks) = (String::new(), 0);
        wait_for("the explorer to fall asleep", || {
            assert!(self.explorer.0.try_wait().unwrap().is_none(), "the explorer has stopped");
            let status = std::fs::read_to_string(format!("/proc/{}/stat", self.explorer.0.id())).unwrap();
            let ticks: String = status.split(' ').skip(13).take(2).collect();
            still_looks = if std::mem::replace(&mut last, ticks) == last { still_looks + 1 } else { 0 };
            (still_looks == 8).then_some(())
        });
    }

    pub fn click(&mut self, x: u32, y: u32) {
        self.act(&format!("mousemove {x} {y} click 1"));
    }

    /// Presses F2, and reads the file that appears.
    pub fn screenshot(&mut self) -> (Shot, Image) {
        let list = || {
            let files = std::fs::read_dir(self.sandbox.path("new/shots")).unwrap().map(|entry| entry.unwrap().path());
            files.filter(|path| Shot::is_named(path)).collect::<Vec<_>>()
        };
        let before = list();
        self.xdotool("key F2");
        let path = wait_for("a screenshot", || list().into_iter().find(|path| !before.contains(path)));
        (Shot::read(&path).unwrap(), Image::from_png(Cursor::new(std::fs::read(path).unwrap())).unwrap())
    }
}
