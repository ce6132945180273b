//! Findings for the terminal: the answer, then the evidence, then what it rests on.

use super::columns::table;
use super::table_text;
use crate::explain::Findings;
use crate::explain::findings::Passage;

/// Prose is hard to read in lines longer than this.
const MAX_PROSE: usize = 100;

const USUAL_WIDTH: u16 = 80;

/// With a `width`, sentences are wrapped to fit. Tables always fit it, or else 80 columns.
pub fn text(findings: &Findings, width: Option<u16>) -> String {
    let prose = |sentences: &[String]| -> String {
        let wrap = |sentence: &String| match width {
            Some(width) => textwrap::fill(sentence, wrapping(width)) + "\n",
            None => format!("{sentence}\n"),
        };
        sentences.iter().map(wrap).collect()
    };
    let question = prose(std::slice::from_ref(&findings.question));
    let details = prose(&findings.further()).trim_end().to_string();
    let details = if details.is_empty() { details } else { details + "\n" };
    let mut blocks = match findings.opening.paragraph() {
        opening if opening.is_empty() => vec![question + &details],
        opening => vec![question + &prose(&[opening]), details],
    };
    let passage = |Passage { heading, sentences, layout, .. }: &Passage| {
        let drawn = layout.as_ref().map(|layout| table_text::table(layout, None, None));
        format!(
            "{heading}\n{}{}",
            textwrap::indent(&prose(sentences), "  "),
            drawn.unwrap_or_default()
        )
    };
    blocks.push(findings.story.iter().map(passage).collect());
    blocks.extend(
        findings.tables.iter().map(|rows| table(rows, width.unwrap_or(USUAL_WIDTH).into())),
    );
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
