//! A set of sites, small enough to keep several for every capitalised phrase.

/// Each site is the place of its first page in the comparison set. Places past the 128th, which no
/// ranking has, count as one site.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sites(u128);

impl Sites {
    pub fn insert(&mut self, site: usize) {
        self.0 |= 1 << site.min(u128::BITS as usize - 1);
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn are_several(self) -> bool {
        self.count() >= 2
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
