use encoding_rs::{SHIFT_JIS, WINDOWS_1252};
use proptest::prelude::*;

use super::*;
use crate::testing::{TestDir, assert_says, seeded, workbooks};

const PURPOSE: Purpose = Purpose {
    headings: Headings { sure: &["name"], likely: &[], example: "name,cost" },
    max_megabytes: 2,
    max_cells: 1000,
    worksheet_option: "--tab",
    worksheet_example: &|name| format!("--tab {name}"),
};

fn read(file: &str, bytes: impl AsRef<[u8]>) -> Result<Sheet> {
    let dir = TestDir::new();
    dir.write(file, bytes);
    Sheet::read(&dir.path(file), None, &PURPOSE, &Surroundings::default())
}

/// The worksheet as an Excel file and as an OpenDocument file.
fn books(worksheet: &str) -> [Sheet; 2] {
    workbooks::both(&[("Cards", worksheet)]).map(|(file, bytes)| read(file, bytes).unwrap())
}

/// The header and the rows, with `|` between cells.
fn table(sheet: &Sheet) -> String {
    let line = |row: &Row| {
        let cells = Vec::from_iter(row.cells.iter().map(|cell| cell.text.as_str()));
        cells.join("|").trim_end_matches('|').to_string()
    };
    Vec::from_iter([&sheet.header].into_iter().chain(&sheet.rows).map(line)).join("\n")
}

#[test]
fn dates_times_and_durations_are_what_they_are() {
    let worksheet = "name|when\na|@46094/2026-03-13\nb|@46094.8125/2026-03-13T19:30:00\n\
        c|@0.03125/PT00H45M00S\nd|@1.0628472222/P1DT1H30M30S";
    for sheet in books(worksheet) {
        assert_eq!(
            table(&sheet),
            "name|when\na|2026-03-13\nb|2026-03-13 19:30:00\nc|0:45:00\nd|25:30:30"
        );
        let kinds = Vec::from_iter(sheet.rows.iter().map(|row| row.kind(1)));
        assert_eq!(kinds, [Kind::Date, Kind::Date, Kind::Time, Kind::Time]);
    }
}

#[test]
fn a_merged_cell_is_in_each_cell_that_it_covers_unless_it_is_a_heading() {
    let worksheet =
        "Draft^1x3\nname|wood|clay\nTools^1x3\nAxe|3^2x1|1\nBow||2\nCap|4^2x2\n\nDog|5^1x2";
    for sheet in books(worksheet) {
        assert_eq!(table(&sheet), "name|wood|clay\nTools\nAxe|3|1\nBow|3|2\nCap|4|4\nDog|5|5");
        assert!(sheet.rows[0].is_banner && !sheet.rows[1].is_banner);
    }
}

#[test]
fn a_header_of_two_tiers_gives_the_lower_headings() {
    for sheet in books("name^2x1|Cost^1x2||points^2x1\n|wood|clay\nAxe|1|2|3") {
        assert_eq!(table(&sheet), "name|wood|clay|points\nAxe|1|2|3");
    }
}

#[test]
fn errors_and_unsaved_formulas_are_named_by_their_cells() {
    for sheet in books("name|cost|points\nAxe|#N/A|=B2*2") {
        let row = &sheet.rows[0];
        assert_eq!(row.check(0), Ok(()));
        assert_says(
            &row.check(1).unwrap_err().to_string(),
            "cell B2, in row 2, has the error `#N/A`",
        );
        assert_says(
            &row.check(2).unwrap_err().to_string(),
            "cell C2, in row 2, has a formula that was saved with no result",
        );
    }
    let sheet = read("c.csv", "name,a,b,c,d\n#1,#DIV/0!,#WERT!,#FFF,#1 fan!").unwrap();
    assert_eq!(
        [0, 1, 2, 3, 4].map(|column| sheet.rows[0].check(column).is_ok()),
        [true, false, false, true, true]
    );
    assert_eq!([25, 26, 702].map(row::column_letters), ["Z", "AA", "AAA"]);
}

#[test]
fn hidden_rows_are_known() {
    for sheet in books("name|cost\nAxe|1\n\n~Bow|2\nCap|3") {
        assert_eq!(
            Vec::from_iter(sheet.rows.iter().map(|row| row.is_hidden)),
            [false, true, false]
        );
    }
}

#[test]
fn the_caller_sets_the_limits_and_the_advice() {
    let long = |megabytes: usize| format!("name,text\nAxe,{}", "a".repeat(megabytes * 1_000_000));
    assert!(read("c.csv", long(1)).is_ok());
    assert_says(&read("c.csv", long(2)).unwrap_err().to_string(), "larger than 2 MB");
    let many = read("c.csv", "name,cost\n".repeat(501));
    assert_says(&many.unwrap_err().to_string(), "more than 1,000 cells");
    for (file, bytes) in workbooks::both(&[("Notes", "Hello"), ("Plays", "name|cost\nAxe|1")]) {
        assert_says(&read(file, bytes).unwrap_err().to_string(), "as in `--tab Plays`");
    }
}

#[test]
fn commas_within_cells_do_not_outvote_the_separator() {
    let rows =
        "Imp|fire 1, ice 2|claw 1, horn 2|1\nElf|ice 1|bow 1|2\nOrc|mud 2, fire 1|axe 1, claw 4|3";
    let whole = format!("Unit|Pay|Has|12\n{rows}");
    for separator in ["\t", ";", "|"] {
        assert_eq!(table(&read("c.txt", whole.replace('|', separator)).unwrap()), whole);
        assert_says(
            &read("c.txt", rows.replace('|', separator)).unwrap_err().to_string(),
            "no header",
        );
    }
}

/// Each change is a place among the rows, a column and a number.
fn copy(original: &[u8], changes: &[(usize, usize, f64)]) -> Vec<u8> {
    let cells = changes.iter().map(|&(row, column, number)| NewCell { row, column, number });
    read("c.csv", original).unwrap().copy_with(original, &Vec::from_iter(cells))
}

#[test]
fn a_new_number_is_written_as_the_old_one_was() {
    for (old, number, new) in [
        ("name;cost\nAxe;\"3\"", 12.0, "name;cost\nAxe;\"12\""),
        ("name;cost\nAxe; 3 € ", 4.0, "name;cost\nAxe; 4 € "),
        ("name;cost\nAxe;–", 4.0, "name;cost\nAxe;4"),
        ("name;cost\nAxe;1,5", 1.125, "name;cost\nAxe;1,1250"),
        ("name;cost\nAxe;1.5", 2.5, "name;cost\nAxe;2.5"),
        ("name,cost\nAxe,5%", 0.07, "name,cost\nAxe,7%"),
        ("name,cost\nAxe,1\nBow,\"1,5\"", 2.5, "name,cost\nAxe,\"2,5\"\nBow,\"1,5\""),
    ] {
        assert_eq!(String::from_utf8(copy(old.as_bytes(), &[(0, 1, number)])).unwrap(), new);
    }
}

#[test]
fn a_row_that_stops_short_is_lengthened() {
    let old = "Draft\nname,text,a,b,c\nAxe,\"one\ntwo\"\nBow,,1,2,3";
    let new = "Draft\nname,text,a,b,c\nAxe,\"one\ntwo\",7,,8\nBow,,1,2,3";
    assert_eq!(copy(old.as_bytes(), &[(0, 4, 8.0), (0, 2, 7.0)]), new.as_bytes());
}

#[test]
fn the_copy_of_a_worksheet_keeps_its_dates_title_and_notes() {
    for sheet in books("Draft\n\nname|cost|added\nAxe|3^2x1|@46094/2026-03-13||new, untried\nBow") {
        let copy = sheet.copy_with(&[], &[NewCell { row: 0, column: 1, number: 4.0 }]);
        assert_eq!(
            String::from_utf8(copy).unwrap(),
            "Draft,,,,\n\nname,cost,added,,\nAxe,4,2026-03-13,,\"new, untried\"\nBow,3,,,\n"
        );
    }
}

/// The text in one of the encodings that spreadsheets save, with a word that needs that encoding.
fn saved(text: &str, encoding: usize) -> Vec<u8> {
    let word = ["König", "König", "König 🂡", "König", "König", "König", "金の鉱山です"][encoding];
    let text = text.replace("WORD", word);
    let marked = format!("\u{feff}{text}");
    match encoding {
        0 => text.into_bytes(),
        1 => marked.into_bytes(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        3 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        4 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        5 => WINDOWS_1252.encode(&text).0.into(),
        _ => SHIFT_JIS.encode(&text).0.into(),
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The file is written twice, with the old numbers and with the new, and the copy of the first
    /// must be the second.
    #[test]
    fn a_copy_differs_only_in_the_changed_cells(
        separator in prop::sample::select(&[",", ";", "\t", "|"][..]),
        line_end in prop::sample::select(&["\n", "\r\n", "\r"][..]),
        encoding in 0..7usize,
        title in prop::sample::select(&["", "My WORD\n", "\n\nDraft~2\n~~\n"][..]),
        ending in prop::sample::select(&["", "\n", "\n\n~~~~a note\n"][..]),
        cards in prop::collection::vec(
            (
                prop::sample::select(&["", "\"\"", "WORD", "5\" long", "\"a~ \"\"b\"\"\n\nWORD\"", " c "][..]),
                prop::sample::select(&["N", "\"N\"", " N ", "$N"][..]),
                prop::sample::select(&["", "~", "~WORD", "\n", "\nname~text~cost~more"][..]),
                0..200u8,
                prop::option::of(0..200u8),
            ),
            1..6,
        ),
    ) {
        let file = |is_new: bool| {
            let rows = cards.iter().enumerate().map(|(place, (text, form, after, old, new))| {
                let cost = new.filter(|_| is_new).unwrap_or(*old).to_string();
                format!("\nWORD {place}~{text}~{}{after}", form.replace('N', &cost))
            });
            let text = format!("{title}name~text~cost~more{}{ending}", String::from_iter(rows));
            saved(&text.replace('~', separator).replace('\n', line_end), encoding)
        };
        let changes = cards.iter().enumerate().filter_map(|(row, card)| Some((row, 2, card.4?.into())));
        prop_assert_eq!(copy(&file(false), &Vec::from_iter(changes)), file(true));
    }
}
