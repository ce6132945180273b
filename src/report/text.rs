//! Findings for the terminal: the answer, then the evidence, then what it rests on.

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, presets};

use crate::explain::Findings;
use crate::explain::findings::{Align, Passage, TextTable};

/// Prose is hard to read in lines longer than this.
const MAX_PROSE: usize = 100;

/// With a `width`, sentences and wordy columns are wrapped to fit.
pub fn text(findings: &Findings, width: Option<u16>) -> String {
    let prose = |sentences: &[String]| -> String {
        let wrap = |sentence: &String| match width {
            Some(width) => textwrap::fill(sentence, wrapping(width)) + "\n",
            None => format!("{sentence}\n"),
        };
        sentences.iter().map(wrap).collect()
    };
    let mut blocks =
        vec![prose(std::slice::from_ref(&findings.question)) + &prose(&findings.answer)];
    let passage = |Passage { heading, sentences, .. }: &Passage| {
        sentences.iter().fold(format!("{heading}\n"), |text, sentence| {
            text + &textwrap::indent(&prose(std::slice::from_ref(sentence)), "  ")
        })
    };
    blocks.push(findings.story.iter().map(passage).collect());
    blocks.extend(findings.tables.iter().map(|rows| table(rows, width)));
    blocks.push(prose(&findings.notes));
    blocks.extend(findings.to_paste.clone());
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

/// Lines break only at spaces, so that flags and names stay whole.
fn wrapping(width: u16) -> textwrap::Options<'static> {
    textwrap::Options::new(usize::from(width).min(MAX_PROSE))
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false)
}

fn table(source: &TextTable, width: Option<u16>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(source.columns.iter().map(|(heading, _)| heading)).add_rows(&source.rows);
    if let Some(width) = width {
        table.set_width(width).set_content_arrangement(ContentArrangement::Dynamic);
    }
    for (index, (column, (_, align))) in table.column_iter_mut().zip(&source.columns).enumerate() {
        column.set_padding((2, 0));
        if *align == Align::Right {
            column.set_cell_alignment(CellAlignment::Right);
        }
        if *align == Align::Right || index == 0 {
            column.set_constraint(ColumnConstraint::ContentWidth);
        }
    }
    table.trim_fmt() + "\n"
}
