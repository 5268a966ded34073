//! What a site sees of the reader, and what the reader makes of its answers.

mod pace;
