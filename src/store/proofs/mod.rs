//! The folder of a proof: one plan, and the records of every process that has worked on it.
//!
//! No file has two writers, and nothing is locked, so the folder may be shared over a network.

mod format;

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use format::{Fault, PlanId};

use super::unique_name;
use crate::proof::{Ledger, Plan, Record};
use crate::puzzle::Puzzle;

const PLAN: &str = "plan.tsv";
const RECORDS: &str = "records";
/// The extension of a file that only grows.
const LOG: &str = "tsv";
/// The extension of a file with one record of an unfinished unit. It is replaced, since such records are long.
const CHECKPOINT: &str = "checkpoint";
const PARTIAL: &str = "partial";

#[derive(Debug, thiserror::Error)]
pub(crate) enum ProofError {
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
    #[error("cannot use {0}: {1}")]
    Plan(PathBuf, Fault),
}

pub(crate) struct ProofFolder {
    dir: PathBuf,
    id: PlanId,
    ledger: Ledger,
    /// How many bytes of each file are in the ledger.
    read: HashMap<PathBuf, u64>,
}

impl ProofFolder {
    /// Reads the plan and every record. `None` if `dir` has no plan.
    pub fn open(dir: &Path) -> Result<Option<Self>, ProofError> {
        let path = dir.join(PLAN);
        let Some(bytes) = if_present(&path, fs::read(&path))? else { return Ok(None) };
        let (ledger, id) = format::read_plan(&String::from_utf8_lossy(&bytes))
            .map_err(|fault| ProofError::Plan(path, fault))?;
        let mut folder = Self { dir: dir.into(), id, ledger, read: HashMap::new() };
        folder.read_records(true)?;
        Ok(Some(folder))
    }

    /// Writes `plan`, unless another process has been quicker, and opens the one that is there.
    pub fn create(dir: &Path, puzzle: &Puzzle, plan: &Plan) -> Result<Self, ProofError> {
        let (path, partial) = (dir.join(PLAN), dir.join(unique_name()).with_extension(PARTIAL));
        let write = || {
            fs::create_dir_all(dir)?;
            write_durably(&partial, &format::write_plan(puzzle, plan))?;
            // A link never replaces a file. Where there are no links, a race only wastes the loser's records.
            fs::hard_link(&partial, &path)
                .or_else(|_| if path.exists() { Ok(()) } else { fs::rename(&partial, &path) })
        };
        let written = write();
        drop(fs::remove_file(&partial));
        written.map_err(|error| ProofError::Write(path.clone(), error))?;
        Self::open(dir)?.ok_or_else(|| ProofError::Read(path, ErrorKind::NotFound.into()))
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// Takes in what other processes have added to their logs.
    pub fn refresh(&mut self) -> Result<(), ProofError> {
        self.read_records(false)
    }

    fn read_records(&mut self, is_first: bool) -> Result<(), ProofError> {
        let dir = self.dir.join(RECORDS);
        let list = fs::read_dir(&dir).and_then(|files| files.map(|file| Ok(file?.path())).collect());
        let mut paths: Vec<PathBuf> = if_present(&dir, list)?.unwrap_or_default();
        paths.retain(|path| {
            path.extension().is_some_and(|kind| kind == LOG || is_first && kind == CHECKPOINT)
        });
        paths.sort();
        for path in paths {
            let faults = match self.read_file(&path, is_first) {
                // Its writer has replaced or removed it since it was listed.
                Err(error)
                    if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle) =>
                {
                    continue;
                }
                Err(error) if is_first => {
                    tracing::warn!("not counting the records in {}: {error}", path.display());
                    continue;
                }
                faults => faults.unwrap_or_default(),
            };
            match faults[..] {
                [] => {}
                [fault] => tracing::warn!("not counting a record in {}: {fault}", path.display()),
                [fault, ..] => {
                    tracing::warn!(
                        "not counting {} records in {}; the first: {fault}",
                        faults.len(),
                        path.display()
                    );
                }
            }
        }
        Ok(())
    }

    /// Returns the faults of the new lines that do not count.
    fn read_file(&mut self, path: &Path, is_first: bool) -> io::Result<Vec<Fault>> {
        let (mut file, offset) =
            (BufReader::new(File::open(path)?), self.read.entry(path.into()).or_default());
        file.seek(SeekFrom::Start(*offset))?;
        let (mut line, mut faults) = (Vec::new(), Vec::new());
        while file.read_until(b'\n', &mut line)? > 0 {
            let record = format::read_record(&self.id, &String::from_utf8_lossy(&line));
            // The rest of this line may be on its way, so it is read again next time.
            if record == Err(Fault::CutShort) {
                faults.extend(is_first.then_some(Fault::CutShort));
                break;
            }
            faults.extend(record.and_then(|record| Ok(self.ledger.add(record)?)).err());
            *offset += line.len() as u64;
            line.clear();
        }
        Ok(faults)
    }

    /// Makes the files for this process's records.
    pub fn recorder(&mut self) -> Result<Recorder<'_>, ProofError> {
        let dir = self.dir.join(RECORDS);
        let path = dir.join(unique_name()).with_extension(LOG);
        match fs::create_dir_all(dir).and_then(|()| File::create_new(&path)) {
            Ok(log) => Ok(Recorder { folder: self, path, log }),
            Err(error) => Err(ProofError::Write(path, error)),
        }
    }
}

/// Adds one process's records to a folder.
pub(crate) struct Recorder<'a> {
    pub folder: &'a mut ProofFolder,
    path: PathBuf,
    log: File,
}

impl Recorder<'_> {
    /// Counts `record`, and logs it if it finishes its unit or has a shorter solution.
    pub fn add(&mut self, record: Record) -> Result<(), ProofError> {
        let ProofFolder { dir, id, ledger, read } = &mut *self.folder;
        let is_news = record.is_finished() || record.bound < ledger.bound();
        let line = if is_news { format::write_record(id, &record) } else { String::new() };
        // Only a false plan can contradict a search.
        ledger.add(record).map_err(|flaw| ProofError::Plan(dir.join(PLAN), flaw.into()))?;
        self.log.write_all(line.as_bytes()).map_err(|error| ProofError::Write(self.path.clone(), error))?;
        *read.entry(self.path.clone()).or_default() += line.len() as u64;
        Ok(())
    }

    /// Brings the log to the disk, and keeps what is done of `unit` if that is unfinished.
    pub fn save(&mut self, unit: usize) -> Result<(), ProofError> {
        self.log.sync_data().map_err(|error| ProofError::Write(self.path.clone(), error))?;
        let (path, partial) = (self.path.with_extension(CHECKPOINT), self.path.with_extension(PARTIAL));
        let Some(record) = self.folder.ledger.resume(unit) else {
            // One that stays behind does no harm.
            drop(fs::remove_file(path));
            return Ok(());
        };
        write_durably(&partial, &format::write_record(&self.folder.id, &record))
            .and_then(|()| fs::rename(&partial, &path))
            .map_err(|error| ProofError::Write(path, error))
    }
}

fn write_durably(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}

fn if_present<T>(path: &Path, result: io::Result<T>) -> Result<Option<T>, ProofError> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some).map_err(|error| ProofError::Read(path.into(), error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::proof::End;
    use crate::puzzle::Moves;

    #[test]
    fn the_first_plan_that_is_written_stands() {
        let (dir, puzzle) = (tempfile::tempdir().unwrap(), "1 2/0 3".parse::<Puzzle>().unwrap());
        let best = "R".parse::<Moves>().unwrap().to_vec();
        let first = Plan {
            metric: Default::default(),
            end: End::Start,
            best,
            lower_bound: 1,
            units: Vec::new(),
            nodes_per_second: 1,
        };
        for plan in [&first, &Plan { end: End::Goal, ..first.clone() }] {
            assert_eq!(ProofFolder::create(dir.path(), &puzzle, plan).unwrap().ledger().plan(), &first);
        }
    }
}
