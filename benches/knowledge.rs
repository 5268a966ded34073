//! Benchmark: knowledge.

fn main() {}
