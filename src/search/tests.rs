use std::time::Duration;

use proptest::prelude::*;

use super::select::verdict::{Action, Reason};
use super::select::{Method, Scope};
use super::task::watch::Unwatched;
use super::*;
use crate::chess::testing::*;
use crate::chess::{AttackMap, Game, Position, Score};
use crate::eval::{EvalParams, Model};
use crate::marks::{Direct, GameContext, MarkList, MarksParams, MarksWeights, Query, RuleName, Rulebook};

struct Rig {
    search: SearchParams,
    select: SelectParams,
    pruning: PruningParams,
    marks: MarksParams,
    seed: u64,
    state: SearchState,
}

impl Rig {
    fn standard() -> Self {
        let search = SearchParams { hash: 1, ..SearchParams::default() };
        Self {
            search,
            select: SelectParams::default(),
            pruning: PruningParams::default(),
            marks: MarksParams::default(),
            seed: 0,
            state: SearchState::default(),
        }
    }

    fn full_width() -> Self {
        let mut rig = Self::standard();
        (rig.select.scope, rig.pruning.on) = (Scope::None, false);
        rig
    }

    /// The paper's selection.
    fn top(keep: i32, scope: Scope) -> Self {
        let mut rig = Self::full_width();
        rig.marks.rule = RuleName::MARCH;
        rig.select = SelectParams { scope, keep, method: Method::Top, prune: true, ..rig.select };
        rig
    }

    fn think(&mut self, game: &Game, limits: Limits) -> Report {
        let (eval, weights) = (Model::load(&EvalParams::default()).unwrap(), MarksWeights::load(&self.marks, None));
        let rulebook = std::sync::Arc::new(Rulebook::new((&self.marks).into(), weights.unwrap()).unwrap());
        let (position, moves, mut marks) = (game.position(), game.position().legal_moves(), MarkList::new());
        Direct::default().mark(&rulebook, Query::new(position, &AttackMap::of(position), &moves), &mut marks);
        let root: Vec<_> = moves.into_iter().zip(marks).collect();
        let setup = Setup {
            search: &self.search,
            select: &self.select,
            pruning: &self.pruning,
            time: &TimeParams::default(),
            rulebook: &rulebook,
            eval: &eval,
            knowledge: &Knowledge::default(),
        };
        let context = &GameContext::of(&rulebook, game, self.seed);
        let task =
            Task { setup, game, context, limits: &limits, root: &root, seed: self.seed, control: &Control::new(false) };
        self.state.think(&task, &mut ByCall::new(&rulebook), &mut Unwatched, &mut |_| {}).unwrap()
    }
}

fn best(report: &Report) -> String {
    report.found.best().unwrap().uci(false)
}

/// Too shallow for any position to repeat, if the game has no history.
fn minimax(position: &Position, depth: u32, ply: usize, eval: &Model) -> Score {
    let moves = position.legal_moves();
    if moves.is_empty() && position.in_check() {
        Score::mated_at(ply)
    } else if ply > 0 && (position.is_dead() || position.halfmoves() >= 100) {
        Score::DRAW
    } else if depth == 0 {
        eval.evaluate(position)
    } else {
        moves.iter().map(|&mv| -minimax(&position.after(mv), depth - 1, ply + 1, eval)).max().unwrap_or(Score::DRAW)
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn alpha_beta_equals_plain_minimax_on_the_same_leaves(position in random_position(), depth in 1..=4u32) {
        let mut rig = Rig::full_width();
        rig.search = SearchParams { hash_cutoffs: false, quiescence: false, ..rig.search };
        (rig.search.correction.on, rig.search.mate_search_after) = (false, 0);
        let expected = minimax(&position, depth, 0, &Model::load(&EvalParams::default()).unwrap());
        prop_assert_eq!(rig.think(&Game::starting_at(position), Limits::depth(depth)).found.score(), expected);
    }

    #[test]
    fn a_search_keeps_to_its_nodes_and_gives_a_playable_line(mut game in random_game(200), nodes in 1..20_000u64) {
        prop_assume!(game.position().has_legal_move());
        let report = Rig::standard().think(&game, Limits::nodes(nodes));
        prop_assert!(report.found.nodes <= nodes && report.found.best().is_some());
        for (index, &mv) in report.found.lines[0].moves.iter().enumerate() {
            prop_assert!(game.position().is_legal(mv) && (index == 0 || game.ending().is_none()));
            game.push(mv);
        }
    }
}

#[test]
fn a_mate_keeps_its_distance_and_its_line_when_searched_again() {
    let mut rig = Rig::standard();
    for _ in 0..2 {
        let found = rig.think(&game("7k/8/8/8/8/8/R7/1R4K1 w - - 0 1", ""), Limits::depth(8)).found;
        assert_eq!((found.score().mate_in(), found.lines[0].moves.len()), (Some(2), 3));
    }
}

#[test]
fn a_mate_once_found_is_not_lost_to_a_shallower_search() {
    for deep in 20..=23 {
        let (mut rig, cornered) = (Rig::standard(), game("8/8/8/5B2/2K5/k7/3B4/8 w - - 0 1", ""));
        let mut mate_at = |depth| rig.think(&cornered, Limits::depth(depth)).found.score().mate_in();
        let (unseen, found, recalled) = (mate_at(2), mate_at(deep), mate_at(2));
        assert!(unseen.is_none() && recalled.is_some() && recalled <= found, "{deep}: {found:?} {recalled:?}");
    }
}

#[test]
fn a_mate_that_pruning_hides_is_found_by_the_search_for_short_mates() {
    let mate_in = |mate_search_after| {
        let mut rig = Rig::standard();
        (rig.search.mate_search_after, rig.search.checks.spare, rig.search.checks.quiescence) =
            (mate_search_after, false, false);
        let queen_sacrifice = game("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - - 0 1", "");
        rig.think(&queen_sacrifice, Limits::depth(4)).found.score().mate_in()
    };
    assert_eq!([0, 1].map(mate_in), [None, Some(2)]);
}

#[test]
fn a_long_mate_is_not_settled_for_when_there_is_one_in_two() {
    let overwhelming = game("1B1Q1R2/8/qNrn3p/2p1rp2/Rn3k1K/8/5P2/bbN4B w - - 0 1", "");
    let mut rig = Rig::standard();
    rig.search.mate_search_after = i32::MAX;
    assert_eq!(rig.think(&overwhelming, Limits::nodes(600_000)).found.score().mate_in(), Some(2));
}

#[test]
fn mate_beats_the_fifty_move_rule_and_nothing_else_does() {
    let report = Rig::standard().think(&game("6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80", ""), Limits::depth(4));
    assert_eq!((best(&report).as_str(), report.found.score().mate_in()), ("a1a8", Some(1)));
    assert_eq!(
        Rig::standard().think(&game("6k1/8/8/8/8/8/8/R5K1 w - - 99 80", ""), Limits::depth(4)).found.score(),
        Score::DRAW
    );
}

#[test]
fn a_lost_side_takes_the_third_repetition() {
    let game = game("1n2k3/8/8/8/8/8/Q7/4K1N1 w - - 0 1", "Nf3 Nc6 Ng1 Nb8 Nf3 Nc6 Ng1");
    let report = Rig::standard().think(&game, Limits::depth(5));
    assert_eq!((best(&report).as_str(), report.found.score()), ("c6b8", Score::DRAW));
}

#[test]
fn when_every_kept_move_is_mated_the_pruned_ones_are_searched() {
    // The top mark is Rxa4, which leaves the back rank to Re1 mate.
    let game = game("4r1k1/5ppp/8/8/n7/8/5PPP/R5K1 w - - 0 1", "");
    let mut short_sighted = Rig::top(1, Scope::Root);
    short_sighted.search.checks.quiescence = false;
    assert_eq!(best(&short_sighted.think(&game, Limits::depth(1))), "a1a4");
    for scope in [Scope::Root, Scope::EveryPly] {
        let mut rig = Rig::top(1, scope);
        rig.marks.check = 100.0;
        rig.marks.values.knight = 100.0;
        let report = rig.think(&game, Limits::depth(4));
        assert!(!report.found.score().is_loss() && best(&report) != "a1a4");
        assert!(report.root.iter().any(|(verdict, _)| verdict.reason == Reason::Rescued));
    }
}

#[test]
fn selection_at_the_root_searches_only_what_it_keeps() {
    let report = Rig::top(1, Scope::Root).think(&Game::new(), Limits::depth(4));
    assert_eq!(best(&report), "b1c3");
    assert_eq!(
        report.root.iter().filter(|(verdict, score)| verdict.action == Action::Prune && score.is_none()).count(),
        19
    );
}

#[test]
fn with_no_time_the_top_mark_moves() {
    let mut rig = Rig::top(5, Scope::Root);
    rig.select.hurry_ms = 5;
    let report = rig.think(&Game::new(), Limits::movetime(Duration::from_millis(4)));
    assert_eq!((best(&report).as_str(), report.found.nodes), ("b1c3", 0));
}

#[test]
fn a_cleared_state_repeats_its_search() {
    let mut rig = Rig::standard();
    let first = rig.think(&game(KIWIPETE, ""), Limits::depth(6)).found;
    rig.state.clear();
    let second = rig.think(&game(KIWIPETE, ""), Limits::depth(6)).found;
    assert_eq!((first.nodes, first.lines), (second.nodes, second.lines));
}

#[test]
fn variety_changes_the_move_with_the_seed_but_keeps_a_free_queen() {
    let choices = |fen: &str| {
        let choose = |seed| {
            best(&Rig { seed, ..Rig::standard() }.think(&game(fen, ""), Limits { variety: 80, ..Limits::depth(4) }))
        };
        (0..12).map(choose).collect::<std::collections::HashSet<_>>().len()
    };
    assert!(choices(&Game::new().fen()) >= 3);
    assert_eq!(choices("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3"), 1);
}

#[test]
fn each_optional_step_changes_the_search_and_still_finds_a_mate() {
    let steps: &[fn(&mut Rig)] = &[
        |rig| rig.search.history.eval_change = 0,
        |rig| rig.search.singular.triple_margin = 5,
        |rig| rig.search.checks.quiescence = true,
        |rig| rig.pruning.hindsight.min_reduction = 1,
        |rig| rig.pruning.probcut.on = true,
        |rig| rig.pruning.reverse_futility.correction = 0,
        |rig| rig.pruning.late_reductions.deficit = 0,
        |rig| rig.pruning.late_reductions.correction = 0,
    ];
    let (busy, smothered) = (game(KIWIPETE, ""), game("r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1", ""));
    let nodes = |rig: &mut Rig| rig.think(&busy, Limits::depth(11)).found.nodes;
    let without = nodes(&mut Rig::standard());
    for (index, switch_on) in steps.iter().enumerate() {
        let mut rig = Rig::standard();
        switch_on(&mut rig);
        assert_ne!(nodes(&mut rig), without, "step {index}");
        assert_eq!(rig.think(&smothered, Limits::depth(9)).found.score().mate_in(), Some(2), "step {index}");
    }
}

#[test]
fn threats_can_be_read_without_any_marks() {
    let [blind, reading] = [false, true].map(|on| {
        let mut rig = Rig::standard();
        (rig.select.scope, rig.select.threats.on) = (Scope::None, on);
        rig.think(&game(KIWIPETE, ""), Limits::depth(7))
    });
    assert_ne!(blind.found.nodes, reading.found.nodes);
    assert_eq!(reading.stats.marked_nodes, 0);
}

#[test]
fn a_soft_cutoff_is_still_a_cutoff_and_leaves_mates_alone() {
    let pruning = PruningParams::default();
    let soften = |score, depth| pruning.soften(score, Score::estimate(100), Depth(depth));
    assert_eq!([0, 1, 3].map(|depth| soften(Score::estimate(180), depth).raw()), [140, 140, 160]);
    assert_eq!([101, 100, -50].map(|cp| soften(Score::estimate(cp), 1).raw()), [100, 100, -50]);
    assert_eq!(soften(Score::mate_at(5), 1), Score::mate_at(5));
}

#[test]
fn a_zugzwang_is_found_although_a_pass_would_refute_it() {
    // After Ra6 every move of Black's is answered by mate, but White threatens nothing. The search for short mates
    // would see that by itself.
    let (mut rig, morphy) = (Rig::standard(), game("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", ""));
    rig.search.mate_search_after = 0;
    let found = rig.think(&morphy, Limits::nodes(5_000_000));
    assert_eq!((best(&found), found.found.score().mate_in()), ("a1a6".to_owned(), Some(2)));
}

#[test]
fn several_threads_on_one_small_table_count_their_nodes_and_agree_with_one() {
    let mut rig = Rig::standard();
    rig.search.threads = 4;
    let smothered = rig.think(&game("r6k/6pp/7N/8/8/1Q6/8/6K1 w - - 0 1", ""), Limits::depth(9));
    assert_eq!((best(&smothered), smothered.found.score().mate_in()), ("b3g8".to_owned(), Some(2)));
    let mut busy = game(KIWIPETE, "");
    let found = rig.think(&busy, Limits::nodes(400_000)).found;
    assert!((400_000..404_000).contains(&found.nodes), "{}", found.nodes);
    for &mv in &found.lines[0].moves {
        assert!(busy.position().is_legal(mv));
        busy.push(mv);
    }
}
