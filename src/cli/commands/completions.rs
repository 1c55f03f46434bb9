//! `farlands completions`: prints a completion script for a shell.

use std::io::Write;

use clap_complete::Shell;

#[derive(clap::Args)]
pub struct Arguments {
    /// The shell that the script is for
    shell: Shell,
}

impl Arguments {
    pub fn run(&self, mut program: clap::Command, output: &mut impl Write) -> anyhow::Result<()> {
        // `generate` panics if it cannot write, as to a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        let name = program.get_name().to_owned();
        clap_complete::generate(self.shell, &mut program, name, &mut script);
        Ok(output.write_all(&script)?)
    }
}
