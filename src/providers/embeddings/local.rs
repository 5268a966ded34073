//! A sentence-transformers model of the BERT family, run on the CPU.

use std::error::Error as Problem;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use ndarray::Axis;
use serde_json::Value;
use tokenizers::{Tokenizer, TruncationParams};

use super::bert::{Bert, Config};
use super::{Window, hugging_face};
use crate::error::{Error, Result};
use crate::ids::digest;

const CONFIG: &str = "config.json";
const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
const POOLING: &str = "1_Pooling/config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
/// The marks that open and close each text.
const SPECIAL_TOKENS: usize = 2;

type Attempt<T> = Result<T, Box<dyn Problem + Send + Sync>>;

pub struct Local {
    pub model: String,
    bert: Bert,
    tokenizer: Tokenizer,
    window: usize,
    /// Whether a text's vector is its first token's, instead of the mean of all.
    pools_first_token: bool,
}

pub fn awaits_download(model: &str) -> bool {
    hugging_face::folder_of(model).is_ok_and(|folder| !folder.join(WEIGHTS).exists())
}

impl Local {
    pub async fn from_hub(name: &str) -> Result<Self> {
        Self::from_folder(
            &hugging_face::fetch(
                name,
                &[CONFIG, SENTENCE_CONFIG, POOLING, TOKENIZER, WEIGHTS],
            )
            .await?,
        )
        .await
    }

    pub async fn from_folder(folder: &Path) -> Result<Self> {
        let path = folder.to_owned();
        blocking(move || Self::load(&path)).await?.map_err(|problem| {
            Error::provider(format!(
                "cannot load the embedding model in {}: {problem}; the folder must hold a BERT model's {CONFIG}, \
                 {TOKENIZER} and {WEIGHTS}",
                folder.display()
            ))
        })
    }

    fn load(folder: &Path) -> Attempt<Self> {
        let read =
            |file: &str| fs::read(folder.join(file)).map_err(|error| format!("{file}: {error}"));
        let optional =
            |file| read(file).map_or(Ok(Value::Null), |json| serde_json::from_slice(&json));
        let config: Config = serde_json::from_slice(&read(CONFIG)?)?;
        let positions = config.max_position_embeddings;
        let trained = optional(SENTENCE_CONFIG)?["max_seq_length"].as_u64();
        let window = trained
            .map_or(positions, |tokens| positions.min(tokens as usize))
            .max(SPECIAL_TOKENS + 1);
        let pools_first_token = optional(POOLING)?["pooling_mode_cls_token"] == true;

        let mut tokenizer = Tokenizer::from_bytes(read(TOKENIZER)?)?;
        tokenizer.with_padding(None);
        tokenizer.with_truncation(Some(TruncationParams {
            max_length: window,
            ..Default::default()
        }))?;

        let weights = read(WEIGHTS)?;
        let model = fingerprint(&weights);
        let bert = Bert::load(&weights, &config)?;
        Ok(Self {
            model,
            bert,
            tokenizer,
            window,
            pools_first_token,
        })
    }

    /// One text at a time, which wastes nothing on padding and lets the caller stop at any point.
    pub async fn embed(self: &Arc<Self>, texts: Vec<String>) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for text in texts {
            let model = self.clone();
            let vector = blocking(move || model.vector(&text)).await?;
            vectors.push(vector.map_err(|problem| {
                Error::provider(format!("the embedding model failed: {problem}"))
            })?);
        }
        Ok(vectors)
    }

    fn vector(&self, text: &str) -> Attempt<Vec<f32>> {
        let tokens = self
            .bert
            .encode(self.tokenizer.encode_fast(text, true)?.get_ids())?;
        let pooled = if self.pools_first_token {
            tokens.outer_iter().next().map(|first| first.to_owned())
        } else {
            tokens.mean_axis(Axis(0))
        };
        Ok(pooled.ok_or("the text has no tokens")?.to_vec())
    }
}

impl Window for Local {
    fn size(&self) -> usize {
        self.window - SPECIAL_TOKENS
    }

    fn count(&self, text: &str) -> usize {
        // The tokenizer cuts at the whole window, which is more than `size`, so a text that is too long still shows.
        self.tokenizer
            .encode_fast(text, false)
            .map_or(self.window, |tokens| tokens.len())
    }
}

/// Names a model by a sample of its weights, so that a copy in another folder is the same model and a retrained one
/// in the same folder is not.
fn fingerprint(weights: &[u8]) -> String {
    let sample: Vec<u8> = weights
        .iter()
        .step_by((weights.len() >> 16) | 1)
        .copied()
        .collect();
    format!("local {}", digest(&sample))
}

/// Runs work that would hold up other tasks.
async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .map_err(Error::internal)
}
