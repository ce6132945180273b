//! The figures of the decks that a search has found: their mix, their archetypes, and how far that can be trusted.

use super::league::{League, pool};
use super::model::Model;
use super::reply::Reply;
use super::result::{Archetype, GivenDecks, Metagame, RatedDeck};
use super::tables::{DeckLab, EVEN, SCALE, Shares};
use super::{cards, combos};
use crate::catalogue::Player;
use crate::error::{Kind, Result};
use crate::game::decks::{Card, Deck, by_archetype};
use crate::lab::Doubt;
use crate::lab::strength::moves;
use crate::lab::verdict::Verdict;
use crate::stats::{self, Estimate, Field};
use crate::study::plans::{PathsVerdict, Standing};

/// The decks that meet for the mix, unless more are in it.
const FINALISTS: usize = 10;
/// The pilot of the findings starts again from its first training, and practises with the finalists for so many stages.
pub const STAGES_OF_PRACTICE: usize = 2;
/// The parts of the budget: for all finalists, and then the close ones; for each look at the shares against the mix; for the given
/// decks; and for one more search, with its fresh games.
const MEETINGS: [f64; 2] = [0.04, 0.08];
const SHARES: [f64; 4] = [0.025, 0.025, 0.04, 0.06];
const GIVEN: f64 = 0.03;
const FURTHER: [f64; 2] = [0.03, 0.01];
/// A duel counts as even in the mix if it is this close, and is not shown to be otherwise.
const SLACK: f64 = 0.01;

fn practise(lab: &mut DeckLab, pilot: &Player, decks: &[Deck]) -> Result<()> {
    lab.pilot = pilot.clone();
    (0..STAGES_OF_PRACTICE).try_for_each(|_| lab.practise(decks))
}

fn given(lab: &mut DeckLab) -> Result<Option<GivenDecks>> {
    let decks = Vec::from_iter(lab.space.spec.given.iter().map(|list| list.deck.clone()));
    if decks.len() < 2 {
        return Ok(None);
    }
    let mut league = League::default();
    league.meet_among(lab, &decks, lab.games(GIVEN))?;
    let field = league.field_of(&decks, lab.confidence());
    let rated = |deck: usize| {
        let sum = field
            .others(deck)
            .map(|other| field.duels[deck][other])
            .reduce(|sum, duel| sum.minus_independent(duel.negated()));
        let share = sum.expect("there is another").scaled(1.0 / (decks.len() - 1) as f64);
        let [low, high] = [EVEN - SCALE.leeway(), EVEN + SCALE.leeway()];
        (share, Verdict::of_a_deal(Some(share), None, lab.panel.doubt(), low, high))
    };
    let rated = (0..decks.len()).map(rated).collect();
    Ok(Some(GivenDecks { field, rated }))
}

/// Each deck against the mix. A standing is undecided if a weaker learner would give another.
fn rate(
    lab: &mut DeckLab,
    decks: &[(Deck, f64)],
    mix: &[Deck],
    practised: &[Deck],
) -> Result<Vec<RatedDeck>> {
    let is_the_mix = |deck: &Deck| mix.iter().all(|one| one == deck);
    let all =
        Vec::from_iter(decks.iter().map(|one| one.0.clone()).filter(|deck| !is_the_mix(deck)));
    let (mut shares, mut weaker) = (Shares::default(), Shares::default());
    let (mut open, mut confidence) = (all.clone(), lab.confidence());
    for part in SHARES {
        shares.play(lab, &open, mix, lab.games(part))?;
        // An archetype's verdict hangs on its best list, so the further games go to those.
        let merit = |(deck, weight): &(Deck, f64)| (*weight, shares.of(deck, confidence).value);
        let mut ranked = Vec::from_iter(decks);
        ranked
            .sort_by(|one, other| merit(other).partial_cmp(&merit(one)).expect("they are numbers"));
        let archetypes = by_archetype(ranked.len(), |one, other| {
            lab.space.spec.are_alike(&ranked[one].0, &ranked[other].0)
        });
        confidence = lab.confidence().shared_by(archetypes.len());
        open = archetypes.iter().map(|lists| ranked[lists[0]].0.clone()).collect();
        open.retain(|deck| !is_the_mix(deck));
        open.retain(|deck| Standing::of(shares.of(deck, confidence), SCALE) == Standing::Undecided);
        if open.is_empty() {
            break;
        }
    }
    if let Some(player) = lab.panel.weaker() {
        lab.doing("Asking a weaker player");
        let pilot = lab.pilot.clone();
        practise(lab, player, practised)?;
        weaker.play(lab, &all, mix, lab.games(SHARES[0]))?;
        lab.pilot = pilot;
    }
    let rated = |(deck, weight): &(Deck, f64)| {
        let share =
            if is_the_mix(deck) { Estimate::exact(EVEN) } else { shares.of(deck, confidence) };
        let judge = |share| Standing::of(share, SCALE);
        let is_doubted = matches!(lab.panel.doubt(), Some(Doubt::Beaten | Doubt::Random))
            || moves(Some(share), Some(weaker.of(deck, confidence)), judge);
        let standing = if is_doubted { Standing::Undecided } else { judge(share) };
        RatedDeck { deck: deck.clone(), share, weight: *weight, standing }
    };
    Ok(decks.iter().map(rated).collect())
}

/// The `decks` are those of the `field`, the best first. However many cards two lists share, they are two archetypes if
/// both are viable parts of the mix and one clearly beats the other.
fn archetypes(lab: &DeckLab, model: &Model, decks: &[RatedDeck], field: &Field) -> Vec<Archetype> {
    let is_played =
        |deck: usize| decks[deck].weight > 0.0 && decks[deck].standing != Standing::Beaten;
    let groups = by_archetype(decks.len(), |one, other| {
        let is_lopsided = field.duels[one][other].plus(-EVEN).size().low > SCALE.leeway();
        lab.space.spec.are_alike(&decks[one].deck, &decks[other].deck)
            && !(is_lopsided && is_played(one) && is_played(other))
    });
    let archetype = |lists: &Vec<usize>| {
        let (leader, rows) = (&decks[lists[0]].deck, lab.space.game.card_rows());
        // A card names it less well if a better archetype has it, and then the more others do.
        let commonness = |card: Card| {
            let others = groups
                .iter()
                .map(|other| other[0])
                .filter(|&other| other != lists[0] && decks[other].deck.has(card));
            (
                rows[usize::from(card)].is_staple,
                others.clone().any(|other| other < lists[0]),
                2 * others.count() >= groups.len(),
            )
        };
        let mut key = model.cards_for(leader, None);
        key.retain(|&card| leader.has(card));
        key.sort_by_key(|&card| commonness(card));
        let standing = [Standing::Viable, Standing::Undecided]
            .into_iter()
            .find(|&best| lists.iter().any(|&list| decks[list].standing == best));
        let weight = lists.iter().map(|&list| decks[list].weight).sum();
        Archetype {
            lists: lists.clone(),
            key,
            weight,
            standing: standing.unwrap_or(Standing::Beaten),
        }
    };
    let mut all = Vec::from_iter(groups.iter().map(archetype));
    all.sort_by(|one, other| other.weight.total_cmp(&one.weight));
    all
}

pub fn measure(lab: &mut DeckLab, mut found: League, mut model: Model) -> Result<Metagame> {
    lab.doing("Setting the best decks against each other");
    found.prune(lab.space.spec, FINALISTS);
    let mut all = League::of(found.decks.clone());
    all.add(lab.space.spec.given.iter().map(|list| list.deck.clone()));
    let practised = [&all.decks[..], &found.contenders()].concat();
    practise(lab, &lab.panel.player, &practised)?;
    lab.steers = false;
    let given = given(lab)?;

    let mut league = League::of(found.decks.clone());
    league.meet_among(lab, &found.decks, lab.games(MEETINGS[0]))?;
    league.meet_among(lab, &league.contenders(), lab.games(MEETINGS[1]))?;
    let weights = league.standings(SLACK).into_iter().map(|(weight, _)| weight);
    let weighted =
        Vec::from_iter(all.decks.iter().cloned().zip(weights.chain(std::iter::repeat(0.0))));
    let mix = pool(weighted.iter().map(|(deck, weight)| (deck, *weight)));
    let mut decks = rate(lab, &weighted, &mix, &practised)?;
    let (finalists, others) = decks.split_at_mut(found.decks.len());
    for decks in [&mut *finalists, others] {
        decks.sort_by(|one, other| {
            other.weight.total_cmp(&one.weight).then(other.share.value.total_cmp(&one.share.value))
        });
    }
    let field = league
        .field_of(&Vec::from_iter(finalists.iter().map(|one| one.deck.clone())), lab.confidence());

    lab.doing("Searching once more");
    let reply = Reply { mix: &mix, known: &all.decks, unlike: &[], games: lab.games(FURTHER[0]) };
    let replies = reply.find(lab, &mut model)?;
    // A deck that was known already may be the best reply, and then has its share on fresh games.
    let best_known =
        decks.iter().max_by(|one, other| one.share.value.total_cmp(&other.share.value));
    let further =
        Vec::from_iter(replies.first().into_iter().chain(best_known.map(|one| &one.deck)).cloned());
    let mut fresh = Shares::default();
    fresh.play(lab, &further, &mix, lab.games(FURTHER[1]))?;
    let shares = Vec::from_iter(further.iter().map(|deck| fresh.of(deck, lab.confidence())));
    let further_gain =
        shares.iter().fold(Estimate::exact(EVEN), |most, &share| most.larger(share)).plus(-EVEN);

    let archetypes = archetypes(lab, &model, &decks[..found.decks.len()], &field);
    let standings = Vec::from_iter(archetypes.iter().map(|one| one.standing));
    let leaders = Vec::from_iter(archetypes.iter().map(|one| one.lists[0]));
    let mut verdict = PathsVerdict::of(&standings, &field.among(&leaders), SCALE.leeway());
    let last_reply = replies.first().map(|deck| {
        let standing = Standing::of(shares[0], SCALE);
        RatedDeck { deck: deck.clone(), share: shares[0], weight: 0.0, standing }
    });
    let may_rival = |one: &RatedDeck| {
        one.standing != Standing::Beaten
            && !lab.space.spec.are_alike(&one.deck, &decks[leaders[0]].deck)
    };
    let is_rivalled = decks[found.decks.len()..].iter().chain(&last_reply).any(may_rival);
    if verdict == PathsVerdict::Dominant && is_rivalled {
        verdict = PathsVerdict::Undecided;
    }
    decks.extend(last_reply.filter(|reply| reply.share.value > EVEN));

    let of_cards = cards::rate(lab, &mut model, &decks, &mix)
        .and_then(|cards| Ok((combos::find(lab, &model, &decks, &cards, &mix)?, cards)));
    let (combos, cards) = match of_cards {
        Err(error) if error.kind == Kind::Interrupted => Default::default(),
        of_cards => of_cards?,
    };
    let (decks_tried, games, unfinished) =
        (model.decks_tried, lab.played, stats::rate(lab.unfinished, lab.played, lab.confidence()));
    Ok(Metagame {
        decks,
        field,
        archetypes,
        verdict,
        given,
        further_gain,
        cards,
        combos,
        decks_tried,
        games,
        unfinished,
    })
}
