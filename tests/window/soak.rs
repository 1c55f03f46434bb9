//! A seeded random walk through the explorer. It takes one round of steps, or as many as fit in
//! `FARLANDS_SOAK_MINUTES`. `FARLANDS_SOAK_SEED` picks another walk. It prints the memory in use at each step.

use std::fs;
use std::time::Instant;

use farlands::picture::{Image, Quality, Shot};
use farlands::recipe::PRESETS;

use crate::common::Sandbox;
use crate::desktop::Desktop;
use crate::{CAMERA, SLIDER, copy_example_pack};

const WORLD_LIST: [u32; 2] = [150, 15];
const FIRST_PRESET: [u32; 2] = [130, 42];
/// More need scrolling in the smallest window.
const PRESETS_IN_SIGHT: usize = 15;
const MAP_BUTTON: [u32; 2] = [332, 41];
const ROW_HEIGHT: u32 = 26;

/// Beside the screenshots, where `shot` looks for it.
const PACK: &str = "new/shots/spires";

#[derive(Clone, Copy, Debug)]
enum Step {
    Slider,
    Preset,
    Pack,
    JumpOnMap,
    JumpFar,
    Fly,
    Resize,
    Undo,
    Redo,
    Screenshot,
}

/// Each round takes these in an order of its own, and ends with a screenshot.
const ROUND: [Step; 16] = {
    use Step::*;
    [
        Slider, Slider, Slider, Slider, Slider, Preset, Preset, Pack, JumpOnMap, JumpFar, Fly, Resize, Undo, Undo,
        Redo, Screenshot,
    ]
};

struct Walk<'a> {
    sandbox: &'a Sandbox,
    desktop: Desktop<'a>,
    random: fastrand::Rng,
    last_shot: Shot,
}

impl Walk<'_> {
    /// Most steps leave the explorer at work, so that the next one interrupts it.
    fn take(&mut self, step: Step) {
        let Self { sandbox, desktop, random, last_shot } = self;
        match step {
            Step::Slider => {
                let (from, y) = (random.u32(130..160), SLIDER[1] + random.u32(..3) * ROW_HEIGHT - ROW_HEIGHT);
                let [past, to] = [random.u32(180..215), random.u32(130..215)];
                desktop.xdotool(&format!(
                    "mousemove {from} {y} mousedown 1 mousemove {past} {y} sleep 0.3 mousemove {to} {y} mouseup 1"
                ));
            }
            Step::Preset => {
                let index = random.usize(..PRESETS_IN_SIGHT);
                desktop.click(WORLD_LIST);
                desktop.click([FIRST_PRESET[0], FIRST_PRESET[1] + index as u32 * ROW_HEIGHT]);
                assert!(desktop.title().starts_with(PRESETS[index].name), "{}", desktop.title());
            }
            Step::Pack => desktop.open(&format!("{PACK}/pack.mcmeta"), "spires"),
            Step::JumpOnMap => {
                desktop.click(MAP_BUTTON);
                desktop.xdotool(&format!("mousemove {} {} click 1", random.u32(560..610), random.u32(180..400)));
                desktop.xdotool(&format!("mousemove {} {} click 1", MAP_BUTTON[0], MAP_BUTTON[1]));
            }
            Step::JumpFar => {
                let reach = 10_i32.pow(random.u32(3..=9));
                [0, 2].into_iter().for_each(|axis| last_shot.view.pose.at[axis] = random.i32(-reach..reach).into());
                last_shot.view.quality = if random.u32(..4) == 0 { Quality::Medium } else { Quality::Low };
                let png = last_shot.to_png(&Image::from_fn([1, 1], |_, _| [0; 3])).unwrap();
                fs::write(sandbox.path("far.png"), png).unwrap();
                desktop.open("far.png", last_shot.name());
            }
            Step::Fly => {
                let key = random.choice(["w", "a", "s", "d"]).unwrap();
                desktop.xdotool(&format!("keydown {key} sleep 0.7 keyup {key}"));
            }
            Step::Resize => {
                // In a wider window, the toolbar would wrap at another button.
                let [width, height] = [random.u32(640..=670), random.u32(480..=540)];
                desktop.xdotool(&format!("windowsize {} {width} {height}", desktop.window));
            }
            Step::Undo => _ = desktop.xdotool("key ctrl+z sleep 0.2"),
            Step::Redo => _ = desktop.xdotool("key ctrl+y sleep 0.2"),
            Step::Screenshot => self.look_for_stale_tiles(),
        }
    }

    /// A screenshot starts from the tiles that the window holds, and `shot` from none.
    fn look_for_stale_tiles(&mut self) {
        let taken = self.desktop.screenshot_file();
        self.last_shot = Shot::read(&taken).unwrap();
        println!("    {} at {:.0?}", self.last_shot.name(), self.last_shot.view.pose.at);
        self.sandbox.run(&format!("shot {} -o afresh.png", taken.display())).unwrap();
        let pictures = [taken, self.sandbox.path("afresh.png")].map(|path| fs::read(path).unwrap());
        if pictures[0] != pictures[1] {
            let kept = tempfile::tempdir().unwrap().keep();
            for (name, png) in ["window.png", "afresh.png"].into_iter().zip(pictures) {
                fs::write(kept.join(name), png).unwrap();
            }
            panic!("a screenshot differs from the same view made afresh: see {}", kept.display());
        }
    }
}

fn setting<T: std::str::FromStr<Err: std::fmt::Debug>>(name: &str) -> Option<T> {
    std::env::var(name).ok().map(|text| text.parse().expect(name))
}

fn median(values: &[u64]) -> u64 {
    *values.to_vec().select_nth_unstable(values.len() / 2).1
}

#[test]
fn random_use_leaves_no_panic_and_no_stale_tile() {
    let (sandbox, start) = (&Sandbox::new(), Instant::now());
    let minutes = || start.elapsed().as_secs_f64() / 60.0;
    let mut desktop = Desktop::start(sandbox, &format!("density {CAMERA}"), 1.0);
    copy_example_pack(&sandbox.path(PACK));
    let (last_shot, random) =
        (desktop.screenshot().0, fastrand::Rng::with_seed(setting("FARLANDS_SOAK_SEED").unwrap_or(1)));
    let (mut walk, mut mebibytes) = (Walk { sandbox, desktop, random, last_shot }, Vec::new());

    while mebibytes.is_empty() || minutes() < setting("FARLANDS_SOAK_MINUTES").unwrap_or(0.0) {
        let mut round = ROUND;
        walk.random.shuffle(&mut round);
        for step in round.into_iter().chain([Step::Screenshot]) {
            let held = walk.desktop.resident_mebibytes();
            println!("{:4} {:6.2} min {held:5} MiB  {step:?}", mebibytes.len(), minutes());
            mebibytes.push(held);
            walk.take(step);
        }
    }

    let steps = mebibytes.len();
    let [first, middle, last] = [0, 1, 2].map(|third| median(&mebibytes[third * steps / 3..(third + 1) * steps / 3]));
    println!("{steps} steps in {:.1} minutes. Medians by thirds: {first}, {middle}, {last} MiB", minutes());
}
