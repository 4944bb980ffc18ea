//! Chooses among the readings of a text: the one that is valid, or else the closest failure.

use super::{Fault, NotationError, Subject};

/// A reading that failed. The one with the fewest flaws is most likely what the writer meant.
#[derive(Debug)]
pub(super) struct Failure {
    pub error: NotationError,
    pub flaws: usize,
}

pub(super) type Reading<T> = Result<T, Failure>;

impl Failure {
    pub fn new(fault: Fault, subject: Subject, flaws: usize) -> Self {
        Self { error: fault.of(subject), flaws }
    }

    /// This failure, or that of a `wider` vocabulary, which may know words of the text that this one does not.
    pub fn or_closer(self, wider: Self, knows_more_words: bool) -> Self {
        let is_about_a_word = matches!(
            self.error.fault(),
            Fault::NotACell(_) | Fault::TitleWithoutBoard(_) | Fault::LabelWithoutBoard(_)
        );
        // It overlooks repeated tiles, so it must be closer by more than one typo, unless it read whole boards.
        let handicap = if wider.flaws <= 1 || is_about_a_word { 0 } else { 2 };
        let is_closer = wider.flaws.saturating_add(handicap) < self.flaws;
        if is_closer || (is_about_a_word && knows_more_words) { wider } else { self }
    }
}

/// The one result that all valid readings agree on, or else the closest failure.
pub(super) fn choose<T: PartialEq>(
    readings: impl Iterator<Item = Reading<T>>,
    describe: fn(&T) -> String,
) -> Reading<T> {
    let mut best = Err(Failure::new(Fault::Empty, Subject::Board, usize::MAX));
    for reading in readings {
        match (&best, &reading) {
            (_, Err(failure)) if is_ambiguous(failure) => return reading,
            (Ok(first), Ok(second)) if first != second => {
                return Err(Failure::new(
                    Fault::Ambiguous(describe(first), describe(second)),
                    Subject::Board,
                    0,
                ));
            }
            (Err(_), Ok(_)) => best = reading,
            (Err(closest), Err(failure)) if failure.flaws < closest.flaws => best = reading,
            _ => {}
        }
    }
    best
}

pub(super) fn is_ambiguous(failure: &Failure) -> bool {
    failure.flaws == 0 && matches!(failure.error.fault(), Fault::Ambiguous(..))
}
