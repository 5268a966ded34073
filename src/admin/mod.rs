//! The duties of the *operator*, who runs the installation.
//!
//! - `accounts`: a *customer* is a tenant with a daily page limit. Each of their *keys* has a
//!   *role*, and opens the API or a dashboard *session*. The operator is a built-in customer.
//! - `complaints`: a site's owner can get the *record* of requests, a *block* that stops all
//!   reading of a domain, and a *purge* of its text. `typed_time` reads the times that they quote.
//! - `retention`: a *sweep* deletes whatever has expired.
//! - `health` is the quick check for monitors, and `doctor` the thorough one for people.
//! - `database` moves an installation to PostgreSQL.

pub mod accounts;
pub mod complaints;
pub mod database;
pub mod doctor;
pub mod health;
pub mod retention;
pub mod typed_time;
