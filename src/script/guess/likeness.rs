//! How far the state of a guess is from the one that a seat saw, which leads to the rolls behind it.

use serde_json::Value as Json;

/// A list is the nearer the longer its start or its end is right, so a shuffle is found place by place.
const FOR_A_PLACE_OUT_OF_RUN: f64 = 3.0;

#[derive(Debug, Clone, Default)]
pub struct Difference {
    /// 0 for the same state. Each wrong value adds 1 to 2: the more, the further a number is off.
    pub distance: f64,
    /// What each wrong whole number lacks.
    pub shortfalls: Vec<i64>,
}

impl Difference {
    pub fn between(guessed: &Json, seen: &Json) -> Self {
        let mut difference = Self::default();
        difference.add(guessed, seen);
        difference
    }

    fn add(&mut self, guessed: &Json, seen: &Json) {
        match (guessed, seen) {
            _ if guessed == seen => {}
            (Json::Number(_), Json::Number(_)) => {
                let shortfall = seen.as_f64().unwrap_or(0.0) - guessed.as_f64().unwrap_or(0.0);
                self.distance += 2.0 - 1.0 / (1.0 + shortfall.abs());
                self.shortfalls.extend((shortfall.fract() == 0.0).then_some(shortfall as i64));
            }
            (Json::Array(guessed), Json::Array(seen)) => {
                let pairs = guessed.iter().zip(seen);
                let is_right = |(guessed, seen): &(&Json, &Json)| guessed == seen;
                let run = pairs.clone().take_while(is_right).count();
                let run = run.max(pairs.clone().rev().take_while(is_right).count());
                self.distance +=
                    FOR_A_PLACE_OUT_OF_RUN * (guessed.len().max(seen.len()) - run) as f64;
                pairs.for_each(|(guessed, seen)| self.add(guessed, seen));
            }
            (Json::Object(guessed), Json::Object(seen)) => {
                seen.iter().for_each(|(key, seen)| {
                    self.add(guessed.get(key).unwrap_or(&Json::Null), seen)
                });
                self.distance +=
                    2.0 * guessed.keys().filter(|&key| !seen.contains_key(key)).count() as f64;
            }
            _ => self.distance += 2.0,
        }
    }
}
