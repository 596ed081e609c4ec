//! What a number of samples shows about a rate: the exact (Clopper-Pearson) one-sided lower bound.

use parity_report::monitor::{Calls, Parity};

/// A call that is repeated says nothing new, and one that often differs must not count as a single mismatch.
pub fn parity((matched, samples): (u64, u64), calls: Calls, confidence: f64) -> Parity {
    let rate = (samples > 0).then(|| matched as f64 / samples as f64);
    let of_calls = lower_bound(calls.matched, calls.matched + calls.differed, confidence);
    let bound = rate.map(|_| lower_bound(matched, samples, confidence).min(of_calls));
    Parity { samples, matched, rate, calls, bound, confidence }
}

/// The lowest true rate under which so many matches would not be too surprising.
fn lower_bound(matched: u64, samples: u64, confidence: f64) -> f64 {
    let (mut low, mut high) = (0.0, matched as f64 / samples as f64);
    for _ in 0..if matched == 0 { 0 } else { 52 } {
        let middle = (low + high) / 2.0;
        if chance_of_at_least(matched, samples, middle) < 1.0 - confidence {
            low = middle
        } else {
            high = middle
        }
    }
    low
}

/// For a `rate` below the observed one, where the terms only shrink.
fn chance_of_at_least(matched: u64, samples: u64, rate: f64) -> f64 {
    let missed = samples - matched;
    let ways = ln_factorial(samples) - ln_factorial(matched) - ln_factorial(missed);
    let mut term = (ways + matched as f64 * rate.ln() + missed as f64 * (-rate).ln_1p()).exp();
    let mut sum = term;
    for count in matched..samples {
        term *= (samples - count) as f64 / (count + 1) as f64 * rate / (1.0 - rate);
        sum += term;
        if term <= sum * f64::EPSILON {
            break;
        }
    }
    sum
}

fn ln_factorial(number: u64) -> f64 {
    if number < 100 {
        return (2..=number).map(|factor| (factor as f64).ln()).sum();
    }
    // Stirling's series, which is exact to a double from here on.
    let n = number as f64;
    n * n.ln() - n + (std::f64::consts::TAU * n).ln() / 2.0 + 1.0 / (12.0 * n) - 1.0 / (360.0 * n.powi(3))
}

/// How many further clean samples of new calls make `is_enough` hold. `None` when no feasible number does.
pub fn clean_samples_needed(so_far: &Parity, is_enough: impl Fn(&Parity) -> bool) -> Option<u64> {
    const FEASIBLE: u64 = 1 << 32;
    let holds = |more| {
        let calls = Calls { matched: so_far.calls.matched + more, ..so_far.calls };
        is_enough(&parity((so_far.matched + more, so_far.samples + more), calls, so_far.confidence))
    };
    let (mut low, mut high) = (0, FEASIBLE);
    while low < high {
        let middle = low + (high - low) / 2;
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    (low < FEASIBLE).then_some(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_the_one_that_a_direct_sum_gives() {
        for (matched, samples) in [(7, 7), (1, 1), (1, 30), (19, 20), (95, 100), (470, 473), (500, 1000)] {
            let rate = lower_bound(matched, samples, 0.95);
            // The chance of each number of matches, one sample at a time.
            let mut chances = vec![1.0];
            for _ in 0..samples {
                let padded = [&[0.0], &chances[..], &[0.0]].concat();
                chances = padded.windows(2).map(|pair| pair[0] * rate + pair[1] * (1.0 - rate)).collect();
            }
            let chance: f64 = chances[matched as usize..].iter().sum();
            assert!((chance - 0.05).abs() < 1e-9, "{matched} of {samples}: {chance}");
        }
        assert_eq!(lower_bound(0, 9, 0.95), 0.0);
    }

    #[test]
    fn a_target_takes_a_known_number_of_clean_samples() {
        let needed = |matched, samples, target| {
            let calls = Calls { matched, differed: samples - matched };
            clean_samples_needed(&parity((matched, samples), calls, 0.95), |parity| {
                parity.bound >= Some(target)
            })
        };
        assert_eq!([needed(0, 0, 0.99), needed(0, 0, 0.95), needed(7, 7, 0.99)], [299, 59, 292].map(Some));
        assert_eq!(
            [needed(0, 1, 0.99), needed(299, 299, 0.99), needed(9, 9, 1.0)],
            [Some(472), Some(0), None]
        );
    }
}
