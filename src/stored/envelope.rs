//! Two lines of JSON: what kind of file this is, with its format and a checksum, then the contents.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::draft::{Draft, cannot_write};
use super::overwrite::{Obstacle, Overwrite, Reason};
use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::source::decode;

const FORMAT: u64 = 1;
/// Far more than the largest study stores.
pub const MAX_BYTES: u64 = 2_000_000_000;
/// More than a header takes in any encoding.
const HEADER_BYTES: u64 = 1024;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u64,
    kind: String,
    checksum: u32,
}

/// Any file at this path, unless it is of this kind and as it was written.
pub fn obstacle(path: &Path, kind: &'static str) -> Option<Obstacle> {
    path.symlink_metadata().ok()?;
    let bytes = path.is_file().then(|| json_in(path, MAX_BYTES).ok()).flatten().unwrap_or_default();
    let reason = match header_in(&bytes).filter(|header| header.kind == kind) {
        None => Reason::NotA(kind),
        Some(header) if header.format > FORMAT => Reason::LaterFormat,
        Some(_) => open::<IgnoredAny>(&bytes, kind).err().map(|_| Reason::Edited)?,
    };
    Some(Obstacle::new(path, reason))
}

/// Writes an output that a flag named.
pub fn save(
    path: &Path,
    kind: &'static str,
    contents: &impl Serialize,
    overwrite: Overwrite,
) -> Result<PathBuf> {
    overwrite.check(obstacle(path, kind))?;
    replace(path, kind, contents)
}

/// Writes a file that the command keeps up to date as it works. It replaces only one of the same kind.
pub fn write(path: &Path, kind: &str, contents: &impl Serialize) -> Result<PathBuf> {
    let is_other = |start: Vec<u8>| header_in(&start).is_none_or(|header| header.kind != kind);
    if json_in(path, 0).is_ok_and(is_other) {
        return Err(cannot_write(path, &"another file has been put there"));
    }
    replace(path, kind, contents)
}

fn replace(path: &Path, kind: &str, contents: &impl Serialize) -> Result<PathBuf> {
    Draft::new(path)?.holding(&sealed(kind, contents))?.keep()
}

/// The bytes of a file with these contents.
pub fn sealed(kind: &str, contents: &impl Serialize) -> Vec<u8> {
    let contents = serde_json::to_string(contents).expect("what is stored is plain data");
    let checksum = crc32fast::hash(contents.as_bytes());
    let header = serde_json::json!(Header { format: FORMAT, kind: kind.into(), checksum });
    format!("{header}\n{contents}\n").into_bytes()
}

/// That which the file's first line gives, if it is of this kind.
pub fn checksum(path: &Path, kind: &str) -> Option<u32> {
    Some(header_in(&json_in(path, 0).ok()?).filter(|header| header.kind == kind)?.checksum)
}

/// `None` if there is no such file. Another encoding or line ending is no change.
pub fn read<T: DeserializeOwned>(path: &Path, kind: &str) -> Result<Option<T>> {
    let name = quote(&path.to_string_lossy());
    let bytes = match json_in(path, MAX_BYTES) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes.map_err(|error| {
            Error::input(format!("cannot read the {kind} {name}: {error}"))
                .fix("give the name of a file.")
        })?,
    };
    open(&bytes, kind)
        .map(Some)
        .map_err(|flaw| Error::input(format!("{name} {flaw}")).fix("It is left as it is."))
}

/// The start of a file and, unless that is plainly not JSON, up to `most` further bytes.
pub fn json_in(path: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let (file, mut bytes) = (std::fs::File::open(path)?, Vec::new());
    (&file).take(HEADER_BYTES).read_to_end(&mut bytes)?;
    if bytes.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{') {
        file.take(most).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}

/// From the start of a file, which may end within a letter. A header is ASCII in any encoding.
fn header_in(start: &[u8]) -> Option<Header> {
    let ascii = start.iter().copied().filter(|&byte| byte != 0 && byte.is_ascii());
    let line: Vec<u8> =
        ascii.skip_while(u8::is_ascii_whitespace).take_while(|&byte| byte != b'\n').collect();
    serde_json::from_slice(&line).ok()
}

fn open<T: DeserializeOwned>(bytes: &[u8], kind: &str) -> Result<T, String> {
    let text = decode(bytes).unwrap_or_default();
    let (header, contents) = text.trim().split_once('\n').unwrap_or((&text, ""));
    let header: Header =
        serde_json::from_str(header).map_err(|_| format!("is not a {kind}, or is cut short"))?;
    let contents = contents.trim();
    if header.kind != kind {
        Err(format!("is a {}, and not a {kind}", quote(&header.kind).trim_matches('`')))
    } else if header.format != FORMAT {
        Err(format!("has format {}, which needs a newer `playtest`", header.format))
    } else {
        let is_whole = crc32fast::hash(contents.as_bytes()) == header.checksum;
        is_whole
            .then(|| serde_json::from_str(contents).ok())
            .flatten()
            .ok_or_else(|| "is cut short, or has been changed since it was saved".into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{TestDir, seeded};

    fn sealed() -> String {
        let dir = TestDir::new();
        write(&dir.path("file"), "shard", &(u128::MAX, "é")).unwrap();
        dir.read("file")
    }

    fn opened(bytes: &[u8]) -> Result<(u128, String), String> {
        open(bytes, "shard")
    }

    #[test]
    fn another_encoding_or_line_ending_is_no_change() {
        let text = sealed();
        let wide = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf16: Vec<u8> = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), text.trim().as_bytes(), wide.as_bytes(), &utf16] {
            assert_eq!(opened(bytes), Ok((u128::MAX, "é".into())));
        }
    }

    #[test]
    fn a_file_cut_short_anywhere_is_refused() {
        let text = sealed();
        for end in 0..text.len() - 1 {
            assert!(opened(&text.as_bytes()[..end]).unwrap_err().contains("cut short"), "{end}");
        }
    }

    #[test]
    fn no_file_of_another_kind_is_written_over() {
        let dir = TestDir::new();
        dir.write("games.csv", "format,seed");
        assert!(write(&dir.path("games.csv"), "checkpoint", &1).is_err());
        assert_eq!(dir.read("games.csv"), "format,seed");
    }

    #[test]
    fn any_file_that_opens_can_be_saved_again() {
        let (dir, spaced) = (TestDir::new(), sealed().replacen("\":\"", "\": \"", 1));
        let utf16 = format!("\u{feff}{spaced}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [spaced.into_bytes(), utf16] {
            assert!(opened(&bytes).is_ok());
            assert!(write(&dir.write("file", bytes).path("file"), "shard", &1).is_ok());
        }
    }

    #[test]
    fn another_kind_or_a_later_format_is_named() {
        let text = sealed();
        let flaw = |from, to| opened(text.replace(from, to).as_bytes()).unwrap_err();
        assert_eq!(flaw("shard", "checkpoint"), "is a checkpoint, and not a shard");
        assert_eq!(
            flaw("\"format\":1", "\"format\":2"),
            "has format 2, which needs a newer `playtest`"
        );
    }

    proptest! {
        #![proptest_config(seeded(500))]
        #[test]
        fn no_changed_byte_gives_other_contents(place in any::<prop::sample::Index>(), byte: u8) {
            let mut bytes = sealed().into_bytes();
            *place.get_mut(&mut bytes) = byte;
            prop_assert!(opened(&bytes).ok().is_none_or(|contents| contents == (u128::MAX, "é".into())));
        }
    }
}
