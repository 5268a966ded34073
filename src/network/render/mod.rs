//! Headless Chromium with no network of its own.
