//! Draws what a sheet shows, off the main thread: first all of it coarsely, then piece by piece.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

use bevy::math::{DVec2, I64Vec2};
use bevy_egui::egui::{self, TextureFilter, TextureHandle, TextureOptions};

use crate::app::ui::background::{self, Latest, Same, Task};
use crate::export::map::{Layer, Mapper, Reading, View};
use crate::inspect::Statistics;
use crate::recipe::Recipe;
use crate::terrain::World;

thread_local! {
    static MAPPER: RefCell<Mapper> = RefCell::default();
}

type MakeLayer = Box<dyn FnOnce() -> Result<Layer, String> + Send>;

/// What a sheet shows.
pub struct OffscreenWorld {
    pub world: Same<World>,
    /// Made by the first task that needs it.
    layer: LazyLock<Result<Layer, String>, MakeLayer>,
    /// Whether it has lines, which must be drawn as finely as the screen shows them.
    pub has_lines: bool,
}

impl OffscreenWorld {
    pub fn new(
        world: Same<World>,
        has_lines: bool,
        make_layer: impl FnOnce(&Recipe) -> Result<Layer, String> + Send + 'static,
    ) -> Same<Self> {
        let of = world.clone();
        Same::new(Self { world, layer: LazyLock::new(Box::new(move || make_layer(of.recipe()))), has_lines })
    }

    /// Why it cannot be drawn, once that is known.
    pub fn fault(&self) -> Option<&str> {
        LazyLock::get(&self.layer)?.as_ref().err().map(String::as_str)
    }
}

/// A view of a subject, drawn.
pub struct Piece {
    pub subject: Same<OffscreenWorld>,
    pub view: View,
    pub texture: TextureHandle,
    readings: Vec<Reading>,
}

/// `None` if the subject has a fault.
type Drawn = Option<Same<Piece>>;

impl Piece {
    fn draw(context: &egui::Context, subject: Same<OffscreenWorld>, view: View) -> Drawn {
        let layer = subject.layer.as_ref().ok()?;
        let drawing = MAPPER.with_borrow_mut(|mapper| mapper.read(&subject.world, layer, view));
        let image = egui::ColorImage::from_rgb(view.size().map(|side| side as usize), drawing.pixels.as_flattened());
        let magnification = if subject.has_lines { TextureFilter::Linear } else { TextureFilter::Nearest };
        let texture = context.load_texture("sheet", image, TextureOptions { magnification, ..TextureOptions::LINEAR });
        Some(Same::new(Self { subject, view, texture, readings: drawing.readings }))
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

/// Some pieces of one subject, and the corners of the region to count.
type Census = (Vec<Same<Piece>>, [DVec2; 2]);

pub struct Pieces {
    /// Of a piece, in pixels.
    side: u32,
    preview: Latest<(egui::Context, Same<OffscreenWorld>, View), Same<Piece>>,
    done: HashMap<Key, Same<Piece>>,
    drawing: HashMap<Key, (Same<OffscreenWorld>, Task<Drawn>)>,
    statistics: Latest<Census, Statistics>,
}

impl Pieces {
    pub fn new(side: u32) -> Self {
        let (preview, done, drawing, statistics) = Default::default();
        Self { side, preview, done, drawing, statistics }
    }

    /// Gives up all work.
    pub fn rest(&mut self) {
        self.preview.rest();
        self.drawing.clear();
        self.statistics.rest();
    }

    /// Takes in finished work, and starts on what the region between two corners still needs at `level`.
    pub fn refresh(
        &mut self,
        context: &egui::Context,
        subject: &Same<OffscreenWorld>,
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
            let Some(outcome) = background::poll(context, task) else { return of == subject && in_sight.contains(key) };
            self.done.extend(outcome.map(|piece| (*key, piece)));
            false
        });
        if subject.fault().is_some() {
            return self.rest();
        }
        let current = |key: &Key| self.done.get(key).filter(|piece| piece.subject == *subject).cloned();
        let whole: Option<Vec<_>> = in_sight.iter().map(current).collect();
        in_sight.retain(|key| current(key).is_none() && !self.drawing.contains_key(key));

        match View::new(low.into(), scale, ((high - low) / scale).ceil().as_uvec2().into()) {
            Ok(view) if whole.is_none() => {
                let question = (context.clone(), subject.clone(), view.preview());
                self.preview.ask(context, question, |(context, subject, view), _| Piece::draw(&context, subject, view));
            }
            _ => self.preview.rest(),
        }
        for key in in_sight {
            let Ok(view) = View::new((key.place.as_dvec2() * width).into(), scale, [self.side; 2]) else { continue };
            let (context, of) = (context.clone(), subject.clone());
            self.drawing.insert(key, (subject.clone(), background::spawn(move || Piece::draw(&context, of, view))));
        }

        // Pieces of another level or an older subject stay until there is something better to show.
        let previewed = self.preview.answer();
        self.done.retain(|key, piece| {
            let [from, to] = piece.view.corners().map(DVec2::from);
            let is_recent =
                piece.subject == *subject || previewed.is_none_or(|preview| preview.subject == piece.subject);
            from.cmplt(high).all() && to.cmpgt(low).all() && is_recent && (key.level == level || whole.is_none())
        });
        let counted = whole.unwrap_or_else(|| previewed.into_iter().cloned().collect());
        if !counted.is_empty() {
            self.statistics.ask(context, (counted, corners), |(pieces, corners), _| {
                let mut statistics = Statistics::new(pieces[0].subject.layer.as_ref().ok()?);
                pieces.iter().for_each(|piece| piece.count(corners, &mut statistics));
                Some(statistics)
            });
        }
    }

    /// What there is to show, with the best for `level` last.
    pub fn stacked(&self, level: i32) -> Vec<&Same<Piece>> {
        let mut done: Vec<_> = self.done.iter().collect();
        done.sort_by_key(|(key, _)| std::cmp::Reverse(key.level.abs_diff(level)));
        self.preview.answer().into_iter().chain(done.into_iter().map(|(_, piece)| piece)).collect()
    }

    /// Of the region in sight, with the world that they are of.
    pub fn statistics(&self) -> Option<(&Statistics, &Recipe)> {
        let ((pieces, _), statistics) = self.statistics.answered.as_ref()?;
        Some((statistics, pieces[0].subject.world.recipe()))
    }
}
