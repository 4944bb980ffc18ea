//! What a batch says on standard error when it ends.

use super::file::Place;
use super::lines::{Report, Totals};
use super::reorder::{Ending, Unanswered};
use crate::cli::exit::Exit;
use crate::cli::input::USUAL_NUMBERS;
use crate::cli::output::note;

/// More runs of unanswered rows than this are only counted.
const RUNS_SHOWN: usize = 20;

/// `earlier_answers` is how many final answers the files of `--skip-done` hold, if there are such files.
pub(super) fn sum_up(
    name: &str,
    report: Report,
    ending: &Ending,
    earlier_answers: Option<u64>,
    names_the_blank: bool,
) -> Exit {
    let Totals { bad, failed, limit_reached, passed_over, .. } = ending.totals;
    let rows = ending.count.answered - passed_over;
    if let Some(answers) = earlier_answers {
        note(format_args!("{passed_over} rows were done already."));
        if answers > passed_over && ending.unanswered.is_none() {
            note(format_args!(
                "warning: {} of the {answers} earlier answers settle no row; they are repeats, or are for other \
                 ids, boards or flags",
                answers - passed_over
            ));
        }
    }
    if bad + failed > 0 {
        note(format_args!("{} of {rows} rows could not be solved; see the `error` column.", bad + failed));
    }
    if limit_reached > 0 {
        note(format_args!("{limit_reached} of {rows} boards reached a limit before a proof."));
    }
    sum_up_attempts(ending.totals, rows, names_the_blank);
    if let Some(unanswered) = &ending.unanswered {
        note(format_args!("Stopped with {rows} rows written. Unanswered in {name}: {}.", list(unanswered)));
        if report != Report::Grades {
            note("To go on, give the same boards again with --skip-done and the file of these answers.");
        }
        return Exit::LimitReached;
    }
    if ending.count.read == 0 {
        note(format_args!("warning: {name} has no boards"));
    }
    ending.totals.exit()
}

fn sum_up_attempts(totals: Totals, rows: u64, names_the_blank: bool) {
    for (count, what) in [
        (totals.unreadable_attempts, "could not be read; see the `error` column"),
        (totals.solved_in_other_convention, "fail, but solve their puzzle under the other --convention"),
        (
            u64::from(names_the_blank) * totals.failed_with_numbers,
            &format!("fail with tile numbers; {USUAL_NUMBERS}"),
        ),
        (
            totals.unproven_best,
            "have a `best` that is not proven the fewest; a longer --time-limit, with no --weight, may help",
        ),
    ] {
        if count > 0 {
            note(format_args!("{count} of {rows} attempts {what}."));
        }
    }
}

fn list(Unanswered { lines, unread_after }: &Unanswered) -> String {
    let runs = lines.iter().take(RUNS_SHOWN).map(Place::to_string);
    let more = lines
        .get(RUNS_SHOWN)
        .map(|next| format!("more from {}", Place { last_line: next.first_line, ..next.clone() }));
    let unread = unread_after.as_ref().map(|place| format!("any after {place}"));
    let parts: Vec<_> = runs.chain(more).chain(unread).collect();
    if parts.is_empty() { "none".into() } else { parts.join(", ") }
}
