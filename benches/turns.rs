//! Benchmark: turns.

fn main() {}
