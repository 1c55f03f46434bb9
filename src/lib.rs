//! Voxel terrain from density functions: tune a world in the Farlands explorer, then generate it in your game.
//!
//! Depend on the crate with `default-features = false`, which leaves out the explorer and Bevy. A [`Terrain`] is all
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
//! # Going further
//!
//! | Module | For |
//! |---|---|
//! | [`recipe`] | Changing a recipe's seed or parameters before use, and the names and colours of blocks |
//! | [`noise`] | One noise on its own, as the explorer's "Copy as code" writes it |
//! | [`export`] | Heightmaps and models of an area |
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

// What is hidden is public only for the program and its tests. A plain `doc(hidden)` would excuse them from
// `missing_docs`.
#[cfg(feature = "app")]
mod app;
#[cfg_attr(doc, doc(hidden))]
pub mod bug;
#[cfg_attr(doc, doc(hidden))]
pub mod cli;
#[cfg_attr(doc, doc(hidden))]
pub mod compare;
#[cfg_attr(doc, doc(hidden))]
pub mod datapack;
#[cfg_attr(doc, doc(hidden))]
pub mod density;
#[cfg_attr(doc, doc(hidden))]
pub mod edit;
pub mod export;
mod files;
#[cfg_attr(doc, doc(hidden))]
pub mod formula;
#[cfg_attr(doc, doc(hidden))]
pub mod inspect;
#[cfg_attr(doc, doc(hidden))]
pub mod lanes;
mod library;
#[cfg_attr(doc, doc(hidden))]
pub mod lod;
pub mod mesh;
pub mod noise;
#[cfg_attr(doc, doc(hidden))]
pub mod picture;
#[cfg(feature = "bevy")]
pub mod plugin;
pub mod recipe;
mod suggest;
pub mod terrain;

pub use library::{Mesh, Terrain, Triangles};

/// Runs the examples in the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
