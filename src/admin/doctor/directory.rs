//! Reads the published key directory as a site would.

use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ed25519_dalek::{Signature, VerifyingKey};
use http::{Method, StatusCode};
use serde_json::Value;
use sfv::{Dictionary, FieldType, ListEntry, Parser};
use sha2::{Digest, Sha256};
use url::Url;

use super::{Checked, Verdict};
use crate::error::Error;
use crate::protocols::signing::DIRECTORY_TYPE;
use crate::providers::client::{ProviderClient, Reply};
use crate::settings::identity::{DIRECTORY_PATH, Identity};

const TIMEOUT: Duration = Duration::from_secs(10);

pub async fn check(identity: &Identity, key_id: &str) -> Checked {
    let origin = identity.origin();
    let endpoint = Url::parse(&origin)
        .map_err(|error| Error::Settings(format!("identity.origin: {error}")))?;
    let service = ProviderClient::new(&endpoint, TIMEOUT)?;
    let reply = service
        .send(service.request(Method::GET, DIRECTORY_PATH))
        .await;
    let reply = reply.map_err(|error| {
        format!("cannot be reached ({error}); is `wellread serve` running behind it?")
    });
    let (verdict, detail) =
        match reply.and_then(|reply| verify(&reply, &identity.authority(), key_id)) {
            Err(fault) => (Verdict::Problem, fault),
            Ok(()) if endpoint.scheme() == "http" => (
                Verdict::Warning,
                "verifies, but sites accept it only over HTTPS".into(),
            ),
            Ok(()) => (Verdict::Ok, "verifies, and lists the signing key".into()),
        };
    Ok((verdict, format!("{origin}{DIRECTORY_PATH} {detail}")))
}

/// An error completes a sentence about the directory.
fn verify(reply: &Reply, authority: &str, key_id: &str) -> Result<(), String> {
    let header = |name| {
        reply
            .headers
            .get(name)
            .and_then(|value| value.to_str().ok())
            .unwrap_or_default()
    };
    if reply.status != StatusCode::OK {
        return Err(format!(
            "answers {}; it must answer 200, with no redirect, sign-in or challenge",
            reply.status
        ));
    }
    if header("content-type") != DIRECTORY_TYPE {
        return Err(format!(
            "is not served as {DIRECTORY_TYPE}; pass this path on to `wellread serve` unchanged"
        ));
    }
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    let keys = body["keys"]
        .as_array()
        .map(Vec::as_slice)
        .unwrap_or_default();
    if !keys.iter().any(|key| key["kid"] == key_id) {
        return Err(format!(
            "does not list the signing key {key_id}; it is a stale copy, or another installation's"
        ));
    }
    let digest = format!("sha-256=:{}:", STANDARD.encode(Sha256::digest(&reply.body)));
    if header("content-digest") != digest {
        return Err(
            "does not match its Content-Digest; the proxy must not change the body or drop headers"
                .into(),
        );
    }
    let dictionary = |name| {
        Parser::new(header(name))
            .parse::<Dictionary>()
            .unwrap_or_default()
    };
    let inputs = dictionary("signature-input");
    let signatures = dictionary("signature");
    let covered = format!("\"@authority\";req: {authority}\n\"content-digest\": {digest}\n");
    for key in keys {
        let is_signed = |(label, input)| {
            signatures
                .get(label)
                .and_then(|signature| signs(key, &covered, input, signature))
                .is_some()
        };
        if !inputs.iter().any(is_signed) {
            return Err(format!(
                "has no valid signature for {authority} by the key {}; check identity.origin and \
                 the clock on the server",
                key["kid"]
            ));
        }
    }
    Ok(())
}

/// `Some` if the signature is this key's, over `covered`, and is valid now.
fn signs(key: &Value, covered: &str, input: &ListEntry, signature: &ListEntry) -> Option<()> {
    let (ListEntry::InnerList(list), ListEntry::Item(signature)) = (input, signature) else {
        return None;
    };
    let seconds = |name: &str| list.params.get(name)?.as_integer().map(i64::from);
    let validity = seconds("created")?..seconds("expires")?;
    if !validity.contains(&chrono::Utc::now().timestamp()) {
        return None;
    }
    let parameters = vec![input.clone()].serialize()?;
    let base = format!("{covered}\"@signature-params\": {parameters}");
    let public = URL_SAFE_NO_PAD.decode(key["x"].as_str()?).ok()?;
    let public = VerifyingKey::try_from(public.as_slice()).ok()?;
    let signature = Signature::from_slice(signature.bare_item.as_byte_sequence()?).ok()?;
    public.verify_strict(base.as_bytes(), &signature).ok()
}
