//! The opening and the scorecard of a ranking.

use super::{faction_title, sentences};
use crate::catalogue::Entry;
use crate::explain::findings::Check;
use crate::explain::opening::Opening;
use crate::explain::words::{self, capitalised, listed, some_of};
use crate::lab::verdict::Verdict;
use crate::measure::bounds::RangeVerdict;
use crate::study::rank::{RankedCard, Ranking};

const MOST_NAMED: usize = 4;

fn with(ranking: &Ranking, verdicts: &[Verdict]) -> Vec<usize> {
    let ranked = ranking.of_cards.ranked.iter().enumerate();
    ranked
        .filter(|(_, one)| verdicts.contains(&one.judged.verdict))
        .map(|(place, _)| place)
        .collect()
}

/// The cards that nobody would miss, the weakest first.
fn idle(ranking: &Ranking) -> Option<String> {
    let idle = with(ranking, &[Verdict::Weak, Verdict::Dead]);
    let name = |&place: &usize| ranking.cards[ranking.of_cards.ranked[place].card].mention();
    let names = capitalised(&some_of(idle.iter().rev().map(name).collect(), MOST_NAMED));
    (!idle.is_empty()).then(|| format!("{names} would not be missed."))
}

fn advice(ranking: &Ranking) -> String {
    let price = |one: &RankedCard| {
        let card = &ranking.cards[one.card];
        let price = match one.judged.verdict {
            Verdict::TooStrong => one.fair_price?.value as u32,
            Verdict::Weak | Verdict::Dead => one.pays_at(ranking)?,
            _ => return None,
        };
        Some(format!("{} at {}", card.mention(), card.amount(price)))
    };
    let prices =
        Vec::from_iter(ranking.of_cards.ranked.iter().filter_map(price).take(MOST_NAMED - 1));
    let has_priceless = ranking
        .of_cards
        .ranked
        .iter()
        .any(|one| one.judged.verdict.is_a_flaw() && ranking.cards[one.card].prices.is_empty());
    match ranking.verdicts().any(Verdict::is_a_flaw) {
        true if !prices.is_empty() => {
            format!("Try {}; `--fix FILE` writes and tests such numbers.", listed(&prices))
        }
        true if has_priceless => {
            "Add `--fix FILE --vary COLUMN` for better numbers in that column, tested.".into()
        }
        true => "Add `--fix FILE` for a sheet with better numbers, tested.".into(),
        false
            if ranking
                .verdicts()
                .any(|verdict| matches!(verdict, Verdict::Undecided | Verdict::Untested)) =>
        {
            "Change nothing yet; more `--games` or `--training` may settle the rest.".into()
        }
        false => "Nothing here calls for a change.".into(),
    }
}

pub fn opening(entry: &Entry, ranking: &Ranking) -> Opening {
    let mut opening = Opening::default();
    let of_cards =
        if ranking.of_cards.ranked.is_empty() { Vec::new() } else { sentences::of_cards(ranking) };
    let of_factions =
        ranking.factions.as_ref().map(|factions| sentences::of_factions(entry, ranking, factions));
    let of_factions = of_factions.unwrap_or_default();
    let mut leads =
        Vec::from_iter(of_cards.first().into_iter().chain(of_factions.first()).cloned());
    if ranking
        .factions
        .iter()
        .flat_map(|factions| &factions.ranked)
        .any(|one| one.verdict.is_a_flaw())
    {
        leads.reverse();
    }
    let combo = ranking
        .of_cards
        .combos
        .first()
        .map(|group| sentences::combo(&ranking.cards, ranking.objective, group));
    let strongest =
        with(ranking, &[Verdict::TooStrong]).first().map(|&place| &ranking.of_cards.ranked[place]);
    let worst = strongest
        .and_then(|one| sentences::worst(ranking, one))
        .map(|worst| words::first_sentence(&worst).into());
    let rest = [combo, idle(ranking), worst, of_factions.get(1).cloned()];
    leads.into_iter().chain(rest.into_iter().flatten()).for_each(|sentence| opening.say(sentence));
    opening.caveats.extend(sentences::unfinished(ranking));
    opening.advise(advice(ranking));
    opening
}

/// A line for each faction, and for the cards of each verdict.
pub fn checks(entry: &Entry, ranking: &Ranking) -> Vec<Check> {
    let outcome = |verdict: Verdict| match verdict {
        _ if verdict.is_a_flaw() => RangeVerdict::Fail,
        Verdict::Undecided | Verdict::Untested => RangeVerdict::Undecided,
        _ => RangeVerdict::Pass,
    };
    let factions = ranking.factions.iter().flat_map(|factions| &factions.ranked).map(|one| {
        Check::new(
            format!("{}: {}", capitalised(one.verdict.label()), faction_title(entry, one.faction)),
            outcome(one.verdict),
        )
    });
    use Verdict::{Dead, Sound, Staple, TooStrong, Undecided, Untested, Weak};
    let cards = [TooStrong, Weak, Dead, Undecided, Untested, Sound, Staple].into_iter().filter_map(
        |verdict| {
            let name =
                |&place: &usize| ranking.cards[ranking.of_cards.ranked[place].card].mention();
            let names = Vec::from_iter(with(ranking, &[verdict]).iter().map(name));
            let title =
                format!("{}: {}", capitalised(verdict.label()), some_of(names.clone(), MOST_NAMED));
            (!names.is_empty()).then(|| Check::new(title, outcome(verdict)))
        },
    );
    factions.chain(cards).collect()
}
