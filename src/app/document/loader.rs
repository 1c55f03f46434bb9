//! Opens, saves, reloads and restores worlds, in answer to [`DocumentRequest`] messages.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::persistent::{Draft, PersistentState};
use super::remedies::Remedies;
use super::workbench::{CheckedWorld, Workbench};
use crate::app::notices::Notifier;
use crate::app::view::{CameraPose, MoveCamera};
use crate::compare::carry_edits;
use crate::datapack::SavedWorld;
use crate::files;
use crate::picture::Shot;
use crate::recipe::{Customized, Document, GamePaths, PackUpdate, Preset, RecipeError};

/// If a request fails, a notice says why and the last good world stays.
#[derive(Message, Clone)]
pub enum DocumentRequest {
    /// Opens a preset, a recipe, a screenshot or a pack.
    Open(PathBuf),
    /// Opens a document that was offered in place of one that failed to open.
    OpenOffered(Box<Document>),
    /// Opens a copy of a starting point, which belongs to no file yet.
    New(&'static Preset),
    /// Opens the world of a screenshot, and leaves the camera where it is.
    OpenWorldOf(Box<ShotFile>),
    /// Opens the worlds of two screenshots as A and B, seen from the camera of A.
    Compare {
        a: Box<ShotFile>,
        b: Box<ShotFile>,
    },
    /// Applies the text of a Minecraft 1.8 preset.
    PastePreset(String),
    RestoreDraft(Draft),
    /// Puts a pack on top of the open world's.
    AddPack(PathBuf),
    /// Makes the open world with this game, which is remembered for later worlds. `None` forgets the choice.
    UseGame(Option<PathBuf>),
    /// Reads the recipe's file and its packs again.
    Reload,
    Save(PathBuf),
    /// Writes the edits into the pack at `folder`, and takes them out of the recipe.
    SaveIntoPack {
        update: Arc<PackUpdate>,
        folder: PathBuf,
    },
}

/// A screenshot's metadata, and the file that it was read from.
#[derive(Clone)]
pub struct ShotFile {
    pub shot: Shot,
    pub path: PathBuf,
}

/// Another world has replaced the open one.
#[derive(Message)]
pub struct WorldOpened;

/// The world that has just been opened is to be compared with `world_a`.
#[derive(Message)]
pub struct ComparisonOpened {
    pub world_a: Arc<CheckedWorld>,
}

/// What is known about the files that worlds made of packs depend on.
#[derive(Resource, Default)]
pub struct PackSources {
    /// Where Minecraft's own data is, if the user has said.
    game: Option<PathBuf>,
    incomplete_world: Option<IncompleteWorld>,
}

/// A screenshot or a patch pack that cannot open until the user supplies a file, a pack or the game.
struct IncompleteWorld {
    document: Document,
    /// What the camera does once it opens.
    camera: MoveCamera,
}

#[derive(SystemParam)]
pub struct Loader<'w> {
    workbench: ResMut<'w, Workbench>,
    state: ResMut<'w, PersistentState>,
    sources: ResMut<'w, PackSources>,
    remedies: ResMut<'w, Remedies>,
    pose: Res<'w, CameraPose>,
    notifier: Notifier<'w>,
    camera: MessageWriter<'w, MoveCamera>,
    opened: MessageWriter<'w, WorldOpened>,
    comparisons: MessageWriter<'w, ComparisonOpened>,
}

pub fn remember_first_world(mut loader: Loader) {
    loader.sources.game = loader.workbench.document().game().map(Path::to_owned);
    loader.add_to_recent();
}

pub fn serve_requests(mut requests: MessageReader<DocumentRequest>, mut loader: Loader) {
    for request in requests.read() {
        let result = match request {
            DocumentRequest::Open(path) => loader.open(path),
            DocumentRequest::OpenOffered(document) => loader.open_offered(document),
            DocumentRequest::New(starter) => loader.start_from(starter),
            DocumentRequest::OpenWorldOf(file) => loader.open_world_of(file),
            DocumentRequest::Compare { a, b } => loader.compare(a, b),
            DocumentRequest::PastePreset(text) => loader.paste_preset(text),
            DocumentRequest::RestoreDraft(draft) => loader.restore_draft(draft),
            DocumentRequest::AddPack(path) => loader.add_pack(path),
            DocumentRequest::UseGame(path) => loader.use_game(path.as_deref()),
            DocumentRequest::Save(path) => loader.save(path),
            DocumentRequest::SaveIntoPack { update, folder } => loader.save_into_pack(update, folder),
            DocumentRequest::Reload => {
                loader.reload();
                Ok(())
            }
        };
        loader.notifier.report(result);
    }
}

impl Loader<'_> {
    fn open(&mut self, path: &Path) -> anyhow::Result<()> {
        if let Some(waiting) = self.world_that_links(path) {
            return self.open_completed(waiting);
        }
        if Shot::is_named(path) {
            return self.open_shot(path);
        }
        let mut document = Document::open(path)?;
        if let Some(game) = document.game() {
            self.sources.game = Some(game.to_owned());
            if document.stack().is_ok() {
                self.notifier.report(self.state.remember_game(Some(game)));
            }
        }
        if let Some(waiting) = self.world_completed_by(&document) {
            return self.open_completed(waiting);
        }

        document.inherit_seed(self.workbench.recipe().seed)?;
        if document.lacks_packs() {
            for folder in self.state.recent().iter().filter_map(|world| world.parent()) {
                document.find_packs_in(folder)?;
            }
        }
        if let Err(error) = self.switch_to(document.clone()) {
            if document.lacks_packs() {
                self.ask_for_missing(IncompleteWorld { document, camera: MoveCamera::FrameWorld });
            }
            return Err(error.into());
        }
        if let Some(level) = SavedWorld::level_file(path) {
            self.state.add_recent(files::folder_of(&level));
        }
        self.camera.write(MoveCamera::FrameWorld);
        Ok(())
    }

    fn open_offered(&mut self, document: &Document) -> anyhow::Result<()> {
        self.switch_to(document.clone())?;
        self.camera.write(MoveCamera::FrameWorld);
        Ok(())
    }

    fn add_pack(&mut self, path: &Path) -> anyhow::Result<()> {
        let mut document = self.workbench.document().clone();
        document.put_pack_on_top(&folder_if_named(path, "pack.mcmeta"))?;
        document.stack().map_err(RecipeError::from)?;
        self.workbench.replace(&document);
        self.workbench.regenerate();
        self.add_to_recent();
        Ok(())
    }

    fn use_game(&mut self, path: Option<&Path>) -> anyhow::Result<()> {
        let game = path.map(|path| folder_if_named(path, "version.json"));
        self.workbench.use_game(GamePaths { given: game.clone(), preferred: game.clone() })?;
        // Later worlds take it only if it suits them.
        self.sources.game = None;
        self.state.remember_game(game.as_deref())
    }

    fn game_paths(&self) -> GamePaths {
        GamePaths { given: self.sources.game.clone(), preferred: self.state.game() }
    }

    fn start_from(&mut self, starter: &Preset) -> anyhow::Result<()> {
        self.switch_to(Document::new("untitled", Document::from(starter).text()))?;
        self.camera.write(MoveCamera::FrameWorld);
        Ok(())
    }

    fn open_shot(&mut self, path: &Path) -> anyhow::Result<()> {
        let file = ShotFile { shot: Shot::read(path)?, path: path.to_owned() };
        self.open_world_of(&file)?;
        self.camera.write(MoveCamera::Restore(file.shot.view));
        Ok(())
    }

    /// The screenshot's packs, images and models are looked for beside it, and beside the recent worlds.
    fn open_world_of(&mut self, file: &ShotFile) -> anyhow::Result<()> {
        let real_path = files::follow_links(&file.path);
        let neighbours = std::iter::once(&real_path).chain(self.state.recent());
        let document = file.shot.document(neighbours.filter_map(|path| path.parent()))?;
        let result = self.switch_to(document.clone());
        if result.is_err() && (document.has_source() || document.lacks_linked_files()) {
            self.ask_for_missing(IncompleteWorld { document, camera: MoveCamera::Restore(file.shot.view.clone()) });
        }
        Ok(result?)
    }

    fn compare(&mut self, a: &ShotFile, b: &ShotFile) -> anyhow::Result<()> {
        self.open_world_of(a)?;
        let world_a = Arc::clone(self.workbench.good());
        if let Err(error) = self.open_world_of(b) {
            self.workbench.undo();
            return Err(error);
        }
        self.comparisons.write(ComparisonOpened { world_a });
        self.camera.write(MoveCamera::Restore(a.shot.view.clone()));
        Ok(())
    }

    fn ask_for_missing(&mut self, world: IncompleteWorld) {
        self.sources.incomplete_world = Some(world);
        self.notifier.info("Drop what is missing on the window, or open it, and this world will follow");
    }

    /// Returns the incomplete world, if `opened` is a pack or the game that it was waiting for. If not, that world is
    /// forgotten.
    fn world_completed_by(&mut self, opened: &Document) -> Option<IncompleteWorld> {
        let mut world = self.sources.incomplete_world.take()?;
        let packs_before = world.document.pack_paths().len();
        for folder in opened.pack_paths().iter().filter_map(|pack| pack.parent()) {
            world.document.find_packs_in(folder).ok()?;
        }
        let has_found_pack = world.document.pack_paths().len() != packs_before;
        (has_found_pack || opened.game().is_some()).then_some(world)
    }

    /// Returns the incomplete world, if the file at `path` is an image or a model that it was waiting for.
    fn world_that_links(&mut self, path: &Path) -> Option<IncompleteWorld> {
        let world = self.sources.incomplete_world.as_ref()?;
        let mut document = world.document.clone();
        document.find_linked_files_in(files::folder_of(path));
        let is_wanted = document.linked_paths().contains(&files::absolute_path(path));
        is_wanted.then(|| IncompleteWorld { document, camera: world.camera.clone() })
    }

    /// If the world still lacks something, it goes on waiting.
    fn open_completed(&mut self, world: IncompleteWorld) -> anyhow::Result<()> {
        if let Err(error) = self.switch_to(world.document.clone()) {
            self.sources.incomplete_world = Some(world);
            return Err(error.into());
        }
        self.camera.write(world.camera);
        Ok(())
    }

    /// Unsaved edits to the world that is left become a recoverable draft.
    fn switch_to(&mut self, mut document: Document) -> Result<(), RecipeError> {
        document.set_game_paths(self.game_paths());
        self.state.keep_draft(&self.workbench, self.pose.0);
        let result = self.workbench.open(document.clone());
        self.remedies.after_opening(&document, result.as_ref().err());
        result?;
        self.state.set_draft_aside();
        self.add_to_recent();
        self.opened.write(WorldOpened);
        self.notifier.dismiss_all();
        if let Some(mismatch) = self.workbench.good().game_mismatch.clone() {
            self.notifier.error(anyhow!(mismatch));
        }
        Ok(())
    }

    /// A world that has the game's settings keeps its seed, its other edits and the camera. Any other world is replaced.
    fn paste_preset(&mut self, text: &str) -> anyhow::Result<()> {
        let preset = Customized::parse("The clipboard", text)?;
        if Customized::of(self.workbench.recipe()).is_some() {
            let document = preset.applied_to(self.workbench.document().clone())?;
            self.workbench.replace(&document);
        } else {
            self.switch_to(preset.document("customized")?)?;
            self.camera.write(MoveCamera::FrameWorld);
        }
        let mut lines = vec!["Pasted the preset".to_owned()];
        lines.extend(preset.notes);
        self.notifier.info(lines.join("\n"));
        Ok(())
    }

    fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        self.workbench.save(path).with_context(|| format!("cannot save {}", path.display()))?;
        self.notifier.info(format!("Saved {}", path.display()));
        self.add_to_recent();
        Ok(())
    }

    fn save_into_pack(&mut self, update: &PackUpdate, folder: &Path) -> anyhow::Result<()> {
        self.workbench.save_into_pack(update).with_context(|| format!("cannot save into {}", folder.display()))?;
        self.notifier.info(format!("Saved the edits into {}", folder.display()));
        Ok(())
    }

    /// Where the file and the user have changed the same setting, the file wins, and the user's version is kept as a
    /// recoverable draft.
    fn reload(&mut self) {
        self.state.keep_draft(&self.workbench, self.pose.0);
        let has_conflicts = self.workbench.reload();
        if has_conflicts {
            self.state.set_draft_aside();
        }
    }

    fn restore_draft(&mut self, draft: &Draft) -> anyhow::Result<()> {
        let mut current = draft.current_document();
        current.set_game_paths(self.game_paths());
        // Edits that cannot be merged into the file as it is now are applied to the text that they were made to.
        // Save then asks for another name.
        let base = current.with_text(&draft.base);
        let can_merge = carry_edits(&base, &current.with_text(&draft.edited), &current).is_ok();
        self.switch_to(if can_merge { current.clone() } else { base.clone() })?;

        // The valid text goes first, so that there is a world to show if the last text is half typed.
        let mut has_conflicts = false;
        for text in std::iter::once(&draft.edited).chain(&draft.unfinished) {
            self.workbench.replace(&base.with_text(text));
            if can_merge {
                has_conflicts |= self.workbench.rebase_edits(&base, &current);
            }
        }
        let pose = draft.pose.confined();
        self.camera.write(MoveCamera::To(pose));
        self.state.keep_draft(&self.workbench, pose);
        if !has_conflicts {
            self.state.discard(draft);
        }
        Ok(())
    }

    fn add_to_recent(&mut self) {
        for path in self.workbench.source_files() {
            self.state.add_recent(&path);
        }
    }
}

/// The folder that the file at `path` stands for, if it has this name. Any other path is returned as it is.
fn folder_if_named(path: &Path, name: &str) -> PathBuf {
    if path.ends_with(name) { files::folder_of(path) } else { path }.into()
}
