//! Tiny games in Rust, one for each thing that the contract can say beyond taking turns.

mod forgetful;
mod kuhn;
mod rescue;
mod rock_paper_scissors;
mod tug_of_war;

use playtest::custom::{self, Rules};
use serde_json::Value;

fn ask<R: Rules>(command: &str) -> Result<Value, String> {
    let findings = custom::ask::<R>(command.split(' ')).map_err(|error| error.to_string())?;
    Ok(serde_json::from_str(&findings.to_json()).unwrap())
}

/// The truth lies within twice the 95% interval, which is no wider than `width`.
#[track_caller]
fn assert_near(estimate: &Value, truth: f64, width: f64) {
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    let slack = (high - low) / 2.0 + 1e-9;
    assert!(
        high - low < width && (low - slack..=high + slack).contains(&truth),
        "{estimate} misses {truth}"
    );
}

/// The suite that every game passes.
fn assert_conforms<R: Rules>(game: &str) {
    assert_eq!(ask::<R>(&format!("test {game}")).unwrap()["problems"], serde_json::json!([]));
}
