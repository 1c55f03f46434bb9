//! Voxel terrain from density functions.
//!
//! A [`recipe`] describes a world, [`terrain`] generates its blocks and [`mesh`] turns them into
//! quads. None of that needs Bevy: build without the default feature `app` to leave it out.
//!
//! ```
//! use farlands::mesh::Mesher;
//! use farlands::recipe::Document;
//! use farlands::terrain::{Generator, Stage, TileKey, World};
//!
//! let world = World::new(Document::open("highlands")?.check()?);
//! let mut generator = Generator::default();
//! let tile = generator.generate(&world, TileKey::containing([100, -40], 0), Stage::Full);
//! assert!(tile.ground_y([100, -40]).is_some());
//! assert!(!Mesher::default().mesh(tile).visible().is_empty());
//! # Ok::<(), farlands::recipe::RecipeError>(())
//! ```

#[cfg(feature = "app")]
mod app;
pub mod bug;
pub mod cli;
pub mod compare;
pub mod density;
pub mod edit;
pub mod export;
mod files;
pub mod horizon;
pub mod inspect;
pub mod lanes;
pub mod mesh;
pub mod minecraft;
pub mod noise;
pub mod picture;
pub mod recipe;
mod suggest;
pub mod terrain;
