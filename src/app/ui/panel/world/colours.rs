//! The section "Colours": a colour picker for each kind of block.

use std::collections::HashSet;

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;

use crate::app::ui::common::widgets::{reset_button, row, section, text_box, title, visible_rows};
use crate::app::ui::form::RecipeForm;
use crate::recipe::{Block, BlockId, Recipe, hex_colour};

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let worlds = form.worlds();
    section(ui, "Colours", false, |ui| {
        let blocks = listed_blocks(worlds.recipe());
        let help = "Type a name for a block of your own. Surface rules and biomes can then use it";
        let name = row(ui, "New block", help, |ui, label| text_box(ui, label, "", 152.0));
        if let Some(name) = name.map(|name| name.trim().replace(' ', "_"))
            && !name.is_empty()
            && worlds.recipe().palette.find(&name).is_none()
        {
            form.workbench.set(&["blocks", &name], "#808080");
        }
        visible_rows(ui, blocks.len(), |ui, index| colour_row(ui, &mut form, blocks[index], worlds.defaults()));
    });
}

/// Every block but air and those of the colour bands, which have their own section.
fn listed_blocks(recipe: &Recipe) -> Vec<&Block> {
    let mut hidden: HashSet<_> = recipe.bands.strata.iter().map(|stratum| usize::from(stratum.block.0)).collect();
    hidden.insert(BlockId::AIR.0.into());
    let blocks = recipe.palette.blocks().iter().enumerate();
    blocks.filter(|(index, _)| !hidden.contains(index)).map(|(_, block)| block).collect()
}

fn colour_row(ui: &mut Ui, form: &mut RecipeForm, block: &Block, defaults: &Recipe) {
    let default_id = defaults.palette.find(&block.name);
    let default = default_id.map_or(block.colour, |id| defaults.palette.blocks()[usize::from(id.0)].colour);
    let mut colour = block.colour;
    row(ui, &title(&block.name), "Changing a colour regenerates nothing", |ui, _| {
        // The picker converts through other colour spaces, which can alter a colour that the user has not touched.
        if !ui.color_edit_button_srgb(&mut colour).changed() {
            colour = block.colour;
        }
        if reset_button(ui, colour != default, &block.name, &hex_colour(default)) {
            colour = default;
        }
    });
    if colour != block.colour {
        form.workbench.set(&["blocks", &block.name], hex_colour(colour));
    }
}
