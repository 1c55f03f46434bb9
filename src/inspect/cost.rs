//! A profiler: times each node of the density graph, and adds the times up for each named function.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::names::used_functions;
use crate::density::NodeId;
use crate::export::{ExportError, Job};
use crate::recipe::Recipe;
use crate::terrain::{CHUNK_WIDTH, Generator, Stage, TILE_WIDTH, TileKey, World};

/// Each tile is generated this many times and the shortest times count, which leaves out interruptions.
const ROUNDS: usize = 3;
/// The tiles lie up to this many blocks from the origin, so that they hold every kind of land.
const RADIUS: i64 = 8192;

/// The time of generating tiles at full detail on one thread, without meshing them. Shares are from 0 to 1.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The time for one chunk, which the shares are of.
    pub per_chunk: Duration,
    /// Sorted by their own share, the largest first.
    pub functions: Vec<FunctionCost>,
    /// The share of formulas that have no name, such as those of surface rules.
    pub unnamed: f64,
    /// The share that is not spent on formulas: bounds, blending, fluids, soil and features.
    pub rest: f64,
}

/// One function's share of generation time.
#[derive(Clone, Debug)]
pub struct FunctionCost {
    /// All the names that it has, the longest first.
    pub names: Vec<String>,
    /// Its own arithmetic and noises. What several functions spell out alike is computed once, and split
    /// evenly among them.
    pub own: f64,
    /// Including everything that it calls, even where other functions call that too.
    pub total: f64,
}

impl Cost {
    /// Enough tiles for shares that are steady to a point or two.
    pub const TILES: u32 = 24;

    /// Generates `tiles` scattered tiles on the calling thread, and times the work for each node.
    pub fn measure(recipe: &Recipe, tiles: u32, job: Job) -> Result<Self, ExportError> {
        let mut random = fastrand::Rng::with_seed(0);
        let mut scattered = || TileKey::containing([random.i64(-RADIUS..RADIUS), random.i64(-RADIUS..RADIUS)], 0);
        let keys: Vec<_> = (0..tiles).map(|_| scattered()).collect();

        // The profiler slows generation, so whole tiles are timed without it.
        let mut tile_times = vec![Duration::MAX; keys.len()];
        generate_in_rounds(recipe.clone(), &keys, job, 0.0, |tile, time| {
            tile_times[tile] = time.min(tile_times[tile]);
        })?;

        let mut profiled = recipe.clone();
        let profiler = profiled.graph.attach_profiler();
        let mut shares: BTreeMap<NodeId, f64> = BTreeMap::new();
        let mut shortest_of_node: HashMap<NodeId, Duration> = HashMap::new();
        let mut rounds_done = 0;
        generate_in_rounds(profiled, &keys, job, 0.5, |tile, _| {
            for (node, time) in profiler.take() {
                shortest_of_node.entry(node).and_modify(|least| *least = time.min(*least)).or_insert(time);
            }
            rounds_done += 1;
            if rounds_done % ROUNDS == 0 {
                tile_times[tile] = tile_times[tile].max(shortest_of_node.values().sum());
                for (node, time) in shortest_of_node.drain() {
                    *shares.entry(node).or_default() += time.as_secs_f64();
                }
            }
        })?;

        let whole: Duration = tile_times.iter().sum();
        for share in shares.values_mut() {
            *share /= whole.as_secs_f64();
        }
        let functions = share_out(recipe, &shares);
        let named: f64 = functions.iter().map(|function| function.own).sum();
        let all: f64 = shares.values().sum();
        let per_chunk = whole / (tiles.max(1) * (TILE_WIDTH / CHUNK_WIDTH).pow(2) as u32);
        Ok(Self { per_chunk, functions, unnamed: (all - named).max(0.0), rest: (1.0 - all).max(0.0) })
    }
}

/// Generates each tile [`ROUNDS`] times in a row, and tells `record` its index and its time after each. That is half of
/// the job, from the share `start`. The compiled world is dropped on return, so that only one is in memory at a time.
fn generate_in_rounds(
    recipe: Recipe,
    keys: &[TileKey],
    job: Job,
    start: f32,
    mut record: impl FnMut(usize, Duration),
) -> Result<(), ExportError> {
    let world = World::new(recipe);
    let mut generator = Generator::default();
    for (index, &key) in keys.iter().enumerate() {
        for _ in 0..ROUNDS {
            if job.cancel.load(Relaxed) {
                return Err(ExportError::Cancelled);
            }
            let clock = Instant::now();
            generator.generate(&world, key, Stage::Full);
            record(index, clock.elapsed());
        }
        (job.progress)(start + 0.5 * (index + 1) as f32 / keys.len() as f32);
    }
    Ok(())
}

/// Adds up the shares of nodes for each named function.
fn share_out(recipe: &Recipe, shares: &BTreeMap<NodeId, f64>) -> Vec<FunctionCost> {
    let mut names: BTreeMap<NodeId, Vec<String>> = BTreeMap::new();
    for (name, node) in used_functions(recipe) {
        names.entry(node).or_default().push(name.into());
    }
    let roots: Vec<NodeId> = names.keys().copied().collect();
    let own_parts = |root: NodeId| recipe.graph.parts(root, |node| roots.binary_search(&node).is_ok());
    let mut owners: HashMap<NodeId, f64> = HashMap::new();
    for node in roots.iter().flat_map(|&root| own_parts(root)) {
        *owners.entry(node).or_default() += 1.0;
    }

    let share = |node: &NodeId| shares.get(node).copied().unwrap_or(0.0);
    let mut functions = Vec::new();
    for ((root, mut names), total) in names.into_iter().zip(recipe.graph.reachable_weights(&roots, shares)) {
        names.sort_by_key(|name| std::cmp::Reverse(name.len()));
        let own = own_parts(root).iter().map(|node| share(node) / owners[node]).sum();
        functions.push(FunctionCost { names, own, total });
    }
    functions.sort_by(|a, b| b.own.total_cmp(&a.own));
    functions
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::Document;

    #[test]
    fn shared_work_is_split_and_totals_count_it_once() {
        let text = "[functions]\nleft = 'abs(x) + 1'\nright = 'abs(x) + 2'\ndensity = 'left * right'\nsame = 'density'";
        let mut recipe = Document::new("test", text).check().unwrap();
        let shares = [("abs(x)", 0.5), ("left", 0.125), ("density", 0.0625)];
        let shares = shares.map(|(formula, share)| (recipe.add_formula(formula).unwrap(), share)).into();
        let found = share_out(&recipe, &shares);
        let found: Vec<_> = found.iter().map(|cost| (cost.names.join(" "), cost.own, cost.total)).collect();
        let expected = [("left", 0.375, 0.625), ("right", 0.25, 0.5), ("density same", 0.0625, 0.6875)];
        assert_eq!(found, expected.map(|(name, own, total)| (name.to_owned(), own, total)));
    }

    #[test]
    fn totals_equal_a_walk_from_each_function() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut text = "[functions]\nf0 = 'x'\ndensity = 'f199'\n".to_owned();
        for index in 1..200 {
            text += &format!("f{index} = 'abs(f{}) + {index} * f{}'\n", random.usize(..index), random.usize(..index));
        }
        let recipe = Document::new("test", &text).check().unwrap();
        let walk = |name: &str| recipe.graph.parts(recipe.function(name).unwrap(), |_| false);
        let nodes = (0..200).flat_map(|index| walk(&format!("f{index}")));
        let shares: BTreeMap<_, _> = nodes.map(|node| (node, f64::from(random.u8(..)))).collect();
        let functions = share_out(&recipe, &shares);
        assert!(functions.len() > 190);
        for cost in functions {
            assert_eq!(cost.total, walk(&cost.names[0]).iter().map(|node| shares[node]).sum::<f64>());
        }
    }
}
