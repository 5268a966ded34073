//! Faults of the installation or of the caller's input. What goes wrong with a page is a `Cause`, never an error.

/// Why an operation could not be carried out. The message names the cause and, where there is one, the fix.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings cannot be used.
    #[error("{0}")]
    Settings(String),
    /// The caller's input cannot be used.
    #[error("{0}")]
    Input(String),
    /// What the caller named does not exist, or belongs to another customer.
    #[error("{0}")]
    NotFound(String),
    /// The signing keys are missing, damaged or not the published ones. Nothing is sent unsigned.
    #[error("{0}")]
    Keys(String),
    /// One of the operator's providers (search, model, embeddings) failed.
    #[error("{0}")]
    Provider(String),
    /// The database could not be read or written. No request is made without it.
    #[error("the database failed: {0}")]
    Database(String),
    /// A fault of this program or of the machine under it.
    #[error("{0}")]
    Internal(String),
}

/// A result whose error is [`Error`] unless stated.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The innermost message of a client error, which says what happened and never holds the address.
pub(crate) fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| {
        cause.source()
    });
    causes.last().map(ToString::to_string).unwrap_or_default()
}
