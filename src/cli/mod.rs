//! The command line: one file for each command.

mod area;
mod bench;
#[cfg(feature = "app")]
mod camera;
mod check;
mod chunk;
#[cfg(feature = "app")]
mod compare;
mod cost;
mod customized;
#[cfg(feature = "app")]
mod explore;
mod export;
mod find;
mod map;
mod options;
mod pack;
mod presets;
mod progress;
mod sample;
#[cfg(feature = "app")]
mod shot;
mod show;
mod slice;
#[cfg(feature = "app")]
mod style;
#[cfg(feature = "app")]
mod sweep;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A voxel terrain workbench. With no command, it opens the explorer.
#[derive(Parser)]
#[command(name = "farlands", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[cfg(feature = "app")]
    #[command(flatten)]
    explorer: explore::Arguments,
}

#[derive(Subcommand)]
enum Command {
    /// Render one finished view, with no window
    #[cfg(feature = "app")]
    Shot(shot::Arguments),
    /// Render two worlds from one camera
    #[cfg(feature = "app")]
    Compare(compare::Arguments),
    /// Render a labelled sheet of worlds that differ in one or two settings
    #[cfg(feature = "app")]
    Sweep(sweep::Arguments),
    /// Draw an area from above
    Map(map::Arguments),
    /// Draw a function or the blocks on a plane
    Slice(slice::Arguments),
    /// Measure each function's share of generation time
    Cost(cost::Arguments),
    /// Write an area as a heightmap, a mesh or voxels
    Export(export::Arguments),
    /// Write a world, or the changes to a pack's world, as a new Minecraft data pack
    Pack(pack::Arguments),
    /// Print a world as a recipe, or one function as a formula
    Show(show::Arguments),
    /// Print a function's value at some points
    Sample(sample::Arguments),
    /// Print the blocks of one chunk as JSON
    Chunk(chunk::Arguments),
    /// Print the camera options that show the nearest village, cave or other feature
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
}

/// Moves the command's words before any options, so that options may stand on either side of them.
fn command_first(mut words: Vec<OsString>) -> Vec<OsString> {
    let (mut command, mut placed, mut next) = (Arguments::command(), 1, 1);
    while let Some(word) = words.get(next).and_then(|word| word.to_str()) {
        if let Some(subcommand) = command.find_subcommand(word) {
            command = subcommand.clone();
            words[placed..=next].rotate_right(1);
            placed += 1;
        } else if !word.starts_with("--") {
            break;
        } else if !word.contains('=')
            && !["--json", "--chunk-borders", "--smooth", "--no-smooth", "--help", "--version"].contains(&word)
        {
            next += 1;
        }
        next += 1;
    }
    words
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments =
        Arguments::parse_from(sample::protect_points(command_first(std::env::args_os().collect()).into_iter()));
    // Without this a command still works, and an interrupt at worst leaves a hidden draft behind.
    let _ = crate::files::discard_drafts_on_interrupt();
    let output = &mut io::stdout();
    let outcome = crate::bug::contain(|| match arguments.command {
        Some(Command::Map(arguments)) => arguments.run(),
        Some(Command::Slice(arguments)) => arguments.run(output),
        Some(Command::Cost(arguments)) => arguments.run(output),
        Some(Command::Export(arguments)) => arguments.run(),
        Some(Command::Pack(arguments)) => arguments.run(output),
        Some(Command::Show(arguments)) => arguments.run(output),
        Some(Command::Sample(arguments)) => arguments.run(output),
        Some(Command::Chunk(arguments)) => arguments.run(output),
        Some(Command::Find(arguments)) => arguments.run(output),
        Some(Command::Check(arguments)) => arguments.run(output),
        Some(Command::Customized(arguments)) => arguments.run(output),
        Some(Command::Presets(arguments)) => arguments.run(output),
        Some(Command::Bench(scenario)) => scenario.run(output),
        #[cfg(feature = "app")]
        Some(Command::Shot(arguments)) => arguments.run(),
        #[cfg(feature = "app")]
        Some(Command::Compare(arguments)) => arguments.run(),
        #[cfg(feature = "app")]
        Some(Command::Sweep(arguments)) => arguments.run(),
        #[cfg(feature = "app")]
        None => arguments.explorer.run(),
        #[cfg(not(feature = "app"))]
        None => Err(anyhow::anyhow!("this build has no explorer: it was made without the feature `app`")),
    });
    let Err(error) = outcome.unwrap_or_else(|bug| Err(bug.into())) else { return ExitCode::SUCCESS };
    if let Some(wrong_call) = error.downcast_ref::<clap::Error>() {
        wrong_call.exit();
    }
    // A reader such as `head` that has seen enough is no failure.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    // If standard error is closed too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}
