use std::fmt;
use std::str::FromStr;

use aeromd_core::Clock;

const DAY: i64 = 86_400;
/// Days are counted from this Monday, so that weeks are easy.
const MONDAY: jiff::civil::Date = jiff::civil::date(1969, 12, 29);

/// A text that is no time.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is no date from 1970 on; write it like `2026-01-31`")]
pub struct TimeError(String);

/// A moment, to the second. Its text is RFC 3339, and a date alone means its start in UTC.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
pub struct Timestamp(pub(crate) i64);

/// A day of the calendar, such as `2026-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, with = "String"))]
pub struct Date(i64);

impl Timestamp {
    /// The present.
    pub fn now(clock: &dyn Clock) -> Self {
        Self(clock.now().as_secs().try_into().unwrap_or(i64::MAX))
    }

    /// Its day in UTC.
    pub fn date(self) -> Date {
        Date(self.0.div_euclid(DAY) + 3)
    }
}

impl Date {
    pub(crate) fn monday(self) -> Self {
        Self(self.0 - self.0.rem_euclid(7))
    }

    /// How many whole weeks it is after `earlier`.
    pub fn weeks_since(self, earlier: Self) -> i64 {
        (self.0 - earlier.0).div_euclid(7)
    }

    /// The number of this working day, or of the next if it is a weekend.
    pub(crate) fn working_day(self) -> i64 {
        self.0.div_euclid(7) * 5 + self.0.rem_euclid(7).min(5)
    }

    pub(crate) fn of_working_day(number: i64) -> Self {
        Self(number.div_euclid(5) * 7 + number.rem_euclid(5))
    }
}

impl FromStr for Timestamp {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let moment = text
            .trim()
            .parse::<jiff::Timestamp>()
            .or_else(|_| format!("{}T00:00:00Z", text.trim()).parse());
        moment
            .ok()
            .map(|it| it.as_second())
            .filter(|&it| it >= 0)
            .map(Self)
            .ok_or_else(|| TimeError(text.into()))
    }
}

impl FromStr for Date {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        text.parse().map(Timestamp::date)
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        jiff::Timestamp::from_second(self.0).unwrap_or(jiff::Timestamp::MAX).fmt(f)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        MONDAY.saturating_add(jiff::SignedDuration::from_secs(self.0.saturating_mul(DAY))).fmt(f)
    }
}
