//! `/bot`: the page that every request's user agent points to. Its figures are the ones that the
//! engine enforces.

mod profile;

use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::response::IntoResponse;
use axum::routing::get;
use http::header;
use maud::{Markup, html};

use super::layout;
use crate::profile::{
    ANALYSIS, FIRST_BACKOFF, LONGEST_BACKOFF, PROFILES, RECORD_LIFE, ROBOTS_FRESH_FOR,
    ROBOTS_LAST_GOOD, ROBOTS_RETRY_WITH_COPY, ROBOTS_RETRY_WITHOUT_COPY,
};
use crate::server::shared::App;
use crate::settings::Settings;
use crate::settings::identity::Bot;

pub fn routes() -> Router<App> {
    Router::new().route("/bot", get(show))
}

async fn show(State(app): State<App>) -> impl IntoResponse {
    let settings = app.engine.settings();
    let bots = PROFILES.map(|profile| app.engine.bot(profile));
    let name = &settings.identity.name;
    let body = html! {
        main.prose {
            header.stack {
                p.eyebrow { "For site owners" }
                h1 { (name) }
                p {
                    (name)
                    " reads public web pages when one of our customers asks for them. It has no "
                    "schedule, builds no index of the web, and we train no AI model on what it "
                    "reads. It comes under a different name for each kind of work, so that you can "
                    "treat them differently."
                }
                ul {
                    @for bot in bots {
                        li {
                            a href={ "#" (bot.profile.name) } { (bot.identity.name) } " "
                            (profile::purpose(bot))
                        }
                    }
                }
            }
            (control(settings, &bots))
            (conduct(settings))
            (robots(settings))
            @for bot in bots { (profile::section(settings, bot)) }
            (recognition(settings))
            (limits())
            (contact(settings))
        }
    };
    let head = html! {
        meta name="description"
            content={ "What " (name) " does on your site, and how to slow or stop it." };
    };
    (
        [(header::CACHE_CONTROL, "public, max-age=300")],
        layout::document(&format!("{name}: for site owners"), head, body),
    )
}

fn control(settings: &Settings, bots: &[&Bot]) -> Markup {
    // The shared token covers every profile, unless the first has been given a name of its own.
    let token = &settings.identity.name;
    let whole = settings.bot(&ANALYSIS).identity.name;
    let last = &bots[bots.len() - 1].identity.name;
    html! {
        section.stack #control {
            h2 { "Stop it or slow it down" }
            p { "To keep it off the whole site, under all its names, put this in your robots.txt:" }
            pre { "User-agent: " (token) "\nDisallow: /" }
            p { "To ask for more seconds between requests, and close only a part:" }
            pre { "User-agent: " (token) "\nCrawl-delay: 10\nDisallow: /private/" }
            p {
                "To treat one of its names differently, give that name a group of its own. This "
                "shuts out " (last) " and leaves " (whole) " in:"
            }
            pre { "User-agent: " (last) "\nDisallow: /" }
            p {
                "Write the name without its version. A change takes effect within "
                (words(ROBOTS_FRESH_FOR)) ". If you would rather not rely on robots.txt, "
                a href="#contact" { "write to us" }
                " and we will block your domain with all its subdomains."
            }
        }
    }
}

fn conduct(settings: &Settings) -> Markup {
    let ports: Vec<String> = settings.network.ports.iter().map(u16::to_string).collect();
    html! {
        section.stack #conduct {
            h2 { "What it always does" }
            ul {
                li {
                    "It sends one request at a time to a site, and pauses after each answer. All "
                    "subdomains of a registered domain count as one site, across all our "
                    "customers, names and machines."
                }
                li {
                    "It leaves a host alone for as long as its Crawl-delay or Retry-After asks, "
                    "and never shortens either. Retry-After binds all its names together; each "
                    "name counts a Crawl-delay from its own last request. After a 429 or 503 that "
                    "names no wait, it stays away for " (words(FIRST_BACKOFF))
                    ", doubling each time up to " (words(LONGEST_BACKOFF)) "."
                }
                li {
                    "It signs every request, and puts each on record. A redirect is a new request, "
                    "which is checked and paced again."
                }
                li {
                    "It sends only GET requests, without cookies, and only to public addresses on "
                    "these ports: " (ports.join(", ")) "."
                }
            }
            h2 { "What it never does" }
            ul {
                li { "Sign in, fill in a form or click." }
                li {
                    "Solve or get around a challenge, a CAPTCHA or a block. A refusal is noted and "
                    "left at that."
                }
                li {
                    "Pass itself off as a browser or another bot, or try again from another "
                    "address or through a proxy."
                }
                li { "Download images, video, fonts or style sheets." }
                li { "Read social networks." }
                li { "Pay for content by itself." }
            }
        }
    }
}

fn robots(settings: &Settings) -> Markup {
    html! {
        section.stack #robots {
            h2 { "How it reads robots.txt" }
            ul {
                li {
                    "It follows RFC 9309, with " code { "*" } ", " code { "$" }
                    " and query strings, for every page, script, sitemap and redirect. Each "
                    "scheme, host and port has its own file."
                }
                li {
                    "A file that redirects to another host's robots.txt is due again when that one "
                    "is, which can be sooner."
                }
                li {
                    "If there is no such file, or it answers with a 4xx other than 429, there are "
                    "no rules."
                }
                li {
                    "If it answers 429 or 5xx, or not at all, the last good copy stands in for up "
                    "to " (words(ROBOTS_LAST_GOOD))
                    ", and the file is asked for at most every " (words(ROBOTS_RETRY_WITH_COPY))
                    ". With no copy, nothing is read, and it is asked for at most every "
                    (words(ROBOTS_RETRY_WITHOUT_COPY)) "."
                }
                li {
                    "AI-use preferences are taken from " code { "Content-Signal" } " and "
                    code { "Content-Usage" }
                    ", in robots.txt or as headers, where the most specific path wins; from "
                    code { "tdm-reservation" } "; and from " code { "noai" }
                    " in a robots meta tag or X-Robots-Tag."
                }
                @if settings.network.tdmrep {
                    li {
                        "It also reads " code { "/.well-known/tdmrep.json" }
                        ", as often as robots.txt."
                    }
                }
                li {
                    "Exactly " code { "/robots.txt" }
                    " may always be read, unless your domain is blocked."
                }
            }
        }
    }
}

fn recognition(settings: &Settings) -> Markup {
    let egress = &settings.identity.egress;
    html! {
        section.stack #recognition {
            h2 { "Tell it from an impostor" }
            p {
                "Anyone can copy a user agent, but not a signature. Each request carries an HTTP "
                "Message Signature (RFC 9421, Web Bot Auth), which you can check against the key "
                "directory named above."
            }
            @if !egress.is_empty() {
                p {
                    "It connects only from "
                    @for (index, range) in egress.iter().enumerate() {
                        @if index > 0 { ", " } code { (range.trunc()) }
                    }
                    ". The same list is in " a href="/bot/ips.json" { "ips.json" } "."
                }
            }
        }
    }
}

fn limits() -> Markup {
    html! {
        section.stack #limits {
            h2 { "Where a promise can fall short" }
            ul {
                li {
                    "One pause can be cut short if one of our processes is frozen just before it "
                    "sends a request, if our database's clock jumps forward, or if the database "
                    "loses its last write in a failover or a power cut."
                }
                li {
                    "A Retry-After can be missed if the process that received it dies, freezes or "
                    "loses its database in the instant before it is stored."
                }
                li {
                    "If one of our processes dies while reading a page, that page may be requested "
                    "a second time, after the usual pause."
                }
                li {
                    "Text is deleted from our database on time. Fragments can stay in its unused "
                    "space or on its disks until they are overwritten, and backups and our "
                    "providers' copies are deleted separately. A report that a customer has "
                    "downloaded is out of our reach."
                }
            }
        }
    }
}

fn contact(settings: &Settings) -> Markup {
    html! {
        section.stack #contact {
            h2 { "Write to us" }
            p {
                "Write to " (mail(&settings.identity.contact))
                " with your domain, the time of the requests with its time zone, and a few lines "
                "of your log if you have them. We keep the address, time and result of every "
                "request for " (words(RECORD_LIFE))
                ", so we can tell you what happened; then that record is deleted."
            }
            p {
                "We can also block your domain and delete the text that we hold from it. We may "
                "ask you to show that the domain is yours, by adding a DNS record that we give you."
            }
        }
    }
}

fn mail(contact: &str) -> Markup {
    html! {
        @if contact.contains('@') { a href={ "mailto:" (contact) } { (contact) } }
        @else { (contact) }
    }
}

/// A span of time, in the largest unit that divides it. One day is written in hours, as people say
/// it of a deadline.
fn words(span: Duration) -> String {
    const UNITS: [(u128, &str); 5] = [
        (86_400_000, "day"),
        (3_600_000, "hour"),
        (60_000, "minute"),
        (1000, "second"),
        (1, "millisecond"),
    ];
    let millis = span.as_millis();
    let fits = |(size, name): &(u128, &str)| {
        millis.is_multiple_of(*size) && (*name != "day" || millis > *size)
    };
    let (size, name) = UNITS.into_iter().find(fits).unwrap_or(UNITS[4]);
    format!(
        "{} {name}{}",
        millis / size,
        if millis == size { "" } else { "s" }
    )
}
