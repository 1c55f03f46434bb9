//! Tests of the sections that edit tables of entries.

use bevy_egui::egui::accesskit::Role;
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::TempDir;

use super::schema::TABLES;
use crate::app::testing::Driver;
use crate::app::ui::testing::{Explorer, click, harness, settle, type_into};
use crate::picture::View;
use crate::recipe::{BlockId, Document, STARTERS};
use crate::terrain::BlockPos;

fn island(folder: &TempDir) -> Explorer {
    let starter = STARTERS.iter().find(|starter| starter.name == "one island").unwrap();
    harness(Harness::builder().with_size([1280.0, 2000.0]), folder, starter.into(), View::default())
}

#[test]
fn every_starter_is_a_world_with_no_warnings() {
    for document in STARTERS.iter().map(Document::from) {
        assert!(document.warnings(&document.check().unwrap()).is_empty(), "{}", document.name());
    }
}

#[test]
fn every_key_starts_with_a_valid_value() {
    let target = || BlockPos { x: -30, y: 70, z: 12 };
    for schema in TABLES {
        let mut document = Document::new("", "functions.density = '60 - y'\nbiomes.other = {}\nsurface = [{}]");
        document.set(&["surface", "0", "top"], "sand").unwrap();
        for setting in schema.settings {
            let value =
                if setting.key == "biomes" { ["other"].into_iter().collect() } else { setting.initial_value(&target) };
            document.set(&[schema.table, schema.new_name.unwrap_or("0"), setting.key], value).unwrap();
        }
        document.check().unwrap_or_else(|error| panic!("{error}"));
    }
}

#[test]
fn a_lake_is_added_renamed_mended_and_removed() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut island(&folder);
    let before = explorer.workbench().document().text().to_owned();
    click(explorer, "Lakes and lava");
    click(explorer, "Add a lake");
    type_into(explorer, "Name", "crater");
    explorer.get_by_role_and_label(Role::ComboBox, "Block").click();
    settle(explorer);
    click(explorer, "Lava");
    let fluids = &explorer.workbench().recipe().fluids;
    assert_eq!(Vec::from_iter(fluids.iter().map(|fluid| (&*fluid.name, fluid.block))), [("crater", BlockId::LAVA)]);

    type_into(explorer, "When", "inlnad");
    assert!(explorer.query_all_by_label_contains("did you mean `inland`").next().is_some());
    type_into(explorer, "When", "inland > 0.9");
    assert!(explorer.workbench().document_error().is_none());
    click(explorer, "Remove lake crater");
    assert_eq!(explorer.workbench().document().text(), before);
}

#[test]
fn rules_objects_and_rivers_are_added_with_a_click() {
    let folder = TempDir::new().unwrap();
    let explorer = &mut island(&folder);
    let tops = |explorer: &mut Explorer| {
        let recipe = explorer.workbench().recipe();
        Vec::from_iter(recipe.surface.iter().take(2).map(|rule| recipe.palette[rule.top].name.clone()))
    };
    click(explorer, "Surface rules");
    click(explorer, "Add a surface rule");
    assert_eq!(tops(explorer), ["gravel", "sand"]);
    click(explorer, "Move surface rule 0 down");
    assert_eq!(tops(explorer), ["sand", "gravel"]);

    click(explorer, "Objects");
    click(explorer, "Add an object");
    assert_eq!(explorer.workbench().recipe().scatters.len(), 1);

    for label in ["Rivers", "Add rivers…", "On height"] {
        click(explorer, label);
    }
    assert!(explorer.workbench().recipe().function("river_flow").is_ok());
}
