//! The ways to tune.

use crate::params::choice;

choice! {
    pub(crate) enum Method {
        Sweep = "sweep",
        Spsa = "spsa",
        FitMarks = "fit-marks",
        FitEval = "fit-eval",
        TrainMarks = "train-marks",
        TrainEval = "train-eval",
        Train = "train",
    }
}

impl Method {
    pub(super) fn plays_games(self) -> bool {
        matches!(self, Self::Sweep | Self::Spsa)
    }

    pub(super) fn fits(self) -> bool {
        matches!(self, Self::FitMarks | Self::FitEval)
    }

    pub(super) fn trains(self) -> bool {
        matches!(self, Self::Train | Self::TrainMarks | Self::TrainEval)
    }
}
