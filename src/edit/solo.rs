//! One node, shown alone as the terrain.

use super::{Address, Board, Node, Outline, Preview, Table, rounded};
use crate::density::formula::number;
use crate::export::map::Field;
use crate::minecraft::Settings;
use crate::recipe::{Document, Recipe};

/// How many blocks lie between the usual lowest and highest values of a flat field.
const RELIEF: f64 = 100.0;

/// Which node to show. It is kept apart from the document, so that it is never saved.
#[derive(Clone, Debug, PartialEq)]
pub struct Solo {
    /// The function whose board it is on.
    function: String,
    /// Where on that board.
    pub address: Address,
    /// The title of the node at that address.
    title: String,
}

impl Solo {
    /// The node at `address` on the board of `function`, if there is one.
    pub fn new(outline: &Outline, function: &str, address: &Address) -> Option<Self> {
        let title = Board::node(outline, function, address)?.title;
        Some(Self { function: function.into(), address: address.clone(), title })
    }

    /// What the node is called.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// A copy of `document`, whose world is `recipe`, with the node as its density. A flat field becomes
    /// the height of the ground. `None` if the node is faulty, or an edit has put another in its place.
    pub fn document(&self, document: &Document, recipe: &Recipe) -> Option<Document> {
        let (outline, mut scratch) = (Outline::new(document, recipe), recipe.clone());
        let Node { text: mut formula, title, .. } = Board::node(&outline, &self.function, &self.address)?;
        let node = scratch.add_formula(&formula).ok().filter(|_| title == self.title)?;
        // The node may read the density that it stands in for.
        let whole = outline.free_name(Table::Functions, "whole_density");
        let mut alone = outline.renamed(Table::Functions, "density", &whole).unwrap_or_else(|| document.clone());
        formula = outline.renamed_in(&formula, Table::Functions, "density", &whole);
        if Preview::new(&scratch, node, [0.0; 2]).is_flat {
            formula = format!("{} - y", as_height(&formula, &Field::new(&scratch, node, 0.0), recipe));
        }
        alone.set(&["functions", "density"], format!("interpolated({formula})")).ok()?;
        if recipe.source.is_some() && !formula.contains(Settings::SURFACE_LEVEL) {
            // Aquifers would build walls of water where the ground used to be. Above the ground there is only the sea.
            alone.set(&["functions", Settings::SURFACE_LEVEL], i64::from(recipe.min_y)).ok()?;
        }
        Some(alone)
    }
}

/// A field that already looks like heights is taken as it is. Any other is stretched, with 0 at the
/// sea if that leaves about half of it dry, and else its lowest value just above the sea.
fn as_height(formula: &str, field: &Field, recipe: &Recipe) -> String {
    let [low, high] = [field.scale.low, field.scale.high].map(f64::from);
    let sea = f64::from(recipe.sea_level.max(recipe.min_y + 32));
    if high - low > RELIEF / 4.0 && (sea..=recipe.ceiling().into()).contains(&high) && low >= recipe.min_y.into() {
        return format!("({formula})");
    }
    let scale = RELIEF / (high - low);
    let base = if low < 0.0 && high > -0.75 * low { sea } else { sea + 2.0 - low * scale };
    format!("{} + {} * ({formula})", number(base.round()), number(rounded(scale, scale / 1e6)))
}
