//! The OpenAPI document: what the handlers declare, and what the layers around them add.

use axum::Router;
use axum::body::Bytes;
use axum::routing::get;
use http::header;
use utoipa::openapi::path::{Operation, PathItem};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Content, Info, OpenApi, Ref, ResponseBuilder};
use utoipa::{PartialSchema, ToSchema};

use crate::server::shared::{App, PROBLEM_TYPE, Problem};

const SCHEME: &str = "key";

/// What any route with a key can answer.
const COMMON: [(&str, &str); 8] = [
    ("400", "The request is malformed."),
    ("401", "The key is missing, wrong or revoked."),
    ("403", "The key's role does not allow this."),
    (
        "404",
        "There is no such thing, or it is another customer's.",
    ),
    ("409", "This installation is not set up for the request."),
    ("422", "A value cannot be used."),
    ("429", "Too many requests; see Retry-After."),
    (
        "503",
        "The database or the signing keys are not available; see Retry-After.",
    ),
];
const WITH_BODY: [(&str, &str); 3] = [
    ("408", "The body arrived too slowly."),
    ("413", "The body is too large."),
    ("415", "The body is not declared as JSON."),
];

pub fn route(mut keyed: OpenApi, public: OpenApi) -> Router<App> {
    for operation in keyed.paths.paths.values_mut().flat_map(operations) {
        add_key_and_problems(operation);
    }
    let mut document = keyed.merge_from(public);
    document.info = Info::new("wellread", env!("CARGO_PKG_VERSION"));
    document.info.description = Some(env!("CARGO_PKG_DESCRIPTION").into());
    let components = document.components.get_or_insert_default();
    components
        .schemas
        .insert(Problem::name().into(), Problem::schema());
    components.add_security_scheme(
        SCHEME,
        SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)),
    );
    let json = Bytes::from(
        document
            .to_json()
            .expect("the document has only strings as map keys"),
    );
    Router::new().route(
        "/openapi.json",
        get(([(header::CONTENT_TYPE, "application/json")], json)),
    )
}

fn operations(path: &mut PathItem) -> impl Iterator<Item = &mut Operation> {
    [
        &mut path.get,
        &mut path.post,
        &mut path.put,
        &mut path.patch,
        &mut path.delete,
    ]
    .into_iter()
    .flatten()
}

fn add_key_and_problems(operation: &mut Operation) {
    operation.security = Some(vec![SecurityRequirement::new(SCHEME, [""; 0])]);
    let with_body = WITH_BODY
        .iter()
        .filter(|_| operation.request_body.is_some());
    for (status, description) in COMMON.iter().chain(with_body) {
        let problem = Content::new(Some(Ref::from_schema_name(Problem::name())));
        let response = ResponseBuilder::new()
            .description(*description)
            .content(PROBLEM_TYPE, problem)
            .build();
        operation
            .responses
            .responses
            .entry((*status).into())
            .or_insert(response.into());
    }
}
