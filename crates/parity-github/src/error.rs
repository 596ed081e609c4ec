//! Why something could not be posted. No message holds the token.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The token lacks the permission, as every token does on a pull request from a fork.
    #[error("the token lacks the permission")]
    Denied,
    /// The thing does not exist, or is private and the token may not see it.
    #[error("GitHub answered 404 (Not Found)")]
    NotFound,
    /// A fault that may pass: the network, a 5xx answer or a rate limit.
    #[error("{0}")]
    Unavailable(String),
    #[error("the job was cancelled")]
    Cancelled,
    /// A fault that trying again will not cure.
    #[error("{0}")]
    Invalid(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Invalid(error.to_string())
    }
}
