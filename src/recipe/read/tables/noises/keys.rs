//! The keys that each kind of noise may have.

use super::find_named;
use crate::noise::{FastKind, NoiseKind, NoiseSource, Octaves};
use crate::recipe::toml::field::Field;

pub(super) const FRACTAL_KEYS: [&str; 5] = ["wavelength", "octaves", "persistence", "lacunarity", "period"];

/// Keys that the same kinds have.
struct KeyGroup {
    keys: &'static [&'static str],
    /// Those kinds, as a message names them.
    owners: &'static str,
    /// Takes the name of a kind.
    is_owner: fn(&str) -> bool,
}

const GROUPS: [KeyGroup; 7] = [
    KeyGroup { keys: &["kind", "help"], owners: "every kind", is_owner: |_| true },
    KeyGroup {
        keys: &["style", "offset", "seed", "seed_name"],
        owners: "every other kind",
        is_owner: |kind| kind != NoiseSource::IMAGE_KIND,
    },
    KeyGroup {
        keys: &FRACTAL_KEYS,
        owners: "the kinds other than `minecraft` and `image`",
        is_owner: |kind| find_named(&NoiseKind::ALL, kind).is_some(),
    },
    KeyGroup {
        keys: &["ping_pong_strength", "weighted_strength", "rotation", "warp"],
        owners: "the `fnl:` kinds",
        is_owner: is_fast_kind,
    },
    KeyGroup {
        keys: &["distance", "return_type", "jitter"],
        owners: "`fnl:cellular`",
        is_owner: |kind| find_named(&NoiseKind::ALL, kind) == Some(NoiseKind::Fast(FastKind::Cellular)),
    },
    KeyGroup {
        keys: &["first_octave", "amplitudes", "base_amplitude", "normalize"],
        owners: "`minecraft`",
        is_owner: |kind| kind == Octaves::GAME_KIND,
    },
    KeyGroup {
        keys: &["file", "area", "filter", "size"],
        owners: "`image`",
        is_owner: |kind| kind == NoiseSource::IMAGE_KIND,
    },
];

/// Whether the kind with this name is one of FastNoiseLite's.
pub(crate) fn is_fast_kind(kind: &str) -> bool {
    matches!(find_named(&NoiseKind::ALL, kind), Some(NoiseKind::Fast(_)))
}

/// The keys that only other kinds have.
pub(crate) fn foreign_keys(kind: &str) -> impl Iterator<Item = &'static str> {
    GROUPS.iter().filter(move |group| !(group.is_owner)(kind)).flat_map(|group| group.keys).copied()
}

/// Records a fault for each key that a noise of this kind cannot have. One whose kind is unknown may have any kind's.
pub(super) fn check_keys(noise: &Field, kind: Option<&str>) {
    noise.allow_only(&Vec::from_iter(GROUPS.iter().flat_map(|group| group.keys).copied()));
    let Some(kind) = kind else { return };
    for KeyGroup { keys, owners, .. } in GROUPS.iter().filter(|group| !(group.is_owner)(kind)) {
        for entry in keys.iter().filter_map(|key| noise.get(key)) {
            entry.fail_name(format!("the kind `{kind}` has no `{}`, which is for {owners}", entry.name));
        }
    }
}
