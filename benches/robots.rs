//! Benchmark: robots.

fn main() {}
