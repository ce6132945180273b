//! Why a question got no answer.

/// A refusal: its cause and, where there is one, the fix.
///
/// ```
/// let error = playtest::ask(["run", "pgi"]).unwrap_err();
/// assert!(error.to_string().contains("did you mean `pig`?"));
/// assert_eq!(error.exit_code(), 2);
/// ```
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{cause}{}{}", place.as_ref().map(|place| format!("\n{place}")).unwrap_or_default(), fix.as_ref().map(|fix| format!("\n  = {fix}")).unwrap_or_default())]
pub struct Error {
    pub(crate) kind: Kind,
    pub(crate) cause: String,
    /// The line of a file that it is about.
    pub(crate) place: Option<String>,
    pub(crate) fix: Option<String>,
    /// Keys of positions cannot give the exact answer, and listing every history of play might.
    pub(crate) needs_histories: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    BadInput,
    /// No exact answer exists, or none within the limits. A study may fall back on simulation.
    Unsolvable,
    /// An exact answer would take longer than a study has allowed it.
    TooLong,
    /// A script, a bot or a job on a cluster went wrong.
    Failure,
    Interrupted,
    /// The rest of the study is for other shards, or for their merge.
    Elsewhere,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    fn new(kind: Kind, cause: impl Into<String>) -> Self {
        let cause = cause.into();
        Self { kind, cause, place: None, fix: None, needs_histories: false }
    }

    pub(crate) fn input(cause: impl Into<String>) -> Self {
        Self::new(Kind::BadInput, cause)
    }

    pub(crate) fn unsolvable(cause: impl Into<String>) -> Self {
        Self::new(Kind::Unsolvable, cause)
    }

    pub(crate) fn needs_histories(cause: impl Into<String>) -> Self {
        Self { needs_histories: true, ..Self::unsolvable(cause) }
    }

    pub(crate) fn too_long() -> Self {
        Self::new(Kind::TooLong, "solving it does not fit the budget")
    }

    /// Whether simulation could answer instead.
    pub(crate) fn is_inexact(&self) -> bool {
        matches!(self.kind, Kind::Unsolvable | Kind::TooLong)
    }

    pub(crate) fn failure(cause: impl Into<String>) -> Self {
        Self::new(Kind::Failure, cause)
    }

    pub(crate) fn interrupted() -> Self {
        Self::new(Kind::Interrupted, "interrupted before there was a result")
    }

    pub(crate) fn elsewhere() -> Self {
        Self::new(Kind::Elsewhere, "another shard solves this")
    }

    /// Adds advice after any that is already there.
    pub(crate) fn fix(mut self, advice: impl Into<String>) -> Self {
        let advice = advice.into();
        self.fix = Some(match self.fix {
            Some(earlier) => format!("{earlier} {advice}"),
            None => advice,
        });
        self
    }

    /// Says where the bad input stood: "`place`: cause".
    pub(crate) fn within(mut self, place: &str) -> Self {
        self.cause = format!("{place}: {}", self.cause);
        self
    }

    /// The code with which the command line exits on this error.
    pub fn exit_code(&self) -> u8 {
        match self.kind {
            Kind::BadInput | Kind::Unsolvable | Kind::TooLong | Kind::Elsewhere => 2,
            Kind::Failure => 4,
            Kind::Interrupted => 130,
        }
    }
}
