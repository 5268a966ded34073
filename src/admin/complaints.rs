//! What a site's owner can ask for: the record of requests, a block, and the deletion of their
//! text.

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
use crate::reader::Engine;
use crate::site::Host;
pub use crate::store::records::Record;
use crate::time::Time;

/// Records are read in parts, so that a long log holds neither memory nor a snapshot of the
/// database.
const RECORDS_AT_ONCE: usize = 2000;

/// Every request to a domain and its subdomains from `since` and before `until`, oldest first.
pub fn log(
    engine: &Engine,
    domain: &Host,
    since: Time,
    until: Time,
) -> impl Stream<Item = Result<Vec<Record>>> {
    stream::try_unfold(Some((since, String::new())), move |from| async move {
        let Some((time, site)) = from else {
            return Ok(None);
        };
        let records = engine
            .store()
            .requests(domain, (time, &site), until, RECORDS_AT_ONCE)
            .await?;
        let next = records
            .get(RECORDS_AT_ONCE - 1)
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
pub async fn purge(engine: &Engine, domain: &Host) -> Result<Purged> {
    let store = engine.store();
    let purged = Purged {
        cached_pages: store.purge_cache(domain).await?,
        reports: store.purge_domain_from_all_analyses(domain).await?,
        knowledge_pages: store.take_down_domain(domain.folded()).await?,
    };
    retention::erase(store).await?;
    Ok(purged)
}

/// Stops all reading of a domain and its subdomains, and says whether the block is new.
pub async fn block(engine: &Engine, domain: &Host) -> Result<bool> {
    engine.store().add_block(domain).await
}

/// Each blocked domain, and since when.
pub async fn blocks(engine: &Engine) -> Result<Vec<(String, Time)>> {
    engine.store().blocks().await
}

/// Lifts a domain's own block, which must exist. Gives the wider block that still covers the
/// domain, if any.
pub async fn unblock(engine: &Engine, domain: &Host) -> Result<Option<String>> {
    let was_blocked = engine.store().remove_block(domain).await?;
    let wider = engine.store().block_covering(domain).await?;
    if was_blocked {
        return Ok(wider);
    }
    Err(Error::NotFound(match wider {
        Some(wider) => {
            format!("{domain} has no block of its own; it is covered by the block on {wider}")
        }
        None => format!("{domain} is not blocked; `wellread block list` shows what is"),
    }))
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
    let token = engine.store().proof_token(domain, &new_id()).await?;
    let value = format!("wellread-verification={token}");
    // Some DNS panels keep the quotes that were pasted into them.
    let is_proof = |text: &String| text.trim_matches(['"', ' ']) == value;
    let (verified, problem) = match txt_records(&name, engine.settings().service.resolver).await {
        Ok(texts) => (texts.iter().any(is_proof), None),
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

async fn txt_records(name: &str, server: Option<SocketAddr>) -> Result<Vec<String>, NetError> {
    let builder = match server {
        None => TokioResolver::builder_tokio()?,
        Some(server) => {
            let mut config = NameServerConfig::udp_and_tcp(server.ip());
            for connection in &mut config.connections {
                connection.port = server.port();
            }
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
