//! The report itself, pasted as a draft. It is full of the pages' headings and titles, which are on
//! the topic and too short to be found as copies. It shows by citing pages as "(#3)".

use crate::report::score::text::Text;

/// What a sentence without a citation counts against, where one with a citation counts 1.
const UNCITED: f32 = 0.04;
/// More citations than a writer's notes or a ranked list would leave close together.
pub const PRICE: f32 = 8.0;

/// For each sentence of the text, how much it is like a line of a report.
pub fn evidence(text: Text) -> Vec<f32> {
    let cites = |wording: &str| {
        let mut rests = wording.split("(#").skip(1);
        rests.any(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
    };
    let wordings = text.sentences().iter().map(|own| text.wording(own));
    wordings
        .map(|wording| if cites(wording) { 1.0 } else { -UNCITED })
        .collect()
}
