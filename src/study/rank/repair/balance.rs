//! What a repair must hold while it changes numbers: the seats, the factions, what is dealt, and the length.

use super::mending::Mending;
use crate::error::{Kind, Result};
use crate::game::Settings;
use crate::lab::{Effort, Sampling, Stream};
use crate::measure::figures::part;
use crate::stats::Estimate;
use crate::study::rank::deals::{self, RankedDeal};
use crate::study::rank::experiment::Experiment;
use crate::study::rank::factions;
use crate::study::rank::result::Factions;

/// A change should keep games within the first of these multiples of today's length, and must keep them within the second.
pub const LENGTH: [f64; 2] = [1.2, 1.5];
/// It may leave this further part of the games unfinished.
const UNFINISHED: f64 = 0.02;
/// The part of a ranking's games for holding one change against today's rules, with the least and the most.
const WATCHING: (f64, u64, u64) = (0.004, 600, 10_000);

/// Each figure is a distance from even, in the order of the game's seats, factions and matchups.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Balance {
    pub seats: Vec<Estimate>,
    /// The factions, and then each of the things that are named.
    pub dealt: Vec<Estimate>,
    pub matchups: Vec<Estimate>,
    pub turns: f64,
    unfinished: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Upset {
    Nothing,
    Length,
    Much,
}

const EVEN: Estimate = Estimate { value: 0.0, low: 0.0, high: 0.0 };

impl Balance {
    /// `named` are kinds and names among the `deals`.
    pub fn of(
        lab: &Experiment,
        factions: Option<&Factions>,
        deals: &[RankedDeal],
        named: &[[String; 2]],
    ) -> Self {
        let mut balance =
            Self { dealt: vec![EVEN; lab.entry.spec.factions.len()], ..Self::default() };
        if let Some(Factions { ranked, figures, even, .. }) = factions {
            for one in ranked {
                balance.dealt[one.faction] = one.figure.map_or(EVEN, |figure| figure.plus(-even));
            }
            let seats =
                Vec::from_iter(figures.seats.iter().filter_map(|seat| factions::merit(lab, seat)));
            let mean = seats.iter().map(|seat| seat.value).sum::<f64>() / seats.len() as f64;
            balance.seats = seats.into_iter().map(|seat| seat.plus(-mean)).collect();
            balance.seats.resize(lab.objective.seats, EVEN);
            balance.matchups = figures
                .matchups
                .iter()
                .map(|one| one.share.map_or(EVEN, |share| share.plus(-0.5)))
                .collect();
            (balance.turns, balance.unfinished) =
                (part(figures.turns.mean), part(figures.unfinished_rate));
        }
        balance.dealt.extend(
            named
                .iter()
                .map(|[kind, name]| {
                    let deal = deals.iter().find(|deal| deal.kind == *kind)?;
                    Some(deal.names.iter().find(|one| one.name == *name)?.figure?.plus(-deal.even))
                })
                .map(|edge| edge.unwrap_or(EVEN)),
        );
        balance
    }

    /// With players who do not train on for the `rules`, and always on the same dice. `None` if the game cannot be played so.
    pub fn measure(
        lab: &Experiment,
        rules: &Settings,
        named: &[[String; 2]],
        games: u64,
    ) -> Result<Option<Self>> {
        let seed = Stream::BALANCE.of(lab.sampling.seed);
        let sampling = Sampling { effort: Effort::Games(games), seed, ..lab.sampling };
        let player = lab.entry.adapting(&lab.panel.player, "never", lab.rules)?;
        let measure = || {
            let factions =
                factions::judge(lab, factions::figures(lab, &player, rules, sampling)?, None);
            let table = lab.under(rules).table(&player, &player);
            let deals = (!named.is_empty())
                .then(|| deals::watch(lab, &table, sampling, games))
                .transpose()?;
            Ok::<_, crate::Error>(Self::of(
                lab,
                Some(&factions),
                deals.as_ref().map_or(&[], |seats| &seats.deals),
                named,
            ))
        };
        match measure() {
            Err(error) if error.kind == Kind::Failure || error.is_inexact() => Ok(None),
            balance => balance.map(Some),
        }
    }

    /// As a multiple of the other's, or the other's of this, whichever is more.
    pub fn length_against(&self, usual: &Self) -> f64 {
        let times = self.turns.max(1.0) / usual.turns.max(1.0);
        times.max(1.0 / times)
    }

    pub fn stalls_more_than(&self, usual: &Self) -> bool {
        self.unfinished > usual.unfinished + UNFINISHED
    }

    /// A seat or a faction is upset if it is shown to be unfair, and is further from even than it was by the whole leeway.
    fn upset(&self, usual: &Self, leeway: f64) -> Upset {
        let pairs = self.seats.iter().zip(&usual.seats).chain(self.dealt.iter().zip(&usual.dealt));
        let is_upset = |(now, then): (&Estimate, &Estimate)| {
            now.size().low > leeway && now.value.abs() > then.value.abs() + leeway
        };
        match self.length_against(usual) {
            length
                if length > LENGTH[1]
                    || self.stalls_more_than(usual)
                    || pairs.into_iter().any(is_upset) =>
            {
                Upset::Much
            }
            length if length > LENGTH[0] => Upset::Length,
            _ => Upset::Nothing,
        }
    }
}

fn watch(lab: &Experiment, rules: &Settings, mending: &Mending) -> Result<Option<Balance>> {
    let (part, least, most) = WATCHING;
    let names = (lab.entry.spec.factions.len() + mending.deals.len()).max(1) as u64;
    let games = ((part * lab.budget as f64) as u64).clamp(least, most).max(100 * names);
    Balance::measure(lab, rules, &mending.deals, games)
}

/// That of today's rules, if it can be measured.
pub fn usual(lab: &Experiment, mending: &mut Mending) -> Result<Option<Balance>> {
    if mending.usual.is_none() {
        mending.usual = watch(lab, &mending.today, mending)?;
    }
    Ok(mending.usual.clone())
}

pub fn upset_by(lab: &Experiment, rules: &Settings, mending: &mut Mending) -> Result<Upset> {
    let Some(usual) = usual(lab, mending)? else { return Ok(Upset::Nothing) };
    Ok(watch(lab, rules, mending)?.map_or(Upset::Much, |now| now.upset(&usual, lab.scale.leeway())))
}
