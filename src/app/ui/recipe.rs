//! Controls built from whatever the recipe declares.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use bevy_egui::egui::{self, Ui};

use super::widgets::{Dial, reset_button, row, section, title};
use super::{bands, features, noises, pack, pack_edits};
use crate::app::session::{Request, Session};
use crate::compare::Variation;
use crate::density::Cell;
use crate::recipe::{BlockId, Param, ParamKind, Recipe, Value, hex_colour};

/// Pictures in the sweep that a slider's menu offers.
const SWEEP_STEPS: usize = 6;
/// It has the parameters that name no group.
const FIRST_SECTION: &str = "Terrain";

pub fn sections(ui: &mut Ui, session: &mut Session) {
    let (good, defaults) = (Arc::clone(session.workbench.good()), Arc::clone(session.workbench.defaults()));
    let (recipe, defaults) = (&good.recipe, &defaults.recipe);
    section(ui, FIRST_SECTION, true, |ui| {
        params(ui, session, "", recipe, defaults);
        let (range, default) = (recipe.min_y.into()..=recipe.ceiling().into(), defaults.sea_level.into());
        let dial = Dial { name: "Sea level", help: "Larger floods more of the land", range, default, is_whole: true };
        // A parameter or a function of this name is the sea's level, and has a control of its own.
        let is_defined = recipe.params.iter().any(|param| param.name == "sea_level")
            || recipe.formulas.iter().any(|named| named.name == "sea_level");
        let value = recipe.function("sea_level").ok().and_then(|node| recipe.graph.as_constant(node));
        if !is_defined || value.map(f64::ceil) != Some(recipe.sea_level.into()) {
            setting(ui, session, &["sea_level"], &dial, recipe.sea_level.into());
        }
        cell(ui, session, recipe.cell, defaults.cell);
        // A recipe that has a choice of its own needs no second one.
        if !recipe.biomes.is_empty() && !recipe.formulas.iter().any(|formula| formula.name == "biome") {
            features::fixed_biome(ui, session, recipe);
        }
    });
    let mut groups = HashSet::from([""]);
    for group in recipe.params.iter().map(|param| &*param.group).filter(|group| groups.insert(group)) {
        ui.push_id(("group", group), |ui| section(ui, group, false, |ui| params(ui, session, group, recipe, defaults)));
    }
    features::section_of(ui, session, recipe, defaults);
    section(ui, "Noises", false, |ui| noises::folders(ui, session, recipe, defaults));
    if recipe.source.is_some() {
        section(ui, "Constants", false, |ui| pack::groups(ui, session, recipe, defaults));
        // Beneath the sliders, so that none of them moves when its edit joins the list.
        section(ui, "Edits", true, |ui| pack_edits::list(ui, session));
    }
    section(ui, "Colour bands", false, |ui| bands::controls(ui, session, recipe, defaults));
    section(ui, "Colours", false, |ui| colours(ui, session, recipe, defaults));
}

/// The heading that a parameter's control is under.
pub fn section_name(param: &Param) -> &str {
    if param.group.is_empty() { FIRST_SECTION } else { &param.group }
}

fn params(ui: &mut Ui, session: &mut Session, group: &str, recipe: &Recipe, defaults: &Recipe) {
    for param in recipe.params.iter().filter(|param| param.group == group) {
        let default = defaults.params.iter().find(|other| other.name == param.name).unwrap_or(param).value;
        let help = if param.help.is_empty() { "A parameter of this recipe's formulas" } else { &param.help };
        let (name, key) = (&title(&param.name), &["params", &param.name]);
        match &param.kind {
            ParamKind::Switch => row(ui, name, help, |ui, label| {
                let mut is_on = param.value > 0.0;
                if ui.checkbox(&mut is_on, "").labelled_by(label.id).on_hover_text(help).changed() {
                    session.workbench.set(key, is_on);
                }
            }),
            ParamKind::Choice(names) => row(ui, name, help, |ui, label| {
                choice(ui, label, param, names).inspect(|&value| session.workbench.set(key, value));
            }),
            kind => {
                let range = param.range.clone().unwrap_or_else(|| range_round(default));
                let dial = Dial { name, help, range, default, is_whole: *kind == ParamKind::Whole };
                setting(ui, session, key, &dial, param.value);
            }
        }
    }
}

/// The value of the name that was picked, if one was.
fn choice(ui: &mut Ui, label: &egui::Response, param: &Param, names: &[String]) -> Option<i64> {
    let first = param.range.as_ref().map_or(0, |range| *range.start() as i64);
    let (options, mut value) = (|| (first..).zip(names), param.value as i64);
    let shown =
        options().find(|&(option, _)| option == value).map_or(param.value.to_string(), |(_, name)| name.clone());
    let list = egui::ComboBox::from_id_salt(&param.name).selected_text(shown).width(152.0);
    let list =
        list.show_ui(ui, |ui| options().for_each(|(option, name)| _ = ui.selectable_value(&mut value, option, name)));
    list.response.labelled_by(label.id);
    (value != param.value as i64).then_some(value)
}

/// A slider's range for a parameter that gives none.
fn range_round(value: f64) -> RangeInclusive<f64> {
    if value == 0.0 { -1.0..=1.0 } else { (2.0 * value).min(0.0)..=(2.0 * value).max(0.0) }
}

/// A slider that edits the document at `key`.
pub fn setting(ui: &mut Ui, session: &mut Session, key: &[&str], dial: &Dial, mut value: f64) {
    let mut menu = |ui: &mut Ui| {
        if ui
            .button(format!("Sweep {}", dial.name.to_lowercase()))
            .on_hover_text("Save a sheet of this view across the slider's range")
            .clicked()
        {
            let key: Vec<_> = key.iter().map(|part| toml_edit::Key::new(*part).to_string()).collect();
            let variation = Variation::range(&key.join("."), *dial.range.start(), *dial.range.end(), SWEEP_STEPS);
            session.requests.push(Request::Sweep(if dial.is_whole { variation.rounded() } else { variation }));
        }
    };
    // An id of its own keeps a drag on this slider when rows come and go above it.
    let scope = egui::UiBuilder::new().id(ui.layer_id().id.with(key));
    if ui.scope_builder(scope, |ui| dial.show(ui, &mut value, Some(&mut menu))).inner {
        let is_whole = value.fract() == 0.0 && value.abs() < 1e15;
        session.workbench.set(key, if is_whole { Value::from(value as i64) } else { value.into() });
    }
}

fn cell(ui: &mut Ui, session: &mut Session, before: Cell, default: Cell) {
    let help = "The density is sampled once a cell, across and up, and blended between. Larger is smoother and faster";
    let mut cell = before;
    row(ui, "Cell size", help, |ui, _| {
        for (size, direction) in [(&mut cell.width, "across"), (&mut cell.height, "up")] {
            let choice =
                egui::ComboBox::from_id_salt(direction).selected_text(format!("{size} {direction}")).width(62.0);
            let options = |ui: &mut Ui| {
                Cell::SIZES.map(|option| ui.selectable_value(size, option, format!("{option} {direction}")))
            };
            choice.show_ui(ui, options).response.on_hover_text(help);
        }
        if reset_button(ui, before != default, "cell size", &format!("{} × {}", default.width, default.height)) {
            cell = default;
        }
    });
    if cell != before {
        session.workbench.set(&["cell"], Value::from_iter([cell.width, cell.height].map(i64::from)));
    }
}

fn colours(ui: &mut Ui, session: &mut Session, recipe: &Recipe, defaults: &Recipe) {
    // A band's colour belongs to the band.
    let is_shown = |id| id != BlockId::AIR && recipe.bands.strata.iter().all(|&(_, band)| band != id);
    for block in recipe.palette.blocks().iter().filter(|block| recipe.palette.find(&block.name).is_some_and(is_shown)) {
        let default = defaults.palette.blocks().iter().find(|other| other.name == block.name).unwrap_or(block).colour;
        let mut colour = block.colour;
        row(ui, &title(&block.name), "Changing a colour regenerates nothing", |ui, _| {
            // The picker passes through other colour spaces, so only its own word counts as a change.
            if !ui.color_edit_button_srgb(&mut colour).changed() {
                colour = block.colour;
            }
            if reset_button(ui, colour != default, &block.name, &hex_colour(default)) {
                colour = default;
            }
        });
        if colour != block.colour {
            session.workbench.set(&["blocks", &block.name], hex_colour(colour));
        }
    }
}
