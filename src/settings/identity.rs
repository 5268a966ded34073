//! `[identity]` and `[profiles.NAME]`: who the bot says it is.

use std::net::IpAddr;
use std::path::{Path, PathBuf};

use ipnet::IpNet;
use serde::Deserialize;
use url::Url;

use super::network::ranges;
use super::problem::SettingsProblem;
use crate::profile::Profile;

pub const DIRECTORY_PATH: &str = "/.well-known/http-message-signatures-directory";

/// Names that would make a site take this bot for a browser or for another company's crawler.
const TAKEN_NAMES: &[&str] = &[
    "amazonbot",
    "applebot",
    "baiduspider",
    "bingbot",
    "bytespider",
    "ccbot",
    "chatgpt",
    "chrome",
    "chromium",
    "claude",
    "claudebot",
    "duckduckbot",
    "edg",
    "edge",
    "facebookexternalhit",
    "firefox",
    "google",
    "googlebot",
    "gptbot",
    "headlesschrome",
    "mozilla",
    "msie",
    "oai",
    "opera",
    "perplexity",
    "perplexitybot",
    "safari",
    "slurp",
    "twitterbot",
    "yandexbot",
];

/// How the Signature-Agent header names the key directory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AgentForm {
    /// `"https://bot.example"`: the only form that Cloudflare accepts.
    #[default]
    String,
    /// `sig1="https://bot.example"`
    Dictionary,
    /// `sig1="https://bot.example/.well-known/http-message-signatures-directory"`: the working
    /// group's draft.
    Directory,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Identity {
    pub name: String,
    pub version: String,
    pub url: String,
    /// Where the key directory is served. Without it, the origin of `url`.
    origin: Option<Url>,
    pub contact: String,
    #[serde(deserialize_with = "ranges")]
    pub egress: Vec<IpNet>,
    pub signature_agent: AgentForm,
}

impl Default for Identity {
    fn default() -> Self {
        Self {
            name: "WellreadBot".into(),
            version: "1.0".into(),
            url: "https://wellread.invalid/bot".into(),
            origin: None,
            contact: "bot@wellread.invalid".into(),
            egress: Vec::new(),
            signature_agent: AgentForm::default(),
        }
    }
}

impl Identity {
    /// Whether sites still get an address at which nobody can be reached.
    pub fn is_placeholder(&self) -> bool {
        self.url == Self::default().url
    }

    /// Scheme, host and port of the key directory, with no slash after them.
    pub fn origin(&self) -> String {
        let url = self.origin.clone().or_else(|| Url::parse(&self.url).ok());
        url.map(|url| url.origin().ascii_serialization())
            .unwrap_or_default()
    }

    /// The origin without its scheme: what the directory's signatures cover.
    pub fn authority(&self) -> String {
        self.origin()
            .split_once("://")
            .map(|(_, rest)| rest.to_owned())
            .unwrap_or_default()
    }

    /// Whether `ips.json` lists an address.
    pub fn publishes(&self, address: IpAddr) -> bool {
        self.egress.iter().any(|range| range.contains(&address))
    }

    pub(super) fn check(&self) -> Result<(), SettingsProblem> {
        if !is_made_of(&self.name, |c| c.is_ascii_alphabetic() || "-_".contains(c)) {
            return Err(SettingsProblem::NameNotAToken(self.name.clone()));
        }
        let first_word = self.name.split(['-', '_']).next().unwrap_or_default();
        if TAKEN_NAMES.contains(&first_word.to_lowercase().as_str()) {
            return Err(SettingsProblem::NameTaken(self.name.clone()));
        }
        if !is_made_of(&self.version, |c| {
            c.is_ascii_alphanumeric() || ".-".contains(c)
        }) {
            return Err(SettingsProblem::Version(self.version.clone()));
        }
        // The address stands in a comment of the User-Agent header.
        let fits_header = is_made_of(&self.url, |c| c.is_ascii_graphic() && !"()\\\"".contains(c));
        if !fits_header || !Url::parse(&self.url).is_ok_and(|url| is_web(&url)) {
            return Err(SettingsProblem::Address(self.url.clone()));
        }
        match &self.origin {
            Some(url) if !is_web(url) || url.path() != "/" || url.query().is_some() => {
                Err(SettingsProblem::Origin(url.clone()))
            }
            _ => Ok(()),
        }
    }
}

/// Whether `text` has characters, and only allowed ones.
fn is_made_of(text: &str, is_allowed: fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(is_allowed)
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.username().is_empty()
}

/// What one profile sets for itself.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProfileSettings {
    keys: Option<PathBuf>,
    identity: OwnIdentity,
}

/// The keys of `[identity]`; one that is left out is inherited.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct OwnIdentity {
    name: Option<String>,
    version: Option<String>,
    url: Option<String>,
    origin: Option<Url>,
    contact: Option<String>,
    signature_agent: Option<AgentForm>,
}

impl ProfileSettings {
    fn identity(&self, shared: &Identity) -> Identity {
        let own = self.identity.clone();
        Identity {
            name: own.name.unwrap_or_else(|| shared.name.clone()),
            version: own.version.unwrap_or_else(|| shared.version.clone()),
            url: own.url.unwrap_or_else(|| shared.url.clone()),
            origin: own.origin.or_else(|| Url::parse(&shared.origin()).ok()),
            contact: own.contact.unwrap_or_else(|| shared.contact.clone()),
            egress: shared.egress.clone(),
            signature_agent: own.signature_agent.unwrap_or(shared.signature_agent),
        }
    }

    pub(super) fn check(&self, shared: &Identity) -> Result<(), SettingsProblem> {
        let identity = self.identity(shared);
        identity.check()?;
        if self.keys.is_some() && identity.authority() == shared.authority() {
            return Err(SettingsProblem::KeysWithoutOrigin);
        }
        Ok(())
    }
}

/// A profile with the name and keys under which it reads.
#[derive(Clone, Debug)]
pub struct Bot {
    pub profile: &'static Profile,
    pub identity: Identity,
    pub user_agent: String,
    /// The robots.txt tokens that address it, its own first. The first one with a group decides.
    pub tokens: Vec<String>,
    pub keys: PathBuf,
    /// Names the key set in the database: `shared`, or the profile that has keys of its own.
    pub key_set: &'static str,
}

impl Bot {
    pub(super) fn new(
        profile: &'static Profile,
        shared: &Identity,
        keys: &Path,
        own: Option<&ProfileSettings>,
    ) -> Self {
        let mut identity = own.map_or_else(|| shared.clone(), |own| own.identity(shared));
        if own.is_none_or(|own| own.identity.name.is_none()) {
            identity.name.push_str(profile.suffix);
        }
        let mut tokens = vec![identity.name.clone(), shared.name.clone()];
        tokens.dedup();
        let own_keys = own.and_then(|own| own.keys.clone());
        Self {
            profile,
            user_agent: format!("{}/{} (+{})", identity.name, identity.version, identity.url),
            identity,
            tokens,
            key_set: if own_keys.is_some() {
                profile.name
            } else {
                "shared"
            },
            keys: own_keys.unwrap_or_else(|| keys.into()),
        }
    }
}
