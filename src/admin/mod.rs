//! The operator's duties: customers, retention, complaints and the installation's health.

pub mod accounts;
pub mod complaints;
pub mod doctor;
pub mod health;
pub mod retention;
pub mod typed_time;
