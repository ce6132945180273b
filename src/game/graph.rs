//! Data as a script keeps it, which JSON cannot hold: keys of any kind, and tables that are shared.

use serde_json::{Map, Value as Json, json};

const MAX_DEPTH: usize = 64;

/// Past this many further values, shared tables are no longer written out in each of their places.
const MAX_REPEATED: usize = 1_000_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Atom {
    Flag(bool),
    Number(f64),
    Text(Box<[u8]>),
    /// A place in [`Graph::tables`].
    Table(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Graph {
    pub root: Option<Atom>,
    /// The keys and values of each.
    pub tables: Vec<Vec<(Atom, Atom)>>,
}

/// A table's entries as JSON has them.
enum Shape<'a> {
    List(Vec<&'a Atom>),
    /// Sorted by key.
    Object(Vec<(String, &'a Atom)>),
}

impl Atom {
    /// A table has no value of its own.
    fn scalar(&self) -> Json {
        match *self {
            Self::Flag(flag) => flag.into(),
            Self::Number(number) if (number as i64) as f64 == number => (number as i64).into(),
            Self::Number(number) => number.into(),
            Self::Text(ref text) => String::from_utf8_lossy(text).into(),
            Self::Table(_) => Json::Null,
        }
    }
}

impl Graph {
    /// A table with the keys 1, 2, 3… is a list. The keys of any other are sorted, as text.
    ///
    /// If a table leads back to itself, each is written once, where it is nearest the top, and is
    /// `{"same_as": [KEY, …]}` elsewhere. `None` if that is still more than 64 deep.
    pub fn to_json(&self) -> Option<Json> {
        let Some(root) = &self.root else { return Some(Json::Null) };
        let mut allowance = MAX_REPEATED + self.tables.iter().map(Vec::len).sum::<usize>();
        self.write(root, &mut Vec::new(), &[], &mut allowance)
            .or_else(|| self.write(root, &mut Vec::new(), &self.homes(root)?, &mut { usize::MAX }))
    }

    /// The keys that lead to each table by the shortest way.
    fn homes(&self, root: &Atom) -> Option<Vec<Option<Vec<String>>>> {
        let mut homes = vec![None; self.tables.len()];
        let mut waiting = std::collections::VecDeque::from([(root, Vec::new())]);
        while let Some((atom, path)) = waiting.pop_front() {
            if let &Atom::Table(table) = atom
                && homes[table].is_none()
            {
                (path.len() < MAX_DEPTH).then_some(())?;
                let entries = self.shape(table).entries();
                let below = |(key, value)| (value, [&path[..], &[key]].concat());
                waiting.extend(entries.into_iter().map(below));
                homes[table] = Some(path);
            }
        }
        Some(homes)
    }

    /// With no `homes`, every table is written wherever it is met.
    fn write(
        &self,
        atom: &Atom,
        path: &mut Vec<String>,
        homes: &[Option<Vec<String>>],
        allowance: &mut usize,
    ) -> Option<Json> {
        *allowance = allowance.checked_sub(1)?;
        let &Atom::Table(table) = atom else { return Some(atom.scalar()) };
        if let Some(Some(home)) = homes.get(table).filter(|home| home.as_ref() != Some(path)) {
            return Some(json!({ "same_as": home }));
        }
        (path.len() < MAX_DEPTH).then_some(())?;
        let shape = self.shape(table);
        let is_list = matches!(shape, Shape::List(_));
        let written = shape.entries().into_iter().map(|(key, value)| {
            path.push(key);
            let value = self.write(value, path, homes, allowance)?;
            Some((path.pop()?, value))
        });
        if is_list {
            written.map(|entry| Some(entry?.1)).collect()
        } else {
            written.collect::<Option<Map<_, _>>>().map(Json::Object)
        }
    }

    fn shape(&self, table: usize) -> Shape<'_> {
        let entries = &self.tables[table];
        let place = |key: &Atom| {
            let place = matches!(key, Atom::Number(_)).then(|| key.scalar().as_u64())??;
            (1..=entries.len() as u64).contains(&place).then_some(place)
        };
        if entries.iter().all(|(key, _)| place(key).is_some()) {
            let mut list: Vec<_> = entries.iter().collect();
            list.sort_by_key(|(key, _)| place(key));
            return Shape::List(list.into_iter().map(|(_, value)| value).collect());
        }
        let mut object: Vec<_> =
            entries.iter().map(|(key, value)| (self.name(key), value)).collect();
        object.sort_by(|one, other| one.0.cmp(&other.0));
        Shape::Object(object)
    }

    /// A key that is a table is named by its own entries.
    fn name(&self, key: &Atom) -> String {
        let text = |atom: &Atom| match atom.scalar() {
            Json::String(text) => text,
            other => other.to_string(),
        };
        let &Atom::Table(table) = key else { return text(key) };
        let entries = self.tables[table].iter();
        let mut entries: Vec<_> =
            entries.map(|(key, value)| [text(key), text(value)].join(": ")).collect();
        entries.sort();
        format!("({})", entries.join(", "))
    }
}

impl<'a> Shape<'a> {
    /// A list's keys are counted from 1.
    fn entries(self) -> Vec<(String, &'a Atom)> {
        match self {
            Self::List(values) => (1..).map(|key: u64| key.to_string()).zip(values).collect(),
            Self::Object(entries) => entries,
        }
    }
}
