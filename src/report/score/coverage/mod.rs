//! How far a text's statements cover each point, name, section and question.
//!
//! Each goal keeps the best that any statement gives it, so one more paragraph can only add.

mod names;
mod points;
mod reading;
mod subjects;

pub use names::names_covered;
pub use points::{PointGoal, points_covered};
pub use reading::Reading;
pub use subjects::{Subject, subjects_covered};
