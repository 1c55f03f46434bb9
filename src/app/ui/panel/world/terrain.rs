//! The sections of a recipe's parameters, with its sea level, extent, cell size and biome.

use std::collections::HashSet;

use bevy::prelude::InMut;
use bevy_egui::egui::{self, Ui};

use crate::app::ui::common::widgets::{SliderRow, reset_button, row, section, title};
use crate::app::ui::form::{RecipeForm, range_around, setting};
use crate::density::Cell;
use crate::recipe::{MAX_HEIGHT, Param, ParamKind, Recipe, Value};

/// The section of the parameters that name no group.
const FIRST_SECTION: &str = "Terrain";

/// The section "Terrain", and one for each group that the parameters name.
pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let form = &mut form;
    let worlds = form.worlds();
    let recipe = worlds.recipe();
    let defaults = worlds.defaults();
    section(ui, FIRST_SECTION, true, |ui| {
        params(ui, form, "", recipe, defaults);
        let range = recipe.min_y.into()..=recipe.ceiling().into();
        let default = defaults.sea_level.into();
        let slider =
            SliderRow { name: "Sea level", help: "Larger floods more of the land", range, default, is_whole: true };
        // A parameter or a function of this name is the sea's level, and has a control of its own.
        let is_defined = recipe.params.iter().any(|param| param.name == "sea_level")
            || recipe.formulas.iter().any(|named| named.name == "sea_level");
        let value = recipe.function("sea_level").ok().and_then(|node| recipe.graph.as_constant(node));
        if !is_defined || value.map(f64::ceil) != Some(recipe.sea_level.into()) {
            setting(ui, form, &["sea_level"], &slider, recipe.sea_level.into());
        }
        extent(ui, form, recipe, defaults);
        cell(ui, form, recipe.cell, defaults.cell);
        // A recipe that has a choice of its own needs no second one.
        if !recipe.biomes.is_empty() && !recipe.formulas.iter().any(|formula| formula.name == "biome") {
            fixed_biome(ui, form, recipe);
        }
    });
    let mut groups = HashSet::from([""]);
    for group in recipe.params.iter().map(|param| &*param.group).filter(|group| groups.insert(group)) {
        ui.push_id(("group", group), |ui| section(ui, group, false, |ui| params(ui, form, group, recipe, defaults)));
    }
}

/// The heading that a parameter's control is under.
pub fn section_name(param: &Param) -> &str {
    if param.group.is_empty() { FIRST_SECTION } else { &param.group }
}

fn params(ui: &mut Ui, form: &mut RecipeForm, group: &str, recipe: &Recipe, defaults: &Recipe) {
    for param in recipe.params.iter().filter(|param| param.group == group) {
        let default = defaults.params.iter().find(|other| other.name == param.name).unwrap_or(param).value;
        let help = if param.help.is_empty() { "A parameter of this recipe's formulas" } else { &param.help };
        let name = &title(&param.name);
        let key = &["params", &param.name];
        match &param.kind {
            ParamKind::Switch => row(ui, name, help, |ui, label| {
                let mut is_on = param.value > 0.0;
                if ui.checkbox(&mut is_on, "").labelled_by(label.id).on_hover_text(help).changed() {
                    form.workbench.set(key, is_on);
                }
            }),
            ParamKind::Choice(names) => row(ui, name, help, |ui, label| {
                if let Some(value) = choice(ui, label, param, names) {
                    form.workbench.set(key, value);
                }
            }),
            kind => {
                let range = param.range.clone().unwrap_or_else(|| range_around(default));
                let slider = SliderRow { name, help, range, default, is_whole: *kind == ParamKind::Whole };
                setting(ui, form, key, &slider, param.value);
            }
        }
    }
}

/// The value of the name that was picked, if one was.
fn choice(ui: &mut Ui, label: &egui::Response, param: &Param, names: &[String]) -> Option<i64> {
    let first = param.range.as_ref().map_or(0, |range| *range.start() as i64);
    let options = || (first..).zip(names);
    let mut value = param.value as i64;
    let shown =
        options().find(|&(option, _)| option == value).map_or(param.value.to_string(), |(_, name)| name.clone());
    let list = egui::ComboBox::from_id_salt(&param.name).selected_text(shown).width(152.0);
    let list = list.show_ui(ui, |ui| {
        for (option, name) in options() {
            ui.selectable_value(&mut value, option, name);
        }
    });
    list.response.labelled_by(label.id);
    (value != param.value as i64).then_some(value)
}

/// The world's number of layers and its lowest y, in steps of 16.
fn extent(ui: &mut Ui, form: &mut RecipeForm, recipe: &Recipe, defaults: &Recipe) {
    let layers = |recipe: &Recipe| f64::from(recipe.height);
    let floor = |recipe: &Recipe| f64::from(recipe.min_y);
    let rows = [
        (
            "height",
            "World height",
            "Larger makes room for higher mountains",
            16.0..=MAX_HEIGHT.into(),
            [recipe, defaults].map(layers),
        ),
        ("min_y", "World floor", "The y of the lowest layer", -512.0..=512.0, [recipe, defaults].map(floor)),
    ];
    for (key, name, help, range, [mut value, default]) in rows {
        let slider = SliderRow { name, help, range, default, is_whole: true };
        if slider.show(ui, &mut value, None) {
            form.workbench.set(&[key], (value / 16.0).round() as i64 * 16);
        }
    }
}

fn cell(ui: &mut Ui, form: &mut RecipeForm, before: Cell, default: Cell) {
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
        form.workbench.set(&["cell"], Value::from_iter([cell.width, cell.height].map(i64::from)));
    }
}

/// The choice of one biome for the whole world.
fn fixed_biome(ui: &mut Ui, form: &mut RecipeForm, recipe: &Recipe) {
    let name = |index: Option<usize>| index.map_or("All".into(), |index| title(&recipe.biomes[index].name));
    let mut fixed = recipe.fixed_biome;
    row(ui, "Biome", "One biome everywhere, or all of them as the climate decides", |ui, label| {
        let list = egui::ComboBox::from_id_salt("fixed biome").selected_text(name(fixed)).width(152.0);
        let list = list.show_ui(ui, |ui| {
            ui.selectable_value(&mut fixed, None, name(None));
            for index in 0..recipe.biomes.len() {
                ui.selectable_value(&mut fixed, Some(index), name(Some(index)));
            }
        });
        list.response.labelled_by(label.id);
    });
    if fixed != recipe.fixed_biome {
        match fixed {
            Some(index) => form.workbench.set(&["fixed_biome"], &recipe.biomes[index].name),
            None => form.workbench.change(|document| document.unset(&["fixed_biome"])),
        }
    }
}
