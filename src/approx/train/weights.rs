//! The trainer's floating-point weights, their gradients, and the optimiser.

use std::collections::BTreeMap;

use crate::approx::score::model::{Model, Rows, SHORT_SIDE, Term, crossed};
use crate::approx::score::pattern::{Arrangement, Detail, Pattern};
use crate::puzzle::Random;
use crate::sys::simd::{LANES, Vector};
use crate::sys::with_best_instructions;

/// A stored weight of this size is 1. Two of them multiply to a score of [`NAT`].
const ONE: f32 = 512.0;
/// The difference in score that makes a board e times less likely to lead to the goal.
pub(super) const NAT: f32 = ONE * ONE;
/// Lanes of the pair term that change sign when the two tiles swap. The others do not change, so
/// a pair scores the same whichever tile is named first.
const ODD_LANES: std::ops::Range<usize> = LANES / 2..LANES / 4 * 3;
/// A row is the sum of a part for each of these, with its share of the learning rate. The coarse
/// parts learn quickly, and speak for patterns that training has seldom seen.
const PARTS: [(Detail, f32); 4] = [
    (Detail { gap: 1, margin: 0 }, 1.0),
    (Detail { gap: 3, margin: 0 }, 0.7),
    (Detail { gap: 1, margin: 2 }, 0.7),
    (Detail::FULL, 0.4),
];

/// Keeps rare and tiny gradients from being scaled up to whole steps.
const GRADIENT_FLOOR: f32 = 1.0;

type Lanes = [f32; LANES];

/// Numbers that learn by Adam's rule.
#[derive(Clone, Copy, Default)]
struct Parameter {
    value: Lanes,
    gradient: Lanes,
    mean: Lanes,
    mean_square: Lanes,
}

impl Parameter {
    /// `memory` is the share of the newest gradient in the mean square.
    fn descend(&mut self, rate: f32, memory: f32) {
        for lane in 0..LANES {
            // Subnormal numbers are slow, and averages of zeros would decay to them.
            let gradient = std::mem::take(&mut self.gradient[lane]) + 1e-12;
            self.mean[lane] += 0.2 * (gradient - self.mean[lane]);
            self.mean_square[lane] += memory * (gradient * gradient - self.mean_square[lane]);
            self.value[lane] -= rate * self.mean[lane] / (self.mean_square[lane].sqrt() + GRADIENT_FLOOR);
        }
    }
}

#[inline(always)]
fn add_scaled(sum: &mut Lanes, lanes: &Lanes, factor: f32) {
    let lanes = *lanes;
    for lane in 0..LANES {
        sum[lane] += factor * lanes[lane];
    }
}

/// One stored row in training.
struct Entry {
    /// Its value before this stage of training.
    base: Lanes,
    parts: [usize; PARTS.len()],
    /// The entry with the two pieces swapped.
    swapped: usize,
}

/// The weights of one term.
pub(super) struct TermWeights {
    term: Term,
    patterns: Vec<Pattern>,
    entries: Vec<Entry>,
    parts: Vec<(Parameter, f32)>,
    /// By entry: the value crossed, which is the gradient of what it is multiplied with.
    crossed: Vec<Lanes>,
    gradients: Vec<Lanes>,
    /// By side, the entry for each two codes.
    lookup: Vec<Vec<u16>>,
}

fn arrangements(side: usize) -> impl Iterator<Item = Arrangement> {
    let digits = move |number: usize| [3, 2, 1, 0].map(|digit| number / side.pow(digit) % side);
    (0..side.pow(4)).map(move |number| Arrangement { places: digits(number), side })
}

impl TermWeights {
    fn new(term: Term, base: &Model, longest_side: usize) -> Self {
        let occurs = |example: &Arrangement| term != Term::Home || example.places[0] == example.places[1];
        let all = (1..=SHORT_SIDE).flat_map(arrangements).filter(occurs);
        let examples: BTreeMap<_, _> = all.map(|example| (example.pattern(Detail::FULL), example)).collect();
        let patterns: Vec<Pattern> = examples.keys().copied().collect();
        let find = |example: Arrangement| patterns.binary_search(&example.pattern(Detail::FULL)).unwrap_or(0);
        let (mut parts, mut part_indices) = (Vec::new(), BTreeMap::new());
        let mut entries = Vec::new();
        for &example in examples.values() {
            let [a, b, c, d] = example.places;
            let part = |level: usize| {
                *part_indices.entry((level, example.pattern(PARTS[level].0))).or_insert_with(|| {
                    parts.push((Parameter::default(), PARTS[level].1));
                    parts.len() - 1
                })
            };
            entries.push(Entry {
                base: base.rows(term).get(example).0.map(|weight| f32::from(weight) / ONE),
                parts: std::array::from_fn(part),
                swapped: find(Arrangement { places: [c, d, a, b], ..example }),
            });
        }
        let lookup =
            (0..=longest_side).map(|side| arrangements(side).map(|a| find(a) as u16).collect()).collect();
        let zeros = vec![[0.0; LANES]; entries.len()];
        Self { term, patterns, entries, parts, crossed: zeros.clone(), gradients: zeros, lookup }
    }

    /// Starts from small random numbers, since a product of zeros never learns, and linear conflicts.
    fn seed(&mut self, random: &mut Random) {
        for (example, &index) in arrangements(4).zip(&self.lookup[4]) {
            let coarsest = &mut self.parts[self.entries[usize::from(index)].parts[0]].0.value;
            *coarsest = std::array::from_fn(|_| (random.below(201) as f32 - 100.0) * 0.0005);
            if self.term == Term::Pair {
                let [a, b, c, d] = example.places;
                let conflict = [a == b && b == c && c == d, (a < c && b > d) || (a > c && b < d)];
                coarsest[..2].copy_from_slice(&conflict.map(|holds| if holds { 0.5 } else { 0.0 }));
            }
        }
    }

    /// Makes `lanes` obey the rule of [`ODD_LANES`], for each entry and its swapped one.
    fn symmetric(&self, lanes: &[Lanes], index: usize) -> Lanes {
        let swapped = &lanes[self.entries[index].swapped];
        let sign = |lane| if ODD_LANES.contains(&lane) { -1.0 } else { 1.0 };
        match self.term {
            Term::Pair => std::array::from_fn(|lane| lanes[index][lane] + sign(lane) * swapped[lane]),
            Term::Blank | Term::Home => lanes[index],
        }
    }

    fn export(&mut self) -> Rows {
        let sum = |entry: &Entry| {
            let mut sum = [0.0; LANES];
            entry.parts.iter().for_each(|&part| add_scaled(&mut sum, &self.parts[part].0.value, 1.0));
            sum
        };
        let sums: Vec<Lanes> = self.entries.iter().map(sum).collect();
        let used: Lanes =
            std::array::from_fn(|lane| if self.term.lanes().contains(&lane) { 1.0 } else { 0.0 });
        let mut rows = Vec::with_capacity(sums.len());
        for index in 0..sums.len() {
            let (learned, base) = (self.symmetric(&sums, index), &self.entries[index].base);
            // The limit leaves room for the difference of two weights.
            let value: Lanes = std::array::from_fn(|i| (used[i] * (base[i] + learned[i])).clamp(-15.0, 15.0));
            self.crossed[index] = crossed(value);
            rows.push(Vector(value.map(|weight| (weight * ONE + 0.5f32.copysign(weight)) as i16)));
        }
        Rows { patterns: self.patterns.clone(), rows }
    }

    /// Adds `sign` times the gradient of this term for piece `a` and each of `others`, given by their codes.
    pub fn add_gradient(&mut self, sides: [usize; 2], a: [usize; 2], others: &[[usize; 2]], sign: f32) {
        let [columns, rows] = [0, 1].map(|i| &self.lookup[sides[i]][a[i] * sides[i].pow(2)..]);
        let (gradients, crossed) = (&mut self.gradients[..], &self.crossed[..]);
        with_best_instructions(
            #[inline(always)]
            || {
                for b in others {
                    let (x, y) = (usize::from(columns[b[0]]), usize::from(rows[b[1]]));
                    add_scaled(&mut gradients[x], &crossed[y], sign);
                    add_scaled(&mut gradients[y], &crossed[x], sign);
                }
            },
        );
    }

    fn descend(&mut self, rate: f32, memory: f32) {
        for index in 0..self.entries.len() {
            let gradient = self.symmetric(&self.gradients, index);
            for part in self.entries[index].parts {
                add_scaled(&mut self.parts[part].0.gradient, &gradient, 1.0);
            }
        }
        self.gradients.fill([0.0; LANES]);
        self.parts.iter_mut().for_each(|(part, share)| part.descend(rate * *share, memory));
    }
}

/// All the weights in training: a model, and what has been learned on top of it.
pub(super) struct Weights {
    pub terms: [TermWeights; 3],
    base_distances: [[i32; SHORT_SIDE]; SHORT_SIDE],
    /// The weights of [`distance_features`].
    distances: Parameter,
    steps: u32,
}

/// A tile's short distances one by one, and two curves that carry on to the long ones.
fn distance_features(a: usize, b: usize) -> Lanes {
    let (near, far, total) = (a.min(b).min(3), a.max(b).min(4), (a + b) as f32);
    let mut features = [0.0; LANES];
    features[far * (far + 1) / 2 + near] = 1.0;
    (features[14], features[15]) = (total, total * total.sqrt() / 4.0);
    features
}

impl Weights {
    /// Goes on from `base`, or without one starts from distances and linear conflicts.
    pub fn new(base: Option<&Model>, longest_side: usize, random: &mut Random) -> Self {
        let empty = Model::default();
        let model = base.unwrap_or(&empty);
        let mut weights = Self {
            terms: Term::ALL.map(|term| TermWeights::new(term, model, longest_side)),
            base_distances: model.distances,
            distances: Parameter::default(),
            steps: 0,
        };
        if base.is_none() {
            weights.terms.iter_mut().for_each(|term| term.seed(random));
            weights.distances.value[14..16].copy_from_slice(&[0.3, 0.8]);
        }
        weights
    }

    /// The weights as they are now. Gradients are taken at the last export.
    pub fn export(&mut self) -> Model {
        let distance = |a: usize, b: usize| {
            let products = distance_features(a, b).into_iter().zip(self.distances.value).map(|(x, w)| x * w);
            self.base_distances[a][b] + (NAT * products.sum::<f32>()) as i32
        };
        let distances = std::array::from_fn(|a| std::array::from_fn(|b| distance(a, b)));
        Model { distances, terms: self.terms.each_mut().map(TermWeights::export) }
    }

    pub fn add_distance_gradient(&mut self, columns: usize, rows: usize, sign: f32) {
        add_scaled(&mut self.distances.gradient, &distance_features(columns, rows), sign);
    }

    /// One step against the gradients, which are then cleared.
    pub fn descend(&mut self, rate: f32) {
        self.steps += 1;
        let memory = 1.0 / self.steps.min(200) as f32;
        self.terms.iter_mut().for_each(|term| term.descend(rate, memory));
        self.distances.descend(rate * 2.0, memory);
    }
}
