//! Many addresses: hosts side by side, and each host's pages in the order given.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::{Stream, stream};
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_util::task::AbortOnDropHandle;

use super::parsers::cores;
use super::{Engine, Page, ReadRequest};
use crate::error::Result;
use crate::site::{Host, parse_address};

/// About as many as keep a core busy through their pauses. Further hosts start as these finish, which bounds a
/// batch's memory whatever its length.
const HOSTS_PER_CORE: usize = 375;

impl Engine {
    /// Reads every address, and yields each page with its position as it is finished. Dropping the stream ends the
    /// batch. An address that is given twice is read twice, the second time from the cache.
    pub fn read_all(
        &self,
        addresses: Vec<String>,
        ask: ReadRequest,
    ) -> impl Stream<Item = (usize, Result<Page>)> + Unpin + use<> {
        let (sender, mut receiver) = mpsc::channel(64);
        let (engine, ask) = (
            self.clone(),
            Arc::new(ReadRequest {
                read_id: None,
                ..ask
            }),
        );
        let driver = AbortOnDropHandle::new(tokio::spawn(async move {
            let (mut hosts, at_once) = (JoinSet::new(), HOSTS_PER_CORE * cores().max(2));
            for queue in by_host(addresses) {
                if hosts.len() == at_once {
                    hosts.join_next().await;
                }
                let (engine, ask, sender) = (engine.clone(), ask.clone(), sender.clone());
                hosts.spawn(async move {
                    for (position, address) in queue {
                        if sender
                            .send((position, engine.read(&address, &ask).await))
                            .await
                            .is_err()
                        {
                            break;
                        }
                    }
                });
            }
            hosts.join_all().await;
        }));
        stream::poll_fn(move |context| {
            let _driver = &driver;
            receiver.poll_recv(context)
        })
    }
}

fn by_host(addresses: Vec<String>) -> Vec<Vec<(usize, String)>> {
    let (mut places, mut queues) = (HashMap::new(), Vec::new());
    for (position, address) in addresses.into_iter().enumerate() {
        let host = parse_address(&address).ok().map(|url| Host::of(&url));
        let place = *places.entry(host).or_insert_with(|| {
            queues.push(Vec::new());
            queues.len() - 1
        });
        queues[place].push((position, address));
    }
    queues
}
