//! Each action of the policy, and what it changes in the state of the call.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::{Driver, Found, KNOWN, Observer, Task};
use crate::approx::{Shortener, first_answer, shorten_solution};
use crate::budget::{Budget, Limit};
use crate::proof::Step;
use crate::search;
use crate::solver::Algorithm;
use crate::solver::policy::{CONSTRUCTION_MAY_WIN, KNOWN_SHORTENING_PARTS, Last, UNLIMITED_KNOWN_SHORTENING};
use crate::solver::recipe::Recipe;

/// A proof turns to its other end only if that has less than this share of the nodes, as it loses its leads.
const WORTH_TURNING: f64 = 0.9;
const MAX_SAMPLE_CELLS: usize = 40_000;
/// Shortening holds so many copies of the solution to beat: its own, the best so far, and one that is reported.
const COPIES_WHILE_SHORTENING: usize = 3;

impl<'a> Driver<'a> {
    pub(super) fn search(&mut self, bound: usize, until: Duration) {
        let (budget, mut bound) = (self.budget_until(until), bound);
        let ending = match &mut self.task {
            Task::Length(range) => {
                bound = bound.max(*range.start());
                match self.proof.step(bound, budget.into()) {
                    Step::Solved(moves) => Ok(Some(moves)),
                    Step::Raised => Ok(None),
                    Step::Paused(limit) => Err(limit),
                }
            }
            Task::Count(count) => count.run(budget).map(|()| None),
            Task::Units(units) => self.proof.search_last(units, budget.into()),
        };
        let time = self.after(ending.as_ref().map(drop).map_err(|&limit| limit));
        self.setup.tables.count_search(time);
        self.state.searched += time;
        self.state.in_iteration += time;
        if self.lower_bound() > bound {
            let nodes = self.proof.nodes().in_tree;
            let in_iteration = nodes - std::mem::replace(&mut self.first_nodes[1], nodes);
            self.state.forecast.record(bound, in_iteration, std::mem::take(&mut self.state.in_iteration));
        }
        (self.state.lower_bound, self.state.upgrade) = (self.lower_bound(), self.setup.tables.upgrade());
        match ending {
            Ok(Some(mut moves)) => {
                self.setup.end.turn_back(self.instance, &mut moves);
                self.keep((moves, self.setup.algorithm_name()));
            }
            Ok(None) => {}
            Err(limit) => {
                let is_paid =
                    self.state.upgrade.is_some_and(|upgrade| upgrade.unpaid == Some(Duration::ZERO));
                if limit == Limit::Memory || is_paid {
                    self.make_room_for_tables();
                }
                self.take_best_tables();
            }
        }
    }

    pub(super) fn shorten(&mut self, until: Duration, observer: Observer) {
        let (budget, bound) = (self.budget_until(until), self.lower_bound());
        let metric = self.metric();
        self.state.last_shortening = until.saturating_sub(self.state.now);
        let mut offer = |driver: &mut Self, found| {
            driver.keep(found);
            if driver.state.prospect.is_some() {
                observer(driver);
            }
        };
        if let Some(known) = self.known.take() {
            let time =
                budget.remaining().map_or(UNLIMITED_KNOWN_SHORTENING, |left| left / KNOWN_SHORTENING_PARTS);
            let moves = shorten_solution(self.instance, &known, budget.at_most(time));
            let is_best = self.state.best.is_none_or(|best| metric.length(&moves) <= best);
            // It is the best at first, so it always has a second spell. The first may have had no time.
            self.known = is_best.then(|| moves.clone());
            if is_best {
                offer(self, (moves, KNOWN));
            }
        }
        if self.state.shortened_at.is_none()
            && self.state.best.is_none_or(|best| best > CONSTRUCTION_MAY_WIN * bound)
        {
            let moves = first_answer(self.instance);
            if self.state.best.is_none_or(|best| metric.length(&moves) < best) {
                let known = self.known.as_ref().map_or(0, Vec::len);
                self.answer_memory = Some(budget.memory().overdraw(moves.len() + known));
                offer(self, (moves, "row by row"));
            }
        }
        let to_beat =
            self.best.as_ref().filter(|(moves, _)| metric.length(moves) > bound && budget.check().is_ok());
        if let Some((to_beat, _)) = to_beat
            && let Ok(_copies) = budget.memory().reserve(COPIES_WHILE_SHORTENING * to_beat.len())
        {
            let to_beat = to_beat.clone();
            let mut shortener =
                self.shortener.take().unwrap_or_else(|| Box::new(Shortener::new(self.instance)));
            let meets_bound = AtomicBool::new(false);
            shortener.run(budget.until(&meets_bound), &to_beat, &mut |moves| {
                meets_bound.store(metric.length(&moves) == bound, Relaxed);
                self.state.now = self.elapsed();
                offer(self, (moves, "heuristic search"));
            });
            if let Some((_, name)) = self.best.as_mut().filter(|(moves, _)| *moves != to_beat) {
                *name = shortener.name();
            }
            self.shortener = Some(shortener);
        }
        self.after(budget.check().and(Err(Limit::Time)));
        self.state.shortened_at = Some(bound);
        self.take_best_tables();
    }

    /// Estimates the tree of `bound` from both ends, and goes on from the one where it is smaller.
    pub(super) fn sample(&mut self, bound: usize, width: usize, until: Duration) {
        let (budget, affordable) = (self.budget_until(until), self.sample_width(width));
        // The proof's own search may be tailored, which the other end's is not.
        let mut nodes = self.setup.search().tree_size(bound, affordable, budget);
        let other = nodes.and_then(|_| self.setup.reversed(self.instance)).and_then(|setup| {
            let proof = setup.proof();
            Some((proof.tree_size(bound, affordable, budget)?, proof, setup))
        });
        // What has been searched of this iteration would be lost.
        let done = (self.proof.nodes().in_tree - self.first_nodes[1]) as f64;
        if let Some((fewer, proof, setup)) =
            other.filter(|other| Some(other.0 + done) < nodes.map(|it| it * WORTH_TURNING))
        {
            self.proof.turn_to(proof);
            (self.setup, nodes, self.state.tailored) = (setup, Some(fewer), None);
            self.state.has_tables = self.setup.tables.tier().is_some();
            (self.first_nodes[1], self.state.in_iteration) = (self.proof.nodes().in_tree, Duration::ZERO);
        } else if self.state.tailored == Some(bound)
            && self.setup.tables.recipe().is_some_and(Recipe::is_catalog)
        {
            nodes = self.proof.tree_size(bound, affordable, budget);
        }
        if let Some(nodes) = nodes {
            self.state.forecast = self.state.forecast.sampled(bound, nodes * self.seconds_a_node());
        }
        self.after(budget.check());
        (self.state.sampled, self.state.lower_bound) = (Some((bound, width)), self.lower_bound());
        self.take_best_tables();
    }

    /// Goes on with the partitions that suit the tree of `bound`, if the tables have any to choose from.
    pub(super) fn tailor(&mut self, bound: usize, until: Duration) {
        let budget = self.budget_until(until);
        if let Some(search) = self.setup.search().tailored(bound, budget) {
            self.proof.switch(search);
            let width = self.state.sampled.map(|(_, width)| self.sample_width(width));
            if let Some(nodes) = width.and_then(|width| self.proof.tree_size(bound, width, budget)) {
                self.state.forecast = self.state.forecast.sampled(bound, nodes * self.seconds_a_node());
            }
        }
        self.after(budget.check());
        (self.state.tailored, self.state.lower_bound) = (Some(bound), self.lower_bound());
    }

    /// A sample's memory is not counted, so on large boards it stays narrow.
    pub(super) fn sample_width(&self, wanted: usize) -> usize {
        wanted.min(MAX_SAMPLE_CELLS / self.instance.shape().cells())
    }

    pub(super) fn fetch(&mut self) {
        self.make_room_for_tables();
        self.setup.tables.fetch();
        self.take_best_tables();
    }

    pub(super) fn wait(&mut self, until: Duration) {
        let time = self.after(self.setup.tables.wait(self.budget_until(until)));
        self.state.waited += time;
        self.take_best_tables();
    }

    /// With the tables at hand, and the threads that it has had.
    pub(super) fn seconds_a_node(&self) -> f64 {
        self.state.searched.as_secs_f64() / (self.proof.nodes().total() - self.first_nodes[0]).max(1) as f64
    }

    /// Building tables takes memory that a tree of A* may hold, and they will make that tree needless.
    fn make_room_for_tables(&mut self) {
        let lacks_room = self.setup.tables.bytes_to_build() > self.budget.memory().available();
        if lacks_room && self.setup.algorithm() == Algorithm::AStar && matches!(self.task, Task::Length(_)) {
            self.proof.switch(self.setup.search()).free();
        }
    }

    fn take_best_tables(&mut self) {
        if self.setup.tables.refresh() {
            match &mut self.task {
                // A count starts afresh, which at the end of the call would only lose what it has.
                Task::Count(_) if self.budget.check().is_err() => {}
                Task::Count(count) => {
                    let (length, order) = (count.graph().length, count.graph().order);
                    *count = search::count(self.setup.tables.heuristic(), self.instance, length, order);
                }
                _ => drop(self.proof.switch(self.setup.search())),
            }
            self.first_nodes = [self.proof.nodes().total(), self.proof.nodes().in_tree];
            self.state.take_tables(self.lower_bound());
        }
        self.state.upgrade = self.setup.tables.upgrade();
    }

    fn keep(&mut self, found: Found) {
        (self.state.best, self.best) = (Some(self.metric().length(&found.0)), Some(found));
    }

    fn budget_until(&self, until: Duration) -> Budget<'a> {
        let budget = self.budget.ending(self.started.checked_add(until));
        let is_optional = self.state.stage.is_some_and(|(stage, _)| stage.is_optional(self.state.prospect));
        if is_optional { budget.for_polishing() } else { budget }
    }

    /// Notes how an action ended, and returns the time that it took.
    fn after(&mut self, ending: Result<(), Limit>) -> Duration {
        let before = self.state.now;
        self.state.now = self.elapsed();
        self.state.last = ending.map_or_else(Last::Paused, |()| Last::Progress);
        self.state.is_hurried = self.budget.for_polishing().is_stopped();
        self.state.now.saturating_sub(before)
    }
}
