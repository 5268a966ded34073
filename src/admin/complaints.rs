//! What a site's owner can ask for: the record of requests, a block, and the deletion of their text.

use std::net::SocketAddr;

use futures_util::{Stream, stream};
use hickory_resolver::TokioResolver;
use hickory_resolver::config::{NameServerConfig, ResolverConfig};
use hickory_resolver::net::NetError;
use hickory_resolver::net::runtime::TokioRuntimeProvider;
use hickory_resolver::proto::rr::RData;
use serde::Serialize;

use super::retention;
use crate::error::{Error, Result};
use crate::ids::new_id;
use crate::knowledge;
use crate::reader::Engine;
use crate::site::Host;
use crate::store::Store;
pub use crate::store::records::Record;
use crate::time::Time;

/// Records are read in parts, so that a long log holds neither memory nor a snapshot of the database.
const PART: usize = 2000;

/// Every request to a domain and its subdomains from `since` and before `until`, oldest first.
pub fn log(
    store: &Store,
    domain: &Host,
    since: Time,
    until: Time,
) -> impl Stream<Item = Result<Vec<Record>>> {
    stream::try_unfold(Some((since, String::new())), move |from| async move {
        let Some((time, site)) = from else {
            return Ok(None);
        };
        let records = store.requests(domain, (time, &site), until, PART).await?;
        let next = records
            .get(PART - 1)
            .map(|last| (last.time, last.site.clone()));
        Ok(Some((records, next)))
    })
}

/// The domain that a block is about. An owner who names `www.example.com` means the whole site.
pub fn blocked_domain(typed: &str) -> Result<Host> {
    Host::parse(Host::parse(typed)?.folded())
}

#[derive(Serialize)]
pub struct Purged {
    pub cached_pages: u64,
    pub reports: u64,
    pub knowledge_pages: u64,
}

/// Deletes the text held from a domain and its subdomains. Reports keep their numbers.
pub async fn purge(store: &Store, domain: &Host) -> Result<Purged> {
    let purged = Purged {
        cached_pages: store.purge_cache(domain).await?,
        reports: store.purge_analyses(domain).await?,
        knowledge_pages: knowledge::take_down(store, domain.as_str()).await?,
    };
    retention::erase(store).await.map(|()| purged)
}

/// Lifts a block. It is an error if there was none, or if a wider one is what covers the domain.
pub async fn unblock(store: &Store, domain: &Host) -> Result<()> {
    if store.remove_block(domain).await? {
        return Ok(());
    }
    Err(Error::NotFound(
        match store.block_covering(domain).await? {
            Some(wider) => {
                format!("{domain} has no block of its own; it is covered by the block on {wider}")
            }
            None => format!("{domain} is not blocked; `wellread block list` shows what is"),
        },
    ))
}

/// A DNS record that only a domain's owner can publish.
#[derive(Serialize)]
pub struct Proof {
    pub name: String,
    pub value: String,
    pub verified: bool,
    /// Why DNS gave no answer, if it gave none.
    pub problem: Option<String>,
}

/// The record for a domain, which stays the same for 30 days, and whether it is published.
pub async fn verify(engine: &Engine, domain: &Host) -> Result<Proof> {
    if !matches!(url::Host::parse(domain.as_str()), Ok(url::Host::Domain(_))) {
        return Err(Error::Input(format!(
            "{domain} is an IP address, which has no TXT records; name a domain"
        )));
    }
    let name = format!("_wellread.{domain}");
    let value = format!(
        "wellread-verification={}",
        engine.store().proof_token(domain, &new_id()).await?
    );
    let (verified, problem) = match texts(&name, engine.settings().service.resolver).await {
        // Some DNS panels keep the quotes that were pasted into them.
        Ok(texts) => (
            texts
                .iter()
                .any(|text| text.trim_matches(['"', ' ']) == value),
            None,
        ),
        Err(error) if error.is_no_records_found() => (false, None),
        Err(error) => (false, Some(error.to_string())),
    };
    Ok(Proof {
        name,
        value,
        verified,
        problem,
    })
}

async fn texts(name: &str, server: Option<SocketAddr>) -> Result<Vec<String>, NetError> {
    let builder = match server {
        None => TokioResolver::builder_tokio()?,
        Some(server) => {
            let mut config = NameServerConfig::udp_and_tcp(server.ip());
            config
                .connections
                .iter_mut()
                .for_each(|connection| connection.port = server.port());
            TokioResolver::builder_with_config(
                ResolverConfig::from_name_servers(vec![config]),
                TokioRuntimeProvider::default(),
            )
        }
    };
    // The final dot keeps the system's search domains from being tried.
    let found = builder.build()?.txt_lookup(format!("{name}.")).await?;
    let text = |data: &RData| match data {
        RData::TXT(parts) => Some(String::from_utf8_lossy(&parts.txt_data.concat()).into_owned()),
        _ => None,
    };
    Ok(found
        .answers()
        .iter()
        .filter_map(|record| text(&record.data))
        .collect())
}
