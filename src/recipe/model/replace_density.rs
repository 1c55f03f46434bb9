//! Swaps a world's density for another formula, to show one function on its own.

use super::recipe::Recipe;
use super::work::check_work;
use crate::datapack::Settings;
use crate::formula::Formula;

impl Recipe {
    /// The same world with another density. Its aquifers take the ground to be at `surface_level`, if that is given.
    /// `None` if the formula is faulty, or too slow to generate.
    pub(crate) fn with_density(mut self, density: &Formula, surface_level: Option<i32>) -> Option<Self> {
        self.density = self.lower(density).ok()?;
        self.scope.values.insert("density".into(), self.density);
        if let Some(y) = surface_level {
            let surface = self.graph.constant(y.into());
            self.scope.values.insert(Settings::SURFACE_LEVEL.into(), surface);
            if let Some(aquifers) = self.rules.as_mut().and_then(|rules| rules.aquifers.as_mut()) {
                aquifers.surface = surface;
            }
        }
        check_work(&self).ok()?;
        Some(self)
    }
}
