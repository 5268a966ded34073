//! All SQL, the key files, and the leases that are built on the database.

pub mod keys;
pub mod lease;
pub mod store;
