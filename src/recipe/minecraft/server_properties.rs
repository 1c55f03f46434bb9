//! A server's `server.properties`, from the versions whose worlds come from world presets.
//!
//! The file of a 1.8 server holds a Customized preset instead: see [`super::customized`].

use std::path::Path;

use crate::datapack::without_namespace;
use crate::noise::Seed;
use crate::recipe::document::Document;
use crate::recipe::fault::RecipeError;
use crate::suggest;

/// The game's world presets whose terrain comes from density functions, each with the noise settings that
/// its overworld has in place of the usual ones. The spellings of older versions are still accepted by the game.
const WORLD_PRESETS: [(&str, Option<&str>); 6] = [
    ("normal", None),
    ("default", None),
    ("single_biome_surface", None),
    ("amplified", Some("minecraft:amplified")),
    ("large_biomes", Some("minecraft:large_biomes")),
    ("largebiomes", Some("minecraft:large_biomes")),
];
const FLAT_PRESETS: [&str; 3] = ["flat", "flat_all_dimensions", "debug_all_block_states"];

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
    let level_type = unescaped_property(text, "level-type").filter(|name| !name.is_empty()).unwrap_or("normal".into());
    let name = level_type.to_lowercase();
    let name = without_namespace(&name);
    let Some(&(_, settings)) = WORLD_PRESETS.iter().find(|(preset, _)| *preset == name) else {
        let cause = if FLAT_PRESETS.contains(&name) {
            format!("the world preset `{level_type}` uses no density functions, so there is no terrain to show")
        } else if name.contains(':') {
            format!("`{level_type}` is a world preset of a data pack or a mod; open that, with this file's seed")
        } else {
            suggest::unknown("world preset", name, WORLD_PRESETS.map(|(preset, _)| preset))
        };
        return Err(RecipeError::plain(&path.display().to_string(), format!("level-type: {cause}")));
    };

    let seed = unescaped_property(text, "level-seed").and_then(|text| Seed::from_text(&text));
    let recipe = format!("version = 1\nseed = {}\n\n[source]\npacks = []\n", seed.unwrap_or_default().0);
    let mut document = Document::new(&path.file_stem().unwrap_or_default().to_string_lossy(), &recipe);
    if let Some(id) = settings {
        document.set_noise_settings(id)?;
    }
    if seed.is_none() {
        document.notes.push("`level-seed` is blank, so the server drew a seed at random. This is seed 0".into());
    }
    if unescaped_property(text, "generator-settings").is_some_and(|settings| !["", "{}"].contains(&settings.as_str())) {
        document.notes.push("`generator-settings` is ignored, as the game does for this `level-type`".into());
    }
    Ok(document)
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
            ("minecraft\\:amplifed", "did you mean `amplified`?"),
            ("mine\\:islands", "a data pack or a mod"),
        ] {
            let error = open(&format!("level-type={preset}")).unwrap().unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        assert!(open("level-type=CUSTOMIZED\nview-distance=10").is_none());
    }
}
