//! Keeping other web sites from using the server through a visitor's browser.

use std::net::IpAddr;

use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::StatusCode;
use actix_web::http::header::{self, HeaderValue};
use actix_web::middleware::Next;

use super::routes::failure;

const POLICY: &str =
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// Another site can point a name of its own at this machine, but it cannot be `localhost` or a bare address.
fn is_ours(host: &str) -> bool {
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok()).map_or(host, |(name, _)| name);
    name.eq_ignore_ascii_case("localhost")
        || name.trim_start_matches('[').trim_end_matches(']').parse::<IpAddr>().is_ok()
}

fn objection(request: &ServiceRequest) -> Option<&'static str> {
    let text_of = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
    let Some(host) = text_of(header::HOST).filter(|host| is_ours(host)) else {
        return Some("the Host must be localhost or an IP address");
    };
    let is_foreign = |origin: &str| origin.strip_prefix("http://") != Some(host);
    text_of(header::ORIGIN).is_some_and(is_foreign).then_some("the request comes from another site")
}

pub(super) async fn admit(
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let mut response = match objection(&request) {
        Some(cause) => request.into_response(failure(StatusCode::FORBIDDEN, cause)),
        None => next.call(request).await?.map_into_boxed_body(),
    };
    let rules = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    for (name, value) in rules {
        if !response.headers().contains_key(&name) {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
    }
    Ok(response)
}
