//! The score's ring, which the HTML report and the editor both draw.

use maud::{Markup, html};

use super::view::Tone;

/// The least score that is good, and that is fair, in percent of the target.
const GOOD_FROM: u32 = 90;
const FAIR_FROM: u32 = 60;
/// Stands in for the target where there is none.
const FULL_SCORE: u32 = 100;

/// The ring's colour.
pub fn tone(score: u32, target: Option<u32>) -> Tone {
    match 100 * score / target.unwrap_or(FULL_SCORE).max(1) {
        GOOD_FROM.. => Tone::Good,
        FAIR_FROM.. => Tone::Fair,
        _ => Tone::Poor,
    }
}

/// A ring filled to the score, with a tick at the target, for an SVG that is 120 units square.
pub fn shapes(score: u32, target: Option<u32>) -> Markup {
    html! {
        g transform="rotate(-90 60 60)" {
            circle.r-track cx="60" cy="60" r="50" {}
            circle cx="60" cy="60" r="50" pathLength="100" stroke-dasharray={ (score) " 100" } {}
            @if let Some(target) = target {
                line x1="102" y1="60" x2="118" y2="60"
                    transform={ "rotate(" (target * 360 / FULL_SCORE) " 60 60)" } {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Tone, tone};

    #[test]
    fn the_colour_follows_the_share_of_the_target() {
        assert!(matches!(tone(45, Some(50)), Tone::Good));
        assert!(matches!(tone(44, Some(50)), Tone::Fair));
        assert!(matches!(tone(30, Some(50)), Tone::Fair));
        assert!(matches!(tone(29, Some(50)), Tone::Poor));
        assert!(matches!(tone(59, None), Tone::Poor));
    }
}
