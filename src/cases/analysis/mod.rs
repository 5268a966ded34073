//! From a keyword to a stored report: the ranking, the reads and the history.
