//! The `farlands` command.

fn main() -> std::process::ExitCode {
    farlands::cli::main()
}
