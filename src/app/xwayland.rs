//! Prefers XWayland to Wayland, by restarting the process without `WAYLAND_DISPLAY`.
//!
//! winit 0.30 reports no dropped files under Wayland. Bevy lets winit choose by the environment, and a process cannot
//! safely change its own.

use std::env;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::process::Command;

const WAYLAND: &str = "WAYLAND_DISPLAY";
const X11: &str = "DISPLAY";
/// Holds the Wayland display while X11 is tried.
const WAYLAND_FALLBACK: &str = "FARLANDS_WAYLAND_FALLBACK";

/// Restarts the program under X11 if the desktop offers both. Otherwise, or if it cannot, it returns.
pub fn prefer_x11() {
    if let Some(wayland) = variable(WAYLAND)
        && variable(X11).is_some()
        && let Some(mut command) = this_command()
    {
        let _ = command.env_remove(WAYLAND).env(WAYLAND_FALLBACK, wayland).exec();
    }
}

/// Restarts the program under Wayland if [`prefer_x11`] left that. For when X11 gives no window.
pub(super) fn fall_back_to_wayland() {
    if let Some(wayland) = variable(WAYLAND_FALLBACK)
        && let Some(mut command) = this_command()
    {
        let _ = command.env_remove(WAYLAND_FALLBACK).env_remove(X11).env(WAYLAND, wayland).exec();
    }
}

/// winit takes an empty variable for one that is not set.
fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

fn this_command() -> Option<Command> {
    let mut command = Command::new(env::current_exe().ok()?);
    command.args(env::args_os().skip(1));
    Some(command)
}
