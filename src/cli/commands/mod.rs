//! The commands, one in each file. To add one, give it a variant here and an example in `examples.rs`.

mod bench;
mod biomes;
mod check;
mod chunk;
#[cfg(feature = "app")]
mod compare;
mod completions;
mod cost;
mod customized;
#[cfg(feature = "app")]
pub mod explore;
mod export;
#[cfg(feature = "app")]
mod film;
mod find;
mod map;
mod pack;
mod presets;
mod sample;
#[cfg(feature = "app")]
mod shot;
mod show;
mod slice;
#[cfg(feature = "app")]
mod sweep;

use std::io::Write;

use clap::Subcommand;

pub use self::sample::protect_points;

#[derive(Subcommand)]
pub enum Command {
    /// Render one finished view, with no window
    #[cfg(feature = "app")]
    Shot(shot::Arguments),
    /// Render two worlds from one camera
    #[cfg(feature = "app")]
    Compare(compare::Arguments),
    /// Render a labelled sheet of worlds that differ in one or two settings
    #[cfg(feature = "app")]
    Sweep(sweep::Arguments),
    /// Render an orbit, a path or a setting in motion, as an animated PNG or as numbered frames
    #[cfg(feature = "app")]
    Film(film::Arguments),
    /// Draw an area from above
    Map(map::Arguments),
    /// Draw a function or the blocks on a plane
    Slice(slice::Arguments),
    /// Measure each function's share of generation time
    Cost(cost::Arguments),
    /// Write an area as numbers, a mesh, voxels or a list of objects, or for a game engine
    Export(export::Arguments),
    /// Write a world, or the changes to a pack's world, as a new Minecraft data pack
    Pack(pack::Arguments),
    /// Print a world as a recipe, or one function as a formula
    Show(show::Arguments),
    /// Print a function's value at some points
    Sample(sample::Arguments),
    /// Print the blocks of one chunk as JSON
    Chunk(chunk::Arguments),
    /// Print each biome's share of an area, and which can never occur
    Biomes(biomes::Arguments),
    /// Print the camera options that show the nearest biome, village, cave or other feature
    Find(find::Arguments),
    /// Report every fault in a world
    Check(check::Arguments),
    /// Print a world's settings as a Customized preset of Minecraft 1.8
    Customized(customized::Arguments),
    /// List the built-in worlds
    Presets(presets::Arguments),
    /// Measure speed
    #[command(subcommand)]
    Bench(bench::Scenario),
    /// Print a script with which a shell completes commands and options
    Completions(completions::Arguments),
}

impl Command {
    /// `program` describes the whole command line, for completions.
    pub fn run(&self, program: fn() -> clap::Command, output: &mut impl Write) -> anyhow::Result<()> {
        match self {
            #[cfg(feature = "app")]
            Self::Shot(arguments) => arguments.run(),
            #[cfg(feature = "app")]
            Self::Compare(arguments) => arguments.run(),
            #[cfg(feature = "app")]
            Self::Sweep(arguments) => arguments.run(),
            #[cfg(feature = "app")]
            Self::Film(arguments) => arguments.run(),
            Self::Map(arguments) => arguments.run(),
            Self::Slice(arguments) => arguments.run(output),
            Self::Cost(arguments) => arguments.run(output),
            Self::Export(arguments) => arguments.run(),
            Self::Pack(arguments) => arguments.run(output),
            Self::Show(arguments) => arguments.run(output),
            Self::Sample(arguments) => arguments.run(output),
            Self::Chunk(arguments) => arguments.run(output),
            Self::Biomes(arguments) => arguments.run(output),
            Self::Find(arguments) => arguments.run(output),
            Self::Check(arguments) => arguments.run(output),
            Self::Customized(arguments) => arguments.run(output),
            Self::Presets(arguments) => arguments.run(output),
            Self::Bench(scenario) => scenario.run(output),
            Self::Completions(arguments) => arguments.run(program(), output),
        }
    }
}
