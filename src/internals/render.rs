pub use crate::base::settings::browser::Browser as BrowserSettings;
pub use crate::network::render::{Browser, Failure, Job, Kind, Loaded, Source, find_chromium};
