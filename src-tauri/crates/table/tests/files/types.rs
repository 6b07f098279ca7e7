//! Numbers and dates in their many spellings.

use jiff::civil::{Date, Time};
use rowmill_table::read::{self, Loaded, Options};
use rowmill_table::{Column, ColumnType, Format, Keys, Locale, Value};

use crate::csv;

fn read_with(cells: &[&str], locale: Option<Locale>, kind: Option<ColumnType>) -> Loaded {
    let text: String = cells.iter().map(|cell| format!("x;{cell}\n")).collect();
    let options =
        Options { locale, types: Vec::from_iter(kind.map(|kind| ("it".to_owned(), kind))), ..Options::default() };
    read::from_bytes(format!("key;it\n{text}").as_bytes(), Format::Csv, "source", &options).unwrap()
}

fn column(cells: &[&str], locale: Option<Locale>) -> Column {
    read_with(cells, locale, None).table.columns()[1].clone()
}

fn date(month: i8, day: i8) -> Value<'static> {
    Value::Date(Date::new(2026, month, day).unwrap())
}

#[test]
fn a_date_calculates_the_same_however_it_is_spelled() {
    let spellings = [
        "2026-07-23",
        "2026/7/23",
        "23/07/2026",
        "7/23/26",
        "23.07.2026",
        "23. 7. 2026",
        "23-Jul-26",
        "23 July 2026",
        "Thu, July 23rd, 2026",
        "Do., 23. Juli 2026",
        "jeudi 23 juil. 2026",
        "23 de julio de 2026",
        "quinta-feira, 23 de julho de 2026",
        "23-LUG-26",
        "2026年7月23日",
        "7/23/2026 1:05 PM",
        "2026-07-23T23:30:00.5-05:00",
    ];
    for spelling in spellings {
        assert_eq!(column(&[spelling], None).value(0), date(7, 23), "{spelling}");
    }
    assert_eq!(column(&["7/23/2026 1:05 PM"], None).time(0), Time::new(13, 5, 0, 0).ok());
    for other in ["1.2.10", "10 11 12", "30/02/2026", "555-12-3456", "May 2026", "23 jui 2026", "Due 23 July 2026"] {
        let column = column(&[other], None);
        assert_eq!((column.kind(), column.doubt()), (ColumnType::Text, None), "{other}");
    }
}

#[test]
fn a_number_calculates_the_same_however_it_is_spelled() {
    for spelling in [
        "-1234.5",
        "-1234,50",
        "1.234,50-",
        "-1,234.50",
        "-1.234,5 €",
        "-$1,234.50",
        "$-1234.5",
        "(1 234,5)",
        "−1'234.5",
    ] {
        assert_eq!(column(&[spelling], None).value(0), Value::Float(-1234.5), "{spelling}");
    }
    assert_eq!(column(&["7.1%"], None).value(0), Value::Float(0.071));
    assert_eq!(column(&["+1.5", "-2"], None).value(0), Value::Float(1.5));
    assert_eq!(column(&["₹12,34,567"], None).value(0), Value::Int(1_234_567));
    for text in [["$5", "€5"], ["1234", "12E34"], ["+442079460958", "1"], ["1,23,4567", "1"]] {
        assert_eq!(column(&text, None).kind(), ColumnType::Text, "{text:?}");
    }
}

#[test]
fn two_times_on_one_day_are_different_keys() {
    let column = column(&["2026-07-23 13:05", "7/23/2026 1:05 PM", "2026-07-23 13:06"], None);
    let mut keys = Keys::new(vec![&column], false);
    assert_eq!(keys.of(0), keys.of(1));
    assert_ne!(keys.of(0), keys.of(2));
}

#[test]
fn one_clear_cell_settles_its_column() {
    assert_eq!(column(&["03/04/2026", "13/04/2026"], None).value(0), date(4, 3));
    assert_eq!(column(&["03/04/2026", "04/13/2026"], None).value(0), date(3, 4));
}

#[test]
fn an_ambiguous_column_stays_text_and_says_why_until_it_has_a_locale() {
    let doubt = column(&["03/04/2026"], None).doubt().unwrap();
    assert!(doubt.contains("03/04/2026 could be 3 April 2026 or 4 March 2026") && doubt.contains("Locale"), "{doubt}");
    assert_eq!(column(&["03/04/2026"], None).value(0), Value::Text("03/04/2026"));
    assert_eq!(column(&["03/04/2026"], Some(Locale::Britain)).value(0), date(4, 3));
    assert_eq!(column(&["03/04/2026"], Some(Locale::UnitedStates)).value(0), date(3, 4));

    assert!(column(&["1.234"], None).doubt().unwrap().contains("1.234 could be 1.234 or 1234"));
    assert_eq!(column(&["1.234"], Some(Locale::Germany)).value(0), Value::Int(1234));
}

#[test]
fn decimal_commas_in_one_column_put_the_points_of_another_in_doubt() {
    assert_eq!(csv("a\tb\n1.234\t0.5\n").columns()[0].value(0), Value::Float(1.234));
    assert!(csv("a\tb\n1.234\t0,5\n").columns()[0].doubt().is_some());
}

#[test]
fn cells_that_do_not_fit_a_declared_type_are_counted_and_kept() {
    let Loaded { table, notes, .. } = read_with(&["1,5", "soon", "NA", "tbd"], None, Some(ColumnType::Number));
    let values: Vec<_> = (0..4).map(|row| table.columns()[1].value(row)).collect();
    assert_eq!(values, [Value::Float(1.5), Value::Text("soon"), Value::Null, Value::Text("tbd")]);
    assert!(
        notes[0].contains("2 cells cannot be read as a number") && notes[0].contains("\"soon\" in row 2"),
        "{notes:?}"
    );
    assert_eq!(read_with(&["12"], None, Some(ColumnType::Text)).table.columns()[1].value(0), Value::Text("12"));
}

#[test]
fn a_spreadsheets_count_of_days_is_a_date_once_it_is_declared_one() {
    assert_eq!(column(&["46226"], None).value(0), Value::Int(46226));
    let table = read_with(&["46226", "46226.75"], None, Some(ColumnType::Date)).table;
    assert_eq!((table.columns()[1].value(0), table.columns()[1].time(1)), (date(7, 23), Time::new(18, 0, 0, 0).ok()));
}
