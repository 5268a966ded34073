//! The operator's duties: customers, retention, complaints and health.
