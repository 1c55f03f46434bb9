//! The choice of a setting to move in a film, and of its two ends.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui};

use crate::app::ui::common::widgets::{choice_row, row, title};
use crate::app::ui::form::{dotted_key, range_around};
use crate::compare::Variation;
use crate::film::TIME_KEY;
use crate::recipe::{ParamKind, Recipe};

pub struct VariedSetting {
    name: String,
    key: String,
    from: f64,
    to: f64,
    is_whole: bool,
}

impl VariedSetting {
    fn new(name: String, key: String, range: RangeInclusive<f64>, is_whole: bool) -> Self {
        Self { name, key, from: *range.start(), to: *range.end(), is_whole }
    }

    pub fn variation(&self, steps: usize) -> Variation {
        let variation = Variation::range(&self.key, self.from, self.to, steps);
        if self.is_whole { variation.rounded() } else { variation }
    }
}

/// The time of day, the seed and the recipe's sliders, each over its range.
fn settings_of(recipe: &Recipe) -> Vec<VariedSetting> {
    let mut settings = vec![
        VariedSetting::new("Time of day".into(), TIME_KEY.into(), 5.0..=19.0, false),
        VariedSetting::new("Seed".into(), "seed".into(), 1.0..=8.0, true),
    ];
    if !recipe.params.iter().any(|param| param.name == "sea_level") {
        let level = f64::from(recipe.sea_level);
        settings.push(VariedSetting::new("Sea level".into(), "sea_level".into(), level..=level + 32.0, true));
    }
    for param in recipe.params.iter().filter(|param| matches!(param.kind, ParamKind::Real | ParamKind::Whole)) {
        let key = dotted_key(&["params", &param.name]);
        let range = param.range.clone().unwrap_or_else(|| range_around(param.value));
        settings.push(VariedSetting::new(title(&param.name), key, range, param.kind == ParamKind::Whole));
    }
    for slider in &recipe.sliders {
        let name = format!("{}: {}", slider.group, slider.label);
        settings.push(VariedSetting::new(name, dotted_key(&slider.key), slider.range.clone(), slider.is_whole));
    }
    settings
}

pub fn choose(ui: &mut Ui, chosen: &mut Option<VariedSetting>, recipe: &Recipe) {
    let settings = settings_of(recipe);
    // Another world may have been opened.
    chosen.take_if(|chosen| settings.iter().all(|setting| setting.key != chosen.key));
    let name = chosen.as_ref().map_or("None".into(), |setting| setting.name.clone());
    choice_row(ui, "Setting", "A slider to move during the film", &name, |ui| {
        if ui.selectable_label(chosen.is_none(), "None").clicked() {
            *chosen = None;
        }
        for setting in settings {
            let is_chosen = chosen.as_ref().is_some_and(|chosen| chosen.key == setting.key);
            if ui.selectable_label(is_chosen, &setting.name).clicked() {
                *chosen = Some(setting);
            }
        }
    });
    let Some(VariedSetting { from, to, is_whole, .. }) = chosen else { return };
    row(ui, "From, to", "Its values in the first frame and in the last", |ui, _| {
        let speed = ((*to - *from).abs() / 200.0).max(1e-4);
        for end in [from, to] {
            let field = egui::DragValue::new(end).speed(speed).range(-1e15..=1e15);
            ui.add(if *is_whole { field.fixed_decimals(0) } else { field });
        }
    });
}
