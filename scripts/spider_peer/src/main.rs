//! The `spider` crate as a peer in the speed benchmark: `spider-peer fetch --urls FILE`, which
//! prints a JSON line for each page as `wellread fetch` does.
//!
//! It is as polite as the crate allows: robots.txt, one request at a time, a delay of 2 s, no
//! retries and no browser's headers. The crate extracts no main text, so each page's HTML stands in
//! for that.

use std::collections::BTreeMap;

use spider::tokio::{self, task::JoinSet};
use spider::url::Url;
use spider::website::Website;

async fn read_site(addresses: Vec<String>) {
    let mut site = Website::new(&addresses[0]);
    site.with_respect_robots_txt(true)
        .with_delay(2000)
        .with_concurrency_limit(Some(1))
        .with_retry(0)
        .with_modify_headers(false)
        .with_user_agent(Some("PeerBot/1.0"))
        // Keeps it from following the links that it finds.
        .with_whitelist_url(Some(
            addresses
                .iter()
                .map(|address| address.as_str().into())
                .collect::<Vec<_>>(),
        ))
        // Without this, a crawl forgets the list before it starts.
        .persist_links()
        .set_extra_links(
            addresses
                .iter()
                .map(|address| address.as_str().into())
                .collect(),
        );
    let mut pages = site.subscribe(addresses.len() * 2);
    let print = async {
        while let Ok(page) = pages.recv().await {
            println!(
                "{}",
                serde_json::json!({"url": page.get_url(), "text": page.get_html()})
            );
        }
    };
    let crawl = async {
        site.crawl().await;
        site.unsubscribe();
    };
    tokio::join!(print, crawl);
}

#[tokio::main]
async fn main() {
    let file = std::env::args()
        .skip_while(|argument| argument != "--urls")
        .nth(1)
        .expect("--urls FILE");
    let mut sites = BTreeMap::<String, Vec<String>>::new();
    for address in std::fs::read_to_string(file)
        .expect("a file of addresses")
        .lines()
    {
        let origin = Url::parse(address)
            .expect("an address")
            .origin()
            .ascii_serialization();
        sites.entry(origin).or_default().push(address.into());
    }
    sites
        .into_values()
        .map(read_site)
        .collect::<JoinSet<()>>()
        .join_all()
        .await;
}
