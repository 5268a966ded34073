//! Benchmark: extract.

fn main() {}
