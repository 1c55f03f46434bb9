//! Pictures of a world from above, with north at the top, and of any [`Plane`] through it.
//!
//! A [`Mapper`] draws any [`View`] of a [`Layer`]. No colour depends on what else is in view, so
//! pieces that are drawn apart fit together with no seam. [`save`] writes a whole map that way.
//!
//! ```
//! use farlands::export::map::{Layer, Mapper, View};
//! use farlands::{recipe::Document, terrain::World};
//!
//! let world = World::new(Document::open("highlands")?.check()?);
//! let view = View::new([-2048.0, 0.0], 8.0, [256, 256])?;
//! assert_eq!(Mapper::default().draw(&world, &Layer::Terrain, view).len(), 256 * 256);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod biomes;
mod colour;
mod drawing;
mod field;
mod grid;
mod heights;
mod mapper;
mod plane;
mod roof;
mod section;
mod shading;
mod view;

pub use biomes::Biomes;
pub use colour::{ColourScale, Rgb, is_finite};
pub use drawing::{Drawing, Reading};
pub use field::Field;
pub use grid::{Grid, GridFunction, Markers};
pub use mapper::{Layer, Mapper, save};
pub use plane::{ParsePlaneError, Plane};
pub use view::View;

pub use super::limits::{MAX_MAP_SCALE as MAX_SCALE, MAX_MAP_SIDE as MAX_SIDE};
