//! An explorer on an X server of its own, with a hand on the mouse and the keyboard.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor};
use std::path::PathBuf;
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
            .args(["-displayfd", "1", "-screen", "0", "1400x1100x24", "-noreset", "-fbdir"])
            .arg(sandbox.path(""))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut server = Process(server.spawn().expect("Xvfb is installed: scripts/test does that"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut explorer =
            sandbox.command(&format!("{arguments} --shots new/shots --distance 400 --detail 64 --quality low"));
        explorer.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale_factor.to_string());
        // Where a desktop offers both, X11 is used, since only there are dropped files reported.
        explorer.env("WAYLAND_DISPLAY", "absent");
        explorer.stderr(File::create(sandbox.path("errors")).unwrap());
        let mut desktop = Self {
            explorer: Process(explorer.spawn().unwrap()),
            _server: server,
            display,
            sandbox,
            window: String::new(),
        };
        desktop.window = wait_for("the window", || {
            desktop.assert_well();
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
        let (mut last, mut still_looks) = (Vec::new(), 0);
        wait_for("the explorer to fall asleep", || {
            self.assert_well();
            let ticks = self.ticks_if_asleep();
            let is_still = ticks.is_some_and(|ticks| std::mem::replace(&mut last, ticks) == last);
            still_looks = if is_still { still_looks + 1 } else { 0 };
            (still_looks == 8).then_some(())
        });
    }

    /// The time that each thread has run, or `None` if one is running, or waits for a core on a busy machine.
    fn ticks_if_asleep(&self) -> Option<Vec<String>> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.explorer.0.id())).ok()?;
        let ticks = |thread: std::io::Result<fs::DirEntry>| {
            let status = fs::read_to_string(thread.ok()?.path().join("stat")).ok()?;
            let fields = status.rsplit_once(") S ")?.1;
            Some(fields.split(' ').skip(10).take(2).collect::<String>())
        };
        threads.map(ticks).collect()
    }

    /// Fails if the explorer has stopped, or if any of its threads has panicked.
    fn assert_well(&mut self) {
        let errors = fs::read_to_string(self.sandbox.path("errors")).unwrap();
        assert!(self.explorer.0.try_wait().unwrap().is_none(), "the explorer has stopped: {errors}");
        assert!(errors.lines().all(|line| line.starts_with("note: there are no biomes")), "{errors}");
    }

    pub fn resident_mebibytes(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.explorer.0.id())).unwrap();
        let kibibytes = status.split_whitespace().skip_while(|word| *word != "VmRSS:").nth(1).unwrap();
        kibibytes.parse::<u64>().unwrap() / 1024
    }

    /// What the screen shows of a window of this size in its top left corner.
    pub fn pixels(&self, size: [u32; 2]) -> Image {
        // Xvfb keeps its screen in this file: an XWD header, a colour table, and four bytes a pixel in the order BGR.
        let dump = fs::read(self.sandbox.path("Xvfb_screen0")).unwrap();
        let header = |field: usize| u32::from_be_bytes(dump[4 * field..][..4].try_into().unwrap());
        let [header_bytes, row_bytes, colour_count] = [header(0), header(12), header(19)];
        Image::from_fn(size, |x, y| {
            let pixel = &dump[(header_bytes + 12 * colour_count + y * row_bytes + 4 * x) as usize..];
            [pixel[2], pixel[1], pixel[0]]
        })
    }

    pub fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.window))
    }

    pub fn click(&mut self, [x, y]: [u32; 2]) {
        self.act(&format!("mousemove {x} {y} click 1"));
    }

    /// Opens the world `name` by typing its file's path into the dialog.
    pub fn open(&mut self, file: &str, name: &str) {
        let path = format!("type --delay 1 {}", self.sandbox.path(file).display());
        ["key ctrl+o", "key slash", "key ctrl+a", &path, "key Return"].into_iter().for_each(|keys| self.act(keys));
        assert!(self.title().starts_with(name), "{file} did not open: the title is {}", self.title());
    }

    /// Presses F2, and gives the file that appears.
    pub fn screenshot_file(&mut self) -> PathBuf {
        let folder = self.sandbox.path("new/shots");
        let list = || {
            let files = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
            files.filter(|path| Shot::is_named(path)).collect::<Vec<_>>()
        };
        let before = list();
        self.xdotool("key F2");
        wait_for("a screenshot", || {
            self.assert_well();
            list().into_iter().find(|path| !before.contains(path))
        })
    }

    /// Presses F2, and reads the file that appears.
    pub fn screenshot(&mut self) -> (Shot, Image) {
        let path = self.screenshot_file();
        (Shot::read(&path).unwrap(), Image::from_png(Cursor::new(fs::read(path).unwrap())).unwrap())
    }
}
