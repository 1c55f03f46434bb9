//! An endless river network that drains any height function.
//!
//! The network has three *tiers*, each on a grid four times finer than the last. The first drains to the sea. Each later
//! one sees the valleys of those before it, and drains to their rivers or to the sea. A far tile leaves out the tiers
//! that it cannot show, and the others stay as they are.
//!
//! | Step | Makes, for a square of one tier's grid |
//! |---|---|
//! | `nodes` | A point in each cell, with its height and the nearest river of an earlier tier |
//! | `drainage` | Each node's receiver, flow and water level |
//! | `reaches` | The course from each node to its receiver as straight *reaches*, and the lakes |
//!
//! `search` then finds the reaches near some columns, from which `valleys` shapes the ground and `channels` the water.
//!
//! Each step looks only a bounded distance around its square, so a square depends on its position alone. They are made
//! when they are first needed, and shared by all threads.

mod channels;
mod drainage;
mod nodes;
mod reaches;
mod search;
mod valleys;

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use fearless_simd::Level;
use glam::{DVec2, I64Vec2};

pub(crate) use self::channels::ChannelOutput;
use self::drainage::Drainage;
use self::nodes::Node;
use self::reaches::Patch;
use crate::cache::Cache;
use crate::density::{Axis, BinaryOp, Evaluator, Graph, Interpolation, NodeId, Op, Program};
use crate::lanes::{LANES, Lanes, confine};
use crate::noise::{Noise, NoiseKind, NoiseSettings, Points, Seed};

/// A level of water that fills nothing.
pub(crate) const DRY: f32 = -1e6;

/// The spacing of each tier's grid, relative to that of the last.
const TIER_SCALES: [f64; 3] = [16.0, 4.0, 1.0];
/// Nodes along the side of a *patch*, which fills one batch.
const PATCH_NODES: i64 = 11;
/// How many patches or blocks of each kind a tier keeps.
const CACHED_SQUARES: usize = 768;
/// A tier shows if its grid's spacing is at least this many samples.
const LEAST_SAMPLES: f64 = 4.0;
/// Scales the noises that make rivers meander, in cells of the finest grid.
const WARP_CELLS: f64 = 0.75;
/// Positions are clamped to this, so that cells fit an integer.
const FARTHEST_BLOCKS: f64 = 1e10;

/// What a recipe chooses of its rivers.
#[derive(Clone, Copy, Debug)]
pub struct RiverSettings {
    pub seed: Seed,
    pub sea_level: f32,
    /// Of the finest grid, in blocks.
    pub spacing: f64,
    /// From 0 for no rivers to 1 for a stream in every cell of the finest grid.
    pub amount: f64,
    /// Scales the channels.
    pub width: f32,
    /// The share of its height above its mouth by which a river has cut down.
    pub depth: f32,
    /// Scales the width of the valleys.
    pub valleys: f32,
    /// The share of the hollows along rivers that hold a lake.
    pub lakes: f64,
}

/// The rivers of one height function.
pub struct Rivers {
    settings: RiverSettings,
    digest: u64,
    /// The least flow of a stream, in km² drained.
    least_flow: f32,
    /// Displace x and z, so that straight reaches meander. The network lies in the displaced plane.
    warps: [Arc<Noise>; 2],
    tiers: [Tier; TIER_SCALES.len()],
}

struct Tier {
    /// From one node to the next, in blocks.
    spacing: f64,
    seed: Seed,
    /// The height, without the detail that is too fine for this tier.
    height: Arc<Program>,
    nodes: Cache<I64Vec2, Vec<Node>>,
    drainage: Cache<I64Vec2, Drainage>,
    patches: Cache<I64Vec2, Patch>,
}

impl Rivers {
    /// The rivers of `height`, which must not read y. An edit that leaves them unchanged keeps what has been worked out.
    pub fn shared(graph: &Graph, height: NodeId, settings: RiverSettings) -> Arc<Self> {
        static IN_USE: Mutex<Vec<Weak<Rivers>>> = Mutex::new(Vec::new());

        let RiverSettings { seed, sea_level, spacing, amount, width, depth, valleys, lakes } = settings;
        let numbers = [sea_level.into(), spacing, amount, width.into(), depth.into(), valleys.into(), lakes];
        let mut hasher = DefaultHasher::new();
        (graph.digest(height), seed, numbers.map(f64::to_bits)).hash(&mut hasher);
        let digest = hasher.finish();

        let mut in_use = IN_USE.lock().unwrap_or_else(PoisonError::into_inner);
        in_use.retain(|rivers| rivers.strong_count() > 0);
        if let Some(rivers) = in_use.iter().filter_map(Weak::upgrade).find(|rivers| rivers.digest == digest) {
            return rivers;
        }
        let rivers = Arc::new(Self::new(graph, height, settings, digest));
        in_use.push(Arc::downgrade(&rivers));
        rivers
    }

    fn new(graph: &Graph, height: NodeId, settings: RiverSettings, digest: u64) -> Self {
        let tier = |scale: f64| {
            let spacing = scale * settings.spacing;
            let stride = (spacing / f64::from(reaches::per_edge(scale) * 2)) as u32;
            Tier {
                spacing,
                seed: settings.seed.derive(&format!("rivers {scale}")),
                height: Arc::new(Program::compile(graph, &[height], Interpolation::PassThrough, stride.max(1))),
                nodes: Cache::new(CACHED_SQUARES),
                drainage: Cache::new(CACHED_SQUARES / 8),
                patches: Cache::new(CACHED_SQUARES),
            }
        };
        let warp = |name| {
            Noise::new(&NoiseSettings {
                kind: NoiseKind::Gradient,
                seed: settings.seed.derive(name),
                wavelength: 2.3 * settings.spacing,
                octaves: 3,
                persistence: 0.5,
                lacunarity: 2.1,
            })
        };
        let least_cells =
            if settings.amount > 0.0 { libm::exp2(10.0 * (1.0 - settings.amount)) } else { f64::INFINITY };
        Self {
            settings,
            digest,
            least_flow: least_cells as f32 * square_kilometres(settings.spacing),
            warps: ["meanders x", "meanders z"].map(warp).map(Arc::new),
            tiers: TIER_SCALES.map(tier),
        }
    }

    /// How many tiers show in samples that are `spacing` blocks apart.
    fn tiers_shown(&self, spacing: f64) -> usize {
        let shows = |tier: &&Tier| tier.spacing >= LEAST_SAMPLES * spacing && self.least_flow.is_finite();
        self.tiers.iter().take_while(shows).count()
    }

    /// The x and z in the network's plane of the block's column. They are the first inputs of its landforms.
    pub fn warped_position(&self, graph: &mut Graph) -> [NodeId; 2] {
        let at = [Axis::X, Axis::Z].map(|axis| graph.coordinate(axis));
        let reach = graph.constant(WARP_CELLS * self.settings.spacing);
        [0, 1].map(|axis| {
            let noise = graph.add(Op::Noise(Arc::clone(&self.warps[axis])), &at);
            let offset = graph.binary(BinaryOp::Mul, noise, reach);
            graph.binary(BinaryOp::Add, at[axis], offset)
        })
    }

    /// Nearly undoes [`Self::warped_position`].
    fn unwarped(&self, level: Level, [x, z]: &[Lanes<f64>; 2]) -> [Lanes<f64>; 2] {
        let points = Points { x: std::slice::from_ref(x), y: None, z: std::slice::from_ref(z), is_y_uniform: true };
        let reach = WARP_CELLS * self.settings.spacing;
        [(x, &self.warps[0]), (z, &self.warps[1])].map(|(blocks, warp)| {
            let mut values = [Lanes::default()];
            warp.fill(level, usize::MAX, &points, &mut values);
            Lanes::from_fn(|lane| blocks[lane] - reach * f64::from(values[0][lane]))
        })
    }

    /// The ground that `tier` sees at points of the network's plane: the height, with the valleys of earlier tiers.
    fn ground(&self, evaluator: &mut Evaluator, tier: usize, points: &[DVec2]) -> Vec<f32> {
        let mut ground = Vec::with_capacity(points.len());
        evaluator.load(&self.tiers[tier].height);
        for batch in points.chunks(LANES) {
            let at = [0, 1].map(|axis| Lanes::from_batch(batch, |point| point[axis]));
            let [x, z] = self.unwarped(evaluator.level(), &at);
            evaluator.run_flat(&x, &z);
            let heights = Lanes::from_fn(|lane| confine(evaluator.output(0, 0)[lane], 1e5));
            ground.extend_from_slice(&self.carve(evaluator.level(), tier, &at, heights)[..batch.len()]);
        }
        ground
    }
}

#[inline(always)]
fn confined(at: [&Lanes<f64>; 2]) -> [Lanes<f64>; 2] {
    [
        Lanes::from_fn(|lane| confine(at[0][lane], FARTHEST_BLOCKS)),
        Lanes::from_fn(|lane| confine(at[1][lane], FARTHEST_BLOCKS)),
    ]
}

/// The area of a square with this side in blocks.
fn square_kilometres(side: f64) -> f32 {
    (side * side / 1e6) as f32
}

/// The cells of a square grid from `first`, row by row along z.
fn square(first: I64Vec2, side: i64) -> impl Iterator<Item = I64Vec2> {
    (0..side).flat_map(move |x| (0..side).map(move |z| first + I64Vec2::new(x, z)))
}

impl PartialEq for Rivers {
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
    }
}

impl Eq for Rivers {}

impl Hash for Rivers {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.digest.hash(state);
    }
}

impl fmt::Debug for Rivers {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.settings.fmt(formatter)
    }
}
