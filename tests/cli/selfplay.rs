use serde_json::Value;

use crate::harness::*;

const QUICK: &str = "selfplay --white mab-cmgs --black march --nodes 500";

fn of_kind<'a>(log: &'a [Value], event: &str) -> Vec<&'a Value> {
    log.iter().filter(|record| record["event"] == event).collect()
}

#[test]
fn a_game_is_told_logged_and_printed() {
    let desk = Desk::new();
    let run = desk.ok(&format!("{QUICK} --log game.jsonl"));
    let log = desk.json_lines("game.jsonl");
    let moves = of_kind(&log, "move");
    assert_eq!(log[0]["players"][0]["parameters"]["select.scope"], "root");
    assert_eq!(run.err.lines().filter(|line| line.contains(" kept ")).count(), moves.len());
    assert!(run.out.contains(&format!("[PlyCount \"{}\"]", moves.len())) && run.out.contains("[White \"mab-cmgs\"]"));
    assert!(run.out.trim_end().ends_with(of_kind(&log, "result")[0]["result"].as_str().unwrap()));

    let mut game = marchant::Game::new();
    for (index, record) in moves.iter().enumerate() {
        assert_eq!(
            (&record["game"], &record["ply"], &record["fen"]),
            (&1.into(), &(index + 1).into(), &game.fen().into())
        );
        let root = record["moves"].as_array().unwrap();
        assert_eq!((record["legal"].as_u64(), record["nodes"].is_u64()), (Some(root.len() as u64), true));
        assert!(
            root.iter()
                .all(|marked| ["piece", "terms", "rank", "verdict", "reason"].iter().all(|key| !marked[key].is_null()))
        );
        assert_eq!(root.iter().find(|marked| marked["uci"] == record["uci"]).unwrap()["verdict"], "searched");
        game.play(record["san"].as_str().unwrap()).unwrap();
    }
    assert!(game.result().is_some());
}

#[test]
fn one_seed_repeats_and_another_differs() {
    let games = |seed| movetexts(&ok(&format!("selfplay --games 2 --nodes 800 --seed {seed}")).out);
    let first = games(1);
    assert_eq!(first, games(1));
    assert!(first[0] != first[1] && first[0] != games(2)[0]);
}

#[test]
fn verbosity_adds_marks_and_then_messages_in_nested_spans() {
    let desk = Desk::new();
    let short_game = "selfplay --white mab-cmgs --depth 2 --fen '6k1/5ppp/8/8/8/1b6/5PPP/3R2K1 w - - 0 1'";
    let verbose = desk.ok(&format!("{short_game} -v")).err;
    assert!(
        verbose.contains("piece{piece=white-rook-d1}: best marks")
            && verbose.contains("God pruned")
            && !verbose.contains("Threatened")
    );
    let chatty = desk.ok(&format!("{short_game} -vv --log log.jsonl")).err;
    assert!(
        chatty.contains("game{game=1}:move{ply=1}:piece{piece=black-bishop-b3}: Threatened -> white-rook-d1"),
        "{chatty}"
    );
    let log = desk.json_lines("log.jsonl");
    let warning = log.iter().find(|record| record["kind"] == "Threatened").unwrap();
    assert_eq!((&warning["spans"], &warning["ply"]), (&serde_json::json!(["game", "move", "piece"]), &1.into()));
}

#[test]
fn failing_pieces_are_replaced_with_a_warning_and_the_game_is_the_same() {
    let (calm, troubled) = (ok(QUICK), ok("selfplay --white mab-cmgs,agents.fault_rate=0.5 --black march --nodes 500"));
    assert!(troubled.err.contains("has died; replacing it"));
    assert_eq!(movetexts(&calm.out), movetexts(&troubled.out));
}

#[test]
fn an_existing_file_is_never_overwritten_unasked() {
    let desk = Desk::new();
    desk.write("games.pgn", "precious");
    desk.refuses(&format!("{QUICK} --log new.jsonl --pgn games.pgn"), "games.pgn already exists");
    assert!(desk.read("games.pgn") == "precious" && !desk.path("new.jsonl").exists());
    desk.ok(&format!("{QUICK} --pgn games.pgn --overwrite"));
    assert!(desk.read("games.pgn").starts_with("[Event"));
}

#[test]
fn games_start_from_the_openings_in_a_file() {
    let desk = Desk::new();
    desk.write("book.pgn", "1. a3 a6 *\r\n\r\n1. h3 h6 *");
    let mut games = movetexts(&desk.ok(&format!("{QUICK} --games 2 --openings book.pgn")).out);
    games.sort();
    assert!(games[0].starts_with("1. a3 1... a6") && games[1].starts_with("1. h3 1... h6"), "{games:?}");
}

#[test]
fn each_player_can_have_its_own_limit_and_the_tags_are_in_the_standards_order() {
    let pgn = ok("selfplay --white march,tc=40/600:200+1 --black march,nodes=9 --tc 0+100").out;
    let tags: Vec<&str> = pgn.lines().filter_map(|line| line.strip_prefix('[')).skip(7).collect();
    let names: Vec<&str> = tags.iter().filter_map(|tag| tag.split(' ').next()).collect();
    assert_eq!(names, ["BlackLimit", "PlyCount", "Termination", "WhiteLimit", "WhiteTimeControl"]);
    assert_eq!([tags[0], tags[4]], ["BlackLimit \"nodes=9\"]", "WhiteTimeControl \"40/600:200+1\"]"]);
}
