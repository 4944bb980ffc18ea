//! Gives the blocks of a batch's files, one file after another.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::file::{Arrival, Block, Defaults, DoneRows, FileError, Reader, Topic};
use crate::cli::exit::bad_input;
use crate::cli::source::{Gauge, Source};
use crate::request::Survey;

/// How many of the first rows are looked at for advice. The rest then cost nothing.
const SURVEYED_ROWS: u64 = 100;

pub(super) struct Feed {
    /// What to call the input as a whole.
    pub name: String,
    pub gauge: Arc<Gauge>,
    current: Option<OpenFile>,
    later: std::vec::IntoIter<PathBuf>,
    has_several: bool,
    defaults: Defaults,
    done: DoneRows,
    next_index: u64,
    survey: Option<Survey>,
}

struct OpenFile {
    reader: Reader<Source>,
    name: Arc<str>,
    is_standard_input: bool,
}

impl Feed {
    /// A lone file is opened at once, so that its fault is the only output. That of one among several is a bad row.
    pub fn open(paths: &[PathBuf], defaults: Defaults, done: DoneRows) -> anyhow::Result<Self> {
        let paths = if paths.is_empty() { vec!["-".into()] } else { paths.to_vec() };
        // Whoever names a goal or a blank has thought of both.
        let survey = (defaults.goal.is_none() && defaults.context.blank.is_none()).then(Survey::default);
        let (name, gauge, has_several) = ("the input".into(), Gauge::of(&paths), paths.len() > 1);
        let later = paths.into_iter();
        let mut feed =
            Self { name, gauge, current: None, later, has_several, defaults, done, next_index: 0, survey };
        if !has_several && let Some(path) = feed.later.next() {
            feed.name = Source::name_of(&path);
            feed.current = Some(feed.open_file(&path).map_err(|error| unusable(&feed.name, error))?);
        }
        Ok(feed)
    }

    fn open_file(&self, path: &Path) -> Result<OpenFile, FileError> {
        let arrival = match (self.has_several, self.gauge.has_known_size()) {
            (true, _) => Arrival::AmongOthers,
            (false, true) => Arrival::Whole,
            (false, false) => Arrival::Live,
        };
        let source = Source::open(path, Arc::clone(&self.gauge))?;
        let reader = Reader::open(source, self.defaults.clone(), arrival)?;
        Ok(OpenFile { reader, name: Source::name_of(path).into(), is_standard_input: path == Path::new("-") })
    }

    pub fn next_block(&mut self) -> anyhow::Result<Option<Block>> {
        let Some(mut block) = self.read_block()? else {
            self.end_survey();
            return Ok(None);
        };
        block.first_index = self.next_index;
        self.next_index = block.indices().end;
        if let Some(survey) = &mut self.survey {
            let rows =
                block.indices().take_while(|&index| index < SURVEYED_ROWS).map(|index| block.row(index));
            rows.filter_map(|row| row.query.ok()).for_each(|query| survey.add(&query.puzzle));
        }
        if self.next_index >= SURVEYED_ROWS {
            self.end_survey();
        }
        self.done.mark(&mut block);
        Ok(Some(block))
    }

    fn read_block(&mut self) -> anyhow::Result<Option<Block>> {
        loop {
            if let Some(OpenFile { reader, name, is_standard_input }) = &mut self.current
                && let Some(mut block) =
                    reader.next_block().with_context(|| format!("cannot read the rest of {name}"))?
            {
                let is_all = block.first_index == 0 && reader.has_ended();
                let is_named = self.has_several || (reader.is_spread() && !*is_standard_input);
                block.default_id = (is_named && is_all && block.indices().end == 1).then(|| Arc::clone(name));
                block.file = self.has_several.then(|| Arc::clone(name));
                if self.has_several && is_all && block.may_be_one_puzzle() {
                    self.defaults.warnings.raise(Topic::TwoBoards, || {
                        format!("the two boards of {name} are read as two starts; put `Goal:` before a goal")
                    });
                }
                return Ok(Some(block));
            }
            if let Some(file) = self.current.take().filter(|file| self.has_several && file.reader.is_empty())
            {
                self.defaults.warnings.raise(Topic::EmptyFile, || format!("{} has no boards", file.name));
            }
            let Some(path) = self.later.next() else { return Ok(None) };
            match self.open_file(&path) {
                Ok(file) => self.current = Some(file),
                Err(error) => {
                    let mut block = Block::of_fault(&error.to_string());
                    block.file = Some(Source::name_of(&path).into());
                    block.default_id.clone_from(&block.file);
                    return Ok(Some(block));
                }
            }
        }
    }

    fn end_survey(&mut self) {
        if let Some(advice) = self.survey.take().and_then(|survey| survey.advice()) {
            self.defaults.warnings.raise(Topic::OtherReading, || advice);
        }
    }
}

pub(super) fn read_done(paths: &[PathBuf]) -> anyhow::Result<DoneRows> {
    let mut done = DoneRows::default();
    for path in paths {
        let read = File::open(path).map_err(FileError::Io).and_then(|file| done.read(file));
        read.map_err(|error| unusable(&format!("--skip-done {}", path.display()), error))?;
    }
    Ok(done)
}

fn unusable(name: &str, error: FileError) -> anyhow::Error {
    match error {
        FileError::Io(error) => bad_input(format!("cannot read {name}: {error}")),
        fault => bad_input(format!("{name}: {fault}")),
    }
}
