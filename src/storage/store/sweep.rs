//! Deleting what has expired.
