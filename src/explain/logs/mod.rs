//! The findings of `logs`.

mod figures;
mod model;
mod plays;
mod tables;

use super::{Explain, Findings, rounded, words};
use crate::catalogue::Catalogue;
use crate::error::Result;
use crate::game::GameSpec;
use crate::input::names::{quote, some_of};
use crate::logs::{Figure, Log, key};
use crate::study::logs::{Logs, LogsResult};

/// The notes name this many places that could not be read. The JSON has all.
const MOST_PROBLEMS: usize = 50;

/// The words for the figures of one log.
struct Words<'a> {
    log: &'a Log,
    spec: &'a GameSpec,
}

impl Words<'_> {
    /// A faction or team as the log first spells it.
    fn spelled(&self, name: &str) -> String {
        let all = self.log.plays.iter().flat_map(|play| &play.participants);
        let mut names = all.flat_map(|one| one.faction.iter().chain(&one.team));
        names.find(|own| key(own) == name).map_or(name.into(), String::clone)
    }

    /// A seat, faction or team.
    fn holder(&self, figure: &Figure) -> String {
        match figure {
            Figure::SeatShare(seat) => self.spec.seat_title(*seat),
            Figure::FactionShare(name) => format!("the faction {}", self.spelled(name)),
            Figure::TeamWinRate(name) => format!("the team {}", self.spelled(name)),
            _ => "the table".into(),
        }
    }

    fn title(&self, figure: &Figure) -> String {
        match figure {
            Figure::SeatShare(_) | Figure::FactionShare(_) => {
                format!("the share of {}", self.holder(figure))
            }
            Figure::WinRate | Figure::TeamWinRate(_) => {
                format!("the win rate of {}", self.holder(figure))
            }
            Figure::Draws => "the rate of draws".into(),
            Figure::MeanScore => "the mean score".into(),
            Figure::WinningScore => "the winning score".into(),
            Figure::Margin => "the margin".into(),
            Figure::Turns => "the length in turns".into(),
            Figure::Rounds => "the length in rounds".into(),
            Figure::Minutes => "the length in minutes".into(),
            Figure::Event(_) => figure.metric().title(self.spec),
        }
    }

    fn pair(figure: &Figure, values: [f64; 2]) -> [String; 2] {
        if figure.is_a_part() { rounded::percents(values) } else { rounded::amounts(values) }
    }
}

impl Explain for Logs {
    fn explain(&self, result: LogsResult, catalogue: &Catalogue) -> Result<Findings> {
        let entry = self.model.as_ref().map(|model| catalogue.game(&model.game)).transpose()?;
        let no_game = GameSpec::default();
        let words = Words { log: &self.log, spec: entry.map_or(&no_game, |entry| &entry.spec) };
        let plays = words::counted(self.log.plays.len() as u64, "play");
        let question = match (entry, &self.model) {
            (Some(entry), Some(model)) if !model.unknowns.is_empty() => {
                format!("Which values make {} agree with {plays}?", entry.spec.title())
            }
            (Some(entry), _) => {
                format!("Does the model of {} agree with {plays}?", entry.spec.title())
            }
            _ => format!("What can be told from {plays}?"),
        };
        let mut findings = Findings::new("logs", question, &figures::json(self, &words, &result));
        findings.data = figures::data(self, &result);
        let modelled = self.model.as_ref().zip(result.modelled.as_ref());
        if let Some((asked, modelled)) = modelled {
            model::add(&mut findings, &words, asked, modelled);
        }
        plays::add(&mut findings, &words, self, &result);
        tables::add(&mut findings, &words, self, &result);
        add_notes(&mut findings, self);
        if let Some((entry, (asked, _))) = entry.zip(modelled) {
            words::rest_on(&mut findings, entry, &asked.rules);
        }
        Ok(findings)
    }
}

fn add_notes(findings: &mut Findings, logs: &Logs) {
    let Log { problems, assumptions, partial, won_by_highest, won_by_lowest, .. } = &logs.log;
    if !problems.is_empty() {
        let places = rounded::counted(problems.len(), "place");
        findings
            .opening
            .caveats
            .push(format!("The notes name {places} in the file that could not be read."));
    }
    findings.opening.caveats.splice(..0, partial.clone());
    for (&plays, best) in [(won_by_highest, "highest"), (won_by_lowest, "lowest")] {
        findings.details.extend((plays > 0).then(|| {
            let plays = rounded::counted(plays, "play");
            format!("In {plays} no winner is marked, so the {best} score wins.")
        }));
    }
    let notes = &mut findings.notes;
    notes.extend(problems.iter().take(MOST_PROBLEMS).map(|problem| words::capitalised(problem)));
    notes.extend(
        (problems.len() > MOST_PROBLEMS)
            .then(|| format!("`--json` lists all {} such places.", problems.len())),
    );
    notes.extend(assumptions.iter().cloned());
    notes.push(format!(
        "From {}. Each figure uses the plays that can give it. Brackets hold the true figure with 95% confidence, those of all seats, factions and teams at once, if the plays are typical of your table.",
        some_of(logs.files.iter().map(|file| quote(file)).collect(), 3)
    ));
}
