//! A draft's score. `rubric` finds what a text has, `points` says what that is worth, `stuffing`
//! finds what earns nothing, and `scorer` puts them together for a finished report.

mod draft;
mod fixes;
mod front_matter;
mod markdown;
mod peers;
mod points;
mod rubric;
mod scorer;
mod stuffing;

pub use fixes::fix_action;
pub use peers::Findings;
pub use scorer::Scorer;
