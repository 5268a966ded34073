//! For the reader benchmarks and fuzz targets.
