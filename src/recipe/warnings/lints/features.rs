//! Lints of `[features]` and `[ores]`: amounts of what is off, and features that have nowhere to be.

use crate::recipe::model::{BlockId, Feature, FeatureKind};
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, plain_number, present_fields};

/// The depth of sea that a monument needs, in blocks.
const MONUMENT_DEPTH: i32 = 17;

pub(super) fn check(lint: &Lint) {
    for feature in &lint.recipe.features.all {
        let Some(table) = lint.root.get("features").and_then(|all| all.get(feature.kind.info().name)) else {
            continue;
        };
        if feature.is_on() {
            check_placement(lint, feature, &table);
        } else {
            check_switched_off(lint, feature.kind, &table);
        }
    }
    check_trees(lint);
    check_ores(lint);
}

fn off_message(kind: FeatureKind) -> String {
    format!("`features.{}` is off", kind.info().name)
}

fn check_switched_off(lint: &Lint, kind: FeatureKind, table: &Field) {
    // Dungeons lie along the caves' tunnels even when those are not dug, and lakes stay above their lava.
    let readers = [FeatureKind::Dungeons, FeatureKind::WaterLakes, FeatureKind::LavaLakes, FeatureKind::Ravines];
    if kind == FeatureKind::Caves && readers.iter().any(|&reader| lint.recipe.features.on(reader).is_some()) {
        if let Some(field) = table.get("width").filter(|_| lint.recipe.features.on(FeatureKind::Dungeons).is_none()) {
            lint.inactive(&field, off_message(kind));
        }
        return;
    }
    for field in table.entries().iter().filter(|field| field.name != "enabled") {
        lint.inactive(field, off_message(kind));
    }
}

fn check_placement(lint: &Lint, feature: &Feature, table: &Field) {
    let recipe = lint.recipe;
    if let Some(field) = table.get("biomes").filter(|list| list.count() == 0) {
        lint.no_effect(&field, "an empty list allows it in no biome; leave `biomes` out to mean all");
    }
    let sea_depth = recipe.sea_level - recipe.min_y;
    match feature.kind {
        FeatureKind::LavaOceans if sea_depth <= 0 => {
            lint.no_effect(table, "this world has no sea; raise `sea_level` above `min_y`");
        }
        // Presets that drain the sea leave this on.
        FeatureKind::Monuments if sea_depth < MONUMENT_DEPTH => {
            lint.inactive(table, format!("a monument needs a sea that is {MONUMENT_DEPTH} blocks deep"));
        }
        _ => check_outside_world(lint, table),
    }
}

/// `lowest` and `highest`, where they leave no layer of the world.
fn check_outside_world(lint: &Lint, table: &Field) {
    let floor = lint.recipe.min_y;
    let ceiling = lint.recipe.ceiling();
    let fields = present_fields(table, &["lowest", "highest"]);
    let all_are =
        |test: &dyn Fn(f64) -> bool| fields.iter().all(|field| plain_number(table, field.name).is_some_and(test));
    let is_below = table.get("highest").is_some() && all_are(&|y| y < floor.into());
    let is_above = table.get("lowest").is_some() && all_are(&|y| y >= ceiling.into());
    if is_below || is_above {
        lint.no_effect(table, format!("its heights lie outside the world, which spans y = {floor} to {}", ceiling - 1));
    }
}

fn check_trees(lint: &Lint) {
    let recipe = lint.recipe;
    let biomes = lint.root.entries_of("biomes");
    let rules = lint.root.items_of("surface");
    let table = lint.root.get("features").and_then(|all| all.get("trees"));
    if recipe.features.on(FeatureKind::Trees).is_none() {
        for field in biomes.iter().chain(&rules).filter_map(|table| table.get("trees")) {
            if table.is_none() && field.as_bool() == Some(true) {
                lint.no_effect(&field, "this world has no trees; add a table [features.trees]");
            } else {
                lint.inactive(&field, off_message(FeatureKind::Trees));
            }
        }
        return;
    }
    if !recipe.surface.is_empty()
        && !recipe.surface.iter().any(|rule| rule.is_fertile)
        && let Some(field) = table.clone().or_else(|| biomes.iter().find_map(|biome| biome.get("trees")))
    {
        lint.no_effect(&field, "trees grow on none of this world's soils; give a [[surface]] rule `trees = true`");
    }
    if let Some(field) = table.and_then(|table| table.get("kinds"))
        && !biomes.is_empty()
        && recipe.biomes.iter().all(|biome| biome.trees.is_some())
    {
        lint.no_effect(&field, "every biome has `trees` of its own, which take the place of these");
    }
}

fn check_ores(lint: &Lint) {
    for table in lint.root.entries_of("ores") {
        let Some(ore) = lint.recipe.features.ores.iter().find(|ore| ore.name == table.name) else {
            lint.inactive(&table, off_message(FeatureKind::Ores));
            continue;
        };
        check_outside_world(lint, &table);
        if let Some(field) = table.get("block").filter(|_| ore.block == BlockId::STONE) {
            lint.no_effect(&field, "veins replace stone, so a vein of stone changes nothing");
        }
    }
}
