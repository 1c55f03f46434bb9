//! Lints of `[noises]`: keys that others cancel, and noises that the grid of blocks cannot resolve (aliasing).

use std::collections::{HashMap, HashSet};

use crate::density::{Graph, NodeId};
use crate::noise::{FastOptions, Noise, NoiseSource, RotationType3D, WarpFractal};
use crate::recipe::model::NamedNoise;
use crate::recipe::toml::field::Field;
use crate::recipe::warnings::lint::{Lint, REFERENCE_SLOWDOWN, present_fields};

/// Scattered points, in steps of the grid that a noise is sampled on.
const POINTS: [[f64; 3]; 6] =
    [[0., 1., 0.], [3., 5., -7.], [-11., 2., 13.], [37., 9., 22.], [-64., 7., -45.], [101., 4., 211.]];
/// The most calls of one noise that are looked at.
const MAX_CALLS: usize = 4;
/// The most noises that are sampled.
const MAX_SAMPLED: usize = 64;
/// A wavelength of more blocks than this makes no difference that can be seen within any view distance.
const LONGEST_VISIBLE: f64 = 1e6;

pub(super) fn check(lint: &Lint) {
    let calls = Calls::in_world(lint);
    let mut sampled = 0;
    for table in lint.root.entries_of("noises").iter().filter(|table| lint.wants(table)) {
        let Some(noise) = lint.recipe.noises.iter().find(|noise| noise.name == table.name) else { continue };
        check_cancelled_keys(lint, table, noise);
        let Some(nodes) = calls.by_noise.get(&*noise.noise).filter(|_| noise.pack_id.is_none()) else { continue };
        check_keys_of_y(lint, table, noise, nodes);
        let is_white = matches!(&noise.source, NoiseSource::Fractal { settings, .. } if settings.kind.is_white());
        if !is_white && noise.noise.cost() > 0.0 && sampled < MAX_SAMPLED {
            sampled += 1;
            check_scale(lint, table, noise, nodes, &calls);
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
        let recipe = lint.recipe;
        let graph = &recipe.graph;
        let of_columns = recipe.column_functions();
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

fn check_cancelled_keys(lint: &Lint, table: &Field, noise: &NamedNoise) {
    let (settings, options) = match &noise.source {
        NoiseSource::Fractal { settings, options } => (settings, options),
        NoiseSource::Image(_) => return,
        NoiseSource::Normal { settings, .. } => {
            // A pack's noise may be switched off in this way.
            let is_silent = noise.pack_id.is_none() && settings.amplitudes.iter().all(|&amplitude| amplitude == 0.0);
            if let Some(field) = table.get("amplitudes").filter(|_| is_silent) {
                lint.no_effect(&field, "with no amplitude other than 0, the noise is 0 everywhere; try [1, 1]");
            }
            return;
        }
    };
    if settings.octaves == 1 {
        let keys = ["persistence", "lacunarity", "weighted_strength"];
        report_cancelled(lint, table, &keys, "octaves", "on a noise of one octave; raise `octaves`");
    } else if settings.persistence == 0.0 {
        for field in present_fields(table, &["octaves", "lacunarity", "weighted_strength"]) {
            lint.inactive(&field, "with a `persistence` of 0, only the first octave counts");
        }
    }
    if let Some(field) = table.get("seed_name").filter(|_| noise.has_own_seed) {
        lint.no_effect(&field, "`seed` is used as it is, so no seed is derived from this name");
    }
    check_fast_options(lint, table, &options.fast);
}

fn check_fast_options(lint: &Lint, table: &Field, options: &FastOptions) {
    if options.ping_pong_strength.is_none() {
        report_cancelled(lint, table, &["ping_pong_strength"], "style", "without `style = \"ping-pong\"`");
    }
    let Some((warp, table)) = options.warp.zip(table.get("warp")) else { return };
    if warp.amplitude == 0.0 {
        for field in table.entries().iter().filter(|field| field.name != "amplitude") {
            lint.inactive(field, "with an `amplitude` of 0, the warp moves nothing");
        }
    } else if warp.fractal == WarpFractal::None {
        let keys = ["octaves", "persistence", "lacunarity"];
        report_cancelled(lint, &table, &keys, "fractal", "without a `fractal`, such as \"progressive\"");
    } else if warp.octaves == 1 {
        report_cancelled(lint, &table, &["persistence", "lacunarity"], "octaves", "on a warp of one octave");
    }
}

/// Warns that `keys` have no effect, for the reason `why`. If the recipe writes the `switch` that cancels them, they are
/// only inactive.
fn report_cancelled(lint: &Lint, table: &Field, keys: &[&str], switch: &str, why: &str) {
    for field in present_fields(table, keys) {
        let message = format!("`{}` has no effect {why}", field.name);
        match table.get(switch) {
            Some(_) => lint.inactive(&field, message),
            None => lint.no_effect(&field, message),
        }
    }
}

/// Warns of keys that act only on 3D samples, in a noise that has none.
fn check_keys_of_y(lint: &Lint, table: &Field, noise: &NamedNoise, nodes: &[NodeId]) {
    let is_2d = |node: &NodeId| lint.recipe.graph.as_noise(*node).is_some_and(|(_, arguments)| arguments.len() == 2);
    if !nodes.iter().all(is_2d) {
        return;
    }
    let name = &noise.name;
    let [x, y, z] = noise.styling.offset;
    if let Some(field) = table.get("offset").filter(|_| y != 0.0 && x == 0.0 && z == 0.0) {
        lint.no_effect(&field, format!("`{name}(x, z)` has no y to move; an offset is [x, y, z]"));
    }
    let NoiseSource::Fractal { options, .. } = &noise.source else { return };
    if let Some(field) = table.get("wavelength").filter(|_| options.wavelengths.is_some_and(|[x, _, z]| x == z)) {
        lint.no_effect(&field, format!("`{name}(x, z)` has no y to stretch; wavelengths are [x, y, z]"));
    }
    let rotations = [
        (table.get("rotation"), Some(options.fast.rotation)),
        (table.get_path(&["warp", "rotation"]), options.fast.warp.map(|warp| warp.rotation)),
    ];
    for (field, rotation) in rotations {
        if let Some(field) = field.filter(|_| rotation != Some(RotationType3D::None)) {
            lint.no_effect(&field, format!("`rotation` turns only 3D samples, and `{name}(x, z)` is 2D"));
        }
    }
}

/// Warns of a noise that is too fine or too wide to be seen.
///
/// Formulas may scale a noise's arguments, so this goes by the values that its calls really get and give.
fn check_scale(lint: &Lint, table: &Field, noise: &NamedNoise, nodes: &[NodeId], calls: &Calls) {
    let graph = &lint.recipe.graph;
    let cell = lint.recipe.cell;
    let Some(field) = table.get("wavelength").or(table.get("first_octave")) else { return };
    if nodes.len() > MAX_CALLS || !lint.can_afford(nodes, REFERENCE_SLOWDOWN * POINTS.len(), 1) {
        return;
    }
    // The calls are judged by how they move along x.
    let stretch = match &noise.source {
        NoiseSource::Fractal { settings, options } => {
            options.wavelengths.map_or(1.0, |[x, ..]| x / settings.wavelength)
        }
        NoiseSource::Normal { .. } | NoiseSource::Image(_) => 1.0,
    };
    let wavelength = stretch * noise.noise.wavelength();
    let is_in_cells = nodes.iter().all(|node| !calls.at_blocks.contains(node));
    let steps = if is_in_cells { [cell.width, cell.height, cell.width].map(f64::from) } else { [1.0; 3] };
    let points = POINTS.map(|point| [0, 1, 2].map(|axis| point[axis] * steps[axis]));

    let advice = match noise.source {
        NoiseSource::Normal { .. } => "`first_octave` is usually negative: -8 gives a wavelength of 256".into(),
        _ if wavelength < 1.0 => format!("If this is a frequency, write `wavelength = {}`", (1.0 / wavelength).round()),
        _ if wavelength <= cell.width.into() => "A wavelength is in blocks: try 64".into(),
        _ => "Its wavelength sets its scale, so give it x and z unscaled".into(),
    };
    let far_apart = POINTS.map(|point| point.map(|blocks| 101.0 * blocks));
    let speeds: Vec<_> = nodes.iter().map(|&node| argument_speed(graph, node, points)).collect();
    let slowest = speeds.iter().copied().fold(f64::INFINITY, f64::min);
    let fastest = speeds.iter().copied().fold(0.0, f64::max);
    // An argument that moves in steps, as `floor(x / 500)` does, has no speed to judge by.
    let is_too_wide = fastest > 0.0 && fastest * LONGEST_VISIBLE < wavelength;

    let cause = if slowest * steps[0] >= wavelength && !nodes.iter().any(|&node| varies_by(graph, node, points, 1e-6)) {
        let places = if is_in_cells { "every corner of a cell" } else { "every block" };
        format!("has the same value at {places}, since those all lie on its own lattice. {advice}")
    } else if slowest >= wavelength {
        format!("is no wider than a block, so it gives only speckle. {advice}")
    } else if slowest * steps[0] >= 2.0 * wavelength {
        format!("is finer than the cells of `interpolated`, which are {} blocks wide. Use a smaller `cell`", cell.width)
    } else if is_too_wide && !nodes.iter().any(|&node| varies_by(graph, node, far_apart, 0.01)) {
        "is so wide that it hardly changes from one horizon to the other. Try a wavelength of 256, with plain x and z"
            .into()
    } else {
        return;
    };
    lint.no_effect(&field, format!("the noise `{}` {cause}", noise.name));
}

/// How far the first argument of the noise call at `node` moves for one block of x: the median over `points`.
fn argument_speed(graph: &Graph, node: NodeId, points: [[f64; 3]; POINTS.len()]) -> f64 {
    let Some((_, &[first, ..])) = graph.as_noise(node) else { return 0.0 };
    let step = |[x, y, z]: [f64; 3]| (graph.sample(first, [x + 1.0, y, z]) - graph.sample(first, [x, y, z])).abs();
    let mut speeds = points.map(step);
    speeds.sort_by(f64::total_cmp);
    speeds[speeds.len() / 2]
}

/// Whether the value of `node` at any of `points` is at least `least` from its value at the first.
fn varies_by(graph: &Graph, node: NodeId, points: [[f64; 3]; POINTS.len()], least: f64) -> bool {
    let values = points.map(|point| graph.sample(node, point));
    values.iter().any(|value| (value - values[0]).abs() >= least)
}
