//! The cards and answers that a repair is to mend, with what would mend each.

use super::mending::{Mending, numbers_of};
use crate::engine::inspection::InterventionKind;
use crate::lab::verdict::{Judgement, Reason, Verdict};
use crate::measure::figures::part;
use crate::study::rank::answers::{Question, RankedAnswer};
use crate::study::rank::experiment::Experiment;
use crate::study::rank::prices::{Number, Probe};
use crate::study::rank::result::{RankedCard, Ranking};
use crate::study::since::RowKind;

/// What a dead and a weak subject count as, in leeways. One that is too strong counts as one, and its excess.
const DEAD: f64 = 0.75;
const WEAK: f64 = 0.5;

pub struct Flaw {
    pub title: String,
    /// It has none if it is an answer.
    pub cards: Vec<usize>,
    pub probe: Probe,
    /// The worth that it is to be brought under, if it is too strong.
    pub ceiling: Option<f64>,
    /// A trial, and the figure to raise it to, for players who cannot be relied on to see that it has become better.
    pub floor: (InterventionKind, f64),
    pub miss: f64,
    pub price: Option<Number>,
    pub others: Vec<Number>,
}

/// One that may be too strong is mended too, if its figure says so: other players could well find that it is.
fn miss_of(lab: &Experiment, judged: Judgement, ceiling: f64, is_a_card: bool) -> Option<f64> {
    let (leeway, excess) = (lab.scale.leeway(), part(judged.worth) - ceiling);
    let is_trusted = judged.reason != Some(Reason::WeakPlayers) && judged.worth.is_some();
    match judged.verdict {
        Verdict::TooStrong => Some(leeway + excess.max(0.0)),
        Verdict::Undecided if is_a_card && is_trusted && excess >= 0.0 => Some(leeway + excess),
        Verdict::Dead => Some(DEAD * leeway),
        Verdict::Weak => Some(WEAK * leeway),
        _ => None,
    }
}

fn is_sound(judged: Judgement) -> bool {
    judged.verdict == Verdict::Sound
}

/// The middle one of what sound subjects make of a side that must take them, or a little under even if that is less.
fn usual_forced(lab: &Experiment, forced: impl Iterator<Item = f64>) -> f64 {
    let mut forced = Vec::from_iter(forced);
    forced.sort_by(f64::total_cmp);
    forced
        .get(forced.len() / 2)
        .map_or(f64::MAX, |&middle| middle)
        .min(lab.thresholds.harmless(lab.scale))
}

/// The worth of one use at which all its uses are not too strong, or else that of the best sound answer.
fn ceiling_of(lab: &Experiment, question: &Question, answer: &RankedAnswer) -> f64 {
    let seats = answer.uptake.games.max(1) * lab.objective.seats as u64;
    let (uses, even) = ((answer.uptake.picks as f64 / seats as f64).max(1.0), lab.scale.even());
    let sound = question.answers.iter().filter(|other| is_sound(other.judged));
    sound
        .map(|other| part(other.judged.worth))
        .fold(even + (lab.must_buy() - even) / uses, f64::max)
}

fn of_a_card(
    lab: &Experiment,
    ranking: &Ranking,
    one: &RankedCard,
    mending: &Mending,
) -> Option<Flaw> {
    let (card, miss) = (&lab.cards[one.card], miss_of(lab, one.judged, lab.must_buy(), true)?);
    let cells = card.row.iter().flat_map(|row| &row.numbers);
    let others = cells.filter(|cell| {
        mending.may_change(cell) && (mending.is_told() || !card.prices.contains(&cell.option))
    });
    let of_the_group = |column: &str| {
        let option = |&card: &usize| lab.cards[card].row.as_ref()?.option(column).map(String::from);
        one.group.iter().map(option).collect::<Option<_>>().map(Number::Cells)
    };
    let sound = ranking.of_cards.ranked.iter().filter(|other| is_sound(other.judged));
    let floor = match one.judged.reason {
        Some(Reason::Dealt) => (one.trial().kind, lab.thresholds.harmful(lab.scale)),
        _ if card.prices.is_empty() => {
            (InterventionKind::Force, lab.thresholds.harmless(lab.scale))
        }
        _ => (
            InterventionKind::ForceAlone,
            usual_forced(lab, sound.filter_map(|other| Some(other.evidence.forced_alone?.value))),
        ),
    };
    Some(Flaw {
        title: card.title.clone(),
        cards: one.group.clone(),
        probe: one.probe(),
        ceiling: (!matches!(one.judged.verdict, Verdict::Weak | Verdict::Dead))
            .then(|| lab.must_buy()),
        floor,
        miss,
        price: (mending.may_change_prices() && !card.prices.is_empty())
            .then(|| Number::Price(one.group.clone())),
        others: others.filter_map(|cell| of_the_group(&cell.column)).collect(),
    })
}

fn of_an_answer(
    lab: &Experiment,
    question: &Question,
    one: &RankedAnswer,
    mending: &Mending,
) -> Option<Flaw> {
    let ceiling = ceiling_of(lab, question, one);
    let miss = miss_of(lab, one.judged, ceiling, false)?;
    let cells = &numbers_of(&lab.entry.spec, RowKind::Choice, &one.name)?.numbers;
    let place = lab
        .takes
        .answers
        .iter()
        .position(|known| (&known.question, &known.name) == (&question.text, &one.name))?;
    let sound = question.answers.iter().filter(|other| is_sound(other.judged));
    let forced =
        usual_forced(lab, sound.filter_map(|other| Some(other.evidence.forced_alone?.value)));
    let trial = InterventionKind::DenyOnce.of(&[lab.cards.len() + place]);
    Some(Flaw {
        title: one.name.clone(),
        cards: Vec::new(),
        probe: Probe { trial, is_dealt: false, offered: None },
        ceiling: (one.judged.verdict == Verdict::TooStrong).then_some(ceiling),
        floor: (InterventionKind::ForceAlone, forced),
        miss,
        price: None,
        others: cells
            .iter()
            .filter(|cell| mending.may_change(cell))
            .map(|cell| Number::Cells(vec![cell.option.clone()]))
            .collect(),
    })
}

/// The worst first.
pub fn of_choices(lab: &Experiment, ranking: &Ranking, mending: &Mending) -> Vec<Flaw> {
    let cards = ranking.of_cards.ranked.iter().filter(|one| one.group[0] == one.card);
    let answers = ranking.choices.iter().flat_map(|question| {
        question.answers.iter().filter_map(|one| of_an_answer(lab, question, one, mending))
    });
    let mut flaws = Vec::from_iter(
        cards.filter_map(|one| of_a_card(lab, ranking, one, mending)).chain(answers),
    );
    flaws.sort_by(|one, other| other.miss.total_cmp(&one.miss));
    flaws
}

/// Of all the cards and answers.
pub fn miss(lab: &Experiment, ranking: &Ranking) -> f64 {
    let cards = ranking
        .of_cards
        .ranked
        .iter()
        .filter_map(|one| miss_of(lab, one.judged, lab.must_buy(), true));
    let answers = ranking.choices.iter().flat_map(|question| {
        question
            .answers
            .iter()
            .filter_map(|one| miss_of(lab, one.judged, ceiling_of(lab, question, one), false))
    });
    cards.chain(answers).sum()
}
