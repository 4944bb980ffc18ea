//! Numbers the orders of tiles that come in a few colours, alphabetically, as they are read cell by cell.
//!
//! When a tile passes its neighbour in that order, the change in rank depends only on the two, and on how many
//! tiles of each colour come before them. So a search never ranks afresh.

/// How many tiles of each colour there are in the first part of an order. Adding a tile adds its colour's weight.
pub(crate) type Prefix = u32;

#[derive(Debug)]
pub(crate) struct Ranking {
    /// With the blank's, which is in no order and changes no rank.
    colours: usize,
    /// Each is a multiple of the square of `colours`, so that a prefix is an index into the tables below.
    weights: Vec<Prefix>,
    /// By prefix and colour: how many of the orders that begin with the prefix go on with an earlier colour. In
    /// the blank's place, how many there are in all.
    earlier: Vec<u32>,
    /// By prefix and two colours: the change in rank when the first goes from just before the second to just after.
    passing: Vec<i32>,
}

impl Ranking {
    /// For `counts` tiles of each colour, whose orders a `u32` can number.
    pub fn new(counts: &[u16]) -> Self {
        let colours = counts.len();
        let (mut weights, mut end) = (vec![0], colours * colours);
        for &count in &counts[1..] {
            weights.push(end);
            end *= usize::from(count) + 1;
        }
        let left = |prefix: usize, colour: usize| {
            usize::from(counts[colour]) - prefix / weights[colour] % (usize::from(counts[colour]) + 1)
        };
        let (mut earlier, mut passing) = (vec![0u32; end], vec![0; end]);
        for prefix in (0..end).step_by(colours * colours).rev() {
            let mut orders = 0;
            for colour in 1..colours {
                earlier[prefix + colour] = orders;
                orders += if left(prefix, colour) > 0 { earlier[prefix + weights[colour]] } else { 0 };
            }
            earlier[prefix] = orders.max(1);
            let rank = |a: usize, b: usize| earlier[prefix + a] + earlier[prefix + weights[a] + b];
            let at_hand = || (1..colours).filter(|&colour| left(prefix, colour) > 0);
            for (tile, other) in at_hand().flat_map(|tile| at_hand().map(move |other| (tile, other))) {
                passing[prefix + tile * colours + other] =
                    rank(other, tile).wrapping_sub(rank(tile, other)) as i32;
            }
        }
        Self { colours, weights: weights.into_iter().map(|it| it as Prefix).collect(), earlier, passing }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.earlier[..]) + size_of_val(&self.passing[..])
    }

    #[inline(always)]
    pub fn weight(&self, colour: usize) -> Prefix {
        self.weights[colour]
    }

    /// The place of a tile's changes among those of a prefix.
    #[inline(always)]
    pub fn row(&self, colour: usize) -> u32 {
        (colour * self.colours) as u32
    }

    /// The change in rank when the tile with `row`, just after `prefix`, passes one of colour `other`.
    #[inline(always)]
    pub fn passing(&self, prefix: Prefix, row: u32, other: u32) -> i32 {
        self.passing[(prefix + row + other) as usize]
    }

    /// What a tile that follows `prefix` adds to the rank.
    pub fn offset(&self, prefix: Prefix, colour: usize) -> u32 {
        if colour == 0 { 0 } else { self.earlier[prefix as usize + colour] }
    }
}

/// The order with some rank. It goes quickly from one rank to the next, which mostly begin alike.
pub(super) struct Reader<'a> {
    ranking: &'a Ranking,
    /// For each place in the order, and one past its end.
    places: Vec<Digit>,
}

#[derive(Clone, Copy, Default)]
struct Digit {
    colour: u32,
    prefix: Prefix,
    /// The ranks of the orders that begin with what comes before this place.
    first: u32,
    orders: u32,
}

impl<'a> Reader<'a> {
    pub fn new(ranking: &'a Ranking, tiles: usize) -> Self {
        let mut places = vec![Digit::default(); tiles + 1];
        places[0].orders = ranking.earlier[0];
        Self { ranking, places }
    }

    #[inline(always)]
    pub fn go_to(&mut self, rank: u32) {
        let Ranking { colours, weights, earlier, .. } = self.ranking;
        let places = &mut self.places[..];
        let known =
            places.iter().rposition(|place| rank.wrapping_sub(place.first) < place.orders).unwrap_or(0);
        let (mut place, tiles) = (places[known], places.len() - 1);
        for slot in &mut places[known..tiles] {
            let earlier_here = &earlier[place.prefix as usize..][..*colours];
            let colour = earlier_here[1..].iter().filter(|&&orders| orders <= rank - place.first).count();
            *slot = Digit { colour: colour as u32, ..place };
            let prefix = place.prefix + weights[colour];
            let orders = earlier[prefix as usize];
            place = Digit { colour: 0, prefix, first: place.first + earlier_here[colour], orders };
        }
        places[tiles] = place;
    }

    /// The change in rank when the tile at place `from` goes to place `to`.
    #[inline(always)]
    pub fn rank_change(&self, from: usize, to: usize) -> i32 {
        let (ranking, tile) = (self.ranking, self.places[from].colour as usize);
        let (passed, own_weight, sense) =
            if from < to { (from + 1..to + 1, ranking.weight(tile), 1) } else { (to..from, 0, -1) };
        let mut change = 0i32;
        for other in &self.places[passed] {
            change = change.wrapping_add(ranking.passing(
                other.prefix - own_weight,
                ranking.row(tile),
                other.colour,
            ));
        }
        change.wrapping_mul(sense)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_are_alphabetical_and_follow_moves() {
        let ranking = Ranking::new(&[1, 2, 1, 3]);
        let mut reader = Reader::new(&ranking, 6);
        let mut order_of = |rank| {
            reader.go_to(rank);
            reader.places[..6].iter().map(|place| place.colour).collect::<Vec<_>>()
        };
        let orders: Vec<_> = (0..60).map(&mut order_of).collect();
        assert!(orders.is_sorted_by(|a, b| a < b) && orders[59] == [3, 3, 3, 2, 1, 1]);
        for rank in (0..60).rev() {
            reader.go_to(rank as u32);
            for (from, to) in (0..36).map(|pair| (pair / 6, pair % 6)) {
                let mut moved = orders[rank].clone();
                let tile = moved.remove(from);
                moved.insert(to, tile);
                assert_eq!(orders[(rank as i32 + reader.rank_change(from, to)) as usize], moved);
            }
        }
    }
}
