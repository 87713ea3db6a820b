//! Playing below full strength, by `Skill Level` or by `UCI_Elo`. `docs/uci.md` gives the scale's basis.

/// The first level is put at 500, and each of the others above it by the matches in `docs/opponents.md`.
const LEVELS: [i32; 10] = [500, 766, 1024, 1322, 1511, 1823, 2030, 2221, 2407, 2659];
/// Above the levels the chosen player has a number of nodes: these at this rating, and twice as many for each step.
const FEWEST_NODES: (i32, f64) = (2700, 1300.0);
const DOUBLING: f64 = 225.0;
const FULL_STRENGTH: i32 = 3600;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Strength {
    Level(usize),
    Nodes(i64),
    Full,
}

impl Strength {
    pub(super) fn of_skill(skill: i32) -> Self {
        if skill as usize <= LEVELS.len() { Self::Level(skill.max(1) as usize) } else { Self::Full }
    }

    pub(super) fn of_elo(elo: i32) -> Self {
        let (lowest, nodes) = FEWEST_NODES;
        match elo {
            FULL_STRENGTH.. => Self::Full,
            _ if elo >= lowest => Self::Nodes((nodes * libm::exp2(f64::from(elo - lowest) / DOUBLING)) as i64),
            _ => Self::Level(1 + (0..LEVELS.len()).min_by_key(|&level| (LEVELS[level] - elo).abs()).unwrap_or(0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Strength::{self, *};

    #[test]
    fn a_rating_takes_the_nearest_level_and_then_more_and_more_nodes() {
        assert_eq!(
            [500, 1400, 1450, 2699, 2700, 3150, 3600].map(Strength::of_elo),
            [Level(1), Level(4), Level(5), Level(10), Nodes(1300), Nodes(5200), Full]
        );
    }
}
