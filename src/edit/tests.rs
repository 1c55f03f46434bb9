//! Tests of edits to names, formulas and nodes.

use std::collections::HashSet;

use super::solo::SoloWorld;
use super::*;
use crate::formula::{Role, words};
use crate::recipe::{Document, PRESETS};

const RECIPE: &str = r#"seed = 5
[params]
# How high.
ground = 60 # blocks
lift = 2

# The only noise.
[noises.land]
kind = "gradient"
wavelength = 100

[functions]
land = "land(x, z) # land"
density = "ground + 30 * abs(land) - y"

[[surface]]
top = "snow"
above = "ground + noise('land', 1, 0) * land"
"#;

fn symbols(document: &Document) -> SymbolTable {
    SymbolTable::new(document, &document.check().unwrap())
}

fn recipe() -> SymbolTable {
    symbols(&Document::new("test", RECIPE))
}

fn spires() -> Document {
    Document::open(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/packs/spires")).unwrap()
}

fn digest(document: &Document) -> u64 {
    document.check().unwrap().terrain_digest()
}

fn graph(symbols: &SymbolTable) -> NodeGraph {
    NodeGraph::new(symbols, "density", &HashSet::new()).unwrap()
}

fn node(graph: &NodeGraph, title: &str) -> Node {
    graph.nodes.iter().rfind(|node| node.title == title).unwrap().clone()
}

fn rewired(before: &SymbolTable, change: impl FnOnce(&mut Rewiring, &NodeGraph) -> Option<()>) -> SymbolTable {
    let mut rewiring = Rewiring::new(before, "density");
    let mut document = before.document().clone();
    change(&mut rewiring, &graph(before)).unwrap();
    rewiring.finish(&mut document).unwrap();
    symbols(&document)
}

fn density(symbols: &SymbolTable) -> &str {
    symbols.function("density").unwrap().text()
}

#[test]
fn a_renaming_reaches_every_formula_and_nothing_else() {
    let renamed = |table, old, new| recipe().rename(table, old, new).unwrap().text().to_owned();
    assert_eq!(renamed(Table::Params, "ground", "base"), RECIPE.replace("ground", "base"));
    let function =
        RECIPE.replace("land = ", "\"a b\" = ").replace("abs(land)", "abs(`a b`)").replace("* land", "* `a b`");
    assert_eq!(renamed(Table::Functions, "land", "a b"), function);
    let noise = RECIPE.replace(".land", ".hills").replace("land(", "hills(").replace("'land'", "hills");
    assert_eq!(renamed(Table::Noises, "land", "hills"), noise.replace("100\n", "100\nseed_name = \"land\"\n"));
    for (table, old, new) in
        [(Table::Params, "lift", "land"), (Table::Noises, "land", "abs"), (Table::Functions, "density", "d")]
    {
        assert!(recipe().rename(table, old, new).is_err(), "{old} to {new}");
    }
}

#[test]
fn a_function_with_arguments_is_renamed_and_its_parameters_hide_other_names() {
    let text = "[params]\nr = 9\n[functions]\n\"cone(cx, r)\" = \"r - abs(x - cx)\"\ndensity = \"cone(4, r) - y\"\n";
    let before = symbols(&Document::new("test", text));
    let renamed = |table, old, new| before.rename(table, old, new).unwrap().text().to_owned();
    assert_eq!(renamed(Table::Functions, "cone", "peak(cx, r)"), text.replace("cone", "peak"));
    assert_eq!(renamed(Table::Params, "r", "size"), text.replace("r = 9", "size = 9").replace("4, r", "4, size"));
    assert_eq!(renamed(Table::Functions, "cone", "cone(cx, r, h)"), text.replace("cx, r", "cx, r, h"));
    assert_eq!(before.users(Table::Functions, "cone"), ["density"]);
    assert_eq!(before.users(Table::Params, "r"), ["density"]);
    assert!(before.add(Table::Functions, "cone(a)").is_err());
    assert_eq!(Vec::from_iter(node(&graph(&before), "cone").inputs.into_iter().map(|input| input.label)), ["cx", "r"]);
}

#[test]
fn a_renamed_noise_keeps_its_pattern_for_every_seed() {
    let game_kind =
        RECIPE.replace("\"gradient\"\nwavelength = 100", "\"minecraft\"\nfirst_octave = -6\namplitudes = [1]");
    for mut document in [RECIPE, &game_kind].map(|text| Document::new("test", text)) {
        let once = symbols(&document).rename(Table::Noises, "land", "a").unwrap();
        let mut twice = symbols(&once).rename(Table::Noises, "a", "b").unwrap();
        document.set(&["seed"], 9).unwrap();
        twice.set(&["seed"], 9).unwrap();
        assert_eq!(digest(&twice), digest(&document));
        assert!(!symbols(&twice).rename(Table::Noises, "b", "land").unwrap().text().contains("seed_name"));
    }
}

#[test]
fn users_are_named_and_new_entries_work() {
    assert_eq!(recipe().users(Table::Noises, "land"), ["land", "surface.0.above"]);
    assert_eq!(recipe().users(Table::Functions, "land"), ["density", "surface.0.above"]);
    assert!(recipe().users(Table::Params, "lift").is_empty());
    for table in [Table::Functions, Table::Params, Table::Noises] {
        assert_eq!(symbols(&recipe().add(table, "new").unwrap()).remove(table, "new").text(), RECIPE);
    }
    let thirty = words(density(&recipe())).into_iter().find(|word| word.role == Role::Number(30.0)).unwrap().span;
    let document = recipe().make_slider("density", thirty, 30.0, "relief").unwrap();
    assert!(document.text().contains("relief = { value = 30, min = 0, max = 60 }"));
    assert_eq!(digest(&document), digest(recipe().document()));
}

#[test]
fn a_packs_function_is_overridden_with_its_constants_and_can_be_reverted() {
    let mut tuned = spires();
    let slider = tuned.check().unwrap().sliders.into_iter().rfind(|slider| slider.key[0] == "constants").unwrap();
    tuned.set(&slider.key.iter().map(String::as_str).collect::<Vec<_>>(), slider.value + 0.25).unwrap();
    let before = symbols(&tuned);
    let mut document = tuned.clone();
    before.write(&mut document, &slider.group, before.function(&slider.group).unwrap().text()).unwrap();
    assert!(digest(&document) == digest(&tuned) && !document.text().contains("constants"));
    assert!(
        symbols(&document)
            .function(&slider.group)
            .is_some_and(|function| function.is_in_pack && function.key.is_some())
    );
    assert_eq!(symbols(&document).remove(Table::Functions, &slider.group).text(), spires().text());
}

#[test]
fn faults_are_marked_in_their_function_and_a_cycle_in_all_of_its() {
    let marked = |before: &SymbolTable, name, text| {
        let mut document = before.document().clone();
        let good = before.document().check().unwrap();
        before.write(&mut document, name, text).unwrap();
        let after = SymbolTable::new(&document, &good);
        let error = document.check().unwrap_err();
        let positions = after.functions.iter().flat_map(|function| {
            after.faults_in(function, &error).into_iter().map(|fault| function.text()[fault.span].to_owned())
        });
        positions.collect::<Vec<_>>()
    };
    assert_eq!(marked(&recipe(), "land", "\"é\\\" + grund"), ["grund"]);
    assert_eq!(marked(&recipe(), "land", "1 + density"), ["density", "land"]);
    assert!(marked(&symbols(&spires()), "spires:height", "2 * final_density").contains(&"final_density".into()));
}

#[test]
fn every_template_is_a_formula_that_works() {
    let mut world = recipe().document().check().unwrap();
    for template in Template::all(&recipe()) {
        for text in [template.text.clone(), template.around("x - 1 # note")] {
            assert!(world.add_formula(&text).is_ok(), "{text}");
        }
    }
}

#[test]
fn a_node_that_is_cut_off_stays_where_it_was_and_can_be_connected_again() {
    let cut = rewired(&recipe(), |rewiring, graph| rewiring.disconnect(&node(graph, "abs").address));
    assert_eq!(density(&cut), "ground + 30 * 1 - y\n# loose: abs(land)");
    let [mut before, mut after] = [graph(&recipe()), graph(&cut)];
    before.arrange(&NodeGraph::default(), None);
    after.arrange(&before, None);
    assert!(["abs", "land", "a + b"].iter().all(|title| node(&before, title).position == node(&after, title).position));
    let joined =
        rewired(&cut, |rewiring, graph| rewiring.connect(&node(graph, "abs"), &node(graph, "a × b").inputs[1].address));
    assert_eq!(joined.document().text(), RECIPE);
}

#[test]
fn equal_branches_keep_their_own_places() {
    let twice =
        rewired(&recipe(), |rewiring, graph| rewiring.write(&graph.nodes[0].address, "abs(land) + min(abs(land), 2)"));
    let moved =
        rewired(&twice, |rewiring, graph| rewiring.write(&graph.nodes[0].address, "min(abs(land), 2) + abs(land)"));
    let [mut before, mut after] = [graph(&twice), graph(&moved)];
    before.arrange(&NodeGraph::default(), None);
    after.arrange(&before, None);
    let positions = |graph: &NodeGraph| {
        Vec::from_iter(graph.nodes.iter().filter(|node| node.title == "abs").map(|node| node.position))
    };
    assert!(positions(&before).into_iter().eq(positions(&after).into_iter().rev()));
}

#[test]
fn the_names_of_every_preset_can_be_renamed() {
    for document in PRESETS.iter().map(Document::from).filter(|document| !document.has_source()) {
        let symbols = symbols(&document);
        let functions = symbols.functions.iter().map(|function| (Table::Functions, &function.name));
        let others = [(Table::Params, &symbols.params), (Table::Noises, &symbols.noises)];
        let names =
            functions.chain(others.into_iter().flat_map(|(table, names)| names.iter().map(move |name| (table, name))));
        for (table, name) in names.filter(|(_, name)| !["density", "biome"].contains(&name.as_str())).step_by(5) {
            assert_eq!(symbols.rename(table, name, "another name").err(), None, "{}", document.name());
        }
    }
}

#[test]
fn rewiring_keeps_the_formula_in_step() {
    let added = rewired(&recipe(), |rewiring, _| rewiring.add("min(1, 1)"));
    let fed = rewired(&added, |rewiring, graph| {
        rewiring.connect(&node(graph, "a + b"), &node(graph, "min").inputs[0].address)
    });
    let inserted =
        rewired(&fed, |rewiring, graph| rewiring.connect(&node(graph, "min"), &node(graph, "a - b").inputs[0].address));
    assert_eq!(density(&inserted), "min(ground + 30 * abs(land), 1) - y");
    let removed =
        |title| density(&rewired(&inserted, |rewiring, graph| rewiring.remove(&node(graph, title)))).to_owned();
    assert_eq!([removed("min"), removed("land")], [density(&recipe()), "min(ground + 30 * abs(0), 1) - y"]);

    let symbols = recipe();
    let graph = graph(&recipe());
    assert!(
        Rewiring::new(&symbols, "density")
            .connect(&node(&graph, "a + b"), &node(&graph, "abs").inputs[0].address)
            .is_none()
    );
}

#[test]
fn no_two_nodes_overlap_with_everything_open() {
    for document in [Document::open("highlands").unwrap(), spires()] {
        let symbols = symbols(&document);
        let open = symbols.functions.iter().map(|function| Fold::Function(function.name.clone())).collect();
        let mut graph = NodeGraph::new(&symbols, &symbols.function("density").unwrap().name, &open).unwrap();
        graph.arrange(&NodeGraph::default(), None);
        assert!(graph.nodes.len() > 20);
        assert!(graph.nodes.iter().all(|a| graph.nodes.iter().filter(|b| a.overlaps(b)).count() == 1));
    }
}

#[test]
fn a_huge_formula_makes_a_graph_of_limited_size() {
    let document = Document::new("long", &format!("[functions]\ndensity = '{}'", vec!["x"; 5000].join("+")));
    assert_eq!(graph(&symbols(&document)).nodes.len(), MAX_NODES);
}

/// What a solo view shows, which must be what its screenshot opens as.
fn shown(alone: SoloWorld) -> crate::recipe::Recipe {
    assert_eq!(alone.recipe.terrain_digest(), alone.document.check().unwrap().terrain_digest());
    alone.recipe
}

#[test]
fn a_packs_node_shown_alone_has_no_aquifers_above_the_floor() {
    let symbols = symbols(&spires());
    let recipe = spires().check().unwrap();
    let solo = Solo::new(&symbols, "spires:height", &Address::root(Tree::Function("spires:height".into()))).unwrap();
    let alone = shown(solo.world(&spires(), &recipe).unwrap());
    assert_ne!(alone.graph.digest(alone.density), recipe.graph.digest(recipe.density));
    assert_eq!(
        alone.graph.as_constant(alone.function("preliminary_surface_level").unwrap()),
        Some(recipe.min_y.into())
    );
}

#[test]
fn a_flat_node_shown_alone_is_a_height_field_and_any_other_a_density() {
    let symbols = recipe();
    let graph = graph(&recipe());
    let alone = |title, symbols_now: &SymbolTable| {
        let solo = Solo::new(&symbols, "density", &node(&graph, title).address).unwrap();
        solo.world(symbols_now.document(), &symbols_now.document().check().unwrap()).map(shown)
    };
    let flat = alone("abs", &symbols).unwrap();
    let whole = alone("a - b", &symbols).unwrap();
    let at = |world: &crate::recipe::Recipe, y| world.graph.sample(world.density, [37.0, y, 11.0]);
    assert!(at(&flat, 63.0) > 0.0 && (at(&flat, 63.0) - at(&flat, 200.0) - 137.0).abs() < 1e-9);
    assert_eq!(at(&whole, 70.0), at(&symbols.document().check().unwrap(), 70.0));
    assert!(alone("abs", &rewired(&symbols, |rewiring, graph| rewiring.remove(&node(graph, "abs")))).is_none());
}
