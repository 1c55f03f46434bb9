//! Gives each noise of a recipe an id in the game.
//!
//! The game seeds a noise by its id and has one noise for each id, so the id decides the pattern, and two
//! noises may clash.

use std::collections::{BTreeMap, HashMap};

use super::export::{Export, is_id};
use crate::datapack::{FileKind, NewPack, full_id, without_namespace};
use crate::formula::by_name_or_id;
use crate::noise::{NormalNoise, Octaves};
use crate::recipe::minecraft::read::noises::read_normal_noise;
use crate::recipe::read::tables::noises::is_noise_set_aside;
use crate::recipe::toml::field::Field;

/// The noises of a recipe, by their ids in the game.
#[derive(Default)]
struct NoiseIds {
    /// The settings of the first noise to take each id. `None` if they are faulty.
    claims: HashMap<String, Option<NormalNoise>>,
    /// The noises that differ from the packs'.
    changed: BTreeMap<String, NormalNoise>,
}

impl Export<'_> {
    /// Tells the translator of the recipe's noises, and returns those that differ from the packs', by id.
    pub(super) fn define_noises(&mut self) -> BTreeMap<String, NormalNoise> {
        let stack = &self.packs.stack;
        let mut fields = self.root.entries_of("noises");
        if self.has_source() {
            fields.retain(|field| !is_noise_set_aside(field, stack));
        }
        // A noise that is named by an id has the first claim on that id.
        fields.sort_by_key(|field| field.get("seed_name").is_some());

        let mut ids = NoiseIds::default();
        for field in fields {
            let pack_id = by_name_or_id(field.name, |id| stack.noises.get_key_value(id)).map(|(id, _)| id.as_str());
            let pack_id = pack_id.filter(|_| self.has_source());
            let name = pack_id.unwrap_or(field.name);
            // The packs' own functions may use it. They are not translated, so a fault must be reported here.
            let is_for_packs = self.has_source() && is_id(name);
            let id = noise_id(&field, name, is_for_packs).and_then(|id| self.claim_id(id, &field, pack_id, &mut ids));
            if is_for_packs && let Err(why) = &id {
                field.fail_name(why);
            }
            self.translator.define_noise(name, id);
        }
        ids.changed
    }

    /// Takes `id` for the noise in `field`, or says why it cannot have it. `pack_id` is the packs' noise that it edits.
    fn claim_id(&self, id: String, field: &Field, pack_id: Option<&str>, ids: &mut NoiseIds) -> Result<String, String> {
        let name = pack_id.unwrap_or(field.name);
        let settings = read_normal_noise(field, pack_id.and_then(|id| self.noise_in_packs(id)));
        let existing = self.noise_in_packs(&id);
        if pack_id.is_none() && existing.is_none() && self.is_game_noise(&id) && !names_namespace(field) {
            return Err(format!(
                "the noise `{name}` would replace the game's `{id}` in every dimension, because the game \
                 seeds a noise by its id. Give it a `seed_name` such as \"mine:{}\", which changes its \
                 pattern, or `seed_name = \"{id}\"` to replace the game's on purpose",
                without_namespace(&id)
            ));
        }
        // A noise of the packs holds its id against any entry that is not an edit to it.
        let first_claim = match existing {
            Some(existing) if pack_id.is_none() => Some(existing.clone()),
            _ => settings.clone(),
        };
        if *ids.claims.entry(id.clone()).or_insert(first_claim) != settings {
            return Err(format!(
                "the noise `{name}` is seeded as `{id}`, and so is another with other settings, but the game \
                 has one noise for an id. Give it a new `seed_name`, which changes its pattern"
            ));
        }
        if let Some(settings) = settings
            && Some(&settings) != existing
        {
            ids.changed.insert(id.clone(), settings);
        }
        Ok(id)
    }

    /// Adds those of the `changed` noises to `pack` that it needs, and returns their ids. `is_called` tells whether a
    /// translated function uses an id.
    pub(super) fn add_noises<'n>(
        &self,
        pack: &mut NewPack,
        changed: &'n BTreeMap<String, NormalNoise>,
        is_called: impl Fn(&str) -> bool,
    ) -> Vec<&'n String> {
        let mut added = Vec::new();
        for (id, noise) in changed {
            // A noise that is named by its id may be meant for the packs' own functions.
            let is_named_by_id =
                self.packs.stack.noises.contains_key(id) || self.root.get_path(&["noises", id]).is_some();
            if is_called(id) || (self.has_source() && is_named_by_id) {
                pack.add_noise(id, noise);
                if let Some((file, original)) = self.packs.stack.file(FileKind::Noise, id).zip(self.noise_in_packs(id))
                {
                    pack.restate_as_edit(&FileKind::Noise.path_in_pack(id), file, |pack| pack.add_noise(id, original));
                }
                added.push(id);
            }
        }
        added
    }

    /// Whether a noise with this id replaces one of the game's that the user could not see in the world's source.
    pub(super) fn replaces_unseen_noise(&self, id: &str) -> bool {
        self.is_game_noise(id) && !(self.has_source() && self.packs.stack.noises.contains_key(id))
    }

    /// The noise with this id in the world's source, if it has one.
    fn noise_in_packs(&self, id: &str) -> Option<&NormalNoise> {
        if !self.has_source() {
            return None;
        }
        self.packs.stack.noises.get(id)?.as_ref().ok()
    }

    /// Whether the game has a noise with this id: in the data that was read, or in any version that is known.
    fn is_game_noise(&self, id: &str) -> bool {
        FileKind::Noise.is_game_id(id) || (!self.has_source() && self.packs.stack.noises.contains_key(id))
    }
}

/// Whether the name that seeds a noise is written with a namespace, and so is meant as an id.
fn names_namespace(field: &Field) -> bool {
    field.get("seed_name").and_then(|field| field.as_str()).unwrap_or(field.name).contains(':')
}

/// The id that gives a noise the same seed in the game, or why the game cannot have it.
fn noise_id(field: &Field, name: &str, must_keep_id: bool) -> Result<String, String> {
    let seed_name = field.get("seed_name").and_then(|field| field.as_str()).unwrap_or(name);
    let mut keys = field.entries().into_iter().map(|entry| entry.name);
    let foreign = keys.find(|key| {
        !["kind", "first_octave", "amplitudes", "base_amplitude", "normalize", "seed_name", "help"].contains(key)
    });
    let refuse = |why: &str| Err(format!("the noise `{name}` {why}"));
    if let Some(kind) = field.get("kind").and_then(|kind| kind.as_str())
        && kind != Octaves::GAME_KIND
    {
        return refuse(&format!("is of the kind `{kind}`, and the game has only `minecraft`"));
    }
    if let Some(key) = foreign {
        return refuse(&format!("has its own `{key}`, which the game's noises cannot have"));
    }
    match full_id(seed_name) {
        Some(id) if must_keep_id && id != name => refuse(
            "has a `seed_name`, but packs know it by its id, which the game seeds it by. Remove the `seed_name`, \
             which changes its pattern",
        ),
        Some(id) if !seed_name.starts_with(':') => Ok(id),
        _ if seed_name != name => refuse("needs a `seed_name` that is an id, of a to z, digits, `_`, `-`, `.` and `/`"),
        _ => refuse("needs a name that is an id, of a to z, digits, `_`, `-`, `.` and `/`"),
    }
}
