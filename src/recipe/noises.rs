//! `[noises]`, and the noises of the packs beneath it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fields::Field;
use super::read::{optional_text, read_seed};
use super::{NamedNoise, Slider, sliders};
use crate::density::formula::{Scope, by_name_or_id};
use crate::minecraft::Stack;
use crate::noise::{Noise, NoiseKind, NoiseSettings, NormalSettings, Seed, Seeding, Style, Styling};
use crate::suggest;

/// The most octaves in a noise.
pub const MAX_OCTAVES: u32 = 64;
/// The kind of the game's normal noise, whose settings are not those of the other kinds.
const GAME_KIND: &str = "minecraft";

/// A recipe's noises, for its controls.
#[derive(Default)]
pub(super) struct Noises {
    pub named: Vec<NamedNoise>,
    /// Those of the game's kind, by their name in the scope, each with its name in `[noises]` if it is there.
    normal: BTreeMap<String, (Option<String>, NormalSettings)>,
}

impl Noises {
    /// Adds every noise to `scope`. A faulty entry gets a stand-in, so that its users are not blamed too.
    pub fn define(fields: &[Field], stack: Option<&Stack>, scope: &mut Scope) -> Self {
        let mut noises = Self::default();
        for field in fields {
            let in_pack = stack.and_then(|stack| by_name_or_id(field.name, |id| stack.noises.get_key_value(id)));
            let name = in_pack.map_or(field.name, |(id, _)| id);
            let noise = if field.get("kind").map_or(in_pack.is_some(), |kind| kind.as_str() == Some(GAME_KIND)) {
                let settings = sliders::read_normal(field, in_pack.and_then(|(_, noise)| noise.as_ref().ok()));
                let settings = settings.unwrap_or(NormalSettings { first_octave: 0, amplitudes: Vec::new() });
                let seed = field.get("seed").and_then(|field| read_seed(&field)).unwrap_or(scope.seeding.seed);
                let id = if name.contains(':') { name.into() } else { format!("minecraft:{name}") };
                let noise = Seeding { seed, ..scope.seeding }.normal(&id, &settings);
                noises.normal.insert(name.into(), (Some(field.name.into()), settings));
                noise
            } else {
                Noise::new(&noises.named.push_mut(read_noise(field, scope.seeding.seed)).settings)
            };
            scope.noises.insert(name.into(), Arc::new(noise.styled(read_styling(field))));
        }
        for (id, settings) in stack.iter().flat_map(|stack| &stack.noises) {
            if let Some(settings) = settings.as_ref().ok().filter(|_| !scope.noises.contains_key(id)) {
                scope.noises.insert(id.clone(), Arc::new(scope.seeding.normal(id, settings)));
                noises.normal.insert(id.clone(), (None, settings.clone()));
            }
        }
        noises
    }

    /// The sliders of the noises of the game's kind that the recipe names, or that `is_used`.
    pub fn sliders(&self, is_used: impl Fn(&str) -> bool) -> Vec<Slider> {
        let shown = self.normal.iter().filter(|(id, (own_name, _))| own_name.is_some() || is_used(id));
        shown
            .flat_map(|(id, (own_name, settings))| sliders::of_normal(own_name.as_ref().unwrap_or(id), settings))
            .collect()
    }
}

fn read_noise(field: &Field, world_seed: Seed) -> NamedNoise {
    let is_table = field.allow_only(&[
        "kind",
        "wavelength",
        "octaves",
        "persistence",
        "lacunarity",
        "style",
        "offset",
        "seed",
        "help",
    ]);
    let required = |name| if is_table { field.require(name) } else { None };
    let kind = required("kind").and_then(|field| {
        let name = field.text()?;
        let kind = NoiseKind::ALL.iter().find(|(known, _)| *known == name).map(|&(_, kind)| kind);
        kind.or_else(|| {
            field.fail(suggest::unknown(
                "kind of noise",
                name,
                NoiseKind::ALL.map(|(name, _)| name).into_iter().chain([GAME_KIND]),
            ))
        })
    });
    let kind = kind.unwrap_or(NoiseKind::Gradient);
    let own_seed = field.get("seed").and_then(|field| match kind {
        kind if kind.is_from_library() && field.as_str().is_none() => {
            field.integer(i32::MIN.into()..=u32::MAX.into()).map(Seed)
        }
        _ => read_seed(&field),
    });
    let number = |name, range| field.get(name).and_then(|field| field.number_in(range));
    let settings = NoiseSettings {
        kind,
        seed: own_seed.unwrap_or_else(|| world_seed.derive(field.name)),
        wavelength: required("wavelength").and_then(|field| field.number_in(1e-6..=1e12)).unwrap_or(1.0),
        octaves: field.get("octaves").and_then(|field| field.integer(1..=MAX_OCTAVES.into())).unwrap_or(1) as u32,
        persistence: number("persistence", 0.0..=100.0).unwrap_or(0.5),
        lacunarity: number("lacunarity", 0.01..=100.0).unwrap_or(2.0),
    };
    NamedNoise {
        name: field.name.into(),
        help: optional_text(field, "help"),
        settings,
        has_own_seed: own_seed.is_some(),
    }
}

fn read_styling(field: &Field) -> Styling {
    let style = field.get("style").and_then(|field| {
        let name = field.text()?;
        let style = Style::ALL.iter().find(|(known, _)| *known == name).map(|&(_, style)| style);
        style.or_else(|| field.fail(suggest::unknown("style", name, Style::ALL.map(|(name, _)| name))))
    });
    let offset = field.get("offset").and_then(|field| {
        let parts: Vec<_> = field.items()?.iter().map(|part| part.number_in(-1e12..=1e12).unwrap_or(0.0)).collect();
        parts.try_into().ok().or_else(|| field.fail("expected [x, y, z], such as [100, 0, -50]"))
    });
    Styling { style: style.unwrap_or_default(), offset: offset.unwrap_or_default() }
}
