//! For the report benchmarks and fuzz targets.
