//! `[serp]`: where a keyword's ranking comes from.

use serde::Deserialize;
use url::Url;

use crate::ids::Secret;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Serp {
    pub provider: Option<Provider>,
    /// Replaces the provider's base address. SearXNG has none of its own.
    pub endpoint: Option<Url>,
    /// For DataForSEO, `login:password`.
    pub api_key: Option<Secret>,
    /// How long a ranking is used again, at most a day. 0 by default, since not every provider's terms allow it.
    pub cache_minutes: u32,
    /// Whether finished analyses are kept. Some providers' terms forbid storing their results.
    pub history: bool,
}

impl Default for Serp {
    fn default() -> Self {
        Self {
            provider: None,
            endpoint: None,
            api_key: None,
            cache_minutes: 0,
            history: true,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Provider {
    Serper,
    SerpApi,
    DataForSeo,
    Brave,
    Searxng,
}

impl Provider {
    const ALL: [Self; 5] = [
        Self::Serper,
        Self::SerpApi,
        Self::DataForSeo,
        Self::Brave,
        Self::Searxng,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Serper => "Serper",
            Self::SerpApi => "SerpApi",
            Self::DataForSeo => "DataForSEO",
            Self::Brave => "Brave",
            Self::Searxng => "SearXNG",
        }
    }

    /// Whose ranking the results are. Brave has its own index, and SearXNG blends several.
    pub fn engine(self) -> &'static str {
        match self {
            Self::Serper | Self::SerpApi | Self::DataForSeo => "Google",
            Self::Brave => "Brave Search",
            Self::Searxng => "SearXNG's blend of engines",
        }
    }
}

impl TryFrom<String> for Provider {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::ALL.into_iter().find(|provider| provider.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            format!("unknown provider {name:?}; the providers are serper, serpapi, dataforseo, brave and searxng")
        })
    }
}
