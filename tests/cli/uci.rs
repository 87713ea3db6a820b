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
