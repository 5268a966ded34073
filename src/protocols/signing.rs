//! Web Bot Auth: signatures on requests, and the signed key directory.

use base64::Engine as _;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{DecodePrivateKey, EncodePrivateKey, KeypairBytes};
use ed25519_dalek::{Signer, SigningKey};
use httpsig::prelude::message_component::HttpMessageComponent;
use httpsig::prelude::{
    AlgorithmName, HttpSigResult, HttpSignatureBase, HttpSignatureHeaders, HttpSignatureParams,
};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use url::{Position, Url};

use crate::error::{Error, Result};
use crate::ids::{digest, random};
use crate::settings::identity::{AgentForm, DIRECTORY_PATH, Identity};
use crate::time::{DAY, Time};

pub const DIRECTORY_TYPE: &str = "application/http-message-signatures-directory+json";
/// How long sites may cache the directory, and so how long a new key is listed before it signs.
pub const DIRECTORY_MAX_AGE: std::time::Duration = DAY;

const LABEL: &str = "sig1";
/// Verifiers refuse a signature from their future, so ours start a little early.
const CLOCK_SLACK_S: u64 = 5;
const REQUEST_LIFE_S: u64 = 60;
const DIRECTORY_LIFE_S: u64 = 7 * DAY.as_secs();
/// The key of RFC 9421's examples, whose private half is printed there.
const TEST_KEY_ID: &str = "poqkLGiymh_W0uP6PZFw-dvez3QJT5SolqXBCW38r0U";

pub type Headers = Vec<(&'static str, String)>;

/// What a text is instead of a usable key.
#[derive(Debug, thiserror::Error)]
pub enum UnusableKey {
    #[error("not an Ed25519 key in PKCS#8 PEM")]
    Malformed(#[from] ed25519_dalek::pkcs8::Error),
    #[error("the published test key of RFC 9421")]
    Published,
}

/// An Ed25519 private key, named by its RFC 7638 thumbprint.
#[derive(Clone)]
pub struct Key {
    secret: SigningKey,
    id: String,
}

impl Key {
    pub fn generate() -> Self {
        Self::new(SigningKey::from_bytes(&random()))
    }

    fn new(secret: SigningKey) -> Self {
        let members = format!(
            r#"{{"crv":"Ed25519","kty":"OKP","x":"{}"}}"#,
            public_part(&secret)
        );
        Self {
            id: digest(members.as_bytes()),
            secret,
        }
    }

    pub fn from_pem(pem: &str) -> Result<Self, UnusableKey> {
        let key = Self::new(SigningKey::from_pkcs8_pem(pem.trim())?);
        if key.id == TEST_KEY_ID {
            return Err(UnusableKey::Published);
        }
        Ok(key)
    }

    /// PKCS#8 version 1, without the public half, which is the form that OpenSSL reads.
    pub fn to_pem(&self) -> String {
        let bare = KeypairBytes {
            secret_key: self.secret.to_bytes(),
            public_key: None,
        };
        bare.to_pkcs8_pem(LineEnding::LF)
            .expect("32 bytes always encode")
            .to_string()
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    fn jwk(&self) -> Value {
        json!({"kty": "OKP", "crv": "Ed25519", "kid": self.id, "x": public_part(&self.secret), "use": "sig"})
    }

    /// The three headers that sign a GET of `url`.
    pub fn sign_request(&self, url: &Url, identity: &Identity, now: Time) -> Result<Headers> {
        let target = match identity.signature_agent {
            AgentForm::Directory => format!("\"{}{DIRECTORY_PATH}\"", identity.origin()),
            AgentForm::String | AgentForm::Dictionary => format!("\"{}\"", identity.origin()),
        };
        let (agent, member) = match identity.signature_agent {
            AgentForm::String => (target.clone(), String::new()),
            AgentForm::Dictionary | AgentForm::Directory => {
                (format!("{LABEL}={target}"), format!(";key=\"{LABEL}\""))
            }
        };
        let lines = [
            format!(
                "\"@authority\": {}",
                &url[Position::BeforeHost..Position::AfterPort]
            ),
            "\"@method\": GET".to_owned(),
            format!("\"@path\": {}", url.path()),
            format!("\"signature-agent\"{member}: {target}"),
        ];
        let signed = self.sign(&lines, LABEL, now, REQUEST_LIFE_S, |parameters| {
            parameters
                .set_tag("web-bot-auth")
                .set_nonce(&STANDARD.encode(random::<64>()));
        })?;
        Ok(vec![
            ("signature-agent", agent),
            ("signature-input", signed.signature_input_header_value()),
            ("signature", signed.signature_header_value()),
        ])
    }

    fn sign(
        &self,
        lines: &[String],
        label: &str,
        now: Time,
        life_s: u64,
        complete: impl FnOnce(&mut HttpSignatureParams),
    ) -> Result<HttpSignatureHeaders> {
        let signed = || -> HttpSigResult<HttpSignatureHeaders> {
            let components: Vec<_> = lines
                .iter()
                .map(|line| HttpMessageComponent::try_from(line.as_str()))
                .collect::<Result<_, _>>()?;
            let covered: Vec<_> = components
                .iter()
                .map(|component| component.id.clone())
                .collect();
            let now = now.timestamp().max(0) as u64;
            let mut parameters = HttpSignatureParams::try_new(&covered)?;
            parameters
                .set_created(now.saturating_sub(CLOCK_SLACK_S))
                .set_expires(now + life_s)
                .set_key_info(self);
            complete(&mut parameters);
            HttpSignatureBase::try_new(&components, &parameters)?
                .build_signature_headers(self, Some(label))
        };
        signed().map_err(|error| Error::keys(format!("cannot sign: {error}")))
    }
}

/// httpsig's own key type signs with another library and has another key id, so it only builds the
/// base for us.
impl httpsig::prelude::SigningKey for Key {
    fn sign(&self, data: &[u8]) -> HttpSigResult<Vec<u8>> {
        Ok(self.secret.sign(data).to_bytes().to_vec())
    }

    fn key_id(&self) -> String {
        self.id.clone()
    }

    fn alg(&self) -> AlgorithmName {
        AlgorithmName::Ed25519
    }
}

fn public_part(secret: &SigningKey) -> String {
    URL_SAFE_NO_PAD.encode(secret.verifying_key().as_bytes())
}

/// The public halves as a JSON Web Key Set.
pub fn key_set(keys: &[Key]) -> String {
    json!({"keys": keys.iter().map(Key::jwk).collect::<Vec<_>>()}).to_string()
}

/// The directory's response headers and body, signed once by each key for the configured public
/// host.
pub fn directory(keys: &[Key], identity: &Identity, now: Time) -> Result<(Headers, String)> {
    let body = key_set(keys);
    let content_digest = format!("sha-256=:{}:", STANDARD.encode(Sha256::digest(&body)));
    let lines = [
        format!("\"@authority\";req: {}", identity.authority()),
        format!("\"content-digest\": {content_digest}"),
    ];
    let sign = |(index, key): (usize, &Key)| {
        key.sign(
            &lines,
            &format!("binding{index}"),
            now,
            DIRECTORY_LIFE_S,
            |parameters| {
                parameters.set_tag("http-message-signatures-directory");
            },
        )
    };
    let signed = keys
        .iter()
        .enumerate()
        .map(sign)
        .collect::<Result<Vec<_>>>()?;
    let join = |value: fn(&HttpSignatureHeaders) -> String| {
        signed.iter().map(value).collect::<Vec<_>>().join(", ")
    };
    let headers = vec![
        ("content-type", DIRECTORY_TYPE.to_owned()),
        (
            "cache-control",
            format!(
                "public, max-age={}, no-transform",
                DIRECTORY_MAX_AGE.as_secs()
            ),
        ),
        ("content-digest", content_digest),
        (
            "signature-input",
            join(HttpSignatureHeaders::signature_input_header_value),
        ),
        (
            "signature",
            join(HttpSignatureHeaders::signature_header_value),
        ),
    ];
    Ok((headers, body))
}
