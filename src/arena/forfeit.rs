//! Losing a game by a fault, and not on the board.

use crate::error::Lapse;
use crate::params::choice;

choice! {
    /// The ways in which a player loses by its own fault.
    #[derive(PartialOrd, Ord)]
    pub(crate) enum Forfeit {
        Time = "time",
        IllegalMove = "illegal_move",
        Crash = "crash",
        Hang = "hang",
        BadAnswer = "bad_answer",
    }
}

impl From<Lapse> for Forfeit {
    fn from(lapse: Lapse) -> Self {
        match lapse {
            Lapse::Exited => Self::Crash,
            Lapse::Silent => Self::Hang,
            Lapse::BadAnswer => Self::BadAnswer,
        }
    }
}

impl Forfeit {
    pub(crate) const ALL: [Self; 5] = [Self::Time, Self::IllegalMove, Self::Crash, Self::Hang, Self::BadAnswer];

    pub(crate) fn in_words(self) -> String {
        self.to_string().replace('_', " ")
    }

    /// The value of PGN's `Termination` tag.
    pub(crate) fn tag(self) -> &'static str {
        match self {
            Self::Time => "time forfeit",
            Self::IllegalMove => "illegal move",
            Self::Crash => "abandoned",
            Self::Hang => "stalled connection",
            Self::BadAnswer => "rules infraction",
        }
    }
}
