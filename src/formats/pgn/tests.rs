use proptest::prelude::*;

use super::*;
use crate::chess::Outcome;
use crate::chess::testing::{data, random_game, seeded};
use crate::error::Result;
use crate::formats::notation::san_line;
use crate::io::text::{Lines, lines_of};

fn read(text: &str) -> Result<Vec<Record>> {
    Reader::new(lines_of(text)).collect()
}

fn main_lines(text: &str) -> Vec<String> {
    read(text)
        .unwrap()
        .iter()
        .map(|record| record.game().unwrap().0)
        .map(|game| san_line(game.start(), game.moves()))
        .collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn what_is_written_reads_back(game in random_game(120), name in "[a-z\"\\\\\\]\\[ {};%]{0,12}") {
        let text = write(&game, &[("White", format!("<{name}>"))], &["a {b".to_owned()], "1-0");
        let records = read(&text).unwrap();
        prop_assert_eq!(records.len(), 1);
        prop_assert_eq!(records[0].tag("White").unwrap(), format!("<{name}>"));
        prop_assert_eq!(records[0].game().unwrap().0, game);
    }
}

#[test]
fn annotations_leave_the_main_line_as_it_is() {
    let text = "% escaped\n[Event \"The \"Big\" Open\"]\n\n[Site \"C:\\\"]\n\n{before} 1.e4!? $1 {a\n(b} (1.d4 (1.c4 1-0) d5) 1... e7e5 ; rest\n2. Nf3$2 +- Nf6 3.Bc4 Bc5 4.0-0 -- 5.d4 1/2-1/2";
    assert_eq!(main_lines(text), ["1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. O-O"]);
    let record = &read(text).unwrap()[0];
    assert_eq!(
        (record.tag("Event"), record.tag("Site"), record.outcome()),
        (Some("The \"Big\" Open"), Some("C:\\"), Some(Outcome::Draw))
    );
}

#[test]
fn games_are_told_apart_without_tags_moves_or_results() {
    assert_eq!(
        main_lines("[Event \"a\"]\n\n[Event \"b\"]\n1. e4\n[Event \"c\"] 1. d4\n\n1. c4 * 1. f4 * {bye}"),
        ["", "1. e4", "1. d4", "1. c4", "1. f4"]
    );
}

#[test]
fn a_fault_is_named_with_its_place() {
    for (text, expected) in [
        ("1. e4 *\n\n1. e4 e4 *", "sample:3 (game 2), move 1: e4 is not legal"),
        ("1. e4 {oops\n\n[Event \"b\"]\n1. d4 {x} *", "sample:1 (game 1): a comment is never closed"),
        ("1. e4 (1. d4", "a variation is never closed"),
        ("\nDear reader", "sample:2 (game 1): \"Dear\" is not a move"),
        ("[Event \"a\n1. e4", "sample:1 (game 1): this tag is never closed"),
    ] {
        let error = read(text)
            .and_then(|records| records.iter().try_for_each(|record| record.game().map(drop)))
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn every_public_file_has_its_true_number_of_legal_games() {
    let counts = [
        ("master/Carlsen", 2100),
        ("master/WorldChamps", 984),
        ("master/dortmund", 347),
        ("lichess/lichess_db_1000k", 438),
        ("lichess/lichess_2021-10", 999),
        ("edge/anastasian-lewis", 1),
        ("edge/chessbase-empty-line", 1),
        ("edge/cutechess-fischerrandom", 4),
        ("edge/kasparov-deep-blue-1997", 6),
        ("edge/stockfish-learning", 1),
        ("edge/uci-moves", 1),
        ("edge/utf8-bom", 2),
        ("edge/leading-whitespace", 4),
        ("edge/Morphy_UTF8", 211),
        ("edge/annotated", 1),
        ("edge/fenSetup", 1),
        ("edge/chessx_nested_variations", 2),
        ("variants/antichess-programfox", 2),
        ("variants/saturs-jannlee-zh-lichess", 1),
        ("../openings/8moves_v3", 34700),
    ];
    for (name, count) in counts {
        let records = Reader::new(Lines::open(&data(&format!("games/{name}.pgn"))).unwrap()).map(Result::unwrap);
        let checked = records.inspect(|record| match record.other_variant(crate::chess::Variant::Standard) {
            Some(_) => assert!(name.starts_with("variants")),
            None => drop(record.game().unwrap()),
        });
        assert_eq!(checked.count(), count, "{name}");
    }
}
