//! A study's estimates as a flat list, for tidy tables, targets and baselines.

use serde::{Deserialize, Serialize};

use crate::catalogue::Change;
use crate::input::names;
use crate::measure::Metric;
use crate::measure::figures::Figures;
use crate::stats::Estimate;

/// Which price, variant or matchup: pairs of a key and its value.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place(pub Vec<(String, String)>);

impl Place {
    pub fn of(changes: &[Change]) -> Self {
        changes.iter().fold(Self::default(), |place, change| place.with(&change.key, &change.value))
    }

    pub fn with(mut self, key: &str, value: impl ToString) -> Self {
        self.0.push((key.into(), value.to_string()));
        self
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| names::same(key, known)).map(|(_, value)| value.as_str())
    }

    /// Whether it has each of these values, as a person might type them.
    pub fn has(&self, wanted: &Place) -> bool {
        let same = |typed: &str, known: &str| {
            names::same(&typed.replace(' ', ""), &known.replace(' ', ""))
                || typed.parse::<f64>().is_ok_and(|typed| Ok(typed) == known.parse())
        };
        wanted.0.iter().all(|(key, typed)| self.get(key).is_some_and(|known| same(typed, known)))
    }

    /// Its pairs, without those whose key `other` has.
    pub fn besides(&self, other: &Place) -> Place {
        Self(self.0.iter().filter(|(key, _)| other.get(key).is_none()).cloned().collect())
    }

    pub fn json(&self) -> serde_json::Value {
        self.0.iter().cloned().collect()
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Datum {
    pub at: Place,
    pub metric: Metric,
    pub estimate: Option<Estimate>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Data {
    /// The value of each key that a target leaves out, such as today's price.
    pub usual: Place,
    pub figures: Vec<Datum>,
    /// The rate of unfinished games at each place that does not have it among its figures.
    #[serde(skip)]
    pub unfinished: Vec<(Place, Estimate)>,
    /// The figures from play that is too weak to decide a target.
    #[serde(skip)]
    pub doubted: Vec<Datum>,
    /// Some of the figures again, as a weaker learner gives them.
    #[serde(skip)]
    pub weaker: Vec<Datum>,
    /// The figures that hang on a tie between equally good moves, with intervals that allow for it.
    #[serde(skip)]
    pub tied: Vec<Datum>,
    /// The places that a target picks only by naming them.
    #[serde(skip)]
    pub on_request: Vec<Place>,
}

impl Data {
    pub fn add(&mut self, at: &Place, metric: Metric, estimate: Option<Estimate>) {
        self.figures.push(Datum { at: at.clone(), metric, estimate });
    }

    /// Whether any figure is at the level of learned play.
    pub fn is_learned(&self) -> bool {
        self.figures.iter().any(|figure| figure.at.get("level") == Some("learned"))
    }

    /// Marks those of the figures so far.
    pub fn doubt(&mut self, is_doubted: impl Fn(&Datum) -> bool) {
        self.doubted.extend(self.figures.iter().filter(|figure| is_doubted(figure)).cloned());
    }

    /// Marks a figure, if it is there. `widen` gives what it could be with other moves that are as good.
    pub fn hang_on_a_tie(
        &mut self,
        at: &Place,
        metric: &Metric,
        widen: impl Fn(Estimate) -> Estimate,
    ) {
        let figure = self.figures.iter().find(|one| one.at == *at && one.metric == *metric);
        self.tied
            .extend(figure.map(|one| Datum { estimate: one.estimate.map(widen), ..one.clone() }));
    }

    /// Adds the figures of one table of players.
    pub fn add_table(&mut self, at: &Place, figures: &Figures) {
        let events = figures.events.iter().map(|(name, _)| name);
        for metric in Metric::of_a_table(figures.seats.len(), events) {
            let estimate = metric.estimate(figures);
            let is_listed = match metric {
                Metric::EndlessRate => estimate.is_some(),
                Metric::Unfairness => figures.terms.has_unfairness(figures.seats.len()),
                _ => true,
            };
            if is_listed {
                self.add(at, metric, estimate);
            }
        }
        let teams = figures.teams.iter().map(|team| &team.name);
        let factions = figures.factions.iter().filter_map(|faction| faction.name.as_ref());
        // With no finished game they are listed as unmeasured, so that a target is undecided.
        let is_unmeasured = figures.seats[0].share.is_none();
        let pairs = figures.matchups.iter().map(|matchup| (&matchup.faction, &matchup.against));
        let further = Metric::of_some_tables(figures.seats.len(), teams, factions);
        for metric in further.chain(Metric::of_matchups(pairs)) {
            let estimate = metric.estimate(figures);
            if estimate.is_some() || is_unmeasured {
                self.add(at, metric, estimate);
            }
        }
    }
}
