//! For the service benchmarks and fuzz targets.
