//! Looks inside a world: [`Slice`]s through its functions and blocks, a [`Probe`] of one block, a [`Ray`] through its
//! tiles, and the [`Cost`] of each function.
//!
//! ```
//! use farlands::export::{Job, map::{Field, Layer, Markers, View}};
//! use farlands::{inspect::Slice, recipe::Document, terrain::World};
//!
//! let world = World::new(Document::open("highlands")?.check()?);
//! let field = Field::on(world.recipe(), world.recipe().density, "z=0".parse()?, Markers::Applied);
//! // Rows run downwards, so the top left corner is at x = 0 and y = 256.
//! let view = View::new([0.0, -256.0], 2.0, [128, 128])?;
//! let values = Slice::draw(&world, &Layer::Function(field), view, Job::new(2))?.statistics.values;
//! assert!(values.lowest < 0.0 && values.highest > 0.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod biome_shares;
mod cost;
mod explanation;
mod legend;
mod names;
mod numbers;
#[cfg(feature = "app")]
mod picking;
mod probe;
mod ray;
mod slice;
mod statistics;

pub use biome_shares::{BiomeShare, ShareChange};
pub use cost::{Cost, FunctionCost};
pub use explanation::{Explanation, Outcome, Term};
#[cfg(feature = "cli")]
pub(crate) use names::function_or_formula;
pub use names::used_functions;
#[cfg(feature = "cli")]
pub(crate) use numbers::brief;
#[cfg(feature = "app")]
pub(crate) use numbers::ticks;
pub use probe::{PlacingRule, Probe, Sampled};
#[cfg(feature = "app")]
pub(crate) use ray::Hit;
pub use ray::{Crossing, Ray, RayHit};
pub use slice::Slice;
pub use statistics::{Share, Statistics, Values};
