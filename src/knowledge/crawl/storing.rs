//! Decides whether a page that was read is kept, and in whose place.

use url::Url;

use super::MIN_CHARACTERS;
use super::filter::Filter;
use super::skip::Skip;
use crate::consent::KeptText;
use crate::error::Result;
use crate::knowledge::index::chunks::chunks;
use crate::knowledge::index::keywords;
use crate::knowledge::{Assistant, Knowledge, address, page_limit};
use crate::providers::embeddings::EstimatedWindow;
use crate::reader::Page;
use crate::store::Tx;
use crate::store::knowledge::pages::{NewPage, PageRow};

/// Until a page is embedded it is cut for this window, so that keywords find it without any model.
const FIRST_CUT: EstimatedWindow = EstimatedWindow(256);
const PAGE_TYPES: [&str; 4] = [
    "text/html",
    "application/xhtml+xml",
    "text/plain",
    "text/markdown",
];

/// What became of an address.
#[derive(Clone, PartialEq)]
pub enum Fate {
    Added,
    Updated,
    Unchanged,
    /// With a sentence about this address, which may be empty.
    Skipped(Skip, String),
}

impl Fate {
    /// Its name in the database.
    pub fn code(&self) -> String {
        match self {
            Self::Added => "added".into(),
            Self::Updated => "updated".into(),
            Self::Unchanged => "unchanged".into(),
            Self::Skipped(skip, _) => skip.code(),
        }
    }

    pub fn reason(&self) -> &str {
        if let Self::Skipped(_, reason) = self {
            reason
        } else {
            ""
        }
    }
}

/// The page as it would be stored, or why it is not. `url` is its address after redirects.
pub fn candidate(page: &Page, url: Url, filter: &Filter) -> Result<NewPage, Fate> {
    let skipped = |skip, reason: &str| Fate::Skipped(skip, reason.into());
    if let Some(cause) = &page.cause {
        return Err(skipped(Skip::of(cause), &cause.to_string()));
    }
    let permitted = page
        .content()
        .and_then(|sealed| sealed.for_knowledge())
        .ok_or(skipped(Skip::Reserved, ""))?;
    if let Some(skip) = filter.unwanted(&url) {
        return Err(skipped(skip, &format!("It leads to {url}")));
    }
    if page
        .media_type
        .as_deref()
        .is_some_and(|named| !named.is_empty() && !PAGE_TYPES.contains(&named))
    {
        return Err(skipped(Skip::File, ""));
    }
    let text = KeptText::of(&permitted);
    if text.text().chars().count() < MIN_CHARACTERS {
        return Err(skipped(Skip::Short, ""));
    }
    // A common fault of templates is to name the home page as every page's canonical address.
    let is_home =
        |other: &Url| other.path() == "/" || address::key(other) == address::key(&filter.start);
    let canonical = page
        .canonical
        .as_ref()
        .filter(|canonical| !is_home(canonical))
        .unwrap_or(&url);
    Ok(NewPage {
        address: address::key(&url),
        canonical: address::key(canonical),
        digest: text.digest(),
        keywords: keywords::index(&text, &chunks(&text, &FIRST_CUT)),
        text,
        url,
    })
}

impl Knowledge {
    /// Stores a page once, however many addresses it has. `asked` is the key of the address that
    /// led to it, and `since` the start of the crawl. The caller has locked the assistant.
    pub(super) async fn store_page(
        &self,
        tx: &mut Tx,
        assistant: &Assistant,
        page: &NewPage,
        asked: &str,
        since: i64,
    ) -> Result<Fate> {
        let kindred = self.store.kindred_pages(tx, assistant, page, asked).await?;
        let at = |key: &str| kindred.iter().find(|row| row.address == key);
        let is_alike =
            |row: &&PageRow| row.digest == page.digest || row.canonical == page.canonical;
        let twin = kindred
            .iter()
            .filter(|row| row.address != page.address)
            .find(is_alike);
        let is_fresh = |row: &PageRow| row.read_at >= since;
        let duplicate =
            |of: &PageRow| Fate::Skipped(Skip::Duplicate, format!("Kept as {}", of.url));

        // A twin gives way to its canonical address, and to the address under which the site now
        // shows it.
        let gives_way = |twin: &PageRow| {
            page.address == page.canonical && (!is_fresh(twin) || twin.address != twin.canonical)
        };
        let old = match (at(&page.address), twin) {
            (Some(own), _) if is_fresh(own) => return Ok(duplicate(own)),
            // A page that has vanished often shows the home page instead, and its text stays.
            (Some(own), Some(twin)) if is_fresh(twin) && own.digest != page.digest => {
                return Ok(duplicate(twin));
            }
            (Some(own), _) => Some(own),
            (None, Some(twin)) if gives_way(twin) => Some(twin),
            (None, Some(twin)) => return Ok(duplicate(twin)),
            (None, None) => at(asked),
        };
        let fate = match old {
            Some(old) if old.digest == page.digest && old.title == **page.text.title() => {
                self.store
                    .touch_knowledge_page(tx, assistant, page, old)
                    .await?;
                Fate::Unchanged
            }
            None if self.is_full(tx, assistant).await? => {
                Fate::Skipped(Skip::PlanLimit, String::new())
            }
            _ => {
                let is_stored = self
                    .store
                    .put_knowledge_page(tx, assistant, page, old)
                    .await?;
                if !is_stored {
                    return Ok(Fate::Skipped(
                        Skip::Barred,
                        "The site's owner has blocked it.".into(),
                    ));
                }
                if old.is_some() {
                    Fate::Updated
                } else {
                    Fate::Added
                }
            }
        };
        let has_been_counted = old.is_some_and(is_fresh);
        Ok(if has_been_counted {
            Fate::Skipped(Skip::Duplicate, "Kept once, under this address.".into())
        } else {
            fate
        })
    }

    pub(super) async fn is_full(&self, tx: &mut Tx, assistant: &Assistant) -> Result<bool> {
        Ok(self.store.count_knowledge_pages(tx, assistant).await? >= page_limit(assistant))
    }
}
