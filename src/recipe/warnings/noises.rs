//! Lints of `[noises]`: keys that others cancel, and noises that the grid of blocks cannot resolve (aliasing).

use std::collections::{HashMap, HashSet};

use super::lint::{Lint, present_fields};
use crate::density::NodeId;
use crate::noise::{Noise, NoiseKind, Octaves};
use crate::recipe::model::{NamedNoise, SurfaceRule};
use crate::recipe::toml::field::Field;

/// Scattered points, in steps of the grid that a noise is sampled on.
const POINTS: [[f64; 3]; 6] =
    [[0., 1., 0.], [3., 5., -7.], [-11., 2., 13.], [37., 9., 22.], [-64., 7., -45.], [101., 4., 211.]];
/// The most calls of one noise that are looked at.
const MOST_CALLS: usize = 4;
/// The most noises that are sampled.
const MOST_SAMPLED: usize = 64;
/// A wavelength of more blocks than this makes no difference that can be seen within any horizon.
const LONGEST_VISIBLE: f64 = 1e6;

pub(super) fn check(lint: &Lint) {
    let calls = Calls::in_world(lint);
    let mut sampled = 0;
    for table in lint.root.entries_of("noises").iter().filter(|table| lint.wants(table)) {
        let Some(noise) = lint.recipe.noises.iter().find(|noise| noise.name == table.name) else { continue };
        cancelled_keys(lint, table, noise);
        let Some(nodes) = calls.by_noise.get(&*noise.noise).filter(|_| noise.pack_id.is_none()) else { continue };
        unused_offset(lint, table, noise, nodes);
        // A hash is meant to differ at every block.
        let is_hash = matches!(&noise.octaves, Octaves::Fractal(settings) if settings.kind == NoiseKind::Hash);
        if !is_hash && noise.noise.work() > 0.0 && sampled < MOST_SAMPLED {
            sampled += 1;
            scale(lint, table, noise, nodes, &calls);
        }
    }
}

/// The nodes at which the world samples its noises.
struct Calls<'a> {
    by_noise: HashMap<&'a Noise, Vec<NodeId>>,
    /// The nodes that are evaluated at every block or column, not only at the corners of cells.
    at_blocks: HashSet<NodeId>,
}

impl<'a> Calls<'a> {
    fn in_world(lint: &Lint<'a>) -> Self {
        let (recipe, graph) = (lint.recipe, &lint.recipe.graph);
        let of_columns: Vec<_> =
            recipe.surface.iter().flat_map(SurfaceRule::limits).chain([recipe.biome, recipe.features.forest]).collect();
        let mut at_blocks = HashSet::from_iter(graph.dependencies(&of_columns, true));
        at_blocks.extend(graph.dependencies(&[recipe.density], false));
        let mut by_noise: HashMap<_, Vec<_>> = HashMap::new();
        for node in graph.dependencies(&[&of_columns[..], &[recipe.density]].concat(), true) {
            if let Some((noise, _)) = graph.as_noise(node) {
                by_noise.entry(noise).or_default().push(node);
            }
        }
        Self { by_noise, at_blocks }
    }
}

fn cancelled_keys(lint: &Lint, table: &Field, noise: &NamedNoise) {
    let settings = match &noise.octaves {
        Octaves::Fractal(settings) => settings,
        Octaves::Normal { settings, .. } => {
            // A pack's noise may be switched off in this way.
            let is_silent = noise.pack_id.is_none() && settings.amplitudes.iter().all(|&amplitude| amplitude == 0.0);
            if let Some(field) = table.get("amplitudes").filter(|_| is_silent) {
                lint.no_effect(&field, "with no amplitude other than 0, the noise is 0 everywhere; try [1, 1]");
            }
            return;
        }
    };
    if settings.octaves == 1 {
        for field in present_fields(table, &["persistence", "lacunarity"]) {
            let message = format!("`{}` has no effect on a noise of one octave; raise `octaves`", field.name);
            match table.get("octaves") {
                Some(_) => lint.inactive(&field, message),
                None => lint.no_effect(&field, message),
            }
        }
    } else if settings.persistence == 0.0 {
        for field in present_fields(table, &["octaves", "lacunarity"]) {
            lint.inactive(&field, "with a `persistence` of 0, only the first octave counts");
        }
    }
    if let Some(field) = table.get("seed_name").filter(|_| noise.has_own_seed) {
        lint.no_effect(&field, "`seed` is used as it is, so no seed is derived from this name");
    }
}

fn unused_offset(lint: &Lint, table: &Field, noise: &NamedNoise, nodes: &[NodeId]) {
    let is_2d = |node: &NodeId| lint.recipe.graph.as_noise(*node).is_some_and(|(_, arguments)| arguments.len() == 2);
    let [x, y, z] = noise.styling.offset;
    if let Some(field) = table.get("offset").filter(|_| y != 0.0 && x == 0.0 && z == 0.0 && nodes.iter().all(is_2d)) {
        lint.no_effect(&field, format!("`{}(x, z)` has no y to move; an offset is [x, y, z]", noise.name));
    }
}

/// Formulas may scale a noise's arguments, so this goes by the values that its calls really get and give.
fn scale(lint: &Lint, table: &Field, noise: &NamedNoise, nodes: &[NodeId], calls: &Calls) {
    let (graph, cell) = (&lint.recipe.graph, lint.recipe.cell);
    let Some(field) = table.get("wavelength").or(table.get("first_octave")) else { return };
    // The reference evaluator is about a thousand times slower for each point than the batched one.
    if nodes.len() > MOST_CALLS || !lint.can_afford(nodes, 1000 * POINTS.len(), 1) {
        return;
    }
    let wavelength = noise.noise.wavelength();
    let is_in_cells = nodes.iter().all(|node| !calls.at_blocks.contains(node));
    let steps = if is_in_cells { [cell.width, cell.height, cell.width].map(f64::from) } else { [1.0; 3] };
    let points = POINTS.map(|point| [0, 1, 2].map(|axis| point[axis] * steps[axis]));

    // The median distance that a call's first argument moves in one block.
    let speed = |node: NodeId| {
        let Some((_, &[first, ..])) = graph.as_noise(node) else { return 0.0 };
        let step = |[x, y, z]: [f64; 3]| (graph.sample(first, [x + 1.0, y, z]) - graph.sample(first, [x, y, z])).abs();
        let mut speeds = points.map(step);
        speeds.sort_by(f64::total_cmp);
        speeds[speeds.len() / 2]
    };
    let varies_by = |node: NodeId, points: [[f64; 3]; POINTS.len()], least: f64| {
        let values = points.map(|point| graph.sample(node, point));
        values.iter().any(|value| (value - values[0]).abs() >= least)
    };
    let advice = match noise.octaves {
        Octaves::Normal { .. } => "`first_octave` is usually negative: -8 gives a wavelength of 256".into(),
        _ if wavelength < 1.0 => format!("If this is a frequency, write `wavelength = {}`", (1.0 / wavelength).round()),
        _ if wavelength <= cell.width.into() => "A wavelength is in blocks: try 64".into(),
        _ => "Its wavelength sets its scale, so give it x and z unscaled".into(),
    };
    let far_apart = POINTS.map(|point| point.map(|blocks| 101.0 * blocks));
    let speeds: Vec<_> = nodes.iter().map(|&node| speed(node)).collect();
    let slowest = speeds.iter().copied().fold(f64::INFINITY, f64::min);
    let fastest = speeds.iter().copied().fold(0.0, f64::max);
    // An argument that moves in steps, as `floor(x / 500)` does, has no speed to judge by.
    let is_vast = fastest > 0.0 && fastest * LONGEST_VISIBLE < wavelength;

    let cause = if slowest * steps[0] >= wavelength && !nodes.iter().any(|&node| varies_by(node, points, 1e-6)) {
        let places = if is_in_cells { "every corner of a cell" } else { "every block" };
        format!("has the same value at {places}, since those all lie on its own lattice. {advice}")
    } else if slowest >= wavelength {
        format!("is no wider than a block, so it gives only speckle. {advice}")
    } else if slowest * steps[0] >= 2.0 * wavelength {
        format!("is finer than the cells of `interpolated`, which are {} blocks wide. Use a smaller `cell`", cell.width)
    } else if is_vast && !nodes.iter().any(|&node| varies_by(node, far_apart, 0.01)) {
        "is so wide that it hardly changes from one horizon to the other. Try a wavelength of 256, with plain x and z"
            .into()
    } else {
        return;
    };
    lint.no_effect(&field, format!("the noise `{}` {cause}", noise.name));
}
