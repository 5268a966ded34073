//! Workers that run durable jobs.
