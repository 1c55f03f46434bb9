//! The generation passes that any world may have. `pipeline` puts them in order.
//!
//! To add a pass:
//!
//! 1. Write a file here with a `PassInfo` and a type that implements `Pass`, and declare it below. `sea.rs` is a short
//!    example.
//! 2. Put it in `PASSES` in `pipeline.rs`. The tests there name the passes of each stage, and need a world in which
//!    each pass changes something.
//! 3. If it reads a new field of the recipe, hash that in `Recipe::terrain_digest`. Otherwise an edit to the field
//!    keeps the old tiles.
//! 4. Add it to the table of passes in docs/architecture.md.
//!
//! A pass changes `Workspace::tile`, whose layout `voxel/mask.rs` explains. Heights there are layers: y − `min_y`.
//!
//! - **To change what blocks are made of,** call `Tile::replace_stone` for one block, or `Materials::bits_of` and
//!   `Materials::set_bits` for 32 layers of a column. Declare `Data::Soil`, or `Data::Ores` if it cannot be seen from
//!   outside. Look the block up once, in `compile`, with `recipe.palette.find("snow")`. A palette has only the built-in
//!   blocks and those that the recipe's readers added.
//! - **To add or remove blocks,** change `Tile::solid`, apron included, or the mesher will see a wall between tiles.
//!   Features are placed by sampling the density, so they do not notice such a change.

pub(super) mod bands;
pub(super) mod biomes;
pub(super) mod cave_fill;
pub(super) mod features;
pub(super) mod fluids;
pub(super) mod ores;
pub(super) mod scatter;
pub(super) mod sea;
pub(super) mod shape;
pub(super) mod surface;
pub(super) mod tints;
pub(super) mod trees;
