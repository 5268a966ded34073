//! Pages and rankings made from HTML, for tests and benchmarks.

use url::Url;

use super::input::{Input, Ranked};
use crate::consent::{Content, Page, Sealed};
use crate::extract::extract;
use crate::outcome::Cause;
use crate::profile::TdmRule;
use crate::protocols::signals::Signals;

/// `html` as the reader would deliver it from `address`, under the signals of its own tags.
pub fn page(address: &str, html: &str) -> Page {
    let url = Url::parse(address).expect("a test gives a whole address");
    let found = extract(html, Some(&url), false).expect("a test's page is within the limits");
    let content = Content {
        document: found.document,
        source: None,
    };
    let own = Signals::from_metas(&found.metas, &[]);
    let content = Some(Sealed::new(
        content,
        own,
        Signals::default(),
        TdmRule::EitherReserves,
    ));
    Page {
        url: address.into(),
        final_url: Some(url),
        content,
        ..Page::default()
    }
}

/// A page whose site answered 403.
pub fn refused(address: &str) -> Page {
    Page {
        url: address.into(),
        cause: Some(Cause::Refusal { status: 403 }),
        ..Page::default()
    }
}

/// These pages in this order, with nothing else known of the search.
pub fn input(keyword: &str, pages: impl IntoIterator<Item = Page>) -> Input {
    let results = (1..)
        .zip(pages)
        .map(|(rank, page)| Ranked {
            rank,
            title: None,
            page,
        })
        .collect();
    Input {
        keyword: keyword.into(),
        results,
        ..Input::default()
    }
}
