//! The keyword report: a pure function of the ranking and its pages, with no clock, network or model.

mod assessment;
mod input;
mod intent;
mod model;
mod page_type;
mod pending;

pub use assessment::*;
pub use input::*;
pub use intent::*;
pub use model::*;
pub use page_type::*;
pub use pending::*;
