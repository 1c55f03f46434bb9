//! Reads files out of a folder, a zip or a jar, within limits. Nothing is written to disk.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io::{self, BufReader, Read as _};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, PackFault, PackResult};
use crate::files;

/// The largest file that is read from a pack, once unpacked.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// The most that is read from the packs of a world, once unpacked. Only terrain files are read.
const MAX_PACK_BYTES: u64 = 128 << 20;
/// The most terrain files in them.
const MAX_FILES: usize = 50_000;
/// The most JSON values in those files. A parsed value takes far more memory than its text.
const MAX_VALUES: usize = 2_000_000;
/// The most files whose names are listed, to find those that are misplaced.
const MAX_LISTED: usize = 200_000;

/// How much has been read, to hold a world to the limits above.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadTotals {
    bytes: u64,
    files: usize,
    values: usize,
}

impl ReadTotals {
    pub fn of(file: &File) -> Self {
        // Every value but the first follows one of these.
        let values = file.text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        Self { bytes: file.text.len() as u64, files: 1, values }
    }

    /// Adds `more`. If that passes a limit, the fault names the pack at `path`.
    pub fn add(&mut self, more: Self, path: &Path) -> PackResult<()> {
        self.bytes += more.bytes;
        self.files += more.files;
        self.values += more.values;
        let limit = if self.bytes > MAX_PACK_BYTES {
            format!("{} MiB of terrain files", MAX_PACK_BYTES >> 20)
        } else if self.files > MAX_FILES {
            format!("{MAX_FILES} terrain files")
        } else if self.values > MAX_VALUES {
            format!("{MAX_VALUES} JSON values")
        } else {
            return Ok(());
        };
        Err(PackFault::plain(path.display(), format!("too large: the packs of a world may hold at most {limit}")))
    }
}

/// A terrain file, with the kind and id that its path gives it.
#[derive(Debug)]
pub(crate) struct TerrainFile {
    pub kind: FileKind,
    pub id: String,
    pub file: Arc<File>,
}

/// A folder, a zip or a jar. Paths within it have `/` between their parts, and those of folders end in one.
pub(crate) struct Archive {
    path: PathBuf,
    zip: Option<Zip>,
    pub totals: ReadTotals,
}

struct Zip {
    archive: ZipArchive<BufReader<fs::File>>,
    indices: BTreeMap<String, usize>,
}

impl Zip {
    fn open(path: &Path) -> zip::result::ZipResult<Self> {
        let archive = ZipArchive::new(BufReader::new(files::open_input(path)?))?;
        // Some Windows tools write backslashes.
        let names =
            archive.file_names().zip(0..).filter_map(|(name, index)| Some((name.ok()?.replace('\\', "/"), index)));
        Ok(Self { indices: names.collect(), archive })
    }

    /// What follows `folder` in the paths that start with it.
    fn under<'a>(&'a self, folder: &'a str) -> impl Iterator<Item = &'a str> {
        self.indices.range(folder.to_owned()..).map_while(move |(name, _)| name.strip_prefix(folder))
    }
}

impl Archive {
    pub fn open(path: &Path) -> PackResult<Self> {
        let fault = |message| PackFault::plain(path.display(), message);
        let metadata = fs::metadata(path).map_err(|error| fault(format!("cannot be read: {error}")))?;
        let zip = metadata.is_file().then(|| Zip::open(path)).transpose();
        let zip = zip.map_err(|error| fault(format!("cannot be read as a zip or a jar: {error}")))?;
        Ok(Self { path: path.into(), zip, totals: ReadTotals::default() })
    }

    /// The names of the files and folders directly in `folder`.
    pub fn list(&self, folder: &str) -> BTreeSet<String> {
        if let Some(zip) = &self.zip {
            return zip.under(folder).filter_map(|rest| rest.split_inclusive('/').next()).map(String::from).collect();
        }
        let name = |entry: fs::DirEntry| {
            Some(entry.file_name().into_string().ok()? + if entry.path().is_dir() { "/" } else { "" })
        };
        fs::read_dir(self.path.join(folder)).into_iter().flatten().flatten().filter_map(name).collect()
    }

    /// The path of every file under `root` that is not hidden or in `assets`, relative to it, and whether
    /// that is all of them.
    pub fn all_files(&self, root: &str) -> (Vec<String>, bool) {
        let is_hidden = |name: &str| name.starts_with('.') || name == "__MACOSX/";
        let mut paths = Vec::new();
        for name in self.list(root).into_iter().filter(|name| !is_hidden(name) && name != "assets/") {
            if name.ends_with('/') {
                let inner = self.walk(&format!("{root}{name}"), MAX_LISTED.saturating_sub(paths.len()));
                paths.extend(inner.iter().map(|path| format!("{name}{path}")));
            } else {
                paths.push(name);
            }
        }
        let is_complete = paths.len() < MAX_LISTED;
        // A zip has entries for its folders too.
        paths.retain(|path| !path.ends_with('/') && !path.split('/').any(is_hidden));
        (paths, is_complete)
    }

    /// Where the link at `name` leads, if it is a link and nothing is there.
    pub fn dangling_target(&self, name: &str) -> Option<PathBuf> {
        let path = self.path.join(name);
        fs::read_link(&path).ok().filter(|_| !path.exists())
    }

    /// The path of each file under `folder`, relative to it. It stops once it has `limit` of them.
    fn walk(&self, folder: &str, limit: usize) -> Vec<String> {
        if let Some(zip) = &self.zip {
            return zip.under(folder).take(limit).map(String::from).collect();
        }
        let mut waiting = vec![String::new()];
        let mut files = Vec::new();
        let mut seen = HashSet::new();
        while files.len() < limit
            && let Some(inner) = waiting.pop()
        {
            let Ok(real_path) = fs::canonicalize(self.path.join(folder).join(&inner)) else { continue };
            // Links can lead in a circle.
            if !seen.insert(real_path) {
                continue;
            }
            for name in self.list(&format!("{folder}{inner}")) {
                let path = format!("{inner}{name}");
                if name.ends_with('/') {
                    waiting.push(path);
                } else {
                    files.push(path);
                }
            }
        }
        files.sort();
        files
    }

    /// The terrain files in the `data` folder of `root`.
    pub fn terrain_files(&mut self, root: &str) -> PackResult<Vec<TerrainFile>> {
        let mut files = Vec::new();
        for namespace in self.list(&format!("{root}data/")).iter().filter_map(|name| name.strip_suffix('/')) {
            for (_, folder) in FileKind::FOLDERS {
                for name in self.walk(&format!("{root}data/{namespace}/{folder}"), usize::MAX) {
                    let path = format!("data/{namespace}/{folder}{name}");
                    if let Some((kind, id)) = FileKind::of_path(&path)
                        && let Some(file) = self.read(&format!("{root}{path}"))?
                    {
                        files.push(TerrainFile { kind, id, file });
                    }
                }
            }
        }
        Ok(files)
    }

    /// The file at `name`, if there is one.
    pub fn read(&mut self, name: &str) -> PackResult<Option<Arc<File>>> {
        let path = self.path.join(name);
        let file = match &mut self.zip {
            Some(Zip { archive, indices }) => match indices.get(name) {
                Some(&index) => read_limited(&path, archive.by_index(index).map_err(io::Error::from))?,
                None => return Ok(None),
            },
            None if path.is_file() => read_loose(&path)?,
            None => return Ok(None),
        };
        self.totals.add(ReadTotals::of(&file), &self.path)?;
        Ok(Some(file))
    }
}

/// A file that is in no archive.
pub(super) fn read_loose(path: &Path) -> PackResult<Arc<File>> {
    read_limited(path, files::open_input(path))
}

fn read_limited(path: &Path, source: io::Result<impl io::Read>) -> PackResult<Arc<File>> {
    let mut bytes = Vec::new();
    let message = match source.and_then(|source| source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= MAX_FILE_BYTES => return Ok(File::new(path.display().to_string(), &bytes)),
        Ok(_) => format!("too large: a file of a pack may be at most {} MiB", MAX_FILE_BYTES >> 20),
        Err(error) => format!("cannot be read: {error}"),
    };
    Err(PackFault::plain(path.display(), message))
}
