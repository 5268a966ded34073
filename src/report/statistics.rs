//! Quantiles, and the report's sections that are plain counts.

use std::collections::BTreeMap;

use super::source::Source;
use super::{PageRow, SchemaUse, Spread, Structure};

/// Fewer pages give no ranges and no score.
pub const FEWEST_PAGES: usize = 3;

/// Types that describe a site, its navigation or a part of another item.
const SITE_WIDE: &str = "BreadcrumbList ContactPoint Corporation EntryPoint ImageObject ListItem NewsMediaOrganization \
    Organization Person PostalAddress PropertyValueSpecification ReadAction CommentAction SearchAction \
    SiteNavigationElement WPFooter WPHeader WPSideBar WebPage WebSite";

/// The value `share` of the way through `sorted`, between two values if it falls there.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    let place = share * sorted.len().saturating_sub(1) as f64;
    let at = |place: f64| sorted.get(place as usize).copied().unwrap_or_default();
    at(place.floor()) + (at(place.ceil()) - at(place.floor())) * place.fract()
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

impl Spread {
    /// `None` for too few values.
    pub(super) fn of(values: impl IntoIterator<Item = u32>) -> Option<Self> {
        let values = sorted(values.into_iter().map(f64::from));
        (values.len() >= FEWEST_PAGES).then(|| Self::of_sorted(&values))
    }

    pub(super) fn of_sorted(values: &[f64]) -> Self {
        let at = |share| quantile(values, share).round() as u32;
        Self {
            min: at(0.0),
            low: at(0.25),
            median: at(0.5),
            high: at(0.75),
            max: at(1.0),
        }
    }
}

pub fn structure(set: &[&Source]) -> Option<Structure> {
    let spread = |value: fn(&Source) -> u32| Spread::of(set.iter().map(|source| value(source)));
    Some(Structure {
        words: spread(|source| source.length)?,
        headings: spread(|source| source.heading_count(2) + source.heading_count(3))?,
        images: spread(|source| source.measure.images)?,
        lists: spread(|source| source.measure.lists)?,
        tables: spread(|source| source.measure.tables)?,
    })
}

/// The compared pages' schema types: those of the page first, the commonest first.
pub fn schema(pages: &[PageRow]) -> Vec<SchemaUse> {
    let mut ranks: BTreeMap<&str, Vec<u32>> = BTreeMap::new();
    for page in pages.iter().filter(|page| page.compared) {
        for name in page
            .details
            .iter()
            .flat_map(|details| &details.schema_types)
        {
            ranks.entry(name).or_default().push(page.rank);
        }
    }
    let is_site_wide = |name: &str| SITE_WIDE.split(' ').any(|known| known == name);
    let mut uses: Vec<_> = ranks
        .into_iter()
        .map(|(name, ranks)| SchemaUse {
            name: name.into(),
            site_wide: is_site_wide(name),
            ranks,
        })
        .collect();
    uses.sort_by_key(|used| (used.site_wide, std::cmp::Reverse(used.ranks.len())));
    uses
}
