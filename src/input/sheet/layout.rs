//! What calamine does not report of a worksheet, read from the XML in the workbook's archive.

use std::error::Error;
use std::io::{BufReader, Cursor};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::grid::Merge;

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// No spreadsheet has more rows or columns, so no count in a file is believed beyond this.
const MAX_COUNT: usize = 1 << 24;

#[derive(Default)]
pub struct Layout {
    /// By row number, in order.
    hidden: Vec<Range<usize>>,
    pub merges: Vec<Merge>,
    /// The cells of an OpenDocument file that have a formula and show nothing, not even an empty
    /// text. Each is given as its row number and column.
    pub unsaved: Vec<(usize, usize)>,
}

impl Layout {
    pub fn hides(&self, row: usize) -> bool {
        let next = self.hidden.partition_point(|rows| rows.end <= row);
        self.hidden.get(next).is_some_and(|rows| rows.contains(&row))
    }

    /// Finds the hidden rows alone.
    pub fn of_excel(bytes: &[u8], worksheet: &str) -> Result<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes))?;
        let book = target(&mut archive, "", |relation| {
            attribute(relation, "Type").is_some_and(|kind| kind.ends_with("/officeDocument"))
        })?;
        let mut id = None;
        visit(&mut archive, &book, |element| {
            if is(element, "sheet") && attribute(element, "name").as_deref() == Some(worksheet) {
                id = attribute(element, "id");
            }
        })?;
        let part = target(&mut archive, &book, |relation| attribute(relation, "Id") == id)?;
        let (mut layout, mut row) = (Self::default(), 0);
        visit(&mut archive, &part, |element| {
            if is(element, "row") {
                row = count(element, "r").unwrap_or(row + 1);
                if matches!(attribute(element, "hidden").as_deref(), Some("1" | "true")) {
                    layout.hidden.push(row..row + 1);
                }
            }
        })?;
        Ok(layout)
    }

    pub fn of_open_document(bytes: &[u8], worksheet: &str) -> Result<Self> {
        let mut layout = Self::default();
        let (mut is_wanted, mut rows, mut columns) = (false, 1..1, 0..0);
        visit(&mut ZipArchive::new(Cursor::new(bytes))?, "content.xml", |element| {
            let number = |name: &str| count(element, name).unwrap_or(1);
            if is(element, "table") {
                is_wanted = attribute(element, "name").as_deref() == Some(worksheet);
            } else if is_wanted && is(element, "table-row") {
                (rows, columns) = (rows.end..rows.end + number("number-rows-repeated"), 0..0);
                if attribute(element, "visibility").is_some_and(|state| state != "visible") {
                    layout.hidden.push(rows.clone());
                }
            } else if is_wanted && (is(element, "table-cell") || is(element, "covered-table-cell"))
            {
                columns = columns.end..columns.end + number("number-columns-repeated");
                let (top, left) = (rows.start, columns.start);
                let bottom = top + number("number-rows-spanned") - 1;
                let right = left + number("number-columns-spanned") - 1;
                if bottom > top || right > left {
                    layout.merges.push(Merge { top, bottom, left, right });
                }
                if attribute(element, "formula").is_some() {
                    layout.unsaved.push((top, left));
                }
            } else if is_wanted && is(element, "p") {
                layout.unsaved.pop_if(|cell| *cell == (rows.start, columns.start));
            }
        })?;
        Ok(layout)
    }
}

/// The path of the part to which a relation of the part `from` leads.
fn target(
    archive: &mut Archive,
    from: &str,
    is_wanted: impl Fn(&BytesStart) -> bool,
) -> Result<String> {
    let (folder, file) = from.split_at(from.rfind('/').map_or(0, |slash| slash + 1));
    let mut found = None;
    visit(archive, &format!("{folder}_rels/{file}.rels"), |element| {
        if is(element, "Relationship") && is_wanted(element) {
            found = attribute(element, "Target");
        }
    })?;
    let found = found.ok_or("a part of it is missing")?;
    Ok(found.strip_prefix('/').map_or_else(|| format!("{folder}{found}"), String::from))
}

/// Shows the start of each element of a part to `visitor`.
fn visit(archive: &mut Archive, part: &str, mut visitor: impl FnMut(&BytesStart)) -> Result<()> {
    let is_part = |name: &str| name.replace('\\', "/").eq_ignore_ascii_case(part);
    let place = archive.file_names().position(|name| name.is_ok_and(|name| is_part(&name)));
    let file = archive.by_index(place.ok_or("a part of it is missing")?)?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(file));
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer)? {
            Event::Start(element) | Event::Empty(element) => visitor(&element),
            Event::Eof => return Ok(()),
            _ => {}
        }
        buffer.clear();
    }
}

fn is(element: &BytesStart, name: &str) -> bool {
    element.local_name().as_ref() == name
}

fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|one| one.key.local_name().as_ref() == name)?;
    quick_xml::escape::unescape(&found.value).ok().map(String::from)
}

fn count(element: &BytesStart, name: &str) -> Option<usize> {
    attribute(element, name)?.parse().ok().map(|count: usize| count.clamp(1, MAX_COUNT))
}
