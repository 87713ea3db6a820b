//! The routes, and the limits on what a request can cost.

use std::sync::Arc;

use actix_web::http::{StatusCode, header};
use actix_web::web::{self, Data, Payload, Query, ServiceConfig};
use actix_web::{HttpRequest, HttpResponse};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::players::{self, Players};
use super::runs::{Place, RunsFolder};
use super::{board, export, replay};
use crate::error::{Error, Result, excerpt};
use crate::io::Cancel;

const LARGEST_REQUEST: usize = 256 << 10;
/// With its comments and variations.
const LARGEST_GAME: usize = 4 << 20;
const LARGEST_FILE: usize = 32 << 20;
/// A game costs the server something only while a move is being searched, so this is also how many can be under way.
const MOST_SEARCHES: usize = 8;
/// Quick work has its own allowance, so that searches never hold it up.
const MOST_ERRANDS: usize = 16;
const MOST_FILES: usize = 2;

pub(super) struct Lobby {
    players: Players,
    runs: Option<RunsFolder>,
    searches: Arc<Semaphore>,
    errands: Arc<Semaphore>,
    files: Arc<Semaphore>,
}

impl Lobby {
    pub(super) fn new(players: Players, runs: Option<RunsFolder>) -> Self {
        let [searches, errands, files] =
            [MOST_SEARCHES, MOST_ERRANDS, MOST_FILES].map(|most| Arc::new(Semaphore::new(most)));
        Self { players, runs, searches, errands, files }
    }

    fn runs(&self) -> Result<&RunsFolder> {
        self.runs
            .as_ref()
            .ok_or_else(|| Error::input("start the server with `--runs DIR` to see the runs in that folder"))
    }
}

pub(super) fn configure(routes: &mut ServiceConfig) {
    routes
        .route("/api/players", web::get().to(async |lobby: Data<Lobby>| HttpResponse::Ok().json(lobby.players.list())))
        .route("/api/player", errand(|players, wish| players.describe(&wish)))
        .route("/api/marks", errand(|players, question| board::marks(players, &question)))
        .route("/api/facts", web::get().to(async || HttpResponse::Ok().json(players::facts())))
        .route("/api/pgn", web::post().to(pgn))
        .route("/api/runs", web::get().to(runs))
        .route("/api/runs/games", web::post().to(games_of_a_run))
        .route("/api/runs/report", web::get().to(report))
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

async fn pgn(lobby: Data<Lobby>, body: Payload) -> HttpResponse {
    run(lobby.errands.clone(), body, LARGEST_GAME, |body, _| export::pgn(&parse(body)?)).await
}

async fn open(lobby: Data<Lobby>, request: HttpRequest, body: Payload) -> HttpResponse {
    #[derive(serde::Deserialize)]
    struct Paging {
        first: Option<usize>,
    }
    let paging = query::<Paging>(&request);
    run(lobby.files.clone(), body, LARGEST_FILE, |body, cancel| replay::open(body.to_vec(), paging?.first, cancel))
        .await
}

async fn runs(lobby: Data<Lobby>, body: Payload) -> HttpResponse {
    let list = |lobby: &Lobby| lobby.runs.as_ref().map_or_else(|| json!({ "runs": null }), RunsFolder::list);
    run(lobby.errands.clone(), body, 0, move |_, _| Ok(list(&lobby))).await
}

async fn games_of_a_run(lobby: Data<Lobby>, body: Payload) -> HttpResponse {
    run(lobby.files.clone(), body, LARGEST_REQUEST, move |body, cancel| lobby.runs()?.games(&parse(body)?, cancel))
        .await
}

/// Anyone may have written the file, so the browser is told to run none of it.
async fn report(lobby: Data<Lobby>, request: HttpRequest) -> HttpResponse {
    let place = query::<Place>(&request);
    match web::block(move || lobby.runs()?.report(&place?)).await.unwrap_or_else(|cause| Err(Error::failed(cause))) {
        Ok(page) => HttpResponse::Ok()
            .content_type("text/html; charset=utf-8")
            .insert_header((header::CONTENT_SECURITY_POLICY, "sandbox; default-src 'none'; style-src 'unsafe-inline'"))
            .body(page),
        Err(cause) => failure(StatusCode::NOT_FOUND, cause),
    }
}

fn query<Q: DeserializeOwned>(request: &HttpRequest) -> Result<Q> {
    Query::from_query(request.query_string())
        .map(Query::into_inner)
        .map_err(|cause| Error::input(excerpt(&cause.to_string())))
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
