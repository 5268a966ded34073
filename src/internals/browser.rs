pub use crate::reader::browser::{Browser, Failure, Job, Kind, Loaded, Source, find_chromium};
pub use crate::settings::browser::Browser as BrowserSettings;
