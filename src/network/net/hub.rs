//! Downloads a model's files from a model hub.
