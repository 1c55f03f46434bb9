//! The terrain files of a pack, their ids, and faults in them.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::json::{Json, Node, SyntaxError};
use crate::files::{Encoding, Text};

/// What a file describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FileKind {
    Function,
    Noise,
    Settings,
    WorldPreset,
    Dimension,
    DimensionType,
}

impl FileKind {
    /// Every kind in order, with its folder in a namespace.
    pub(super) const FOLDERS: [(Self, &str); 6] = [
        (Self::Function, "worldgen/density_function/"),
        (Self::Noise, "worldgen/noise/"),
        (Self::Settings, "worldgen/noise_settings/"),
        (Self::WorldPreset, "worldgen/world_preset/"),
        (Self::Dimension, "dimension/"),
        (Self::DimensionType, "dimension_type/"),
    ];

    /// Where in its namespace the file of this kind and name is.
    pub(super) fn path(self, name: &str) -> String {
        format!("{}{name}.json", Self::FOLDERS[self as usize].1)
    }

    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Function => "density function",
            Self::Noise => "noise",
            Self::Settings => "noise settings",
            Self::WorldPreset => "world preset",
            Self::Dimension => "dimension",
            Self::DimensionType => "dimension type",
        }
    }

    /// The kind and id of the file at `data/NAMESPACE/PATH`, if it is a terrain file with a valid name.
    pub(super) fn of(namespace: &str, path: &str) -> Option<(Self, String)> {
        let name = path.strip_suffix(".json")?;
        let (kind, name) = Self::FOLDERS.iter().find_map(|&(kind, folder)| Some((kind, name.strip_prefix(folder)?)))?;
        Some((kind, full_id(&format!("{namespace}:{name}"))?))
    }
}

/// The id with its namespace spelled out, if it is valid.
pub fn full_id(id: &str) -> Option<String> {
    let (namespace, path) = id.split_once(':').unwrap_or(("", id));
    let namespace = if namespace.is_empty() { "minecraft" } else { namespace };
    let is_plain = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '.' | '-');
    let is_valid = namespace.chars().all(is_plain) && !path.is_empty() && path.chars().all(|c| is_plain(c) || c == '/');
    is_valid.then(|| format!("{namespace}:{path}"))
}

/// The id as it may be written, where the game's own namespace can be left out.
pub fn without_namespace(id: &str) -> &str {
    id.strip_prefix("minecraft:").unwrap_or(id)
}

/// One JSON file. It is parsed when first needed.
#[derive(Debug)]
pub struct File {
    /// The pack's path, then the file's within it.
    pub origin: String,
    pub text: String,
    /// The game reads only UTF-8.
    pub encoding: Encoding,
    /// Whether some bytes were not valid in that encoding.
    pub is_malformed: bool,
    json: OnceLock<Result<Json, SyntaxError>>,
}

/// Something wrong with a pack.
#[derive(Clone, Debug)]
pub struct PackFault {
    /// The pack or the file.
    pub origin: String,
    /// The file, and the bytes of its text that are at fault.
    pub place: Option<(Arc<File>, Range<usize>)>,
    /// The path inside the JSON.
    pub path: String,
    pub message: String,
}

impl PackFault {
    pub fn plain(origin: impl ToString, message: impl Into<String>) -> Self {
        Self { origin: origin.to_string(), place: None, path: String::new(), message: message.into() }
    }

    pub(super) fn within(file: &Arc<File>, span: Range<usize>, path: String, message: String) -> Self {
        Self { origin: file.origin.clone(), place: Some((Arc::clone(file), span)), path, message }
    }
}

impl File {
    pub(super) fn new(origin: String, bytes: &[u8]) -> Arc<Self> {
        let Text { text, encoding, is_malformed } = Text::decode(bytes);
        Arc::new(Self { origin, text, encoding, is_malformed, json: OnceLock::new() })
    }

    pub(super) fn root(self: &Arc<Self>) -> Result<Node<'_>, PackFault> {
        match self.json.get_or_init(|| Json::parse(&self.text)) {
            Ok(json) => Ok(json.root(self)),
            Err((span, message)) => Err(PackFault::within(self, span.clone(), String::new(), message.clone())),
        }
    }
}
