//! For the knowledge benchmarks and fuzz targets.
