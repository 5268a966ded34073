//! The browser alone, for its benchmark.

pub use crate::reader::browser::{
    Browser, FileKind, FileLoader, LoadedFile, RenderError, RenderJob,
};
pub use crate::settings::browser::Browser as BrowserSettings;
