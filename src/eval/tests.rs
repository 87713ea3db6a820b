use proptest::prelude::*;

use super::*;
use crate::chess::testing::*;
use crate::chess::{LazyAttacks, MAX_PLY};
use crate::cpu::Cpu;

fn models() -> [Model; 3] {
    let of_format_1 = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/1/networks/eval.network");
    [(EvaluatorName::HandWritten, None), (EvaluatorName::Network, None), (EvaluatorName::Network, Some(of_format_1))]
        .map(|(evaluator, path)| {
            Model::load(&EvalParams { evaluator, network: path.map(Into::into), weights: None }).unwrap()
        })
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_evaluation_is_the_same_for_either_colour(position in random_position()) {
        for model in models() {
            prop_assert_eq!(model.evaluate(&position), model.evaluate(&flipped(&position)));
        }
    }

    #[test]
    fn following_a_line_and_taking_it_back_gives_what_a_fresh_start_does_on_every_cpu(game in random_game(MAX_PLY - 2), every in 1..9usize) {
        let down = || game.positions().iter().enumerate();
        let visits = || down().chain(down().rev()).step_by(every);
        for model in models() {
            let fresh: Vec<Score> = visits().map(|(_, position)| model.evaluate(position)).collect();
            for kept in Cpu::on_each(|| {
                let (mut evaluator, mut attacks) = (model.evaluator(), LazyAttacks::default());
                visits().map(|(ply, position)| evaluator.evaluate(ply, position, &mut attacks)).collect::<Vec<_>>()
            }) {
                prop_assert_eq!(&kept, &fresh);
            }
        }
    }
}

#[test]
fn a_spare_rook_is_worth_several_pawns_to_its_owner() {
    for model in &models()[..2] {
        let score = |turn| model.evaluate(&position(&format!("4k3/pppppppp/8/8/8/8/PPPPPPPP/R3K3 {turn} - - 0 1")));
        assert!(score('w') > Score::estimate(300) && score('b') < Score::estimate(-300));
    }
}
