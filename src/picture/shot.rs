//! Screenshot metadata: the recipe and the view settings, as JSON in a text chunk of the PNG.

use std::io::{self, BufReader};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Image, MAX_PICTURE_SIDE, View};
use crate::datapack::GameRecord;
use crate::files;
use crate::recipe::{Document, MAX_RECIPE_BYTES, RecipeError};

const KEYWORD: &str = "Farlands";
const VERSION: u64 = 1;
/// Goes up when the meaning of a recipe changes, so that an older screenshot's recipe can be upgraded. 0.1.0 is 0.
const RECIPE_REVISION: u32 = 1;
const MAX_RECORD_BYTES: usize = 2 * MAX_RECIPE_BYTES as usize;

/// What made a picture. It holds no folder or user name, since pictures get shared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    version: u64,
    name: String,
    recipe: String,
    #[serde(default)]
    recipe_revision: u32,
    /// For a world made from packs. Pictures from 0.1.0 do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    game: Option<GameRecord>,
    /// The camera and its settings.
    pub view: View,
    /// In pixels, as it was taken.
    pub size: [u32; 2],
}

impl Shot {
    /// The record of a picture of `document`. Its packs, images and models and the game are recorded by name and digest.
    pub fn new(document: &Document, view: View, size: [u32; 2]) -> Result<Self, RecipeError> {
        Ok(Self {
            version: VERSION,
            name: document.name().into(),
            recipe: document.portable_text()?,
            recipe_revision: RECIPE_REVISION,
            game: document.game_record(),
            view,
            size,
        })
    }

    /// Whether `path` is named like a screenshot.
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    }

    /// Reads the record in a PNG file.
    pub fn read(path: &Path) -> Result<Self, RecipeError> {
        let text = embedded_text(path).map_err(|error| format!("cannot be read as a PNG: {error}"));
        text.and_then(Self::parse).map_err(|cause| RecipeError::plain(&path.display().to_string(), cause))
    }

    fn parse(text: Option<String>) -> Result<Self, String> {
        let text = text.ok_or(
            "this PNG holds no recipe: it is not a Farlands screenshot of one world, or an editor or a website has removed its text",
        )?;
        if text.len() > MAX_RECORD_BYTES {
            return Err(format!("the record in a screenshot may be at most {} MiB", MAX_RECORD_BYTES >> 20));
        }
        let damaged = |error| format!("the recipe in this PNG is damaged: {error}");
        let record: serde_json::Value = serde_json::from_str(&text).map_err(damaged)?;
        if let Some(version) = record["version"].as_u64().filter(|&version| version > VERSION) {
            return Err(format!("this screenshot is of version {version}, and needs a newer Farlands"));
        }
        let mut shot: Self = serde_json::from_value(record).map_err(damaged)?;
        // Files are named after the world, and must stay in the folder that they are meant for.
        shot.name = shot.name.chars().take(200).collect::<String>().replace(['/', '\\', ':'], "-");
        let is_valid = shot.view.is_valid() && shot.size.iter().all(|side| (1..=MAX_PICTURE_SIDE).contains(side));
        if is_valid { Ok(shot) } else { Err("the view settings in this PNG are out of range".into()) }
    }

    /// The name of its world.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its recipe. The files that the recipe needs are looked for in `folders`.
    pub fn document<'a>(&self, folders: impl IntoIterator<Item = &'a Path>) -> Result<Document, RecipeError> {
        let mut document = Document::new(&self.name, &self.recipe);
        if self.recipe_revision == 0 {
            document = document.upgraded_from_0_1();
        }
        if let Some(game) = &self.game {
            document.expect_game(game.clone());
        }
        for folder in folders {
            document.find_packs_in(folder)?;
        }
        Ok(document)
    }

    /// `image` as a PNG file that carries this record.
    pub fn to_png(&self, image: &Image) -> io::Result<Vec<u8>> {
        image.to_png(Some(self.text_chunk()?))
    }

    /// The keyword and the text of the PNG chunk that holds this record.
    pub(crate) fn text_chunk(&self) -> io::Result<(&'static str, String)> {
        Ok((KEYWORD, serde_json::to_string(self)?))
    }
}

/// Like [`Document::open`], but it also opens a screenshot, whose packs are looked for in its folder.
pub(crate) fn open_world(world: &Path) -> Result<(Document, Option<Shot>), RecipeError> {
    if !Shot::is_named(world) {
        return Ok((Document::open(world)?, None));
    }
    let shot = Shot::read(world)?;
    Ok((shot.document(files::follow_links(world).parent())?, Some(shot)))
}

fn embedded_text(path: &Path) -> Result<Option<String>, png::DecodingError> {
    let mut reader = png::Decoder::new(BufReader::new(files::open_input(path)?)).read_info()?;
    if reader.info().utf8_text.iter().all(|chunk| chunk.keyword != KEYWORD) {
        // Optimisers may move text to the end of the file.
        reader.finish()?;
    }
    let Some(mut chunk) = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEYWORD).cloned() else {
        return Ok(None);
    };
    chunk.decompress_text_with_limit(MAX_RECORD_BYTES)?;
    chunk.get_text().map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lod::Pose;
    use crate::mesh::filters::xray::Xray;

    fn read_back(png: &[u8]) -> Result<Shot, String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, png).unwrap();
        Shot::read(file.path()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_record_survives_exactly_and_names_no_folder() {
        let image = Image::from_fn([2, 2], |_, _| [0; 3]);
        let mut random = fastrand::Rng::with_seed(1);
        let document = Document::new("", "seed = \"山 🌋\"").at(Path::new("/home/someone/hills.toml"));
        for _ in 0..200 {
            let pose =
                Pose { at: [(); 3].map(|()| random.f64() * 1e5), yaw: random.f32() * 360.0, pitch: random.f32() };
            let xray = [None, Some(Xray::Caves), Some(Xray::Blocks(["lava".into()].into()))][random.usize(..3)].clone();
            let cutaway = ["", "y=40", "z=camera-3"][random.usize(..3)].parse().ok();
            let fov = 10.0 + 100.0 * random.f32();
            let view = View { pose, fov, smooth: random.bool(), cutaway, xray, ..View::default() };
            let shot = Shot::new(&document, view, [2, 2]).unwrap();
            let png = shot.to_png(&image).unwrap();
            assert!(!String::from_utf8_lossy(&png).contains("someone"));
            assert_eq!(read_back(&png), Ok(shot));
        }
    }

    #[test]
    fn settings_that_a_record_lacks_are_the_defaults() {
        let record = r#"{"version": 1, "name": "", "recipe": "", "size": [2, 2], "view": {"haze": 2}}"#;
        assert_eq!(Shot::parse(Some(record.into())).unwrap().view, View { haze: 2.0, ..View::default() });
    }

    #[test]
    fn other_files_are_refused_with_the_cause() {
        let image = Image::from_fn([2, 2], |_, _| [0; 3]);
        let with = |text: &str| image.to_png(Some((KEYWORD, text.into()))).unwrap();
        let far = r#"{"version": 1, "name": "", "recipe": "", "size": [2, 2], "view": {"distance": 1e30}}"#;
        for (png, cause) in [
            (image.to_png(None).unwrap(), "holds no recipe"),
            (b"GIF89a and so on".into(), "cannot be read as a PNG"),
            (with("{"), "damaged"),
            (with(r#"{"version": 2}"#), "needs a newer Farlands"),
            (with(far), "out of range"),
        ] {
            assert!(read_back(&png).unwrap_err().contains(cause), "{cause}");
        }
    }
}
