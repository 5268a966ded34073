//! Lists of addresses and keywords, as people export, save and paste them.
