//! The paths to victory in words, as a table, as a chart and as JSON.

use serde_json::{Value, json};

use super::chart::Chart;
use super::findings::{Check, TextTable};
use super::words::{capitalised, listed, some_of};
use super::{Findings, rounded};
use crate::catalogue::Entry;
use crate::engine::Seed;
use crate::measure::bounds::RangeVerdict;
use crate::study::plans::{FoundPlan, Paths, PathsVerdict, Standing, Step};
use crate::study::since::PlanOutline;

/// The parts of a game, each with the point by which it ends.
const PHASES: [(f64, &str); 3] = [(0.25, "early"), (0.6, "from mid-game"), (f64::MAX, "late")];
const MOST_NAMED: usize = 4;

impl Standing {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Viable => "viable",
            Self::Beaten => "beaten",
            Self::Undecided => "undecided",
        }
    }
}

impl PathsVerdict {
    pub(super) fn key(&self) -> &'static str {
        match self {
            Self::Dominant => "dominant",
            Self::Blend => "blend",
            Self::Several => "several",
            Self::Ring(_) => "ring",
            Self::Undecided => "undecided",
        }
    }
}

impl Paths {
    fn titles_of(&self, names: &[String]) -> Vec<String> {
        let named = |name: &String| self.selections.iter().find(|one| one.name == *name);
        names.iter().filter_map(named).map(|one| one.title.clone()).collect()
    }

    /// It goes by its marks, and then by what it takes most.
    fn short_title(&self, plan: &FoundPlan) -> String {
        let (own, mut main) = (&plan.player.plan, plan.steps.clone());
        let mark = |step: &Step| {
            plan.marks.iter().position(|&mark| mark == step.subject).unwrap_or(usize::MAX)
        };
        main.sort_by(|one, other| {
            mark(one).cmp(&mark(other)).then(other.copies.total_cmp(&one.copies))
        });
        main.truncate(2);
        main.sort_by(|one, other| one.when.total_cmp(&other.when));
        let main =
            Vec::from_iter(main.iter().map(|step| self.selections[step.subject].title.clone()));
        let has_a_group = |names: &[String]| {
            self.selections.iter().any(|one| one.subjects.len() > 1 && names.contains(&one.name))
        };
        let is_unmarked = plan.marks.is_empty() || main.is_empty();
        capitalised(&match () {
            () if plan.is_a_strategy => format!("your {}", plan.player.name),
            () if !own.takes.is_empty() && (has_a_group(&own.takes) || is_unmarked) => {
                listed(&self.titles_of(&own.takes))
            }
            () if !own.shuns.is_empty() && (has_a_group(&own.shuns) || is_unmarked) => {
                format!("no {}", self.titles_of(&own.shuns).join(" or "))
            }
            () if is_unmarked => "free play".into(),
            () => listed(&main),
        })
    }

    /// A few words for each plan. No two are the same.
    fn titles(&self) -> Vec<String> {
        let mut short: Vec<String> = Vec::new();
        for plan in &self.plans {
            let (title, own) = (self.short_title(plan), &plan.player.plan);
            short.push(match () {
                () if !short.contains(&title) || own.is_empty() => title,
                () if own.takes.is_empty() => {
                    format!("No {}", self.titles_of(&own.shuns).join(" or "))
                }
                () => format!("More {}", listed(&self.titles_of(&own.takes))),
            });
        }
        let numbered = |(place, title): (usize, &String)| match short[..place]
            .iter()
            .filter(|earlier| *earlier == title)
            .count()
        {
            0 => title.clone(),
            earlier => format!("{title} ({})", earlier + 1),
        };
        short.iter().enumerate().map(numbered).collect()
    }

    /// `Take 2 × Mill early, and Hall late; never take Inn`.
    fn line(&self, plan: &FoundPlan) -> String {
        let named =
            |step: &Step| match (&self.selections[step.subject].title, libm::round(step.copies)) {
                (title, copies) if copies > 1.0 => format!("{copies} × {title}"),
                (title, _) => title.clone(),
            };
        let phase = |step: &Step| {
            PHASES.iter().find(|phase| step.when < phase.0).map_or("", |phase| phase.1)
        };
        let phases = Vec::from_iter(plan.steps.chunk_by(|one, other| phase(one) == phase(other)));
        let clause = |steps: &&[Step]| {
            let names = listed(&Vec::from_iter(steps.iter().map(named)));
            if phases.len() > 1 { format!("{names} {}", phase(&steps[0])) } else { names }
        };
        let taken = Vec::from_iter(phases.iter().map(clause)).join(", then ");
        let shunned = self.titles_of(&plan.player.plan.shuns).join(" or ");
        match (taken.is_empty(), shunned.is_empty()) {
            (true, true) => "Take nothing in particular".into(),
            (true, false) => format!("Never take {shunned}"),
            (false, true) => format!("Take {taken}"),
            (false, false) => format!("Take {taken}; never {shunned}"),
        }
    }

    /// The names of what it takes.
    fn takes(&self, plan: &FoundPlan) -> Vec<&str> {
        plan.steps.iter().map(|step| self.selections[step.subject].name.as_str()).collect()
    }

    /// The plans of one standing, as two studies compare them.
    pub(super) fn outlines(&self, standing: Standing) -> Vec<PlanOutline> {
        let all = self.plans.iter().zip(self.titles());
        let outline = |(plan, title): (&FoundPlan, String)| PlanOutline {
            title,
            takes: self.takes(plan).into_iter().map(String::from).collect(),
            plan: plan.player.plan.clone(),
        };
        all.filter(|(plan, _)| plan.standing == standing).map(outline).collect()
    }

    fn does(&self, plan: &FoundPlan) -> String {
        let size = self.objective.rounded_size(Some(plan.against_the_mix));
        match self.objective.has_shares() {
            true => format!("wins {size} of games against it"),
            false => format!("changes the {} by {size}", self.objective.noun()),
        }
    }

    /// The answer to whether there is more than one way to win.
    pub(super) fn sentence(&self) -> String {
        let titles = Vec::from_iter(self.titles().iter().map(|title| format!("“{title}”")));
        let with = |standing| {
            let those =
                self.plans.iter().zip(&titles).filter(|(plan, _)| plan.standing == standing);
            Vec::from_iter(those.map(|(_, title)| title.clone()))
        };
        let next = format!("the next best, {}, {}", titles[1], self.does(&self.plans[1]));
        match &self.verdict {
            PathsVerdict::Dominant => format!("One plan dominates, {}: {next}.", titles[0]),
            PathsVerdict::Blend => {
                format!(
                    "No narrow plan keeps up with {}, which draws on several: {next}.",
                    titles[0]
                )
            }
            PathsVerdict::Several => {
                let viable = with(Standing::Viable);
                let count = capitalised(&rounded::counted(viable.len(), "plan"));
                format!("{count} are viable: {}.", some_of(viable, MOST_NAMED))
            }
            PathsVerdict::Ring(ring) => {
                let ring = super::words::ring(ring, |plan| titles[plan].clone());
                format!("The plans beat each other in a ring: {ring}.")
            }
            PathsVerdict::Undecided => {
                let mut open = with(Standing::Undecided);
                open.retain(|title| *title != titles[0]);
                let rest = if open.is_empty() {
                    "another".into()
                } else {
                    super::words::any_of(open, MOST_NAMED)
                };
                format!(
                    "The best plan is {}, and it is undecided whether {rest} is viable too.",
                    titles[0]
                )
            }
        }
    }

    pub(super) fn check(&self) -> Check {
        match self.verdict {
            PathsVerdict::Dominant => {
                Check::new(format!("One path: {}", self.titles()[0]), RangeVerdict::Undecided)
            }
            PathsVerdict::Blend => Check::new("No narrow plan rules", RangeVerdict::Pass),
            PathsVerdict::Several | PathsVerdict::Ring(_) => Check::new(
                capitalised(&rounded::counted(self.viable().count(), "viable plan")),
                RangeVerdict::Pass,
            ),
            PathsVerdict::Undecided => Check::new("Paths to victory", RangeVerdict::Undecided),
        }
    }

    fn table(&self) -> TextTable {
        let row = |(plan, title): (&FoundPlan, String)| {
            vec![
                title,
                plan.standing.label().into(),
                self.objective.size(Some(plan.against_the_mix)),
                format!("{:.0}%", 100.0 * plan.weight),
                self.line(plan),
            ]
        };
        let headings = ["plan", "verdict", ">against the mix", ">in the mix", "how to play it"];
        TextTable::new(&headings, self.plans.iter().zip(self.titles()).map(row))
    }

    fn chart(&self, entry: &Entry) -> Chart {
        let figure = if self.objective.has_shares() { "share (%)" } else { "gain" };
        let (game, level) = (entry.spec.title(), self.level.key());
        let caption =
            format!("Each row's {figure} against each column. {game}, under {level} play.");
        let factor = self.objective.factor();
        Chart::of_a_field(
            "plans",
            self.sentence(),
            &caption,
            "Plan",
            self.titles(),
            &self.field,
            factor,
        )
    }

    fn replay(&self, entry: &Entry, plan: &FoundPlan, seed: Seed) -> String {
        entry.replay_command(&entry.as_typed_here(&plan.example.0), seed, plan.example.1)
    }

    fn json(&self, entry: &Entry, seed: Seed) -> Value {
        let titles = self.titles();
        let plan = |(place, plan): (usize, &FoundPlan)| {
            let against = self.field.others(place).map(
                |other| json!({ "title": titles[other], "share": self.field.duels[place][other] }),
            );
            json!({
                "name": self.line(plan),
                "title": titles[place],
                "takes": self.takes(plan),
                "shuns": plan.player.plan.shuns,
                "share": plan.against_the_mix,
                "weight": plan.weight,
                "verdict": plan.standing,
                "against": Value::from_iter(against),
                "player": plan.player.name_from_here(&entry.surroundings.folder),
                "replay": self.replay(entry, plan, seed),
            })
        };
        self.plans.iter().enumerate().map(plan).collect()
    }
}

/// Adds the table, the chart, the notes and the JSON. The study says where the verdict goes.
pub fn add(findings: &mut Findings, entry: &Entry, paths: Option<&Paths>, seed: Seed) {
    findings.insert("plans", paths.map_or(json!([]), |paths| paths.json(entry, seed)));
    findings.insert("paths", json!(paths.map(|paths| paths.verdict.key())));
    let Some(paths) = paths else { return };
    findings.tables.push(paths.table());
    findings.charts.push(paths.chart(entry));
    findings.notes.push(format!(
        "The plans are the best unlike ones of {} that were tried, so your players may find another. The mix is how often each would be played if nobody could gain by changing. A plan is viable within 5 points of even against it.",
        paths.tried
    ));
    let seen = paths.plans.iter().zip(paths.titles()).take(paths.viable().count().max(2));
    findings.notes.extend(
        seen.map(|(plan, title)| {
            format!("To see “{title}”: `{}`", paths.replay(entry, plan, seed))
        }),
    );
}
