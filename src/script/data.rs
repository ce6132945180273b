//! What the engine asks of the values that a script hands it.

use std::fmt::{self, Display};

use super::raw::{Data, Refusal, TableRef, Text};

impl<'a> Data<'a> {
    #[inline(always)]
    pub fn number(self) -> Option<f64> {
        if let Self::Number(number) = self { Some(number) } else { None }
    }

    #[inline(always)]
    pub fn text(self) -> Option<Text<'a>> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    #[inline(always)]
    pub fn table(self) -> Option<TableRef<'a>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    /// Of a table or a function.
    pub fn address(self) -> Option<usize> {
        match self {
            Self::Table(table) => Some(table.address()),
            Self::Function(function) => Some(function.address()),
            _ => None,
        }
    }

    /// Nil for anything but a table with that field.
    #[inline(always)]
    pub fn field(self, name: Data) -> Self {
        self.table().zip(name.text()).map_or(Self::Nil, |(table, name)| table.field(name))
    }

    #[inline(always)]
    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil)
    }

    /// As `if` takes it.
    #[inline(always)]
    pub fn is_true(self) -> bool {
        !matches!(self, Self::Nil | Self::Flag(false))
    }

    /// `what` starts the refusal.
    #[inline(always)]
    pub fn whole(self, what: &str, least: u32, most: u32) -> Result<u32, Refusal> {
        #[cold]
        fn refusal(given: Data, what: &str, least: u32, most: u32) -> Refusal {
            format!("{what} must be a whole number from {least} to {most}, not {given}")
        }
        let whole = self.number().map(|number| (number as u32, number));
        match whole {
            Some((whole, number))
                if f64::from(whole) == number && (least..=most).contains(&whole) =>
            {
                Ok(whole)
            }
            _ => Err(refusal(self, what, least, most)),
        }
    }

    /// As [`Self::whole`], from 0, where nil means 1.
    #[inline(always)]
    pub fn how_many(self, what: &str, most: u32) -> Result<u32, Refusal> {
        if self.is_nil() { Ok(1) } else { self.whole(what, 0, most) }
    }
}

impl<'a> TableRef<'a> {
    /// Its length, if its keys are 1, 2, 3… with no gap, and Luau keeps them all in its row.
    #[inline(always)]
    pub fn len_as_row(self) -> Option<usize> {
        let mut row = self.row();
        let len = row.by_ref().take_while(|entry| !entry.is_nil()).count();
        (row.all(Data::is_nil) && self.others().next().is_none()).then_some(len)
    }

    /// In no fixed order.
    #[inline(always)]
    pub fn entries(self) -> impl Iterator<Item = (Data<'a>, Data<'a>)> + Clone {
        let row = self.row().zip(1..).filter(|(entry, _)| !entry.is_nil());
        row.map(|(entry, key): (_, u32)| (Data::Number(key.into()), entry)).chain(self.others())
    }

    /// The value of a whole key from 1 up.
    #[inline(always)]
    pub fn at(self, key: usize) -> Data<'a> {
        self.in_row(key - 1).unwrap_or_else(|| {
            let entry = self.others().find(|&(other, _)| other == Data::Number(key as f64));
            entry.map_or(Data::Nil, |(_, value)| value)
        })
    }

    /// The values of the keys 1, 2, 3… up to the first that is missing.
    #[inline(always)]
    pub fn list(self) -> impl Iterator<Item = Data<'a>> + Clone {
        (1..).map(move |key| self.at(key)).take_while(|entry| !entry.is_nil())
    }
}

impl Display for Data<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Nil => formatter.write_str("nil"),
            Self::Flag(flag) => flag.fmt(formatter),
            Self::Number(number) if number.is_nan() => formatter.write_str("nan"),
            Self::Number(number) => number.fmt(formatter),
            Self::Text(text) => String::from_utf8_lossy(text.bytes()).fmt(formatter),
            Self::Table(_) => formatter.write_str("a table"),
            Self::Function(_) => formatter.write_str("a function"),
        }
    }
}
