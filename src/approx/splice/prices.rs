//! What a draft is charged, in moves, for the disorder that it leaves. Prices rise until nothing is left.

use super::gap::Debt;
use super::regime::Regime;

#[derive(Clone, Copy, Debug)]
pub(super) struct Prices {
    /// For each tile that is not home.
    stray: f32,
    /// For each further step that a splice adds.
    excess: f32,
    /// For each that it saves. The same tiles are nearer their homes at some points of a path than at others. If a step saved earned
    /// as much as a step added costs, a draft could grow for ever by saving the same steps at each point in turn.
    excess_saved: f32,
    /// For each step between two odd cycles that are partners.
    pub parity: f32,
}

impl Prices {
    /// `progress` runs from 0 to about 1 as the time passes. Parity only counts once the strays are few.
    pub fn new(Regime { excess, excess_saved, .. }: &Regime, progress: f32, has_few_strays: bool) -> Self {
        let stray = 1.9 + 3.4 * progress + 6.5 * progress * progress * progress;
        Self {
            stray,
            excess: excess.0 + excess.1 * stray,
            excess_saved: excess_saved.0 + if has_few_strays { excess_saved.1 * stray } else { 0.0 },
            parity: if has_few_strays { 1.85 * stray - 1.5 } else { 0.0 },
        }
    }

    /// The strays that a double swap leaves are close together, and cheap to mend.
    pub fn for_double_swaps(self, regime: &Regime) -> Self {
        Self { parity: self.parity, ..Self::new(regime, 0.6, false) }
    }

    #[inline(always)]
    pub fn roughly(&self, debt: Debt) -> f32 {
        self.stray * debt.strays as f32 + self.excess * debt.excess as f32
    }

    /// The price of more debt, and of more steps between partners. Either may be negative.
    pub fn of_change(&self, Debt { strays, excess }: Debt, parity_steps: f32) -> f32 {
        self.stray * strays as f32
            + (if excess < 0 { self.excess_saved } else { self.excess }) * excess as f32
            + self.parity * parity_steps
    }
}
