//! Analyses and their reports.
