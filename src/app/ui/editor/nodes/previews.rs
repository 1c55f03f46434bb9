//! The pictures on nodes. They are drawn off the main thread, and only for the nodes in sight.

use std::collections::HashMap;
use std::sync::Arc;

use bevy_egui::egui::{self, TextureHandle};

use crate::app::background::{Pool, Task};
use crate::app::document::CheckedWorld;
use crate::app::ui::common::background;
use crate::bug::contain;
use crate::edit::{Address, Node, Preview};

/// The pictures follow the camera in steps of this many blocks.
const CAMERA_STEP: f64 = 128.0;

/// What a picture depends on, besides its node's formula.
#[derive(Clone)]
struct Inputs {
    world: Arc<CheckedWorld>,
    centre: [f64; 2],
}

pub struct Picture {
    inputs: Inputs,
    formula: String,
    /// With its caption. `None` for a faulty node.
    pub image: Option<(TextureHandle, String)>,
}

/// The result of a background task for one node.
struct Drawn {
    address: Address,
    formula: String,
    /// `None` for a faulty node.
    preview: Option<Preview>,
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
    pub fn refresh(&mut self, context: &egui::Context, world: &Arc<CheckedWorld>, camera: [f64; 3], visible: &[&Node]) {
        if let Some((inputs, task)) = &mut self.drawing
            && let Some(drawn) = background::poll(context, task)
        {
            for Drawn { address, formula, preview } in drawn {
                let image = preview.map(|preview| upload(context, &preview));
                self.pictures.insert(address, Picture { inputs: inputs.clone(), formula, image });
            }
            self.drawing = None;
        }
        self.pictures.retain(|address, _| visible.iter().any(|node| node.address == *address));

        let centre = [camera[0], camera[2]].map(|blocks| (blocks / CAMERA_STEP).round() * CAMERA_STEP);
        let is_current = |node: &Node| {
            self.of(node).is_some_and(|picture| {
                Arc::ptr_eq(&picture.inputs.world, world)
                    && picture.inputs.centre == centre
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
        let inputs = Inputs { world: Arc::clone(world), centre };
        let context = context.clone();
        self.drawing = Some((inputs.clone(), Task::spawn(Pool::Compute, move || draw(&context, &inputs, wanted))));
    }
}

/// A bug in one picture leaves the others whole.
fn draw(context: &egui::Context, inputs: &Inputs, wanted: HashMap<Address, String>) -> Vec<Drawn> {
    let mut recipe = inputs.world.recipe.clone();
    let picture = |(address, formula): (Address, String)| {
        let preview =
            contain(|| recipe.add_formula(&formula).ok().map(|node| Preview::new(&recipe, node, inputs.centre)));
        Drawn { address, formula, preview: background::report(context, preview).flatten() }
    };
    wanted.into_iter().map(picture).collect()
}

fn upload(context: &egui::Context, preview: &Preview) -> (TextureHandle, String) {
    let image = egui::ColorImage::from_rgb(Preview::SIZE, preview.pixels.as_flattened());
    let view = if preview.is_flat { "From above" } else { "From the side, floor to ceiling" };
    let [low, high] = preview.range;
    let caption = format!("{view}, around the camera\nIts values there run from {low:.3} to {high:.3}");
    (context.load_texture("node", image, egui::TextureOptions::LINEAR), caption)
}
