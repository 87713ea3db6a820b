use std::sync::{Arc, mpsc};
use std::time::Duration;

use actix::{Actor, System};
use proptest::prelude::*;
use tracing::Span;

use super::board::Board;
use super::piece::Whereabouts;
use super::roster::{Align, Locate, Roster};
use super::round::{Answers, Fault, Question, Rounds};
use super::*;
use crate::chess::testing::*;
use crate::chess::{AttackMap, Game, Move, Square};
use crate::config::Player;
use crate::marks::{Direct, GameContext, MarkList, Query};
use crate::search::Limits;

fn engine(spec: &str) -> Engine {
    Engine::new(Player::load(&format!("{spec},search.hash=1")).unwrap()).unwrap()
}

/// All that makes a mark depend on more than its position: a signal that is passed on, a trail, individuals and lost messages.
const BUSY: &str = "call-for-help,agents.message_loss=0.3,signals.relay.when=heard.help,signals.relay.to=everyone,\
    signals.relay.range=2,trails.seen.when=heard.relay,marks.pieces.white-knight-g1.radius=2,marks.pieces.black-pawn-e7.control=3,\
    behaviours.all.amount=heard.relay + to.trail.seen + me.moves_made + me.protectors + to.strength / 1000 + game.ply / 100";

fn assemble(player: &Player) -> Rounds {
    let board = Board::default().start();
    Rounds::new(Roster::new(player.rulebook().clone(), board.clone()).start(), board)
}

fn align(rounds: &Rounds, player: &Player, game: &Game) {
    rounds.roster.do_send(Align {
        lineup: game.lineup(),
        position: game.position().clone(),
        rulebook: player.rulebook().clone(),
        span: Span::none(),
        conversation: Arc::new(super::message::Conversation::new(false)),
    });
}

fn line_of(game: &Game, back: usize) -> Vec<Option<Move>> {
    game.moves()[game.moves().len().saturating_sub(back)..].iter().copied().map(Some).collect()
}

/// One round about the end of `game`, held while the actors stand `back` plies earlier.
fn ask(player: &Player, game: &Game, back: usize, fault: Option<(Square, Fault)>) -> Answers {
    ask_so(player, game, back, |question| Question { fault, ..question })
}

fn ask_without(player: &Player, game: &Game, origin: Square, target: Square) -> Answers {
    ask_so(player, game, 0, |question| Question {
        withheld: vec![super::message::Route { origin, target }],
        ..question
    })
}

fn ask_so(player: &Player, game: &Game, back: usize, change: impl FnOnce(Question) -> Question) -> Answers {
    let mut root = game.clone();
    root.truncate(game.moves().len().saturating_sub(back));
    let line = (back > 0).then(|| line_of(game, back));
    let position = game.position().clone();
    let question = Question {
        context: Arc::new(GameContext::of(player.rulebook(), &root, 0)),
        moves: position.legal_moves().to_vec(),
        position,
        last_move: game.moves().last().copied(),
        line,
        fault: None,
        withheld: Vec::new(),
        span: Span::none(),
        conversation: Arc::new(super::message::Conversation::new(false)),
    };
    System::new().block_on(async {
        let rounds = assemble(player);
        align(&rounds, player, &root);
        rounds.ask(change(question)).await.unwrap().0
    })
}

fn mark(answers: &Answers, uci: &str) -> f64 {
    answers.proposals.iter().find(|proposal| proposal.mv.uci(false) == uci).unwrap().mark.natural()
}

#[test]
fn dropping_one_threatened_changes_the_marks() {
    // The bishop on b4 attacks the queen on e1, which calls for a friend on c3 or d2.
    let (player, game) = (Player::load("march").unwrap(), game("6k1/8/8/8/1b6/8/8/1N2Q1K1 w - - 0 1", ""));
    let (told, untold) = (ask(&player, &game, 0, None), ask_without(&player, &game, Square::B4, Square::E1));
    assert_eq!(mark(&told, "b1c3") - mark(&untold, "b1c3"), 10.0);
    assert_eq!(mark(&told, "b1a3"), mark(&untold, "b1a3"));
}

#[test]
fn a_piece_that_is_not_warned_does_not_flee() {
    for spec in ["default,marks.rule=learned", "default"] {
        let (player, game) = (Player::load(spec).unwrap(), game(&Game::new().fen(), "e4 Nf6 e5"));
        let (told, untold) = (ask(&player, &game, 0, None), ask_without(&player, &game, Square::E5, Square::F6));
        assert!(mark(&told, "f6d5") - mark(&told, "a7a6") > mark(&untold, "f6d5") - mark(&untold, "a7a6"), "{spec}");
    }
}

#[test]
fn under_the_network_rule_what_one_piece_hears_reaches_the_others_through_the_board() {
    // The black knight has no move to mark, so only its report can tell White's king that it is threatened.
    let (player, game) = (Player::load("default").unwrap(), game("6k1/5ppp/8/3n4/4P3/8/5PPP/6K1 w - - 0 1", ""));
    let (told, untold) = (ask(&player, &game, 0, None), ask_without(&player, &game, Square::E4, Square::D5));
    assert_ne!(mark(&told, "g1f1"), mark(&untold, "g1f1"));
}

#[test]
fn an_influence_is_what_the_mark_loses_when_that_message_is_never_sent() {
    let (player, game) = (Player::load("default").unwrap(), game("6k1/5ppp/8/3n4/4P3/8/5PPP/6K1 w - - 0 1", ""));
    let (told, untold) = (ask(&player, &game, 0, None), ask_without(&player, &game, Square::E4, Square::D5));
    let explained = serde_json::to_value(engine("default").explain(&game).unwrap()).unwrap();
    let capture = explained["moves"].as_array().unwrap().iter().find(|marked| marked["uci"] == "e4d5").unwrap();
    for influence in [&capture["influences"][0], &explained["evaluation"]["influences"][0]] {
        assert_eq!([&influence["square"], &influence["kind"], &influence["to"]], ["e4", "Threatened", "d5"]);
    }
    let change = capture["influences"][0]["change"].as_f64().unwrap();
    assert!((mark(&told, "e4d5") - mark(&untold, "e4d5") - change).abs() < 1e-6, "{capture}");
}

#[test]
fn leaving_a_message_out_moves_the_evaluation_and_the_mark_by_what_it_was_said_to_be_worth() {
    let (game, mut engine) = (game(KIWIPETE, ""), engine("default"));
    let focus = game.position().legal_moves().into_iter().find(|mv| mv.uci(false) == "e2a6");
    let mut inquire = |withheld| {
        let explanation = engine.inquire(&game, super::Inquiry { withheld, focus }).unwrap();
        let marked = explanation.moves.iter().find(|marked| marked.uci == "e2a6").unwrap();
        let Some(super::Evaluation { score, influences }) = &explanation.evaluation else { panic!("no evaluation") };
        [(f64::from(score.raw()) / 100.0, influences), (marked.mark, &marked.influences)]
            .map(|(value, influences)| (value, serde_json::to_value(influences).unwrap()))
    };
    for (which, (whole, influences)) in inquire(Vec::new()).into_iter().enumerate() {
        assert!(influences.as_array().unwrap().len() > 20, "{influences}");
        for influence in influences.as_array().unwrap() {
            let [from, to] = ["square", "to"].map(|end| influence[end].as_str().unwrap().parse().unwrap());
            let (without, change) = (inquire(vec![(from, to)])[which].0, influence["change"].as_f64().unwrap());
            assert!((whole - without - change).abs() < 1e-6, "{whole} {without} {influence}");
        }
    }
}

#[test]
fn a_round_with_a_dead_or_hung_piece_is_repeated_and_counts_nothing_twice() {
    let (player, game) = (Player::load("march").unwrap(), game(KIWIPETE, ""));
    let sound = ask(&player, &game, 0, None);
    for fault in [Fault::Panic, Fault::Hang] {
        let repeated = ask(&player, &game, 0, Some((Square::E5, fault)));
        assert_eq!(repeated.field.strengths, sound.field.strengths);
        assert!(
            repeated
                .proposals
                .iter()
                .map(|proposal| proposal.mark)
                .eq(sound.proposals.iter().map(|proposal| proposal.mark))
        );
    }
}

#[test]
fn a_piece_answers_for_itself_wherever_the_line_has_put_it() {
    let answers = ask(&Player::load("march").unwrap(), &game(&Game::new().fen(), "Nf3 e5 Nxe5 d6"), 4, None);
    let proposal = answers.proposals.iter().find(|proposal| proposal.mv.uci(false) == "e5f7").unwrap();
    assert_eq!(proposal.piece.to_string(), "white-knight-g1");
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn messages_and_direct_calls_give_the_same_marks(game in random_game(160), back in 0..12usize, spec in prop::sample::select(&["default", "level-5", "level-1", "march", "bold-knights", "default,marks.knight.control=0.5", "default,marks.queen.radius=2,marks.pawn.radius=1", "default,marks.rule=shuffled", BUSY, "march,agents.message_loss=0.5", "level-5,agents.message_loss=0.5", "march-by-behaviours", "ant-trails"])) {
        let (player, position) = (Player::load(spec).unwrap(), game.position());
        let mut direct = MarkList::new();
        let (answers, line) = (ask(&player, &game, back, None), line_of(&game, back));
        let (last_move, past) = (game.moves().last().copied(), answers.context.after(&line));
        let query = Query { position, attacks: &AttackMap::of(position), sums: None, last_move, past, moves: &position.legal_moves() };
        Direct::default().mark(player.rulebook(), query, &mut direct);
        prop_assert_eq!(answers.proposals.iter().map(|proposal| proposal.mark).collect::<MarkList>(), direct);
    }

    #[test]
    fn the_roster_matches_the_board_through_moves_take_backs_and_new_games(games in [random_game(200), random_game(200)], back in 1..9usize) {
        let player = Player::load("march").unwrap();
        System::new().block_on(async {
            let rounds = assemble(&player);
            let mut captured = Vec::new();
            for whole in &games {
                for plies in (0..=whole.moves().len()).flat_map(|plies| [plies, plies.saturating_sub(back)]) {
                    let mut game = whole.clone();
                    game.truncate(plies);
                    align(&rounds, &player, &game);
                    let (addresses, lineup) = (rounds.roster.send(Locate(Vec::new())).await.unwrap(), game.lineup());
                    let mut present = Vec::new();
                    for square in Square::ALL {
                        let claim = match addresses.at(square) {
                            Some(member) => Some(member.address.send(Whereabouts).await.unwrap()),
                            None => None,
                        };
                        assert_eq!(claim, game.position().role_at(square).map(|role| (lineup.at(square).unwrap(), square, role)));
                        present.extend(addresses.at(square).map(|member| member.address.clone()));
                    }
                    for gone in std::mem::replace(&mut captured, present.clone()).into_iter().filter(|address| !present.contains(address)) {
                        assert!(gone.send(Whereabouts).await.is_err(), "a captured piece still answers");
                    }
                }
            }
        });
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    #[test]
    fn the_three_dispatch_modes_search_alike(position in random_position(), spec in prop::sample::select(&["default", "mab-cmgs-every-ply"])) {
        let think = |mode| engine(&format!("{spec},agents.nodes_per_round=300,agents.dispatch={mode}")).think(&Game::starting_at(position.clone()), &Limits::depth(6)).unwrap();
        let [root, upper, all] = ["root", "upper", "all"].map(think);
        for other in [&upper, &all] {
            prop_assert_eq!((other.pv(), other.score(), other.nodes()), (root.pv(), root.score(), root.nodes()));
        }
        prop_assert_eq!((root.consultations(), all.consultations()), (0, all.stats().marked_nodes));
        prop_assert!(root.nodes() < 2000 || (upper.consultations() > 0 && upper.consultations() < all.consultations()));
    }
}

#[test]
fn the_dispatch_modes_search_alike_with_signals_trails_individuals_and_lost_messages() {
    let game = game(&Game::new().fen(), "e4 e5 Nf3 Nc6 d4 exd4 Bc4 Nf6 e5");
    let think = |mode, seed| {
        let mut engine = engine(&format!("{BUSY},agents.nodes_per_round=300,agents.dispatch={mode}"));
        engine.new_game(seed).unwrap();
        let decision = engine.think(&game, &Limits::depth(7)).unwrap();
        (decision.pv(), decision.score(), decision.nodes())
    };
    assert_eq!([think("upper", 1), think("all", 1)], [think("root", 1), think("root", 1)]);
    assert_ne!(think("root", 1), think("root", 2));
}

#[test]
fn message_loss_drops_its_share_of_threats_and_signals() {
    let mut engine = engine("march,signals.hello.to=everyone,signals.hello.who=king,agents.message_loss=0.25");
    let (mut threats, mut signals, game) = (0, 0, game(KIWIPETE, ""));
    for seed in 0..200 {
        engine.new_game(seed).unwrap();
        let explanation = engine.explain(&game).unwrap();
        threats += explanation.threats.len();
        signals += explanation.signals.iter().map(|signal| signal.to.len()).sum::<usize>();
    }
    let all_threats = self::engine("march").explain(&game).unwrap().threats.len();
    for share in [threats as f64 / (200 * all_threats) as f64, signals as f64 / (200.0 * 2.0 * 31.0)] {
        assert!((share - 0.75).abs() < 0.03, "{share}");
    }
}

#[test]
fn a_new_player_is_never_given_the_marks_of_the_last() {
    let (game, [first, second]) =
        (game(KIWIPETE, ""), ["default", "default,marks.knight.survive=0,marks.queen.attack=4"]);
    let nodes = |engine: &mut Engine| engine.think(&game, &Limits::depth(7)).unwrap().stats().marked_nodes;
    let mut used = engine(first);
    assert_ne!(nodes(&mut used), nodes(&mut engine(second)));
    used.set_player(Player::load(second).unwrap()).unwrap();
    used.new_game(0).unwrap();
    assert_eq!(nodes(&mut used), nodes(&mut engine(second)));
}

#[test]
fn a_new_player_is_never_given_the_evaluations_of_the_last() {
    let (folder, game) = (tempfile::tempdir().unwrap(), game(KIWIPETE, ""));
    let zeros = folder.path().join("zeros.json");
    std::fs::write(&zeros, r#"{"format":1,"kind":"eval","arrays":{}}"#).unwrap();
    let mut engine = engine("full-width");
    engine.think(&game, &Limits::depth(4)).unwrap();
    engine.set_player(Player::load(&format!("plain,search.hash=1,eval.weights={}", zeros.display())).unwrap()).unwrap();
    assert_eq!(engine.think(&game, &Limits::depth(3)).unwrap().score(), crate::Score::DRAW);
}

#[test]
fn faults_in_mid_search_change_nothing() {
    let think = |rate| {
        engine(&format!("default,agents.dispatch=all,agents.fault_rate={rate}"))
            .think(&game(KIWIPETE, ""), &Limits::depth(4))
            .unwrap()
    };
    let (calm, troubled) = (think(0.0), think(0.3));
    assert_eq!((calm.pv(), calm.score(), calm.nodes()), (troubled.pv(), troubled.score(), troubled.nodes()));
}

#[test]
fn god_keeps_an_infinite_search_going_until_it_hears_stop() {
    let mut engine = engine("default");
    let ((reply, decision), (tell, progress)) = (mpsc::channel(), mpsc::channel());
    let limits = Limits { infinite: true, ..Limits::none() };
    engine.start(
        &Game::new(),
        &limits,
        move |found| tell.send(found.depth).unwrap(),
        move |decided| reply.send(decided).unwrap(),
    );
    assert!(progress.iter().any(|depth| depth == 5));
    assert!(decision.try_recv().is_err());
    engine.stop();
    assert!(decision.recv_timeout(Duration::from_secs(60)).unwrap().unwrap().depth() >= 5);
}

#[test]
fn nothing_outlives_a_colony_dropped_in_mid_search() {
    let player = Player::load("default,agents.dispatch=all").unwrap();
    let mut engine = Engine::new(player.clone()).unwrap();
    let (tell, progress) = mpsc::channel();
    engine.start(&Game::new(), &Limits::none(), move |found| tell.send(found.depth).unwrap(), |_| {});
    assert!(progress.iter().any(|depth| depth == 3));
    // Every piece, the roster, God and the searcher hold the rulebook.
    assert!(Arc::strong_count(player.rulebook()) > 32);
    drop(engine);
    assert_eq!(Arc::strong_count(player.rulebook()), 1);
}
