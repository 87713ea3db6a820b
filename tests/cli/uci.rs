use crate::harness::*;

#[test]
fn the_handshake_names_the_engine_and_its_hash() {
    let lines = Gui::start("").send("uci").until("uciok");
    for start in ["id name Marchant", "id author ", "option name Hash type spin default 16 min 1"] {
        assert!(lines.iter().any(|line| line.starts_with(start)), "{start}");
    }
}

#[test]
fn a_search_reports_its_score_nodes_and_time() {
    let (best, info) =
        Gui::start("uci").best("setoption name Hash value 2;position startpos moves f2f3 e7e5 g2g4;go depth 3");
    assert_eq!((best.as_str(), after(&info, "mate"), after(&info, "pv")), ("d8h4", "1", "d8h4"));
    assert!(after(&info, "nodes").parse::<u64>().unwrap() > 30 && after(&info, "time").parse::<u64>().is_ok());
}

#[test]
fn the_player_flag_chooses_who_plays() {
    assert_eq!(Gui::start("uci --player march").best("go movetime 100").0, "b1c3");
}

#[test]
fn an_infinite_search_answers_isready_and_goes_on_until_stop() {
    let mut gui = Gui::start("");
    let mut lines = gui.send("go infinite;isready").until("readyok");
    lines.extend(gui.until("info depth 7"));
    assert!(!lines.iter().any(|line| line.starts_with("bestmove")));
    assert_ne!(gui.best("stop").0, "0000");
}

#[test]
fn closing_the_input_in_mid_search_ends_it_cleanly() {
    let mut gui = Gui::start("");
    gui.send("go infinite").until("info depth 2");
    assert!(gui.close_input().success());
}

const MATE_IN_ONE: &str = "position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1";

fn number(line: &str, key: &str) -> i64 {
    after(line, key).parse().unwrap()
}

fn pv(line: &str) -> Vec<&str> {
    line.split(' ').skip_while(|word| *word != "pv").skip(1).collect()
}

#[test]
fn lichess_bots_stock_options_exist_and_are_taken() {
    let mut gui = Gui::start("");
    let declared = gui.send("uci").until("uciok").join("\n");
    for (name, value) in [("Move Overhead", "100"), ("Threads", "4"), ("Hash", "512"), ("UCI_ShowWDL", "true")] {
        assert!(declared.contains(&format!("option name {name} type")), "{name}");
        assert_eq!(gui.reaction(&format!("setoption name {name} value {value}")), "readyok");
    }
    assert!(
        gui.reaction("setoption name SyzygyPath value ./no such folder/")
            .contains("info string warning: cannot read Syzygy tables")
    );
    let (best, info) = gui.best("ucinewgame;position startpos;go depth 6");
    let chances: i64 = info
        .split(' ')
        .skip_while(|word| *word != "wdl")
        .skip(1)
        .take(3)
        .map(|share| share.parse::<i64>().unwrap())
        .sum();
    assert_eq!((pv(&info)[0], chances), (best.as_str(), 1000));
}

#[test]
fn no_time_at_all_still_gets_a_scored_line_and_a_legal_move() {
    for player in ["default", "mab-cmgs", "march"] {
        let mut gui = Gui::start(&format!("--player {player}"));
        for limits in [
            "wtime -40 btime 900",
            "wtime 100",
            "btime 100",
            "nodes 1",
            "movetime 0",
            "depth 0",
            "wtime 50 btime 50 winc 3000 binc 3000 movestogo 1",
        ] {
            let (best, info) = gui.best(&format!("position startpos;go {limits}"));
            assert!(
                info.contains(" score ") && marchant::Game::new().play(&best).is_ok(),
                "{player}, {limits}: {info}"
            );
        }
    }
}

#[test]
fn the_overhead_and_not_the_increment_decides_what_a_short_clock_allows() {
    // With nothing left after the overhead, it stops at its first look at the clock.
    let (_, info) =
        Gui::start("").best("setoption name move OVERHEAD value 5000;go wtime 5000 btime 5000 winc 300000 binc 300000");
    assert!(number(&info, "nodes") <= 512, "{info}");
}

#[test]
fn several_limits_all_apply() {
    let mut gui = Gui::start("");
    assert_eq!(number(&gui.best("go depth 3 nodes 100000000 movetime 10000000 wtime 100000000").1, "depth"), 3);
    assert_eq!(number(&gui.best("go depth 60 nodes 3000 movetime 10000000").1, "nodes"), 3000);
    assert!(["a2a3", "h2h4"].contains(&gui.best("go searchmoves a2a3 h2h4 e2e5 depth 4").0.as_str()));
    assert_eq!(number(&gui.best("position fen 7k/8/8/8/8/8/R7/1R4K1 w - - 0 1;go mate 2").1, "mate"), 2);
}

#[test]
fn a_found_mate_is_kept_back_until_stop_or_ponderhit() {
    let mut gui = Gui::start("");
    for (go, release) in
        [("infinite", "stop"), ("ponder wtime 1000 btime 1000", "ponderhit"), ("ponder depth 2", "stop")]
    {
        // The heartbeat comes only while a search is under way.
        let lines = gui.send(&format!("{MATE_IN_ONE};go {go}")).until("info time");
        assert!(!lines.iter().any(|line| line.starts_with("bestmove")), "{go}");
        assert_eq!(gui.best(release).0, "a1a8");
    }
}

#[test]
fn a_burst_of_commands_gets_one_move_for_each_go_in_order() {
    let mut gui = Gui::start("");
    let black_to_move = "position startpos moves e2e4";
    let round = format!(
        "stop;position startpos;go infinite;stop;stop;{black_to_move};go ponder movetime 1;ponderhit;position startpos;go infinite;{black_to_move};go depth 1;"
    );
    gui.send(&round.repeat(50));
    for index in 0..200 {
        let rank = gui.until("bestmove").last().unwrap().as_bytes()["bestmove a".len()];
        assert_eq!(rank >= b'7', index % 2 == 1, "move {index}");
    }
    assert_eq!(gui.reaction("stop;ponderhit"), "readyok");
}

#[test]
fn a_finished_game_has_no_move_but_a_claimable_draw_does() {
    let mut gui = Gui::start("");
    assert_eq!(
        gui.best("position fen R5k1/5ppp/8/8/8/8/8/6K1 b - - 0 1;go depth 5"),
        ("0000".to_owned(), "info depth 0 score mate 0".to_owned())
    );
    assert_eq!(
        gui.best("position fen 7k/5Q2/8/8/8/8/8/6K1 b - - 0 1;go depth 5"),
        ("0000".to_owned(), "info depth 0 score cp 0".to_owned())
    );
    assert_ne!(gui.best("position fen 7k/8/8/8/8/8/R7/6K1 w - - 120 90;go depth 5").0, "0000");
}

#[test]
fn closing_the_output_in_mid_search_ends_it_cleanly() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};
    let mut child = Command::new(BINARY).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"go infinite\n").unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 100]).unwrap();
    assert!(exit_of(&mut child).success());
}

#[test]
fn untidy_input_is_understood_and_logged() {
    let (desk, mut gui) = (Desk::new(), Gui::start(""));
    let log = desk.path("my  games.log");
    gui.send_bytes(
        format!(
            "xyzzy setoption\tname debug LOG file value {}\r\n\r\n\tposition  startpos\tmoves f2f3 e7e5 g2g4 \r\n",
            log.display()
        )
        .as_bytes(),
    );
    assert_eq!(gui.best("please go depth\t2 quickly\r").0, "d8h4");
    assert!(
        desk.read("my  games.log").contains(">> please go depth")
            && desk.read("my  games.log").contains("<< bestmove d8h4")
    );
}

#[test]
fn a_game_of_thousands_of_plies_is_played_on() {
    let (best, _) =
        Gui::start("").best(&format!("position startpos moves {};go depth 4", "g1f3 g8f6 f3g1 f6g8 ".repeat(5000)));
    assert!(marchant::Game::new().play(&best).is_ok());
}

#[test]
fn a_bad_position_is_named_and_never_answered_with_an_old_move() {
    let mut gui = Gui::start("");
    let too_long = [b"position startpos moves ".to_vec(), vec![b'a'; 2 << 20]].concat();
    for (command, cause) in [
        (&b"position fen 8/8/8/8/8/8/8/K7 w - - 0 1"[..], "king is missing"),
        (b"position fen 4k3/8/8/8/8/8/8/4RK2 w - - 0 1", "is in check"),
        (b"position fen rnbqkbnr/pppppppp/8", "cut short"),
        (b"position startpos moves e2e4 e2e4", "illegal move e2e4, number 2"),
        (b"position fen \xff\xfe w - - 0 1", "bad FEN"),
        (&too_long, "longer than the limit"),
    ] {
        gui.send(MATE_IN_ONE).send_bytes(&[command, b"\n"].concat());
        let lines = gui.send("go depth 1").until("bestmove");
        assert!(
            lines[0].starts_with("info string") && lines[0].contains(cause) && lines.last().unwrap() == "bestmove 0000",
            "{lines:?}"
        );
    }
}

#[test]
fn what_is_impossible_in_a_fen_is_dropped_with_a_word() {
    let lines = Gui::start("")
        .send("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w Kk e6 moves g1f1 g8h8;go depth 2")
        .until("bestmove");
    assert!(
        lines[0].contains("castling rights")
            && lines[1].contains("en passant")
            && lines.last().unwrap() == "bestmove a1a8",
        "{lines:?}"
    );
    // The rook on g1 could castle only in Chess960, which is off.
    assert!(
        Gui::start("")
            .reaction("position fen r3k2r/8/8/8/8/8/8/R3K1R1 w KQkq - 0 1")
            .contains("dropped castling rights")
    );
}

#[test]
fn a_bad_option_is_named_and_changes_nothing() {
    let mut gui = Gui::start("");
    for (option, cause) in [
        ("Hsah value 1", "the nearest is Hash"),
        ("Threads value 9999", "from 1 to 256"),
        ("Player value nobody", "no preset or file"),
        ("select.kep value 2", "select.keep"),
    ] {
        assert!(gui.reaction(&format!("setoption name {option}")).contains(cause), "{option}");
    }
    assert_eq!(gui.best(&format!("{MATE_IN_ONE};go depth 2")).0, "a1a8");
}

#[test]
fn parameters_are_options_whatever_the_order_and_are_declared_on_request() {
    let mut gui = Gui::start("");
    assert_eq!(
        gui.best(
            "setoption name select.keep value 1;setoption name Player value mab-cmgs,select.hurry_ms=0;go depth 4"
        )
        .0,
        "b1c3"
    );
    assert!(!gui.send("uci").until("uciok").join("\n").contains("search.aspiration") || cfg!(feature = "tunable"));
    let declared = Gui::start("uci --tunable").send("uci").until("uciok").join("\n");
    let inputs = ok("config spsa").out;
    assert!(inputs.lines().count() > 10);
    for fields in inputs.lines().map(|line| line.split(", ").collect::<Vec<_>>()) {
        assert!(fields.len() == 7 && fields[2..].iter().all(|field| field.parse::<f64>().is_ok()), "{fields:?}");
        assert!(declared.contains(&format!("option name {} type", fields[0])));
    }
}

#[test]
fn the_rules_hold_at_their_edges() {
    let mut gui = Gui::start("");
    assert_eq!(number(&gui.best("position fen 6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80;go depth 5").1, "mate"), 1);
    // Black's d5 cannot be taken en passant, so Kg8 brings that position up a third time and ends the line.
    let (_, info) = gui.best("position fen 4r1k1/3p4/8/4P3/8/8/8/4K2N b - - 0 1 moves d7d5 h1g3 g8h8 g3h1 h8g8 h1g3 g8h8 g3h1;go depth 6 searchmoves h8g8");
    assert_eq!((number(&info, "cp"), pv(&info)), (0, vec!["h8g8"]));
    for _ in 0..2 {
        let (_, info) = gui.best("position fen 7k/8/8/8/8/8/R7/1R4K1 w - - 0 1;go depth 10");
        assert_eq!((number(&info, "mate"), pv(&info).len()), (2, 3));
    }
}

#[test]
fn chess960_castles_by_taking_the_rook() {
    let mut gui = Gui::start("");
    gui.send("setoption name UCI_Chess960 value true");
    for rights in ["H", "K"] {
        // Only after castling does the rook guard f8.
        let mut can_step_to_f8 = |mv| {
            gui.best(&format!(
                "position fen 4k3/8/8/8/8/8/8/5K1R w {rights} - 0 1 moves {mv};go depth 1 searchmoves e8f8"
            ))
            .0 == "e8f8"
        };
        assert_eq!((can_step_to_f8("f1h1"), can_step_to_f8("f1g1")), (false, true));
    }
    assert_eq!(gui.best("position fen 4k3/8/8/8/8/8/8/4K2R w K - 0 1;go depth 1 searchmoves e1h1").0, "e1h1");
}

#[test]
fn multipv_gives_distinct_lines_best_first() {
    let lines = Gui::start("").send("setoption name MultiPV value 3;go depth 6").until("bestmove");
    let last = &lines[lines.len() - 4..lines.len() - 1];
    assert_eq!(last.iter().map(|line| number(line, "multipv")).collect::<Vec<_>>(), [1, 2, 3]);
    assert!(
        last.is_sorted_by_key(|line| -number(line, "cp"))
            && pv(&last[0])[0] == after(lines.last().unwrap(), "bestmove")
    );
    assert_eq!(last.iter().map(|line| pv(line)[0]).collect::<std::collections::HashSet<_>>().len(), 3);
}

#[test]
fn one_thread_repeats_itself_once_the_hash_is_cleared() {
    let mut gui = Gui::start("");
    let [first, warm, cleared] = ["", "", "setoption name Clear Hash;"]
        .map(|before| number(&gui.best(&format!("{before}go depth 7")).1, "nodes"));
    assert!(first == cleared && first != warm);
}

#[test]
fn several_threads_find_a_mate_and_keep_near_a_node_limit() {
    let mut gui = Gui::start("");
    let (best, info) = gui.best(
        "setoption name Threads value 3;position fen 2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -;go mate 2",
    );
    assert_eq!((best.as_str(), number(&info, "mate")), ("g3g6", 2));
    assert!((50_000..52_000).contains(&number(&gui.best("position startpos;go nodes 50000").1, "nodes")));
}

#[test]
fn a_mate_comes_with_its_whole_line_even_from_the_hash_table() {
    let fen = "8/8/8/4k3/8/8/R7/1R2K3 w - - 0 1";
    let mut gui = Gui::start("");
    let lines = [0; 2].map(|_| gui.send(&format!("position fen {fen};go nodes 150000")).until("bestmove")).concat();
    let mates: Vec<_> = lines.iter().filter(|line| line.contains(" mate ")).collect();
    assert!(mates.len() > 4);
    for line in mates {
        let mut game = marchant::Game::from_fen(fen).unwrap();
        pv(line).iter().for_each(|mv| game.play(mv).unwrap());
        assert_eq!((pv(line).len() as i64, game.result()), (2 * number(line, "mate") - 1, Some("1-0")), "{line}");
    }
}

#[test]
fn a_rating_limits_the_search_only_while_strength_is_limited() {
    let mut gui = Gui::start("");
    let mut nodes = |options: &str| number(&gui.best(&format!("{options};go nodes 9000")).1, "nodes");
    assert_eq!(nodes("setoption name UCI_Elo value 500"), 9000);
    assert!(nodes("setoption name UCI_LimitStrength value true") <= 30);
    assert_eq!(nodes("setoption name UCI_Elo value 2700"), 1300);
    assert_eq!(nodes("setoption name UCI_Elo value 3600"), 9000);
}

#[test]
fn the_overhead_comes_off_a_move_time() {
    let (_, info) = Gui::start("").best("setoption name Move Overhead value 10000;go movetime 10001");
    assert!(number(&info, "time") < 10_000, "{info}");
}

#[test]
fn debug_and_register_are_known() {
    assert_eq!(Gui::start("").reaction("debug on;register name Go Stop code 1;register later"), "readyok");
}

#[test]
fn a_go_ends_an_unlimited_search_that_was_a_ponder_before() {
    let mut gui = Gui::start("");
    gui.send(&format!("go ponder;ponderhit;{MATE_IN_ONE};go depth 2")).until("bestmove");
    assert_eq!(gui.until("bestmove").last().unwrap(), "bestmove a1a8");
}

#[test]
fn go_perft_counts_and_starts_no_search() {
    let said = Gui::start("").reaction("position startpos;go perft 3");
    assert!(
        said.contains("e2e4: 600") && said.contains("Nodes searched: 8902") && !said.contains("bestmove"),
        "{said}"
    );
}

#[test]
fn a_move_comes_with_a_reply_to_ponder_on_wherever_the_search_is_cut() {
    let mut gui = Gui::start("");
    for nodes in (3000..12_000).step_by(150) {
        let lines =
            gui.send(&format!("ucinewgame;position startpos moves e2e4 d7d5 g1f3;go nodes {nodes}")).until("bestmove");
        assert!(lines.last().unwrap().contains(" ponder "), "{nodes}: {lines:?}");
    }
}

#[test]
fn the_lines_after_the_first_are_sorted_by_score_under_variety() {
    let mut gui = Gui::start("");
    let lines = gui
        .send("setoption name Seed value 1;setoption name Variety value 200;setoption name MultiPV value 8;go depth 3")
        .until("bestmove");
    let scores: Vec<i32> =
        lines[lines.len() - 8..lines.len() - 1].iter().map(|line| after(line, "cp").parse().unwrap()).collect();
    assert!(scores.is_sorted_by(|one, next| one >= next), "{scores:?}");
}

#[test]
fn a_network_is_looked_for_beside_the_program_too() {
    let beside = tempfile::NamedTempFile::new_in(std::path::Path::new(BINARY).parent().unwrap()).unwrap();
    std::fs::write(&beside, include_bytes!("../formats/2/eval.network")).unwrap();
    let (name, mut gui) = (beside.path().file_name().unwrap().display(), Gui::start(""));
    assert_eq!(gui.reaction(&format!("setoption name EvalFile value {name}")), "readyok");
    assert!(
        gui.reaction("setoption name EvalFile value missing.network").contains("missing.network beside the program")
    );
}
