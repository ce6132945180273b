//! The opening and the scorecard of a ranking.

use super::{faction_title, sentences};
use crate::catalogue::Entry;
use crate::explain::findings::Check;
use crate::explain::opening::Opening;
use crate::explain::words::{capitalised, listed, some_of};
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
            Verdict::TooStrong => one.fair_range?[0],
            Verdict::Weak | Verdict::Dead => one.fair_range?[1],
            _ => return None,
        };
        Some(format!("{} at {}", card.mention(), card.amount(price)))
    };
    let prices =
        Vec::from_iter(ranking.of_cards.ranked.iter().filter_map(price).take(MOST_NAMED - 1));
    match ranking.verdicts().any(Verdict::is_a_flaw) {
        true if !prices.is_empty() => {
            format!("Try {}; `--fix FILE` writes and tests such numbers.", listed(&prices))
        }
        true if !ranking.has_unfair_factions()
            && !ranking.of_cards.ranked.iter().any(|one| one.judged.verdict.is_a_flaw()) =>
        {
            "Change what these give, and rank the game again.".into()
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
    let worst =
        strongest.and_then(|one| sentences::worst(ranking, one)).map(|(evidence, _)| evidence);
    // A combo's own sentence says that its cards are too strong.
    if ranking
        .of_cards
        .combos
        .first()
        .is_some_and(|combo| combo.cards.len() == with(ranking, &[Verdict::TooStrong]).len())
    {
        leads.retain(|lead| Some(lead) != of_cards.first());
    }
    let flaws = sentences::flaws_of_the_rest(ranking);
    let has_none = strongest.is_none() && !ranking.has_unfair_factions();
    leads.splice(
        if has_none { 0..0 } else { leads.len()..leads.len() },
        combo.into_iter().chain(flaws.clone()),
    );
    let clean = sentences::no_flaws_in_the_rest(ranking).filter(|_| flaws.is_empty());
    let paths = ranking.paths.as_ref().map(|paths| paths.sentence());
    let rest = [idle(ranking), worst, of_factions.get(1).cloned(), paths, clean];
    leads.into_iter().chain(rest.into_iter().flatten()).for_each(|sentence| opening.say(sentence));
    opening.caveats.extend(sentences::unfinished(ranking));
    opening.advise(advice(ranking));
    opening
}

/// A line for each faction, for the cards of each verdict, and for each question and kind of deal.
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
    let of_the_rest = |what: String, all: Vec<(&String, Verdict)>| {
        let worst = [TooStrong, Weak, Dead, Undecided, Untested]
            .into_iter()
            .find(|&verdict| all.iter().any(|one| one.1 == verdict));
        let names =
            Vec::from_iter(all.iter().filter(|one| Some(one.1) == worst).map(|one| one.0.clone()));
        let title = worst.map_or(what.clone(), |worst| {
            format!("{}: {}, among {what}", worst.label(), some_of(names, MOST_NAMED))
        });
        Check::new(capitalised(&title), outcome(worst.unwrap_or(Sound)))
    };
    let choices = ranking.choices.iter().map(|question| {
        of_the_rest(
            question.noun(2),
            question.answers.iter().map(|one| (&one.name, one.judged.verdict)).collect(),
        )
    });
    let deals = ranking.deals().iter().filter(|deal| !deal.is_chosen).map(|deal| {
        let what = format!("what is dealt as a seat's {}", deal.kind);
        of_the_rest(what, deal.names.iter().map(|one| (&one.name, one.verdict)).collect())
    });
    let paths = ranking.paths.iter().map(|paths| paths.check());
    factions.chain(cards).chain(choices).chain(deals).chain(paths).collect()
}
