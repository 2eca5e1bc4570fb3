//! Axes: from data values to fractions of a side, with round ticks.

/// How one direction of a chart is measured and labelled.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(super) label: String,
    kind: Kind,
    range: Option<(f64, f64)>,
}

#[derive(Clone, Debug)]
enum Kind {
    Linear,
    Log,
    Categories(Vec<String>),
}

impl Axis {
    /// A linear axis that spans the data.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), kind: Kind::Linear, range: None }
    }

    /// A logarithmic axis that spans the data. Values of 0 or less are not drawn.
    pub fn log(label: impl Into<String>) -> Self {
        Self { kind: Kind::Log, ..Self::linear(label) }
    }

    /// Named categories at positions 0, 1, 2 and so on, from the left or from the top.
    pub fn categories(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let kind = Kind::Categories(names.into_iter().map(Into::into).collect());
        Self { kind, ..Self::linear("") }
    }

    /// Fixes the range. Data outside it is clipped.
    pub fn range(mut self, low: f64, high: f64) -> Self {
        self.range = Some((low, high));
        self
    }

    pub(super) fn is_categorical(&self) -> bool {
        matches!(self.kind, Kind::Categories(_))
    }

    /// Settles the range, with about `tick_count` ticks.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>, tick_count: f64) -> Scale {
        if let Kind::Categories(names) = &self.kind {
            let ticks = (0..).map(f64::from).zip(names.iter().cloned()).collect();
            return Scale { log: false, low: -0.5, high: names.len().max(1) as f64 - 0.5, ticks };
        }
        let mut scale =
            Scale { log: matches!(self.kind, Kind::Log), low: 0.0, high: 1.0, ticks: vec![] };
        let fixed = self.range.map(|(low, high)| (scale.straighten(low), scale.straighten(high)));
        (scale.low, scale.high) = fixed
            .filter(|(low, high)| low < high && (high - low).is_finite())
            .unwrap_or_else(|| padded_extent(values.map(|value| scale.straighten(value))));
        scale.ticks = if scale.log {
            log_ticks(scale.low, scale.high, tick_count)
        } else {
            linear_ticks(scale.low, scale.high, tick_count)
        };
        scale
    }
}

/// An axis whose range is settled.
pub(super) struct Scale {
    log: bool,
    low: f64,
    high: f64,
    /// Data values and their labels.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Where `value` lies, from 0 at the low end to 1 at the high end.
    pub fn fraction(&self, value: f64) -> f64 {
        (self.straighten(value) - self.low) / (self.high - self.low)
    }

    /// The data value at a fraction of the way along.
    pub fn value(&self, fraction: f64) -> f64 {
        let position = self.low + fraction * (self.high - self.low);
        if self.log { 10f64.powf(position) } else { position }
    }

    fn straighten(&self, value: f64) -> f64 {
        match self.log {
            true if value < 0.0 => f64::NEG_INFINITY,
            true => value.log10(),
            false => value,
        }
    }
}

fn padded_extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let spans = values.filter(|value| value.is_finite()).map(|value| (value, value));
    let (low, high) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
    let constant = high - low <= 1e-10 * high.abs();
    let pad = if constant { (1e-3 * high.abs()).max(1.0) } else { 0.04 * (high - low) };
    (low - pad, high + pad)
}

/// The multiples of `step` from `low` to `high`, allowing for round-off at the ends.
fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = f64> {
    let (first, last) = ((low / step - 1e-9).ceil() as i64, (high / step + 1e-9).floor() as i64);
    (first..=last).map(move |index| index as f64 * step)
}

fn linear_ticks(low: f64, high: f64, count: f64) -> Vec<(f64, String)> {
    let rough = (high - low) / count;
    let power = 10f64.powf(rough.log10().floor());
    let factor = [1.0, 2.0, 5.0].into_iter().find(|factor| rough <= 1.45 * factor * power);
    let step = power * factor.unwrap_or(10.0);
    let decimals = |step: f64| (-step.log10() - 1e-9).ceil().max(0.0) as usize;
    let size = low.abs().max(high.abs());
    let label = |value: f64| match value {
        0.0 => "0".to_owned(),
        _ if (1e-3..1e7).contains(&size) => fixed(value, decimals(step)),
        _ => {
            let exponent = (value.abs().log10() + 1e-9).floor() as i32;
            let unit = 10f64.powi(exponent);
            format!("{}×{}", fixed(value / unit, decimals(step / unit)), power_of_ten(exponent))
        }
    };
    multiples(low, high, step).map(|value| (value, label(value))).collect()
}

/// Ticks between two powers of ten: decades, or 1, 2 and 5 where the decades are few.
fn log_ticks(low: f64, high: f64, count: f64) -> Vec<(f64, String)> {
    if high - low < 0.9 {
        return linear_ticks(10f64.powf(low), 10f64.powf(high), count);
    }
    let factors: &[f64] = if 3.0 * (high - low) <= count + 2.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
    let stride = ((high - low) / (count + 2.0)).ceil();
    let plain = (low > -4.0 && high < 5.0) || factors.len() > 1;
    let mut ticks = Vec::new();
    for exponent in multiples(low.floor(), high, stride) {
        for value in factors.iter().map(|factor| factor * 10f64.powf(exponent)) {
            if (low - 1e-9..=high + 1e-9).contains(&value.log10()) {
                let decimals = (-exponent).max(0.0) as usize;
                let label =
                    if plain { fixed(value, decimals) } else { power_of_ten(exponent as i32) };
                ticks.push((value, label));
            }
        }
    }
    ticks
}

/// A number with a true minus sign and its thousands grouped.
fn fixed(value: f64, decimals: usize) -> String {
    let mut digits = format!("{:.decimals$}", value.abs());
    let whole = digits.find('.').unwrap_or(digits.len());
    for position in (1..whole).rev().skip(2).step_by(3) {
        digits.insert(position, ',');
    }
    if value < 0.0 { format!("−{digits}") } else { digits }
}

fn power_of_ten(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| RAISED[digit as usize]);
    "10".chars().chain(exponent.to_string().chars().map(raise)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(axis: Axis, values: &[f64], expected: &str) {
        let ticks = axis.fit(values.iter().copied(), 5.0).ticks;
        let labels: Vec<String> = ticks.into_iter().map(|(_, label)| label).collect();
        assert_eq!(labels.join(" "), expected);
    }

    #[test]
    fn ticks_are_round_and_distinct() {
        check(Axis::linear("").range(0.0, 1.0), &[], "0 0.2 0.4 0.6 0.8 1.0");
        check(Axis::linear(""), &[-10_512.0, -10_498.0], "−10,510 −10,505 −10,500");
        check(Axis::linear(""), &[3.0, f64::NAN, f64::INFINITY], "2.0 2.5 3.0 3.5 4.0");
        check(Axis::linear(""), &[0.0, 6e7], "0 1×10⁷ 2×10⁷ 3×10⁷ 4×10⁷ 5×10⁷ 6×10⁷");
        check(Axis::log(""), &[0.0, 0.001, 10.0], "0.001 0.01 0.1 1 10");
        check(Axis::log("").range(1.0, 20.0), &[], "1 2 5 10 20");
        check(Axis::log(""), &[1e-9, 1.0], "10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 10⁰");
    }
}
