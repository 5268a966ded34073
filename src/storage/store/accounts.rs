//! Customers, their API keys and their sessions.
