use super::*;
use crate::base::Source;
use crate::number::quantity::DecimalMark;

fn read(text: &str) -> Table {
    Table::read(&Source::new("t", text)).unwrap()
}

#[test]
fn one_table_reads_alike_in_every_dialect() {
    for (text, lines) in [
        ("name,n,share\nred fox,1000,0.50\nowl,,1e-7\n", [2, 3]),
        ("Animals, by share, 2020\n\nname,n,share\nred fox,1000,0.50\n,,\nowl,,1e-7", [4, 6]),
        ("# a, b, c, d\nname;n;share\r\nred fox;1.000;0,50\r\n# x; y\r\nowl;;1e-7\r\n", [3, 5]),
        ("name\tn\tshare\nred fox\t1,000\t0.50\nname\tn\tshare\nowl\t\t1e-7\n", [2, 4]),
        ("```csv\nname,n,share\n\"red fox\", \"1000\",0.50\nowl,,1e-7\n```\nSo, there.\n", [3, 4]),
        (
            "# T\n\n| **name** | `n` | share |\n|:--|--:|---|\n| [red fox](x) | _1000_ | **0.50** |\n\
             | owl | | 1 × 10<sup>-7</sup> |\n\nIt is a | b.\n",
            [5, 6],
        ),
        (
            "name     n     share\n-------  ----  -----\nred fox  1000  0.50\nowl            1e-7\n",
            [3, 4],
        ),
    ] {
        let table = read(text);
        assert_eq!(table.headings, ["name", "n", "share"], "{text}");
        let [fox, owl] = &table.rows[..] else { panic!("{text}: {:?}", table.rows) };
        assert_eq!(([fox.line, owl.line], fox.cell(0), owl.cell(1)), (lines, "red fox", ""));
        let numbers = [fox.cell(1), fox.cell(2), owl.cell(2)]
            .map(|cell| number(cell, table.decimal_mark(0..3)).unwrap().to_string());
        assert_eq!(numbers, ["1000", "0.50", "1e-7"], "{text}");
    }
}

#[test]
fn a_number_keeps_its_printed_digits_or_is_refused() {
    for (cell, digits, exponent) in [
        ("−1,234.50", -123_450, -2),
        ("1.20 %", 120, -4),
        ("1.0 × 10⁻²", 10, -3),
        ("1 000 000", 1_000_000, 0),
        ("1.000.000", 1_000_000, 0),
        (",5", 5, -1),
        ("1 234,567", 1_234_567, -3),
        ("3.14159 26", 31_415_926, -7),
    ] {
        let decimal = number(cell, DecimalMark::Unknown).unwrap();
        assert_eq!((decimal.digits, decimal.exponent), (digits.into(), exponent), "{cell}");
    }
    for cell in
        ["", "1,234", "1,23,4", "3 x 100", "10²", "1.2.3", "0.01 5", "1_2", "guava", ".", "1e99999"]
    {
        assert!(number(cell, DecimalMark::Unknown).is_err(), "{cell}");
    }
}

#[test]
fn a_row_with_too_many_cells_is_kept_for_its_reader_to_refuse() {
    let table = read("| a | b |\n|-|-|\n| 1 | x \\| y |\n| 1 | x | y |\n");
    assert_eq!(table.rows[0].cell(1), "x | y");
    assert!(
        table.check_width(&table.rows[0]).is_ok() && table.check_width(&table.rows[1]).is_err()
    );
}
