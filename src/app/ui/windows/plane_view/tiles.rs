//! Progressive drawing in background tasks: first a coarse preview of the whole view, then image tiles.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use bevy::math::{DVec2, I64Vec2};
use bevy_egui::egui::{self, TextureFilter, TextureHandle, TextureOptions};

use crate::address::ByAddress;
use crate::app::background::{Pool, Task};
use crate::app::ui::common::background::{self, LatestResult};
use crate::export::map::{Layer, Mapper, Reading, View};
use crate::inspect::Statistics;
use crate::recipe::Recipe;
use crate::terrain::World;

thread_local! {
    static MAPPER: RefCell<Mapper> = RefCell::default();
}

type MakeLayer = Box<dyn FnOnce() -> Result<Layer, String> + Send>;

/// Keeps a source, and so the tiles that were drawn from it, until its settings or its world change.
pub struct SourceCache<Settings>(Option<(Settings, ByAddress<PlaneSource>)>);

impl<Settings> Default for SourceCache<Settings> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Settings: Clone + PartialEq + Send + 'static> SourceCache<Settings> {
    /// The settings of the last call to [`Self::get`].
    pub fn settings(&self) -> Option<&Settings> {
        self.0.as_ref().map(|(settings, _)| settings)
    }

    pub fn get(
        &mut self,
        settings: &Settings,
        world: &ByAddress<World>,
        has_lines: bool,
        make_layer: fn(&Settings, &Recipe) -> Result<Layer, String>,
    ) -> ByAddress<PlaneSource> {
        if let Some((cached, source)) = &self.0
            && cached == settings
            && source.world == *world
        {
            return source.clone();
        }
        let layer_settings = settings.clone();
        let source = PlaneSource::new(world.clone(), has_lines, move |recipe| make_layer(&layer_settings, recipe));
        self.0 = Some((settings.clone(), source.clone()));
        source
    }
}

/// A layer of a world, such as its heights or the values of one function.
pub struct PlaneSource {
    pub world: ByAddress<World>,
    /// Made by the first task that needs it.
    layer: LazyLock<Result<Layer, String>, MakeLayer>,
    /// Whether it has lines, which must be drawn as finely as the screen shows them.
    pub has_lines: bool,
}

impl PlaneSource {
    fn new(
        world: ByAddress<World>,
        has_lines: bool,
        make_layer: impl FnOnce(&Recipe) -> Result<Layer, String> + Send + 'static,
    ) -> ByAddress<Self> {
        let layer_world = world.clone();
        ByAddress::new(Self {
            world,
            layer: LazyLock::new(Box::new(move || make_layer(layer_world.recipe()))),
            has_lines,
        })
    }

    /// Why it cannot be drawn, once that is known.
    pub fn fault(&self) -> Option<&str> {
        LazyLock::get(&self.layer)?.as_ref().err().map(String::as_str)
    }
}

/// A rectangle of a source, as a texture and as the value of each pixel.
pub struct ImageTile {
    pub source: ByAddress<PlaneSource>,
    pub view: View,
    pub texture: TextureHandle,
    readings: Vec<Reading>,
}

/// `None` if the source has a fault.
type Drawn = Option<ByAddress<ImageTile>>;

impl ImageTile {
    fn draw(context: &egui::Context, source: ByAddress<PlaneSource>, view: View) -> Drawn {
        let layer = source.layer.as_ref().ok()?;
        let drawing = MAPPER.with_borrow_mut(|mapper| mapper.read(&source.world, layer, view));
        let image = egui::ColorImage::from_rgb(view.size().map(|side| side as usize), drawing.pixels.as_flattened());
        let magnification = if source.has_lines { TextureFilter::Linear } else { TextureFilter::Nearest };
        let texture =
            context.load_texture("plane tile", image, TextureOptions { magnification, ..TextureOptions::LINEAR });
        Some(ByAddress::new(Self { source, view, texture, readings: drawing.readings }))
    }

    pub fn corners(&self) -> [DVec2; 2] {
        self.view.corners().map(DVec2::from)
    }

    /// Where `place` is, in pixels from the tile's corner.
    fn pixel(&self, place: DVec2) -> DVec2 {
        (place - self.corners()[0]) / self.view.scale()
    }

    pub fn reading(&self, place: DVec2) -> Option<Reading> {
        let pixel = self.pixel(place).floor().as_i64vec2();
        let size = I64Vec2::from(self.view.size().map(i64::from));
        let is_inside = pixel.min_element() >= 0 && pixel.cmplt(size).all();
        if !is_inside {
            return None;
        }
        self.readings.get((pixel.y * size.x + pixel.x) as usize).copied()
    }

    /// Counts the pixels whose centres lie between two corners.
    fn count(&self, corners: [DVec2; 2], statistics: &mut Statistics) {
        let size = DVec2::from(self.view.size().map(f64::from));
        let [first, end] = corners.map(|corner| self.pixel(corner).round().clamp(DVec2::ZERO, size).as_usizevec2());
        let rows = self.readings.chunks(size.x as usize).take(end.y).skip(first.y);
        for row in rows {
            statistics.add(&row[first.x..end.x]);
        }
    }
}

/// Identifies a tile. Its pixels are 2^`level` blocks wide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    level: i32,
    place: I64Vec2,
}

struct PendingTile {
    source: ByAddress<PlaneSource>,
    task: Task<Drawn>,
}

/// At least one tile, all of one source, and the corners of the region to count.
#[derive(Clone, PartialEq)]
struct StatisticsInput {
    tiles: Vec<ByAddress<ImageTile>>,
    corners: [DVec2; 2],
}

impl StatisticsInput {
    fn count(&self) -> Option<Statistics> {
        let mut statistics = Statistics::new(self.tiles[0].source.layer.as_ref().ok()?);
        for tile in &self.tiles {
            tile.count(self.corners, &mut statistics);
        }
        Some(statistics)
    }
}

pub struct TileCache {
    /// The side of a tile, in pixels.
    side: u32,
    preview: LatestResult<(egui::Context, ByAddress<PlaneSource>, View), ByAddress<ImageTile>>,
    done: HashMap<Key, ByAddress<ImageTile>>,
    drawing: HashMap<Key, PendingTile>,
    statistics: LatestResult<StatisticsInput, Statistics>,
}

impl TileCache {
    pub fn new(side: u32) -> Self {
        Self {
            side,
            preview: LatestResult::default(),
            done: HashMap::new(),
            drawing: HashMap::new(),
            statistics: LatestResult::default(),
        }
    }

    /// Cancels all tasks.
    pub fn cancel(&mut self) {
        self.preview.cancel();
        self.drawing.clear();
        self.statistics.cancel();
    }

    /// Collects finished tiles, and starts those that the region between two corners still needs at `level`.
    pub fn refresh(
        &mut self,
        context: &egui::Context,
        source: &ByAddress<PlaneSource>,
        level: i32,
        corners: [DVec2; 2],
    ) {
        let mut in_sight = self.keys_in_sight(level, corners);
        self.collect_finished(context, source, &in_sight);
        if source.fault().is_some() {
            self.cancel();
            return;
        }
        let current = |key: &Key| self.done.get(key).filter(|tile| tile.source == *source).cloned();
        let complete: Option<Vec<_>> = in_sight.iter().map(current).collect();
        in_sight.retain(|key| current(key).is_none() && !self.drawing.contains_key(key));

        let [low, high] = corners;
        let scale = f64::from(level).exp2();
        match View::new(low.into(), scale, ((high - low) / scale).ceil().as_uvec2().into()) {
            Ok(view) if complete.is_none() => {
                let input = (context.clone(), source.clone(), view.preview());
                self.preview
                    .request(context, input, |(context, source, view), _| ImageTile::draw(&context, source, view));
            }
            _ => self.preview.cancel(),
        }
        for key in in_sight {
            self.start_drawing(context, source, key);
        }
        self.evict(source, corners, complete.is_some().then_some(level));

        let tiles = complete.unwrap_or_else(|| self.preview.output().into_iter().cloned().collect());
        if !tiles.is_empty() {
            self.statistics.request(context, StatisticsInput { tiles, corners }, |input, _| input.count());
        }
    }

    /// The tiles that cover the region between two corners, from its middle outwards.
    fn keys_in_sight(&self, level: i32, [low, high]: [DVec2; 2]) -> Vec<Key> {
        let tile_blocks = f64::from(self.side) * f64::from(level).exp2();
        let first = (low / tile_blocks).floor().as_i64vec2();
        let end = (high / tile_blocks).ceil().as_i64vec2();
        let mut keys = Vec::new();
        for x in first.x..end.x {
            for y in first.y..end.y {
                keys.push(Key { level, place: I64Vec2::new(x, y) });
            }
        }
        keys.sort_by_key(|key| (2 * key.place + 1 - first - end).length_squared());
        keys
    }

    /// Stores the tiles that are finished, and cancels those that are no longer wanted.
    fn collect_finished(&mut self, context: &egui::Context, source: &ByAddress<PlaneSource>, in_sight: &[Key]) {
        for (key, mut pending) in std::mem::take(&mut self.drawing) {
            match background::poll(context, &mut pending.task) {
                Some(Some(tile)) => {
                    self.done.insert(key, tile);
                }
                None if pending.source == *source && in_sight.contains(&key) => {
                    self.drawing.insert(key, pending);
                }
                Some(None) | None => {}
            }
        }
    }

    fn start_drawing(&mut self, context: &egui::Context, source: &ByAddress<PlaneSource>, key: Key) {
        let scale = f64::from(key.level).exp2();
        let corner = key.place.as_dvec2() * (f64::from(self.side) * scale);
        let Ok(view) = View::new(corner.into(), scale, [self.side; 2]) else { return };
        let context = context.clone();
        let task_source = source.clone();
        let task = Task::spawn(Pool::Compute, move || ImageTile::draw(&context, task_source, view));
        self.drawing.insert(key, PendingTile { source: source.clone(), task });
    }

    /// Drops the tiles that are out of sight. Those of an older source stay until there is a newer preview, and those of
    /// another level until there is a `complete_level`.
    fn evict(&mut self, source: &ByAddress<PlaneSource>, [low, high]: [DVec2; 2], complete_level: Option<i32>) {
        let preview = self.preview.output();
        self.done.retain(|key, tile| {
            let [from, to] = tile.corners();
            let is_in_sight = from.cmplt(high).all() && to.cmpgt(low).all();
            let is_recent = tile.source == *source || preview.is_none_or(|preview| preview.source == tile.source);
            is_in_sight && is_recent && complete_level.is_none_or(|level| key.level == level)
        });
    }

    /// The tiles to draw, in order: the preview first, and those nearest to `level` last.
    pub fn back_to_front(&self, level: i32) -> Vec<&ByAddress<ImageTile>> {
        let mut done: Vec<_> = self.done.iter().collect();
        done.sort_by_key(|(key, _)| std::cmp::Reverse(key.level.abs_diff(level)));
        self.preview.output().into_iter().chain(done.into_iter().map(|(_, tile)| tile)).collect()
    }

    /// The statistics of the region in sight, and the recipe that they describe.
    pub fn statistics(&self) -> Option<(&Statistics, &Recipe)> {
        let (StatisticsInput { tiles, .. }, statistics) = self.statistics.finished.as_ref()?;
        Some((statistics, tiles[0].source.world.recipe()))
    }
}
