//! Tile streaming: keeps the loaded tiles of a world in step with its viewers and with edits.
//!
//! After an edit the old tiles stay on show while a *preview* of the new world is made: a few dozen coarse tiles, most of
//! them in view. Then all tiles change at once, so that two worlds are never mixed. An edit that comes before that change
//! waits for it, so a continuous drag gives a continuous series of pictures. Refining begins with the first update that
//! brings no edit, so a drag spends nothing on tiles that would never be shown.
//!
//! A change of style counts as an edit. A cut that only moves does not: its tiles are replaced one by one, the nearest
//! first, so the cut face stays at full detail.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use glam::{DVec3, Vec3Swizzles};

use super::queue::{Flaw, Queue, TileSource};
use super::residency::{LoadedTiles, Residency};
use super::selection::{HYSTERESIS_BLOCKS, Preview, Selection, Viewer, ViewerSelection};
use super::style::TileStyle;
use super::tile_set::{DrawnTile, TileSet};
use crate::lod::camera::Frustum;
use crate::mesh::Face;
use crate::terrain::{TileKey, World};

/// If a preview takes longer than this, what it lacks is filled with coarser tiles.
pub(super) const PREVIEW_DEADLINE: Duration = Duration::from_millis(250);
/// How many times wider than usual the columns of a preview are at most.
const MAX_PREVIEW_WIDENING: f64 = 3.8;
const PREVIEW_WIDENING_STEP: f64 = 1.3;
/// After a preview that is quicker than this the next is finer, and after a slower one it is coarser.
const PREVIEW_TIMES: Range<Duration> = Duration::from_millis(4)..Duration::from_millis(8);

/// Past this much geometry, columns are made wider.
const MEMORY_BUDGET_BYTES: usize = 256 << 20;
const MAX_COARSENING: u8 = 30;

/// The tiles of one world, around any number of viewers.
pub struct Stream {
    queue: Arc<Queue>,
    /// The world whose tiles are being made.
    world: Arc<World>,
    style: TileStyle,
    loaded: LoadedTiles,
    /// When work on `world` began. `None` once it is on show.
    hidden_since: Option<Instant>,
    /// Whether the tiles that are being made are those of a preview.
    is_preview: bool,
    preview_widening: f64,
    /// The newest edit, which waits until `world` is on show.
    next_world: Option<Arc<World>>,
    shown: Option<Arc<TileSet>>,
    /// Where each viewer was when tiles were last selected for it. `None` until the queue has been started.
    anchors: Option<Vec<DVec3>>,
    /// A selection that the loaded tiles satisfy completely.
    settled: Option<Selection>,
    missing_count: usize,
    made_count: u64,
    /// Each step makes columns √2 times as wide as the viewers ask for.
    coarsening: u8,
    pub(super) budget_bytes: usize,
}

impl Stream {
    /// It has nothing to show until it has been updated and workers have served its queue.
    pub fn new(world: Arc<World>) -> Self {
        Self {
            queue: Arc::default(),
            world,
            style: TileStyle::PLAIN,
            loaded: LoadedTiles::default(),
            hidden_since: Some(Instant::now()),
            is_preview: false,
            preview_widening: MAX_PREVIEW_WIDENING,
            next_world: None,
            shown: None,
            anchors: None,
            settled: None,
            missing_count: 0,
            made_count: 0,
            coarsening: 0,
            budget_bytes: MEMORY_BUDGET_BYTES,
        }
    }

    /// An independent stream of the newest world, which starts with the tiles that this one has loaded.
    pub fn fork(&self) -> Self {
        let mut fork = Self::new(Arc::clone(self.world()));
        if self.next_world.is_none() && self.flaw().is_none() {
            fork.style = self.style.clone();
            fork.loaded = self.loaded.clone();
        }
        fork
    }

    /// The newest world that it was given.
    pub fn world(&self) -> &Arc<World> {
        self.next_world.as_ref().unwrap_or(&self.world)
    }

    /// Regenerates everything from `world`.
    pub fn set_world(&mut self, world: World) {
        self.next_world = Some(Arc::new(world));
    }

    /// Whether the next update, in this style, drops the tiles on show and starts on new ones.
    pub fn starts_afresh(&self, style: &TileStyle) -> bool {
        self.is_edited(style) && self.hidden_since.is_none()
    }

    fn is_edited(&self, style: &TileStyle) -> bool {
        self.next_world.is_some() || !self.style.is_compatible(style)
    }

    /// Collects finished tiles, drops those that are no longer needed, and requests the missing ones.
    pub fn update(&mut self, viewers: &[Viewer], style: &TileStyle) {
        let is_first = self.anchors.is_none();
        // Tiles that an edit is about to replace are not worth refining.
        if !is_first && !self.starts_afresh(style) {
            self.update_residency(viewers, style);
        }
        if is_first || self.starts_afresh(style) {
            // An edit that comes before the last has settled is likely to be followed by more.
            let is_drag = !is_first && self.settled.is_none();
            if self.is_edited(style) {
                self.loaded = LoadedTiles::default();
            }
            if let Some(world) = self.next_world.take() {
                self.world = world;
            }
            self.style = style.clone();
            self.hidden_since = Some(Instant::now());
            self.is_preview = self.loaded.is_empty();
            self.anchors = None;
            self.settled = None;
            self.queue.restart(Some(TileSource { world: Arc::clone(&self.world), style: self.style.clone() }));
            self.queue.keep_memos(is_drag);
            self.update_residency(viewers, style);
        }
    }

    /// Moves the anchor of each viewer that has left its own behind, and returns them all.
    fn update_anchors(&mut self, viewers: &[Viewer]) -> Vec<DVec3> {
        let before = self.anchors.take().unwrap_or_default();
        let anchors = viewers.iter().enumerate().map(|(index, viewer)| match before.get(index) {
            Some(&anchor) if anchor.distance(viewer.camera.eye) < HYSTERESIS_BLOCKS => anchor,
            _ => viewer.camera.eye,
        });
        self.anchors.insert(anchors.collect()).clone()
    }

    /// The loaded tile around a viewer tells whether it is underground, so the selection can change as tiles arrive.
    /// Until that tile is loaded, the one on show stands in for it.
    fn select(&self, viewers: &[Viewer], anchors: &[DVec3]) -> Selection {
        let has_placeholders = self.hidden_since.is_some_and(|since| since.elapsed() >= PREVIEW_DEADLINE);
        let selections = viewers.iter().zip(anchors).map(|(viewer, &eye)| {
            let place = eye.xz().floor().as_i64vec2().into();
            let key = TileKey::containing(place, 0);
            let shown = || self.shown.as_ref()?.tiles.iter().map(|tile| &tile.mesh).find(|mesh| mesh.key == key);
            let mesh = self.loaded.get(&key).map(|tile| &tile.mesh).or_else(shown);
            let is_underground = mesh.is_some_and(|mesh| eye.y < mesh.skyline_y(mesh.column(place)));
            let preview =
                Preview { frustum: Frustum::new(&viewer.camera), widening: self.preview_widening, has_placeholders };
            let preview = self.is_preview.then_some(preview);
            ViewerSelection::new(eye, is_underground, viewer, &self.world, &self.style, self.coarsening, preview)
        });
        Selection(selections.collect())
    }

    fn update_residency(&mut self, viewers: &[Viewer], style: &TileStyle) {
        let anchors = self.update_anchors(viewers);
        if self.style.is_compatible(style) {
            self.style.clone_from(style);
        }
        if self.settled == Some(self.select(viewers, &anchors)) {
            return;
        }
        for tile in self.queue.collect() {
            self.loaded.insert(tile.request.key, tile);
            self.made_count += 1;
        }
        let selection = self.select(viewers, &anchors);
        let mut residency = Residency::new(&selection, &self.loaded);
        self.missing_count = residency.missing.len();
        self.settled = (residency.missing.is_empty() && !self.is_preview).then(|| selection.clone());
        if self.settled.is_some() {
            self.queue.drop_memos();
        }
        self.fit_memory_budget(residency.selected_bytes);

        let frusta: Vec<_> = viewers.iter().map(|viewer| Frustum::new(&viewer.camera)).collect();
        // A priority is never negative, so its bits sort as it does.
        residency.missing.sort_by_cached_key(|&key| selection.priority(key, &frusta).to_bits());
        self.queue.set_requests(residency.missing.iter().filter_map(|&key| selection.request(key)).collect());

        if self.hidden_since.is_some() && residency.is_complete {
            self.hidden_since = None;
            if std::mem::take(&mut self.is_preview) {
                self.fit_preview(self.queue.busy_time());
                self.queue.keep_memos(false);
            }
        }
        if self.hidden_since.is_none() {
            self.show(&residency, &selection);
        }
        self.loaded = residency.kept;
    }

    /// A quick machine can afford a finer preview.
    fn fit_preview(&mut self, last_time: Duration) {
        if last_time < PREVIEW_TIMES.start {
            self.preview_widening = (self.preview_widening / PREVIEW_WIDENING_STEP).max(1.0);
        } else if last_time > PREVIEW_TIMES.end {
            self.preview_widening = (self.preview_widening * PREVIEW_WIDENING_STEP).min(MAX_PREVIEW_WIDENING);
        }
    }

    fn fit_memory_budget(&mut self, selected_bytes: usize) {
        if selected_bytes > self.budget_bytes && self.coarsening < MAX_COARSENING {
            self.coarsening += 1;
            self.settled = None;
        } else if self.settled.is_some() && self.coarsening > 0 && selected_bytes < self.budget_bytes / 5 {
            self.coarsening -= 1;
            self.settled = None;
        }
    }

    fn show(&mut self, residency: &Residency, selection: &Selection) {
        let drawn: HashMap<_, _> = residency.drawn.iter().map(|key| (*key, &residency.kept[key])).collect();
        let tiles = residency.drawn.iter().map(|key| {
            let tile = drawn[key];
            let skirts = Face::SIDES.map(|side| {
                let neighbour = key.offset(side.normal()[0], side.normal()[2]);
                let is_seamless = drawn.get(&neighbour).is_some_and(|other| other.joins(tile));
                !is_seamless && selection.reaches(neighbour)
            });
            DrawnTile { mesh: Arc::clone(&tile.mesh), request: tile.request, skirts }
        });
        let tile_set = TileSet { world: Arc::clone(&self.world), style: self.style.clone(), tiles: tiles.collect() };
        self.shown = Some(Arc::new(tile_set));
    }

    /// The tiles to draw. `None` until the first world covers the view distance.
    pub fn shown(&self) -> Option<&Arc<TileSet>> {
        self.shown.as_ref()
    }

    /// The work to be done.
    pub fn queue(&self) -> &Arc<Queue> {
        &self.queue
    }

    /// Whether the tiles on show are the newest world's.
    pub fn is_current(&self) -> bool {
        self.hidden_since.is_none() && self.next_world.is_none()
    }

    /// Whether the tiles on show are the newest world's, and as fine as the viewers want.
    pub fn is_settled(&self) -> bool {
        self.is_current() && self.settled.is_some()
    }

    /// What is wrong with the tiles, if anything. It is cleared by the next regeneration.
    pub fn flaw(&self) -> Option<Flaw> {
        self.queue.flaw()
    }

    /// How many tiles are still to be made.
    pub fn pending_tiles(&self) -> usize {
        self.missing_count
    }

    /// How many tiles have been made since the stream began.
    pub fn made_tiles(&self) -> u64 {
        self.made_count
    }

    /// From 0 after an edit to 1 when settled.
    pub fn progress(&self) -> f32 {
        self.loaded.len() as f32 / (self.loaded.len() + self.missing_count).max(1) as f32
    }

    /// How many times wider than asked for the columns are, to stay within the memory budget. Usually 1.
    pub fn coarsening(&self) -> f32 {
        2f32.powf(f32::from(self.coarsening) / 2.0)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.queue.restart(None);
    }
}
