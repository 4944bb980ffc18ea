//! Table files in a folder: lock, write, check, load.
//!
//! A file gets its name only when it is whole, and is read into memory and checked before use. So neither a
//! crash while it is written nor a change to it afterwards can reach a search.

mod lock;
mod proofs;

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;
use lock::Lock;
pub(crate) use lock::LockError;
pub(crate) use proofs::{ProofError, ProofFolder};

use crate::puzzle::Metric;
use crate::solver::{SolverBuilder, TableStore};
use crate::sys::Pages;
use crate::table::{FormatError, HEADER_BYTES, Header, MAX_FILE_BYTES, TableId, TableSet, Tier};

/// An unfinished file has one name, so what a killed builder left is overwritten by the next.
const PARTIAL: &str = "partial";

impl SolverBuilder {
    /// Caches the tables that searches build in `dir`, and uses the large and huge ones that are there. Without it, no file is touched.
    /// If the folder is read-only or cannot be made, tables are kept in memory only.
    pub fn table_dir(self, dir: impl Into<PathBuf>) -> Self {
        self.store(Arc::new(Folder(dir.into())))
    }

    /// Keeps table files in `dir`, or without one in the user's cache folder, if there is any.
    pub(crate) fn table_dir_or_default(self, dir: Option<PathBuf>) -> Self {
        match Folder::given_or_default(dir) {
            Some(folder) => self.store(Arc::new(folder)),
            None => self,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum LoadError {
    #[error("it does not exist")]
    Missing,
    #[error("{0}")]
    Unreadable(io::Error),
    #[error(transparent)]
    Damaged(#[from] FormatError),
    #[error("it holds the {0}")]
    Misnamed(TableId),
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            io::ErrorKind::UnexpectedEof => Self::Damaged(FormatError::Length),
            _ => Self::Unreadable(error),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Folder(PathBuf);

impl Folder {
    pub fn given_or_default(dir: Option<PathBuf>) -> Option<Self> {
        let default = || Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("tilepath"));
        dir.or_else(default).map(Self)
    }

    pub fn dir(&self) -> &Path {
        &self.0
    }

    pub fn path(&self, id: TableId) -> PathBuf {
        let layout = id.layout();
        let blank = if id.is_catalog() { String::new() } else { format!("-blank{}", layout.blank_home) };
        let metric = if id.metric() == Metric::MultiTile { "-multi" } else { "" };
        self.0.join(format!("{}{blank}{metric}-{}.table", layout.shape, id.tier()))
    }

    /// Whether there is a file for these tables, whole or unfinished.
    pub fn has_trace_of(&self, id: TableId) -> bool {
        self.path(id).exists() || partial_files(&self.path(id)).next().is_some()
    }

    /// What a file says it holds, with no check of the rest.
    pub fn read_header(&self, id: TableId) -> Result<Header, LoadError> {
        Self::header_of(&mut File::open(self.path(id))?, id).map(|(header, _)| header)
    }

    fn header_of(file: &mut File, id: TableId) -> Result<(Header, [u8; HEADER_BYTES]), LoadError> {
        let mut bytes = [0; HEADER_BYTES];
        file.read_exact(&mut bytes)?;
        let header = Header::read(&bytes)?;
        if header.id == id { Ok((header, bytes)) } else { Err(LoadError::Misnamed(header.id)) }
    }

    pub fn read(&self, id: TableId) -> Result<TableSet, LoadError> {
        let mut file = File::open(self.path(id))?;
        let (_, header) = Self::header_of(&mut file, id)?;
        let length = Some(file.metadata()?.len())
            .filter(|length| (HEADER_BYTES as u64..=MAX_FILE_BYTES).contains(length));
        let mut image =
            Pages::zeroed(length.and_then(|length| length.try_into().ok()).ok_or(FormatError::Length)?)?;
        image[..HEADER_BYTES].copy_from_slice(&header);
        file.read_exact(&mut image[HEADER_BYTES..])?;
        Ok(TableSet::from_image(image)?)
    }

    /// Waits for the sole right to write these tables, for as long as its holder is running.
    pub fn lock(&self, id: TableId) -> Result<TableWriter, LockError> {
        fs::create_dir_all(&self.0)?;
        let path = self.path(id);
        let lock = Lock::take(&path.with_extension("lock"), || {
            if !id.tier().is_automatic() {
                tracing::warn!("waiting for another builder of the {id}");
            }
        })?;
        Ok(TableWriter { partial: path.with_extension(PARTIAL), path, _lock: Some(lock) })
    }

    /// Writes beside the lock's holder. Each renames a whole file of its own, so either may be last.
    pub fn unlocked(&self, id: TableId) -> TableWriter {
        let path = self.path(id);
        TableWriter {
            partial: path.with_extension(format!("{}.{PARTIAL}", unique_name())),
            path,
            _lock: None,
        }
    }

    fn warn_unused(&self, id: TableId, error: &LoadError) {
        let metric = if id.metric() == Metric::MultiTile { " --metric multi" } else { "" };
        let remedy = match id.tier() {
            Tier::Small | Tier::Extra => "building it again".into(),
            Tier::Huge => format!("`tilepath tables build --tier huge{metric}` makes it again"),
            Tier::Large => format!("`tilepath tables build{metric}` makes it again"),
        };
        tracing::warn!("not using {}: {error}; {remedy}", self.path(id).display());
    }
}

/// What builders of the table at `path` have left unfinished, with the lock or beside it.
fn partial_files(path: &Path) -> impl Iterator<Item = PathBuf> {
    let files = path.parent().and_then(|dir| dir.read_dir().ok()).into_iter().flatten().flatten();
    files.map(|file| file.path()).filter(|file| {
        file.extension().is_some_and(|end| end == PARTIAL)
            && file.with_extension("").with_extension("table") == *path
    })
}

/// Process numbers repeat between machines, so this is random.
fn unique_name() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}

/// The right to write or remove one table file.
pub(crate) struct TableWriter {
    path: PathBuf,
    /// No other process writes to this.
    partial: PathBuf,
    _lock: Option<Lock>,
}

impl TableWriter {
    pub fn write(&self, tables: &TableSet) -> io::Result<()> {
        let write = || {
            let mut file = File::create(&self.partial)?;
            file.write_all(tables.image())?;
            // A small file that a power cut damages fails its checksum and is built again, sooner than a sync ends.
            if !tables.header().id.tier().is_automatic() {
                file.sync_all()?;
            }
            fs::rename(&self.partial, &self.path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&self.partial)))
    }

    /// Returns whether there was a table to remove.
    pub fn remove(&self) -> io::Result<bool> {
        let remove = |path: &Path| match fs::remove_file(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            result => result.map(|()| true),
        };
        partial_files(&self.path).try_for_each(|file| remove(&file).map(drop))?;
        remove(&self.path)
    }
}

impl TableStore for Folder {
    fn stored_bytes(&self, id: TableId) -> Option<u64> {
        fs::metadata(self.path(id)).ok().map(|metadata| metadata.len())
    }

    fn load(&self, id: TableId) -> Option<TableSet> {
        match self.read(id) {
            Err(LoadError::Missing) => None,
            result => result.inspect_err(|error| self.warn_unused(id, error)).ok(),
        }
    }

    fn load_or_build(&self, id: TableId, build: &dyn Fn() -> io::Result<TableSet>) -> io::Result<TableSet> {
        if let Some(tables) = self.load(id) {
            return Ok(tables);
        }
        let writer = self.lock(id).inspect_err(|error| {
            if let LockError::Stalled(_) = error {
                tracing::warn!("building the {id} in memory only: {error}");
            }
        });
        // Another process may have built them while this one waited.
        if let Ok(tables) = self.read(id) {
            return Ok(tables);
        }
        let tables = build()?;
        if let Err(LockError::Io(error)) = writer.and_then(|writer| Ok(writer.write(&tables)?)) {
            tracing::warn!("keeping the {id} in memory only: cannot write to {}: {error}", self.0.display());
        }
        Ok(tables)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Goal, Puzzle, Random, Shape};
    use crate::solver::{Options, Solver};

    #[test]
    fn a_stored_catalog_serves_every_goal() {
        let (dir, shape, mut random) =
            (tempfile::tempdir().unwrap(), Shape::new(6, 3).unwrap(), Random::new(1));
        let catalog = TableSet::small_catalog(shape.transposed(), 5);
        Folder(dir.path().into()).lock(catalog.header().id).unwrap().write(&catalog).unwrap();
        let solver = Solver::builder().table_dir(dir.path()).build();
        solver.load_large_tables(&Goal::Standard.board(shape)).unwrap();
        let options = Options::new().require_optimal(true).time_limit(std::time::Duration::MAX);
        for goal in [(); 20].map(|()| random.arrangement(shape)) {
            let puzzle = Puzzle::new(random.walk(&goal, 30), goal).unwrap();
            let solution = solver.solve(&puzzle, &options);
            assert_eq!(solution.stats().heuristic(), "huge pattern tables");
            assert_eq!(solution.move_count(), Solver::new().solve(&puzzle, &options).move_count());
        }
    }
}
