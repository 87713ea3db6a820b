use proptest::prelude::*;

use super::*;
use crate::chess::testing::*;

fn fresh(position: &Position) -> Score {
    evaluate(position, &EvalWeights::new(&EvalParams::default()).unwrap())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_evaluation_is_the_same_for_either_colour(position in random_position()) {
        prop_assert_eq!(fresh(&position), fresh(&flipped(&position)));
    }

    #[test]
    fn following_a_line_gives_what_a_fresh_start_does(game in random_game(MAX_PLY)) {
        let weights = EvalWeights::new(&EvalParams::default()).unwrap();
        let mut pawns = PawnCache::default();
        let mut reports = HandCrafted::new(&weights, &mut pawns);
        reports.start(game.start());
        for (&mv, pair) in game.moves().iter().zip(game.positions().windows(2)) {
            reports.push(&pair[0], mv, &pair[1]);
            prop_assert_eq!(reports.evaluate(&pair[1], &AttackMap::of(&pair[1])), evaluate(&pair[1], &weights));
        }
    }
}

#[test]
fn a_spare_rook_is_worth_several_pawns_to_its_owner() {
    let fen = |turn| format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/R3K3 {turn} - - 0 1");
    assert!(fresh(&position(&fen('w'))) > Score::estimate(300) && fresh(&position(&fen('b'))) < Score::estimate(-300));
}
