//! The pictures on nodes. They are drawn off the main thread, and only for the nodes in sight.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_egui::egui::{self, Color32, TextureHandle};

use crate::app::background::{Pool, Task};
use crate::app::document::CheckedWorld;
use crate::app::ui::common::background;
use crate::app::ui::editor::context::Focus;
use crate::bug::contain;
use crate::edit::{Address, Node, Preview};
use crate::inspect::brief;

/// At the usual zoom, the pictures follow the camera in steps of this many blocks.
const CAMERA_STEP: f64 = 128.0;

/// What a picture depends on, besides its node's formula.
#[derive(Clone)]
struct Inputs {
    world: Arc<CheckedWorld>,
    focus: Focus,
    zoom: f64,
}

/// A preview on the GPU.
pub struct Image {
    pub texture: TextureHandle,
    pub caption: String,
    /// The node's value at the probe, and how far down the picture the probe is.
    pub at_probe: Option<(f64, f32)>,
}

pub struct Picture {
    inputs: Inputs,
    formula: String,
    /// `None` for a faulty node.
    pub image: Option<Image>,
}

/// The result of a background task for one node.
struct Drawn {
    address: Address,
    formula: String,
    /// With the value at the focus. `None` for a faulty node.
    preview: Option<(Preview, f64)>,
}

#[derive(Default)]
pub struct Previews {
    /// An outdated picture stays until its successor is ready.
    pictures: HashMap<Address, Picture>,
    drawing: Option<(Inputs, Task<Vec<Drawn>>)>,
}

impl Previews {
    pub fn of(&self, node: &Node) -> Option<&Picture> {
        self.pictures.get(&node.address)
    }

    /// Takes in finished pictures, and starts on those that the `visible` nodes still need.
    pub fn refresh(
        &mut self,
        context: &egui::Context,
        world: &Arc<CheckedWorld>,
        mut focus: Focus,
        zoom: f64,
        visible: &[&Node],
    ) {
        if let Some((inputs, task)) = &mut self.drawing
            && let Some(drawn) = background::poll(context, task)
        {
            for Drawn { address, formula, preview } in drawn {
                let image = preview.map(|(preview, value)| upload(context, &preview, value, inputs.focus));
                self.pictures.insert(address, Picture { inputs: inputs.clone(), formula, image });
            }
            self.drawing = None;
        }
        self.pictures.retain(|address, _| visible.iter().any(|node| node.address == *address));

        if !focus.is_probe {
            let step = CAMERA_STEP / zoom;
            let [x, y, z] = focus.block.map(|blocks| (blocks / step).round() * step);
            focus.block = [x, if zoom > 1.0 { y } else { 0.0 }, z];
        }
        let is_current = |node: &Node| {
            self.of(node).is_some_and(|picture| {
                Arc::ptr_eq(&picture.inputs.world, world)
                    && picture.inputs.focus == focus
                    && picture.inputs.zoom == zoom
                    && picture.formula == node.text
            })
        };
        let wanted: HashMap<_, _> = visible
            .iter()
            .filter(|node| !is_current(node))
            .map(|node| (node.address.clone(), node.text.clone()))
            .collect();
        if wanted.is_empty() || self.drawing.is_some() {
            return;
        }
        context.request_repaint();
        let inputs = Inputs { world: Arc::clone(world), focus, zoom };
        let context = context.clone();
        self.drawing = Some((inputs.clone(), Task::spawn(Pool::Compute, move || draw(&context, &inputs, wanted))));
    }
}

/// A bug in one picture leaves the others whole.
fn draw(context: &egui::Context, inputs: &Inputs, wanted: HashMap<Address, String>) -> Vec<Drawn> {
    let mut recipe = inputs.world.recipe.clone();
    let picture = |(address, formula): (Address, String)| {
        let preview = contain(|| {
            let node = recipe.add_formula(&formula).ok()?;
            let block = inputs.focus.block;
            Some((Preview::new(&recipe, node, block, inputs.zoom), recipe.graph.sample(node, block)))
        });
        Drawn { address, formula, preview: background::report(context, preview).flatten() }
    };
    wanted.into_iter().map(picture).collect()
}

fn upload(context: &egui::Context, preview: &Preview, value: f64, focus: Focus) -> Image {
    let image = egui::ColorImage::from_rgb(Preview::SIZE, preview.pixels.as_flattened());
    let view = if preview.is_flat { "From above" } else { "From the side" };
    let [low, high] = preview.range;
    let mut caption = format!(
        "{view}, {:.0} blocks wide around the {}\nIts values there run from {low:.3} to {high:.3}",
        preview.width_blocks,
        focus.name()
    );
    if focus.is_probe {
        caption += &format!("\nAt the probe it is {value}, before interpolation");
    }
    let texture = context.load_texture("node", image, egui::TextureOptions::LINEAR);
    Image { texture, caption, at_probe: focus.is_probe.then_some((value, preview.mark)) }
}

impl Image {
    /// Paints it, with a ring at the probe and the value there.
    pub fn paint(&self, ui: &egui::Ui, rect: egui::Rect) {
        egui::Image::new(&self.texture).corner_radius(3).paint_at(ui, rect);
        let Some((value, down)) = self.at_probe else { return };
        let painter = ui.painter();
        let probe = rect.lerp_inside(egui::vec2(0.5, down.clamp(0.0, 1.0)));
        painter.circle_stroke(probe, 3.5, (3.0, Color32::BLACK));
        painter.circle_stroke(probe, 3.5, (1.2, Color32::WHITE));
        let text = painter.layout_no_wrap(brief(value, 4), egui::FontId::proportional(12.0), Color32::WHITE);
        let label = egui::Align2::RIGHT_BOTTOM.anchor_size(rect.right_bottom(), text.size() + egui::vec2(6.0, 0.0));
        painter.rect_filled(label, 3, Color32::from_black_alpha(215));
        painter.galley(label.min + egui::vec2(3.0, 0.0), text, Color32::WHITE);
    }
}
