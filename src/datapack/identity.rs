//! Ids and digests: what identifies noise settings, a pack and the game's data in text that is stored.

use serde::{Deserialize, Serialize};

use super::file::{FileKind, PackFault};
use super::json::{Node, Read};
use super::{Choice, Pack, Settings, Stack};

/// Noise settings that are written inside a dimension have this, then the dimension's id, as their id.
const IN_DIMENSION: &str = "dimension/";
/// The section of `pack.mcmeta` in which a patch pack lists the packs beneath it. The game ignores it.
pub(super) const META_SECTION: &str = "farlands";

/// A pack, as another pack records it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PackRecord {
    /// Of its file or folder.
    pub name: String,
    /// See [`Pack::digest`].
    pub digest: String,
}

impl PackRecord {
    pub fn of(pack: &Pack) -> Self {
        Self { name: pack.name(), digest: pack.digest() }
    }

    /// The packs that the `pack.mcmeta` at `root` was made to go on top of, lowest first.
    pub(super) fn read_beneath(root: Node) -> Read<Vec<Self>> {
        let Some(list) = root.get(META_SECTION).and_then(|section| section.get("beneath")) else {
            return Ok(Vec::new());
        };
        let read = |entry: Node| {
            Ok(Self { name: entry.require("name")?.text()?.into(), digest: entry.require("digest")?.text()?.into() })
        };
        list.items()?.into_iter().map(read).collect()
    }
}

/// The game's data, as a screenshot records it. The default stands for no game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GameRecord {
    /// The first version of the game that has its format of data packs.
    pub version: String,
    /// Of its terrain files. It is the same for a jar and for that jar unpacked.
    pub digest: String,
}

impl GameRecord {
    /// What to tell the user of a picture that was taken with this game, and is opened with `now`.
    pub fn mismatch(&self, now: &Self) -> Option<String> {
        let describe = |game: &Self| match game.version.as_str() {
            "" => "no game data".to_owned(),
            version => format!("the data of Minecraft {version}"),
        };
        let opened_with = if self.version == now.version { "other data of that version".into() } else { describe(now) };
        (self != now).then(|| {
            format!(
                "this picture was taken with {}, but is opened with {opened_with}, so its terrain may differ. \
                 Choose the game with --game",
                describe(self)
            )
        })
    }
}

impl Pack {
    /// The packs that it was made to go on top of, lowest first.
    pub fn beneath(&self) -> &[PackRecord] {
        &self.meta.beneath
    }
}

impl Stack {
    /// What recipes call `settings`. Those of a loose file, and blank ones, have no id.
    pub fn settings_id(&self, settings: &Settings) -> Option<String> {
        match self.id_of(&settings.files[0])? {
            (FileKind::Settings, id) => Some(id.into()),
            _ => Some(format!("{IN_DIMENSION}{}", settings.dimension.as_ref()?)),
        }
    }

    /// The settings with this [`Self::settings_id`].
    pub fn settings_with_id(&self, id: &str) -> Read<Settings> {
        let settings = self.settings(Choice::of_settings_id(id))?;
        if self.settings_id(&settings).as_deref() == Some(id) {
            return Ok(settings);
        }
        Err(PackFault::plain("", format!("this world cannot have the noise settings `{id}`")))
    }

    /// Where in a pack the file is that `settings` are written in. For a loose file, its name.
    pub fn settings_path(&self, settings: &Settings) -> String {
        let file = &settings.files[0];
        match self.id_of(file) {
            Some((kind, id)) => kind.path_in_pack(id),
            None => file.origin.rsplit(['/', '\\']).next().unwrap_or_default().into(),
        }
    }

    /// A note on each pack that a patch pack was made to go on top of, and that is not beneath it as it was then.
    pub fn notes_on_patches(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.packs.iter().all(|pack| pack.beneath().is_empty()) {
            return notes;
        }
        let present: Vec<_> = self.packs.iter().map(PackRecord::of).collect();
        for (index, patch) in self.packs.iter().enumerate() {
            let lower = &present[..index];
            for wanted in patch.beneath() {
                if lower.iter().any(|pack| pack.digest == wanted.digest) {
                    continue;
                }
                let has_name = lower.iter().any(|pack| pack.name == wanted.name);
                let state = if has_name { "has changed since" } else { "is not beneath it" };
                notes.push(format!("{} was made to go on top of `{}`, which {state}", patch.name(), wanted.name));
            }
        }
        notes
    }
}

impl<'a> Choice<'a> {
    /// The choice that leads to the settings with this [`Stack::settings_id`].
    pub fn of_settings_id(id: &'a str) -> Self {
        id.strip_prefix(IN_DIMENSION).map_or(Self::Settings(id), Self::Dimension)
    }
}

impl FileKind {
    /// Where in a pack the file of this kind and id is.
    pub fn path_in_pack(self, id: &str) -> String {
        let (namespace, name) = id.split_once(':').unwrap_or(("minecraft", id));
        format!("data/{namespace}/{}", self.path(name))
    }
}
