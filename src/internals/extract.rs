//! For the extract benchmarks and fuzz targets.
