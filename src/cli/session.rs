//! What every command has at hand, and how one study is answered.

use std::path::PathBuf;

use super::flags::Common;
use super::outputs::{Places, Wanted};
use crate::catalogue::{Catalogue, Variant};
use crate::error::Result;
use crate::executor::{Executor, Plan, Progress};
use crate::explain::{Answer, Findings};
use crate::input::names::quote;
use crate::input::numbers;
use crate::input::typed::{Typed, given};
use crate::interrupt::Interrupt;
use crate::report::Folder;
use crate::request::flags::Outputs;
use crate::request::{Request, Setup, train};
use crate::scenario::Scenario;
use crate::solve::Limits;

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

    pub fn folder(&self) -> Result<Option<Folder>> {
        let open = |path| Folder::open(path, &self.catalogue.surroundings);
        self.common.out.as_deref().map(open).transpose()
    }

    /// The places for a request's report, and for the files that its flags name.
    pub fn places(&self, request: &Request, named: &Outputs) -> Result<Places> {
        self.open(request.kind.name, named, request.repaired_sheets(self.catalogue)?)
    }

    fn open(&self, study: &str, named: &Outputs, sheets: Vec<String>) -> Result<Places> {
        let wanted = Wanted { study, out: self.common.out.as_deref(), named, sheets };
        Places::open(wanted, &self.catalogue.surroundings, self.common.overwrite())
    }

    /// A study that was asked for by `request`.
    pub fn study_of(
        &self,
        request: &Request,
        study: &dyn Answer,
        setup: &Setup,
        places: Places,
    ) -> Result<Reply> {
        let table = places.save.as_ref().map(|_| train::own_table(request, self.catalogue));
        self.answer(study, Some(setup), places, table.transpose()?)
    }

    /// A study that no request made, under the name of its command.
    pub fn study(&self, name: &str, study: &dyn Answer) -> Result<Reply> {
        self.answer(study, None, self.open(name, &Outputs::default(), Vec::new())?, None)
    }

    /// The player at `trained_table` is saved as soon as it is trained, so that an interrupt later on
    /// does not lose it.
    fn answer(
        &self,
        study: &dyn Answer,
        setup: Option<&Setup>,
        places: Places,
        trained_table: Option<Variant>,
    ) -> Result<Reply> {
        let executor = self.executor(None)?;
        let saved = (places.save.as_ref().zip(trained_table))
            .map(|(path, table)| executor.trained(&table)?.write(path, self.common.overwrite()))
            .transpose()?;
        let findings = study.answer(&executor).map_err(|error| match &saved {
            Some(path) => {
                error.fix(format!("The player is saved in {}.", quote(&path.to_string_lossy())))
            }
            None => error,
        })?;
        let write =
            || Ok(places.write(&findings, setup, &executor)?.into_iter().chain(saved).collect());
        Ok(Reply { written: findings.failure.clone().map_or_else(write, Err), findings })
    }
}
