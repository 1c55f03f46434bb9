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
struct Setting {
    world: Arc<CheckedWorld>,
    centre: [f64; 2],
}

pub struct Picture {
    setting: Setting,
    formula: String,
    /// With its caption. `None` for a faulty node.
    pub image: Option<(TextureHandle, String)>,
}

type Drawn = Vec<(Address, String, Option<Preview>)>;

#[derive(Default)]
pub struct Previews {
    /// An outdated picture stays until its successor is ready.
    pictures: HashMap<Address, Picture>,
    drawing: Option<(Setting, Task<Drawn>)>,
}

impl Previews {
    pub fn of(&self, node: &Node) -> Option<&Picture> {
        self.pictures.get(&node.address)
    }

    /// Takes in finished pictures, and starts on those that the nodes `in_sight` still need.
    pub fn refresh(
        &mut self,
        context: &egui::Context,
        world: &Arc<CheckedWorld>,
        camera: [f64; 3],
        in_sight: &[&Node],
    ) {
        if let Some((setting, task)) = &mut self.drawing
            && let Some(drawn) = background::poll(context, task)
        {
            for (address, formula, preview) in drawn {
                let image = preview.map(|preview| upload(context, &preview));
                self.pictures.insert(address, Picture { setting: setting.clone(), formula, image });
            }
            self.drawing = None;
        }
        self.pictures.retain(|address, _| in_sight.iter().any(|node| node.address == *address));

        let centre = [camera[0], camera[2]].map(|blocks| (blocks / CAMERA_STEP).round() * CAMERA_STEP);
        let is_current = |node: &Node| {
            self.of(node).is_some_and(|it| {
                Arc::ptr_eq(&it.setting.world, world) && it.setting.centre == centre && it.formula == node.text
            })
        };
        let wanted: HashMap<_, _> = in_sight
            .iter()
            .filter(|node| !is_current(node))
            .map(|node| (node.address.clone(), node.text.clone()))
            .collect();
        if wanted.is_empty() {
            return;
        }
        self.drawing.get_or_insert_with(|| {
            context.request_repaint();
            let (setting, context) = (Setting { world: Arc::clone(world), centre }, context.clone());
            (setting.clone(), Task::spawn(Pool::Compute, move || draw(&context, &setting, wanted)))
        });
    }
}

/// A bug in one picture leaves the others whole.
fn draw(context: &egui::Context, setting: &Setting, wanted: HashMap<Address, String>) -> Drawn {
    let mut recipe = setting.world.recipe.clone();
    let picture = |(address, formula): (Address, String)| {
        let preview =
            contain(|| recipe.add_formula(&formula).ok().map(|node| Preview::new(&recipe, node, setting.centre)));
        (address, formula, background::report(context, preview).flatten())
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
