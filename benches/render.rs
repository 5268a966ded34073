//! Benchmark: render.

fn main() {}
