//! `[network]`: where the bot may connect, and from where.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};

use ipnet::IpNet;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Network {
    /// Non-public ranges that may be read all the same.
    #[serde(deserialize_with = "ranges")]
    pub allow: Vec<IpNet>,
    pub ports: Vec<u16>,
    /// The local address of every connection to a site.
    pub bind: Option<IpAddr>,
    /// Domains, subdomains included, that are dialled at a fixed socket instead of being looked up.
    /// The socket must be public or allowed like any other.
    pub hosts: BTreeMap<String, SocketAddr>,
    /// Whether `/.well-known/tdmrep.json` is checked. It costs each origin one more request a day.
    pub tdmrep: bool,
}

impl Default for Network {
    fn default() -> Self {
        Self {
            allow: Vec::new(),
            ports: vec![80, 443],
            bind: None,
            hosts: BTreeMap::new(),
            tdmrep: false,
        }
    }
}

/// CIDR ranges, where a bare address is a range of one.
pub(super) fn ranges<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<IpNet>, D::Error> {
    let parse = |text: &String| {
        text.parse()
            .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
            .map_err(|_| {
                D::Error::custom(format!(
                    "{text:?} is not an address or a range like 192.0.2.0/28"
                ))
            })
    };
    Vec::<String>::deserialize(deserializer)?
        .iter()
        .map(parse)
        .collect()
}
