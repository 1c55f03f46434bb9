//! `[noises]`, and the noises of the packs beneath it.

mod fractal;
mod image;
mod keys;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

pub(crate) use self::fractal::LIBRARY_SEEDS;
use self::fractal::read_fractal;
#[cfg(feature = "app")]
pub(crate) use self::image::is_raw_image;
use self::image::read_image;
use self::keys::{FRACTAL_KEYS, check_keys};
pub(crate) use self::keys::{foreign_keys, is_fast_kind};
use crate::datapack::Stack;
use crate::formula::{Scope, by_name_or_id};
use crate::noise::{FastOptions, Noise, NoiseKind, NoiseSource, Octaves, Seeding, Style, Styling};
use crate::recipe::minecraft::read::noises::{pack_noise, read_normal_noise};
use crate::recipe::model::NamedNoise;
use crate::recipe::read::linked_files::LinkedFiles;
use crate::recipe::toml::field::Field;

/// Every noise that a recipe's formulas can call.
#[derive(Default)]
pub(crate) struct Noises {
    /// The entries of `[noises]`.
    own: Vec<NamedNoise>,
    /// The other noises of its packs.
    inherited: Vec<NamedNoise>,
}

impl Noises {
    /// Adds every noise to `scope`.
    ///
    /// A faulty entry gets default settings, so that formulas that call it report no further faults.
    pub fn define(fields: &[Field], stack: Option<&Stack>, files: LinkedFiles, scope: &mut Scope) -> Self {
        let mut noises = Self::default();
        for field in fields {
            if stack.is_some_and(|stack| is_noise_set_aside(field, stack)) {
                continue;
            }
            let noise = read_noise(field, stack, files, scope.seeding);
            let name = noise.pack_id.as_ref().unwrap_or(&noise.name);
            scope.noises.insert(name.clone(), Arc::clone(&noise.noise));
            noises.own.push(noise);
        }
        let Some(stack) = stack else { return noises };
        for (id, file) in &stack.noises {
            if let Ok(settings) = file
                && !scope.noises.contains_key(id)
            {
                let noise = pack_noise(id, &stack.mods.tectonic.seed_id(id), settings, scope.seeding);
                scope.noises.insert(id.clone(), Arc::clone(&noise.noise));
                noises.inherited.push(noise);
            }
        }
        noises
    }

    /// The recipe's own noises, and those of its packs whose ids are in `used`.
    pub fn into_used(self, used: &HashSet<String>) -> Vec<NamedNoise> {
        let mut noises = self.own;
        noises.extend(self.inherited.into_iter().filter(|noise| used.contains(&noise.name)));
        // A pack's noise keeps its place when an edit gives it an entry.
        noises.sort_by(|a, b| a.pack_id.cmp(&b.pack_id));
        noises
    }
}

/// The value with this name in a table of names and values.
pub(crate) fn find_named<T: Copy>(named: &[(&str, T)], name: &str) -> Option<T> {
    named.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
}

/// Whether an entry with these keys can only be a change to a pack's noise. Any other gives its kind.
pub(crate) fn needs_pack_noise(has_key: impl Fn(&str) -> bool) -> bool {
    !has_key("kind") && !FRACTAL_KEYS.into_iter().any(has_key)
}

/// Whether `field` changes a noise that the packs do not have.
pub(crate) fn is_noise_set_aside(field: &Field, stack: &Stack) -> bool {
    let is_in_pack = by_name_or_id(field.name, |id| stack.noises.get(id)).is_some();
    field.is_table() && !is_in_pack && needs_pack_noise(|key| field.get(key).is_some())
}

fn read_noise(field: &Field, stack: Option<&Stack>, files: LinkedFiles, seeding: Seeding) -> NamedNoise {
    let in_pack = stack.and_then(|stack| by_name_or_id(field.name, |id| stack.noises.get_key_value(id)));
    let kind = read_kind(field, in_pack.is_some());
    check_keys(field, kind);
    let seed_name = field.get("seed_name").and_then(|field| field.text());
    let (source, plain) = match kind {
        Some(NoiseSource::IMAGE_KIND) => {
            let (settings, noise) = read_image(field, files);
            (NoiseSource::Image(settings), noise)
        }
        Some(Octaves::GAME_KIND) => {
            let name = seed_name.unwrap_or(in_pack.map_or(field.name, |(id, _)| id));
            let id = if name.contains(':') { name.into() } else { format!("minecraft:{name}") };
            let id = stack.map_or(id.clone(), |stack| stack.mods.tectonic.seed_id(&id));
            let settings = read_normal_noise(field, in_pack.and_then(|(_, noise)| noise.as_ref().ok()));
            let settings = settings.unwrap_or_default();
            let seed = field.get("seed").and_then(|field| field.seed()).unwrap_or(seeding.seed);
            let seeding = Seeding { seed, ..seeding };
            let noise = seeding.normal(&id, &settings.to_settings());
            (NoiseSource::Normal { id, seeding, settings }, noise)
        }
        _ => {
            let kind = kind.and_then(|name| find_named(&NoiseKind::ALL, name)).unwrap_or(NoiseKind::Gradient);
            let (settings, options) = read_fractal(field, kind, seeding.seed.derive(seed_name.unwrap_or(field.name)));
            (NoiseSource::Fractal { settings, options: Box::new(options) }, Noise::with_options(&settings, &options))
        }
    };
    let styling = read_styling(field, kind);
    NamedNoise {
        name: field.name.into(),
        help: field.text_of("help"),
        noise: Arc::new(plain.styled(styling)),
        source,
        styling,
        has_own_seed: field.get("seed").is_some(),
        pack_id: in_pack.map(|(id, _)| id.clone()),
    }
}

/// The name of the noise's kind, or `None` if that is faulty.
fn read_kind(field: &Field, is_in_pack: bool) -> Option<&'static str> {
    if is_in_pack && field.get("kind").is_none() {
        return Some(Octaves::GAME_KIND);
    }
    // An entry that is not a table gets one fault, from the check of its keys.
    let kind = if field.is_table() { field.require("kind") } else { None };
    kind?.one_of("kind of noise", &Vec::from_iter(NoiseSource::kind_names().map(|name| (name, name))))
}

fn read_styling(field: &Field, kind: Option<&str>) -> Styling {
    let style = field.get("style").and_then(|field| {
        if field.as_str() == Some(FastOptions::PING_PONG) && kind.is_some_and(|kind| !is_fast_kind(kind)) {
            return field.fail("the style `ping-pong` is for the `fnl:` kinds");
        }
        // Ping-pong is one of FastNoiseLite's options, and leaves the style plain.
        field.one_of("style", &[&Style::ALL[..], &[(FastOptions::PING_PONG, Style::Plain)]].concat())
    });
    let offset =
        field.get("offset").and_then(|field| field.numbers_in(Styling::OFFSETS, "[x, y, z], such as [100, 0, -50]"));
    Styling { style: style.unwrap_or_default(), offset: offset.unwrap_or_default() }
}
