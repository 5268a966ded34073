//! Assistants, their crawls and their pages.
