//! The board in a browser. The page keeps the game and sends it with each request, so the server keeps nothing and two
//! tabs cannot disturb each other.

mod assets;
mod board;
mod export;
mod guard;
mod players;
mod replay;
mod routes;
mod runs;

use std::io::ErrorKind;
use std::net::{SocketAddr, TcpListener};

use actix_web::middleware::from_fn;
use actix_web::{App, HttpServer, web};

#[cfg(any(test, fuzzing))]
pub(crate) use self::replay::open as open_text;
pub(crate) use self::runs::RunsFolder;
use crate::config::Entrant;
use crate::error::{Error, Result};
use crate::io::Cancel;

/// Serves the page until it is called off. `guests` are offered beside the presets, and `announce` hears the address.
pub(crate) fn serve(
    address: SocketAddr,
    guests: Vec<Entrant>,
    runs: Option<RunsFolder>,
    cancel: &Cancel,
    announce: impl FnOnce(SocketAddr) -> Result<()>,
) -> Result<()> {
    let listener = TcpListener::bind(address).map_err(|cause| match cause.kind() {
        ErrorKind::AddrInUse => Error::Input(format!(
            "port {} is busy; choose another with --port, or any free one with --port 0",
            address.port()
        )),
        _ => Error::Input(format!("cannot listen on {address}: {cause}")),
    })?;
    let address = listener.local_addr().map_err(Error::failed)?;
    let server = web::Data::new(routes::Server::new(players::Players::new(guests), runs));
    actix::System::new().block_on(async move {
        let app = move || {
            App::new()
                .app_data(server.clone())
                .wrap(from_fn(guard::admit))
                .configure(routes::configure)
                .default_service(web::to(assets::serve))
        };
        // A closed connection drops its handler at once, which is what stops a closed tab's search.
        let server =
            HttpServer::new(app).workers(1).h1_allow_half_closed(false).max_connections(256).shutdown_timeout(0);
        let called_off = cancel.clone();
        let server = server.shutdown_signal(async move {
            while !called_off.is_raised() {
                tokio::time::sleep(Cancel::POLL).await;
            }
        });
        let server = server.listen(listener).map_err(Error::failed)?.run();
        announce(address)?;
        server.await.map_err(Error::failed).and_then(|()| cancel.check())
    })
}
