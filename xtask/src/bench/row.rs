//! One line of the benchmark's table.

use std::fmt;

pub const HEAD: &str =
    "| Measurement | Median | Compared with | Ratio | Goal | Met |\n|---|---|---|---|---|---|";

#[derive(Clone)]
pub struct Row {
    pub name: String,
    pub value: f64,
    pub unit: &'static str,
    /// The name and value of the measurement that the goal is a multiple of. With none, the goal is in `unit`.
    pub reference: Option<(String, f64)>,
    pub at_most: Option<f64>,
}

impl Row {
    pub fn ratio(name: String, value: f64, reference: (&str, f64), at_most: Option<f64>) -> Row {
        let reference = Some((reference.0.to_owned(), reference.1));
        Row { name, value, unit: "s", reference, at_most }
    }

    pub fn absolute(name: String, value: f64, unit: &'static str, at_most: f64) -> Row {
        Row { name, value, unit, reference: None, at_most: Some(at_most) }
    }

    /// The median of each figure, from the same row of several rounds.
    pub fn median(rounds: Vec<&Row>) -> Row {
        let median = |figure: fn(&Row) -> Option<f64>| {
            let mut figures: Vec<f64> = rounds.iter().filter_map(|row| figure(row)).collect();
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        };
        let mut row = Row { value: median(|row| Some(row.value)), ..rounds[0].clone() };
        if let Some((_, reference)) = &mut row.reference {
            *reference = median(|row| Some(row.reference.as_ref()?.1));
        }
        row
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Row { name, value, unit, reference, at_most } = self;
        let ratio = value / reference.as_ref().map_or(1.0, |reference| reference.1);
        let goal = |at_most: f64| {
            format!("at most {at_most} | {}", if ratio <= at_most { "yes" } else { "**no**" })
        };
        let goal = at_most.map_or("none |".to_owned(), goal);
        match reference {
            Some((what, other)) => write!(
                f,
                "| {name} | {value:.3} {unit} | {what}: {other:.3} {unit} | {ratio:.3} | {goal} |"
            ),
            None => write!(f, "| {name} | {value:.1} {unit} | | | {goal} |"),
        }
    }
}
