//! What a metagame comes to, in a few sentences and on a scorecard.

use super::Named;
use crate::explain::findings::Check;
use crate::explain::words::{any_of, capitalised, some_of};
use crate::explain::{Findings, rounded, words};
use crate::lab::verdict::Verdict;
use crate::measure::bounds::RangeVerdict;
use crate::study::meta::{Combo, RatedDeck};
use crate::study::plans::{PathsVerdict, Standing};

const MOST_NAMED: usize = 4;

impl Named<'_> {
    fn quoted(&self, archetype: usize) -> String {
        format!("“{}”", self.archetype(archetype))
    }

    fn archetypes_with(&self, standing: Standing) -> impl Iterator<Item = usize> {
        (0..self.found.archetypes.len())
            .filter(move |&place| self.found.archetypes[place].standing == standing)
    }

    fn cards_with(&self, verdict: Verdict) -> Vec<String> {
        self.found.cards_with(verdict).map(|one| self.card(one.card).into()).collect()
    }

    /// Whether one deck rules.
    pub(super) fn verdict(&self) -> String {
        let found = self.found;
        let share = |archetype: &usize| found.leader(*archetype).share.value;
        let answer =
            (1..found.archetypes.len()).max_by(|one, other| share(one).total_cmp(&share(other)));
        match (&found.verdict, answer) {
            (PathsVerdict::Dominant | PathsVerdict::Blend, None) => format!(
                "One deck rules, {}: no good deck of another kind was found.",
                self.quoted(0)
            ),
            (PathsVerdict::Dominant | PathsVerdict::Blend, Some(answer)) => format!(
                "One deck rules, {}: the best answer that was found, {}, wins {} of games against it.",
                self.quoted(0),
                self.quoted(answer),
                rounded::rate(Some(found.leader(answer).share))
            ),
            (PathsVerdict::Several, _) => {
                let viable = Vec::from_iter(
                    self.archetypes_with(Standing::Viable).map(|place| self.quoted(place)),
                );
                format!(
                    "No deck rules, as {} are viable: {}.",
                    rounded::count(viable.len()),
                    some_of(viable, MOST_NAMED)
                )
            }
            (PathsVerdict::Ring(ring), _) => {
                let ring = words::ring(ring, |place| self.quoted(place));
                format!("No deck rules, as they beat each other in a ring: {ring}.")
            }
            (PathsVerdict::Undecided, _) => {
                let open = self.archetypes_with(Standing::Undecided).filter(|&place| place > 0);
                let open = Vec::from_iter(open.map(|place| self.quoted(place)));
                let rest =
                    if open.is_empty() { "another".into() } else { any_of(open, MOST_NAMED) };
                format!(
                    "The best deck is {}, and it is undecided whether {rest} is viable too.",
                    self.quoted(0)
                )
            }
        }
    }

    pub(super) fn of_strong_cards(&self) -> Option<String> {
        let (names, first) = (
            self.cards_with(Verdict::TooStrong),
            self.found.cards_with(Verdict::TooStrong).next()?,
        );
        let (are, it) =
            if names.len() == 1 { ("is", "it") } else { ("are", self.card(first.card)) };
        Some(format!(
            "{} {are} too strong: {} of the mix plays {it}, and wins {} more than with its best replacement.",
            some_of(names.clone(), MOST_NAMED),
            rounded::percent(first.in_mix),
            rounded::points(first.worth?.value - 0.5)
        ))
    }

    fn of_a_combo(&self, Combo { cards: [one, other], together, alone }: &Combo) -> String {
        let [together, first, second] =
            [together, &alone[0], &alone[1]].map(|worth| rounded::percent(worth.value));
        format!(
            "{} and {} are a combo: they are worth {together} together, and {first} and {second} alone.",
            self.card(*one),
            self.card(*other)
        )
    }

    fn of_poor_cards(&self) -> Option<String> {
        let (dead, weak) = (self.cards_with(Verdict::Dead), self.cards_with(Verdict::Weak).len());
        let played = self.found.cards.iter().filter(|card| card.in_mix > 0.0).count();
        let mut clauses =
            vec![format!("The mix plays {played} of the {} cards", self.found.cards.len())];
        clauses.extend(
            (weak > 0).then(|| format!("{weak} {} weak", if weak == 1 { "is" } else { "are" })),
        );
        clauses.extend((!dead.is_empty()).then(|| {
            format!(
                "{} {} dead",
                some_of(dead.clone(), 6),
                if dead.len() == 1 { "is" } else { "are" }
            )
        }));
        (!self.found.cards.is_empty()).then(|| clauses.join("; ") + ".")
    }

    pub(super) fn of_given_decks(&self) -> Option<String> {
        let rated = Vec::from_iter(self.given().iter().zip(&self.found.given.as_ref()?.rated));
        let clause = |verdict: Verdict| {
            let those = rated.iter().filter(|(_, rated)| rated.1 == verdict);
            let those = Vec::from_iter(those.map(|(list, (share, _))| {
                format!("{} ({})", list.title, rounded::percent(share.value))
            }));
            (!those.is_empty()).then(|| {
                format!(
                    "{} {} {}",
                    some_of(those.clone(), MOST_NAMED),
                    if those.len() == 1 { "is" } else { "are" },
                    verdict.label()
                )
            })
        };
        let clauses =
            Vec::from_iter([Verdict::TooStrong, Verdict::Weak].into_iter().filter_map(clause));
        Some(match clauses.is_empty() {
            true if rated.iter().all(|(_, rated)| rated.1 == Verdict::Sound) => {
                "The given decks are even with each other.".into()
            }
            true => "No given deck is shown to be too strong or weak against the others.".into(),
            false => format!("Against the other given decks, {}.", clauses.join(", and ")),
        })
    }

    fn of_the_best_given(&self) -> Option<String> {
        let given = self.found.decks.iter().filter_map(|one| Some((self.list(&one.deck)?, one)));
        let (list, RatedDeck { share, .. }) =
            given.max_by(|one, other| one.1.share.value.total_cmp(&other.1.share.value))?;
        Some(format!(
            "Against the mix, the best of the given decks is {}, which wins {}.",
            list.title,
            rounded::rate(Some(*share))
        ))
    }

    pub(super) fn of_a_further_search(&self) -> String {
        let gain = self.found.further_gain;
        match self.found.may_be_settled() {
            true => format!(
                "One more search gained at most {} on the mix, which is no proof that nothing beats it.",
                words::points_at_most(gain.high)
            ),
            false => format!(
                "The mix has not settled, as one more search gained {} on it; more `--games` would go further.",
                rounded::points(gain.value)
            ),
        }
    }

    pub(super) fn answer(&self, findings: &mut Findings) {
        let combos = self.found.combos.iter().take(MOST_NAMED).map(|combo| self.of_a_combo(combo));
        let first =
            [Some(self.verdict()), self.of_strong_cards()].into_iter().flatten().chain(combos);
        let rest = [self.of_given_decks(), self.of_the_best_given(), self.of_poor_cards()];
        first.chain(rest.into_iter().flatten()).for_each(|sentence| findings.say(sentence));
        findings.details.push(self.of_a_further_search());
        findings
            .opening
            .caveats
            .extend((!self.found.may_be_settled()).then(|| self.of_a_further_search()));
        let strong = self.cards_with(Verdict::TooStrong);
        if !strong.is_empty() {
            findings.opening.advise(format!(
                "Weaken {}; `--fix FILE` finds and tests such numbers.",
                strong[0]
            ));
        } else if self.found.rules() {
            findings.opening.advise(
                "Weaken that deck or give it an answer; `--fix FILE` finds and tests such numbers.",
            );
        }
    }

    pub(super) fn checks(&self) -> Vec<Check> {
        use RangeVerdict::{Fail, Pass, Undecided};
        let viable = self.archetypes_with(Standing::Viable).count();
        let mut checks = vec![match self.found.verdict {
            PathsVerdict::Dominant | PathsVerdict::Blend => {
                Check::new(format!("One deck rules: {}", self.archetype(0)), Fail)
            }
            PathsVerdict::Undecided => Check::new("Whether one deck rules", Undecided),
            _ => Check::new(capitalised(&rounded::counted(viable, "viable deck")), Pass),
        }];
        for verdict in [Verdict::TooStrong, Verdict::Dead] {
            let names = self.cards_with(verdict);
            checks.extend((!names.is_empty()).then(|| {
                Check::new(format!("{}: {}", capitalised(verdict.label()), some_of(names, 3)), Fail)
            }));
        }
        checks.extend(
            (!self.found.may_be_settled())
                .then(|| Check::new("The mix has not settled", Undecided)),
        );
        checks
    }
}
