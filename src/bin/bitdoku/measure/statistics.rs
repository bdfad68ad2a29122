//! Summaries that a few disturbed measurements cannot move.

use bitdoku::util::sort_by;

/// Some numbers in ascending order.
pub struct Sorted(Vec<f64>);

impl FromIterator<f64> for Sorted {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Sorted {
        let mut values: Vec<f64> = values.into_iter().collect();
        sort_by(&mut values, f64::total_cmp);
        Sorted(values)
    }
}

impl Sorted {
    /// The value that `share` of the others do not exceed, by interpolation. NaN if there are none.
    pub fn quantile(&self, share: f64) -> f64 {
        let position = share * self.0.len().saturating_sub(1) as f64;
        let at = |position: f64| self.0.get(position as usize).copied().unwrap_or(f64::NAN);
        at(position.floor()) + position.fract() * (at(position.ceil()) - at(position.floor()))
    }

    /// The first value that is not below that [`quantile`](Sorted::quantile).
    pub fn at_or_above(&self, share: f64) -> f64 {
        self.0.get((share * self.0.len().saturating_sub(1) as f64).ceil() as usize).copied().unwrap_or(f64::NAN)
    }

    pub fn median(&self) -> f64 {
        self.quantile(0.5)
    }

    /// The median absolute deviation, scaled to equal the standard deviation of normal data.
    pub fn spread(&self) -> f64 {
        let median = self.median();
        1.4826 * self.0.iter().map(|value| (value - median).abs()).collect::<Sorted>().median()
    }
}

#[cfg(test)]
mod tests {
    use super::Sorted;

    #[test]
    fn an_outlier_moves_neither_median_nor_spread() {
        let values: Sorted = [1000.0, 3.0, 1.0, 2.0, 4.0].into_iter().collect();
        assert_eq!((values.median(), values.spread()), (3.0, 1.4826));
        assert_eq!((values.quantile(0.125), values.quantile(1.0)), (1.5, 1000.0));
    }
}
