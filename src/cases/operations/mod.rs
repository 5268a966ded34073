//! The operator's duties: customers, retention, complaints and the installation's health.

pub mod accounts;
pub mod health;
pub mod retention;
