//! The parsers, included by path so that fuzzing builds neither the browser, the databases nor the model.

#[path = "../../src/base"]
pub mod base {
    pub mod error;
    pub mod ids;
    pub mod outcome;
    pub mod profile;
    pub mod settings {
        pub mod serp;
    }
    pub mod site;
    pub mod text;
    pub mod time;
}

#[path = "../../src/protocols"]
pub mod formats {
    pub mod challenge;
    pub mod encoding;
    pub mod extract;
    pub mod imports;
    pub mod robots;
    pub mod signals;
    pub mod sitemap;
    pub mod tdmrep;
}

/// The address from which every input came.
pub fn page() -> url::Url {
    "https://example.com/guides/kettles?lang=en".parse().unwrap()
}

/// The names to which the bot answers.
pub fn tokens() -> [String; 2] {
    ["Bot-User".into(), "Bot".into()]
}

pub fn is_web(url: &url::Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.has_host()
}
