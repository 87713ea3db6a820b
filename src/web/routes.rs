//! The routes, and the limits on what a request can cost.

use std::sync::Arc;

use actix_web::HttpResponse;
use actix_web::http::StatusCode;
use actix_web::web::{self, Data, Payload, ServiceConfig};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::players::Players;
use super::{board, replay};
use crate::error::{Error, Result, excerpt};
use crate::io::Cancel;

const LARGEST_REQUEST: usize = 256 << 10;
const LARGEST_FILE: usize = 32 << 20;
/// A game costs the server something only while a move is being searched, so this is also how many can be under way.
const MOST_SEARCHES: usize = 8;
/// Quick work has its own allowance, so that searches never hold it up.
const MOST_ERRANDS: usize = 16;
const MOST_FILES: usize = 2;

pub(super) struct Lobby {
    players: Players,
    searches: Arc<Semaphore>,
    errands: Arc<Semaphore>,
    files: Arc<Semaphore>,
}

impl Lobby {
    pub(super) fn new(players: Players) -> Self {
        let [searches, errands, files] =
            [MOST_SEARCHES, MOST_ERRANDS, MOST_FILES].map(|most| Arc::new(Semaphore::new(most)));
        Self { players, searches, errands, files }
    }
}

pub(super) fn configure(routes: &mut ServiceConfig) {
    routes
        .route("/api/players", web::get().to(async |lobby: Data<Lobby>| HttpResponse::Ok().json(lobby.players.list())))
        .route("/api/player", errand(|players, wish| players.describe(&wish)))
        .route("/api/marks", errand(|players, question| board::marks(players, &question)))
        .route("/api/pgn", errand(|_, question| board::pgn(&question)))
        .route("/api/search", web::post().to(search))
        .route("/api/open", web::post().to(open));
}

fn errand<Q: DeserializeOwned + 'static>(answer: fn(&Players, Q) -> Result<Value>) -> actix_web::Route {
    web::post().to(move |lobby: Data<Lobby>, body: Payload| {
        run(lobby.errands.clone(), body, LARGEST_REQUEST, move |body, _| answer(&lobby.players, parse(body)?))
    })
}

async fn search(lobby: Data<Lobby>, body: Payload) -> HttpResponse {
    run(lobby.searches.clone(), body, LARGEST_REQUEST, move |body, cancel| {
        board::search(&lobby.players, &parse(body)?, cancel)
    })
    .await
}

async fn open(lobby: Data<Lobby>, body: Payload) -> HttpResponse {
    run(lobby.files.clone(), body, LARGEST_FILE, |body, _| replay::open(body.to_vec())).await
}

fn parse<Q: DeserializeOwned>(body: &[u8]) -> Result<Q> {
    serde_json::from_slice(body)
        .map_err(|cause| Error::Input(format!("the request is not understood: {}", excerpt(&cause.to_string()))))
}

/// Calls its work off when it is dropped, as it is when the browser hangs up.
struct Attention(Cancel);

impl Drop for Attention {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Does `work` on a thread of its own, if there is a place for it.
async fn run(
    places: Arc<Semaphore>,
    body: Payload,
    largest: usize,
    work: impl FnOnce(&[u8], &Cancel) -> Result<Value> + Send + 'static,
) -> HttpResponse {
    let Ok(place) = places.try_acquire_owned() else {
        return failure(
            StatusCode::TOO_MANY_REQUESTS,
            "the server is busy with other games; close a tab, or try again",
        );
    };
    let body = match body.to_bytes_limited(largest).await {
        Ok(Ok(body)) => body,
        Ok(Err(cause)) => return failure(StatusCode::BAD_REQUEST, cause),
        Err(_) => {
            return failure(
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("that is larger than the limit of {} kB", largest >> 10),
            );
        }
    };
    let attention = Attention(Cancel::default());
    let cancel = attention.0.clone();
    let answer = web::block(move || {
        let _place = place;
        work(&body, &cancel)
    });
    match answer.await {
        Ok(Ok(answer)) => HttpResponse::Ok().json(answer),
        Ok(Err(cause @ Error::Input(_))) => failure(StatusCode::BAD_REQUEST, cause),
        Ok(Err(cause)) => failure(StatusCode::INTERNAL_SERVER_ERROR, cause),
        Err(cause) => failure(StatusCode::INTERNAL_SERVER_ERROR, cause),
    }
}

pub(super) fn failure(status: StatusCode, cause: impl ToString) -> HttpResponse {
    HttpResponse::build(status).json(json!({ "error": cause.to_string() }))
}
