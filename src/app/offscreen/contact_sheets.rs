//! Pictures made of several pictures: comparisons and contact sheets.

use std::sync::Arc;

use super::labels::{CaptionWriter, Corner};
use super::{OffscreenRenderer, OffscreenWorld};
use crate::compare::{Sweep, differences};
use crate::edit::with_pack_functions;
use crate::lod::{Enclosure, Pose, clear_camera};
use crate::picture::{Image, MAX_PICTURE_SIDE, View};
use crate::recipe::Document;
use crate::terrain::World;

const BACKGROUND: [u8; 3] = [16, 19, 24];
const GAP_PIXELS: u32 = 4;
/// Further settings that differ are only counted.
const MAX_LISTED: usize = 6;

/// How two worlds share a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A on the left and B on the right, each with the whole view.
    Side,
    /// One view: A left of the middle, and B right of it.
    Wipe,
    /// A in grey, with the pixels that differ in B marked.
    Diff,
}

/// A size for a sheet whose pictures are large enough to judge.
pub fn contact_sheet_size(sweep: &Sweep) -> [u32; 2] {
    let [columns, rows] = grid(sweep);
    let width = (1920 / columns).clamp(480, 960).min(MAX_PICTURE_SIDE / columns.max(rows));
    [columns * width, rows * (width * 9 / 16)]
}

fn grid(sweep: &Sweep) -> [u32; 2] {
    [sweep.columns, sweep.cells.len().div_ceil(sweep.columns)].map(|count| count as u32)
}

/// The camera of each picture. They are all the same unless no place is clear in every world, as under a roof.
fn cameras(sweep: &Sweep, pose: Pose, limit: Enclosure) -> Vec<Pose> {
    let worlds: Vec<_> = sweep.cells.iter().map(|(_, recipe)| World::new(recipe.clone())).collect();
    let shared = clear_camera(&worlds, pose, limit);
    worlds.into_iter().map(|world| clear_camera(&[world], shared, limit)).collect()
}

impl OffscreenRenderer {
    /// Two worlds from one camera, labelled with the settings that differ. A wipe's divider is at
    /// the share `wipe` of the width.
    pub fn compare(
        &mut self,
        [(document_a, a), (document_b, b)]: [(Document, OffscreenWorld); 2],
        layout: Layout,
        wipe: f32,
        view: &View,
        size: [u32; 2],
        progress: impl Fn(f32),
    ) -> anyhow::Result<Image> {
        let half = size[0] / 2;
        let edge = if layout == Layout::Wipe { (wipe * size[0] as f32) as u32 } else { half };
        let picture_size = if layout == Layout::Side { [size[0] - half, size[1]] } else { size };
        let worlds = [&a, &b].map(|world| Arc::clone(world.stream.world()));
        let a = self.render(a, view, picture_size, |share| progress(share / 2.0))?;
        let b = self.render(b, view, picture_size, |share| progress(0.5 + share / 2.0))?;
        let mut image = Image::from_fn(size, |x, y| match layout {
            Layout::Diff => difference_colour(a.pixel(x, y), b.pixel(x, y)),
            _ if x + 1 == edge || x == edge => [255; 3],
            _ if x < edge => a.pixel(x, y),
            Layout::Side => b.pixel(x - half, y),
            Layout::Wipe => b.pixel(x, y),
        });

        // Captions must not show where a pack is kept.
        let portable = |document: &Document| document.portable_text().map(|text| Document::new("", &text));
        let found = differences(&portable(&document_a)?, &portable(&document_b)?);
        let mut captions = CaptionWriter::new();
        for (side, letter, document, corner) in
            [(0, "A", &document_a, Corner::Left), (1, "B", &document_b, Corner::Right)]
        {
            let mut lines = vec![format!("{letter}: {}", document.name())];
            lines.extend(
                found
                    .iter()
                    .take(MAX_LISTED)
                    .map(|difference| with_pack_functions(difference, worlds.each_ref().map(|world| world.recipe())))
                    .map(|difference| format!("{} = {}", difference.name(), difference.telling_part(side))),
            );
            match found.len() {
                0 => lines.push("no setting differs".into()),
                count if count > MAX_LISTED => lines.push(format!("and {} more", count - MAX_LISTED)),
                _ => {}
            }
            captions.caption(&mut image, &lines, corner, half);
        }
        Ok(image)
    }

    /// A labelled sheet of `size` pixels. The camera moves if a world encloses it more than `limit` allows. `progress`
    /// is told the share that is done, and says whether to go on.
    pub fn sweep(
        &mut self,
        sweep: Sweep,
        view: &View,
        limit: Enclosure,
        size: [u32; 2],
        progress: impl Fn(f32) -> bool,
    ) -> anyhow::Result<Image> {
        let grid = grid(&sweep);
        let count = sweep.cells.len();
        let pitch = [0, 1].map(|axis| (size[axis] + GAP_PIXELS) / grid[axis]);
        anyhow::ensure!(
            pitch.iter().all(|&pitch| pitch >= 16),
            "{}x{} pixels is too small for {count} pictures",
            size[0],
            size[1]
        );
        let picture_size = pitch.map(|pitch| pitch - GAP_PIXELS);
        let mut sheet = Image::from_fn(size, |_, _| BACKGROUND);
        let mut captions = CaptionWriter::new();
        // A cutaway is meant to be seen from inside the ground.
        let cameras = cameras(&sweep, view.pose, if view.cutaway.is_some() { Enclosure::ANY } else { limit });
        for ((index, (labels, recipe)), pose) in (0..).zip(sweep.cells).zip(cameras) {
            let view = &View { pose, ..view.clone() };
            let mut picture = self.render(recipe.into(), view, picture_size, |share| {
                progress((index as f32 + share) / count as f32);
            })?;
            captions.caption(&mut picture, &labels, Corner::Left, picture_size[0]);
            sheet.paste(&picture, [index % grid[0] * pitch[0], index / grid[0] * pitch[1]]);
            anyhow::ensure!(progress((index + 1) as f32 / count as f32), "the sweep was cancelled");
        }
        Ok(sheet)
    }
}

/// Dim grey where the two agree, and from red to yellow the more they differ.
fn difference_colour(a: [u8; 3], b: [u8; 3]) -> [u8; 3] {
    let grey = f32::from(a[0]) * 0.14 + f32::from(a[1]) * 0.27 + f32::from(a[2]) * 0.05;
    let change = f32::from((0..3).map(|channel| a[channel].abs_diff(b[channel])).max().unwrap_or(0));
    let heat = [255.0, 50.0 + (change * 2.0).min(190.0), 40.0];
    heat.map(|channel| crate::lanes::lerp((change / 32.0).min(1.0), grey, channel) as u8)
}
