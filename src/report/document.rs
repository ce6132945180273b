//! A report as a list of blocks, which each format writes in its own way.

use crate::explain::findings::TextTable;
use crate::explain::{Findings, words};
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
    Bullets(Vec<String>),
    TextTable(TextTable),
    /// A chart, with its file's name and what it shows.
    Chart {
        file: String,
        svg: String,
        title: String,
    },
    Command(String),
    /// A link to another report, by the name of its folder.
    Report {
        folder: String,
        title: String,
    },
    File {
        name: String,
        title: String,
    },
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

    /// The answer: its first sentence, and then the rest.
    fn verdict(&self) -> Vec<Block> {
        let (first, rest) = self
            .findings
            .answer
            .split_first()
            .map_or((None, &[][..]), |(first, rest)| (Some(first), rest));
        first
            .cloned()
            .map(Block::Prose)
            .into_iter()
            .chain((!rest.is_empty()).then(|| Block::Bullets(rest.to_vec())))
            .chain(self.findings.to_paste.iter().map(|text| Block::Command(text.trim_end().into())))
            .collect()
    }

    fn evidence(&self, svgs: &[String]) -> Vec<Block> {
        let Findings { charts, tables, story, data, .. } = self.findings;
        let charts = charts.iter().zip(svgs).map(|(chart, svg)| Block::Chart {
            file: self.chart_file(&chart.name),
            svg: svg.clone(),
            title: chart.title.replace('`', ""),
        });
        let mut blocks: Vec<Block> =
            charts.chain(tables.iter().cloned().map(Block::TextTable)).collect();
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

/// The verdicts, then the charts and tables, then how to repeat it. `svgs` has each chapter's charts.
pub fn report(
    scenario: Option<(&Scenario, &[TargetVerdict])>,
    chapters: &[Chapter],
    svgs: &[Vec<String>],
) -> Vec<Block> {
    let question = |chapter: &Chapter| chapter.findings.question.replace('`', "");
    let title =
        scenario.map_or_else(|| question(&chapters[0]), |(scenario, _)| scenario.title.clone());
    let mut blocks = vec![Block::Heading(1, title.clone())];
    blocks.extend(scenario.and_then(|(scenario, _)| scenario.about.clone()).map(Block::Plain));
    let mut part = |heading: Option<&str>, content: &dyn Fn(usize, &Chapter) -> Vec<Block>| {
        blocks.extend(heading.map(|heading| Block::Heading(2, heading.into())));
        for (index, chapter) in chapters.iter().enumerate() {
            let is_named = chapters.len() > 1 || (heading.is_none() && question(chapter) != title);
            blocks
                .extend(is_named.then(|| {
                    Block::Heading(2 + usize::from(heading.is_some()), question(chapter))
                }));
            blocks.extend(content(index, chapter));
        }
        if let (None, Some((_, verdicts @ [_, ..]))) = (heading, scenario) {
            let row = |verdict: &TargetVerdict| {
                vec![
                    verdict.outcome.name().into(),
                    verdict.name(),
                    verdict.measured(),
                    verdict.allowed(),
                ]
            };
            blocks.extend([
                Block::Heading(2, "Targets".into()),
                Block::TextTable(TextTable::new(
                    &["result", "target", ">measured", ">allowed"],
                    verdicts.iter().map(row),
                )),
            ]);
            blocks.extend(verdicts.iter().find_map(TargetVerdict::caveat).map(Block::Prose));
        }
    };
    part(None, &|_, chapter| chapter.verdict());
    part(Some("Charts and tables"), &|index, chapter| chapter.evidence(&svgs[index]));
    part(Some("To repeat this"), &|_, chapter| chapter.how_to_repeat());

    if let Some(setup) = chapters[0].setup {
        let rules: Vec<String> =
            setup.rules.assignments().iter().map(|rule| format!("`{rule}`")).collect();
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
    let chapter = Chapter { prefix: String::new(), findings, setup: None };
    let tables = findings.tables.iter().cloned().map(Block::TextTable);
    [Block::Heading(2, findings.question.clone())]
        .into_iter()
        .chain(chapter.verdict())
        .chain(tables)
        .chain(findings.notes.iter().cloned().map(Block::Prose))
        .collect()
}

/// Each scenario with the first sentence of each of its answers.
pub fn index(reports: &[(&Scenario, Vec<Findings>)]) -> Vec<Block> {
    let mut blocks = vec![Block::Heading(1, "Findings".into())];
    for (scenario, findings) in reports {
        let headline = |findings: &Findings| match findings.question == scenario.title {
            true => findings.headline(),
            false => format!("{} {}", findings.question, findings.headline()),
        };
        blocks.push(Block::Report { folder: scenario.name.clone(), title: scenario.title.clone() });
        blocks.push(Block::Bullets(findings.iter().map(headline).collect()));
    }
    blocks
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
