//! Voxel terrain from density functions: tune a world in the Farlands explorer, then generate it in your game.
//!
//! Depend on the crate with `default-features = false`, which leaves out the program and Bevy. A [`Terrain`] is all
//! that most games need:
//!
//! ```
//! let terrain = farlands::Terrain::open("highlands")?; // A preset's name, or the path of a recipe or a screenshot.
//!
//! let y = terrain.height(100, -40).ok_or("nothing to stand on")?;
//! let block = terrain.block(100, y, -40);
//! println!("{} at y = {y}", terrain.recipe().palette[block].name);
//!
//! let mesh = terrain.mesh(100, -40, 0).ok_or("beyond the world")?;
//! let farlands::Triangles { positions, normals, colours, indices } = mesh.solid;
//! # assert!(!indices.is_empty() && positions.len() == normals.len() && positions.len() == colours.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! x is east, y is up and z is south. A block depends only on the recipe and its position: not on the order of calls,
//! the number of threads or the CPU.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `bevy` | The module `plugin`, which streams and draws terrain in a Bevy game |
//! | `cli` | The `farlands` program, without the commands that draw |
//! | `app` (default) | Both of those, the explorer and the commands that draw |
//!
//! # Going further
//!
//! | Module | For |
//! |---|---|
//! | [`recipe`] | Changing a recipe's seed or parameters before use, and the names and colours of blocks |
//! | [`noise`] | One noise on its own, as the explorer's "Copy as code" writes it |
//! | [`export`] | Maps, layers and models of an area, and folders for game engines |
//! | [`inspect`] | Slices, the values at one block, ray casts and the cost of functions |
//! | [`picture`] | Reading the recipe and the camera in a screenshot |
//! | [`terrain`], [`mesh`] | Tiles with no cache, and 8-byte quads with occlusion for a shader of your own |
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

// docs/architecture.md says what each module does, and in which order they may import from each other.
#[cfg(feature = "bevy")]
mod address;
#[cfg(feature = "app")]
mod app;
#[cfg(any(feature = "bevy", feature = "cli", test))]
mod bug;
mod cache;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "app")]
mod compare;
mod datapack;
pub mod density;
#[cfg(feature = "app")]
mod edit;
pub mod export;
mod files;
#[cfg(feature = "app")]
mod film;
mod formula;
pub mod inspect;
mod lanes;
mod library;
mod lod;
pub mod mesh;
mod models;
pub mod noise;
pub mod picture;
#[cfg(feature = "bevy")]
pub mod plugin;
pub mod recipe;
mod suggest;
pub mod terrain;
#[cfg(test)]
mod tests;
#[cfg(feature = "app")]
mod walk;

#[cfg(feature = "bevy")]
pub use bug::Bug;
pub use library::{FunctionError, Mesh, Terrain, Triangles};

// Fixtures that are shared with `tests/` name the crate as a user does.
#[cfg(test)]
extern crate self as farlands;

/// Runs the examples in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

#[cfg(all(doctest, feature = "bevy"))]
#[doc = include_str!("../docs/plugin.md")]
struct PluginManual;
