//! Estimates the operations for one column, so that a world that would take minutes is refused at once.

use super::minecraft::OreVeins;
use super::recipe::Recipe;
use crate::density::{SampleCounts, WorkBudget};

/// The most operations for one column of a world, as [`WorkBudget`] counts them.
const MAX_WORK: u32 = 10_000_000;

/// Refuses a world that would take too long to generate.
pub(crate) fn check_work(recipe: &Recipe) -> Result<(), String> {
    if takes_at_most(recipe, MAX_WORK) {
        return Ok(());
    }
    Err(format!(
        "this world is too slow to generate: a column may take at most {MAX_WORK} operations. \
         Wrap the density in `interpolated`, or use fewer octaves, searches and blends"
    ))
}

fn takes_at_most(recipe: &Recipe, operations: u32) -> bool {
    let mut block_functions = Vec::new();
    let mut aquifer_functions = Vec::new();
    if let Some(rules) = &recipe.rules {
        if let Some(OreVeins { shape, .. }) = &rules.veins {
            block_functions.extend([shape.outline, shape.toggle, shape.gap]);
        }
        if let Some(aquifers) = &rules.aquifers {
            aquifer_functions.extend(aquifers.functions());
        }
    }
    block_functions.push(recipe.density);

    let heights = f64::from(recipe.height);
    let every_block = SampleCounts { columns: 1.0, heights, cell: Some(recipe.cell) };
    let every_column = SampleCounts { columns: 1.0, heights: 1.0, cell: None };
    let sparsely = SampleCounts { columns: 1.0 / 16.0, heights: heights / 8.0, cell: None };
    let mut work = WorkBudget::new(&recipe.graph, operations);
    work.add(&block_functions, every_block).is_some()
        && work.add(&recipe.column_functions(), every_column).is_some()
        && work.add(&aquifer_functions, sparsely).is_some()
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
