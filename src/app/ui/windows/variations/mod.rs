//! A grid of worlds that differ in their seed, or in one slider. A click takes that world.

#[cfg(test)]
mod tests;
mod thumbnails;

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::{InMut, MessageReader, MessageWriter, Res, ResMut, Resource};
use bevy_egui::egui::{self, RichText, TextureHandle, Ui};

use self::thumbnails::{Thumbnails, Viewpoint};
use crate::app::background::Jobs;
use crate::app::document::{CheckedWorld, Workbench, WorldOpened};
use crate::app::offscreen::SharedOffscreenRenderer;
use crate::app::status::Status;
use crate::app::tracked::Tracked;
use crate::app::ui::common::widgets::{format_number, title};
use crate::app::ui::common::{pictures, theme};
use crate::app::ui::form::{SliderRange, VaryRequest, number_value};
use crate::app::ui::workspace::{Tool, Workspace};
use crate::app::view::{CurrentView, MoveCamera};
use crate::noise::Seed;
use crate::recipe::{Document, ParamKind, Recipe, Value};

const SEEDS_ON_A_PAGE: i64 = 10;
/// Eight even steps give round numbers.
const SLIDER_STEPS: usize = 9;
const CAPTION_HEIGHT: f32 = 22.0;
/// The most pixels across a picture.
const MAX_PIXELS: f32 = 640.0;

#[derive(Resource, Default)]
pub struct Variations {
    /// `None` varies the seed.
    slider: Option<SliderRange>,
    /// `None` starts the page at the world's own seed.
    first_seed: Option<i64>,
    /// `None` while it is out of date.
    grid: Option<Grid>,
}

struct Grid {
    /// The world that is varied.
    base: Arc<CheckedWorld>,
    key: Vec<String>,
    cells: Vec<Cell>,
    /// The job that draws the cells without a picture, if one has been started.
    thumbnails: Option<Thumbnails>,
}

struct Cell {
    label: String,
    value: Value,
    /// The picture, or what is wrong with this value.
    picture: Option<Result<TextureHandle, String>>,
}

/// What the pictures are drawn with.
#[derive(SystemParam)]
pub struct Drawing<'w> {
    jobs: ResMut<'w, Jobs>,
    /// An explorer without a window has none.
    renderer: Option<Res<'w, SharedOffscreenRenderer>>,
    view: CurrentView<'w>,
    status: Res<'w, Status>,
}

pub fn open_requested(
    mut requests: MessageReader<VaryRequest>,
    mut opened: MessageReader<WorldOpened>,
    mut variations: ResMut<Variations>,
    mut workspace: ResMut<Workspace>,
) {
    // Another world has other sliders.
    if opened.read().count() > 0 {
        *variations = Variations::default();
    }
    for VaryRequest(slider) in requests.read() {
        *variations = Variations { slider: Some(slider.clone()), ..Variations::default() };
        workspace.open(Tool::Variations);
    }
}

pub fn cancel(mut variations: ResMut<Variations>) {
    if let Some(grid) = &mut variations.grid {
        grid.thumbnails = None;
    }
}

pub fn show(
    InMut(ui): InMut<Ui>,
    mut variations: ResMut<Variations>,
    mut workbench: Tracked<Workbench>,
    mut drawing: Drawing,
    mut camera: MessageWriter<MoveCamera>,
) {
    let world = Arc::clone(workbench.good());
    // A drag would start the pictures again in every frame.
    let is_dragging = ui.input(|input| input.pointer.any_down());
    if !is_dragging {
        variations.follow(&world);
    }
    ui.horizontal_wrapped(|ui| variations.controls(ui, &world.recipe));
    let is_of_seeds = variations.slider.is_none();
    let grid = variations.grid(&world);
    grid.collect_pictures(ui.ctx());

    let chosen = grid.cells.iter().position(|cell| match cell.value.as_integer() {
        Some(seed) if is_of_seeds => seed == world.recipe.seed.0,
        _ => grid.number_in(&world) == cell.value.as_float().or(cell.value.as_integer().map(|whole| whole as f64)),
    });
    let mut picture_size = None;
    let mut clicked = None;
    pictures::grid(ui, grid.cells.len(), CAPTION_HEIGHT, |ui, index, size| {
        picture_size = Some(size);
        if grid.cells[index].show(ui, size, chosen == Some(index)) {
            clicked = Some(index);
        }
    });

    if let Some(index) = clicked {
        workbench.change(|document| grid.set(document, &grid.cells[index]));
        workbench.regenerate();
        if is_of_seeds {
            camera.write(MoveCamera::FrameWorld);
        }
    } else if let Some(size) = picture_size
        && !is_dragging
    {
        let scale = ui.pixels_per_point().min(MAX_PIXELS / size.x);
        grid.start_drawing(&mut drawing, is_of_seeds, [size.x, size.y].map(|side| (side * scale).max(1.0) as u32));
    }
}

impl Variations {
    /// Drops the grid if the world has changed in more than what is varied.
    fn follow(&mut self, world: &Arc<CheckedWorld>) {
        let Some(grid) = self.grid.as_mut().filter(|grid| !Arc::ptr_eq(&grid.base, world)) else { return };
        let [before, after] = [&grid.base, world].map(|world| grid.document(world, &grid.cells[0]).ok());
        // With the same text, it is a linked file or a pack that has changed.
        let has_new_text = grid.base.document.text() != world.document.text();
        let is_alike = has_new_text && before.zip(after).is_some_and(|(before, after)| before.text() == after.text());
        let seed = world.recipe.seed.0;
        let is_on_page = self.first_seed.is_some_and(|first| (0..SEEDS_ON_A_PAGE).contains(&seed.wrapping_sub(first)));
        if seed != grid.base.recipe.seed.0 && !is_on_page {
            self.first_seed = None;
            self.grid = None;
        } else if is_alike {
            grid.base = Arc::clone(world);
        } else {
            self.grid = None;
        }
    }

    fn controls(&mut self, ui: &mut Ui, recipe: &Recipe) {
        let before = (self.slider.clone(), self.first_seed);
        let label = ui.label("Vary");
        let shown = self.slider.as_ref().map_or("Seed", |slider| &slider.name).to_owned();
        let list = egui::ComboBox::from_id_salt("varied").selected_text(shown).width(140.0).height(400.0);
        let list = list.show_ui(ui, |ui| {
            ui.selectable_value(&mut self.slider, None, "Seed");
            for slider in parameter_sliders(recipe) {
                ui.selectable_value(&mut self.slider, Some(slider.clone()), slider.name);
            }
        });
        list.response.labelled_by(label.id).on_hover_text("For any other slider, right click on it");
        if self.slider.is_none() {
            let first = self.first_seed.unwrap_or(recipe.seed.0);
            if ui.button("Previous").on_hover_text("The seeds before these").clicked() {
                self.first_seed = Some(first.wrapping_sub(SEEDS_ON_A_PAGE));
            }
            if ui.button("Next").on_hover_text("The seeds after these").clicked() {
                self.first_seed = Some(first.wrapping_add(SEEDS_ON_A_PAGE));
            }
            if ui.button("Random").on_hover_text("Seeds from anywhere").clicked() {
                self.first_seed = Some(Seed::random().0);
            }
        }
        let redraw = ui.button("Redraw").on_hover_text("Draw the pictures again, with the view as it is now");
        if redraw.clicked() || before != (self.slider.clone(), self.first_seed) {
            self.grid = None;
        }
        ui.weak("Click a picture to take that world.");
    }

    fn grid(&mut self, world: &Arc<CheckedWorld>) -> &mut Grid {
        self.grid.get_or_insert_with(|| {
            let cell = |label, value| Cell { label, value, picture: None };
            let (key, cells) = match &self.slider {
                Some(slider) => {
                    let numbers = slider.variation(SLIDER_STEPS).numbers(&world.document);
                    let label = |number| format!("{} {}", slider.name, format_number(number));
                    (slider.key.clone(), numbers.into_iter().map(|it| cell(label(it), number_value(it))).collect())
                }
                None => {
                    let first = *self.first_seed.get_or_insert(world.recipe.seed.0);
                    let seeds = (0..SEEDS_ON_A_PAGE).map(|step| first.wrapping_add(step));
                    (vec!["seed".into()], seeds.map(|seed| cell(format!("Seed {seed}"), seed.into())).collect())
                }
            };
            Grid { base: Arc::clone(world), key, cells, thumbnails: None }
        })
    }
}

/// The sliders of the recipe's parameters that give a range.
fn parameter_sliders(recipe: &Recipe) -> impl Iterator<Item = SliderRange> {
    let has_slider = |kind: &ParamKind| !matches!(kind, ParamKind::Switch | ParamKind::Choice(_));
    recipe.params.iter().filter(move |param| has_slider(&param.kind)).filter_map(|param| {
        Some(SliderRange {
            name: title(&param.name),
            key: vec!["params".into(), param.name.clone()],
            range: param.range.clone()?,
            is_whole: param.kind == ParamKind::Whole,
        })
    })
}

impl Grid {
    fn key(&self) -> Vec<&str> {
        self.key.iter().map(String::as_str).collect()
    }

    fn set(&self, document: &mut Document, cell: &Cell) -> Result<(), crate::recipe::RecipeError> {
        document.set(&self.key(), cell.value.clone())
    }

    /// `world` with the cell's value.
    fn document(&self, world: &CheckedWorld, cell: &Cell) -> Result<Document, String> {
        let mut document = world.document.clone();
        self.set(&mut document, cell).map_err(|error| error.to_string())?;
        Ok(document)
    }

    /// The number that `world` gives the key, if it gives one.
    fn number_in(&self, world: &CheckedWorld) -> Option<f64> {
        match self.key()[..] {
            ["params", name] => world.recipe.params.iter().find(|param| param.name == name).map(|param| param.value),
            ref key => world.document.value(key).and_then(|it| it.as_float().or(it.as_integer().map(|it| it as f64))),
        }
    }

    /// The landscape comes first, so this waits until it has settled.
    fn start_drawing(&mut self, drawing: &mut Drawing, is_of_seeds: bool, size: [u32; 2]) {
        let is_free = self.thumbnails.is_none() && drawing.status.progress.is_none();
        let Some(renderer) = drawing.renderer.as_deref().filter(|_| is_free) else { return };
        let blank = self.cells.iter().filter(|cell| cell.picture.is_none());
        let documents: Vec<_> = blank.map(|cell| self.document(&self.base, cell)).collect();
        if documents.is_empty() {
            return;
        }
        let viewpoint =
            if is_of_seeds { Viewpoint::OfEachWorld } else { Viewpoint::ChosenIn(Box::new(self.base.recipe.clone())) };
        let view = drawing.view.get();
        self.thumbnails =
            Some(Thumbnails::start(&mut drawing.jobs, renderer.clone(), documents, view, viewpoint, size));
    }

    fn collect_pictures(&mut self, context: &egui::Context) {
        for cell in self.cells.iter_mut().filter(|cell| cell.picture.is_none()) {
            let Some(thumbnail) = self.thumbnails.as_mut().and_then(Thumbnails::take_next) else { return };
            cell.picture = Some(thumbnail.map(|image| pictures::texture(context, &image)));
        }
    }
}

impl Cell {
    /// Says whether it was clicked.
    fn show(&self, ui: &mut Ui, size: egui::Vec2, is_chosen: bool) -> bool {
        let texture = self.picture.as_ref().and_then(|picture| picture.as_ref().ok());
        let picture = pictures::button(ui, size, texture, &format!("Take {}", self.label.to_lowercase()), is_chosen);
        let caption = RichText::new(&self.label);
        if let Some(Err(fault)) = &self.picture {
            ui.add(egui::Label::new(caption.color(theme::ERROR)).truncate());
            picture.on_hover_text(fault);
            return false;
        }
        ui.add(egui::Label::new(if is_chosen { caption.color(theme::ACCENT) } else { caption }).truncate());
        picture.clicked()
    }
}
