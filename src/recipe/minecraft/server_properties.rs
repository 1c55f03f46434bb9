//! A server's `server.properties`, from the versions whose worlds come from world presets.
//!
//! The file of a 1.8 server holds a Customized preset instead: see [`super::customized`].

use std::path::{Path, PathBuf};

use super::open::BARE_SOURCE;
use crate::datapack::{ListedPack, NORMAL_PRESET, SavedWorld, full_id};
use crate::files;
use crate::noise::Seed;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;

/// The names that older versions had for world presets, which the game still accepts.
const OLD_NAMES: [(&str, &str); 2] = [("default", NORMAL_PRESET), ("largebiomes", "minecraft:large_biomes")];
const FLAT_PRESETS: [&str; 3] = ["minecraft:flat", "minecraft:flat_all_dimensions", "minecraft:debug_all_block_states"];

/// The value on the line of `text` that sets `name`, as it is written.
pub(super) fn raw_property<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let value = |line: &'a str| line.trim_start().strip_prefix(name)?.trim_start().strip_prefix('=');
    text.trim_start_matches('\u{feff}').lines().find_map(value)
}

/// [`raw_property`], with Java's escapes undone.
pub(super) fn unescaped_property(text: &str, name: &str) -> Option<String> {
    let mut units = Vec::new();
    let mut rest = raw_property(text, name)?.trim();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let code = escaped.strip_prefix('u').and_then(|digits| u16::from_str_radix(digits.get(..4)?, 16).ok());
        if let Some(unit) = code {
            units.push(unit);
            rest = &escaped["u0000".len()..];
        } else {
            let (character, after) = escaped.split_at(escaped.chars().next().map_or(0, char::len_utf8));
            units.extend(character.encode_utf16());
            rest = after;
        }
    }
    units.extend(rest.encode_utf16());
    Some(String::from_utf16_lossy(&units))
}

/// Whether `text` is the file of a server of 1.18 or later.
pub(super) fn is_modern_properties(text: &str) -> bool {
    let has_namespace = raw_property(text, "level-type").is_some_and(|level_type| level_type.contains(':'));
    // An archive may hold such a file, stored as it is.
    !text.contains('\0') && (has_namespace || raw_property(text, "simulation-distance").is_some())
}

impl Document {
    /// The world of the file at `path`, whatever its name, if `text` from it is a modern `server.properties`.
    pub(crate) fn of_server_properties(path: &Path, text: &str) -> Option<Result<Self, RecipeError>> {
        is_modern_properties(text).then(|| read(path, text))
    }
}

fn read(path: &Path, text: &str) -> Result<Document, RecipeError> {
    let property = |name| unescaped_property(text, name).filter(|value| !value.is_empty());
    let world_preset = read_world_preset(&property("level-type").unwrap_or(NORMAL_PRESET.into()))
        .map_err(|cause| RecipeError::plain(&path.display().to_string(), format!("level-type: {cause}")))?;
    let mut document = Document::new(&path.file_stem().unwrap_or_default().to_string_lossy(), BARE_SOURCE);

    let level_name = property("level-name").unwrap_or("world".into());
    let folder = files::absolute_path(&files::folder_of(path).join(&level_name));
    let saved = SavedWorld::level_file(&folder).map(|level| SavedWorld::read(&level)).transpose()?;
    if let Some(world) = &saved {
        document.use_packs_of(world)?;
    } else {
        let disabled = property("initial-disabled-packs").unwrap_or_default();
        let listed = |path: PathBuf| {
            let is_named = |name: &str| name.trim().strip_prefix("file/").is_some_and(|name| path.ends_with(name));
            ListedPack { is_enabled: !disabled.split(',').any(is_named), path }
        };
        document.set_pack_list(&Vec::from_iter(SavedWorld::packs_of_new_world(&folder).into_iter().map(listed)))?;
    }

    let seed = property("level-seed").and_then(|text| Seed::from_text(&text)).map(|seed| seed.0);
    let saved_seed = saved.map(|world| world.seed);
    document.set(&["seed"], seed.or(saved_seed).unwrap_or(0))?;
    match (seed, saved_seed) {
        (None, None) => {
            document.notes.push("`level-seed` is blank, so the server drew a seed at random. This is seed 0".into());
        }
        (Some(seed), Some(saved)) if seed != saved => document.notes.push(format!(
            "`{level_name}` was made with the seed {saved}, and keeps it. To see that world, open its folder"
        )),
        _ => {}
    }
    if world_preset != NORMAL_PRESET {
        document.set_world_preset(&world_preset)?;
    }
    if unescaped_property(text, "generator-settings").is_some_and(|settings| !["", "{}"].contains(&settings.as_str())) {
        document.notes.push("`generator-settings` is ignored, as the game does for this `level-type`".into());
    }
    Ok(document)
}

/// The id of the world preset that a `level-type` names. Checking the world says whether there is one.
fn read_world_preset(level_type: &str) -> Result<String, String> {
    let name = level_type.to_lowercase();
    let name = OLD_NAMES.iter().find(|(old, _)| *old == name).map_or(&*name, |(_, id)| id);
    let id = full_id(name).ok_or_else(|| format!("`{level_type}` is not the id of a world preset"))?;
    if FLAT_PRESETS.contains(&id.as_str()) {
        return Err(format!(
            "the world preset `{level_type}` uses no density functions, so there is no terrain to show"
        ));
    }
    Ok(id)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(lines: &str) -> Option<Result<Document, RecipeError>> {
        Document::of_server_properties(Path::new("server.properties"), &format!("generator-settings={{}}\r\n{lines}"))
    }

    #[test]
    fn a_modern_file_gives_its_preset_and_seed() {
        for (lines, expected) in [
            ("level-seed=12345\nlevel-type=minecraft\\:amplified", ["seed = 12345", "\"minecraft:amplified\""]),
            ("level-type = minecraft:large_biomes\nlevel-seed=hello", ["seed = 99162322", "minecraft:large_biomes"]),
            ("level-type=largeBiomes\nsimulation-distance=8\nlevel-seed=\\u00e9", ["seed = 233", "large_biomes"]),
            ("level-type=minecraft\\:normal\r\nlevel-seed=\\:\r\n", ["seed = 58", "packs = []\n"]),
        ] {
            let document = open(lines).unwrap().unwrap();
            assert!(expected.iter().all(|part| document.text().contains(part)), "{lines}: {}", document.text());
            assert!(document.has_source() && document.path().is_none() && document.notes().is_empty());
        }
        assert!(open("level-type=minecraft\\:normal\nlevel-seed=").unwrap().unwrap().notes()[0].contains("blank"));
    }

    #[test]
    fn a_preset_that_cannot_be_shown_is_refused_and_an_old_file_is_left_to_1_8() {
        for (preset, cause) in [
            ("minecraft\\:flat", "uses no density functions"),
            ("minecraft\\:my world", "is not the id of a world preset"),
        ] {
            let error = open(&format!("level-type={preset}")).unwrap().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert!(open("level-type=CUSTOMIZED\nview-distance=10").is_none());
    }
}
