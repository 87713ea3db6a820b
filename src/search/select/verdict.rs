//! What becomes of a move, and why.

use crate::params::choice;
use crate::search::Reduction;

choice! {
    /// It is as wide as its neighbours in a verdict, since copying a word just after writing a byte of it stalls the CPU.
    #[repr(u32)]
    pub(crate) enum Reason {
        NotSelecting = "no selection",
        WithinWidth = "within the width",
        OutsideWidth = "outside the width",
        WithinMargin = "within the margin",
        OutsideMargin = "outside the margin",
        Likely = "likely",
        Unlikely = "unlikely",
        Check = "it gives check",
        Leads = "it took the lead",
        Late = "late in the order",
        Futile = "futile",
        PoorHistory = "it has often failed",
        LosesMaterial = "it loses material",
        TopMark = "top mark",
        BelowTopMark = "below the top mark",
        Rescued = "the kept moves all lose to mate",
        Excluded = "not asked for",
        Book = "the book has a move",
        Tables = "worse by the endgame tables",
    }
}

impl Reason {
    /// Whether it is the marks that speak against a move, and not one of the conventional steps.
    pub(crate) fn is_of_the_marks(self) -> bool {
        matches!(self, Self::OutsideWidth | Self::OutsideMargin | Self::Unlikely)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Action {
    Search,
    Reduce(Reduction),
    Prune,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Verdict {
    pub(crate) action: Action,
    pub(crate) reason: Reason,
}

impl Verdict {
    pub(crate) const fn search(reason: Reason) -> Self {
        Self { action: Action::Search, reason }
    }

    pub(crate) const fn prune(reason: Reason) -> Self {
        Self { action: Action::Prune, reason }
    }

    /// The verdict when there is no search, and one of the top marks is played.
    pub(crate) fn by_top_mark(is_top: bool) -> Self {
        if is_top { Self::search(Reason::TopMark) } else { Self::prune(Reason::BelowTopMark) }
    }

    pub(crate) fn reduction(self) -> Reduction {
        if let Action::Reduce(reduction) = self.action { reduction } else { Reduction(0) }
    }

    pub(crate) fn treatment(self) -> Treatment {
        match self.action {
            Action::Prune => Treatment::Pruned,
            Action::Reduce(reduction) if reduction.plies() > 0 => Treatment::Reduced,
            Action::Reduce(_) | Action::Search => Treatment::Searched,
        }
    }
}

choice! {
    /// What God did with a move.
    #[non_exhaustive]
    pub enum Treatment {
        /// It got the full depth.
        Searched = "searched",
        /// It got less.
        Reduced = "reduced",
        /// It was ruled out.
        Pruned = "pruned",
    }
}
