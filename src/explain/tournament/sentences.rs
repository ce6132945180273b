//! A tournament's verdict, put into sentences.

use super::{place_name, player_name, tables};
use crate::catalogue::{Entry, Player, PlayerKind};
use crate::engine::Seed;
use crate::explain::opening::Opening;
use crate::explain::{rounded, words};
use crate::input::numbers::grouped;
use crate::measure::sample::SMALL_EDGE;
use crate::stats::Estimate;
use crate::study::tournament::verdict::{BestStrategy, Certainty};
use crate::study::tournament::{Pairing, PlayedTournament};

/// A sentence names this many players at most.
const MAX_NAMES: usize = 6;

fn names(played: &PlayedTournament, places: &[usize]) -> String {
    words::some_of(
        places.iter().map(|&place| format!("`{}`", place_name(played, place))).collect(),
        MAX_NAMES,
    )
}

/// The finding in a few words.
pub fn headline(played: &PlayedTournament) -> String {
    let unbeaten = || names(played, &played.verdict.unbeaten);
    match played.verdict.best {
        BestStrategy::AllAlike => "None is best: these strategies all play alike".into(),
        BestStrategy::Dominant(place) => {
            format!("`{}` is best: it beats every other strategy here", place_name(played, place))
        }
        BestStrategy::AllBeaten => "No strategy is best: each loses to another".into(),
        BestStrategy::OneUnbeaten => {
            format!("{} is the only strategy that nothing here is shown to beat", unbeaten())
        }
        BestStrategy::SeveralUnbeaten => format!(
            "No one strategy is shown to be best: nothing here beats {}",
            unbeaten().replace(" and `", " or `")
        ),
    }
}

/// What the table has as the best's closest matchup, if that is visibly not the `fresh` share.
fn closest_in_the_table(played: &PlayedTournament, fresh: Estimate) -> Option<String> {
    let standings = &played.standings;
    let best = standings.field.dominant()?;
    let against = |other: usize| {
        Some((other, standings.share(standings.distinct[best], standings.distinct[other])?))
    };
    let shares = standings.field.others(best).filter_map(against);
    let (other, share) = shares.min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
    ((share.value - fresh.value).abs() > SMALL_EDGE).then(|| {
        format!(
            " The table is from the earlier games that picked it, so differs by chance: its closest there is {} against `{}`.",
            share.percent(),
            place_name(played, other)
        )
    })
}

pub const UNSETTLED: &str = "Change nothing until that is settled.";

/// What to do about the entrant at this index, which beats all the others. It says something of the
/// rules only if it is a way to play, and beats another: a search or a solver is merely skilful, and any
/// plan should beat `random`.
pub fn against_dominance(entrants: &[Player], best: usize) -> Option<String> {
    let is_a_plan =
        |player: &Player| matches!(player.kind, PlayerKind::Own { .. } | PlayerKind::External(..));
    let Player { name, .. } = &entrants[best];
    let has_a_rival =
        entrants.iter().any(|other| other.name != *name && other.kind != PlayerKind::Random);
    (is_a_plan(&entrants[best]) && has_a_rival).then(|| {
        format!(
            "If you want more than one way to play, weaken what `{name}` does, or write a strategy that answers it."
        )
    })
}

pub fn opening(played: &PlayedTournament, entry: &Entry) -> Opening {
    let (mut opening, verdict) = (Opening::default(), &played.verdict);
    opening.say(best(played));
    if !verdict.cycles.is_empty() {
        opening.say(cycles(played));
    }
    if let BestStrategy::Dominant(place) = verdict.best {
        opening.say(entry.how_it_plays(place_name(played, place)).unwrap_or_default());
    }
    let undone = verdict.unfinished.as_ref().and_then(|unfinished| unfinished.worst_case.as_ref());
    opening.caveats.extend(
        undone
            .filter(|case| !case.keeps_lead)
            .map(|_| "Many games do not end, and those could overturn its lead.".into()),
    );
    opening.advice = match (&verdict.best, &verdict.certainty) {
        (
            _,
            Certainty::Inconclusive(_)
            | Certainty::Unmeasured
            | Certainty::Remeasured { is_confirmed: false, .. },
        ) => Some(UNSETTLED.into()),
        _ if undone.is_some_and(|case| !case.keeps_lead) => Some(UNSETTLED.into()),
        (BestStrategy::Dominant(place), _) => {
            against_dominance(&played.entrants.players, played.standings.distinct[*place])
        }
        (BestStrategy::AllAlike, _) => {
            Some("Add a strategy that plays otherwise, with `-p`.".into())
        }
        _ => Some("Nothing here calls for a change.".into()),
    };
    opening
}

pub fn best(played: &PlayedTournament) -> String {
    let headline = headline(played);
    match played.verdict.certainty {
        Certainty::Remeasured { opponent, share, is_confirmed } => {
            let opponent = player_name(played, opponent);
            let table = if played.standings.objective.sides > 2 { "a table of " } else { "" };
            let fresh = if share.is_exact() { "" } else { ", measured again on fresh games" };
            let doubt = if is_confirmed {
                ""
            } else {
                " Those games alone do not confirm its lead; more games would tell."
            };
            format!(
                "{headline}. Its closest matchup is {} against {table}`{opponent}`{fresh}.{doubt}{}",
                rounded::share(share, 1.0 / played.standings.objective.sides as f64),
                closest_in_the_table(played, share).unwrap_or_default()
            )
        }
        Certainty::Unmeasured => format!(
            "{headline}. That is inconclusive, as some matchups have no finished game. Try a higher `max_turns`."
        ),
        Certainty::Within(reach) => format!(
            "{headline}. Any edge over the unbeaten is at most {}.",
            words::points_at_most(reach)
        ),
        Certainty::Inconclusive(reach) => format!(
            "{headline}. That is inconclusive: an edge of up to {} is still possible. More games would tell.",
            words::points_at_most(reach)
        ),
        Certainty::Certain => format!("{headline}."),
    }
}

/// The matchup with the most unfinished games, and whether such games could undo the best's lead.
pub fn unfinished(played: &PlayedTournament) -> Vec<String> {
    let Some(unfinished) = &played.verdict.unfinished else { return Vec::new() };
    let pairings = &played.standings.pairings;
    let worst = &pairings[unfinished.worst];
    let mut sentences = vec![format!(
        "Shares leave out unfinished games, which are over 1% in {} of {}. The most is {}, between `{}` and `{}`.",
        unfinished.count,
        words::counted(pairings.len() as u64, "matchup"),
        rounded::rate(worst.sample.unfinished_rate()),
        player_name(played, worst.player),
        player_name(played, worst.opponent),
    )];
    if let Some(case) = &unfinished.worst_case {
        let best = player_name(played, case.player);
        let opponent = player_name(played, case.opponent);
        let (least, most) = case.percent_range;
        sentences.push(if case.keeps_lead {
            format!("However they had ended, `{best}` would keep at least {least}% in every matchup.")
        } else {
            format!("Had they ended, `{best}` could have anywhere from {least}% to {most}% against `{opponent}`, so they could overturn its lead.")
        });
    }
    sentences
}

pub fn cycles(played: &PlayedTournament) -> String {
    let ring =
        |cycle: &Vec<usize>| words::ring(cycle, |place| format!("`{}`", place_name(played, place)));
    match &played.verdict.cycles[..] {
        [] => "No rock-paper-scissors cycle shows.".into(),
        [cycle] => format!("There is a rock-paper-scissors cycle: {}.", ring(cycle)),
        cycles => format!(
            "There are {} rock-paper-scissors cycles. In one, {}.",
            cycles.len(),
            ring(&cycles[0])
        ),
    }
}

pub fn dominated(played: &PlayedTournament) -> String {
    let dominated = &played.verdict.dominated;
    match dominated.len() {
        0 => "These games show no strategy to be dominated.".into(),
        count => format!(
            "{} {} dominated: another strategy beats {}, and does as well against all the rest.",
            names(played, dominated),
            if count == 1 { "is" } else { "are" },
            if count == 1 { "it" } else { "each" },
        ),
    }
}

pub fn mix(played: &PlayedTournament) -> Option<String> {
    let mix = played.standings.mix.as_ref()?;
    let used: Vec<usize> = (0..mix.len()).filter(|&place| mix[place] > 0.0).collect();
    let parts = used.iter().map(|&place| {
        format!("`{}` {}", place_name(played, place), Estimate::exact(mix[place]).rough_percent())
    });
    let mix_in_words = if used.len() == 1 {
        format!("{} alone", names(played, &used))
    } else {
        words::some_of(parts.collect(), MAX_NAMES)
    };
    let doubt = played.verdict.edge_over_mix.map_or(String::new(), |edge| {
        format!(
            " That is as measured: a strategy might beat it by up to {}.",
            words::points_at_most(edge)
        )
    });
    Some(format!("The equilibrium mix, which nothing here beats, is {mix_in_words}.{doubt}"))
}

pub fn copies(played: &PlayedTournament) -> Option<String> {
    let copies = played
        .standings
        .original
        .iter()
        .enumerate()
        .filter(|(player, original)| player != *original);
    let copies: Vec<String> = copies
        .map(|(player, &original)| {
            format!("`{}` as `{}`", player_name(played, player), player_name(played, original))
        })
        .collect();
    (!copies.is_empty()).then(|| {
        format!(
            "Some play just as another does, and count as one: {}.",
            words::some_of(copies, MAX_NAMES)
        )
    })
}

pub fn notes(played: &PlayedTournament, seed: Seed) -> Vec<String> {
    let pairings = &played.standings.pairings;
    let sampled: Vec<&Pairing> = pairings.iter().filter(|pairing| !pairing.sample.exact).collect();
    let mut notes = vec!["A rating is the share against the equilibrium mix, so the best strategies rate even. The verdict holds among these strategies only.".to_string()];
    let objective = played.standings.objective;
    if objective.members() > 1 {
        notes.push("A strategy takes every seat of one team, and has that team's share.".into());
    }
    if objective.sides > 2 {
        notes.push("Each strategy plays against a table of each other one. Ratings and the mix set those two matchups against each other, and say nothing of mixed tables.".into());
    }
    let games = sampled.iter().map(|pairing| pairing.sample.tally.games());
    if let Some((fewest, most)) = games.clone().min().zip(games.max()) {
        let from = if fewest < most { format!("{} to ", grouped(fewest)) } else { String::new() };
        let margin = sampled
            .iter()
            .filter_map(|pairing| played.standings.share_in(pairing, 0))
            .map(|share| share.margin())
            .reduce(f64::max)
            .unwrap_or(1.0);
        notes.push(format!(
                "From {from}{} a matchup with seed {}, seats rotated. With 95% confidence all the intervals hold at once; the widest is ±{}.",
                words::counted(most, "game"),
                seed.0,
                words::points_at_most(margin),
            ));
    }
    if sampled.len() < pairings.len() {
        let exact = words::counted((pairings.len() - sampled.len()) as u64, "matchup");
        notes.push(format!("In {exact} nobody uses chance, so there is one distinct game for each seating, and no interval."));
    }
    if played.verdict.ranked.len() > tables::PRINTED_MATRIX {
        notes.push(
            "The matrix is too wide to print: `--out` draws it, and `--json` lists it.".into(),
        );
    }
    notes
}
