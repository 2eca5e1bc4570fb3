//! The ways in which one table gets saved.

use std::io::Write;

use bn_score::Values;
use flate2::write::GzEncoder;

use crate::{lines, mentions, read, refuses, values};

const CLEAN: &str = "pAKT,größe\n1.5,low\n-2.25,high\n1200.5,low\n";

#[test]
fn every_dialect_gives_the_clean_table() {
    let clean = read(CLEAN, "").table;
    assert_eq!(clean.columns()[0].values, Values::Continuous(vec![1.5, -2.25, 1200.5]));
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(CLEAN.as_bytes()).unwrap();
    let utf16: Vec<_> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        format!("\u{feff}{}", CLEAN.replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', ",\n\n,,\n"),
        format!("Experiment 4,\n\n# exported today\n{CLEAN}Total,\n"),
        "sep=;\npAKT;größe\n1,5;low\n−2,25;high\n1.200,5;low\n".into(),
        "\"pAKT\" \"größe\"\n\"1\" 1.5 \"low\"\n\"2\" -2.25 \"high\"\n\"3\" 1200.5 \"low\"\n"
            .into(),
        "\"\",\"pAKT\",\"größe\"\n\"1\",1.5,low\n\"2\",-2.25,high\n\"3\",1200.5,low".into(),
    ];
    for text in texts {
        assert_eq!(read(&text, "").table, clean, "{text}");
    }
    for bytes in [gzip.finish().unwrap(), utf16] {
        assert_eq!(read(bytes, "").table, clean);
    }
    let turned = "gene,s1,s2,s3\npAKT,1.5,-2.25,1200.5\nother,x,1,2\ngröße,low,high,low\n";
    assert_eq!(read(turned, "variables_in_rows = true\nexclude = ['other']").table, clean);
    let latin = encoding_rs::WINDOWS_1252.encode(CLEAN).0;
    refuses(&latin, "", "line 1 is not UTF-8");
    assert_eq!(read(&latin, "encoding = 'windows-1252'").table, clean);
}

#[test]
fn a_workbook_gives_the_clean_table() {
    // The first sheet holds CLEAN from cell B4, below a title; the second, another table.
    let workbook = include_bytes!("two-sheets.xlsx");
    refuses(workbook, "", "several sheets hold a table (\"cells\", \"doses\")");
    refuses(workbook, "sheet = 'cell'", "did you mean \"cells\"");
    assert_eq!(read(workbook, "sheet = 'cells'").table, read(CLEAN, "").table);
    assert_eq!(read(workbook, "sheet = 'cells'\nheader_row = 4").table, read(CLEAN, "").table);
}

#[test]
fn an_ambiguous_number_needs_the_decimal_mark() {
    let table = "a\tb\n1,234\tx\n2,500\ty\n3,125\tx\n4,100\tx\n";
    refuses(table, "", "line 2, column \"a\": \"1,234\"");
    let first = |config| values(&read(table, config), 0).select(0..1);
    assert_eq!(first("decimal = ','"), Values::Continuous(vec![1.234]));
    assert_eq!(first("decimal = '.'"), Values::Continuous(vec![1234.0]));
}

#[test]
fn a_missing_header_is_noticed() {
    let table = "0.5,-1.5\n0.25,2.5\n0.75,1.25\n";
    refuses(table, "", "header_row = 0");
    let data = read(table, "header_row = 0");
    assert_eq!((data.table.names(), data.table.rows()), (vec!["V1".into(), "V2".into()], 3));
}

#[test]
fn broken_rows_are_placed() {
    refuses("a,b,c\r\n\r\n1,2,3\r\n1,2\r\n3,2,1\r\n", "", "line 4 should have 3 cells, but has 2");
    refuses("a,b\n1,x\n2,y\n1,\"x\n2,y\n1,y\n", "", "line 4 opens a quote");
    refuses("a,,c\n1,2,3\n2,1,3\n", "", "column 2 has values but no name");
    let units = "a,b\nmg,ml\n1.5,2.5\n2.5,0.5\n";
    refuses(units, "", "skip_lines");
    assert_eq!(read(units, "skip_lines = [2]").table.rows(), 2);
}

#[test]
fn an_endless_line_is_refused() {
    let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&vec![b'1'; 1_000_000]).unwrap();
    refuses(gzip.finish().unwrap().repeat(101), "", "a line is longer than the limit");
}

#[test]
fn a_wide_matrix_gets_advice_and_works_with_columns() {
    let genes: Vec<_> = (0..20_000).map(|gene| format!("G{gene}")).collect();
    let wide = lines(&genes.join(","), 3, |row| vec![format!("{row}.5"); 20_000].join(","));
    refuses(&wide, "", "choose those of interest with `columns");
    assert_eq!(read(&wide, "columns = ['G1999*', 'G7']").table.columns().len(), 12);
    let tall = lines("gene,s1,s2,s3", 20_000, |gene| format!("G{gene},1.5,{gene}.25,0"));
    mentions(read(&tall, "").description, "variables_in_rows");
    refuses(&tall, "variables_in_rows = true", "limit of 2000 variables");
    assert_eq!(read(&tall, "variables_in_rows = true\ncolumns = ['G5', 'G6']").table.rows(), 3);
}
