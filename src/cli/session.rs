//! What every command has at hand, and how one study is answered.

use std::path::{Path, PathBuf};

use super::flags::Common;
use super::record::fill_record;
use crate::catalogue::{Catalogue, Variant};
use crate::error::{Error, Result};
use crate::executor::{Executor, Plan, Progress};
use crate::explain::{Answer, Findings};
use crate::input::names::quote;
use crate::input::numbers;
use crate::input::surroundings::is_same_file;
use crate::input::typed::{Typed, given};
use crate::interrupt::Interrupt;
use crate::learn::Trained;
use crate::report::{self, Folder, Record};
use crate::request::flags::Outputs;
use crate::request::{Request, Setup, train};
use crate::scenario::Scenario;
use crate::solve::Limits;
use crate::stored::Draft;

const MAX_THREADS: u64 = 1024;

pub struct Session<'a> {
    pub catalogue: &'a Catalogue,
    pub common: &'a Common,
    pub progress: &'a dyn Progress,
    pub interrupt: Interrupt,
    pub plan: &'a Plan,
    /// It is false when another program calls the library.
    pub is_the_program: bool,
}

/// Findings are worth printing even if their files could not be written.
pub struct Reply {
    pub findings: Findings,
    pub written: Result<Vec<PathBuf>>,
}

impl<'a> Session<'a> {
    pub fn new(
        catalogue: &'a Catalogue,
        common: &'a Common,
        progress: &'a dyn Progress,
        interrupt: Interrupt,
    ) -> Self {
        static HERE: Plan = Plan::HERE;
        Self { catalogue, common, progress, interrupt, plan: &HERE, is_the_program: false }
    }

    pub fn with(&self, plan: &'a Plan) -> Self {
        Self { plan, interrupt: self.interrupt.clone(), ..*self }
    }

    /// `--threads` overrides the scenario's `threads`.
    pub fn threads(&self, scenario: Option<&Scenario>) -> Result<Option<usize>> {
        let threads = Typed::flag("--threads", &self.common.threads)
            .or(scenario.and_then(|scenario| scenario.threads.clone()));
        given(&threads, |typed| Ok(numbers::count(typed, 1, MAX_THREADS)? as usize))
    }

    pub fn executor(&self, scenario: Option<&'a Scenario>) -> Result<Executor<'a>> {
        let memory = Typed::flag("--memory", &self.common.memory)
            .or(scenario.and_then(|scenario| scenario.memory.clone()));
        let memory = given(&memory, numbers::size)?.unwrap_or(Limits::DEFAULT_MEMORY);
        Executor::new(
            scenario.map_or(self.catalogue, |scenario| &scenario.catalogue),
            self.progress,
            self.plan,
            self.threads(scenario)?,
            Limits::new(memory, self.interrupt.clone()),
        )
    }

    pub fn folder(&self, names: &[&str]) -> Result<Option<Folder>> {
        let open = |path| Folder::open(path, names, &self.catalogue.surroundings);
        self.common.out.as_deref().map(open).transpose()
    }

    /// A study that was asked for by `request`, with the files that its flags name.
    pub fn study_of(
        &self,
        request: &Request,
        study: &dyn Answer,
        setup: &Setup,
        Outputs { record, save }: &Outputs,
    ) -> Result<Reply> {
        let table = save.as_ref().map(|_| train::own_table(request, self.catalogue)).transpose()?;
        self.study(study, Some(setup), record.as_deref(), save.as_deref().zip(table.as_ref()))
    }

    /// The player at the table in `save` is written as soon as it is trained, so that an interrupt
    /// later on does not lose it.
    pub fn study(
        &self,
        study: &dyn Answer,
        setup: Option<&Setup>,
        record: Option<&Path>,
        save: Option<(&Path, &Variant)>,
    ) -> Result<Reply> {
        let executor = self.executor(None)?;
        if let Some((path, _)) = save {
            self.catalogue.surroundings.claim(path)?;
            Trained::check_place(path)?;
        }
        let folder = self.folder(&report::REPORT)?;
        let record =
            record.map(|path| Record::open(path, &self.catalogue.surroundings)).transpose()?;
        if let Some((record, out)) = record.as_ref().zip(self.common.out.as_ref())
            && is_same_file(&record.draft.path, &out.join(report::FIGURES))
        {
            return Err(Error::input(format!("the report has a `{}` of its own", report::FIGURES))
                .fix("give `--record` another name."));
        }
        let saved = save.map(|(path, table)| executor.trained(table)?.write(path)).transpose()?;
        let findings = study.answer(&executor).map_err(|error| match &saved {
            Some(path) => {
                error.fix(format!("The player is saved in {}.", quote(&path.to_string_lossy())))
            }
            None => error,
        })?;
        let write = || {
            let mut written = Vec::new();
            for (name, contents) in &findings.files {
                written.push(Draft::new(Path::new(name))?.holding(contents)?.keep()?);
            }
            if let Some(folder) = folder {
                written.extend(folder.write(
                    report::of_study(&findings, setup)?,
                    Vec::new(),
                    false,
                )?);
            }
            if let Some((mut record, counted)) = record.zip(findings.counted.as_ref()) {
                fill_record(&mut record, counted, &executor)
                    .map_err(|error| error.within("no record was written"))?;
                written.push(record.draft.keep()?);
            }
            written.extend(saved);
            Ok(written)
        };
        Ok(Reply { written: findings.failure.clone().map_or_else(write, Err), findings })
    }
}
