use std::io::Write;
use std::process::Stdio;

use crate::harness::*;

fn play(desk: &Desk, options: &str, typed: &str) -> String {
    let mut child =
        desk.command(&format!("play --seed 1 {options}")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(typed.replace(';', "\r\n").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_game_can_be_played_through_a_pipe_in_plain_letters() {
    let desk = Desk::new();
    let said = play(&desk, "", "nf3;why;Ke2;g2g3;undo;hint;G2 G4;resign;e4;save;quit");
    for part in [
        "level-4 plays 1...",
        "mark for it ranked",
        "Your own pawn is on e2",
        "Try ",
        "You lose: white resigns",
        "The game is over",
        "Saved in game-1.pgn",
    ] {
        assert!(said.contains(part), "no `{part}` in {said}");
    }
    assert!(said.is_ascii() && !said.contains('\x1b') && said.contains(" 1  R  N  B  Q  K  B  N  R"));
    let moves = &movetexts(&desk.read("game-1.pgn"))[0];
    assert!(moves.starts_with("1. Nf3") && moves.contains("2. g4") && moves.ends_with("0-1"), "{moves}");
}

#[test]
fn los_alamos_chess_has_a_small_board_and_rules_of_its_own() {
    let said = play(&Desk::new(), "--variant los-alamos --depth 2", "d4;0-0;d3;why;hint;flip");
    for part in [
        "\n\n 6  r  n  q  k  n  r\n",
        "    a  b  c  d  e  f\n",
        "    f  e  d  c  b  a\n",
        "Your pawn cannot reach d4",
        "no castling",
        "maniac plays 1...",
        "Try ",
    ] {
        assert!(said.contains(part), "no `{part}` in {said}");
    }
}

#[test]
fn a_mate_ends_the_game_and_can_be_taken_back() {
    let said = play(&Desk::new(), "--fen '6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1'", "undo;ra8;undo;moves");
    assert!(
        said.contains("no move to take back") && said.contains("You win: checkmate (1-0)") && said.contains("Ra8#"),
        "{said}"
    );
}

#[test]
fn with_black_the_opponent_begins_and_the_board_is_turned() {
    let said = play(&Desk::new(), "--color black --player turochamp", "");
    assert!(said.contains("turochamp plays 1. e3") && said.contains("h  g  f  e  d  c  b  a"), "{said}");
}

#[test]
fn saving_never_destroys_another_file_or_the_game() {
    let desk = Desk::new();
    desk.write("mine.pgn", "precious");
    let said = play(&desk, "", "e4;save mine.pgn;save new game.pgn;d4;save");
    assert!(
        said.contains("already exists")
            && desk.read("mine.pgn") == "precious"
            && desk.read("new game.pgn").contains("2. d4")
    );
}
