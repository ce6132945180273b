//! A document as one page that needs no other file, and no script to be read.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::document::{Block, link, spans};
use crate::explain::findings::{Align, Check, TextTable};
use crate::measure::bounds::RangeVerdict;

/// A table with more rows is folded, unless it is the first of its study.
const LONG_TABLE: usize = 10;

/// A whole page around `body`, with `style` added to what all pages share.
pub fn page(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(include_str!("assets/page.css"))) (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

/// The first block is the heading.
pub fn html(blocks: &[Block]) -> String {
    let title = if let Some(Block::Heading(_, title)) = blocks.first() { title } else { "" };
    let is_table = |block: &Block| matches!(block, Block::TextTable(_));
    let body = html! {
        @for (place, each) in blocks.iter().enumerate() { (block(each, &blocks[..place], blocks)) "\n" }
        @if blocks.iter().any(is_table) { script { (PreEscaped(include_str!("assets/tables.js"))) } }
    };
    page(title, "", body)
}

fn sections(blocks: &[Block]) -> impl Iterator<Item = &String> {
    blocks
        .iter()
        .filter_map(|block| if let Block::Heading(2, title) = block { Some(title) } else { None })
}

fn block(block: &Block, before: &[Block], all: &[Block]) -> Markup {
    let follows_a_table = matches!(before.last(), Some(Block::TextTable(_)));
    html! {
        @match block {
            Block::Heading(1, text) => h1 { (text) },
            Block::Heading(2, text) => h2 id={ "part-" (sections(before).count()) } { (text) },
            Block::Heading(_, text) => h3 { (text) },
            Block::Plain(text) => p { (text) },
            Block::Prose(text) => p { (prose(text)) },
            Block::Lead(text) => p.lead { (prose(text)) },
            Block::Bullets(items) => ul { @for item in items { li { (prose(item)) } } },
            Block::Scorecard(checks) => (scorecard(checks)),
            Block::Contents => nav aria-label="Contents" {
                h3 { "Contents" }
                ol { @for (place, title) in sections(all).enumerate() { li { a href={ "#part-" (place) } { (title) } } } }
            },
            Block::TextTable(rows) => @if rows.rows.len() > LONG_TABLE {
                details open[!follows_a_table] { summary { (contents_of(rows)) } (table(rows)) }
            } @else { (table(rows)) },
            Block::Chart { finding, svg, title, .. } => section.finding {
                @if let Some(finding) = finding { p { (prose(finding)) } }
                // The drawing escapes its own text.
                div.wide.chart role="img" tabindex="0" aria-label=(title.replace('`', "")) { (PreEscaped(svg)) }
            },
            Block::Command(command) => pre { (command) },
            Block::Reports(reports) => ul {
                @for report in reports { li { a href={ (link(&report.folder)) "/report.html" } { (report.title) } " " (prose(&report.line)) } }
            },
            Block::File { name, title } => p { a href=(link(name)) { (title) } },
        }
    }
}

/// A sign and a word go with each colour, for a reader who cannot tell those apart.
fn scorecard(checks: &[(usize, Check)]) -> Markup {
    html! {
        ul.scorecard aria-label="Scorecard" {
            @for (section, Check { title, outcome }) in checks {
                @let (class, mark) = match outcome {
                    RangeVerdict::Pass => ("pass", "✓ Pass"),
                    RangeVerdict::Undecided => ("open", "? Undecided"),
                    RangeVerdict::Fail => ("fail", "✗ Fail"),
                };
                li class=(class) { a href={ "#part-" (section) } { b { (mark) } (prose(title)) } }
            }
        }
    }
}

pub fn prose(text: &str) -> Markup {
    html! { @for (is_name, text) in spans(text.trim()) { @if is_name { code { (text) } } @else { (text) } } }
}

/// `Table: event (31 rows)`.
fn contents_of(table: &TextTable) -> String {
    let heading =
        table.columns.iter().map(|(heading, _)| heading).find(|heading| !heading.is_empty());
    format!("Table: {} ({} rows)", heading.map_or("figures", String::as_str), table.rows.len())
}

fn table(table: &TextTable) -> Markup {
    let class = |column: usize| (table.columns[column].1 == Align::Right).then_some("figure");
    html! {
        div.wide tabindex="0" { table {
            thead { tr { @for (column, (heading, _)) in table.columns.iter().enumerate() { th class=[class(column)] { (prose(heading)) } } } }
            tbody { @for row in &table.rows { tr { @for (column, cell) in row.iter().enumerate() { td class=[class(column)] { (prose(cell)) } } } } }
        } }
    }
}
