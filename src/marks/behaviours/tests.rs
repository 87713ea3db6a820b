use proptest::prelude::*;

use crate::chess::testing::*;
use crate::chess::{AttackMap, Game, Move};
use crate::config::Player;
use crate::marks::{Direct, GameContext, MarkList, Query};

/// The marks of every legal move, when the last `searched` moves of the game are a line of the search.
fn marks(player: &Player, game: &Game, searched: usize) -> MarkList {
    let mut root = game.clone();
    root.truncate(game.moves().len() - searched);
    let line: Vec<Option<Move>> = game.moves()[root.moves().len()..].iter().copied().map(Some).collect();
    let (context, position, mut marks) =
        (GameContext::of(player.rulebook(), &root, 0), game.position(), MarkList::new());
    let (attacks, moves) = (&AttackMap::of(position), &position.legal_moves());
    let query = Query {
        position,
        attacks,
        sums: None,
        last_move: game.moves().last().copied(),
        past: context.after(&line),
        moves,
    };
    Direct::default().mark(player.rulebook(), query, &mut marks);
    marks
}

fn mark_in_a_line(spec: &str, game: &Game, searched: usize, uci: &str) -> f64 {
    let index = game.position().legal_moves().iter().position(|mv| mv.uci(false) == uci).expect(uci);
    marks(&Player::load(&format!("march,marks.rule=none,{spec}")).unwrap(), game, searched)[index].natural()
}

fn mark(spec: &str, game: &Game, uci: &str) -> f64 {
    mark_in_a_line(spec, game, 0, uci)
}

fn opening(moves: &str) -> Game {
    game(&Game::new().fen(), moves)
}

#[test]
fn expressions_follow_the_usual_rules() {
    for (expression, expected) in [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5.0),
        ("-(1 + 2) * -2", 6.0),
        ("1 / 3", 0.333),
        ("-1 / 3", -0.333),
        ("7 / 0", 0.0),
        ("2.5e-2 + 1e1", 10.025),
        ("min(3, 1.5, 2) + max(-1, -2) + abs(-4)", 4.5),
        ("(2 < 3) + (3 <= 3) + (2 == 2) + (2 != 2) + (1 >= 2) + (2 > 1)", 4.0),
        ("true || false && false", 1.0),
        ("!0 && !(1 > 2)", 1.0),
        ("1000000 * 1000000 / 1000", 1000.0),
        ("-1000000 - 1000000", -10000.0),
    ] {
        assert_eq!(mark(&format!("behaviours.b.amount={expression}"), &Game::new(), "e2e4"), expected, "{expression}");
    }
}

#[test]
fn each_fact_is_what_a_player_would_count() {
    let scotch = opening("e4 e5 Nf3 Nc6 d4 exd4");
    let pinned = opening("e4 e5 Nf3 Nc6 Bb5 d6 d4");
    let ending = game("4k3/1P6/8/3pP3/8/8/8/4K2R w K d6 0 30", "");
    let checked = opening("e4 f6 Qh5+");
    for (game, uci, facts) in [
        (
            &scotch,
            "f3d4",
            "from.rank=3 from.file=6 to.rank=4 to.file=4 to.friends=2 to.enemies=1 to.enemy_pawns=0 to.strength=1",
        ),
        (
            &scotch,
            "f3d4",
            "to.distance.king=3 from.distance.enemy_king=5 me.value=3 me.protectors=2 me.threats=0 me.mobility=6",
        ),
        (
            &scotch,
            "f3d4",
            "me.moves_made=1 move.captures=1 move.exchange=1 move.attacks=3 move.protects=1 move.recaptures=1",
        ),
        (&scotch, "d1d4", "move.exchange=-6 move.checks=0 game.ply=6 game.material=-1 game.phase=1 game.in_check=0"),
        (&scotch, "c2c3", "to.enemy_pawns=1 me.mobility=2 move.recaptures=0 me.cheapest_threat=0"),
        (&pinned, "e5d4", "from.rank=4 me.threats=2 me.cheapest_threat=1 me.pinned=0 move.recaptures=0"),
        (&ending, "b7b8q", "move.promotes=1 move.checks=1 move.exchange=9 move.castles=0 game.ply=58"),
        (&ending, "e1g1", "move.castles=1 to.file=7 move.captures=0"),
        (&ending, "e5d6", "move.captures=1 to.rank=6"),
        (&checked, "g7g6", "game.in_check=1 move.attacks=10"),
        (&game("4r1k1/8/8/8/8/8/4R3/4K3 w - - 0 1", ""), "e2e5", "me.pinned=1"),
    ] {
        for (fact, expected) in facts.split(' ').map(|fact| fact.split_once('=').unwrap()) {
            let found = mark(&format!("behaviours.b.amount={fact}"), game, uci);
            assert_eq!(found, expected.parse::<f64>().unwrap(), "{fact} of {uci}");
        }
    }
}

#[test]
fn a_term_is_weight_times_amount_times_objective_for_those_it_applies_to() {
    let spec = "behaviours.b.who=knight,white-pawn-e2,behaviours.b.when=to.file >= 5,behaviours.b.amount=to.rank,\
        behaviours.b.weight=0.5,behaviours.b.objective=attack,marks.knight.attack=3";
    let marks = ["g1f3", "b1c3", "e2e4", "f2f4"].map(|uci| mark(spec, &Game::new(), uci));
    assert_eq!(marks, [4.5, 0.0, 2.0, 0.0]);
}

#[test]
fn a_square_out_of_sight_tells_nothing() {
    let spec = |radius| format!("marks.queen.radius={radius},behaviours.b.amount=to.enemies + move.captures");
    let game = opening("e4 e5 Nf3 Nc6 d4 exd4");
    assert_eq!([3, 2].map(|radius| mark(&spec(radius), &game, "d1d4")), [2.0, 0.0]);
    let pin = self::game("4r1k1/8/8/8/8/8/4R3/4K3 w - - 0 1", "");
    assert_eq!(mark("marks.rook.radius=5,behaviours.b.when=me.pinned", &pin, "e2e3"), 0.0);
}

#[test]
fn a_signal_reaches_its_audience_within_its_range_and_can_be_passed_on() {
    // Only the pawn on e5 is threatened.
    let (game, call) = (opening("e4 e5 Nf3"), "signals.help.when=me.threats,signals.help.range=3");
    let heard = |more: &str, fact: &str, uci| mark(&format!("{call},{more},behaviours.b.amount={fact}"), &game, uci);
    assert_eq!(["b8c6", "a7a6"].map(|uci| heard("", "heard.help", uci)), [1.0, 0.0]);
    assert_eq!(["b8c6", "a7a6"].map(|uci| heard("", "to.distance.help", uci)), [2.0, 8.0]);
    assert_eq!(heard("signals.help.to=enemies", "heard.help", "b8c6"), 0.0);
    assert_eq!(heard("signals.help.who=king", "heard.help", "b8c6"), 0.0);
    // Beside a7, the knight and the pawn on b7 have heard it.
    assert_eq!(heard("signals.echo.when=heard.help,signals.echo.range=1", "heard.echo", "a7a6"), 2.0);
}

#[test]
fn a_trail_is_laid_by_the_game_and_not_by_the_search() {
    let spec = "trails.t.who=knight,trails.t.when=from.rank == 3,trails.t.amount=8,behaviours.b.amount=to.trail.t";
    // The knight stood on f3 for two positions, and left it two half-moves ago.
    let game = opening("Nf3 a6 Ng1 a5");
    assert_eq!(mark(spec, &game, "f2f3"), (8.0 / 2.0 + 8.0) / 4.0);
    assert_eq!([2, 4].map(|searched| mark_in_a_line(spec, &game, searched, "f2f3")), [12.0, 0.0]);
    assert_eq!(mark(&spec.replace("to.trail", "to.enemy_trail"), &game, "f2f3"), 0.0);
}

#[test]
fn an_individual_is_itself_through_a_line_and_a_promotion() {
    let spec = "behaviours.b.amount=1 + me.moves_made,marks.queen.control=2,marks.pieces.white-pawn-b7.control=5,\
        marks.pieces.white-rook-h1.control=7,marks.pieces.white-king-e1.attack=3";
    let game = game("8/1P5k/7p/8/8/8/8/Q3K2R w K - 0 1", "b8=Q h5 O-O h4");
    for searched in 0..=4 {
        let marks = ["b8b1", "a1a2", "f1f2", "g1h1"].map(|uci| mark_in_a_line(spec, &game, searched, uci));
        assert_eq!(marks, [10.0, 2.0, 14.0, 2.0], "{searched}");
    }
}

#[test]
fn a_mistake_is_named_with_its_column() {
    let deep = format!("{}1{}", "(".repeat(33), ")".repeat(33));
    for (setting, expected) in [
        (
            "behaviours.b.when=me.threats > 0 && to.rnak > 4",
            "column 19: unknown fact `to.rnak`; the nearest is `to.rank`",
        ),
        ("behaviours.b.when=to.rank", "column 1: this is a number, and a truth is needed"),
        ("behaviours.b.when=1 < to.rank < 4", "comparisons do not chain"),
        ("behaviours.b.when=to.rank = 4", "column 9: expected an operator"),
        ("behaviours.b.amount=2 *", "column 4: expected a number, a fact or `(`, and found the end"),
        ("behaviours.b.amount=(1 + 2", "column 7: expected an operator or `)`"),
        ("behaviours.b.amount=mix(1, 2)", "unknown function `mix`"),
        ("behaviours.b.amount=1e9", "from 0.001 to 1000000"),
        ("behaviours.b.amount=heard.help", "there is no [signals.help]"),
        ("signals.s.when=me.rank > 4", "the nearest is `from.rank`"),
        ("behaviours.b.when=not me.pinned", "are written `&&`, `||` and `!`"),
        ("behaviours.b.who=knigth", "the nearest role is `knight`"),
        ("signals.s.when=move.checks", "cannot read `move.checks`"),
        ("signals.a.when=heard.b,signals.b.when=heard.a", "cannot be sent until it has been heard"),
        ("signals.king.when=true", "is already a fact"),
        ("marks.pieces.white-knight.attack=2", "must name a piece"),
        ("behaviours.b.weight=2", "the player has no [behaviours.b]"),
        (&format!("behaviours.b.amount={deep}"), "deeper than the limit of 32"),
        (&format!("behaviours.b.amount=1{}", " + 1".repeat(250)), "longer than the limit of 1000 bytes"),
        (&(0..9).map(|number| format!("trails.t{number}.who=king,")).collect::<String>(), "limit of 8 trails"),
    ] {
        let error = Player::load(&format!("march,{setting}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{setting}: {error}");
    }
}

#[test]
fn a_registered_rule_reads_every_fact_and_takes_behaviours_on_top() {
    crate::register_rule("listener", |prospect| Ok(prospect.fact("heard.help")? + prospect.fact("me.moves_made")?))
        .unwrap();
    crate::register_rule("mistaken", |prospect| prospect.fact("to.rnak")).unwrap();
    assert!(crate::register_rule("March", |_| Ok(0.0)).is_err());
    let (game, rest) = (opening("Nf3 Nc6 e4 e5 Bb5"), "signals.help.who=king,behaviours.b.amount=0.5");
    assert_eq!(mark(&format!("marks.rule=listener,{rest}"), &game, "c6d4"), 2.5);
    assert_eq!(mark(&format!("marks.rule=mistaken,{rest}"), &game, "c6d4"), 0.5);
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn march_as_behaviours_gives_the_very_marks_of_march(game in random_game(200), rest in prop::sample::select(&["", "marks.check=5,marks.queen.radius=2,marks.knight.attack=2,marks.pawn.survive=3"])) {
        let [march, rebuilt] = ["march", "march-by-behaviours"].map(|name| Player::load(&format!("{name},{rest}")).unwrap());
        let mut game = game;
        for plies in (0..=game.moves().len()).rev() {
            game.truncate(plies);
            prop_assert_eq!(marks(&rebuilt, &game, 0), marks(&march, &game, 0), "{}", game.fen());
        }
    }
}
