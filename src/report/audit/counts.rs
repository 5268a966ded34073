//! Images, lists, tables and links in the main text.

use super::finding::{Finding, UNKNOWN};
use super::sides::Sides;
use crate::report::model::{PageDetails, Spread};
use crate::report::wording::{between, plural, thousands};

pub fn images(sides: &Sides) -> Finding {
    let purpose = "to show what the text describes";
    count(
        sides,
        sides.ours.images,
        |page| page.images,
        "image",
        purpose,
    )
}

pub fn lists(sides: &Sides) -> Finding {
    let purpose = "for steps or options";
    count(sides, sides.ours.lists, |page| page.lists, "list", purpose)
}

pub fn tables(sides: &Sides) -> Finding {
    let purpose = "for figures that readers compare";
    count(
        sides,
        sides.ours.tables,
        |page| page.tables,
        "table",
        purpose,
    )
}

pub fn links(sides: &Sides) -> Finding {
    let purpose = "to sources and to your related pages";
    count(sides, sides.ours.links, |page| page.links, "link", purpose)
}

/// Falls short under the first quartile, and at none where most pages have some. More is no fault.
fn count(
    sides: &Sides,
    ours: u32,
    of_page: fn(&PageDetails) -> u32,
    noun: &str,
    purpose: &str,
) -> Finding {
    let Some(spread) = Spread::of(sides.theirs().map(|(_, details)| of_page(details))) else {
        return Finding::new(thousands(ours), UNKNOWN);
    };
    let with_any = sides.share(|_, details| of_page(details) > 0);
    let theirs = format!("{}; {with_any} have any", between(spread.low, spread.high));
    if sides.ours.is_verbatim {
        return Finding::new("not read as HTML", theirs);
    }
    let finding = Finding::new(thousands(ours), theirs);
    let wanted = spread.low.max(u32::from(with_any.is_usual()));
    if ours >= wanted {
        return finding.good();
    }
    let lacking = (wanted - ours) as usize;
    if ours == 0 {
        finding.missing(format!("Add at least {} {purpose}.", plural(lacking, noun)))
    } else {
        let more = plural(lacking, &format!("more {noun}"));
        finding.weak(format!("Add at least {more} {purpose}."))
    }
}
