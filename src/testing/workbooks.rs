//! Small workbooks, written from text.
//!
//! A worksheet has a line for each row, with `|` between its cells. A row that starts with `~` is
//! hidden. A cell is a number, a text, an error such as `#N/A`, a formula with no value such as
//! `=B2`, or a date or time as `@EXCEL/OPEN_DOCUMENT`, in the spelling of each. A cell that ends in
//! `^2x3` is merged over two rows and three columns.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

/// The name of each file, with its bytes, for a workbook of these named worksheets.
pub fn both(worksheets: &[(&str, &str)]) -> [(&'static str, Vec<u8>); 2] {
    [("book.xlsx", excel(worksheets)), ("book.ods", open_document(worksheets))]
}

fn archive(parts: &[(String, String)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, text) in parts {
        archive.start_file(name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A cell's contents, and the rows and columns that it covers.
fn split(cell: &str) -> (&str, usize, usize) {
    let (contents, size) = cell.split_once('^').unwrap_or((cell, "1x1"));
    let (rows, columns) = size.split_once('x').unwrap();
    (contents, rows.parse().unwrap(), columns.parse().unwrap())
}

fn excel(worksheets: &[(&str, &str)]) -> Vec<u8> {
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let (mut parts, mut names, mut targets) = (Vec::new(), String::new(), String::new());
    for (id, (name, text)) in worksheets.iter().enumerate() {
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        targets += &format!(
            r#"<Relationship Id="r{id}" Type="{relations}/worksheet" Target="worksheets/{id}.xml"/>"#
        );
        parts.push((format!("xl/worksheets/{id}.xml"), excel_worksheet(text)));
    }
    let root = format!(
        r#"<Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/>"#
    );
    parts.extend([
        ("_rels/.rels", format!("<Relationships>{root}</Relationships>")),
        ("xl/_rels/workbook.xml.rels", format!("<Relationships>{targets}</Relationships>")),
        ("xl/workbook.xml", format!(r#"<workbook xmlns:r="{relations}"><sheets>{names}</sheets></workbook>"#)),
        ("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="46"/></cellXfs></styleSheet>"#.into()),
    ].map(|(name, text)| (name.into(), text)));
    archive(&parts)
}

fn excel_worksheet(text: &str) -> String {
    let place =
        |row: usize, column: usize| format!("{}{}", char::from(b'A' + column as u8), row + 1);
    let (mut rows, mut merges) = (String::new(), String::new());
    for (row, line) in text.lines().enumerate() {
        rows += &format!(r#"<row r="{}" hidden="{}">"#, row + 1, u8::from(line.starts_with('~')));
        for (column, cell) in line.trim_start_matches('~').split('|').enumerate() {
            let ((cell, height, width), here) = (split(cell), place(row, column));
            if height * width > 1 {
                let last = place(row + height - 1, column + width - 1);
                merges += &format!(r#"<mergeCell ref="{here}:{last}"/>"#);
            }
            let rest = match cell.split_at_checked(1) {
                None => continue,
                Some(("#", _)) => format!(r#" t="e"><v>{cell}</v>"#),
                Some(("=", formula)) => format!("><f>{formula}</f>"),
                Some(("@", moment)) => {
                    let (days, iso) = moment.split_once('/').unwrap();
                    let is_long = iso.starts_with('P') && !days.starts_with('0');
                    format!(r#" s="{}"><v>{days}</v>"#, 1 + u8::from(is_long))
                }
                _ if cell.parse::<f64>().is_ok() => format!("><v>{cell}</v>"),
                _ => format!(r#" t="inlineStr"><is><t>{cell}</t></is>"#),
            };
            rows += &format!(r#"<c r="{here}"{rest}</c>"#);
        }
        rows += "</row>";
    }
    format!("<worksheet><sheetData>{rows}</sheetData><mergeCells>{merges}</mergeCells></worksheet>")
}

fn open_document(worksheets: &[(&str, &str)]) -> Vec<u8> {
    let mut tables = String::new();
    for (name, text) in worksheets {
        tables += &format!(r#"<table:table table:name="{name}">"#);
        for line in text.lines() {
            let state = if line.starts_with('~') { "collapse" } else { "visible" };
            tables += &format!(r#"<table:table-row table:visibility="{state}">"#);
            tables.extend(line.trim_start_matches('~').split('|').map(open_document_cell));
            tables += "</table:table-row>";
        }
        tables += "</table:table>";
    }
    let body =
        format!("<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>");
    archive(
        &[
            ("mimetype", "application/vnd.oasis.opendocument.spreadsheet".into()),
            ("META-INF/manifest.xml", "<manifest:manifest/>".into()),
            ("content.xml", format!("<office:document-content>{body}</office:document-content>")),
        ]
        .map(|(name, text)| (name.into(), text)),
    )
}

fn open_document_cell(cell: &str) -> String {
    let (cell, height, width) = split(cell);
    let text = format!(r#"office:value-type="string"><text:p>{cell}</text:p>"#);
    let rest = match cell.split_at_checked(1) {
        None => ">".into(),
        Some(("#", _)) => format!(r#"calcext:value-type="error" {text}"#),
        Some(("=", _)) => format!(r#"table:formula="of:{cell}">"#),
        Some(("@", moment)) => {
            let (_, iso) = moment.split_once('/').unwrap();
            let kind = if iso.starts_with('P') { "time" } else { "date" };
            format!(r#"office:value-type="{kind}" office:{kind}-value="{iso}">"#)
        }
        _ if cell.parse::<f64>().is_ok() => {
            format!(r#"office:value-type="float" office:value="{cell}">"#)
        }
        _ => text,
    };
    format!(
        r#"<table:table-cell table:number-rows-spanned="{height}" table:number-columns-spanned="{width}" {rest}</table:table-cell>"#
    )
}
