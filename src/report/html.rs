//! A document as one page that needs nothing else: no script, no font and no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::document::{Block, link, spans};
use crate::explain::findings::{Align, TextTable};

const STYLE: &str = "
body { font: 17px/1.5 system-ui, sans-serif; color: #222; background: #fff; max-width: 60rem; margin: 1rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; line-height: 1.25 } h2 { font-size: 1.2rem; margin-top: 2rem } h3 { font-size: 1rem }
code, pre { font: .88em ui-monospace, monospace; background: #f1f3f5; border-radius: .2rem } code { padding: 0 .15em }
pre { padding: .6rem; white-space: pre-wrap } ul { padding-left: 1.2rem }
.wide { overflow-x: auto; margin: 1rem 0 } .wide svg { width: 100%; min-width: 34rem; max-width: 780px; height: auto }
table { border-collapse: collapse; font-size: .88rem } th, td { padding: .25rem .6rem; text-align: left; border-bottom: 1px solid #ddd }
td:first-child { min-width: max-content } .figure { text-align: right; font-variant-numeric: tabular-nums } td.figure { white-space: nowrap }
@media print {
  body { font-size: 10.5pt; max-width: none; margin: 0; padding: 0 } h2, h3 { break-after: avoid } svg, tr { break-inside: avoid }
  .wide { overflow: visible } table { font-size: 8pt } th, td { padding: .15rem .3rem } td.figure { white-space: normal }
}
";

/// A whole page around `body`, with `style` added to what all pages share.
pub fn page(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(STYLE)) (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

/// The first block is the heading.
pub fn html(blocks: &[Block]) -> String {
    let title = if let Some(Block::Heading(_, title)) = blocks.first() { title } else { "" };
    page(title, "", html! { @for each in blocks { (block(each)) "\n" } })
}

fn block(block: &Block) -> Markup {
    html! {
        @match block {
            Block::Heading(1, text) => h1 { (text) },
            Block::Heading(2, text) => h2 { (text) },
            Block::Heading(_, text) => h3 { (text) },
            Block::Plain(text) => p { (text) },
            Block::Prose(text) => p { (prose(text)) },
            Block::Bullets(items) => ul { @for item in items { li { (prose(item)) } } },
            Block::TextTable(rows) => div.wide tabindex="0" { (table(rows)) },
            // The drawing escapes its own text.
            Block::Chart { svg, title, .. } => div.wide role="img" aria-label=(title) { (PreEscaped(svg)) },
            Block::Command(command) => pre { (command) },
            Block::Report { folder, title } => h2 { a href={ (link(folder)) "/report.html" } { (title) } },
            Block::File { name, title } => p { a href=(link(name)) { (title) } },
        }
    }
}

pub fn prose(text: &str) -> Markup {
    html! { @for (is_name, text) in spans(text) { @if is_name { code { (text) } } @else { (text) } } }
}

fn table(table: &TextTable) -> Markup {
    let class = |column: usize| (table.columns[column].1 == Align::Right).then_some("figure");
    html! {
        table {
            thead { tr { @for (column, (heading, _)) in table.columns.iter().enumerate() { th class=[class(column)] { (prose(heading)) } } } }
            tbody { @for row in &table.rows { tr { @for (column, cell) in row.iter().enumerate() { td class=[class(column)] { (prose(cell)) } } } } }
        }
    }
}
