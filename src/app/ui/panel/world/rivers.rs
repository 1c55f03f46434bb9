//! The section "Rivers": a slider for each key of `[rivers]`, and buttons that add and remove it.

use bevy::prelude::InMut;
use bevy_egui::egui::Ui;

use crate::app::ui::common::widgets::{SliderRow, formula_box, row, section, title};
use crate::app::ui::form::{RecipeForm, setting};
use crate::edit::SymbolTable;
use crate::recipe::{Document, RecipeError, river_settings};

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm) {
    let has_rivers = form.workbench.document().item(&["rivers"]).is_some();
    section(ui, "Rivers", false, |ui| {
        let edited = if has_rivers { controls(ui, &mut form) } else { add_menu(ui, &form) };
        if let Some(document) = edited.and_then(|edited| form.notifier.report(edited)) {
            form.workbench.replace(&document);
        }
    });
}

fn symbols(form: &RecipeForm) -> SymbolTable {
    SymbolTable::new(form.workbench.document(), form.workbench.recipe())
}

fn add_menu(ui: &mut Ui, form: &RecipeForm) -> Option<Result<Document, RecipeError>> {
    let menu = ui.menu_button("Add rivers…", |ui| {
        let symbols = symbols(form);
        let heights = symbols.heights(form.workbench.recipe());
        if heights.is_empty() {
            ui.label("Rivers need a height: a function of x and z that the density reads, as in `height - y`");
        }
        let chosen = heights.into_iter().find(|name| ui.button(format!("On {name}")).clicked())?;
        Some(symbols.add_rivers(chosen))
    });
    menu.inner.flatten()
}

/// Returns the document without its rivers, if that is asked for.
fn controls(ui: &mut Ui, form: &mut RecipeForm) -> Option<Result<Document, RecipeError>> {
    let document = form.workbench.document().clone();
    let defaults = form.workbench.defaults().document.clone();
    for (parameter, usual, [low, high]) in river_settings() {
        let key = &["rivers", parameter.name];
        let name = &title(parameter.name);
        let help = parameter.slider.help;
        if let Some(formula) = document.value(key).and_then(|value| value.as_str()) {
            if let Some(text) = row(ui, name, help, |ui, label| formula_box(ui, label, formula, 152.0)) {
                form.workbench.set(key, text);
            }
            continue;
        }
        let slider = SliderRow {
            name,
            help,
            range: low..=high,
            default: defaults.number(key).unwrap_or(usual),
            is_whole: false,
        };
        setting(ui, form, key, &slider, document.number(key).unwrap_or(usual));
    }
    ui.button("Remove the rivers").clicked().then(|| symbols(form).remove_rivers())
}
