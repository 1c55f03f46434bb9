//! Reads files out of a folder, a zip or a jar, within limits. Nothing is written to disk.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use crate::datapack::ids::FileKind;
use crate::datapack::json::{File, PackFault, PackResult};
use crate::datapack::read::mods::may_change_terrain;
use crate::files;

/// The largest file that is read from a pack, once unpacked.
pub const MAX_FILE_BYTES: u64 = 16 << 20;
/// The largest dimension or world preset, which may hold a list of 100,000 biomes.
const MAX_DIMENSION_BYTES: u64 = 96 << 20;
/// The most that is read from the packs of a world, once unpacked. Only terrain files are read.
const MAX_PACK_BYTES: u64 = 128 << 20;
/// The most terrain files in them.
const MAX_FILES: usize = 50_000;
/// The most JSON values in those files. A parsed value takes far more memory than its text.
const MAX_VALUES: usize = 4_000_000;
/// The most files whose names are listed, to find those that are misplaced.
const MAX_LISTED: usize = 200_000;
/// The most archives within archives in the packs of a world. Each is unpacked into memory.
const MAX_INNER_ARCHIVES: usize = 1024;
/// The most bytes in them.
const MAX_INNER_BYTES: u64 = 256 << 20;
/// How many archives may lie round another.
const MAX_NESTING: usize = 4;

/// How much has been read, to hold a world to the limits above.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ReadTotals {
    bytes: u64,
    files: usize,
    values: usize,
    inner_archives: usize,
    inner_bytes: u64,
}

impl ReadTotals {
    pub fn of(file: &File) -> Self {
        // Every value but the first follows one of these.
        let values = file.text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        Self { bytes: file.text.len() as u64, files: 1, values, ..Self::default() }
    }

    /// Adds `more`. If that passes a limit, the fault names the pack at `path`.
    pub fn add(&mut self, more: Self, path: &Path) -> PackResult<()> {
        self.bytes += more.bytes;
        self.files += more.files;
        self.values += more.values;
        self.inner_archives += more.inner_archives;
        self.inner_bytes = self.inner_bytes.saturating_add(more.inner_bytes);
        let limit = if self.bytes > MAX_PACK_BYTES {
            format!("{} MiB of terrain files", MAX_PACK_BYTES >> 20)
        } else if self.files > MAX_FILES {
            format!("{MAX_FILES} terrain files")
        } else if self.values > MAX_VALUES {
            format!("{MAX_VALUES} JSON values")
        } else if self.inner_archives > MAX_INNER_ARCHIVES {
            format!("{MAX_INNER_ARCHIVES} archives within archives")
        } else if self.inner_bytes > MAX_INNER_BYTES {
            format!("{} MiB of archives within archives", MAX_INNER_BYTES >> 20)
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

/// A folder, a zip or a jar, which may itself lie in an archive. Paths within it have `/` between their parts, and
/// those of folders end in one.
pub(crate) struct Archive {
    pub path: PathBuf,
    zip: Option<Zip>,
    /// How many archives lie round it.
    nesting: usize,
    pub totals: ReadTotals,
}

trait ZipSource: Read + Seek {}

impl<T: Read + Seek> ZipSource for T {}

struct Zip {
    archive: ZipArchive<Box<dyn ZipSource>>,
    indices: BTreeMap<String, usize>,
}

impl Zip {
    /// Reads the list of the entries in `source`, which is the file at `path`.
    fn new(path: &Path, source: io::Result<impl ZipSource + 'static>) -> PackResult<Self> {
        let archive =
            source.map_err(Into::into).and_then(|source| ZipArchive::<Box<dyn ZipSource>>::new(Box::new(source)));
        let archive = archive
            .map_err(|error| PackFault::plain(path.display(), format!("cannot be read as a zip or a jar: {error}")))?;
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
    /// `path` may lead into an archive, as `repository.zip/packs/hills` does.
    pub fn open(path: &Path) -> PackResult<Self> {
        let outer = path_on_disk(path);
        let metadata = fs::metadata(outer).map_err(|error| unreadable(path, &error))?;
        let zip = metadata.is_file().then(|| Zip::new(outer, files::open_input(outer).map(BufReader::new)));
        let mut archive = Self { path: outer.into(), zip: zip.transpose()?, nesting: 0, totals: ReadTotals::default() };
        for step in path.strip_prefix(outer).into_iter().flatten() {
            archive = archive.enter(&step.to_string_lossy())?;
        }
        Ok(archive)
    }

    /// The folder or the archive called `name` at the top of this zip.
    fn enter(mut self, name: &str) -> PackResult<Self> {
        let folder = format!("{name}/");
        let Some(zip) = self.zip.as_mut().filter(|zip| zip.under(&folder).next().is_some()) else {
            return self.open_inner(name);
        };
        let within = |(path, &index): (&String, &usize)| Some((path.strip_prefix(&folder)?.to_owned(), index));
        zip.indices = zip.indices.iter().filter_map(within).collect();
        self.path.push(name);
        Ok(self)
    }

    /// The archive at `name`. Its totals start from those of this one, which include it.
    pub fn open_inner(&mut self, name: &str) -> PackResult<Self> {
        let path = self.path.join(name);
        let nesting = self.nesting + 1;
        if nesting > MAX_NESTING {
            return Err(PackFault::plain(path.display(), format!("archives may nest at most {MAX_NESTING} deep")));
        }
        self.totals.add(ReadTotals { inner_archives: 1, ..ReadTotals::default() }, &self.path)?;
        let Some(Zip { archive, indices }) = &mut self.zip else {
            return Ok(Self { nesting, totals: self.totals, ..Self::open(&path)? });
        };
        let missing = || PackFault::plain(path.display(), "cannot be read: the archive has no such folder or file");
        let index = *indices.get(name).ok_or_else(missing)?;
        let entry = archive.by_index(index).map_err(|error| unreadable(&path, &error.into()))?;
        // No more is unpacked than the entry declares, so one that is too large is refused at once.
        let size = entry.size();
        self.totals.add(ReadTotals { inner_bytes: size, ..ReadTotals::default() }, &self.path)?;
        let mut bytes = Vec::new();
        let source = entry.take(size).read_to_end(&mut bytes).map(|_| Cursor::new(bytes));
        Ok(Self { zip: Some(Zip::new(&path, source)?), path, nesting, totals: self.totals })
    }

    /// Whether there is a file at `name`.
    pub fn has(&self, name: &str) -> bool {
        self.zip.as_ref().map_or_else(|| self.path.join(name).is_file(), |zip| zip.indices.contains_key(name))
    }

    /// Whether the `data` folder of `root` has a terrain file. None is read.
    pub fn has_terrain(&self, root: &str) -> bool {
        self.list(&format!("{root}data/")).iter().any(|namespace| {
            FileKind::all().any(|(_, folder)| {
                // A zip has entries for its folders too, and they may come first.
                let paths = self.walk(&format!("{root}data/{namespace}{folder}"), 64);
                paths.iter().any(|path| path.ends_with(".json"))
            })
        })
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
            for (_, folder) in FileKind::all() {
                for name in self.walk(&format!("{root}data/{namespace}/{folder}"), usize::MAX) {
                    let path = format!("data/{namespace}/{folder}{name}");
                    if let Some((kind, id)) = FileKind::of_path(&path)
                        && let Some(file) = self.read_at_most(&format!("{root}{path}"), max_bytes_of(kind))?
                        && (kind != FileKind::Modifier || may_change_terrain(&file))
                    {
                        files.push(TerrainFile { kind, id, file });
                    }
                }
            }
        }
        Ok(files)
    }

    /// The JSON file at `name`, if there is one. It counts towards the totals.
    pub fn read(&mut self, name: &str) -> PackResult<Option<Arc<File>>> {
        self.read_at_most(name, MAX_FILE_BYTES)
    }

    fn read_at_most(&mut self, name: &str, max_bytes: u64) -> PackResult<Option<Arc<File>>> {
        let Some(bytes) = self.read_bytes(name, max_bytes)? else { return Ok(None) };
        let file = File::new(self.path.join(name).display().to_string(), &bytes);
        self.totals.add(ReadTotals::of(&file), &self.path)?;
        Ok(Some(file))
    }

    /// The contents of the file at `name`, if there is one.
    pub fn read_bytes(&mut self, name: &str, max_bytes: u64) -> PackResult<Option<Vec<u8>>> {
        let path = self.path.join(name);
        match &mut self.zip {
            Some(Zip { archive, indices }) => indices
                .get(name)
                .map(|&index| read_limited(&path, archive.by_index(index).map_err(io::Error::from), max_bytes)),
            None => path.is_file().then(|| read_limited(&path, files::open_input(&path), max_bytes)),
        }
        .transpose()
    }
}

/// The archive that `path` leads into, or else `path` itself.
pub(crate) fn path_on_disk(path: &Path) -> &Path {
    path.ancestors().find(|outer| outer.exists()).filter(|outer| outer.is_file()).unwrap_or(path)
}

fn unreadable(path: &Path, error: &io::Error) -> PackFault {
    PackFault::plain(path.display(), format!("cannot be read: {error}"))
}

/// A file that is in no archive.
pub(crate) fn read_loose(path: &Path) -> PackResult<Arc<File>> {
    Ok(File::new(path.display().to_string(), &read_limited(path, files::open_input(path), MAX_FILE_BYTES)?))
}

fn max_bytes_of(kind: FileKind) -> u64 {
    if matches!(kind, FileKind::Dimension | FileKind::WorldPreset) { MAX_DIMENSION_BYTES } else { MAX_FILE_BYTES }
}

fn read_limited(path: &Path, source: io::Result<impl Read>, max_bytes: u64) -> PackResult<Vec<u8>> {
    let mut bytes = Vec::new();
    let message = match source.and_then(|source| source.take(max_bytes + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= max_bytes => return Ok(bytes),
        Ok(_) => format!("too large: this file of a pack may be at most {} MiB", max_bytes >> 20),
        Err(error) => return Err(unreadable(path, &error)),
    };
    Err(PackFault::plain(path.display(), message))
}
