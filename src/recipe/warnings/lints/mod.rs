//! The lints, one file for each table or kind of mistake.

mod bands;
mod biomes;
mod clipping;
mod features;
mod fluids;
mod inactive_readers;
mod mods;
mod names;
mod noises;
pub(super) mod old_heights;
mod packs;
mod params;
mod scatter;
mod surface;

use super::lint::Lint;

pub(super) fn run_all(lint: &Lint) {
    names::check(lint);
    params::check(lint);
    noises::check(lint);
    surface::check(lint);
    fluids::check(lint);
    scatter::check(lint);
    bands::check(lint);
    biomes::check(lint);
    features::check(lint);
    mods::check(lint);
    inactive_readers::check(lint);
    // An override that makes the land too high has had its effect, and must not be refused for it.
    if lint.overrides.is_none() {
        clipping::check(lint);
        old_heights::check(lint);
        packs::check(lint);
    }
}
