//! From a file's keys to a scenario whose every study and target has been checked.

use std::sync::Arc;

use super::keys;
use super::target::Target;
use super::toml_values::{self, Fields, Item};
use super::{Scenario, ScenarioStudy, check};
use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::game::{OptionSpec, Value};
use crate::input::names;
use crate::input::source::Source;
use crate::input::typed::{Typed, given};
use crate::measure::bounds::Range;
use crate::measure::data::Place;
use crate::request::setting::{GAMES, PLAYERS, PRECISION, Setting, Shape};
use crate::request::{self, KINDS, Request, StudyKind};

/// The id of the plain run that a target with no study is about.
const PLAIN_RUN: &str = "run";

pub fn scenario(source: Source, catalogue: Catalogue) -> Result<Scenario> {
    let source = Arc::new(source);
    let value = toml_values::parse(&source)?;
    let document = Item::document(&value, &source);
    let top = document.fields(&keys::of_a_scenario(), "a scenario")?;
    let game = top.one("game")?.ok_or_else(|| {
        document.refuse(
            "the scenario names no game",
            "put a line such as `game = \"accumulation\"` above every [heading].",
        )
    })?;
    let reader = Reader { catalogue: &catalogue, top: &top, game };

    // The top of the file is checked even where no study takes all of it.
    let plain =
        reader.question(&request::run::KIND, PLAIN_RUN.into(), &Fields(Vec::new()), &document)?;
    let mut questions: Vec<ScenarioStudy> = Vec::new();
    for study in top.each("study") {
        let question = reader.study(&study)?;
        if questions.iter().any(|earlier| names::same(&earlier.id, &question.id)) {
            return Err(study.refuse(
                format!("two studies are called `{}`", question.id),
                "give each its own `id`.",
            ));
        }
        questions.push(question);
    }
    let targets: Vec<(Fields, Item)> = (top.each("target").into_iter())
        .map(|target| Ok((target.fields(&keys::TARGET, "a target")?, target)))
        .collect::<Result<_>>()?;
    if questions.is_empty() || targets.iter().any(|(fields, _)| fields.get("study").is_none()) {
        match questions.iter().find(|question| names::same(&question.id, PLAIN_RUN)) {
            Some(run) if run.setup.command == plain.setup.command => {}
            Some(_) => questions.push(ScenarioStudy { id: "plain run".into(), ..plain }),
            None => questions.push(plain),
        }
    }
    let name = super::stem(&source.path);
    Ok(Scenario {
        title: top.text("title")?.unwrap_or(name.clone()),
        about: top.text("about")?,
        file_name: source.path.file_name().unwrap_or_default().to_string_lossy().into(),
        name,
        targets: targets
            .iter()
            .map(|(fields, target)| reader.target(fields, target, &questions))
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect(),
        questions,
        tolerance: given(&top.one("tolerance")?, check::tolerance)?,
        threads: top.one("threads")?,
        memory: top.one("memory")?,
        catalogue,
    })
}

/// A variant, written as `--variant` takes it.
fn variant(item: &Item) -> Result<Typed> {
    let fields = item.fields(&keys::VARIANT, "a variant")?;
    let name = fields.one("name")?.ok_or_else(|| {
        item.refuse("this variant has no `name`", "add a line such as `name = \"cheap\"`.")
    })?;
    let changes = fields
        .get("game")
        .cloned()
        .into_iter()
        .chain(fields.pairs("rules")?)
        .map(|change| Ok(format!("{}={}", change.name, change.one()?.text)));
    Ok(Typed {
        text: format!("{}:{}", name.text, changes.collect::<Result<Vec<_>>>()?.join(",")),
        origin: item.origin(),
    })
}

struct Reader<'a> {
    catalogue: &'a Catalogue,
    top: &'a Fields<'a>,
    game: Typed,
}

impl Reader<'_> {
    fn study(&self, study: &Item) -> Result<ScenarioStudy> {
        let fields = study.fields(&keys::of_a_study(), "a study")?;
        let kinds: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
        let kind = given(&fields.one("kind")?, |typed| {
            names::find(typed, kinds.iter().copied(), "there is no kind of study")
        })?;
        let kind = KINDS[kind.ok_or_else(|| {
            study.refuse(
                "this study has no `kind`",
                format!("add `kind = \"run\"`, or one of {}.", kinds[1..].join(", ")),
            )
        })?];
        for (key, item) in &fields.0 {
            let takers = Vec::from_iter(keys::takers(key).iter().map(|kind| kind.name));
            if !takers.is_empty() && !kind.takes(key) {
                return Err(item.refuse(
                    format!("`{}` does not apply to a `{}` study", key.key, kind.name),
                    format!("remove it: it is for {}.", takers.join(", ")),
                ));
            }
        }
        if let Some((key, example)) = kind.needs
            && fields.get("item").or(fields.get("file")).is_none()
            && fields.pairs("vary")?.is_empty()
            && fields.each("variant").is_empty()
        {
            return Err(study.refuse(
                format!("a `{}` study needs `{key}`", kind.name),
                format!("add a line such as `{key} = {example}`."),
            ));
        }
        let id = fields.one("id")?.map_or(kind.name.into(), |id| id.text);
        if !(1..=60).contains(&id.chars().count())
            || !id.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter))
        {
            return Err(fields.get("id").unwrap_or(study).refuse(
                format!("the id {} cannot name a file", names::quote(&id)),
                "use up to 60 letters, digits, `-` and `_`.",
            ));
        }
        self.question(kind, id, &fields, study)
    }

    fn question(
        &self,
        kind: &'static StudyKind,
        id: String,
        own: &Fields,
        study: &Item,
    ) -> Result<ScenarioStudy> {
        let mut request = Request::new(kind, self.game.clone());
        request.is_in_a_report = true;
        for setting in kind.settings.iter().filter(|setting| setting.is_in_scenarios) {
            request = request.with(setting, self.values(kind, setting, own)?);
        }
        if let Some(precision) = request.one(&PRECISION).filter(|_| request.has(&GAMES)) {
            let both = Error::input("`games` and `precision` both say how long to play")
                .fix("keep one of them.");
            return Err(precision.origin.blame(both));
        }
        request
            .study(self.catalogue, request.sampling()?)
            .map_err(|error| study.origin().blame(error))?;
        Ok(ScenarioStudy {
            id,
            setup: request.setup(self.catalogue)?,
            request,
            record: own.one("record")?,
            origin: study.origin(),
        })
    }

    /// The study's own value for the setting, or else the one that it takes from the top of the file.
    fn item<'a>(
        &'a self,
        kind: &StudyKind,
        setting: &Setting,
        own: &'a Fields<'a>,
    ) -> Option<&'a Item<'a>> {
        let efforts = [GAMES.key, PRECISION.key];
        let is_inherited = match setting.key {
            key if key == PLAYERS.key => kind.has_one_table(),
            key if efforts.contains(&key) => efforts.iter().all(|key| own.get(key).is_none()),
            key => keys::SHARED.iter().any(|shared| shared.key == key),
        };
        own.get(setting.key).or(self.top.get(setting.key).filter(|_| is_inherited))
    }

    /// The setting's values, as the command line has them.
    fn values(&self, kind: &StudyKind, setting: &Setting, own: &Fields) -> Result<Vec<Typed>> {
        let assignment = |item: &Item, value: Typed| Typed {
            text: format!("{}={}", item.name, value.text),
            ..value
        };
        let Some(item) = self.item(kind, setting, own) else { return Ok(Vec::new()) };
        match setting.shape {
            Shape::List => item.many(),
            Shape::Commas => Ok(vec![item.joined()?]),
            Shape::Pairs => {
                item.pairs()?.iter().map(|pair| Ok(assignment(pair, pair.joined()?))).collect()
            }
            Shape::Rules => {
                let (mut rules, own) = (self.top.pairs(setting.key)?, own.pairs(setting.key)?);
                rules.retain(|rule| own.iter().all(|own| !names::same(&own.name, &rule.name)));
                rules
                    .iter()
                    .chain(&own)
                    .map(|rule| Ok(assignment(rule, self.rule(rule)?)))
                    .collect()
            }
            Shape::Variants => item.each().iter().map(variant).collect(),
            Shape::Flag => {
                let typed = item.one()?;
                let value =
                    typed.read(|text| OptionSpec::flag(setting.key, false, "").parse(text))?;
                Ok(Vec::from_iter((value == Value::Flag(true)).then_some(typed)))
            }
            _ => Ok(vec![item.one()?]),
        }
    }

    /// In TOML, a line below `[rules]` belongs to it, which is easy to miss.
    fn rule(&self, rule: &Item) -> Result<Typed> {
        let is_option =
            self.game.read(|game| self.catalogue.game(game))?.spec.option(&rule.name).is_ok();
        if !is_option && keys::of_a_scenario().iter().any(|key| names::same(&rule.name, key.key)) {
            return Err(rule.refuse(
                format!("{} is not a rule of the game", names::quote(&rule.name)),
                "move the line above the `[rules]` heading.",
            ));
        }
        rule.one()
    }

    /// One for each metric that it names.
    fn target(
        &self,
        fields: &Fields,
        target: &Item,
        questions: &[ScenarioStudy],
    ) -> Result<Vec<Target>> {
        let named = given(&fields.one("study")?, |id| {
            names::find(
                id,
                questions.iter().map(|question| question.id.as_str()),
                "there is no study",
            )
        })?;
        let plain = || {
            questions
                .iter()
                .rposition(|question| {
                    question.id == "plain run" || names::same(&question.id, PLAIN_RUN)
                })
                .expect("the plain run was added")
        };
        let question = named.unwrap_or_else(plain);
        let kind = questions[question].request.kind;
        let spec = &self.catalogue.game(&self.game.text)?.spec;
        let refusal = format!("a `{}` study has no metric", kind.name);
        let metrics = given(&fields.one("metric")?, |typed| {
            request::find_metrics(typed, (kind.metrics)(spec), &refusal)
        })?;
        let metrics = metrics.ok_or_else(|| {
            target.refuse(
                "this target has no `metric`",
                "add a line such as `metric = \"first_seat_share\"`.",
            )
        })?;

        let end = |name: &str| given(&fields.one(name)?, |typed| Range::end(&metrics[0], typed));
        let range = Range::new(end("min")?, end("max")?)
            .map_err(|error| fields.get("min").unwrap_or(target).origin().blame(error))?;
        let at = fields
            .pairs("where")?
            .iter()
            .try_fold(Place::default(), |place, pair| -> Result<Place> {
                Ok(place.with(&pair.name, pair.one()?.text))
            })?;
        let origin = fields.get("where").or(fields.get("metric")).unwrap_or(target).origin();
        let title = fields.text("title")?;
        let target = |metric| Target {
            question,
            title: title.clone(),
            metric,
            at: at.clone(),
            range,
            origin: origin.clone(),
        };
        Ok(metrics.into_iter().map(target).collect())
    }
}
