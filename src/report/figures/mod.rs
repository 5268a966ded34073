//! Figures in running text: prices, percentages, dates and amounts, as people write them.
//!
//! A [`FigureReader`] finds each [`Amount`]: a number or a range, with a unit from a closed list. An
//! amount prints in one way whatever its language ("1.234,56 €" is "€1,234.56"), so equal values
//! join, and the printed form holds no word of any page. The English reader reads that form back.

mod amount;
mod number;
mod reader;
#[cfg(test)]
mod tests;
mod token;
mod unit;

pub use amount::Amount;
pub use reader::FigureReader;
