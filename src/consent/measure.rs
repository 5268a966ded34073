//! The numbers that any page may add to a report.
