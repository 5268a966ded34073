//! What the fuzz targets share.

/// The address from which every input came.
pub fn page() -> url::Url {
    "https://example.com/guides/kettles?lang=en"
        .parse()
        .unwrap()
}

/// The names to which the bot answers.
pub fn tokens() -> [String; 2] {
    ["Bot-User".into(), "Bot".into()]
}

pub fn is_web(url: &url::Url) -> bool {
    matches!(url.scheme(), "http" | "https") && url.has_host()
}
