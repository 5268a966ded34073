//! Which schema.org types the compared pages declare.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::report::model::{PageRow, SchemaUse};

/// Types that describe a site, its navigation or a part of another item.
const SITE_WIDE: &str = "BreadcrumbList ContactPoint Corporation EntryPoint ImageObject ListItem \
    NewsMediaOrganization Organization Person PostalAddress PropertyValueSpecification ReadAction \
    CommentAction SearchAction SiteNavigationElement WPFooter WPHeader WPSideBar WebPage \
    WebSite";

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
    uses.sort_by_key(|used| (used.site_wide, Reverse(used.ranks.len())));
    uses
}
