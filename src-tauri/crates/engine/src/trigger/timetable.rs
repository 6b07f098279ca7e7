//! When a timetable is due.
//!
//! A time of day that the clocks skip comes as much later as they jump, and one that they repeat comes the first time.
//! Steps of an hour or less are of real time, and take no notice of either.

use std::fmt;

use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// No timetable goes longer without a time.
const LONGEST_GAP_DAYS: usize = 33;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Timetable {
    #[schemars(title = "Repeat", extend("x-half" = true))]
    repeat: Repeat,
    /// Counted from midnight.
    #[schemars(title = "Minutes apart", range(min = 1, max = 60), extend("x-half" = true, "x-when" = { "repeat": ["minutes"] }))]
    minutes: u8,
    /// Counted from midnight.
    #[schemars(title = "Hours apart", range(min = 1, max = 12), extend("x-half" = true, "x-when" = { "repeat": ["hours"] }))]
    hours: u8,
    /// Such as 09:00 or 17:30.
    #[schemars(title = "At", extend("x-half" = true, "x-when" = { "repeat": ["day", "week", "month"] }))]
    at: String,
    #[schemars(title = "On", extend("x-widget" = "weekdays", "x-expects" = "a list of days, such as monday", "x-when" = { "repeat": ["week"] }))]
    days: Vec<Day>,
    /// In a shorter month, its last day.
    #[schemars(title = "Day of the month", range(min = 1, max = 31), extend("x-half" = true, "x-when" = { "repeat": ["month"] }))]
    day_of_month: i8,
    /// Such as Europe/London. This computer's if left empty.
    #[schemars(title = "Time zone", extend("x-half" = true))]
    time_zone: Option<String>,
    /// Such as 2027-12-31. It never ends if left empty.
    #[schemars(title = "Last day", extend("x-half" = true))]
    until: Option<String>,
}

impl Default for Timetable {
    fn default() -> Timetable {
        Timetable {
            repeat: Repeat::Week,
            minutes: 15,
            hours: 1,
            at: "09:00".to_owned(),
            days: vec![Day::Monday],
            day_of_month: 1,
            time_zone: None,
            until: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Repeat {
    #[schemars(title = "Every few minutes")]
    Minutes,
    #[schemars(title = "Every few hours")]
    Hours,
    #[schemars(title = "Every day")]
    Day,
    #[schemars(title = "Every week")]
    Week,
    #[schemars(title = "Every month")]
    Month,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
enum Day {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

/// A [`Timetable`] whose settings have been read.
pub struct Calendar<'a> {
    table: &'a Timetable,
    pub zone: TimeZone,
    at: Time,
    until: Date,
}

impl Timetable {
    /// Or else the setting that is at fault, and why.
    pub fn calendar(&self) -> Result<Calendar<'_>, (&'static str, &'static str)> {
        let zone = self.time_zone.as_deref().map_or_else(|| Ok(TimeZone::system()), |name| TimeZone::get(name.trim()));
        let until = self.until.as_deref().map_or(Ok(Date::MAX), |date| date.trim().parse());
        if self.repeat == Repeat::Week && self.days.is_empty() {
            return Err(("days", "Choose at least one day."));
        }
        Ok(Calendar {
            table: self,
            zone: zone.or(Err(("timeZone", "Name a time zone by its region and city, such as Europe/London.")))?,
            at: Time::strptime("%H:%M", self.at.trim()).or(Err(("at", "Write a time such as 09:00 or 17:30.")))?,
            until: until.or(Err(("until", "Write a date such as 2027-12-31.")))?,
        })
    }
}

impl Calendar<'_> {
    /// The times after `now`, in order.
    pub fn after(&self, now: Timestamp) -> impl Iterator<Item = Timestamp> {
        let dates = std::iter::successors(Some(self.zone.to_datetime(now).date()), |date| date.tomorrow().ok());
        let times = dates.take_while(|date| *date <= self.until).flat_map(|date| self.times_on(date));
        times.filter(move |time| *time > now)
    }

    /// The latest time that is not after `now`.
    pub fn latest(&self, now: Timestamp) -> Option<Timestamp> {
        let today = self.zone.to_datetime(now).date().min(self.until);
        let mut dates = std::iter::successors(Some(today), |date| date.yesterday().ok()).take(LONGEST_GAP_DAYS);
        dates.find_map(|date| self.times_on(date).into_iter().rfind(|time| *time <= now))
    }

    fn times_on(&self, date: Date) -> Vec<Timestamp> {
        let Timetable { repeat, minutes, hours, ref days, day_of_month, .. } = *self.table;
        let on = |date: Date, time| self.zone.to_timestamp(date.to_datetime(time)).ok();
        let in_steps = |step: SignedDuration| {
            let end = date.tomorrow().ok().and_then(|next| on(next, Time::midnight()));
            let times = std::iter::successors(on(date, Time::midnight()), |time| time.checked_add(step).ok());
            times.take_while(|time| Some(*time) < end).collect()
        };
        let is_due = match repeat {
            Repeat::Minutes => return in_steps(SignedDuration::from_mins(minutes.into())),
            Repeat::Hours if hours == 1 => return in_steps(SignedDuration::from_hours(1)),
            Repeat::Hours => {
                return (0..24)
                    .step_by(hours.into())
                    .filter_map(|hour| on(date, Time::constant(hour, 0, 0, 0)))
                    .collect();
            }
            Repeat::Day => true,
            Repeat::Week => days.iter().any(|day| *day as i8 == date.weekday().to_monday_zero_offset()),
            Repeat::Month => date.day() == day_of_month.min(date.days_in_month()),
        };
        Vec::from_iter(on(date, self.at).filter(|_| is_due))
    }
}

/// Such as "every Monday at 09:00".
impl fmt::Display for Timetable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, mut days) = (self.at.trim(), self.days.clone());
        days.sort();
        days.dedup();
        let names: Vec<_> = days.iter().map(|day| format!("{day:?}")).collect();
        match (self.repeat, self.minutes, self.hours) {
            (Repeat::Minutes, 1, _) => write!(f, "every minute"),
            (Repeat::Minutes, minutes, _) => write!(f, "every {minutes} minutes"),
            (Repeat::Hours, _, 1) => write!(f, "every hour"),
            (Repeat::Hours, _, hours) => write!(f, "every {hours} hours"),
            (Repeat::Day, ..) => write!(f, "every day at {at}"),
            (Repeat::Week, ..) if days.len() == 5 && days[4] == Day::Friday => write!(f, "every weekday at {at}"),
            (Repeat::Week, ..) => write!(f, "every {} at {at}", names.join(", ")),
            (Repeat::Month, ..) => write!(f, "on day {} of each month at {at}", self.day_of_month),
        }?;
        self.time_zone.iter().try_for_each(|zone| write!(f, " ({zone})"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn looking_ahead_and_looking_back_find_the_same_times() {
        let mut random = fastrand::Rng::with_seed(9);
        let zones = ["Europe/London", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu", "America/Havana"];
        for _ in 0..300 {
            let settings = json!({
                "repeat": random.choice(["minutes", "hours", "day", "week", "month"]),
                "minutes": random.u8(5..=60), "hours": random.u8(1..=12), "dayOfMonth": random.u8(1..=31),
                "at": format!("{}:{}", random.u8(0..4), random.choice(["00", "30"]).unwrap()),
                "days": ["sunday"], "timeZone": random.choice(zones),
            });
            let table: Timetable = serde_json::from_value(settings).unwrap();
            let calendar = table.calendar().unwrap();
            let year = Timestamp::from_second(1_800_000_000 + random.i64(0..31_536_000)).unwrap();
            let change = calendar.zone.following(year).next().map_or(year, |change| change.timestamp());
            let times: Vec<_> = calendar.after(change - SignedDuration::from_hours(3)).take(8).collect();
            for pair in times.windows(2) {
                assert!(pair[0] < pair[1], "{table}");
                assert_eq!(calendar.latest(pair[1]), Some(pair[1]), "{table}");
                assert_eq!(calendar.latest(pair[1] - SignedDuration::from_secs(1)), Some(pair[0]), "{table}");
            }
        }
    }

    #[test]
    fn the_thirty_first_is_the_last_day_of_a_shorter_month() {
        let settings = json!({ "repeat": "month", "dayOfMonth": 31, "timeZone": "UTC", "until": "2028-04-29" });
        let table: Timetable = serde_json::from_value(settings).unwrap();
        let calendar = table.calendar().unwrap();
        let times = calendar.after("2028-01-31T09:00Z".parse().unwrap()).map(|time| time.to_string());
        assert_eq!(times.collect::<Vec<_>>(), ["2028-02-29T09:00:00Z", "2028-03-31T09:00:00Z"]);
    }
}
