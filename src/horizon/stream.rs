//! Keeps a world's tiles in step with a camera and with edits.
//!
//! After an edit the old picture stays up while the new world is covered coarsely. Then the whole
//! picture changes at once, so two worlds are never mixed, and it refines. An edit that comes before
//! that change waits for it: a continuous drag gives a continuous stream of pictures. A change
//! of style is such an edit, but a cut that only moves is not: its tiles are replaced one by one,
//! the nearest first, so the face under the hand stays at full detail.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;
use glam::{DVec3, Vec3Swizzles};

use super::cover::{Cover, Tiles};
use super::landscape::{DrawnTile, Landscape};
use super::pose::{Frustum, Pose};
use super::queue::Queue;
use super::selection::{Demand, Selection};
use super::style::Style;
use crate::bug::Bug;
use crate::mesh::Face;
use crate::terrain::{TileKey, World};

/// A new world's first cover is ready in a few milliseconds. It is refined for about a frame before
/// it is shown, which makes each picture of a drag much finer.
const FIRST_PICTURE_HOLD: Duration = Duration::from_millis(14);

/// Tiles are chosen again only once the camera has moved this many blocks, so hovering on a
/// threshold does not flip between two levels.
pub(super) const SLACK_BLOCKS: f64 = 8.0;

/// Past this much geometry, columns are made wider.
const MEMORY_BUDGET_BYTES: usize = 256 << 20;
const MAX_COARSENING: u8 = 30;

/// One world as seen from one camera.
pub struct Stream {
    queue: Arc<Queue>,
    /// The world being made.
    world: Arc<World>,
    style: Style,
    tiles: Tiles,
    /// When work on it began, until it is first shown.
    hidden_since: Option<Instant>,
    /// The newest edit, waiting for that.
    next_world: Option<Arc<World>>,
    landscape: Option<Arc<Landscape>>,
    anchor: Option<DVec3>,
    /// What the tiles at hand were found to satisfy completely.
    settled: Option<Selection>,
    missing: usize,
    made: u64,
    coarsening: u8,
    pub(super) budget_bytes: usize,
}

impl Stream {
    /// Has nothing to show until it has been updated and its queue worked.
    pub fn new(world: Arc<World>) -> Self {
        Self {
            queue: Arc::default(),
            world,
            style: Style::PLAIN,
            tiles: Tiles::default(),
            hidden_since: Some(Instant::now()),
            next_world: None,
            landscape: None,
            anchor: None,
            settled: None,
            missing: 0,
            made: 0,
            coarsening: 0,
            budget_bytes: MEMORY_BUDGET_BYTES,
        }
    }

    /// A stream of its own for the newest world, with a head start from the tiles at hand.
    pub fn fork(&self) -> Self {
        let mut fork = Self::new(Arc::clone(self.world()));
        if self.next_world.is_none() && self.failure().is_none() {
            (fork.style, fork.tiles) = (self.style.clone(), self.tiles.clone());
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

    /// Takes in finished tiles, drops those no longer needed, and queues what is missing.
    pub fn update(&mut self, pose: &Pose, demand: &Demand) {
        let is_first = self.anchor.is_none();
        if !is_first {
            self.plan(pose, demand);
        }
        let is_changed = self.next_world.is_some() || !self.style.is_like(&demand.style);
        if is_first || (is_changed && self.hidden_since.is_none()) {
            if is_changed {
                self.tiles = Tiles::default();
            }
            self.world = self.next_world.take().unwrap_or_else(|| Arc::clone(&self.world));
            (self.style, self.hidden_since) = (demand.style.clone(), Some(Instant::now()));
            (self.anchor, self.settled) = (None, None);
            self.queue.restart(Some((Arc::clone(&self.world), self.style.clone())));
            self.plan(pose, demand);
        }
    }

    /// The tile round the camera says whether that is underground, so a picture is not finished before it is.
    fn select(&self, anchor: DVec3, demand: &Demand) -> Selection {
        let place = anchor.xz().floor().as_i64vec2().into();
        let around = self.tiles.get(&TileKey::containing(place, 0)).map(|made| &made.mesh);
        let is_underground = around.is_some_and(|mesh| anchor.y < mesh.skyline_y(mesh.column(place)));
        let demand = Demand { style: self.style.clone(), ..*demand };
        Selection::new(anchor, &demand, &self.world, self.coarsening, is_underground)
    }

    fn plan(&mut self, pose: &Pose, demand: &Demand) {
        let anchor = self.anchor.filter(|anchor| anchor.distance(pose.eye()) < SLACK_BLOCKS).unwrap_or(pose.eye());
        self.anchor = Some(anchor);
        if self.style.is_like(&demand.style) {
            self.style.clone_from(&demand.style);
        }
        if self.settled == Some(self.select(anchor, demand)) {
            return;
        }
        for made in self.queue.collect() {
            self.tiles.insert(made.order.key, made);
            self.made += 1;
        }
        let selection = self.select(anchor, demand);
        let mut cover = Cover::new(&selection, &self.tiles);
        self.missing = cover.missing.len();
        self.settled = cover.missing.is_empty().then_some(selection);
        if cover.wanted_bytes > self.budget_bytes && self.coarsening < MAX_COARSENING {
            (self.coarsening, self.settled) = (self.coarsening + 1, None);
        } else if self.settled.is_some() && self.coarsening > 0 && cover.wanted_bytes < self.budget_bytes / 5 {
            (self.coarsening, self.settled) = (self.coarsening - 1, None);
        }

        let frustum = Frustum::new(pose, demand.lens);
        // Urgency is positive, so its bits sort as it does.
        cover.missing.sort_by_cached_key(|&key| selection.urgency(key, &frustum).to_bits());
        self.queue.assign(cover.missing.iter().map(|&key| selection.order(key)).collect());

        let is_due =
            |since: &mut Instant| cover.is_whole && (self.missing == 0 || since.elapsed() >= FIRST_PICTURE_HOLD);
        self.hidden_since.take_if(is_due);
        if self.hidden_since.is_none() {
            self.show(&cover, &selection);
        }
        self.tiles = cover.kept;
    }

    fn show(&mut self, cover: &Cover, selection: &Selection) {
        let drawn: HashMap<_, _> = cover.drawn.iter().map(|key| (*key, &cover.kept[key])).collect();
        let tiles = cover.drawn.iter().map(|key| drawn[key]).map(|made| DrawnTile {
            mesh: Arc::clone(&made.mesh),
            order: made.order,
            skirts: Face::SIDES.map(|side| {
                let beside = made.order.key.offset(side.normal()[0], side.normal()[2]);
                !drawn.get(&beside).is_some_and(|other| other.order.joins(made.order)) && selection.reaches(beside)
            }),
        });
        let (world, style) = (Arc::clone(&self.world), self.style.clone());
        self.landscape = Some(Arc::new(Landscape { world, style, tiles: tiles.collect() }));
    }

    /// What to draw.
    pub fn landscape(&self) -> Option<&Arc<Landscape>> {
        self.landscape.as_ref()
    }

    /// The work to be done.
    pub fn queue(&self) -> &Arc<Queue> {
        &self.queue
    }

    /// Whether the picture is the newest world's.
    pub fn is_current(&self) -> bool {
        self.hidden_since.is_none() && self.next_world.is_none()
    }

    /// Whether the picture is the newest world's, and finished.
    pub fn is_settled(&self) -> bool {
        self.is_current() && self.settled.is_some()
    }

    /// Why the picture has a hole, if a tile could not be made. It stands until the next regeneration.
    pub fn failure(&self) -> Option<Bug> {
        self.queue.failure()
    }

    /// How many tiles are still to be made.
    pub fn pending_tiles(&self) -> usize {
        self.missing
    }

    /// How many tiles have been made since it began.
    pub fn made_tiles(&self) -> u64 {
        self.made
    }

    /// From 0 after an edit to 1 when settled.
    pub fn progress(&self) -> f32 {
        self.tiles.len() as f32 / (self.tiles.len() + self.missing).max(1) as f32
    }

    /// How many times wider than asked the columns are, to stay within the memory budget. Usually 1.
    pub fn coarsening(&self) -> f32 {
        2f32.powf(f32::from(self.coarsening) / 2.0)
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.queue.restart(None);
    }
}
