//! What a rule is said to do, written down so that it can be tested.

/// What a claim expects of its metric once the rule is in force.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Expected {
    Rises,
    Falls,
    /// It happens without the rule, and never with it.
    Vanishes,
    /// It happens with the rule, whatever happens without.
    Occurs,
    /// The first player is ahead without the rule, and that lead falls.
    StopsPaying,
}

#[derive(Debug, Clone)]
pub struct Claim {
    /// The rule, as `KEY=VALUE`.
    pub rule: String,
    /// Completes "with this rule, …".
    pub says: String,
    /// As `compare` names its differences.
    pub metric: String,
    pub expected: Expected,
    /// The smallest effect that matters, in the metric's unit.
    pub smallest: f64,
    /// As typed. With none, the game's default player.
    pub players: Vec<String>,
    /// Other rules in force, both with this one and without.
    pub under: Vec<String>,
}

impl Claim {
    pub fn new(rule: &str, says: &str, metric: &str, expected: Expected, smallest: f64) -> Self {
        Self {
            rule: rule.into(),
            says: says.into(),
            metric: metric.into(),
            expected,
            smallest,
            players: Vec::new(),
            under: Vec::new(),
        }
    }

    pub fn between(self, players: &[&str]) -> Self {
        Self { players: players.iter().map(|&player| player.into()).collect(), ..self }
    }

    pub fn under(self, rules: &[&str]) -> Self {
        Self { under: rules.iter().map(|&rule| rule.into()).collect(), ..self }
    }
}
