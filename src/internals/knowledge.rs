//! An assistant that a benchmark fills without a site or a model.

use url::Url;

use crate::consent::KeptText;
use crate::consent::{Content, Sealed};
use crate::error::{Error, Result};
use crate::extract::extract;
use crate::ids::CustomerId;
use crate::knowledge::index::chunks;
use crate::knowledge::index::keywords;
use crate::knowledge::index::vectors::{Probe, mark, record};
use crate::knowledge::{Assistant, Knowledge, Query};
use crate::profile::KNOWLEDGE;
use crate::protocols::signals::Signals;
use crate::providers::embeddings::EstimatedWindow;
use crate::reader::Engine;
use crate::settings::Settings;
use crate::store::knowledge::index::Vectors;
use crate::store::knowledge::pages::NewPage;

const MODEL: &str = "given";

fn page_text(html: &str) -> KeptText {
    let content = Content {
        document: extract(html, None, false).expect("a plain page").document,
        source: None,
    };
    let sealed = Sealed::new(
        content,
        Signals::default(),
        Signals::default(),
        KNOWLEDGE.tdm,
    );
    KeptText::of(&sealed.for_knowledge().expect("no signal bars it"))
}

/// An assistant whose pages and vectors are given.
pub struct Shelf {
    engine: Engine,
    knowledge: Knowledge,
    assistant: Assistant,
}

impl Shelf {
    /// Makes it in the database that the settings name.
    pub async fn open(settings: Settings) -> Result<Self> {
        let engine = Engine::open(settings).await?;
        let knowledge = Knowledge::new(engine.clone());
        engine
            .store()
            .add_assistant(&CustomerId::operator(), "shelf")
            .await?;
        let assistant = knowledge
            .assistant(&CustomerId::operator(), "shelf")
            .await?;
        Ok(Self {
            engine,
            knowledge,
            assistant,
        })
    }

    /// Stores a page with a vector for each chunk, and counts the chunks.
    pub async fn add(
        &self,
        url: Url,
        html: &str,
        window: usize,
        mut vector: impl FnMut() -> Vec<f32>,
    ) -> Result<usize> {
        let store = self.engine.store();
        let owner = &self.assistant;
        let text = page_text(html);
        let cut = chunks::chunks(&text, &EstimatedWindow(window));
        let records: Vec<Vec<u8>> = cut
            .iter()
            .map(|chunk| record(mark(&chunk.input(&text)), &vector()))
            .collect();
        let vectors = Vectors::of(
            MODEL,
            &records.iter().map(Vec::as_slice).collect::<Vec<_>>(),
        );
        let key = url.to_string();
        let keywords = keywords::index(&text, &cut);
        let page = NewPage {
            url,
            address: key.clone(),
            canonical: key.clone(),
            digest: text.digest(),
            text,
            keywords,
        };

        let mut tx = store.begin().await?;
        store
            .put_knowledge_page(&mut tx, owner, &page, None)
            .await?;
        let row = store
            .kindred_pages(&mut tx, owner, &page, &key)
            .await?
            .into_iter()
            .find(|row| row.address == key);
        let (row, vectors) = row
            .zip(vectors)
            .ok_or_else(|| Error::Input("the vectors differ in length".into()))?;
        store
            .put_vectors(&mut tx, owner, &row, &(page.keywords, vectors))
            .await?;
        tx.commit().await?;
        Ok(cut.len())
    }

    /// The addresses that a search finds, once its query has been embedded as `vector`.
    pub async fn search(&self, query: &str, vector: &[f32]) -> Result<Vec<String>> {
        let probe = Some(Probe::new(MODEL, vector));
        let found = self
            .knowledge
            .search_with(&self.assistant, &Query::new(query, None), probe)
            .await?;
        Ok(found.hits.into_iter().map(|hit| hit.url).collect())
    }
}
