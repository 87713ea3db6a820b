use super::*;
use crate::formats::notation::san_line;
use crate::io::text::lines_of;

/// Each game's moves or each position's FEN, and the remarks.
fn read(text: &str) -> (Vec<String>, String) {
    let mut entries = entries(lines_of(text)).unwrap();
    let shown = entries.by_ref().map(|entry| match entry.unwrap() {
        Entry::Game(_, game) if game.moves().is_empty() => game.fen(),
        Entry::Game(_, game) => san_line(game.start(), game.moves()),
        Entry::Position(record) => crate::formats::fen::write(&record.position),
    });
    (shown.collect(), entries.remarks().join("\n"))
}

#[test]
fn one_bad_game_costs_only_itself() {
    for (bad, cause) in [
        ("\n1. e4 e5 2. Ke3 1-0", "sample:5 (game 2), move 2: Ke3 is not legal"),
        ("[FEN \"8/8\"]\n\n1. e4 1-0", "sample:5 (game 2): bad FEN"),
        ("\n1. e4 {never closed 1-0", "sample:7 (game 2): a comment is never closed"),
        ("\n1. e4 (1. d4 1-0", "sample:5 (game 2): a variation is never closed"),
        ("\n1. e4 [%clk 0:01] e5 1-0", "sample:7 (game 2): this is not a tag"),
        ("\n1. e4 ) e5 1-0", "sample:7 (game 2): a `)` closes no variation"),
        ("\n1. e4 resigns 1-0", "sample:7 (game 2): \"resigns\" is not a move"),
        ("[Site \"x\n\n1. e4 1-0", "sample:6 (game 2): this tag is never closed"),
    ] {
        let text = format!("[White \"a\"]\n\n1. a3 *\n\n[White \"b\"]\n{bad}\n\n[White \"c\"]\n\n1. h3 {{quiet}} h6 *");
        let (games, remarks) = read(&text);
        assert_eq!(games, ["1. a3", "1. h3 h6"], "{bad}");
        assert!(remarks.starts_with(cause) && remarks.lines().count() == 1, "{remarks}");
    }
}

#[test]
fn an_open_bracket_does_not_swallow_games_that_have_no_tags() {
    for bad in ["1. e4 {oops 1-0", "1. e4 (1. d4 1-0"] {
        assert_eq!(read(&format!("{bad}\n\n1. a3 *\n\n1. h3 {{quiet}} *")).0, ["1. a3", "1. h3"]);
    }
    assert_eq!(read("1. e4 {oops e5\n\n1. d4 {ok} Nf6 0-1").0, ["1. d4 Nf6"]);
    assert_eq!(read("1. e4 {as in an old 1-0\n1.e4 is best} e5 1-0").0, ["1. e4 e5"]);
}

#[test]
fn a_file_with_only_bad_games_is_an_error() {
    let error = entries(lines_of("1. e4 Cf6 *\n\n1. e5 *")).unwrap().next().unwrap().err().unwrap().to_string();
    assert!(error.contains("(game 1), move 1: \"Cf6\" is not a move; only the English piece letters"), "{error}");
}

#[test]
fn very_many_bad_games_are_counted_and_not_listed() {
    let (_, remarks) = read(&("1. e5 *\n".repeat(500) + "1. e4 *"));
    assert!(remarks.lines().count() == MOST_REMARKS + 1 && remarks.ends_with("500 bad game(s) in all"), "{remarks}");
}

#[test]
fn a_forfeit_is_a_result_and_not_a_move() {
    let castled = "1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O";
    for result in ["0-0", "0–0", "1/2-0", "0-1/2", "½-0", "+/-", "-/+"] {
        let game = format!("[Result \"{result}\"]\n\n{} {result}\n\n", castled.replace('O', "0"));
        assert_eq!(read(&game.repeat(2)), (vec![castled.to_owned(); 2], String::new()), "{result}");
    }
}

#[test]
fn dashes_and_glyphs_of_any_kind_are_passed_over() {
    let (games, _) = read("1. e4!∞ e7–e5+= 2. Nf3⩲ Nf6+/- 3. Be2² µ Be7!?∓ 4. 0—0 O‑O± 1–0");
    assert_eq!(games, ["1. e4 e5 2. Nf3 Nf6 3. Be2 Be7 4. O-O O-O"]);
}

#[test]
fn only_other_rules_make_a_variant() {
    let with = |name: &str| read(&format!("[Variant \"{name}\"]\n1. e4 *"));
    for name in ["Odds Chess", "From Position", "orthodox", "Fischer Random Chess", "wild/fr", "Freestyle Chess"] {
        assert_eq!(with(name).0, ["1. e4"], "{name}");
    }
    assert_eq!(with("Antichess"), (vec![], "sample: skipped 1 game(s) of the variant Antichess".to_owned()));
}

#[test]
fn nothing_turns_into_chess960_without_a_word() {
    let (stale, shuffled) =
        ("4k3/8/8/8/8/8/8/4K1R1 w K - 0 1", "nrbqkbrn/pppppppp/8/8/8/8/PPPPPPPP/NRBQKBRN w KQkq - 0 1");
    let game = |tags: &str, fen: &str| read(&format!("{tags}[FEN \"{fen}\"]\n*"));
    for tags in ["", "[Variant \"Standard\"]\n"] {
        let (fens, remarks) = game(tags, stale);
        assert!(fens == [stale.replace("w K", "w -")] && remarks.contains("dropped castling rights"), "{remarks}");
    }
    assert_eq!(game("[Variant \"Chess960\"]\n", stale), (vec![stale.to_owned()], String::new()));
    for ((fens, remarks), fen) in [(game("", shuffled), shuffled), (read(stale), stale)] {
        assert!(fens == [fen] && remarks.contains("only Chess960 allows"), "{remarks}");
    }
}
