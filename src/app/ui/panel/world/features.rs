//! The section "Features": a switch and sliders for each feature and ore.

use bevy::prelude::{InMut, Res, ResMut};
use bevy_egui::egui::{self, Align, Layout, Ui, collapsing_header::CollapsingState};

use super::terrain::section_name;
use crate::app::background::{JobFinished, Jobs};
use crate::app::document::CheckedWorld;
use crate::app::ui::common::widgets::{SliderRow, section, title};
use crate::app::ui::form::{RecipeForm, setting};
use crate::app::view::CameraPose;
use crate::formula::{Role, words};
use crate::lod::nearest_view;
use crate::recipe::{Amount, Feature, FeatureKind, FeatureValue, ORE_AMOUNTS, Param, ParamKind};
use crate::terrain::World;

pub fn show(InMut(ui): InMut<Ui>, mut form: RecipeForm, pose: Res<CameraPose>, mut jobs: ResMut<Jobs>) {
    let form = &mut form;
    let worlds = form.worlds();
    let recipe = worlds.recipe();
    let defaults = worlds.defaults();
    let mut destination = None;
    section(ui, "Features", false, |ui| {
        let switches = FeatureToggle::all(form.workbench.good());
        for ((feature, default), switch) in recipe.features.all.iter().zip(&defaults.features.all).zip(&switches) {
            let info = feature.kind.info();
            let own_ores = recipe.features.ores.iter().filter(|_| feature.kind == FeatureKind::Ores);
            let own_ores: Vec<_> = own_ores.filter(|ore| has_controls(&ore.amounts)).collect();
            if !feature.is_on() || (!has_controls(&feature.amounts) && own_ores.is_empty()) {
                ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().indent);
                    header(ui, form, feature, switch, &mut destination);
                });
                continue;
            }
            let folder =
                CollapsingState::load_with_default_open(ui.ctx(), egui::Id::new(("feature", info.name)), false);
            folder.show_header(ui, |ui| header(ui, form, feature, switch, &mut destination)).body_unindented(|ui| {
                amount_sliders(ui, form, ["features", info.name], info.amounts, &feature.amounts, &default.amounts);
                for ore in own_ores {
                    let default = defaults.features.ores.iter().find(|other| other.name == ore.name).unwrap_or(ore);
                    egui::CollapsingHeader::new(title(&ore.name)).show_unindented(ui, |ui| {
                        amount_sliders(ui, form, ["ores", &ore.name], &ORE_AMOUNTS, &ore.amounts, &default.amounts);
                    });
                }
            });
        }
    });
    if let Some(kind) = destination {
        let world = World::new(recipe.clone());
        let [x, _, z] = pose.at;
        jobs.start("Searching", move |_| Ok(JobFinished::Place(nearest_view(&world, kind, [x, z])?)));
    }
}

fn has_controls(settings: &[FeatureValue]) -> bool {
    settings.iter().any(|setting| !setting.is_formula)
}

/// What a feature's tick box stands for.
struct FeatureToggle {
    /// The key that a click sets. `None` if a formula decides, so that no single key would.
    key: Option<Vec<String>>,
    help: String,
}

impl FeatureToggle {
    /// One for each feature of `world`.
    fn all(world: &CheckedWorld) -> Vec<Self> {
        let tree = world.document.parsed();
        let switch = |feature: &Feature| {
            let info = feature.kind.info();
            let key = ["features", info.name, "enabled"];
            let written = || key.iter().try_fold(tree?.as_item(), |item, name| item.get(name))?.as_str();
            match feature.enabled.is_formula.then(written).flatten() {
                Some(formula) => Self::of_formula(formula, info.help, &world.recipe.params),
                None => Self { key: Some(key.map(String::from).into()), help: info.help.into() },
            }
        };
        world.recipe.features.all.iter().map(switch).collect()
    }

    fn of_formula(formula: &str, help: &str, params: &[Param]) -> Self {
        let words = words(formula);
        let is_used = |param: &&Param| words.iter().any(|word| word.role == Role::Value(&param.name));
        let used: Vec<_> = params.iter().filter(is_used).collect();
        let places = used.iter().map(|param| format!("\nSee {}, under {}", title(&param.name), section_name(param)));
        let (key, cause) = match (&used[..], words.len()) {
            ([param], 1) if param.kind == ParamKind::Switch => {
                (Some(vec!["params".into(), param.name.clone()]), "This sets one of the world's own switches".into())
            }
            _ => (None, format!("The formula `{formula}` switches it")),
        };
        Self { key, help: format!("{help}\n{cause}{}", places.collect::<String>()) }
    }
}

/// A feature's switch, and its "Go to" button, which sets `destination`.
fn header(
    ui: &mut Ui,
    form: &mut RecipeForm,
    feature: &Feature,
    FeatureToggle { key, help }: &FeatureToggle,
    destination: &mut Option<FeatureKind>,
) {
    let info = feature.kind.info();
    let mut is_on = feature.is_on();
    let switch = ui.add_enabled(key.is_some(), egui::Checkbox::new(&mut is_on, title(info.name)));
    if switch.on_hover_text(help).on_disabled_hover_text(help).changed() {
        form.workbench.set(&key.iter().flatten().map(String::as_str).collect::<Vec<_>>(), is_on);
    }
    if !(is_on && info.has_sites) {
        return;
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let button = ui.small_button("Go to").on_hover_text("Jump to the nearest one");
        button
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Go to {}", info.name)));
        if button.clicked() {
            *destination = Some(feature.kind);
        }
    });
}

fn amount_sliders(
    ui: &mut Ui,
    form: &mut RecipeForm,
    table: [&str; 2],
    definitions: &[Amount],
    current: &[FeatureValue],
    defaults: &[FeatureValue],
) {
    for ((amount, current), default) in
        definitions.iter().zip(current).zip(defaults).filter(|((_, current), _)| !current.is_formula)
    {
        let &Amount { key, help, is_whole, .. } = amount;
        let slider =
            SliderRow { name: &title(key), help, range: amount.range.clone(), default: default.value, is_whole };
        setting(ui, form, &[table[0], table[1], key], &slider, current.value);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;
    use tempfile::TempDir;

    use crate::app::testing::Driver;
    use crate::app::ui::testing::{click, start, wait_for, wait_for_jobs};
    use crate::recipe::{Document, FeatureKind};

    #[test]
    fn a_feature_is_switched_on_and_the_camera_jumps_to_one() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        for label in ["Terrain", "Features", "Mineshafts", "Go to mineshafts"] {
            click(explorer, label);
            explorer.run_steps(3);
        }
        assert!(explorer.workbench().recipe().features.on(FeatureKind::Mineshafts).is_some());
        wait_for_jobs(explorer);
        assert!(explorer.notices().is_empty());
        assert_ne!(explorer.pose().at, [0.0; 3]);
    }

    #[test]
    fn a_switch_that_is_a_parameter_sets_it_and_one_that_is_a_formula_points_to_its_parameters() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        let text = "functions.density = 1\nparams.useCaves = { value = true, group = 'Basic' }\nparams.depth = 3\n\
            features.caves.enabled = 'useCaves'\nfeatures.ravines.enabled = 'useCaves * depth'";
        explorer.workbench().open(Document::new("mine", text)).unwrap();
        explorer.run_steps(3);
        for label in ["Features", "Caves"] {
            click(explorer, label);
        }
        assert_eq!(explorer.workbench().document().text().trim(), text.replace("true", "false"));

        click(explorer, "Ravines");
        assert_eq!(explorer.workbench().document().text().trim(), text.replace("true", "false"));
        explorer.get_by_label("Ravines").hover();
        wait_for(explorer, "See Use caves, under Basic\nSee Depth, under Terrain");
    }
}
