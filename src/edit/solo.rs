//! Solo view: one node, shown alone as the terrain.

use super::nodes::{Address, NodeGraph};
use super::numbers::rounded;
use super::preview::Preview;
use super::symbol_table::{SymbolTable, Table};
use crate::datapack::Settings;
use crate::export::map::Field;
use crate::formula::Formula;
use crate::formula::Operator;
use crate::formula::builtins::table::INTERPOLATED;
use crate::recipe::{Document, Recipe};

/// How many blocks lie between the usual lowest and highest values of a flat field.
const RELIEF: f64 = 100.0;

/// Which node to show. It is kept apart from the document, so that it is never saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Solo {
    /// The function whose graph the node is in.
    function: String,
    /// Where in that graph.
    pub address: Address,
    /// The title of the node at that address.
    title: String,
}

/// A world whose density is one node of another.
pub struct SoloWorld {
    /// What is shown.
    pub recipe: Recipe,
    /// The same world as text, for a screenshot to carry.
    pub document: Document,
}

/// How the values of a flat field become heights.
struct HeightMapping {
    base: f64,
    scale: f64,
}

impl Solo {
    /// The node at `address` in the graph of `function`, if there is one.
    pub fn new(symbols: &SymbolTable, function: &str, address: &Address) -> Option<Self> {
        let title = NodeGraph::node(symbols, function, address)?.title;
        Some(Self { function: function.into(), address: address.clone(), title })
    }

    /// What the node is called.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// `recipe`, which is the world of `document`, with the node as its density. A flat field becomes the height
    /// of the ground. `None` if the node is faulty, or an edit has put another in its place.
    pub fn world(&self, document: &Document, recipe: &Recipe) -> Option<SoloWorld> {
        let symbols = SymbolTable::new(document, recipe);
        let node = NodeGraph::node(&symbols, &self.function, &self.address).filter(|node| node.title == self.title)?;
        let formula = Formula::parse(&node.text).ok()?;
        let mut alone = recipe.clone();
        let value = alone.lower(&formula).ok()?;

        let (mut builder, mut density) = formula.to_builder();
        if Preview::new(&alone, value, [0.0; 3], 1.0).is_flat {
            if let Some(HeightMapping { base, scale }) = height_mapping(&Field::new(&alone, value, 0.0), recipe) {
                let scale = builder.number(scale);
                let scaled = builder.binary(Operator::Mul, scale, density);
                let base = builder.number(base);
                density = builder.binary(Operator::Add, base, scaled);
            }
            let y = builder.name("y");
            density = builder.binary(Operator::Sub, density, y);
        }
        let root = builder.call(&INTERPOLATED, &[density]);
        let density = builder.finish(root);

        // Aquifers would build walls of water where the ground used to be. Above the ground there is only the sea.
        let reads_surface = formula.references(recipe.scope()).iter().any(|(name, _)| *name == Settings::SURFACE_LEVEL);
        let surface_level = (recipe.source.is_some() && !reads_surface).then_some(recipe.min_y);
        Some(SoloWorld {
            recipe: alone.with_density(&density, surface_level)?,
            document: solo_document(&symbols, &density, surface_level)?,
        })
    }
}

/// The symbol table's document with this density, and this estimate of the ground's height.
fn solo_document(symbols: &SymbolTable, density: &Formula, surface_level: Option<i32>) -> Option<Document> {
    // The node may read the density that it stands in for, whether that is the recipe's own or a pack's.
    let whole = symbols.free_name(Table::Functions, "whole_density");
    let mut document = symbols.renamed(Table::Functions, "density", &whole).unwrap_or_else(|| symbols.document.clone());
    let text = symbols.renamed_in(&density.to_string(), Table::Functions, "density", &whole);
    let text = symbols.renamed_in(&text, Table::Functions, "final_density", "final_density");
    document.set(&["functions", "density"], text).ok()?;
    if let Some(y) = surface_level {
        document.set(&["functions", Settings::SURFACE_LEVEL], i64::from(y)).ok()?;
    }
    Some(document)
}

/// `None` for a field that already looks like heights. Any other has its 0 put at the sea if that leaves about
/// half of it dry, and else its lowest value just above the sea.
fn height_mapping(field: &Field, recipe: &Recipe) -> Option<HeightMapping> {
    let low = f64::from(field.scale.low);
    let high = f64::from(field.scale.high);
    let sea = f64::from(recipe.sea_level.max(recipe.min_y + 32));
    if high - low > RELIEF / 4.0 && (sea..=recipe.ceiling().into()).contains(&high) && low >= recipe.min_y.into() {
        return None;
    }
    let scale = RELIEF / (high - low);
    let base = if low < 0.0 && high > -0.75 * low { sea } else { sea + 2.0 - low * scale };
    Some(HeightMapping { base: base.round(), scale: rounded(scale, scale / 1e6) })
}
