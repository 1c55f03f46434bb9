//! `farlands bench flight`: times the frames of a moving camera.

use std::time::Instant;

use serde_json::{Value, json};

use super::common::Common;
use crate::app::offscreen::{OffscreenRenderer, OffscreenWorld, start_pool};
use crate::cli::options::values::within;
use crate::cli::options::{CameraOptions, Framed};
use crate::lod::{Pose, Stream};
use crate::picture::View;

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

fn milliseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

fn resident_mb() -> f64 {
    memory_stats::memory_stats().map_or(f64::NAN, |memory| memory.physical_mem as f64 / 1e6)
}

fn percentile(samples: &mut [f64], percent: usize) -> f64 {
    *samples.select_nth_unstable_by((samples.len() * percent).div_ceil(100) - 1, f64::total_cmp).1
}

impl Arguments {
    pub(super) fn measure(&self) -> anyhow::Result<Value> {
        let Framed { recipe, mut view, size, .. } = self.camera.frame(&self.common.world, View::default())?;
        let take_off = view.pose;
        let velocity = Pose { pitch: 0.0, ..take_off }.axes()[2].as_dvec3() * self.speed;
        start_pool(self.common.world.options.threads());
        let mut renderer = OffscreenRenderer::open()?;
        let mut world = OffscreenWorld::from(recipe);

        let start = Instant::now();
        world.stream_until(&view, size, Stream::is_settled)?;
        let fill_ms = milliseconds(start);
        // The first frame compiles the shaders and uploads the whole view.
        renderer.draw(&world.scene(&view, size, false).expect("the stream has settled"), || {})?;
        let first_frame_ms = milliseconds(start) - fill_ms;

        let mut frames = Vec::new();
        let mut streaming = Vec::new();
        let mut memory = vec![resident_mb()];
        let start = Instant::now();
        while frames.is_empty() || start.elapsed().as_secs_f64() < self.seconds {
            let frame_start = Instant::now();
            view.pose =
                Pose { at: (take_off.eye() + velocity * start.elapsed().as_secs_f64()).into(), ..take_off }.confined();
            world.update(&view, size);
            let scene = world.scene(&view, size, true).expect("a stream keeps showing its tiles");
            let planning_ms = milliseconds(frame_start);
            renderer.draw(&scene, || {})?;
            frames.push(milliseconds(frame_start));
            streaming.push(planning_ms + renderer.upload_time.as_secs_f64() * 1e3);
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
        Ok(json!({
            "adapter": renderer.adapter.name,
            "frames": frames.len(),
            "frame_ms_p50": percentile(&mut frames, 50),
            "frame_ms_p99": percentile(&mut frames, 99),
            "streaming_ms_p99": percentile(&mut streaming, 99),
            "fill_ms": fill_ms,
            "first_frame_ms": first_frame_ms,
            "blocks_flown": view.pose.eye().distance(take_off.eye()),
            "halfway_peak_rss_mb": peak(&memory[..memory.len() / 2]),
            "peak_rss_mb": peak(&memory),
        }))
    }
}
