//! The constants of a draft that depend on what made the board. Both sets are fitted on seeded boards.

#[derive(Debug)]
pub(in crate::approx) struct Regime {
    /// The progress of a new draft's prices, at its start and at the end of its time.
    pub progress: (f32, f32),
    /// The price of a further step that is added: alone, and for each unit of a stray's price.
    pub excess: (f32, f32),
    /// The same for one that is saved. The second part counts once the strays are few.
    pub excess_saved: (f32, f32),
    pub longest_stretch: usize,
    /// The next stretch begins after this share of the last.
    pub stride: f32,
    /// Strays are few if there is about one for so many moves.
    pub moves_per_stray: usize,
    /// While there are few, a stretch that passes none is searched one time in so many.
    pub idle_odds: usize,
    /// The most spurs that a pass adds.
    pub most_spurs: usize,
    /// The beam's width over its least, while the strays are many; and what the last of them add to that.
    pub widening: (f32, f32),
    /// A search ends when its leader has not become cheaper for so many moves.
    pub patience: u16,
}

impl Regime {
    /// For the trail of a walk, which repays slow work at low prices.
    pub const SPARSE: Self = Self {
        progress: (0.0, 1.0),
        excess: (1.8, 0.3),
        excess_saved: (0.65, 0.05),
        longest_stretch: 100,
        stride: 0.5,
        moves_per_stray: 8,
        idle_odds: 10,
        most_spurs: 8,
        widening: (2.0, 2.2),
        patience: 22,
    };

    /// For what the flow's descent leaves. At lower prices, no loop there pays for itself.
    pub const DENSE: Self = Self {
        progress: (0.34, 0.82),
        excess: (2.9, 0.45),
        excess_saved: (1.2, 0.033),
        longest_stretch: 39,
        stride: 0.82,
        moves_per_stray: 12,
        idle_odds: 19,
        most_spurs: 80,
        widening: (2.3, 1.4),
        patience: 17,
    };
}
