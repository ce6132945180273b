//! The kinds of study, and what the command line and scenarios need to know of each.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Run,
    Solve,
    Worth,
    Compare,
    Claims,
    Tournament,
    Replay,
    Audit,
    Tune,
}

struct KindSpec {
    name: &'static str,
    keys: &'static [&'static str],
    needs: Option<(&'static str, &'static str)>,
    has_one_table: bool,
    has_fixed_games: bool,
}

const VARY_EXAMPLE: &str = "{ red_cost = \"4..14\" }";

impl Kind {
    pub const ALL: [Self; 9] = [
        Self::Run,
        Self::Solve,
        Self::Worth,
        Self::Compare,
        Self::Claims,
        Self::Tournament,
        Self::Replay,
        Self::Audit,
        Self::Tune,
    ];

    fn spec(self) -> KindSpec {
        match self {
            Self::Run => KindSpec {
                name: "run",
                keys: &[
                    "players",
                    "games",
                    "precision",
                    "seed",
                    "fixed_seats",
                    "readings",
                    "record",
                ],
                needs: None,
                has_one_table: true,
                has_fixed_games: true,
            },
            Self::Solve => KindSpec {
                name: "solve",
                keys: &["players", "fixed_seats"],
                needs: None,
                has_one_table: true,
                has_fixed_games: false,
            },
            Self::Worth => KindSpec {
                name: "worth",
                keys: &[
                    "players",
                    "games",
                    "precision",
                    "seed",
                    "readings",
                    "item",
                    "prices",
                    "level",
                    "must_buy",
                    "real_choice",
                ],
                needs: Some(("item", "\"red\"")),
                has_one_table: false,
                has_fixed_games: true,
            },
            Self::Compare => KindSpec {
                name: "compare",
                keys: &[
                    "players",
                    "games",
                    "precision",
                    "seed",
                    "fixed_seats",
                    "readings",
                    "vary",
                    "variant",
                ],
                needs: Some(("vary", VARY_EXAMPLE)),
                has_one_table: true,
                has_fixed_games: true,
            },
            Self::Claims => KindSpec {
                name: "claims",
                keys: &["games", "precision", "seed", "rule"],
                needs: None,
                has_one_table: false,
                has_fixed_games: true,
            },
            Self::Tournament => KindSpec {
                name: "tournament",
                keys: &["players", "games", "precision", "seed"],
                needs: None,
                has_one_table: false,
                has_fixed_games: true,
            },
            Self::Replay => KindSpec {
                name: "replay",
                keys: &["players", "seed", "fixed_seats", "number"],
                needs: None,
                has_one_table: true,
                has_fixed_games: false,
            },
            Self::Audit => KindSpec {
                name: "audit",
                keys: &["players", "games", "seed", "only", "thresholds"],
                needs: None,
                has_one_table: false,
                has_fixed_games: false,
            },
            Self::Tune => KindSpec {
                name: "tune",
                keys: &[
                    "players",
                    "games",
                    "seed",
                    "level",
                    "vary",
                    "targets",
                    "strategy",
                    "candidates",
                ],
                needs: Some(("vary", VARY_EXAMPLE)),
                has_one_table: false,
                has_fixed_games: false,
            },
        }
    }

    /// Its command, and its `kind` in a scenario.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// The scenario keys that it takes, besides those that every study takes.
    pub fn keys(self) -> &'static [&'static str] {
        self.spec().keys
    }

    /// Whether this is one of its [`Self::keys`].
    pub fn takes(self, key: &str) -> bool {
        self.keys().contains(&key)
    }

    /// The scenario key that says what to study, if it needs one, with an example of its value.
    pub fn needs(self) -> Option<(&'static str, &'static str)> {
        self.spec().needs
    }

    /// Whether its players are those who sit at one table, and not a field to choose from.
    pub fn has_one_table(self) -> bool {
        self.spec().has_one_table
    }

    /// Whether a number of games decides all its batches before any is played.
    pub fn has_fixed_games(self) -> bool {
        self.spec().has_fixed_games
    }
}
