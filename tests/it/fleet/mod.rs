//! Stored installations, the move to PostgreSQL, and faults of the disk. `scripts/soak` has the
//! long run.

mod faults;
mod stored;
