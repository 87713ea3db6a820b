use std::path::Path;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::*;
use crate::chess::Outcome;
use crate::chess::testing::{random_position, seeded};

fn recipe(head: &str) -> Recipe {
    Recipe::parse(&format!("{head}\n[[data]]\nteacher = 'random'"), Path::new("r.toml")).unwrap()
}

/// Compares the steepest slopes of a model's gradient with what nudging each value by `nudge` does to its loss.
fn assert_gradient_is_of_the_loss<M: Fittable>(model: &M, nudge: f32, tolerance: f64) {
    let mut runner = TestRunner::new(seeded(1));
    let label = |index: i16| {
        let position = random_position().new_tree(&mut runner).unwrap().current();
        let (best, score) = (position.legal_moves().last().copied(), Some(37 * (index % 11) - 150));
        let sample = Sample { outcome: Some(Outcome::Draw), ..Sample::bare(&position, best, score)? };
        (loss::has_a_choice(&position, &sample) && !crate::eval::is_a_hunt(&position)).then_some(sample)
    };
    let samples: Vec<Sample> = (0..60).filter_map(label).collect();
    let samples: Vec<Example<'_>> = samples.iter().map(|sample| (sample, Past::UNKNOWN)).collect();
    let values: Vec<f32> = model.weights().iter().map(|weight| weight.start).collect();
    let mut gradient = vec![0.0; values.len()];
    model.learn(&model.ready(&values).unwrap(), &samples, 0, &mut gradient);
    let loss = |index: usize, change: f32| {
        let mut nudged = values.clone();
        nudged[index] += change;
        let ready = model.ready(&nudged).unwrap();
        samples.iter().map(|&sample| model.measure(&ready, sample).loss).sum::<f64>()
    };
    let mut steepest: Vec<usize> = (0..values.len()).collect();
    steepest.sort_by(|&a, &b| gradient[b].abs().total_cmp(&gradient[a].abs()));
    for index in steepest.into_iter().take(40) {
        let expected = (loss(index, nudge) - loss(index, -nudge)) / f64::from(2.0 * nudge);
        let found = f64::from(gradient[index]);
        assert!(
            found != 0.0 && (found - expected).abs() <= tolerance * expected.abs(),
            "{index}: {found}, not {expected}"
        );
    }
}

#[test]
fn the_evaluations_gradient_matches_finite_differences() {
    let recipe = recipe("base = 'level-5'\nmethod = 'fit-eval'");
    assert_gradient_is_of_the_loss(&evaluation::Evaluation::new(&recipe), 0.25, 0.02);
}

#[test]
fn the_learned_marks_gradient_matches_finite_differences() {
    let recipe = recipe("base = 'attacking'\nmethod = 'fit-marks'");
    assert_gradient_is_of_the_loss(&marks::Marks::new(&recipe), 0.01, 0.02);
}

#[test]
fn the_gradient_of_marchs_constants_matches_finer_differences() {
    let recipe =
        recipe("base = 'mab-cmgs'\nmethod = 'fit-marks'\nparameters = ['marks.values.queen', 'marks.capture_factor']");
    assert_gradient_is_of_the_loss(&constants::Constants::new(&recipe), 0.02, 0.05);
}
