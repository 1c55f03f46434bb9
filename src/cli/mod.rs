//! The command line: one file for each command.

mod bench;
mod check;
mod chunk;
mod options;
mod presets;
mod sample;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A voxel terrain workbench. With no command, it opens the explorer.
#[derive(Parser)]
#[command(name = "farlands", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Print a function's value at some points
    Sample(sample::Arguments),
    /// Print the blocks of one chunk as JSON
    Chunk(chunk::Arguments),
    /// Report every fault in a world
    Check(check::Arguments),
    /// List the built-in worlds
    Presets(presets::Arguments),
    /// Measure speed
    #[command(subcommand)]
    Bench(bench::Scenario),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse_from(sample::protect_points(std::env::args_os()));
    let output = &mut io::stdout();
    let outcome = match arguments.command {
        Some(Command::Sample(arguments)) => arguments.run(output),
        Some(Command::Chunk(arguments)) => arguments.run(output),
        Some(Command::Check(arguments)) => arguments.run(output),
        Some(Command::Presets(arguments)) => arguments.run(output),
        Some(Command::Bench(scenario)) => scenario.run(output),
        None => Err(anyhow::anyhow!("this build has no explorer: it was made without the feature `app`")),
    };
    let Err(error) = outcome else { return ExitCode::SUCCESS };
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
