//! The record of requests, as the operator searches it.
