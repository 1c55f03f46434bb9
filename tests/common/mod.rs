//! Runs the `farlands` binary in a folder of its own.

mod sandbox;

use std::process::Command;

pub use sandbox::Sandbox;

impl Sandbox {
    /// The program with `arguments`, which are split at spaces, and with no display. `FARLANDS_BINARY`
    /// names another build to test, such as an installed one.
    pub fn command(&self, arguments: &str) -> Command {
        let program = std::env::var_os("FARLANDS_BINARY").unwrap_or(env!("CARGO_BIN_EXE_farlands").into());
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.0)
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command.env("XDG_STATE_HOME", self.path("state")).env("XDG_RUNTIME_DIR", self.0.path());
        command
    }

    /// Standard output or, if the program fails, its exit status and standard error.
    pub fn run(&self, arguments: &str) -> Result<String, (i32, String)> {
        let output = self.command(arguments).output().expect("the program starts");
        match output.status.code() {
            Some(0) => Ok(String::from_utf8_lossy(&output.stdout).into()),
            code => Err((code.unwrap_or(-1), String::from_utf8_lossy(&output.stderr).into())),
        }
    }
}
