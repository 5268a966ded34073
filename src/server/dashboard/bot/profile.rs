//! One profile's section of the bot's page, written from its fields.

use maud::{Markup, html};

use super::{mail, words};
use crate::knowledge::PLAN_PAGES;
use crate::knowledge::crawl::{MAX_DEPTH, MAX_LISTED, MAX_SITEMAPS, MIN_CHARACTERS};
use crate::profile::{Needs, Profile, ROBOTS_FRESH_FOR, TdmRule};
use crate::server::dashboard::widgets::number;
use crate::settings::Settings;
use crate::settings::identity::{Bot, DIRECTORY_PATH};

/// Completes a sentence that starts with the bot's name.
pub fn purpose(bot: &Bot) -> &'static str {
    match bot.profile.needs {
        Needs::Numbers => {
            "reads the pages that rank for a keyword, to report on what they have in common."
        }
        Needs::Model => "fetches a page at the moment when a customer's AI agent asks for it.",
        Needs::Knowledge => {
            "reads a site that a customer has entered, so that their assistant can answer from it."
        }
    }
}

pub fn section(settings: &Settings, bot: &Bot) -> Markup {
    let Bot {
        profile, identity, ..
    } = bot;
    let directory = format!("{}{DIRECTORY_PATH}", identity.origin());
    html! {
        section.card.stack id=(profile.name) {
            h2 { (identity.name) }
            p { "It " (purpose(bot)) }
            dl.facts {
                dt { "User agent" }
                dd { code { (bot.user_agent) } }
                dt { "Public keys" }
                dd { a href=(directory) { (directory) } }
                dt { "robots.txt" }
                dd {
                    "The group for "
                    @for token in &bot.tokens { code { (token) } ", or else " } code { "*" } ". "
                    @if profile.follows_links {
                        "The file is read again at the start of each crawl."
                    } @else {
                        "While it can be read, the file is asked for at most once in "
                        (words(ROBOTS_FRESH_FOR)) "."
                    }
                }
                dt { "Pace" }
                dd {
                    "At least " (words(profile.pause))
                    " from the end of its answer to our next request."
                }
                dt { "If you are busy" }
                dd {
                    @if profile.retries == 0 { "After a 429 or 503 it does not try again." }
                    @else {
                        "After a 429 or 503 it waits as asked, and tries at most " (profile.retries)
                        " more times."
                    }
                    @if profile.returns_refusals {
                        " If you refuse, the customer gets your status and a shortened copy of "
                        "your answer, unless you reserve it."
                    }
                }
                dt { "What it asks for" }
                dd { (reach(profile)) }
                dt { "Scripts" }
                dd { (scripts(settings, profile)) }
                dt { "Use by AI" }
                dd { (ai_use(profile)) }
                dt { "What is kept" }
                dd { (keeping(profile)) }
                @if identity.contact != settings.identity.contact {
                    dt { "Contact" } dd { (mail(&identity.contact)) }
                }
            }
        }
    }
}

fn reach(profile: &Profile) -> Markup {
    let plans: Vec<String> = PLAN_PAGES.iter().map(|(_, pages)| number(*pages)).collect();
    html! {
        @if profile.follows_links {
            "Your sitemaps, one at a time: about " (MAX_SITEMAPS)
            " at most, and no further one after " (number(MAX_LISTED))
            " addresses. If they list nothing, it follows links " (MAX_DEPTH)
            " levels deep. It stays on your host, with or without www, and leaves out carts, "
            "accounts, searches, feeds, tags, categories, administration, files and, unless asked, "
            "products. An assistant holds at most " (plans.join(" or "))
            " pages, by plan. A crawl that is interrupted goes on where it stopped. We do not "
            "check that the customer owns the site. "
        } @else { "Single pages that a search or the customer has named. It follows no links. " }
        @if profile.daily_quota { "Customers have a daily page limit. " }
        "It gives up after " (profile.max_redirects) " redirects, " (words(profile.timeout)) " or "
        (profile.max_bytes >> 20) " MB."
    }
}

fn scripts(settings: &Settings, profile: &Profile) -> Markup {
    html! {
        @if profile.renders && settings.browser.enabled {
            "A page that has no text without its scripts is opened once in an automated browser, "
            "with no cookies. Up to "
            (settings.browser.max_requests.get())
            " of its scripts and data files are then downloaded, each signed, paced and subject to "
            "robots.txt like a page."
        } @else { "It runs none." }
    }
}

fn ai_use(profile: &Profile) -> Markup {
    let input = html! { code { "ai-input=no" } };
    let train = html! { code { "ai-train=no" } };
    let noai = html! { code { "noai" } };
    let reserved = html! { code { "tdm-reservation: 1" } };
    html! {
        @match profile.needs {
            Needs::Numbers => {
                "The text may go to a language model, to write a brief for the customer who asked. "
                "With " (input) " or " (reserved)
                " the page is only counted: none of its words reach a model or the report. It "
                "never enters a knowledge base. "
            }
            Needs::Model => {
                "The text goes to the customer's agent. With " (input)
                " in robots.txt the page is not fetched; with that or "
                (reserved) " in your answer, it is withheld. With " (train) " or " (noai)
                " it is passed on, marked as not to be stored. "
            }
            Needs::Knowledge => {
                "The text is cut into passages, which a model turns into vectors for search and "
                "answers from. With " (input) ", "
                (train) ", " (noai) " or " (reserved)
                " the page is not kept, and where robots.txt says so it is not fetched. "
            }
        }
        @match profile.tdm {
            TdmRule::EitherReserves => "Either the reservation's header or its meta tag is enough.",
            TdmRule::MetaOverridesHeader =>
                "Where the reservation's header and meta tag differ, the meta tag decides.",
        }
    }
}

fn keeping(profile: &Profile) -> Markup {
    html! {
        @if let Some(caching) = profile.caching {
            "A page is reused for " (words(caching.fresh_for))
            "; after that it first asks whether the page has changed. The text is deleted within "
            (words(caching.promised)) " of its download."
        } @else {
            "The title, main text, address and date of pages with at least " (MIN_CHARACTERS)
            " characters, for that one customer, until they delete them or you ask us to. A later "
            "crawl deletes a page that has since been opted out of AI use."
        }
    }
}
