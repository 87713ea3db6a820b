//! Training data from other tools is read rightly or refused.

use std::sync::LazyLock;

use sfbinpack::chess::{coords::Square, r#move::Move, position::Position};
use sfbinpack::{CompressedTrainingDataEntryWriter, TrainingDataEntry};

use crate::harness::*;

/// One move of a game. The score is the mover's, and `points` are White's.
struct Ply {
    fen: String,
    uci: String,
    score: i64,
    points: f64,
    is_white: bool,
}

impl Ply {
    fn for_white(&self) -> i64 {
        if self.is_white { self.score } else { -self.score }
    }

    fn points_of_mover(&self) -> f64 {
        if self.is_white { self.points } else { 1.0 - self.points }
    }
}

static GAMES: LazyLock<Vec<Vec<Ply>>> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.ok("compare conventional,nodes=1500 conventional,nodes=200 --pairs 5 --jobs 1 --log log");
    let (mut games, mut game) = (Vec::new(), Vec::<Ply>::new());
    for record in desk.json_lines("log") {
        let text = |key: &str| record[key].as_str().unwrap().to_owned();
        if let Some(score) = record["score"]["cp"].as_i64() {
            game.push(Ply {
                fen: text("fen"),
                uci: text("uci"),
                score,
                points: 0.0,
                is_white: record["color"] == "white",
            });
        } else if record["event"] == "result" {
            let points = ["0-1", "1/2-1/2", "1-0"].iter().position(|result| record["result"] == *result).unwrap();
            game.iter_mut().for_each(|ply| ply.points = points as f64 / 2.0);
            games.push(std::mem::take(&mut game));
        }
    }
    games
});

fn lines(line: impl Fn(&Ply) -> String) -> String {
    GAMES.iter().flatten().map(|ply| line(ply) + "\n").collect()
}

fn pgn(termination: &str, comment: impl Fn(&Ply) -> String) -> String {
    let game = |game: &Vec<Ply>| {
        let result = ["0-1", "1/2-1/2", "1-0"][(2.0 * game[0].points) as usize];
        let moves: String = game.iter().map(|ply| format!("{} {{{}}} ", ply.uci, comment(ply))).collect();
        format!("[FEN \"{}\"]\n[Termination \"{termination}\"]\n\n{moves}{result}\n\n", game[0].fen)
    };
    GAMES.iter().map(game).collect()
}

fn desk_with(data: impl AsRef<[u8]>, keys: &str) -> Desk {
    let desk = Desk::new();
    let fit = "fit = { epochs = 1, held_out = 0.3, result_weight = 0 }";
    desk.write("data", data)
        .write("r.toml", format!("base = 'plain'\nmethod = 'fit-eval'\n{fit}\n[[data]]\nfile = 'data'\n{keys}"));
    desk
}

/// How well the hand-written evaluation predicts the labels, as they are read.
fn loss(data: impl AsRef<[u8]>, keys: &str) -> f64 {
    desk_with(data, keys).json("tune r.toml")["held_out"]["loss_before"].as_f64().unwrap()
}

fn clean() -> String {
    lines(|ply| format!("{} | {} | {}", ply.fen, ply.for_white(), ply.points))
}

#[test]
fn each_kind_of_table_gives_the_same_labels() {
    let expected = loss(clean(), "");
    let row = |ply: &Ply| {
        format!("7;{};{};{:.1}", ply.fen, ply.for_white(), ply.points).replace(";-", ";−").replace('.', ",")
    };
    let plain = |ply: &Ply| {
        format!("fen {}\nscore {}\nply 9\nresult {}\ne", ply.fen, ply.score, 2.0 * ply.points_of_mover() - 1.0)
    };
    let scores_alone = "FEN,Evaluation\n".to_owned() + &lines(|ply| format!("{},{:+}", ply.fen, ply.for_white()));
    let of_excel = format!("sep=,\n{scores_alone},\n,\n");
    for data in [";fen;score;result\n".to_owned() + &lines(row), of_excel, lines(plain), scores_alone] {
        assert_eq!(loss(&data, ""), expected, "{}", &data[..200]);
    }
}

#[test]
fn labels_from_the_wrong_side_or_in_another_unit_are_refused_with_the_key_that_reads_them() {
    let pawns = |score: i64| score as f64 / 100.0;
    let of_pgn = loss(pgn("normal", |ply| format!("{:+.2}/3", pawns(ply.score))), "");
    for (data, key, expected) in [
        (
            lines(|ply| format!("{} | {} | {}", ply.fen, ply.score, ply.points_of_mover())),
            "view = \"mover\"",
            loss(clean(), ""),
        ),
        (lines(|ply| format!("{} ce {};", ply.fen, ply.for_white())), "view = \"white\"", loss(clean(), "")),
        (lines(|ply| format!("{},{:+.2}", ply.fen, pawns(ply.for_white()))), "score_scale = 100", loss(clean(), "")),
        (pgn("normal", |ply| format!("{}/3 4ms", ply.score)), "score_scale = 0.01", of_pgn),
    ] {
        desk_with(&data, "").refuses("tune r.toml", &format!("`{key}`"));
        assert_eq!(loss(&data, key), expected, "{key}");
    }
    let results = lines(|ply| format!("{} [{:.1}]", ply.fen, ply.points_of_mover()));
    desk_with(&results, "").refuses("tune r.toml", "`result_view = \"mover\"`");
    desk_with(&results, "check_labels = false").ok("tune r.toml");
}

#[test]
fn whites_scores_in_comments_are_read_and_only_a_forfeit_loses_its_result() {
    let pawns = |ply: &Ply| ply.for_white() as f64 / 100.0;
    let by_tcec = loss(pgn("normal", |ply| format!("d=3, wv={}, mt=4", pawns(ply))), "");
    assert_eq!(by_tcec, loss(pgn("normal", |ply| format!("{:+.2}/3", ply.score as f64 / 100.0)), ""));
    assert!(loss(pgn("time forfeit", |ply| format!("[%eval {}] [%clk 0:01:00]", pawns(ply))), "") < 2.0 * by_tcec);
    assert_eq!(
        loss(pgn("Timo won by checkmate", |_| String::new()), ""),
        loss(pgn("3-fold rep", |_| String::new()), "")
    );
    desk_with(pgn("Timo won on time", |_| String::new()), "").refuses("tune r.toml", "too few games");
}

#[test]
fn a_binpack_is_read_in_stockfishs_unit_and_its_damage_is_named() {
    let mut bytes = Vec::new();
    let mut writer = CompressedTrainingDataEntryWriter::new(&mut bytes).unwrap();
    let is_plain = |ply: &&Ply| ply.uci.len() == 4 && !["e1", "e8"].contains(&&ply.uci[..2]) && ply.fen.contains(" - ");
    for ply in GAMES.iter().flatten().filter(is_plain) {
        let square =
            |at: usize| Square::new(u32::from(ply.uci.as_bytes()[at] - b'a' + 8 * (ply.uci.as_bytes()[at + 1] - b'1')));
        let (pos, mv) = (Position::from_fen(&ply.fen).unwrap(), Move::normal(square(0), square(2)));
        let (score, result) = ((ply.score * 208 / 100) as i16, (2.0 * ply.points_of_mover() - 1.0) as i16);
        writer.write_entry(&TrainingDataEntry { ply: pos.ply(), pos, mv, score, result }).unwrap();
    }
    drop(writer);
    assert!(loss(&bytes, "") < 2.0 * loss(clean(), ""));
    desk_with(&bytes[..bytes.len() - 9], "").refuses("tune r.toml", "cut short or damaged");
    bytes[8..60].fill(0xff);
    let run = desk_with(&bytes, "").run("tune r.toml");
    assert!(
        run.code == Some(2) && run.err.lines().count() == 1 && run.err.contains("damaged, at position 1"),
        "{}",
        run.err
    );
}

#[test]
fn any_other_binary_file_gets_the_list_of_formats() {
    let bytes: Vec<u8> = (0..40_000u32).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
    for data in [bytes, vec![0; 4096]] {
        desk_with(data, "").refuses("tune r.toml", "PGN, EPD, a table of FENs, Stockfish's plain or binpack");
    }
}

#[test]
fn copies_of_a_line_are_on_one_side_of_the_hold_out_and_count_once() {
    let [once, repeated] =
        [1, 4].map(|copies| desk_with(clean().repeat(copies), "").json("tune r.toml")["held_out"].take());
    assert_eq!((&once["positions"], &once["loss_before"]), (&repeated["positions"], &repeated["loss_before"]));
}

#[test]
fn a_mistake_in_toml_is_named_in_a_users_words() {
    let desk = Desk::new();
    desk.write("p.toml", "extends = \"C:\\Users\\pat.toml\"")
        .refuses("config check p.toml", "p.toml:1: between double quotes");
    desk.write("p.toml", "extends =\u{a0}\"plain\"").refuses("config check p.toml", "a no-break space");
    desk.write("p.toml", "extends = “plain”").refuses("config check p.toml", "the curly quote “");
    let recipe = "base = 'plain'\nmethod = 'fit-eval'\n[[data]]\nteacher = 'march'\nplies = 40\npositions = 2e2";
    assert!(desk.write("r.toml", recipe).json("gather r.toml")["data"][0]["positions"].as_u64() >= Some(200));
    desk.write("r.toml", recipe.replace("[[data]]", "[data]")).refuses("gather r.toml", "r.toml:3: write `[[data]]`");
}
