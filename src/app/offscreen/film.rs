//! Draws a film, and writes it as an animated PNG or as numbered frames.
//!
//! The frames share one renderer and one stream. So each needs only the tiles that the last one lacked, and is drawn as
//! a frame of flight is. One thread draws while another encodes.

use std::io::Write;
use std::path::Path;
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::{Context, ensure};

use super::strips::strips;
use super::{OffscreenRenderer, OffscreenWorld};
use crate::files;
use crate::film::{Film, Frame};
use crate::lod::Stream;
use crate::picture::{Image, Shot};
use crate::plugin::render::{Phase, Scene};

/// A film, with all that is needed to draw it.
pub struct FilmJob<'a> {
    pub renderer: &'a mut OffscreenRenderer,
    /// The world of the film's script.
    pub world: OffscreenWorld,
    pub film: &'a Film,
    /// Of a frame, in pixels.
    pub size: [u32; 2],
    /// Whether every frame gets the final picture, as a screenshot does.
    pub is_sharp: bool,
    /// It is told the share that is done, and says whether to go on.
    pub progress: &'a (dyn Fn(f32) -> bool + Sync),
}

/// A frame's pixels, and the record of what they show.
struct DrawnFrame {
    image: Image,
    shot: Shot,
}

type NextFrame<'a> = &'a mut dyn FnMut() -> anyhow::Result<DrawnFrame>;

impl FilmJob<'_> {
    /// Writes an animated PNG that loops. It carries the record of its first frame.
    pub fn write_animation(self, output: &mut dyn Write, frames_per_second: u16) -> anyhow::Result<()> {
        let count = self.film.frame_count();
        self.draw_while(|next_frame| {
            let first = next_frame()?;
            let mut encoder = first.image.png_encoder(output, Some(first.shot.text_chunk()?))?;
            encoder.set_animated(count.try_into()?, 0)?;
            encoder.set_frame_delay(1, frames_per_second)?;
            let mut writer = encoder.write_header()?;
            writer.write_image_data(first.image.pixels.as_flattened())?;
            for _ in 1..count {
                writer.write_image_data(next_frame()?.image.pixels.as_flattened())?;
            }
            Ok(writer.finish()?)
        })
    }

    /// Writes `frame-0001.png` and so on, each with its own record.
    pub fn write_frames(self, folder: &Path) -> anyhow::Result<()> {
        let name = |number: usize| format!("frame-{number:04}.png");
        let count = self.film.frame_count();
        let stale = name(count + 1);
        ensure!(!folder.join(&stale).exists(), "it holds a longer film, whose frames from {stale} on would remain");
        let names: Vec<_> = (1..=count).map(name).collect();
        self.draw_while(|next_frame| {
            files::fill_folder(folder, &names, || {
                let DrawnFrame { image, shot } = next_frame()?;
                Ok(shot.to_png(&image)?)
            })
        })
    }

    /// Draws on another thread while `write` takes the frames in turn.
    fn draw_while(mut self, write: impl FnOnce(NextFrame) -> anyhow::Result<()>) -> anyhow::Result<()> {
        std::thread::scope(|scope| {
            let (sender, frames) = sync_channel(1);
            scope.spawn(move || {
                if let Err(error) = self.draw_all(&sender) {
                    let _ = sender.send(Err(error));
                }
            });
            // The receiver is dropped when `write` ends, which stops the drawing.
            write(&mut move || frames.recv().context("the drawing stopped")?)
        })
    }

    fn draw_all(&mut self, sender: &SyncSender<anyhow::Result<DrawnFrame>>) -> anyhow::Result<()> {
        let count = self.film.frame_count();
        let mut last_scene = None;
        for index in 0..count {
            let Frame { document, recipe, view } = self.film.frame(index)?;
            if let Some(recipe) = recipe {
                self.world.set_recipe(recipe);
            }
            let is_cancelled = |stream: &Stream| {
                let tiles_done = if index == 0 { stream.progress() } else { 1.0 };
                !(self.progress)((index as f32 + tiles_done / 2.0) / count as f32)
            };
            self.world.stream_until(&view, self.size, |stream| is_cancelled(stream) || stream.is_settled())?;
            ensure!(!is_cancelled(&self.world.stream), "it was cancelled");
            self.renderer.coarsening = self.renderer.coarsening.max(self.world.stream.coarsening());

            let mut scene = self.world.scene(&view, self.size, Phase::FINAL).context("there are no tiles to show")?;
            if last_scene.as_ref().is_some_and(|last| self.can_follow(last, &scene)) {
                scene.phase = Phase::Changing;
            }
            let image = self.renderer.draw_image(&scene, |_| {})?;
            last_scene = Some(scene);
            if sender.send(Ok(DrawnFrame { image, shot: Shot::new(&document, view, self.size)? })).is_err() {
                break;
            }
        }
        Ok(())
    }

    /// Whether `scene` can be drawn as a frame of flight, which takes most of its anti-aliasing from the `last` picture.
    fn can_follow(&self, last: &Scene, scene: &Scene) -> bool {
        let is_in_one_strip = strips(self.size, self.renderer.max_pixels_at_once).len() == 1;
        !self.is_sharp && is_in_one_strip && last.has_same_look(scene) && last.camera != scene.camera
    }
}
