//! Where a ranking comes from: the search providers.
