//! How far a text's statements cover each point, name, section and question.
//!
//! Every statement is judged alone and each goal keeps its best, so one more statement can only add.

mod names;
mod points;
mod reading;
mod subjects;

pub use names::names_covered;
pub use points::{PointGoal, points_covered};
pub use reading::Reading;
pub use subjects::{Subject, subjects_covered};
