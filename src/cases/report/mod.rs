//! The keyword report: a pure function of the pages that were read.
