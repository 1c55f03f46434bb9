//! Linked files: the images and models that a recipe names. Each is read and decoded once for a document and all of
//! its copies, so a slider does not touch the disk.
//!
//! A field gives a path relative to the recipe, `builtin:NAME`, or the `{ name, digest }` that a screenshot records.
//! A new key that names a file must join [`LINK_KEYS`].

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use md5::{Digest, Md5};

use crate::files;
use crate::recipe::toml::field::Field;
use crate::suggest;

/// The tables whose entries may name files, each with the key that does. Its value is one file or a list.
pub(crate) const LINK_KEYS: [[&str; 2]; 2] = [["noises", "file"], ["scatter", "model"]];

/// The start of the name of a file that is part of the program.
pub(crate) const BUILT_IN_PREFIX: &str = "builtin:";

/// By their names after [`BUILT_IN_PREFIX`]. Stored recipes name them, so a released one never changes.
pub(crate) const BUILT_IN_FILES: &[(&str, &[u8])] = &[
    ("boulder.vox", include_bytes!("../../../assets/models/boulder.vox")),
    ("boulder-small.vox", include_bytes!("../../../assets/models/boulder-small.vox")),
    ("bush.vox", include_bytes!("../../../assets/models/bush.vox")),
    ("lighthouse.vox", include_bytes!("../../../assets/models/lighthouse.vox")),
    ("palm.vox", include_bytes!("../../../assets/models/palm.vox")),
    ("palm-bent.vox", include_bytes!("../../../assets/models/palm-bent.vox")),
    ("palm-tall.vox", include_bytes!("../../../assets/models/palm-tall.vox")),
];

/// The largest linked file that is read.
const MAX_FILE_BYTES: u64 = 256 << 20;

/// The MD5 of a file's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct FileDigest(pub u128);

impl FileDigest {
    fn of(bytes: &[u8]) -> Self {
        Self(u128::from_be_bytes(Md5::digest(bytes).into()))
    }

    /// As a record has it.
    pub fn to_hex(self) -> String {
        format!("{:032x}", self.0)
    }
}

/// A file, decoded.
#[derive(Debug)]
pub(crate) struct Linked<T> {
    pub contents: Arc<T>,
    pub digest: FileDigest,
}

/// The files that a document has read, by path. Its copies share them.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileCache(Arc<Mutex<HashMap<PathBuf, CachedFile>>>);

#[derive(Debug)]
struct CachedFile {
    digest: FileDigest,
    /// Whether the file may have changed since it was read.
    is_stale: bool,
    /// By the type of the contents and the decoder's options.
    decoded: HashMap<(TypeId, u64), Arc<dyn Any + Send + Sync>>,
}

/// What has been read is no part of a document's value.
impl PartialEq for FileCache {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl FileCache {
    /// Makes the next use of each file read it again. It is decoded again only if it has changed.
    pub fn mark_stale(&self) {
        for file in self.lock().values_mut() {
            file.is_stale = true;
        }
    }

    /// The digest of the file at `path`, as it was when it was last read.
    pub fn digest(&self, path: &Path) -> io::Result<FileDigest> {
        match self.lock().get(path) {
            Some(file) => Ok(file.digest),
            None => digest_on_disk(path),
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<PathBuf, CachedFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Loads the files that the fields of one recipe name.
#[derive(Clone, Copy)]
pub(crate) struct LinkedFiles<'a> {
    /// What paths are relative to.
    pub folder: &'a Path,
    pub cache: &'a FileCache,
}

impl LinkedFiles<'_> {
    /// The file that `field` names, or a fault with the key and the file.
    ///
    /// `decode` gets the file's path and its bytes. Its error says what is wrong, without naming the file. `options`
    /// stands for whatever else its result depends on.
    pub fn load<T: Any + Send + Sync>(
        self,
        field: &Field,
        options: u64,
        decode: impl FnOnce(&Path, &[u8]) -> Result<T, String>,
    ) -> Option<Linked<T>> {
        if !field.is_table() {
            return field.check(self.load_named(field.text()?, options, decode));
        }
        field.allow_only(&["name", "digest"]);
        let name = field.require("name")?.text()?;
        let digest = field.require("digest")?.text()?;
        match self.load_named(name, options, decode) {
            Ok(file) if file.digest.to_hex() == digest => Some(file),
            _ => field.fail(format!(
                "this world needs the file `{name}`, as it was when the world was recorded (MD5 {digest}). \
                 Put that file beside the screenshot"
            )),
        }
    }

    fn load_named<T: Any + Send + Sync>(
        self,
        name: &str,
        options: u64,
        decode: impl FnOnce(&Path, &[u8]) -> Result<T, String>,
    ) -> Result<Linked<T>, String> {
        let built_in = name.strip_prefix(BUILT_IN_PREFIX).map(built_in_file).transpose()?;
        let path = if built_in.is_some() { name.into() } else { self.folder.join(name) };
        let blame = |cause: String| format!("`{}`: {cause}", path.display());
        let key = (TypeId::of::<T>(), options);
        let decoded = |file: &CachedFile| {
            let contents = Arc::clone(file.decoded.get(&key)?).downcast().ok()?;
            Some(Linked { contents, digest: file.digest })
        };

        let mut cache = self.cache.lock();
        if let Some(linked) = cache.get(&path).filter(|file| !file.is_stale).and_then(decoded) {
            return Ok(linked);
        }
        let bytes = match built_in {
            Some(bytes) => bytes.to_vec(),
            None => read_file(&path).map_err(|error| blame(format!("cannot be read: {error}")))?,
        };
        let digest = FileDigest::of(&bytes);
        let unchanged = cache.remove(&path).filter(|file| file.digest == digest);
        let file =
            CachedFile { digest, is_stale: false, decoded: unchanged.map(|file| file.decoded).unwrap_or_default() };
        let file = cache.entry(path.clone()).or_insert(file);
        if let Some(linked) = decoded(file) {
            return Ok(linked);
        }
        let contents = Arc::new(decode(&path, &bytes).map_err(blame)?);
        file.decoded.insert(key, Arc::clone(&contents) as _);
        Ok(Linked { contents, digest })
    }
}

/// The built-in models, as a recipe names them.
#[cfg(feature = "app")]
pub(crate) fn built_in_models() -> impl Iterator<Item = String> {
    BUILT_IN_FILES.iter().map(|(name, _)| format!("{BUILT_IN_PREFIX}{name}"))
}

fn built_in_file(name: &str) -> Result<&'static [u8], String> {
    let file = BUILT_IN_FILES.iter().find(|(known, _)| *known == name);
    file.map(|&(_, bytes)| bytes)
        .ok_or_else(|| suggest::unknown("built-in file", name, BUILT_IN_FILES.iter().map(|&(known, _)| known)))
}

pub(crate) fn digest_on_disk(path: &Path) -> io::Result<FileDigest> {
    read_file(path).map(|bytes| FileDigest::of(&bytes))
}

fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a pipe would block.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("an image or a model may be at most {} MiB", MAX_FILE_BYTES >> 20)));
    }
    let mut bytes = Vec::new();
    files::open_input(path)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}
