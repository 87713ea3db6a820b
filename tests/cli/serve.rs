use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::harness::*;

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(desk: &Desk, options: &str) -> Self {
        let mut child = desk.command(&format!("serve --port 0 {options}")).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: line.split('/').nth(2).unwrap().to_owned() }
    }

    fn send(&self, route: &str, headers: &str, body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let host = if headers.contains("Host") { String::new() } else { format!("Host: {}\r\n", self.address) };
        write!(
            stream,
            "POST /api/{route} HTTP/1.1\r\n{host}{headers}Connection: close\r\nContent-Length: {}\r\n\r\n",
            body.len()
        )
        .unwrap();
        // The server may refuse before it has heard it all.
        let _ = stream.write_all(body);
        stream
    }

    fn ask_with(&self, route: &str, headers: &str, body: &[u8]) -> (u16, Value) {
        let mut reply = Vec::new();
        let _ = self.send(route, headers, body).read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (reply[9..12].parse().unwrap(), serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap())
    }

    fn get(&self, route: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "GET /api/{route} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n\r\n", self.address).unwrap();
        std::io::read_to_string(stream).unwrap()
    }

    fn ask(&self, route: &str, body: Value) -> (u16, Value) {
        self.ask_with(route, "", body.to_string().as_bytes())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn the_page_gets_the_marks_and_the_picture_that_explain_gives() {
    let desk = Desk::new();
    let fen = "r1bqk2r/pppp1ppp/2n2n2/2b1p3/2B1P3/2N2N2/PPPP1PPP/R1BQK2R w KQkq - 6 5";
    let player = json!({"name": "mab-cmgs", "overrides": {"select.keep": 2}});
    let (_, marks) = Server::start(&desk, "").ask("marks", json!({"game": {"fen": fen}, "player": player}));
    let explained = desk.json(&format!("explain --player mab-cmgs,select.keep=2 --svg board.svg --fen '{fen}'"));
    assert_eq!(
        (&marks["explanation"]["moves"], marks["svg"].as_str().unwrap()),
        (&explained["moves"], desk.read("board.svg").trim_end())
    );
    let threats =
        [["f3", "e5"], ["c4", "f7"], ["c5", "f2"], ["f6", "e4"]].map(|[from, to]| json!({"from": from, "to": to}));
    assert_eq!(explained["threats"], json!(threats));
}

#[test]
fn a_request_names_only_a_preset_or_a_guest_and_opens_no_file() {
    let desk = Desk::new();
    desk.write("mine.toml", "extends = 'march'").write("other.toml", "");
    let server = Server::start(&desk, "--player mine.toml");
    let status = |player: Value| server.ask("search", json!({"player": player, "movetime": 1})).0;
    assert_eq!([status(json!({"name": "mine"})), status(json!({"name": "level-1"}))], [200, 200]);
    for name in ["other.toml", "./mine.toml", "uci:stockfish", "default,knowledge.book=other.toml"] {
        assert_eq!(status(json!({"name": name})), 400, "{name}");
    }
    for (key, value) in [
        ("marks.weights", json!("other.toml")),
        ("knowledge.book", json!("other.toml")),
        ("search.hash", json!(64)),
        ("search.threads", json!(8)),
    ] {
        let (status, answer) = server.ask("marks", json!({"player": {"name": "default", "overrides": {key: value}}}));
        assert!(status == 400 && answer["error"].as_str().unwrap().contains("only on the command line"), "{key}");
    }
}

#[test]
fn another_site_and_too_large_a_request_are_refused() {
    let server = Server::start(&Desk::new(), "");
    let status = |headers: &str| server.ask_with("marks", headers, br#"{"player": {"name": "march"}}"#).0;
    assert_eq!(status(&format!("Origin: http://{}\r\n", server.address)), 200);
    assert_eq!(
        ["Host: elsewhere.example\r\n", "Origin: http://elsewhere.example\r\n", "Origin: null\r\n"].map(status),
        [403; 3]
    );
    assert_eq!(server.ask_with("marks", "", &[b' '; 270_000]).0, 413);
}

#[test]
fn searches_are_limited_and_a_closed_connection_ends_one() {
    let server = Server::start(&Desk::new(), "");
    let long = json!({"player": {"name": "minimax"}, "movetime": 60_000}).to_string();
    let quick = || server.ask("search", json!({"player": {"name": "march"}, "movetime": 1})).0;
    let mut tabs = Vec::new();
    wait_for("every place to be taken", || {
        tabs.push(server.send("search", "", long.as_bytes()));
        quick() == 429
    });
    assert_eq!(server.ask("marks", json!({"player": {"name": "march"}})).0, 200);
    let closed = std::time::Instant::now();
    drop(tabs);
    wait_for("a free place", || quick() == 200);
    assert!(closed.elapsed().as_secs() < 45, "the searches ran to their end");
}

#[test]
fn a_log_opens_with_what_its_players_thought() {
    let desk = Desk::new();
    desk.ok("selfplay -q --white mab-cmgs --depth 2 --log game.jsonl");
    let (_, opened) = Server::start(&desk, "").ask_with("open", "", desk.read("game.jsonl").as_bytes());
    let (game, logged) = (&opened["games"][0], desk.json_lines("game.jsonl"));
    assert_eq!((&game["moves"][0], &game["thoughts"][0]["moves"]), (&logged[2]["uci"], &logged[2]["moves"]));
}

#[test]
fn a_game_is_written_back_with_its_tags_comments_and_variations() {
    let server = Server::start(&Desk::new(), "");
    let moves = "{Before.} 1. e4 $1 {Best by test.} ( 1. d4 d5 ( 1... Nf6 {Indian.} ) 2. c4 ) 1... e5 *";
    let open = |pgn: &str| server.ask_with("open", "", pgn.as_bytes()).1["games"][0].take();
    let game = open(&format!("[Date \"1999.12.31\"]\n[ECO \"C20\"]\n\n{moves}"));
    let mut request = json!({"game": {"moves": game["moves"]}, "white": "A \"B\"", "black": "C"});
    for key in ["tags", "preface", "annotations"] {
        request[key] = game[key].clone();
    }
    let written = server.ask("pgn", request.clone()).1["pgn"].as_str().unwrap().replace('\n', " ");
    for part in [moves, "[Date \"1999.12.31\"]", "[ECO \"C20\"]", r#"[White "A \"B\""]"#] {
        assert!(written.contains(part), "{part} is not in {written}");
    }

    request["annotations"] = json!([{"comment": "} 1... d5 {"}]);
    assert_eq!(open(server.ask("pgn", request).1["pgn"].as_str().unwrap())["moves"], json!(["e2e4", "e7e5"]));
}

#[test]
fn a_comment_after_a_result_stays_with_its_game() {
    let pgn = "1. e4 1-0 {On time}\n\n[White \"B\"]\n\n1. e4 *";
    let games = Server::start(&Desk::new(), "").ask_with("open", "", pgn.as_bytes()).1["games"].take();
    assert_eq!([&games[0]["annotations"][0]["comment"], &games[1]["preface"]["comment"]], ["On time", ""]);
}

#[test]
fn a_null_move_and_a_forfeit_are_written_back() {
    let server = Server::start(&Desk::new(), "");
    for (result, moves) in [
        ("1-0", "1. e4 1... -- 2. d4 $1 {Deep} ( 2. c4 ) 2... d5 1-0"),
        ("0-1", "1. -- e5 0-1"),
        ("+/-", "1. e4 +/-"),
        ("-/+", "-/+"),
        ("0-0", "1. e4 *"),
    ] {
        let game = &server.ask_with("open", "", format!("[Result \"{result}\"]\n\n{moves}").as_bytes()).1["games"][0];
        let mut request = json!({"game": {"moves": game["moves"]}, "white": "A", "black": "B"});
        for key in ["result", "tags", "preface", "annotations", "continuation"] {
            request[key] = game[key].clone();
        }
        let written = server.ask("pgn", request).1["pgn"].to_string();
        assert!(written.ends_with(&format!(r#"[Result \"{result}\"]\n\n{moves}\n\n""#)), "{written}");
    }
    assert_eq!(server.ask("pgn", json!({"game": {}, "white": "A", "black": "B", "result": "1. d4"})).0, 400);
}

#[test]
fn a_long_file_comes_a_hundred_games_at_a_time() {
    let server = Server::start(&Desk::new(), "");
    let games: String = (0..230).map(|number| format!("[White \"{number}\"]\n\n1. e4 *\n\n")).collect();
    for (route, count, white) in [("open", 100, "0"), ("open?first=200", 30, "200")] {
        let (_, page) = server.ask_with(route, "", games.as_bytes());
        let found = page["games"].as_array().unwrap();
        assert_eq!((found.len(), &found[0]["white"], &page["total"]), (count, &json!(white), &json!(230)));
        assert_eq!(page["remarks"][0] == "only the first 100 games are shown", route == "open");
    }
}

#[test]
fn the_editors_text_is_bounded_like_a_file_and_opens_none() {
    let server = Server::start(&Desk::new(), "");
    let deep = format!("[behaviours.deep]\namount = \"{}1{}\"", "(".repeat(200), ")".repeat(200));
    for (tables, cause) in [
        (deep.as_str(), "editor:2:"),
        ("[knowledge]\nbook = 'other.toml'", "only on the command line"),
        ("[marks]\nnetwork = 'other.toml'", "only on the command line"),
        ("extends = 'other.toml'", "extends"),
    ] {
        let (status, answer) = server.ask("player", json!({"name": "default", "tables": tables}));
        assert!(status == 400 && answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn runs_are_read_from_their_folder_and_from_nowhere_else() {
    let desk = Desk::new();
    for folder in ["runs/duel", "private"] {
        desk.ok(&format!("compare -q march random --depth 1 --pairs 1 --out {folder}"));
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(desk.path("private"), desk.path("runs/linked")).unwrap();
        std::fs::create_dir(desk.path("runs/hollow")).unwrap();
        for entry in desk.path("private").read_dir().unwrap().flatten() {
            symlink(entry.path(), desk.path("runs/hollow").join(entry.file_name())).unwrap();
        }
    }
    let server = Server::start(&desk, "--runs runs");
    let listed: Value = serde_json::from_str(server.get("runs").split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!(listed["runs"].as_array().unwrap().iter().map(|run| &run["path"]).collect::<Vec<_>>(), ["duel"]);
    assert_eq!(server.ask("runs/games", json!({"path": "duel"})).1["total"], 2);
    assert!(server.get("runs/report?path=duel").contains("content-security-policy: sandbox"));
    for path in ["../private", "duel/../../private", "linked", "hollow", desk.path("private").to_str().unwrap()] {
        assert_eq!(server.ask("runs/games", json!({"path": path})).0, 400, "{path}");
        assert!(server.get(&format!("runs/report?path={path}")).starts_with("HTTP/1.1 404"), "{path}");
    }
    desk.refuses("serve --port 0 --runs missing", "missing");
}

#[test]
fn a_busy_port_gets_a_clear_message() {
    let desk = Desk::new();
    let server = Server::start(&desk, "");
    desk.refuses(&format!("serve --port {}", server.address.rsplit(':').next().unwrap()), "is busy; choose another");
}

#[test]
fn a_timeline_has_a_track_for_each_actor_and_an_arrow_for_each_message() {
    let desk = Desk::new();
    desk.ok("selfplay -q --white march --black plain --depth 2 --timeline trace.json");
    let events: Vec<Value> = serde_json::from_str(&desk.read("trace.json")).unwrap();
    assert_eq!(events.iter().filter(|event| event["name"] == "thread_name").count(), 2 * 35);
    let on_its_track = |end: &Value| {
        let (time, spans) =
            (end["ts"].as_f64().unwrap(), |work: &&Value| work["ph"] == "X" && work["tid"] == end["tid"]);
        let start = |work: &Value| work["ts"].as_f64().unwrap();
        events
            .iter()
            .filter(spans)
            .any(|work| (start(work)..=start(work) + work["dur"].as_f64().unwrap()).contains(&time))
    };
    for kind in ["Survey", "Protected", "Strength", "Field", "Marks", "Move"] {
        let ends: Vec<&Value> =
            events.iter().filter(|event| event["cat"] == "message" && event["name"] == kind).take(2).collect();
        assert!(
            ends[0]["id"] == ends[1]["id"]
                && ends[0]["tid"] != ends[1]["tid"]
                && ends.iter().all(|end| on_its_track(end)),
            "{kind}"
        );
    }
    for task in ["search", "round at the root", "Survey", "Respond", "Propose"] {
        assert!(events.iter().any(|event| event["name"] == task && event["dur"].as_f64() > Some(0.0)), "{task}");
    }
}

#[test]
fn requests_that_stall_in_their_body_time_out() {
    let server = Server::start(&Desk::new(), "");
    let stall = |_| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        write!(stream, "POST /api/search HTTP/1.1\r\nHost: {}\r\nContent-Length: 99\r\n\r\n{{", server.address)
            .unwrap();
        BufReader::new(stream)
    };
    for stream in [0; 8].map(stall) {
        assert!(stream.lines().next().unwrap().unwrap().contains("408"));
    }
    assert_eq!(server.ask("search", json!({})).0, 400, "it is read, and not turned away as one too many");
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_the_server_with_status_130() {
    let mut server = Server::start(&Desk::new(), "");
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", server.child.id())]).status().unwrap();
    assert_eq!(exit_of(&mut server.child).code(), Some(130));
}
