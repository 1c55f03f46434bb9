//! A [`Recipe`] as a Bevy asset, and its loader.

use std::io;
use std::path::PathBuf;

use bevy::asset::io::Reader;
use bevy::asset::io::file::FileAssetReader;
use bevy::asset::{AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies};
use bevy::prelude::*;
use bevy::reflect::impl_type_path;

use crate::files::Text;
use crate::recipe::{Document, Recipe, RecipeError};

pub(super) fn plugin(app: &mut App) {
    let settings = app.get_added_plugins::<AssetPlugin>();
    let folder = settings.first().map_or("assets", |settings| &settings.file_path);
    let loader = RecipeLoader { asset_folder: FileAssetReader::get_base_path().join(folder) };
    app.init_asset::<Recipe>().register_asset_loader(loader);
}

impl_type_path!((in farlands::recipe) Recipe);

impl Asset for Recipe {}

impl VisitAssetDependencies for Recipe {
    fn visit_dependencies(&self, _visit: &mut impl FnMut(UntypedAssetId)) {}
}

/// Why a recipe asset did not load. After a failed reload, the terrain keeps the last recipe that loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadRecipeError {
    /// The file could not be read.
    #[error(transparent)]
    Read(#[from] io::Error),
    /// The recipe has faults.
    #[error(transparent)]
    Faulty(#[from] RecipeError),
}

#[derive(TypePath)]
struct RecipeLoader {
    /// Packs, images and models are read straight from the disk, so a recipe needs to know where it is.
    asset_folder: PathBuf,
}

impl AssetLoader for RecipeLoader {
    type Asset = Recipe;
    type Settings = ();
    type Error = LoadRecipeError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Recipe, LoadRecipeError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let document = Document::of_recipe_file(&self.asset_folder.join(context.path().path()), &Text::decode(&bytes))?;
        for path in document.linked_paths() {
            if let Ok(path) = path.strip_prefix(&self.asset_folder) {
                // Reading a file through Bevy makes it reload the recipe when that file changes. Checking reports a
                // missing one, with its key.
                let _ = context.read_asset_bytes(path.to_owned()).await;
            }
        }
        let recipe = document.check()?;
        for warning in document.warnings(&recipe) {
            warn!("{warning}");
        }
        Ok(recipe)
    }

    fn extensions(&self) -> &[&str] {
        &["toml"]
    }
}
