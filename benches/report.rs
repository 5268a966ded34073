//! Benchmark: report.

fn main() {}
