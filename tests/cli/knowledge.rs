//! Opening books, variety and endgame tables.

use crate::harness::*;

/// A book for the starting position, from Polyglot's move bits and weights.
fn book(moves: &[(u16, u16)]) -> Vec<u8> {
    moves
        .iter()
        .flat_map(|&(bits, weight)| {
            (0x463b_9618_1691_fc9c << 64 | u128::from(bits) << 48 | u128::from(weight) << 32).to_be_bytes()
        })
        .collect()
}

const A3: u16 = 8 << 6 | 16;
const H3: u16 = 15 << 6 | 23;
const G4: u16 = 14 << 6 | 30;

fn first_moves(gui: &mut Gui, seeds: u32) -> Vec<String> {
    (1..=seeds)
        .map(|seed| gui.best(&format!("setoption name Seed value {seed};position startpos;go depth 3")).0)
        .collect()
}

#[test]
fn book_moves_are_chosen_by_weight_and_by_seed() {
    let (desk, mut gui) = (Desk::new(), Gui::start("--player mab-cmgs,search.hash=1"));
    desk.write("my book.bin", book(&[(A3, 9), (H3, 1), (G4, 0)]));
    gui.send(&format!("setoption name BookFile value {}", desk.path("my book.bin").display()));
    let moves = first_moves(&mut gui, 200);
    let count = |mv: &str| moves.iter().filter(|played| *played == mv).count();
    assert!((165..=195).contains(&count("a2a3")) && count("a2a3") + count("h2h3") == 200, "{moves:?}");
    assert_eq!(first_moves(&mut gui, 20), moves[..20]);
}

#[test]
fn variety_follows_the_seed() {
    let mut gui = Gui::start("");
    let distinct = |moves: Vec<String>| moves.into_iter().collect::<std::collections::HashSet<_>>().len();
    assert_eq!(distinct(first_moves(&mut gui, 10)), 1);
    assert!(distinct(first_moves(gui.send("setoption name Variety value 60"), 10)) > 1);
}

#[test]
fn a_missing_cut_or_corrupt_book_gets_a_warning_and_play_goes_on() {
    let desk = Desk::new();
    desk.write("cut.bin", &book(&[(A3, 1), (H3, 1)])[..20])
        .write("text.bin", "this is not a book, just some text")
        .write("illegal.bin", book(&[(8 << 6 | 63, 1)]));
    for (name, warning) in [
        ("missing.bin", "cannot use the book"),
        ("cut.bin", "cut short"),
        ("text.bin", "corrupt"),
        ("illegal.bin", "not legal"),
    ] {
        let lines = Gui::start("")
            .send(&format!("setoption name BookFile value {};go depth 2", desk.path(name).display()))
            .until("bestmove");
        assert!(lines[0].starts_with("info string warning") && lines[0].contains(warning), "{lines:?}");
        assert!(marchant::Game::new().play(after(lines.last().unwrap(), "bestmove")).is_ok());
    }
}

#[test]
fn a_cut_or_corrupt_table_gets_a_warning_and_play_goes_on() {
    for (bytes, warning) in [(100, "skipped the Syzygy table"), (64 + 16, "is corrupt")] {
        let desk = Desk::new();
        desk.write("KRvK.rtbw", vec![7; bytes]).write("KRvK.rtbz", vec![7; bytes]);
        let commands = format!(
            "setoption name SyzygyPath value {};position fen 7k/8/6K1/8/8/8/8/R7 w - - 0 1;go depth 4",
            desk.path("").display()
        );
        let lines = Gui::start("").send(&commands).until("bestmove");
        assert!(lines[0].contains(warning) && lines.last().unwrap() == "bestmove a1a8", "{lines:?}");
    }
}

fn with_tables() -> Gui {
    let mut gui = Gui::start("");
    assert_eq!(gui.reaction(&format!("setoption name SyzygyPath value {}", data("syzygy").display())), "readyok");
    gui
}

/// 1 for a proven win, -1 for a proven loss, and otherwise 0.
fn proven(info: &str) -> i32 {
    if info.contains(" mate ") {
        after(info, "mate").parse::<i32>().unwrap().signum()
    } else {
        after(info, "cp").parse::<i32>().unwrap() / 20_000
    }
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn the_tables_give_each_endings_known_result_at_the_root() {
    let (mut gui, endings) = (with_tables(), std::fs::read_to_string(data("syzygy/expected/endgame.epd")).unwrap());
    assert_eq!(endings.lines().count(), 200);
    for line in endings.lines() {
        let fen = line.split(" wdl_table").next().unwrap();
        let (best, info) = gui.best(&format!("position fen {fen};go depth 1"));
        assert!(
            best == "0000" || proven(&info) == after(line, "wdl").trim_end_matches(';').parse::<i32>().unwrap() / 2,
            "{line}: {info}"
        );
    }
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn the_search_sees_a_table_win_from_five_pieces() {
    let commands = "position fen 4k3/8/8/7p/8/8/8/K2BN3 w - - 0 1;go depth 3";
    assert_eq!((proven(&with_tables().best(commands).1), proven(&Gui::start("").best(commands).1)), (1, 0));
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn with_tables_even_a_tiny_search_mates_with_bishop_and_knight() {
    let player = format!("'mab-cmgs,knowledge.syzygy={}'", data("syzygy").display());
    let game =
        ok(&format!("selfplay --white {player} --black {player} --depth 1 --fen '8/8/8/4k3/8/8/8/KBN5 w - -'")).out;
    assert!(game.contains("checkmate"), "{game}");
}

#[test]
#[ignore = "needs MARCHANT_TEST_DATA"]
fn the_probe_limit_keeps_larger_tables_out() {
    let mut gui = with_tables();
    let mut verdict = |pieces: u32| {
        let position = "position fen 8/8/8/4k3/8/8/8/R3K3 w - - 0 1";
        proven(&gui.best(&format!("setoption name SyzygyProbeLimit value {pieces};{position};go depth 1")).1)
    };
    assert_eq!([verdict(3), verdict(2)], [1, 0]);
}

#[test]
fn analysis_uses_no_book() {
    let (desk, mut gui) = (Desk::new(), Gui::start(""));
    desk.write("book.bin", book(&[(G4, 1)]));
    gui.send(&format!("setoption name BookFile value {}", desk.path("book.bin").display()));
    assert_eq!(gui.best("go depth 3").0, "g2g4");
    assert_eq!(after(&gui.best("setoption name UCI_AnalyseMode value true;go depth 3").1, "depth"), "3");
    assert_eq!(desk.json("analyse --player default,knowledge.book=book.bin --depth 3")["depth"], 3);
}

#[test]
#[ignore = "needs public data"]
fn a_draw_in_the_tables_is_certain_and_counts_its_hits() {
    let mut gui = Gui::start("");
    gui.send(&format!(
        "setoption name UCI_ShowWDL value true;setoption name SyzygyPath value {}",
        data("syzygy").display()
    ));
    let (_, line) = gui.best("position fen 8/8/8/8/8/k7/P7/K7 w - - 0 1;go depth 4");
    assert!(line.contains("wdl 0 1000 0") && after(&line, "tbhits") != "0", "{line}");
}
