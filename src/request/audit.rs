//! The thresholds of an audit, as they were typed.

use crate::error::Result;
use crate::game::Settings;
use crate::input::names;
use crate::study::audit::threshold_options;

/// The usual thresholds, changed by each typed `KEY=VALUE`.
pub fn thresholds(assignments: &[impl AsRef<str>]) -> Result<Settings> {
    let options = threshold_options();
    Settings::assigned(&options, assignments, |key| {
        let valid = options.iter().map(|option| option.name.as_str());
        Ok(&options[names::find(key, valid, "there is no threshold")?])
    })
}
