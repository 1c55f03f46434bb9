//! Estimates the operations for one column, so that a world that would take minutes is refused at once.

use super::recipe::Recipe;
use super::surface::SurfaceRule;
use crate::density::{Usage, Work};

/// The most operations for one column of a world, as [`Work`] counts them.
const MAX_WORK: u32 = 10_000_000;

/// Why the world would take too long to generate, if it would.
pub(crate) fn excess_of_work(recipe: &Recipe) -> Option<String> {
    (!takes_at_most(recipe, MAX_WORK)).then(|| {
        format!(
            "this world is too slow to generate: a column may take at most {MAX_WORK} operations. \
             Wrap the density in `interpolated`, or use fewer octaves, searches and blends"
        )
    })
}

fn takes_at_most(recipe: &Recipe, operations: u32) -> bool {
    let (heights, rules) = (f64::from(recipe.height), recipe.rules.as_ref());
    let veins = rules.and_then(|rules| rules.veins.as_ref());
    let of_blocks = veins.into_iter().flat_map(|(veins, _)| [veins.outline, veins.toggle, veins.gap]);
    let of_columns = recipe.surface.iter().flat_map(SurfaceRule::limits).chain([recipe.biome, recipe.features.forest]);
    let of_aquifers = rules.iter().flat_map(|rules| &rules.aquifers).flat_map(|aquifers| aquifers.functions());
    let uses = [
        (of_blocks.chain([recipe.density]).collect(), Usage { columns: 1.0, heights, cell: Some(recipe.cell) }),
        (of_columns.collect(), Usage { columns: 1.0, heights: 1.0, cell: None }),
        // Aquifers are sampled sparsely.
        (Vec::from_iter(of_aquifers), Usage { columns: 1.0 / 16.0, heights: heights / 8.0, cell: None }),
    ];
    let mut work = Work::new(&recipe.graph, operations);
    uses.iter().all(|(outputs, usage)| work.add(outputs, *usage).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::{Document, PRESETS};

    #[test]
    fn every_preset_is_far_below_the_limit_of_work() {
        for document in PRESETS.iter().map(Document::from).filter(|document| !document.has_source()) {
            assert!(takes_at_most(&document.check().unwrap(), MAX_WORK / 50), "{}", document.name());
        }
    }
}
