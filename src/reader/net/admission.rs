//! What an address must pass before it can be requested.

use std::net::IpAddr;

use url::Url;

use super::resolver::Resolver;
use crate::outcome::Cause;
use crate::protocols::robots::Robots;
use crate::reader::stop::Stop;
use crate::site::{Host, MAX_ADDRESS, is_social_network};
use crate::store::Store;

/// An address that has passed every check but its site's robots.txt.
#[derive(Clone)]
pub struct Screened(Url);

/// An address that may be requested once.
pub struct Admitted(Url);

/// The checks that need no word from the site.
pub(super) struct Screener {
    pub ports: Vec<u16>,
    pub resolver: Resolver,
    pub store: Store,
}

impl Screener {
    /// Checks scheme, credentials, network, port and block list. Nothing is sent, not even to DNS.
    pub async fn screen(&self, url: &Url) -> Result<Screened, Stop> {
        let host = Host::of(url);
        self.check_form(url, &host)?;
        match self.store.block_covering(&host).await? {
            Some(domain) => Err(Cause::Blocked { domain }.into()),
            None => Ok(Screened(url.clone())),
        }
    }

    fn check_form(&self, url: &Url, host: &Host) -> Result<(), Cause> {
        // A literal never reaches the resolver, which guards every name.
        let literal = match url.host() {
            Some(url::Host::Ipv4(ip)) => Some(IpAddr::from(ip)),
            Some(url::Host::Ipv6(ip)) => Some(IpAddr::from(ip)),
            _ => None,
        };
        let port = url.port_or_known_default().unwrap_or_default();
        if !matches!(url.scheme(), "http" | "https") {
            Err(Cause::Scheme)
        } else if url.as_str().len() > MAX_ADDRESS {
            Err(Cause::BadAddress {
                problem: format!("it is longer than {MAX_ADDRESS} bytes"),
            })
        } else if !url.username().is_empty() || url.password().is_some() {
            Err(Cause::Credentials)
        } else if is_social_network(host) {
            Err(Cause::SocialNetwork)
        } else if literal.is_some_and(|ip| !self.resolver.permits(ip)) {
            Err(Cause::NotPublic)
        } else if !self.ports.contains(&port) {
            Err(Cause::Port { port })
        } else {
            Ok(())
        }
    }
}

impl Screened {
    pub fn url(&self) -> &Url {
        &self.0
    }

    /// Admits the address if its origin's rules allow it.
    pub fn admit(&self, robots: &Robots) -> Result<Admitted, Cause> {
        match robots.bars(&self.0) {
            Some(rule) => Err(Cause::RobotsRule {
                rule: rule.to_string(),
            }),
            None => Ok(Admitted(self.0.clone())),
        }
    }

    /// Admits a robots.txt, or a redirect on the way to one: the only requests that no rules can
    /// precede.
    pub fn admit_on_the_way_to_robots(self) -> Admitted {
        Admitted(self.0)
    }
}

impl Admitted {
    pub(super) fn into_url(self) -> Url {
        self.0
    }

    pub fn url(&self) -> &Url {
        &self.0
    }
}
