//! A data pack in memory, and writing it where nothing is yet.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Cursor, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::standard_json::standard_json;
use super::to_json::number;
use crate::datapack::check::refusals_in_new_pack;
use crate::datapack::ids::FileKind;
use crate::datapack::json::PackFault;
use crate::datapack::read::{META, META_SECTION, PackRecord, Stack, has_extension};
use crate::datapack::version::Format;
use crate::files;
use crate::noise::{NormalNoise, Normalize};

/// A data pack that is yet to be saved.
#[derive(Clone, Debug)]
pub struct NewPack {
    /// The text of each file, by its path within the pack.
    pub files: BTreeMap<String, String>,
    /// What the user should know, such as what the pack cannot carry.
    pub notes: Vec<String>,
    /// The namespace of the ids that are made up for its functions.
    pub(crate) namespace: String,
    /// The version of the game that it is for.
    pub(super) format: Format,
    /// The game and the packs that it goes on top of.
    beneath: Vec<PathBuf>,
}

impl NewPack {
    /// An empty pack for the version of the game that `stack` is for.
    pub(crate) fn new(name: &str, stack: &Stack) -> Self {
        let beneath = stack.packs.iter().filter(|pack| !pack.is_loose()).map(PackRecord::of).collect();
        Self::above(name, stack, stack.format, beneath)
    }

    /// An empty pack for a game of this format, which takes the place of the packs of `stack`.
    pub(super) fn standing_alone(name: &str, stack: &Stack, format: Format) -> Self {
        Self::above(name, stack, format, Vec::new())
    }

    fn above(name: &str, stack: &Stack, format: Format, records: Vec<PackRecord>) -> Self {
        let description = format!("{name}: terrain made with Farlands");
        let major = format.major;
        let mut meta = if format.has_min_and_max_format() {
            json!({"pack": {"description": description, "min_format": major, "max_format": major}})
        } else {
            json!({"pack": {"description": description, "pack_format": major}})
        };
        if !records.is_empty() {
            meta[META_SECTION] = json!({"beneath": records});
        }
        Self {
            files: BTreeMap::from([(META.into(), format!("{meta:#}\n"))]),
            notes: Vec::new(),
            format,
            namespace: slug(name).replace('/', "_"),
            beneath: stack
                .game
                .iter()
                .cloned()
                .chain(stack.packs.iter().map(|pack| pack.path_on_disk().into()))
                .collect(),
        }
    }

    /// `text` may be a copy of a pack's file, with its comments.
    pub(super) fn add(&mut self, kind: FileKind, id: &str, text: String) {
        self.files.insert(kind.path_in_pack(id), text);
    }

    /// Takes the comments and the other liberties of lenient JSON out of the files that are copies.
    pub(crate) fn make_standard(&mut self) {
        for text in self.files.values_mut() {
            *text = standard_json(text);
        }
    }

    pub(super) fn add_json(&mut self, kind: FileKind, id: &str, value: &Value) {
        self.files.insert(kind.path_in_pack(id), format!("{value:#}\n"));
    }

    pub(crate) fn add_noise(&mut self, id: &str, noise: &NormalNoise) {
        let list = |amplitudes: &[f64]| Value::from_iter(amplitudes.iter().copied().map(number));
        if !self.format.is_from_26_3() {
            let json = json!({"firstOctave": noise.first_octave, "amplitudes": list(&noise.to_settings().amplitudes)});
            return self.add_json(FileKind::Noise, id, &json);
        }
        let amplitudes = if noise.amplitudes.is_empty() { &[0.0] } else { &noise.amplitudes[..] };
        let mut json = json!({"base_octave": noise.first_octave});
        // Only what differs from its default.
        for (is_given, key, value) in [
            (amplitudes.len() > 1, "octave_count", amplitudes.len().into()),
            (noise.base_amplitude != 1.0, "base_amplitude", number(noise.base_amplitude)),
            (amplitudes.iter().any(|&amplitude| amplitude != 1.0), "amplitude_modifiers", list(amplitudes)),
            (
                noise.normalize != Normalize::Yes,
                "normalize",
                noise.normalize.flag().map_or(Normalize::LEGACY_NAME.into(), Value::from),
            ),
        ] {
            if is_given {
                json[key] = value;
            }
        }
        self.add_json(FileKind::Noise, id, &json);
    }

    /// Notes one thing about all of `names`, if there are any.
    pub(crate) fn note_on(&mut self, names: impl IntoIterator<Item = impl AsRef<str>>, note: &str) {
        let names: Vec<_> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
        if !names.is_empty() {
            self.notes.push(format!("{}: {note}", names.join(", ")));
        }
    }

    /// What the game of `stack` would refuse in this pack, on top of that stack.
    pub(crate) fn refusals(&self, stack: &Stack) -> Vec<PackFault> {
        refusals_in_new_pack(&self.files, stack, self.format)
    }

    /// Writes it in one step, as a zip if `path` ends in `.zip` and otherwise as a folder. It
    /// replaces nothing, and is not put inside the packs that it was made from.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        if path.exists() {
            let message = "it exists already, and a pack replaces nothing: choose a new name";
            return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
        }
        self.check_destination(path)?;
        if has_extension(path, &["zip"]) {
            files::create(path, &self.zipped()?)
        } else {
            files::create_folder(path, &self.files)
        }
    }

    /// Writes it as a zip, in place of any file at `path` except the packs and the game that it was made from.
    pub fn replace_zip(&self, path: &Path) -> io::Result<()> {
        self.check_destination(path)?;
        files::replace_protecting(path, &self.zipped()?, &self.beneath)
    }

    fn check_destination(&self, path: &Path) -> io::Result<()> {
        let refuse = |message: &str| Err(io::Error::other(message));
        let folder = fs::canonicalize(files::folder_of(&files::follow_links(path)))?;
        if self.beneath.iter().flat_map(fs::canonicalize).any(|original| folder.starts_with(original)) {
            return refuse("that is inside the data that it was made from: choose a place beside it");
        }
        // An id may have `..` in it.
        if let Some(name) = self.files.keys().find(|name| name.split('/').any(|step| step.trim_matches('.').is_empty()))
        {
            return refuse(&format!("`{name}` is not a path within a pack: rename that function or noise"));
        }
        Ok(())
    }

    fn zipped(&self) -> io::Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in &self.files {
            zip.start_file(name, SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// The nearest thing to `name` that can be the path of an id.
pub(super) fn slug(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' };
    let step = |step: &str| if step.is_empty() { "_".into() } else { step.chars().take(60).map(plain).collect() };
    name.split('/').map(step).collect::<Vec<String>>().join("/")
}
