//! `web_fetch`, `web_search` and the other tools, as agents reach them.

pub mod client;
mod consent;
mod fetch;
mod http;
mod protocol;
pub mod rivals;
mod search;
mod tools;

use serde_json::{Value, json};

use crate::support::{Bot, Reply, Web};

/// A bot whose search provider gives these addresses, each with a title and a snippet that hold its
/// place from 1.
fn searching(web: &Web, urls: &[&str]) -> Bot {
    let hit = |(url, rank)| json!({ "link": url, "title": format!("title-{rank}"), "snippet": format!("snippet-{rank}") });
    let organic: Vec<Value> = urls.iter().zip(1..).map(hit).collect();
    let reply = json!({ "searchParameters": { "q": "bees" }, "organic": organic });
    web.route(
        "*/search",
        Reply::new("application/json", reply.to_string()),
    );
    let bot = Bot::new(web);
    bot.configure(&format!(
        "[serp]\nprovider = 'serper'\napi_key = 'serp-secret'\nendpoint = 'http://{}'",
        web.address
    ));
    bot
}
