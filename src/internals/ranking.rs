//! For the ranking benchmarks and fuzz targets.
