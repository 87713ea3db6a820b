use std::collections::HashMap;

use proptest::prelude::*;

use super::*;
use crate::chess::testing::*;
use crate::chess::{AttackMap, Color, Move, Position, Square};
use crate::params::Field;

fn march() -> MarksParams {
    MarksParams { rule: RuleName::MARCH, ..MarksParams::default() }
}

fn rulebook(params: &MarksParams) -> Rulebook {
    Rulebook::new(params.into(), MarksWeights::load(params, None).unwrap()).unwrap()
}

fn marks_of(params: &MarksParams, position: &Position, moves: &[Move]) -> MarkList {
    let mut marks = MarkList::new();
    Direct::default().mark(&rulebook(params), Query::new(position, &AttackMap::of(position), moves), &mut marks);
    marks
}

fn by_uci(params: &MarksParams, position: &Position) -> HashMap<String, f64> {
    let moves = position.legal_moves();
    moves.iter().zip(marks_of(params, position, &moves)).map(|(mv, mark)| (mv.uci(false), mark.natural())).collect()
}

#[test]
fn march_gives_the_known_opening_marks() {
    let marks = by_uci(&march(), &Position::default());
    for (mv, mark) in [("b1c3", 11.0), ("g1f3", 1.0), ("f2f3", 1.0), ("c2c3", 1.0), ("e2e4", -5.0), ("d2d4", -5.0)] {
        assert_eq!(marks[mv], mark, "{mv}");
    }
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn march_matches_a_separate_implementation() {
    #[derive(serde::Deserialize)]
    struct Expected {
        fen: String,
        white_strength: Vec<f64>,
        black_strength: Vec<f64>,
        marks: HashMap<String, f64>,
    }
    let text = std::fs::read_to_string(data("expected/march-marks.jsonl")).unwrap();
    assert_eq!(text.lines().count(), 60);
    for line in text.lines() {
        let expected: Expected = serde_json::from_str(line).unwrap();
        let position = position(&expected.fen);
        let strengths = Direct::default()
            .strengthen(&rulebook(&march()), Query::new(&position, &AttackMap::of(&position), &[]))
            .clone();
        assert_eq!(
            Square::ALL.map(|square| strengths.on(Color::White, square).natural()),
            expected.white_strength[..],
            "{}",
            expected.fen
        );
        assert_eq!(
            Square::ALL.map(|square| strengths.on(Color::Black, square).natural()),
            expected.black_strength[..],
            "{}",
            expected.fen
        );
        assert_eq!(by_uci(&march(), &position), expected.marks, "{}", expected.fen);
    }
}

#[test]
fn an_objective_weight_changes_only_its_own_role() {
    let mut params = march();
    params.knight.protect = 2.0;
    let marks = by_uci(&params, &Position::default());
    // Nc3 protects the queen and two pawns, 12 in all, and now counts them twice.
    assert_eq!((marks["b1c3"], marks["c2c3"]), (11.0 + 12.0, 1.0));
}

#[test]
fn a_piece_does_not_see_past_its_radius() {
    let position = position("3q3k/8/8/8/8/8/8/K2R4 w - - 0 1");
    let mut params = march();
    let far_sighted = by_uci(&params, &position)["d1d8"];
    params.rook.radius = 6;
    // It loses the capture, twice 10, and its own strength on d8.
    assert_eq!(by_uci(&params, &position)["d1d8"], far_sighted - 21.0);
}

#[test]
fn a_learned_term_can_be_scaled_away_and_a_short_sighted_piece_misses_a_fork() {
    let (position, mut params) = (
        position("r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1"),
        MarksParams { rule: RuleName::LEARNED, ..MarksParams::default() },
    );
    let fork = |params: &MarksParams| by_uci(params, &position)["d5c7"];
    let seen = fork(&params);
    assert!(by_uci(&params, &position).values().all(|&mark| mark <= seen));
    params.knight.radius = 2;
    assert!(fork(&params) < seen - 1.0);
    params.knight.radius = 7;
    params.assign(&[("terms.fork".to_owned(), crate::params::Value::Real(0.0))]);
    assert!(fork(&params) < seen);
}

#[test]
fn every_objective_and_the_radius_act_on_the_network() {
    let (position, network) =
        (position("r1b1kb1r/pppp1ppp/2n1qn2/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 4"), MarksParams::default());
    let neutral = by_uci(&network, &position);
    for (key, value) in [("survive", 0), ("capture", 0), ("attack", 0), ("protect", 0), ("control", 0), ("radius", 2)] {
        let (mut params, key) = (network.clone(), format!("knight.{key}"));
        let value = crate::params::find(&params.parameters(), &key).unwrap().accept(&value.into()).unwrap();
        params.assign(&[(key.clone(), value)]);
        let changed: Vec<String> = by_uci(&params, &position)
            .into_iter()
            .filter(|(mv, mark)| neutral[mv] != *mark)
            .map(|(mv, _)| mv)
            .collect();
        assert!(
            !changed.is_empty() && changed.iter().all(|mv| mv.starts_with("b1") || mv.starts_with("f3")),
            "{key}: {changed:?}"
        );
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn marks_are_the_same_for_either_colour(position in random_position(), radius in 1..=7, rule in prop::sample::select(&[RuleName::MARCH, RuleName::LEARNED, RuleName::NETWORK, RuleName::CAPTURES_FIRST])) {
        let mut params = MarksParams { rule, ..MarksParams::default() };
        (params.bishop.radius, params.check) = (radius, 2.5);
        let moves = position.legal_moves();
        let mirrored: Vec<_> = moves.iter().copied().map(flipped_move).collect();
        prop_assert_eq!(marks_of(&params, &position, &moves), marks_of(&params, &flipped(&position), &mirrored));
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// The search's sink gets a copy of the learned rule for each role, and the network's tables ready summed.
    #[test]
    fn the_searchs_marks_are_the_sums_of_the_explained_terms_on_every_cpu(position in random_position()) {
        let (moves, attacks) = (position.legal_moves(), AttackMap::of(&position));
        for rule in [RuleName::NETWORK, RuleName::LEARNED, RuleName::MARCH] {
            let mut params = MarksParams { rule, ..MarksParams::default() };
            params.knight.attack = 1.3;
            let (rulebook, query) = (rulebook(&params), Query::new(&position, &attacks, &moves));
            let mut breakdown = Breakdown::new(rulebook.terms().len());
            Direct::default().judge(&rulebook, query, &mut breakdown);
            let sums: MarkList = breakdown.moves.iter().map(|terms| Mark(terms.iter().map(|term| term.0).sum())).collect();
            for marks in crate::cpu::Cpu::on_each(|| {
                let mut marks = MarkList::new();
                Direct::default().mark(&rulebook, query, &mut marks);
                marks
            }) {
                prop_assert_eq!(&marks, &sums);
            }
        }
    }
}
