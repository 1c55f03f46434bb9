//! The `farlands` program. It needs the feature `cli`; the explorer and the commands that draw also need `app`.

// `command_line` parses the arguments, `commands` has one file for each command, and `options` has the options that
// several commands share.

mod command_line;
mod commands;
mod examples;
mod messages;
mod options;
mod progress;
#[cfg(test)]
mod tests;

use std::io;
use std::process::ExitCode;

use clap::CommandFactory;

use self::command_line::Arguments;
use self::messages::remark;
use crate::bug::contain;
use crate::files::clean_up_on_interrupt;

/// Runs the command that the process was started with. A wrong call ends the process with exit status 2.
pub fn main() -> ExitCode {
    let arguments = command_line::parse(std::env::args_os().collect()).unwrap_or_else(|error| error.exit());
    // Without the handlers a command still works, and an interrupt at worst leaves a temporary file behind.
    let _ = clean_up_on_interrupt();
    match contain(|| run(arguments)) {
        Ok(Ok(())) => ExitCode::SUCCESS,
        Ok(Err(error)) => report(&error),
        Err(bug) => report(&bug.into()),
    }
}

fn run(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command {
        Some(command) => command.run(Arguments::command, &mut io::stdout()),
        #[cfg(feature = "app")]
        None => arguments.explorer.run(),
        #[cfg(not(feature = "app"))]
        None => anyhow::bail!("this build has no explorer: it was made without the feature `app`"),
    }
}

/// Prints `error`, and chooses the exit status.
fn report(error: &anyhow::Error) -> ExitCode {
    if let Some(wrong_call) = error.downcast_ref::<clap::Error>() {
        wrong_call.exit();
    }
    // A reader such as `head` closes the pipe once it has seen enough, which is not a failure.
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    remark(format_args!("error: {error:#}"));
    ExitCode::FAILURE
}
