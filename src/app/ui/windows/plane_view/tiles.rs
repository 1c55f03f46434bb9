//! Draws what a sheet shows, off the main thread: first all of it coarsely, then tile by tile.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use bevy::math::{DVec2, I64Vec2};
use bevy_egui::egui::{self, TextureFilter, TextureHandle, TextureOptions};

use crate::app::background::{Pool, Task};
use crate::app::ui::common::background::{self, ByAddress, LatestResult};
use crate::export::map::{Layer, Mapper, Reading, View};
use crate::inspect::Statistics;
use crate::recipe::Recipe;
use crate::terrain::World;

thread_local! {
    static MAPPER: RefCell<Mapper> = RefCell::default();
}

type MakeLayer = Box<dyn FnOnce() -> Result<Layer, String> + Send>;

/// What a sheet shows.
pub struct PlaneSource {
    pub world: ByAddress<World>,
    /// Made by the first task that needs it.
    layer: LazyLock<Result<Layer, String>, MakeLayer>,
    /// Whether it has lines, which must be drawn as finely as the screen shows them.
    pub has_lines: bool,
}

impl PlaneSource {
    pub fn new(
        world: ByAddress<World>,
        has_lines: bool,
        make_layer: impl FnOnce(&Recipe) -> Result<Layer, String> + Send + 'static,
    ) -> ByAddress<Self> {
        let of = world.clone();
        ByAddress::new(Self { world, layer: LazyLock::new(Box::new(move || make_layer(of.recipe()))), has_lines })
    }

    /// Why it cannot be drawn, once that is known.
    pub fn fault(&self) -> Option<&str> {
        LazyLock::get(&self.layer)?.as_ref().err().map(String::as_str)
    }
}

/// A view of a source, drawn.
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
        let texture = context.load_texture("sheet", image, TextureOptions { magnification, ..TextureOptions::LINEAR });
        Some(ByAddress::new(Self { source, view, texture, readings: drawing.readings }))
    }

    /// In pixels from its corner.
    fn pixel(&self, place: DVec2) -> DVec2 {
        (place - DVec2::from(self.view.corners()[0])) / self.view.scale()
    }

    pub fn reading(&self, place: DVec2) -> Option<Reading> {
        let (pixel, size) = (self.pixel(place).floor().as_i64vec2(), I64Vec2::from(self.view.size().map(i64::from)));
        let is_inside = pixel.min_element() >= 0 && pixel.cmplt(size).all();
        is_inside.then(|| self.readings.get((pixel.y * size.x + pixel.x) as usize).copied())?
    }

    /// Counts the pixels whose centres lie between two corners.
    fn count(&self, corners: [DVec2; 2], statistics: &mut Statistics) {
        let size = DVec2::from(self.view.size().map(f64::from));
        let [first, end] = corners.map(|corner| self.pixel(corner).round().clamp(DVec2::ZERO, size).as_usizevec2());
        let rows = self.readings.chunks(size.x as usize).take(end.y).skip(first.y);
        rows.for_each(|row| statistics.add(&row[first.x..end.x]));
    }
}

/// A square of the sheet, whose pixels are 2^`level` blocks wide.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    level: i32,
    place: I64Vec2,
}

/// Some tiles of one source, and the corners of the region to count.
type Census = (Vec<ByAddress<ImageTile>>, [DVec2; 2]);

pub struct TileCache {
    /// Of a tile, in pixels.
    side: u32,
    preview: LatestResult<(egui::Context, ByAddress<PlaneSource>, View), ByAddress<ImageTile>>,
    done: HashMap<Key, ByAddress<ImageTile>>,
    drawing: HashMap<Key, (ByAddress<PlaneSource>, Task<Drawn>)>,
    statistics: LatestResult<Census, Statistics>,
}

impl TileCache {
    pub fn new(side: u32) -> Self {
        let (preview, done, drawing, statistics) = Default::default();
        Self { side, preview, done, drawing, statistics }
    }

    /// Gives up all work.
    pub fn cancel(&mut self) {
        self.preview.cancel();
        self.drawing.clear();
        self.statistics.cancel();
    }

    /// Takes in finished work, and starts on what the region between two corners still needs at `level`.
    pub fn refresh(
        &mut self,
        context: &egui::Context,
        source: &ByAddress<PlaneSource>,
        level: i32,
        corners: [DVec2; 2],
    ) {
        let ([low, high], scale) = (corners, f64::from(level).exp2());
        let width = f64::from(self.side) * scale;
        let (first, end) = ((low / width).floor().as_i64vec2(), (high / width).ceil().as_i64vec2());
        let mut in_sight: Vec<_> = (first.x..end.x)
            .flat_map(|x| (first.y..end.y).map(move |y| Key { level, place: I64Vec2::new(x, y) }))
            .collect();
        in_sight.sort_by_key(|key| (2 * key.place + 1 - first - end).length_squared());

        self.drawing.retain(|key, (of, task)| {
            let Some(outcome) = background::poll(context, task) else { return of == source && in_sight.contains(key) };
            self.done.extend(outcome.map(|tile| (*key, tile)));
            false
        });
        if source.fault().is_some() {
            return self.cancel();
        }
        let current = |key: &Key| self.done.get(key).filter(|tile| tile.source == *source).cloned();
        let whole: Option<Vec<_>> = in_sight.iter().map(current).collect();
        in_sight.retain(|key| current(key).is_none() && !self.drawing.contains_key(key));

        match View::new(low.into(), scale, ((high - low) / scale).ceil().as_uvec2().into()) {
            Ok(view) if whole.is_none() => {
                let question = (context.clone(), source.clone(), view.preview());
                self.preview
                    .ask(context, question, |(context, source, view), _| ImageTile::draw(&context, source, view));
            }
            _ => self.preview.cancel(),
        }
        for key in in_sight {
            let Ok(view) = View::new((key.place.as_dvec2() * width).into(), scale, [self.side; 2]) else { continue };
            let (context, of) = (context.clone(), source.clone());
            self.drawing
                .insert(key, (source.clone(), Task::spawn(Pool::Compute, move || ImageTile::draw(&context, of, view))));
        }

        // TileCache of another level or an older source stay until there is something better to show.
        let previewed = self.preview.answer();
        self.done.retain(|key, tile| {
            let [from, to] = tile.view.corners().map(DVec2::from);
            let is_recent = tile.source == *source || previewed.is_none_or(|preview| preview.source == tile.source);
            from.cmplt(high).all() && to.cmpgt(low).all() && is_recent && (key.level == level || whole.is_none())
        });
        let counted = whole.unwrap_or_else(|| previewed.into_iter().cloned().collect());
        if !counted.is_empty() {
            self.statistics.ask(context, (counted, corners), |(tiles, corners), _| {
                let mut statistics = Statistics::new(tiles[0].source.layer.as_ref().ok()?);
                tiles.iter().for_each(|tile| tile.count(corners, &mut statistics));
                Some(statistics)
            });
        }
    }

    /// What there is to show, with the best for `level` last.
    pub fn stacked(&self, level: i32) -> Vec<&ByAddress<ImageTile>> {
        let mut done: Vec<_> = self.done.iter().collect();
        done.sort_by_key(|(key, _)| std::cmp::Reverse(key.level.abs_diff(level)));
        self.preview.answer().into_iter().chain(done.into_iter().map(|(_, tile)| tile)).collect()
    }

    /// Of the region in sight, with the world that they are of.
    pub fn statistics(&self) -> Option<(&Statistics, &Recipe)> {
        let ((tiles, _), statistics) = self.statistics.answered.as_ref()?;
        Some((statistics, tiles[0].source.world.recipe()))
    }
}
