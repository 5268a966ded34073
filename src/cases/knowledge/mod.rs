//! A site read into an assistant's searchable knowledge.
