use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::batch::Batch;
use super::parameters::{floats, floats_mut};
use super::*;
use crate::chess::testing::{random_game, seeded};
use crate::chess::{Outcome, Packed};

const VALUE: value::Value = value::Value { result_weight: 0.2 };

/// More than fill one piece of a batch.
fn samples<M: Model>() -> Vec<Sample> {
    let mut runner = TestRunner::new(seeded(1));
    let label = |index: i16| {
        let game = random_game(120).new_tree(&mut runner).unwrap().current();
        let (position, last_move) = (game.position(), game.moves().last().copied());
        let (best, score) = (Some(*position.legal_moves().last()?), Some(37 * (index % 11) - 150));
        let sample =
            Sample { position: Packed::new(position)?, last_move, best, score, outcome: Some(Outcome::WhiteWins) };
        M::IS_USABLE(position, &sample).then_some(sample)
    };
    (0..).filter_map(label).take(300).collect()
}

/// Large enough that every part of the network counts, and that many units are at a clip.
fn lively<M: Model>(width: usize) -> Parameters {
    let mut parameters = Parameters::random(M::Network::ARCHITECTURE, width, 7);
    floats_mut(&mut parameters.rows).for_each(|weight| *weight *= 3.0);
    floats_mut(&mut parameters.scalars)
        .enumerate()
        .for_each(|(index, weight)| *weight = (index % 7) as f32 / 10.0 - 0.3);
    parameters
}

fn assert_gradient_is_of_the_loss<M: Model>(model: &M) {
    const NUDGE: f32 = 0.002;
    let (parameters, samples, mut batch) = (lively::<M>(64), samples::<M>(), Batch::new());
    batch.run(model, &parameters, &samples, None);
    let gradient = batch.gradient(&parameters);
    let slopes: Vec<f32> = floats(&gradient.rows).chain(floats(&gradient.scalars)).collect();
    let mut loss = |index: usize, change: f32| {
        let mut nudged = parameters.clone();
        *floats_mut(&mut nudged.rows).chain(floats_mut(&mut nudged.scalars)).nth(index).unwrap() += change;
        batch.run(model, &nudged, &samples, None).loss
    };
    let (inputs, rows) = (64 * parameters.architecture.inputs.count, 64 * parameters.rows.len());
    for section in [0..inputs, inputs..rows, rows..slopes.len()] {
        let mut steepest: Vec<usize> = section.collect();
        steepest.sort_by(|&a, &b| slopes[b].abs().total_cmp(&slopes[a].abs()));
        for index in steepest.into_iter().take(6) {
            let expected = (loss(index, NUDGE) - loss(index, -NUDGE)) / f64::from(2.0 * NUDGE);
            let found = f64::from(slopes[index]);
            assert!(
                found != 0.0 && (found - expected).abs() < 0.05 * expected.abs(),
                "{index}: {found}, not {expected}"
            );
        }
    }
}

#[test]
fn the_value_networks_gradient_matches_finite_differences() {
    assert_gradient_is_of_the_loss(&VALUE);
}

#[test]
fn the_marks_networks_gradient_matches_finite_differences() {
    assert_gradient_is_of_the_loss(&marks::Marks);
}

/// The trainer's floats and the engine's integers are separate code, down to how the marks' rows are listed.
fn assert_engine_agrees_with_the_trainer<M: Model>(model: &M, tolerance: f64) {
    let file = lively::<M>(128).to_file(String::new(), String::new());
    let stored = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&stored, file.to_bytes()).unwrap();
    let player = Player::load(&format!("level-5,{}={}", M::KEYS[0], stored.path().display())).unwrap();
    let mut widened = Parameters::random(M::Network::ARCHITECTURE, 192, 8);
    widened.adopt(&file);
    for sample in samples::<M>() {
        let (trainer, engine) = (Batch::new().run(model, &widened, &[sample], None), model.measure(&player, &sample));
        assert!((trainer.loss - engine.loss).abs() < tolerance, "{trainer:?} {engine:?}");
    }
}

#[test]
fn the_engine_scores_as_the_trainer_does_even_once_that_has_widened_the_network() {
    assert_engine_agrees_with_the_trainer(&VALUE, 0.003);
}

#[test]
fn the_engine_marks_as_the_trainer_does_even_once_that_has_widened_the_network() {
    assert_engine_agrees_with_the_trainer(&marks::Marks, 0.03);
}
