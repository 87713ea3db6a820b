use proptest::prelude::*;

use super::*;
use crate::chess::testing::*;
use crate::chess::{Game, LazyAttacks, MAX_PLY};
use crate::nnue::NetworkFile;

fn models() -> Vec<Model> {
    [EvaluatorName::HandWritten, EvaluatorName::Network]
        .map(|evaluator| Model::load(&EvalParams { evaluator, ..EvalParams::default() }).unwrap())
        .into()
}

/// Walks down a game and back up, with a detour through a null move and another move at each ply. `is_looked_at`
/// picks the plies whose scores are asked for, since an evaluator may put off its work until then.
fn walk(model: &Model, game: &Game, is_looked_at: impl Fn(usize) -> bool) -> Result<(), TestCaseError> {
    let mut evaluator = model.evaluator();
    let check = |evaluator: &mut dyn Evaluator, position: &Position, ply| {
        if is_looked_at(ply) {
            prop_assert_eq!(evaluator.evaluate(position, &mut LazyAttacks::default()), model.evaluate(position));
        }
        Ok(())
    };
    evaluator.start(game.start());
    for (ply, (&mv, pair)) in game.moves().iter().zip(game.positions().windows(2)).enumerate() {
        if !pair[0].in_check() {
            let passed = pair[0].after_null_move();
            evaluator.push_null_move();
            if let Some(&reply) = passed.legal_moves().last() {
                evaluator.push(&passed, reply, &passed.after(reply));
                check(&mut *evaluator, &passed.after(reply), ply + 1)?;
                evaluator.pop();
            }
            check(&mut *evaluator, &passed, ply + 2)?;
            evaluator.pop();
        }
        evaluator.push(&pair[0], mv, &pair[1]);
        check(&mut *evaluator, &pair[1], ply)?;
    }
    for (ply, position) in game.positions().iter().enumerate().rev().skip(1) {
        evaluator.pop();
        check(&mut *evaluator, position, ply + 3)?;
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_evaluation_is_the_same_for_either_colour(position in random_position()) {
        for model in models() {
            prop_assert_eq!(model.evaluate(&position), model.evaluate(&flipped(&position)));
        }
    }

    #[test]
    fn following_a_line_and_taking_it_back_gives_what_a_fresh_start_does(game in random_game(MAX_PLY - 2), every in 1..9usize) {
        for model in models() {
            walk(&model, &game, |ply| ply % every == 0)?;
        }
    }
}

#[test]
fn a_spare_rook_is_worth_several_pawns_to_its_owner() {
    for model in models() {
        let score = |turn| model.evaluate(&position(&format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/R3K3 {turn} - - 0 1")));
        assert!(score('w') > Score::estimate(300) && score('b') < Score::estimate(-300));
    }
}

#[test]
fn the_largest_network_does_not_overflow_on_the_fullest_board() {
    let crowd = position("rrrrkrrr/pppppppp/pppppppp/pppppppp/PPPPPPPP/PPPPPPPP/PPPPPPPP/RRRRKRRR w - - 0 1");
    let score = |input_sign: i16, output_sign: i16| {
        let mut file = NetworkFile::filled(&ValueNetwork::ARCHITECTURE, ValueNetwork::ARCHITECTURE.widest, |limit| {
            output_sign * limit
        });
        file.inputs.fill(input_sign * ValueNetwork::ARCHITECTURE.inputs.limit);
        ValueNetwork::new(file, WeightsFile::new(Vec::new())).evaluate(&crowd)
    };
    assert_eq!([score(1, 1), score(1, -1)], [Score::estimate(i32::MAX), Score::estimate(i32::MIN)]);
    // With every input clipped to nothing, the bias of 30 is all that is left.
    assert_eq!(score(-1, 1), Score::estimate(30 * 200));
}
