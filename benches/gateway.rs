//! Benchmark: gateway.

fn main() {}
