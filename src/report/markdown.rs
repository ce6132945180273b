//! A document as Markdown, for a repository or a pull request.

use super::document::{Block, Listed, link, spans};
use crate::explain::findings::{Align, TextTable};

pub fn markdown(blocks: &[Block]) -> String {
    let block = |block: &Block| match block {
        Block::Heading(level, text) => format!("{} {}", "#".repeat(*level), plain(text)),
        Block::Plain(text) => paragraph(plain(text)),
        Block::Prose(text) | Block::Lead(text) => paragraph(prose(text)),
        Block::Scorecard(_) | Block::Contents => String::new(),
        Block::Bullets(items) => items
            .iter()
            .map(|item| format!("- {}", paragraph(prose(item))))
            .collect::<Vec<_>>()
            .join("\n"),
        Block::TextTable(rows) => table(rows),
        Block::Chart { finding, file, title, .. } => {
            let finding = finding
                .as_ref()
                .map_or(String::new(), |finding| paragraph(prose(finding)) + "\n\n");
            format!("{finding}![{}]({})", plain(&title.replace('`', "")), link(file))
        }
        Block::Command(command) => {
            let fence = "`".repeat(3 + command.matches('`').count());
            format!("{fence}\n{command}\n{fence}")
        }
        Block::Reports(reports) => {
            let line = |report: &Listed| {
                format!(
                    "- [{}]({}/report.md) {}",
                    plain(&report.title),
                    link(&report.folder),
                    prose(&report.line)
                )
            };
            Vec::from_iter(reports.iter().map(line)).join("\n")
        }
        Block::File { name, title } => format!("[{}]({})", plain(title), link(name)),
    };
    blocks.iter().map(block).filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// An underscore within a word is no markup, and reads better as it is.
fn plain(text: &str) -> String {
    let letters: Vec<char> = text.chars().collect();
    let in_a_word = |at: usize| {
        at > 0
            && letters[at - 1].is_alphanumeric()
            && letters.get(at + 1).is_some_and(|next| next.is_alphanumeric())
    };
    let is_markup = |at: usize| {
        "\\`*[]<>|#&~$@".contains(letters[at]) || (letters[at] == '_' && !in_a_word(at))
    };
    (0..letters.len())
        .flat_map(|at| is_markup(at).then_some('\\').into_iter().chain([letters[at]]))
        .collect()
}

fn prose(text: &str) -> String {
    spans(text.trim())
        .into_iter()
        .map(|(is_name, text)| if is_name { format!("`{text}`") } else { plain(text) })
        .collect()
}

/// Keeps text that starts a line from starting a list or a rule.
fn paragraph(mut text: String) -> String {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    if (digits == 0 && text.starts_with(['-', '+', '=']))
        || (digits > 0 && [". ", ") "].iter().any(|mark| text[digits..].starts_with(mark)))
    {
        text.insert(digits, '\\');
    }
    text
}

fn table(table: &TextTable) -> String {
    let cell = |text: &String| {
        spans(text)
            .into_iter()
            .map(
                |(is_name, text)| {
                    if is_name { format!("`{}`", text.replace('|', "\\|")) } else { plain(text) }
                },
            )
            .collect::<String>()
    };
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = table
        .columns
        .iter()
        .map(|(_, align)| if *align == Align::Right { "--:" } else { "---" }.to_string())
        .collect();
    let rows = table.rows.iter().map(|row| line(row.iter().map(cell).collect()));
    [line(table.columns.iter().map(|(heading, _)| cell(heading)).collect()), line(rule)]
        .into_iter()
        .chain(rows)
        .collect::<Vec<_>>()
        .join("\n")
}
