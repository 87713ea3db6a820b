//! The routes, and the limits on what a request can cost.

use std::sync::Arc;
use std::time::Duration;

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
const MOST_QUICK_JOBS: usize = 16;
const MOST_FILES: usize = 2;
/// A request that stalls must give up its place. It gets this long, and a second for each megabyte that it may have.
const BODY_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Server {
    players: Players,
    runs: Option<RunsFolder>,
    searches: Arc<Semaphore>,
    quick_jobs: Arc<Semaphore>,
    files: Arc<Semaphore>,
}

impl Server {
    pub(super) fn new(players: Players, runs: Option<RunsFolder>) -> Self {
        let [searches, quick_jobs, files] =
            [MOST_SEARCHES, MOST_QUICK_JOBS, MOST_FILES].map(|most| Arc::new(Semaphore::new(most)));
        Self { players, runs, searches, quick_jobs, files }
    }

    fn runs(&self) -> Result<&RunsFolder> {
        self.runs
            .as_ref()
            .ok_or_else(|| Error::input("start the server with `--runs DIR` to see the runs in that folder"))
    }
}

pub(super) fn configure(routes: &mut ServiceConfig) {
    routes
        .route(
            "/api/players",
            web::get().to(async |server: Data<Server>| HttpResponse::Ok().json(server.players.list())),
        )
        .route("/api/player", quick_job(|players, wish| players.describe(&wish)))
        .route("/api/marks", quick_job(|players, question| board::marks(players, &question)))
        .route("/api/facts", web::get().to(async || HttpResponse::Ok().json(players::facts())))
        .route("/api/pgn", web::post().to(pgn))
        .route("/api/runs", web::get().to(runs))
        .route("/api/runs/games", web::post().to(games_of_a_run))
        .route("/api/runs/report", web::get().to(report))
        .route("/api/search", web::post().to(search))
        .route("/api/open", web::post().to(open));
}

fn quick_job<Q: DeserializeOwned + 'static>(answer: fn(&Players, Q) -> Result<Value>) -> actix_web::Route {
    web::post().to(move |server: Data<Server>, body: Payload| {
        run(server.quick_jobs.clone(), body, LARGEST_REQUEST, move |body, _| answer(&server.players, parse(body)?))
    })
}

async fn search(server: Data<Server>, body: Payload) -> HttpResponse {
    run(server.searches.clone(), body, LARGEST_REQUEST, move |body, cancel| {
        board::search(&server.players, &parse(body)?, cancel)
    })
    .await
}

async fn pgn(server: Data<Server>, body: Payload) -> HttpResponse {
    run(server.quick_jobs.clone(), body, LARGEST_GAME, |body, _| export::pgn(&parse(body)?)).await
}

async fn open(server: Data<Server>, request: HttpRequest, body: Payload) -> HttpResponse {
    #[derive(serde::Deserialize)]
    struct Paging {
        first: Option<usize>,
    }
    let paging = query::<Paging>(&request);
    run(server.files.clone(), body, LARGEST_FILE, |body, cancel| replay::open(body.to_vec(), paging?.first, cancel))
        .await
}

async fn runs(server: Data<Server>, body: Payload) -> HttpResponse {
    let list = |server: &Server| server.runs.as_ref().map_or_else(|| json!({ "runs": null }), RunsFolder::list);
    run(server.quick_jobs.clone(), body, 0, move |_, _| Ok(list(&server))).await
}

async fn games_of_a_run(server: Data<Server>, body: Payload) -> HttpResponse {
    run(server.files.clone(), body, LARGEST_REQUEST, move |body, cancel| server.runs()?.games(&parse(body)?, cancel))
        .await
}

/// Anyone may have written the file, so the browser is told to run none of it.
async fn report(server: Data<Server>, request: HttpRequest) -> HttpResponse {
    let place = query::<Place>(&request);
    match web::block(move || server.runs()?.report(&place?)).await.unwrap_or_else(|cause| Err(Error::failed(cause))) {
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
    let patience = BODY_PATIENCE + Duration::from_secs(largest as u64 >> 20);
    let Ok(body) = tokio::time::timeout(patience, body.to_bytes_limited(largest)).await else {
        return failure(
            StatusCode::REQUEST_TIMEOUT,
            format!("the request did not arrive in {} seconds", patience.as_secs()),
        );
    };
    let body = match body {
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
