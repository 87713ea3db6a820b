//! The page's files, built into the binary.

use actix_web::http::Method;
use actix_web::{HttpRequest, HttpResponse};

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files! {
    "index.html" "style.css" "icon.svg"
    "main.js" "address.js" "api.js" "board.js" "collection.js" "dom.js" "editor.js" "library.js" "marks.js" "menus.js"
    "notation.js" "players.js" "record.js" "round.js" "round-picture.js" "score-sheet.js" "scores.js" "screen.js"
    "session.js" "store.js" "tasks.js" "upgrade.js" "words.js" "worth.js"
    "modes/compare.js" "modes/play.js" "modes/replay.js" "modes/runs.js" "modes/tune.js" "modes/watch.js"
};

pub(super) async fn serve(request: HttpRequest) -> HttpResponse {
    let wanted =
        Some(&request.path()[1.min(request.path().len())..]).filter(|name| !name.is_empty()).unwrap_or("index.html");
    let is_a_read = [Method::GET, Method::HEAD].contains(request.method());
    let Some((name, text)) = FILES.iter().find(|(name, _)| is_a_read && *name == wanted) else {
        return super::routes::failure(actix_web::http::StatusCode::NOT_FOUND, "there is no such page");
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript",
    };
    HttpResponse::Ok().content_type(format!("{kind}; charset=utf-8")).body(*text)
}
