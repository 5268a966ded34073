//! The closed list of units. Each language's spellings are in `language/data`.

/// What a unit measures. Units of one kind can be compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Money,
    /// Each with its size in seconds, metres, grams, litres or megabytes.
    Duration(f64),
    Length(f64),
    Mass(f64),
    Volume(f64),
    Data(f64),
    Temperature,
    /// A year or years of the calendar.
    Year,
    Century,
    /// Days of the month that the unit names.
    Month,
    /// A sign that touches its number.
    Sign,
    /// Anything else, which compares only with itself.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unit {
    /// As it is printed, and as the word lists name it.
    pub name: &'static str,
    pub kind: Kind,
}

const HOUR: f64 = 3600.0;
const DAY: f64 = 24.0 * HOUR;

const KINDS: &[(Kind, &str)] = &[
    (Kind::Money, "$ € £ ¥ R$ ₽ ₹ CHF RON"),
    (Kind::Duration(1.0), "seconds"),
    (Kind::Duration(60.0), "minutes"),
    (Kind::Duration(HOUR), "hours"),
    (Kind::Duration(DAY), "days"),
    (Kind::Duration(7.0 * DAY), "weeks"),
    (Kind::Duration(30.0 * DAY), "months"),
    (Kind::Duration(360.0 * DAY), "years"),
    (Kind::Length(0.001), "mm"),
    (Kind::Length(0.01), "cm"),
    (Kind::Length(1.0), "m"),
    (Kind::Length(1000.0), "km"),
    (Kind::Length(0.0254), "inches"),
    (Kind::Length(0.3048), "feet"),
    (Kind::Length(1609.3), "miles"),
    (Kind::Mass(0.001), "mg"),
    (Kind::Mass(1.0), "g"),
    (Kind::Mass(1000.0), "kg"),
    (Kind::Mass(1e6), "tonnes"),
    (Kind::Mass(28.35), "oz"),
    (Kind::Mass(453.6), "lb"),
    (Kind::Volume(0.001), "ml"),
    (Kind::Volume(1.0), "litres"),
    (Kind::Volume(3.785), "gallons"),
    (Kind::Data(1.0), "MB"),
    (Kind::Data(1e3), "GB"),
    (Kind::Data(1e6), "TB"),
    (Kind::Temperature, "° °C °F"),
    (Kind::Year, "AD"),
    (Kind::Century, "century"),
    (Kind::Month, "January February March April May June July"),
    (Kind::Month, "August September October November December"),
    (Kind::Sign, "%"),
    (Kind::Other, "BC W kW kWh m² kcal cups tbsp tsp"),
    (Kind::Other, "people users players words characters pages"),
];

impl Unit {
    /// Of a large number of things that the list does not have.
    pub const COUNT: Self = Self {
        name: "",
        kind: Kind::Sign,
    };
    pub const YEAR: Self = Self {
        name: "AD",
        kind: Kind::Year,
    };

    pub fn all() -> impl Iterator<Item = Self> {
        KINDS
            .iter()
            .flat_map(|&(kind, names)| names.split(' ').map(move |name| Self { name, kind }))
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|unit| unit.name == name)
    }

    /// How many of `other` one of this unit is, if they measure the same.
    pub fn in_terms_of(self, other: Self) -> Option<f64> {
        match (self.kind, other.kind) {
            (Kind::Duration(own), Kind::Duration(theirs))
            | (Kind::Length(own), Kind::Length(theirs))
            | (Kind::Mass(own), Kind::Mass(theirs))
            | (Kind::Volume(own), Kind::Volume(theirs))
            | (Kind::Data(own), Kind::Data(theirs)) => Some(own / theirs),
            // Writers often leave the scale of degrees unsaid.
            (Kind::Temperature, Kind::Temperature) if self.name == "°" || other.name == "°" => {
                Some(1.0)
            }
            _ => (self == other).then_some(1.0),
        }
    }

    /// The name after the number 1.
    pub fn singular(self) -> &'static str {
        match self.name {
            "feet" => "foot",
            "inches" => "inch",
            name => name.strip_suffix('s').unwrap_or(name),
        }
    }
}
