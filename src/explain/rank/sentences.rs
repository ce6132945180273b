//! The answer of a ranking: what is broken, the worst first.

use super::faction_title;
use crate::catalogue::Entry;
use crate::explain::words::{self, capitalised, listed, some_of};
use crate::game::Subject;
use crate::input::numbers::round_down;
use crate::lab::Doubt;
use crate::lab::objective::{Objective, Yardstick};
use crate::lab::verdict::{Reason, Verdict};
use crate::measure::figures::part;
use crate::stats::Estimate;
use crate::study::rank::answers::Question;
use crate::study::rank::{Factions, Group, RankedCard, Ranking};

const MOST_NAMED: usize = 6;
/// A card that is in fewer of the games is said to be rare.
pub const RARE: f64 = 0.2;

/// A share or win rate in whole percent, or a payoff.
pub(super) fn rounded(objective: Objective, figure: f64) -> String {
    match objective.yardstick {
        Yardstick::Payoff => format!("{figure:.2}"),
        _ => format!("{:.0}%", 100.0 * figure),
    }
}

/// What being allowed `them` does for a side.
pub fn advantage(objective: Objective, them: &str, worth: Estimate) -> String {
    let (who, pronoun) = (objective.who(), objective.pronoun());
    let gain = match objective.yardstick {
        Yardstick::Share => format!(
            "wins {} of games against those {pronoun} may not",
            rounded(objective, worth.value)
        ),
        Yardstick::WinRate => format!("gains {:.0} points of win rate", 100.0 * worth.value),
        Yardstick::Payoff => format!("gains {:.2} a game", worth.value),
    };
    format!("a {who} {pronoun} may take {them} {gain}")
}

pub(super) fn is_or_are(count: usize) -> &'static str {
    if count == 1 { "is" } else { "are" }
}

/// `mine is too strong, and well is dead`, from the names that have each of the `verdicts`. `None` if none has any.
pub(super) fn clauses(
    verdicts: &[Verdict],
    with: impl Fn(Verdict) -> Vec<String>,
) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let clause = |&verdict: &Verdict| {
        let names = with(verdict);
        let are = is_or_are(names.len());
        (!names.is_empty())
            .then(|| format!("{} {are} {}", some_of(names, MOST_NAMED), verdict.label()))
    };
    let clauses = Vec::from_iter(verdicts.iter().filter_map(clause));
    (!clauses.is_empty()).then(|| clauses.join(", and "))
}

fn names(cards: &[Subject], group: &[usize]) -> String {
    capitalised(&listed(&Vec::from_iter(group.iter().map(|&card| cards[card].mention()))))
}

pub fn substitutes(
    cards: &[Subject],
    objective: Objective,
    group: &Group,
    is_a_must: bool,
) -> String {
    let must = if is_a_must { ", and one of them is a must" } else { "" };
    format!(
        "{} stand in for each other{must}: {}.",
        names(cards, &group.cards),
        advantage(objective, "them", group.worth)
    )
}

pub fn combo(cards: &[Subject], objective: Objective, group: &Group) -> String {
    format!(
        "{} are too strong as a {}, and worth far less apart: {}.",
        names(cards, &group.cards),
        if group.cards.len() == 2 { "pair" } else { "combo" },
        advantage(objective, if group.cards.len() == 2 { "both" } else { "them all" }, group.worth)
    )
}

/// `in about 1 game in 100`.
pub fn how_rarely(stocked: f64) -> String {
    let games = round_down(libm::round(1.05 / stocked) as u64);
    format!("in about 1 game in {games}")
}

/// What shows that the card is too strong, and any sentence on its price.
pub(super) fn worst(ranking: &Ranking, one: &RankedCard) -> Option<(String, Option<String>)> {
    let card = &ranking.cards[one.card];
    if one.evidence.is_in_a_combo {
        return None;
    }
    let them = if one.group.len() > 1 { "it or its like" } else { "it" };
    let evidence = match one.judged.reason {
        Some(Reason::Dealt) => format!(
            "whoever is dealt it wins {} of games",
            rounded(ranking.objective, one.judged.worth?.value)
        ),
        _ => advantage(ranking.objective, them, one.judged.worth?),
    };
    let name = capitalised(&card.mention());
    let evidence = match one.stocked < RARE {
        true => format!(
            "{name} is rarely on offer, {}, and decisive then: {evidence}.",
            how_rarely(one.stocked)
        ),
        false => format!("{name} is worth most: {evidence}."),
    };
    let price = match (card.price(&ranking.rules), one.fair_price) {
        (Some(today), Some(fair)) => Some(match one.fair_range.is_none() {
            true => format!(
                "No price makes a real choice of {}: it is too strong up to {}, and unsold beyond.",
                card.mention(),
                card.amount((fair.value as u32).saturating_sub(1))
            ),
            false => format!(
                "{name} should cost {}{}, not {today}.",
                if fair.is_exact() { "" } else { "about " },
                card.amount(fair.value as u32)
            ),
        }),
        (Some(_), None) if one.prices.len() > 1 => Some(format!(
            "No price up to {} mends {}.",
            card.amount(one.prices.last()?.0),
            card.mention()
        )),
        _ => None,
    };
    Some((evidence, price))
}

pub(super) fn of_cards(ranking: &Ranking) -> Vec<String> {
    let (found, noun) = (&ranking.of_cards, ranking.noun());
    let with =
        |verdict| Vec::from_iter(found.ranked.iter().filter(|one| one.judged.verdict == verdict));
    let named = |cards: &[&RankedCard]| {
        let names = cards.iter().map(|one| ranking.cards[one.card].mention()).collect();
        format!("{} {}", capitalised(&some_of(names, MOST_NAMED)), is_or_are(cards.len()))
    };
    let (strong, weak, dead) = (with(Verdict::TooStrong), with(Verdict::Weak), with(Verdict::Dead));
    let is_unjudged = found.ranked.iter().all(|one| {
        matches!(one.judged.verdict, Verdict::Untested | Verdict::Undecided | Verdict::Staple)
    });
    let mut sentences = vec![match strong.is_empty() {
        true if is_unjudged => format!("Undecided: no {noun} could be judged."),
        true => format!("No {noun} is shown to be too strong."),
        false => format!("{} too strong.", named(&strong)),
    }];
    let worst = strong.first().and_then(|one| worst(ranking, one));
    sentences.extend(
        worst.into_iter().flat_map(|(evidence, price)| [evidence].into_iter().chain(price)),
    );
    sentences
        .extend(found.combos.iter().map(|group| combo(&ranking.cards, ranking.objective, group)));
    for group in &found.substitutes {
        let is_a_must = found.card(group.cards[0]).judged.verdict == Verdict::TooStrong;
        sentences.push(substitutes(&ranking.cards, ranking.objective, group, is_a_must));
    }
    sentences.extend((!dead.is_empty()).then(|| {
        format!("{} dead: hardly ever taken, and a loss to a player who must.", named(&dead))
    }));
    sentences.extend(
        (!weak.is_empty()).then(|| {
            format!("{} weak: seldom taken, and not missed when forbidden.", named(&weak))
        }),
    );
    let cheaper = Vec::from_iter(weak.iter().chain(&dead).filter_map(|one| {
        let card = &ranking.cards[one.card];
        Some(format!("{} at {}", card.mention(), card.amount(one.fair_range?[1])))
    }));
    sentences.extend((!cheaper.is_empty()).then(|| {
        format!("At a lower price these would be taken: {}.", some_of(cheaper, MOST_NAMED))
    }));
    let outclassed = Vec::from_iter(found.dominated.iter().map(|one| {
        let [better, worse] = [one.better, one.worse].map(|card| ranking.cards[card].mention());
        format!("{better} outclasses {worse} (in {})", listed(&one.columns))
    }));
    sentences.extend(
        (!outclassed.is_empty()).then(|| {
            format!("{}, with no column against it.", capitalised(&some_of(outclassed, 3)))
        }),
    );
    if ranking
        .strength
        .as_ref()
        .is_some_and(|strength| !strength.is_dropped && strength.doubt() == Some(Doubt::Beaten))
    {
        return sentences;
    }
    let repairs = Vec::from_iter(found.repairs.iter().map(|repair| {
        let card = &ranking.cards[repair.card];
        match repair.price {
            Some(price) => format!("{} at {}", card.mention(), card.amount(price)),
            None => format!("{} forbidden", card.mention()),
        }
    }));
    sentences.extend((!repairs.is_empty()).then(|| {
        format!("One broken {noun} hides the rest, so those were judged with {}.", listed(&repairs))
    }));
    if let [today, repaired] = found.results[..]
        && ranking.objective.sides == 1
        && ranking.objective.yardstick == Yardstick::WinRate
    {
        let [today, repaired] = [today, repaired].map(|wins| rounded(ranking.objective, wins));
        sentences.push(format!("That takes the win rate from {today} to {repaired}, so the game may need to be made easier in some other way."));
    }
    if ranking
        .strength
        .as_ref()
        .is_some_and(|strength| strength.doubt() == Some(Doubt::NoBetterThanRandom))
    {
        return sentences;
    }
    let open = with(Verdict::Undecided).len();
    sentences.extend((open > 0).then(|| {
        format!(
            "{} of {} {} undecided. More `--games` or `--training` may settle that.",
            open,
            words::counted(found.ranked.len() as u64, noun),
            is_or_are(open)
        )
    }));
    let untested = with(Verdict::Untested);
    sentences.extend((!untested.is_empty()).then(|| format!("{} untested.", named(&untested))));
    sentences
}

/// The faction's hardest rival, and its share against that one.
pub(super) fn worst_matchup(
    entry: &Entry,
    factions: &Factions,
    faction: usize,
) -> Option<(usize, Estimate)> {
    let names = &entry.spec.factions;
    let against =
        |other: usize| Some((other, factions.figures.matchup(&names[faction], &names[other])?));
    (0..names.len()).filter_map(against).min_by(|one, other| one.1.value.total_cmp(&other.1.value))
}

/// A faction, its rival and its share.
pub(super) fn worst_matchup_of_all(
    entry: &Entry,
    factions: &Factions,
) -> Option<(usize, usize, Estimate)> {
    let each = factions.ranked.iter().filter_map(|one| {
        worst_matchup(entry, factions, one.faction)
            .map(|(rival, share)| (one.faction, rival, share))
    });
    each.min_by(|one, other| one.2.value.total_cmp(&other.2.value))
}

pub(super) fn of_factions(entry: &Entry, ranking: &Ranking, factions: &Factions) -> Vec<String> {
    let rounded = |figure| rounded(ranking.objective, figure);
    let with = |verdict| {
        let those = factions.ranked.iter().filter(|one| one.verdict == verdict);
        some_of(
            those
                .map(|one| {
                    format!("{} ({})", faction_title(entry, one.faction), rounded(part(one.figure)))
                })
                .collect(),
            MOST_NAMED,
        )
    };
    let count = |verdict| factions.ranked.iter().filter(|one| one.verdict == verdict).count();
    let flaws =
        [Verdict::TooStrong, Verdict::Weak].into_iter().filter(|&verdict| count(verdict) > 0);
    let flaws = Vec::from_iter(flaws.map(|verdict| {
        let (them, are) = if count(verdict) == 1 { ("faction", "is") } else { ("factions", "are") };
        format!("the {them} {} {are} {}", with(verdict), verdict.label())
    }));
    let mut sentences = vec![match () {
        () if !flaws.is_empty() => format!(
            "{}, where {} is even.",
            capitalised(&flaws.join(", and ")),
            rounded(factions.even)
        ),
        () if count(Verdict::Undecided) == 0 => "Every faction is fair.".into(),
        () => format!("No faction is shown to be unfair, but {} may be.", with(Verdict::Undecided)),
    }];
    let worst = worst_matchup_of_all(entry, factions);
    if let Some((faction, rival, share)) =
        worst.filter(|(.., share)| share.high < 0.45 && factions.ranked.len() > 2)
    {
        let [faction, rival] = [faction, rival].map(|faction| faction_title(entry, faction));
        sentences.push(format!(
            "The worst matchup is {faction} against {rival}, at {:.0}% of games won.",
            100.0 * share.value
        ));
    }
    sentences
}

pub(super) fn answer(entry: &Entry, ranking: &Ranking) -> Vec<String> {
    let mut sentences =
        if ranking.of_cards.ranked.is_empty() { Vec::new() } else { of_cards(ranking) };
    if let Some(factions) = &ranking.factions {
        let is_first = factions.ranked.iter().any(|one| one.verdict.is_a_flaw());
        let place = if is_first { 0 } else { sentences.len() };
        sentences.splice(place..place, of_factions(entry, ranking, factions));
    }
    let flaws = flaws_of_the_rest(ranking);
    sentences.extend(no_flaws_in_the_rest(ranking).filter(|_| flaws.is_empty()));
    sentences.extend(flaws);
    let evidence = |question: &Question| {
        question.evidence(question.worst()?, ranking.objective, ranking.scale)
    };
    sentences.extend(ranking.choices.iter().filter_map(evidence));
    sentences.extend(ranking.paths.iter().map(|paths| paths.sentence()));
    sentences.extend(ranking.seats.iter().filter_map(|seats| seats.games.lead(&entry.spec)));
    sentences.extend(unfinished(ranking));
    sentences
}

/// A sentence for each question and each kind of deal that has a flaw. Those with something too strong come first.
pub(super) fn flaws_of_the_rest(ranking: &Ranking) -> Vec<String> {
    let of_choices = ranking.choices.iter().filter_map(|question| {
        Some((question.worst().is_none(), question.sentence(&Verdict::FLAWS)?))
    });
    let of_deals = ranking.deals().iter().filter_map(|deal| {
        Some((
            deal.with(Verdict::TooStrong).is_empty(),
            deal.sentence(&Verdict::FLAWS, ranking.objective)?,
        ))
    });
    let mut flaws = Vec::from_iter(of_choices.chain(of_deals));
    flaws.sort_by_key(|flaw| flaw.0);
    flaws.into_iter().map(|flaw| flaw.1).collect()
}

/// What to say if there are no such flaws.
pub(super) fn no_flaws_in_the_rest(ranking: &Ranking) -> Option<String> {
    let kinds = [
        (!ranking.choices.is_empty(), "named answer"),
        (!ranking.deals().is_empty(), "thing that is dealt"),
    ];
    let kinds = Vec::from_iter(kinds.iter().filter(|kind| kind.0).map(|kind| kind.1));
    (!kinds.is_empty())
        .then(|| format!("No {} is shown to be too strong or weak.", kinds.join(" or ")))
}

pub(super) fn unfinished(ranking: &Ranking) -> Option<String> {
    let rate = ranking.unfinished().filter(|rate| rate.value > 0.01)?;
    Some(format!("{:.0}% of games did not finish, so trust this less.", 100.0 * rate.value))
}
