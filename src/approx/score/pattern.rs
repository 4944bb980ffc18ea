//! How two pieces stand to each other on one axis, in a form that is the same on boards of every size.

/// Four places on an axis: where one piece is, its home, where another is, and its home.
#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Arrangement {
    pub places: [usize; 4],
    /// How many places the axis has.
    pub side: usize,
}

/// How finely arrangements are told apart. Longer gaps count as these.
#[derive(Clone, Copy, Debug)]
pub(in crate::approx) struct Detail {
    /// Between neighbours among the four places; at most 3.
    pub gap: usize,
    /// Between the outer places and the ends of the axis; at most 3.
    pub margin: usize,
}

impl Detail {
    /// The detail of stored weights.
    pub const FULL: Self = Self { gap: 3, margin: 2 };
}

/// An arrangement or its mirror image, reduced to the order of its places and the gaps around them.
pub(in crate::approx) type Pattern = u16;

impl Arrangement {
    pub fn pattern(self, detail: Detail) -> Pattern {
        let mirrored = Self { places: self.places.map(|place| self.side - 1 - place), ..self };
        self.describe(detail).min(mirrored.describe(detail))
    }

    /// Six bits of order, then two bits for each of five gaps.
    fn describe(self, detail: Detail) -> Pattern {
        let [a, b, c, d] = self.places;
        let order = [a < b, a < c, a < d, b < c, b < d, c < d];
        let order = order.into_iter().fold(0, |bits, less| bits << 1 | usize::from(less));
        let (lows, highs) = ((a.min(b), c.min(d)), (a.max(b), c.max(d)));
        let (first, last) = (lows.0.min(lows.1), highs.0.max(highs.1));
        let inner = (lows.0.max(lows.1), highs.0.min(highs.1));
        let (second, third) = (inner.0.min(inner.1), inner.0.max(inner.1));
        let gaps = [
            first.min(detail.margin),
            (second - first).min(detail.gap),
            (third - second).min(detail.gap),
            (last - third).min(detail.gap),
            (self.side - 1 - last).min(detail.margin),
        ];
        gaps.into_iter().fold(order, |bits, gap| bits << 2 | gap) as Pattern
    }
}
