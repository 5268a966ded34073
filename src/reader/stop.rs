//! The two reasons for which a read goes no further.

use crate::error::{Error, Result};
use crate::outcome::Cause;

/// Why a read goes no further.
#[derive(Debug)]
pub enum Stop {
    /// Something about this page. It is reported with the page, and fails no batch.
    Page(Cause),
    /// Something about the installation, such as its database or its keys.
    Fault(Error),
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Page(cause)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

/// Lets `?` pass on a fault of the installation, and leaves what is wrong with the page.
pub fn split_faults<T>(result: Result<T, Stop>) -> Result<Result<T, Cause>> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Stop::Page(cause)) => Ok(Err(cause)),
        Err(Stop::Fault(error)) => Err(error),
    }
}
