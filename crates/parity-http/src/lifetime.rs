//! Turns `Expires` into seconds from now, so that two sides which run one after the other can agree.

use std::time::{SystemTime, UNIX_EPOCH};

use crate::Response;

/// Browsers keep no cookie for longer. A later date is often a fixed one, whose distance shrinks by the second.
const LONGEST_SECONDS: i64 = 400 * 24 * 3600;
/// A `Date` that is further off comes from another clock.
const SAME_CLOCK_SECONDS: i64 = 2;

/// 0 for a date that has passed, and `None` for text that is no date.
pub(crate) fn until(date: &str, response: &Response) -> Option<i64> {
    let expires = parse(date)?;
    let [mut sent, mut received] = response.times.map(seconds);
    let of_server = response.headers.get("date").and_then(|date| parse(date.to_str().ok()?));
    if let Some(now) = of_server.filter(|now| (now - received).abs() > SAME_CLOCK_SECONDS) {
        (sent, received) = (now - (received - sent) - 1, now + 1);
    }
    // The server read its clock in one of these seconds, and people choose round lifetimes.
    let roundness = |lifetime: &i64| [5, 10, 60, 3600].iter().filter(|unit| lifetime % **unit == 0).count();
    let lifetime = (expires - received..=expires - sent).max_by_key(roundness).unwrap_or(expires - sent);
    Some(lifetime.clamp(0, LONGEST_SECONDS))
}

pub(crate) fn of_max_age(text: &str) -> Option<i64> {
    text.parse::<i64>().ok().map(|seconds| seconds.clamp(0, LONGEST_SECONDS))
}

fn parse(date: &str) -> Option<i64> {
    let usual = date.replace('-', " ").replace("UTC", "GMT").replace("+0000", "GMT");
    let parsed = httpdate::parse_http_date(date).or_else(|_| httpdate::parse_http_date(&usual));
    let is_before_1970 = || usual.split(' ').any(|word| word.len() == 4 && ("0000".."1970").contains(&word));
    parsed.ok().map(seconds).or_else(|| is_before_1970().then_some(0))
}

fn seconds(time: SystemTime) -> i64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs().cast_signed()
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_response_that_spans_two_seconds_keeps_its_lifetime() {
        let times = [0.999, 1.001].map(|since| UNIX_EPOCH + Duration::from_secs_f64(since));
        let response = Response {
            status: 200,
            headers: Default::default(),
            body: Default::default(),
            times,
            events: None,
            method: hyper::Method::GET,
        };
        for date in ["Thu, 01 Jan 1970 01:00:00 GMT", "Thu, 01-Jan-1970 01:00:01 GMT"] {
            assert_eq!(until(date, &response), Some(3600), "{date}");
        }
        assert_eq!(until("Mon, 01 Jan 0001 00:00:00 GMT", &response), Some(0));
        assert_eq!(until("soon", &response), None);
    }
}
