//! Opens a world from a preset or from any kind of file that can describe one.

use std::io::{self, Read};
use std::path::Path;

use super::Document;
use super::presets::PRESETS;
use crate::files::{self, InputKind, Text};
use crate::recipe::fault::RecipeError;
use crate::recipe::read::limits::{MAX_RECIPE_BYTES, too_long_message};
use crate::suggest;

impl Document {
    /// The preset called `world`, or else the recipe, 1.8 preset, `server.properties`, pack or loose JSON file
    /// at that path.
    pub fn open(world: impl AsRef<Path>) -> Result<Self, RecipeError> {
        let path = world.as_ref();
        let origin = path.display().to_string();
        if let Some(preset) = PRESETS.iter().find(|preset| preset.name == origin) {
            return Ok(preset.into());
        }
        let mut bytes = Vec::new();
        let length = files::open_input(path).and_then(|file| file.take(MAX_RECIPE_BYTES + 1).read_to_end(&mut bytes));
        let contents = Text::decode(&bytes);
        // This comes before any error: a pack may be a folder or a large archive, and a server's file need not
        // be UTF-8.
        if let Some(document) = Self::of_minecraft_file(path, &contents.text) {
            return document;
        }
        let message = match length {
            Ok(length) if length as u64 <= MAX_RECIPE_BYTES => return Self::of_recipe_file(path, &contents),
            Ok(_) => too_long_message(),
            Err(error) if error.kind() == io::ErrorKind::NotFound && path.extension().is_none() => {
                let presets = PRESETS.iter().map(|preset| preset.name);
                format!("no such file, and {}", suggest::unknown("preset", &origin, presets))
            }
            Err(error) => format!("cannot be read: {error}"),
        };
        Err(RecipeError::plain(&origin, message))
    }

    /// The recipe whose file at `path` holds `contents`.
    pub(crate) fn of_recipe_file(path: &Path, contents: &Text) -> Result<Self, RecipeError> {
        if contents.is_malformed {
            let message = "not a recipe: it is not UTF-8 text. If it is text, save it as UTF-8";
            return Err(RecipeError::plain(&path.display().to_string(), message));
        }
        files::add_input(path, InputKind::Recipe);
        let mut document = Self::new("", &contents.text);
        document.pack_cache.folder = files::follow_links(path).parent().unwrap_or(path).into();
        Ok(document.at(path))
    }
}
