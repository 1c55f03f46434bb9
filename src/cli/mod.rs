//! The command line: one file for each command.

mod area;
mod bench;
#[cfg(feature = "app")]
mod camera;
mod check;
mod chunk;
#[cfg(feature = "app")]
mod compare;
mod completions;
mod conflicts;
mod cost;
mod customized;
mod examples;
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
mod values;

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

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
    /// Print a script with which a shell completes commands and options
    Completions(completions::Arguments),
}

/// Whether `option` is one that takes no value, in `command` or any command beneath it.
fn is_flag(command: &clap::Command, option: &str) -> bool {
    let mut flags = command.get_arguments().filter(|argument| !argument.get_action().takes_values());
    ["help", "version"].contains(&option)
        || flags.any(|flag| flag.get_long() == Some(option))
        || command.get_subcommands().any(|subcommand| is_flag(subcommand, option))
}

/// Moves the command's words before any options, so that options may stand on either side of them.
fn command_first(mut command: &clap::Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let (mut placed, mut next) = (1, 1);
    while let Some(word) = words.get(next).and_then(|word| word.to_str()) {
        if let Some(subcommand) = command.find_subcommand(word) {
            command = subcommand;
            words[placed..=next].rotate_right(1);
            placed += 1;
        } else if let Some(option) = word.strip_prefix("--") {
            next += usize::from(!option.contains('=') && !is_flag(command, option));
        } else {
            break;
        }
        next += 1;
    }
    words
}

/// Reads a command line, whose first word is the program.
fn parse(words: Vec<OsString>) -> Result<Arguments, clap::Error> {
    let command = examples::add_to(Arguments::command());
    let words = sample::protect_points(command_first(&command, words).into_iter());
    Arguments::from_arg_matches(&command.try_get_matches_from(words)?)
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = parse(std::env::args_os().collect()).unwrap_or_else(|error| error.exit());
    // Without this a command still works, and an interrupt at worst leaves a temporary file behind.
    let _ = crate::files::clean_up_on_interrupt();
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
        Some(Command::Completions(arguments)) => arguments.run(Arguments::command(), output),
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
    remark(format_args!("error: {error:#}"));
    ExitCode::FAILURE
}

/// Writes a line to standard error. Unlike `eprintln!`, it carries on if that is closed or full.
fn remark(line: impl Display) {
    let _ = writeln!(io::stderr(), "{line}");
}
