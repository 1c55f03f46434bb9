//! Parses the command line with clap, after moving the command's name in front of any options.

use std::ffi::OsString;

use clap::{CommandFactory, FromArgMatches, Parser};

use super::commands::{Command, protect_points};
use super::examples;

/// A voxel terrain workbench. With no command, it opens the explorer.
#[derive(Parser)]
#[command(name = "farlands", version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[cfg(feature = "app")]
    #[command(flatten)]
    pub explorer: super::commands::explore::Arguments,
}

/// Reads a command line, whose first word is the program.
pub fn parse(words: Vec<OsString>) -> Result<Arguments, clap::Error> {
    let program = examples::add_to(Arguments::command());
    let words = protect_points(command_first(&program, words));
    Arguments::from_arg_matches(&program.try_get_matches_from(words)?)
}

/// Moves the command's words before any options, so that options may stand on either side of them.
fn command_first(mut command: &clap::Command, mut words: Vec<OsString>) -> Vec<OsString> {
    let mut command_end = 1;
    let mut next = 1;
    while let Some(word) = words.get(next).and_then(|word| word.to_str()) {
        if let Some(subcommand) = command.find_subcommand(word) {
            command = subcommand;
            words[command_end..=next].rotate_right(1);
            command_end += 1;
            next += 1;
        } else if let Some(option) = word.strip_prefix("--") {
            let value_follows = !option.contains('=') && !is_flag(command, option);
            next += if value_follows { 2 } else { 1 };
        } else {
            break;
        }
    }
    words
}

/// Whether `option` takes no value, in `command` or any command beneath it.
fn is_flag(command: &clap::Command, option: &str) -> bool {
    let mut flags = command.get_arguments().filter(|argument| !argument.get_action().takes_values());
    ["help", "version"].contains(&option)
        || flags.any(|flag| flag.get_long() == Some(option))
        || command.get_subcommands().any(|subcommand| is_flag(subcommand, option))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_examples_parse(command: &clap::Command) {
        let help = command.get_after_help().unwrap().to_string();
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  farlands")).collect();
        assert!(!examples.is_empty(), "`{command}` has no example");
        for example in examples {
            let words: Vec<_> = example.split_whitespace().take_while(|&word| word != ">").collect();
            assert!(words.contains(&command.get_name()), "{example} is not about `{command}`");
            if let Err(error) = parse(words.into_iter().map(Into::into).collect()) {
                panic!("{example}: {error}");
            }
        }
        for subcommand in command.get_subcommands() {
            assert_examples_parse(subcommand);
        }
    }

    #[test]
    fn every_command_has_examples_that_parse() {
        assert_examples_parse(&examples::add_to(Arguments::command()));
    }
}
