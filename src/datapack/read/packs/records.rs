//! Digests that identify a pack and the game's data in stored text, such as a patch pack or a screenshot.

use serde::{Deserialize, Serialize};

use crate::datapack::json::{Node, PackResult};

/// The section of `pack.mcmeta` in which a patch pack lists the packs beneath it. The game ignores it.
pub(crate) const META_SECTION: &str = "farlands";

/// A pack, as another pack records it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PackRecord {
    /// The name of the pack's file or folder.
    pub name: String,
    /// The digest of the pack's terrain files.
    pub digest: String,
}

impl PackRecord {
    /// The packs that the `pack.mcmeta` at `root` was made to go on top of, lowest first.
    pub(super) fn read_beneath(root: Node) -> PackResult<Vec<Self>> {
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
    /// The digest of the game's terrain files, which is the same for a jar and for that jar unpacked.
    pub digest: String,
}

impl GameRecord {
    /// What to tell the user of a picture that was taken with this game, and is opened with `now`.
    pub fn mismatch(&self, now: &Self) -> Option<String> {
        if self == now {
            return None;
        }
        let describe = |game: &Self| match game.version.as_str() {
            "" => "no game data".to_owned(),
            version => format!("the data of Minecraft {version}"),
        };
        let opened_with = if self.version == now.version { "other data of that version".into() } else { describe(now) };
        Some(format!(
            "this picture was taken with {}, but is opened with {opened_with}, so its terrain may differ. \
             Choose the game with --game",
            describe(self)
        ))
    }
}
