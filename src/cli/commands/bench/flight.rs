//! `farlands bench flight`: times the frames of a moving camera.

use std::time::Instant;

use serde_json::{Map, Value, json};

use super::common::{Common, milliseconds, percentile};
use crate::app::offscreen::{OffscreenRenderer, OffscreenWorld, PassProfile, start_pool};
use crate::cli::options::values::within;
use crate::cli::options::{CameraOptions, Framed};
use crate::lod::{Pose, Stream};
use crate::picture::View;
use crate::plugin::render::Phase;

#[derive(clap::Args)]
pub struct Arguments {
    /// How long to fly
    #[arg(long, value_name = "S", default_value_t = 10.0, value_parser = within(0.01..=86_400.0))]
    seconds: f64,
    /// In blocks a second, level and straight ahead
    #[arg(long, default_value_t = 500.0, value_parser = within(0.0..=1e6))]
    speed: f64,
    #[command(flatten)]
    pub(super) common: Common,
    #[command(flatten)]
    camera: CameraOptions,
}

fn resident_mb() -> f64 {
    memory_stats::memory_stats().map_or(f64::NAN, |memory| memory.physical_mem as f64 / 1e6)
}

/// The camera after it has flown level and straight ahead.
pub(super) fn flown(take_off: Pose, blocks: f64) -> Pose {
    let ahead = Pose { pitch: 0.0, ..take_off }.axes()[2].as_dvec3();
    Pose { at: (take_off.eye() + ahead * blocks).into(), ..take_off }.confined()
}

/// The medians over some frames of what they drew, and of each pass's time on the device.
fn pass_figures(frames: &[Vec<PassProfile>]) -> Map<String, Value> {
    let median = |figure: &dyn Fn(&PassProfile) -> f64| {
        json!(percentile(&mut Vec::from_iter(frames.iter().map(|passes| passes.iter().map(figure).sum())), 50))
    };
    let gpu_ms = |profile: &PassProfile| profile.gpu_time.map_or(f64::NAN, |time| time.as_secs_f64() * 1e3);
    let mut figures = Map::new();
    figures.insert("draw_calls_p50".into(), median(&|profile| profile.counts.calls as f64));
    figures.insert("draws_p50".into(), median(&|profile| profile.counts.draws as f64));
    figures.insert("quads_p50".into(), median(&|profile| profile.counts.quads as f64));
    figures.insert("triangles_p50".into(), median(&|profile| profile.counts.triangles as f64));
    figures.insert("gpu_ms_p50".into(), median(&gpu_ms));
    for &PassProfile { pass, .. } in &frames[0] {
        let name = format!("{pass:?}_ms_p50").to_lowercase();
        figures.insert(name, median(&|profile| if profile.pass == pass { gpu_ms(profile) } else { 0.0 }));
    }
    figures
}

impl Arguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let Framed { recipe, mut view, size, .. } = self.camera.frame(&self.common.world, View::default())?;
        let take_off = view.pose;
        start_pool(self.common.world.options.threads());
        let mut renderer = OffscreenRenderer::open()?;
        let mut world = OffscreenWorld::from(recipe);

        let start = Instant::now();
        world.stream_until(&view, size, Stream::is_settled)?;
        let fill_ms = milliseconds(start);
        // The first frame compiles the shaders and uploads the whole view.
        renderer.profile(&world.scene(&view, size, Phase::FINAL).expect("the stream has settled"))?;
        let first_frame_ms = milliseconds(start) - fill_ms;

        let mut frames = Vec::new();
        let mut profiles = Vec::new();
        let mut columns = Vec::new();
        let mut streaming = Vec::new();
        let mut memory = vec![resident_mb()];
        let start = Instant::now();
        while frames.is_empty() || start.elapsed().as_secs_f64() < self.seconds {
            let frame_start = Instant::now();
            view.pose = flown(take_off, self.speed * start.elapsed().as_secs_f64());
            world.update(&view, size);
            let scene = world.scene(&view, size, Phase::Changing).expect("a stream keeps showing its tiles");
            let planning_ms = milliseconds(frame_start);
            profiles.push(renderer.profile(&scene)?);
            frames.push(milliseconds(frame_start));
            streaming.push(planning_ms + renderer.upload_time.as_secs_f64() * 1e3);
            columns.push(scene.tiles.widest_column_pixels(&scene.camera));
            // Memory is sampled four times a second.
            if start.elapsed().as_millis() / 250 >= memory.len() as u128 {
                memory.push(resident_mb());
            }
        }
        if let Some(flaw) = world.stream.flaw() {
            return Err(flaw.into());
        }
        memory.push(resident_mb());
        let peak = |samples: &[f64]| samples.iter().copied().fold(f64::NAN, f64::max);
        let mut figures = json!({
            "adapter": renderer.adapter.name,
            "frames": frames.len(),
            "frame_ms_p50": percentile(&mut frames, 50),
            "frame_ms_p99": percentile(&mut frames, 99),
            "streaming_ms_p99": percentile(&mut streaming, 99),
            "widest_column_px_p50": percentile(&mut columns, 50),
            "fill_ms": fill_ms,
            "first_frame_ms": first_frame_ms,
            "blocks_flown": view.pose.eye().distance(take_off.eye()),
            "halfway_peak_rss_mb": peak(&memory[..memory.len() / 2]),
            "peak_rss_mb": peak(&memory),
        });
        for (name, figure) in pass_figures(&profiles) {
            figures[name] = figure;
        }
        Ok(figures)
    }
}
