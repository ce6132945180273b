//! A file that a person wrote, as text, however their editor saved it.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::names::quote;
use crate::error::{Error, Result};

/// A top-level domain whose usual encoding is Windows's western one.
const WESTERN: &[u8] = b"fr";

/// An error shows this much of a long line.
const MAX_SHOWN: usize = 100;

#[derive(Debug)]
pub struct Source {
    pub path: PathBuf,
    /// With `\n` at the end of each line.
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_up_to(path, 1)
    }

    pub fn read_up_to(path: &Path, max_megabytes: u64) -> Result<Self> {
        let text = decode(&bytes_in(path, max_megabytes)?).ok_or_else(|| {
            let name = quote(&path.to_string_lossy());
            Error::input(format!("{name} is not a text file"))
                .fix("save it as plain text, in UTF-8.")
        })?;
        Ok(Self { path: path.into(), text })
    }

    /// The file, line and column of these bytes, and the line itself.
    pub fn place(&self, span: &Range<usize>) -> String {
        let (number, before, line) = self.line_at(span.start);
        let column = before.chars().count();
        let shown: String =
            line.chars().skip(column.saturating_sub(MAX_SHOWN / 2)).take(MAX_SHOWN).collect();
        let margin = " ".repeat(number.to_string().len());
        let path = printable(&self.path.to_string_lossy());
        format!("{margin} ┌─ {path}:{number}:{}\n{number} │ {}", column + 1, printable(&shown))
    }

    /// As [`Self::place`], for a line counted from 1. With none, the file alone.
    pub fn place_of_line(&self, line: Option<usize>) -> String {
        let Some(line) = line else {
            return format!("  ┌─ {}", printable(&self.path.to_string_lossy()));
        };
        let start =
            self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        self.place(&(start..start))
    }

    /// The number of the line that holds a byte, that line up to the byte, and all of it.
    pub fn line_at(&self, byte: usize) -> (usize, &str, &str) {
        let byte = (0..=byte.min(self.text.len().saturating_sub(1)))
            .rfind(|&byte| self.text.is_char_boundary(byte))
            .unwrap_or(0);
        let start = self.text[..byte].rfind('\n').map_or(0, |end| end + 1);
        (
            self.text[..start].lines().count() + 1,
            &self.text[start..byte],
            self.text[start..].lines().next().unwrap_or_default(),
        )
    }
}

/// A larger file is refused without being read to its end.
pub fn bytes_in(path: &Path, max_megabytes: u64) -> Result<Vec<u8>> {
    let name = quote(&path.to_string_lossy());
    let max_bytes = max_megabytes * 1_000_000;
    let mut bytes = Vec::new();
    let read =
        std::fs::File::open(path).and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes));
    read.map_err(|error| {
        Error::input(format!("cannot read {name}: {error}"))
            .fix("check its name, and the folder that you are in.")
    })?;
    if bytes.len() as u64 > max_bytes {
        return Err(Error::input(format!("{name} is larger than {max_megabytes} MB"))
            .fix("check that it is the right file, or split it."));
    }
    Ok(bytes)
}

/// No terminal, page or XML file is to meet a control code.
pub fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}

/// Another program's output, with each line on a new one behind a margin.
pub fn margined(output: &str) -> String {
    output.lines().map(|line| format!("\n  │ {}", printable(line))).collect()
}

/// A byte-order mark decides the encoding, and otherwise it is guessed.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        _ if let Some((encoding, _)) = Encoding::for_bom(bytes) => encoding,
        // The detector does not know UTF-16 without its mark.
        [1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, ..] => UTF_16BE,
        _ if std::str::from_utf8(bytes).is_ok() => UTF_8,
        _ => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // With no hint, one accented letter in a short file is often taken for another.
            detector.guess(Some(WESTERN), Utf8Detection::Deny)
        }
    }
}

/// With `\n` at the end of each line. `None` if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_damaged) = encoding_of(bytes).decode(bytes);
    let text = text
        .trim_start_matches('\u{feff}')
        .trim_end_matches('\u{1a}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    (!is_damaged && !text.contains('\0'))
        .then(|| if text.ends_with('\n') { text } else { text + "\n" })
}
