//! The controls of biomes, features and ores.

use bevy_egui::egui::{self, Align, Layout, Ui, collapsing_header::CollapsingState};

use super::recipe::{section_name, setting};
use super::widgets::{Dial, row, section, title};
use crate::app::session::{Checked, Outcome, Session};
use crate::formula::{Role, words};
use crate::lod::nearest_view;
use crate::recipe::{Amount, Feature, FeatureKind, ORE_AMOUNTS, Param, ParamKind, Recipe, Setting};
use crate::terrain::World;

const EVERY_BIOME: &str = "All";

/// The choice of one biome for the whole world.
pub fn fixed_biome(ui: &mut Ui, session: &mut Session, recipe: &Recipe) {
    let name = |index: Option<usize>| index.map_or(EVERY_BIOME.into(), |index| title(&recipe.biomes[index].name));
    let mut fixed = recipe.fixed_biome;
    row(ui, "Biome", "One biome everywhere, or all of them as the climate decides", |ui, label| {
        let list = egui::ComboBox::from_id_salt("fixed biome").selected_text(name(fixed)).width(152.0);
        let options = [None].into_iter().chain((0..recipe.biomes.len()).map(Some));
        let shown =
            list.show_ui(ui, |ui| options.for_each(|option| _ = ui.selectable_value(&mut fixed, option, name(option))));
        shown.response.labelled_by(label.id);
    });
    match fixed {
        _ if fixed == recipe.fixed_biome => {}
        Some(index) => session.workbench.set(&["fixed_biome"], &recipe.biomes[index].name),
        None => session.workbench.change(|document| document.unset(&["fixed_biome"])),
    }
}

pub fn section_of(ui: &mut Ui, session: &mut Session, recipe: &Recipe, defaults: &Recipe) {
    section(ui, "Features", false, |ui| {
        let switches = Switch::all(session.workbench.good());
        for ((feature, default), switch) in recipe.features.all.iter().zip(&defaults.features.all).zip(&switches) {
            let about = feature.kind.about();
            let own_ores = recipe.features.ores.iter().filter(|_| feature.kind == FeatureKind::Ores);
            let own_ores: Vec<_> = own_ores.filter(|ore| has_controls(&ore.amounts)).collect();
            if !feature.is_on() || (!has_controls(&feature.amounts) && own_ores.is_empty()) {
                ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().indent);
                    head(ui, session, feature, switch);
                });
                continue;
            }
            let folder =
                CollapsingState::load_with_default_open(ui.ctx(), egui::Id::new(("feature", about.name)), false);
            folder.show_header(ui, |ui| head(ui, session, feature, switch)).body_unindented(|ui| {
                amounts(ui, session, ["features", about.name], about.amounts, &feature.amounts, &default.amounts);
                for ore in own_ores {
                    let default = defaults.features.ores.iter().find(|other| other.name == ore.name).unwrap_or(ore);
                    egui::CollapsingHeader::new(title(&ore.name)).show_unindented(ui, |ui| {
                        amounts(ui, session, ["ores", &ore.name], &ORE_AMOUNTS, &ore.amounts, &default.amounts);
                    });
                }
            });
        }
    });
}

fn has_controls(settings: &[Setting]) -> bool {
    settings.iter().any(|setting| !setting.is_formula)
}

/// What a feature's tick box stands for.
struct Switch {
    /// The key that it sets. `None` if a formula decides, which no one key does.
    key: Option<Vec<String>>,
    help: String,
}

impl Switch {
    /// One for each feature of `world`.
    fn all(world: &Checked) -> Vec<Self> {
        let tree = world.document.parsed();
        let switch = |feature: &Feature| {
            let about = feature.kind.about();
            let key = ["features", about.name, "enabled"];
            let written = || key.iter().try_fold(tree?.as_item(), |item, name| item.get(name))?.as_str();
            match feature.enabled.is_formula.then(written).flatten() {
                Some(formula) => Self::of_formula(formula, about.help, &world.recipe.params),
                None => Self { key: Some(key.map(String::from).into()), help: about.help.into() },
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

/// A feature's switch, and the button that goes to one.
fn head(ui: &mut Ui, session: &mut Session, feature: &Feature, Switch { key, help }: &Switch) {
    let (about, kind, mut is_on) = (feature.kind.about(), feature.kind, feature.is_on());
    let switch = ui.add_enabled(key.is_some(), egui::Checkbox::new(&mut is_on, title(about.name)));
    if switch.on_hover_text(help).on_disabled_hover_text(help).changed() {
        session.workbench.set(&key.iter().flatten().map(String::as_str).collect::<Vec<_>>(), is_on);
    }
    if !(is_on && about.has_sites) {
        return;
    }
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let button = ui.small_button("Go to").on_hover_text("Jump to the nearest one");
        button
            .widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Go to {}", about.name)));
        if button.clicked() {
            let (world, [x, _, z]) = (World::new(session.workbench.recipe().clone()), session.view.pose.at);
            session.jobs.start("Searching", move |_| Ok(Outcome::Place(nearest_view(&world, kind, [x, z])?)));
        }
    });
}

fn amounts(
    ui: &mut Ui,
    session: &mut Session,
    table: [&str; 2],
    all: &[Amount],
    now: &[Setting],
    defaults: &[Setting],
) {
    for ((amount, now), default) in all.iter().zip(now).zip(defaults).filter(|((_, now), _)| !now.is_formula) {
        let &Amount { key, help, is_whole, .. } = amount;
        let dial = Dial { name: &title(key), help, range: amount.range.clone(), default: default.value, is_whole };
        setting(ui, session, &[table[0], table[1], key], &dial, now.value);
    }
}

#[cfg(test)]
mod tests {
    use egui_kittest::kittest::Queryable;
    use tempfile::TempDir;

    use crate::app::ui::tests::{click, session, start, wait_for, wait_for_jobs};
    use crate::recipe::{Document, FeatureKind};

    #[test]
    fn a_feature_is_switched_on_and_the_camera_jumps_to_one() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        for label in ["Terrain", "Features", "Mineshafts", "Go to mineshafts"] {
            click(explorer, label);
            explorer.run_steps(3);
        }
        assert!(session(explorer).workbench.recipe().features.on(FeatureKind::Mineshafts).is_some());
        wait_for_jobs(explorer);
        assert!(session(explorer).notices.is_empty());
        assert_ne!(session(explorer).view.pose.at, [0.0; 3]);
    }

    #[test]
    fn a_switch_that_is_a_parameter_sets_it_and_one_that_is_a_formula_points_to_its_parameters() {
        let folder = TempDir::new().unwrap();
        let explorer = &mut start(&folder);
        let text = "functions.density = 1\nparams.useCaves = { value = true, group = 'Basic' }\nparams.depth = 3\n\
            features.caves.enabled = 'useCaves'\nfeatures.ravines.enabled = 'useCaves * depth'";
        session(explorer).workbench.open(Document::new("mine", text)).unwrap();
        explorer.run_steps(3);
        ["Features", "Caves"].iter().for_each(|label| click(explorer, label));
        assert_eq!(session(explorer).workbench.document().text().trim(), text.replace("true", "false"));

        click(explorer, "Ravines");
        assert_eq!(session(explorer).workbench.document().text().trim(), text.replace("true", "false"));
        explorer.get_by_label("Ravines").hover();
        wait_for(explorer, "See Use caves, under Basic\nSee Depth, under Terrain");
    }
}
