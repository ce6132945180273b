//! A check as JUnit XML, which CI systems show as tests.

use maud::html;

use crate::measure::bounds::RangeVerdict;
use crate::scenario::Checked;

/// A failed target is a failure, and an undecided one an error.
pub fn junit(checked: &[Checked]) -> String {
    let suites: Vec<_> = checked.iter().map(|one| (one.scenario, one.cases())).collect();
    let xml = html! {
        testsuites name="playtest" {
            @for (scenario, cases) in &suites {
                @let count = |outcome| cases.iter().filter(|case| case.outcome == outcome).count();
                "\n"
                testsuite name=(scenario.title) tests=(cases.len()) failures=(count(RangeVerdict::Fail)) errors=(count(RangeVerdict::Undecided)) {
                    properties { property name="format" value="1" {} }
                    @for case in cases {
                        "\n"
                        testcase classname=(scenario.name) name=(case.name) {
                            @match case.outcome {
                                RangeVerdict::Pass => system-out { (case.message) },
                                RangeVerdict::Fail => failure type="fail" message=(case.message) { (case.message) },
                                RangeVerdict::Undecided => error type="undecided" message=(case.message) { (case.message) },
                            }
                        }
                    }
                }
            }
        }
    };
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", xml.into_string())
}
