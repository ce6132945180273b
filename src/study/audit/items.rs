//! Must-buy and dead items, each measured as `worth` does at today's price.

use super::auditor::{Auditor, SOLVER_SECONDS};
use super::finding::{Evidence, Finding, Limit, Status};
use crate::catalogue::Entry;
use crate::error::Result;
use crate::executor::Solver;
use crate::explain::findings::Table;
use crate::explain::words;
use crate::game::ItemSpec;
use crate::input::names::for_shell;
use crate::measure::data::Place;
use crate::measure::figures::{Figures, part};
use crate::study::exact;
use crate::study::worth::{self, Band, Thresholds};

/// All items together get this many budgets of games.
const BUDGETS: u64 = 4;

pub fn check(auditor: &Auditor, evidence: &mut Evidence) -> Result<()> {
    let (spec, rules) = (&auditor.entry.spec, &auditor.audit.rules);
    let is_for_sale = |&item: &usize| spec.items[item].is_for_sale(rules);
    let items: Vec<usize> = (0..spec.items.len()).filter(is_for_sale).collect();
    if items.is_empty() || auditor.seats == 1 {
        evidence.skip(
            "items",
            Status::NotApplicable,
            if items.is_empty() { "Nothing is for sale." } else { "There is one seat." },
        );
        return Ok(());
    }
    let bands = Thresholds {
        must_buy: auditor.threshold("must_buy"),
        real_choice: auditor.threshold("real_choice"),
    };

    let mut solved: Vec<Option<Result<(Figures, bool)>>> = items.iter().map(|_| None).collect();
    if let Some(best) = auditor.best_player()? {
        auditor
            .executor
            .progress
            .stage(&format!("{}, solving", auditor.doing()), Some(items.len() as u64));
        let (entry, ways) =
            (auditor.entry, auditor.limits(3 * SOLVER_SECONDS).ways_left() / items.len() as u64);
        let solve = |&item: &usize, solver: &Solver| {
            let table = worth::table(entry, rules, item, [best; 2]);
            match worth::settle(entry, &table, &solver.weighing_at_most(ways)) {
                Err(error) if error.is_inexact() => Ok((
                    exact::solve(
                        entry,
                        &table,
                        Entry::LEAST_LEVEL,
                        &solver.weighing_at_most(ways),
                    )?
                    .figures,
                    false,
                )),
                settled => settled.map(|(solved, settled)| (solved.figures, settled)),
            }
        };
        solved = auditor.executor.solve_each(&items, solve).into_iter().map(Some).collect();
    }

    let (mut rows, mut findings) = (Vec::new(), Vec::new());
    for (&item, solved) in items.iter().zip(solved) {
        let (figures, under) = match solved {
            Some(Ok((figures, settled))) if settled || figures.bounds.is_empty() => {
                (figures, "Under best play".into())
            }
            Some(Ok((figures, _))) => {
                let under = format!(
                    "Under best play with {}",
                    crate::explain::exact::bounds_listed(&figures.bounds)
                );
                (figures, under)
            }
            Some(Err(error)) if !error.is_inexact() => return Err(error),
            _ => {
                let variant = worth::table(auditor.entry, rules, item, [auditor.ordinary; 2]);
                let sampling = auditor.sampling(
                    auditor.part_of_budget((items.len() as u64).div_ceil(BUDGETS)),
                    items.len(),
                );
                let figures = Figures::sampled(
                    spec,
                    &variant,
                    Vec::new(),
                    sampling.seed,
                    &auditor.sample(&variant, sampling)?,
                );
                (figures, format!("Between `{}` players", auditor.ordinary.name))
            }
        };
        let (item, share) = (&spec.items[item], figures.players[0].share);
        let band = bands.band(share, auditor.seats);
        rows.push(vec![
            item.name.clone(),
            rules.whole(&item.price).to_string(),
            words::percent(share),
            words::percent(figures.buy_rate),
            band.name().into(),
        ]);
        findings.push(finding(auditor, evidence, (item, band), &figures, &under));
    }
    evidence.tables.push(Table::new(&["item", ">price", ">buyer's share", ">bought", ""], rows));
    evidence.findings.extend(findings);
    Ok(())
}

fn finding(
    auditor: &Auditor,
    evidence: &mut Evidence,
    (item, band): (&ItemSpec, Band),
    figures: &Figures,
    under: &str,
) -> Finding {
    let (at, share, even) =
        (Place::default().with("item", &item.name), figures.players[0].share, auditor.even());
    let figure = evidence.figure(&at, "worth", share);
    evidence.figure(&at, "buy_rate", figures.buy_rate);
    let (price, title) = (item.amount(auditor.audit.rules.whole(&item.price)), &item.title);
    let wins = format!(
        "{under}, a player who may buy it wins {} of games against those who may not.",
        words::percent(share)
    );
    let [must_buy, real_choice] =
        ["must_buy", "real_choice"].map(|name| auditor.threshold(name) * even);
    let is_dear = part(share) < (must_buy + real_choice) / 2.0;
    let is = match band {
        Band::MustBuy => "is underpriced, and a must-buy",
        Band::RealChoice => "is a real choice",
        Band::NotWorthIt => "is dead",
        Band::Undecided if is_dear => "may be dead",
        Band::Undecided => "may be a must-buy",
    };
    let says = format!("At {price} the {title} {is}. {wins}");
    let mut finding = match is_dear {
        true => Finding::judged("dead_item", says, figure, Limit::at_least(real_choice, even), 0.4)
            .matters("Nobody gains by buying it."),
        false => Finding::judged("must_buy", says, figure, Limit::at_most(must_buy, 1.0), 1.0)
            .matters("Buying it is no decision, and whoever misses that loses."),
    };
    finding.status = match band {
        Band::MustBuy | Band::NotWorthIt => Status::Flaw,
        Band::RealChoice => Status::Sound,
        Band::Undecided => Status::Undecided,
    };
    // A fixed strategy may not know how to use an item, or may never try. It is a flaw only if it
    // loses them as much as a must-buy gains.
    if band == Band::NotWorthIt && figures.counts.is_some() {
        let is_a_trap = share.is_some_and(|share| share.high < 2.0 * even - must_buy);
        finding.status = if is_a_trap { Status::Flaw } else { Status::Undecided };
        finding.says = match part(figures.buy_rate) {
            0.0 => format!(
                "`{}` never buys the {title}, so its worth is not known.",
                auditor.ordinary.name
            ),
            _ => format!(
                "At {price} the {title} does not help these players, who may just not know how to use it. {wins}"
            ),
        };
    }
    finding.deeper(format!("{} {}", auditor.command("worth"), for_shell(&item.name)))
}
