//! What all property tests share. Start a `proptest!` block with
//! `#![proptest_config(crate::properties::seeded(256))]`.

use std::ops::Range;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The same `cases` inputs on every run, so that a failure repeats without a file that records it.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(9309),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Text joined from `count` of a format's `pieces`. It reaches deeper into a parser than random
/// characters do.
pub fn text_from(
    pieces: &'static [&'static str],
    count: Range<usize>,
) -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(pieces), count).prop_map(|chosen| chosen.concat())
}
