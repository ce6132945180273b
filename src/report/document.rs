//! A report as a list of blocks, which each format writes in its own way.

use crate::explain::findings::{Check, TextTable};
use crate::explain::{Findings, opening, words};
use crate::input::names;
use crate::request::Setup;
use crate::scenario::{Scenario, TargetVerdict};

pub enum Block {
    /// A heading in plain text, with its level counted from 1.
    Heading(usize, String),
    /// A person's own words: nothing in them is markup.
    Plain(String),
    /// Our sentences, in which backticks mark names.
    Prose(String),
    /// Prose that gives an answer.
    Lead(String),
    /// Each check, with the place of the section that it is from. Only a page has these two.
    Scorecard(Vec<(usize, Check)>),
    Contents,
    Bullets(Vec<String>),
    TextTable(TextTable),
    /// A chart, with its file's name and what it shows.
    Chart {
        /// The detail that it belongs to, if that says more than its title.
        finding: Option<String>,
        file: String,
        svg: String,
        title: String,
    },
    Command(String),
    Reports(Vec<Listed>),
    File {
        name: String,
        title: String,
    },
}

/// A report in an index.
pub struct Listed {
    pub folder: String,
    pub title: String,
    pub line: String,
}

/// One study in a report.
pub struct Chapter<'a> {
    /// Starts the name of each of its files.
    pub prefix: String,
    pub findings: &'a Findings,
    pub setup: Option<&'a Setup>,
}

impl Chapter<'_> {
    pub fn chart_file(&self, name: &str) -> String {
        format!("{}{name}.svg", self.prefix)
    }

    fn heading(&self) -> String {
        let question = self.findings.question.replace('`', "");
        match question.strip_suffix('?') {
            Some(asked) => format!("{asked}{}?", self.findings.opening.setting()),
            None => question,
        }
    }

    /// Each chart stands with the detail that says what its title does. The other details follow.
    fn evidence(&self, svgs: &[String]) -> Vec<Block> {
        let Findings { charts, tables, story, data, to_paste, .. } = self.findings;
        let mut details = Vec::from_iter(self.findings.further().into_iter().map(Some));
        let mut charts = Vec::from_iter(charts.iter().zip(svgs).map(|(chart, svg)| {
            let says_it = |detail: &Option<String>| {
                detail
                    .as_ref()
                    .is_some_and(|detail| detail.contains(chart.title.trim_end_matches('.')))
            };
            let place = details.iter().position(says_it);
            let finding = place.and_then(|place| details[place].take());
            let says_more =
                |detail: &String| detail.trim_end_matches('.') != chart.title.trim_end_matches('.');
            let finding = finding.filter(says_more);
            (
                place,
                Block::Chart {
                    finding,
                    file: self.chart_file(&chart.name),
                    svg: svg.clone(),
                    title: chart.title.clone(),
                },
            )
        }));
        let mut blocks =
            Vec::from_iter(to_paste.iter().map(|text| Block::Command(text.trim_end().into())));
        for (place, detail) in details.into_iter().enumerate() {
            match (detail, blocks.last_mut()) {
                (Some(detail), Some(Block::Bullets(bullets))) => bullets.push(detail),
                (Some(detail), _) => blocks.push(Block::Bullets(vec![detail])),
                (None, _) => blocks.extend(
                    charts.extract_if(.., |chart| chart.0 == Some(place)).map(|chart| chart.1),
                ),
            }
        }
        blocks.extend(charts.into_iter().map(|(_, chart)| chart));
        blocks.extend(tables.iter().cloned().map(Block::TextTable));
        let mut file = |is_there: bool, name: &str, title: &str| {
            blocks.extend(is_there.then(|| Block::File {
                name: format!("{}{name}", self.prefix),
                title: title.into(),
            }))
        };
        file(!story.is_empty(), "replay.html", "The game, turn by turn");
        file(!data.figures.is_empty(), super::FIGURES, "These figures as CSV");
        blocks
    }

    fn how_to_repeat(&self) -> Vec<Block> {
        let mut facts = self.findings.notes.clone();
        let Some(setup) = self.setup else { return vec![Block::Bullets(facts)] };
        let mut players: Vec<String> =
            setup.players.iter().map(|player| format!("`{player}`")).collect();
        players.dedup();
        facts.extend(
            (!players.is_empty()).then(|| format!("Players: {}.", words::some_of(players, 12))),
        );
        facts.extend(setup.seed.map(|seed| format!("Seed: {}.", seed.0)));
        vec![Block::Command(setup.command.clone()), Block::Bullets(facts)]
    }
}

fn targets(verdicts: &[TargetVerdict]) -> Vec<Block> {
    let row = |verdict: &TargetVerdict| {
        vec![verdict.outcome.name().into(), verdict.name(), verdict.measured(), verdict.allowed()]
    };
    let table =
        TextTable::new(&["result", "target", ">measured", ">allowed"], verdicts.iter().map(row));
    let caveat = verdicts.iter().find_map(TargetVerdict::caveat).map(Block::Prose);
    [Block::Heading(2, "Targets".into()), Block::TextTable(table)]
        .into_iter()
        .chain(caveat)
        .collect()
}

/// The checks of the first study, which is the one that answers the question, and then the targets.
fn scorecard(chapters: &[Chapter], verdicts: &[TargetVerdict]) -> Vec<(usize, Check)> {
    let mut checks =
        Vec::from_iter(chapters[0].findings.checks.iter().map(|check| (0, check.clone())));
    for verdict in verdicts {
        let title = verdict
            .title
            .clone()
            .unwrap_or_else(|| format!("{} is {}", verdict.subject(), verdict.allowed()));
        match checks.iter_mut().find(|(_, check)| check.title == title) {
            Some((_, check)) => check.outcome = check.outcome.max(verdict.outcome),
            None => checks.push((chapters.len(), Check::new(title, verdict.outcome))),
        }
    }
    checks
}

/// The answer and the scorecard, then each study's evidence, then how to repeat it. `svgs` has each chapter's charts.
pub fn report(
    scenario: Option<(&Scenario, &[TargetVerdict])>,
    chapters: &[Chapter],
    svgs: &[Vec<String>],
) -> Vec<Block> {
    let title =
        scenario.map_or_else(|| chapters[0].heading(), |(scenario, _)| scenario.title.clone());
    let verdicts = scenario.map_or(&[][..], |(_, verdicts)| verdicts);
    let openings = Vec::from_iter(chapters.iter().map(|chapter| &chapter.findings.opening));
    let mut blocks = vec![Block::Heading(1, title.clone())];
    let mut summary = opening::summary(&openings).into_iter();
    let answer = summary.next();
    blocks.extend(answer.clone().map(Block::Lead));
    blocks.extend(scenario.and_then(|(scenario, _)| scenario.about.clone()).map(Block::Plain));
    blocks.extend(summary.map(Block::Prose));
    blocks.extend(
        Some(scorecard(chapters, verdicts))
            .filter(|checks| !checks.is_empty())
            .map(Block::Scorecard),
    );
    blocks.push(Block::Contents);
    let is_one = chapters.len() == 1;
    for (chapter, svgs) in chapters.iter().zip(svgs) {
        let heading = Some(chapter.heading()).filter(|heading| *heading != title);
        blocks.push(Block::Heading(2, heading.unwrap_or("The evidence".into())));
        let own = chapter.findings.opening.paragraph_after(answer.as_deref().unwrap_or_default());
        blocks.extend((!own.is_empty()).then_some(Block::Lead(own)));
        blocks.extend(chapter.evidence(svgs));
    }
    blocks.extend(if verdicts.is_empty() { Vec::new() } else { targets(verdicts) });
    blocks.push(Block::Heading(2, "Method, and how to repeat this".into()));
    for chapter in chapters {
        blocks.extend((!is_one).then(|| Block::Heading(3, chapter.heading())));
        blocks.extend(chapter.how_to_repeat());
    }

    if let Some(setup) = chapters[0].setup {
        // A cell of a sheet has a dotted name, and is listed only if it was changed.
        let is_listed = |rule: &String| {
            setup.changes.contains(rule)
                || !rule.split('=').next().unwrap_or_default().contains('.')
        };
        let rules = Vec::from_iter(
            setup.rules.assignments().into_iter().filter(is_listed).map(|rule| format!("`{rule}`")),
        );
        let is_shared = chapters
            .iter()
            .all(|chapter| chapter.setup.is_some_and(|other| other.rules == setup.rules));
        let whose = if is_shared {
            ""
        } else {
            " in the first study, and in the others but for what their commands set"
        };
        blocks.push(Block::Heading(3, "Rules and assumptions".into()));
        blocks.extend([
            Block::Prose(format!("Rules in force{whose}: {}.", rules.join(", "))),
            Block::Bullets(setup.assumptions.clone()),
        ]);
    }
    blocks.push(Block::Plain(format!("Written by playtest {}.", env!("CARGO_PKG_VERSION"))));
    blocks.extend(scenario.map(|(scenario, _)| {
        Block::Command(format!(
            "playtest report {} --out DIR",
            names::for_shell(&scenario.file_name)
        ))
    }));
    blocks
}

/// Findings with no charts, in brief.
pub fn summary(findings: &Findings) -> Vec<Block> {
    let tables = findings.tables.iter().cloned().map(Block::TextTable);
    let answer = [Block::Lead(findings.opening.paragraph()), Block::Bullets(findings.further())];
    [Block::Heading(2, findings.question.clone())]
        .into_iter()
        .chain(answer)
        .chain(tables)
        .chain(findings.notes.iter().cloned().map(Block::Prose))
        .collect()
}

/// One line for each scenario: its answer, and what to do.
pub fn index(reports: &[(&Scenario, Vec<Findings>)]) -> Vec<Block> {
    let listed = |(scenario, findings): &(&Scenario, Vec<Findings>)| Listed {
        folder: scenario.name.clone(),
        title: scenario.title.clone(),
        line: opening::line(&Vec::from_iter(findings.iter().map(|findings| &findings.opening))),
    };
    vec![Block::Heading(1, "Findings".into()), Block::Reports(reports.iter().map(listed).collect())]
}

/// Prose in pieces, each marked true if it stood between backticks. A stray backtick is text.
pub fn spans(prose: &str) -> Vec<(bool, &str)> {
    let mut spans = Vec::new();
    let mut rest = prose;
    while let Some((before, (name, after))) =
        rest.split_once('`').and_then(|(before, after)| Some((before, after.split_once('`')?)))
    {
        spans.extend([(false, before), (true, name)]);
        rest = after;
    }
    spans.push((false, rest));
    spans.retain(|(_, text)| !text.is_empty());
    spans
}

/// A file's name, as a link has it.
pub fn link(name: &str) -> String {
    let encoded = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-_.".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    name.bytes().map(encoded).collect()
}
