//! What a position is worth to the side to move.

use std::fmt;
use std::ops::{Add, Neg, Sub};

use serde::{Deserialize, Serialize};

/// No line of a search is longer than this.
pub(crate) const MAX_PLY: usize = 128;

/// The worth of a position to the side to move: centipawns, or a distance to mate.
///
/// Better scores compare as greater. It prints as `+0.35`, `+M3` or `-M2`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Written", from = "Written")]
pub struct Score(i32);

const MATE: i32 = 32_000;
/// Room for the longest mate that another engine is likely to announce.
const LONGEST_MATE: i32 = 1_000;
/// Scores from here up are proven wins, and an evaluation stays below it.
const PROVEN: i32 = 20_000;

impl Score {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(MATE + 1);

    /// An estimate, kept clear of the proven scores.
    #[inline(always)]
    pub(crate) fn estimate(centipawns: i32) -> Self {
        Self(centipawns.clamp(1 - PROVEN, PROVEN - 1))
    }

    #[inline(always)]
    pub(crate) const fn from_raw(raw: i32) -> Self {
        Self(raw)
    }

    #[inline(always)]
    pub(crate) const fn raw(self) -> i32 {
        self.0
    }

    /// Giving mate at `ply` plies from the root.
    #[inline(always)]
    pub(crate) const fn mate_at(ply: usize) -> Self {
        Self(MATE - ply as i32)
    }

    #[inline(always)]
    pub(crate) const fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - MATE)
    }

    /// A win that the endgame tables prove, `ply` plies from the root. Any mate is better.
    #[inline(always)]
    pub(crate) const fn table_win_at(ply: usize) -> Self {
        Self(PROVEN + 1000 - ply as i32)
    }

    /// Mate in `moves`, or being mated if that is negative or zero.
    pub(crate) fn from_mate_in(moves: i32) -> Self {
        let plies = 2 * moves.unsigned_abs().min(LONGEST_MATE as u32 / 2) as usize;
        if moves > 0 { Self::mate_at(plies - 1) } else { Self::mated_at(plies) }
    }

    #[inline(always)]
    pub(crate) fn is_win(self) -> bool {
        self.0 >= PROVEN
    }

    #[inline(always)]
    pub(crate) fn is_loss(self) -> bool {
        self.0 <= -PROVEN
    }

    #[inline(always)]
    pub(crate) fn is_proven(self) -> bool {
        self.0.abs() >= PROVEN
    }

    /// A proven score counted from `plies` further up the tree, or further down if that is negative.
    #[inline(always)]
    pub(crate) fn seen_from(self, plies: i32) -> Self {
        if self.is_proven() { Self(self.0 - self.0.signum() * plies) } else { self }
    }

    /// The score in hundredths of a pawn, unless it is a mate. A win by the endgame tables is over 20,000.
    pub fn centipawns(self) -> Option<i32> {
        self.mate_in().is_none().then_some(self.0)
    }

    /// Plies until either side is mated.
    pub(crate) fn plies_to_mate(self) -> Option<usize> {
        self.mate_in().map(|_| (MATE - self.0.abs()).max(0) as usize)
    }

    /// Moves until mate: positive if the side to move gives it, and otherwise negative or zero.
    pub fn mate_in(self) -> Option<i32> {
        let plies = MATE - self.0.abs();
        (plies <= LONGEST_MATE).then(|| self.0.signum() * ((plies + 1) / 2))
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// A margin in centipawns, for arithmetic on scores that stays inside the crate.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Cp(pub(crate) i32);

impl Add<Cp> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: Cp) -> Self {
        Self(self.0 + margin.0)
    }
}

impl Sub<Cp> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: Cp) -> Self {
        Self(self.0 - margin.0)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.mate_in() {
            Some(moves) if moves > 0 => format!("+M{moves}"),
            Some(moves) => format!("-M{}", -moves),
            None => format!("{:+.2}", f64::from(self.0) / 100.0),
        })
    }
}

/// A score in JSON: `{"cp": 35}` or `{"mate": 3}`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Cp(i32),
    Mate(i32),
}

impl From<Score> for Written {
    fn from(score: Score) -> Self {
        score.mate_in().map_or(Self::Cp(score.0), Self::Mate)
    }
}

impl From<Written> for Score {
    fn from(written: Written) -> Self {
        match written {
            Written::Cp(centipawns) => Self(centipawns.clamp(1 + LONGEST_MATE - MATE, MATE - LONGEST_MATE - 1)),
            Written::Mate(moves) => Self::from_mate_in(moves),
        }
    }
}
