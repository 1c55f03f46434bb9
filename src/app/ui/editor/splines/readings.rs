//! The values, at the probe or the camera, of the formulas that a spline reads. A formula may search a whole column or
//! blend its neighbours, so they are worked out off the main thread.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use bevy_egui::egui;

use crate::address::ByAddress;
use crate::app::document::CheckedWorld;
use crate::app::ui::common::background::LatestResult;
use crate::edit::HeightScale;
use crate::formula::Curve;

#[derive(Clone, PartialEq)]
struct Request {
    world: ByAddress<CheckedWorld>,
    block: [f64; 3],
    formulas: BTreeSet<String>,
    /// The text of the outermost spline.
    spline: String,
}

#[derive(Clone)]
pub struct Values {
    values: HashMap<String, f64>,
    /// What the outermost spline's values mean as heights, if that is known.
    pub heights: Option<HeightScale>,
}

impl Values {
    /// 0 for a formula that has a fault.
    pub fn of(&self, formula: &str) -> f64 {
        self.values.get(formula).copied().unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Readings(LatestResult<Request, Values>);

impl Readings {
    /// The values that `curves` read, which may lag behind an edit or the camera. `None` until each has one.
    /// The first curve is the outermost.
    pub fn of<'a>(
        &mut self,
        context: &egui::Context,
        world: &Arc<CheckedWorld>,
        block: [f64; 3],
        curves: impl Iterator<Item = Curve<'a>>,
    ) -> Option<Values> {
        let mut formulas = BTreeSet::new();
        let mut spline = None;
        for curve in curves {
            spline.get_or_insert(curve.expr.text());
            formulas.insert(curve.coordinate.text().to_owned());
            curve.numbers(&mut |formula| {
                formulas.insert(formula.to_owned());
                0.0
            });
        }
        let world = ByAddress(Arc::clone(world));
        self.0.request(context, Request { world, block, formulas: formulas.clone(), spline: spline?.into() }, read);
        let (answered, values) = self.0.finished.as_ref()?;
        formulas.is_subset(&answered.formulas).then(|| values.clone())
    }
}

/// Ignores cancellation: a flying camera makes a new request in every frame, and none would ever finish.
fn read(Request { world, block, formulas, spline }: Request, _: &AtomicBool) -> Option<Values> {
    let mut recipe = world.recipe.clone();
    let heights = recipe.add_formula(&spline).ok().and_then(|node| HeightScale::of(&recipe, node, block));
    let sample = |formula: String| {
        let node = recipe.add_formula(&formula).ok()?;
        Some((formula, recipe.graph.sample(node, block)))
    };
    Some(Values { values: formulas.into_iter().filter_map(sample).collect(), heights })
}
