//! The product, tested through its front doors. One binary, so that it is linked once.

mod reader;
mod support;
