//! Values that every other layer speaks in.

pub mod error;
pub mod ids;
pub mod outcome;
pub mod profile;
pub mod settings;
pub mod site;
pub mod text;
pub mod time;
