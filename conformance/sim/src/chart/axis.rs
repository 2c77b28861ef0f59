//! A range of values laid along some pixels, with round numbers for its ticks.

#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub low: f64,
    pub high: f64,
}

impl Axis {
    /// Just wide enough for the values, with a margin.
    pub fn around(values: impl Iterator<Item = f64>) -> Self {
        let widen = |(low, high): (f64, f64), value: f64| (low.min(value), high.max(value));
        let (low, high) = values
            .map(|value| (value, value))
            .reduce(|range, (value, _)| widen(range, value))
            .unwrap_or_default();
        let margin = if high > low { (high - low) * 0.04 } else { 1.0 };
        Self { low: if low == 0.0 { 0.0 } else { low - margin }, high: high + margin }
    }

    pub fn length(self) -> f64 {
        self.high - self.low
    }

    /// The same middle, and this length.
    pub fn stretched_to(self, length: f64) -> Self {
        let middle = (self.low + self.high) / 2.0;
        Self { low: middle - length / 2.0, high: middle + length / 2.0 }
    }

    /// 0 at the low end and 1 at the high. What is far outside is drawn less far, and clipped.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.low) / self.length()).clamp(-1000.0, 1000.0)
    }

    /// Up to about six round values, each with its label.
    pub fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let rough = self.length() / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|n| n * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        let decimals = (-step.log10().floor()).clamp(0.0, 9.0) as usize;
        let first = (self.low / step).ceil();
        // Adding zero turns -0 into 0.
        let values = (0..8).map(move |n| (first + f64::from(n)) * step + 0.0);
        values
            .take_while(move |&value| value <= self.high)
            .map(move |value| (value, format!("{value:.decimals$}")))
    }
}
