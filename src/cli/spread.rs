//! Work that outgrows one run on one machine: checkpoints, shards and a cluster.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::session::{Reply, Session};
use crate::error::{Error, Kind, Result};
use crate::executor::{Cluster, Journal, Plan, Shard, Slurm, Stamp, Work};
use crate::explain::Findings;
use crate::input::names::{self, for_shell, quote};
use crate::input::numbers;
use crate::input::typed::{Typed, given};
use crate::request::Request;
use crate::request::flags::Outputs;
use crate::request::setting::PRECISION;

const USUAL_JOBS: u64 = 16;
const MAX_JOBS: u64 = 100_000;

#[derive(Args, Default)]
#[command(next_help_heading = "Long runs")]
pub struct Spread {
    /// Save progress to this file. The same command then goes on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Play only this part, such as 2/5, into --out. `merge` joins the parts
    #[arg(long, value_name = "I/N", conflicts_with = "cluster", allow_hyphen_values = true)]
    shard: Option<String>,
    /// Play the games as jobs on a cluster: slurm
    #[arg(long, value_name = "KIND")]
    cluster: Option<String>,
    /// How many jobs each batch of games is cut into [default: 16]
    #[arg(long, value_name = "N", requires = "cluster", allow_negative_numbers = true)]
    jobs: Option<String>,
    /// The partition for the jobs
    #[arg(long, value_name = "NAME", requires = "cluster")]
    partition: Option<String>,
    /// The time limit of each job, as Slurm takes it, such as 30 or 2:00:00
    #[arg(long, value_name = "TIME", requires = "cluster")]
    time: Option<String>,
    /// A folder that every node can see [default: this one]
    #[arg(long, value_name = "DIR", requires = "cluster")]
    shared: Option<PathBuf>,
}

/// Where a question's games come from.
pub enum GameSource<'a> {
    Flags(&'a Spread),
    /// From a whole set of shards.
    Merged(Box<Journal>),
}

/// A question that has been read and checked, and can be answered whole or as a shard.
pub struct PreparedQuestion<'a> {
    pub command: String,
    /// The command in standard spelling.
    pub canonical_command: String,
    pub whole: &'a dyn Fn(&Session) -> Result<Reply>,
    /// Plays a shard's games. The error names what cannot be split into shards.
    pub part: Result<Part<'a>, &'a str>,
}

type Part<'a> = &'a dyn Fn(&Session) -> Result<()>;

/// Reaching work that belongs to another shard is the normal end of a shard, not an error.
pub fn as_part<T>(played: Result<T>) -> Result<()> {
    match played {
        Err(error) if error.kind != Kind::Elsewhere => Err(error),
        _ => Ok(()),
    }
}

impl GameSource<'_> {
    pub fn study(self, request: &Request, outputs: &Outputs, session: &Session) -> Result<Reply> {
        let study = request.study(session.catalogue, request.sampling()?)?;
        let setup = request.setup(session.catalogue)?;
        let part = |session: &Session| as_part(study.answer(&session.executor(None)?));
        let kind = format!("`{}`", request.kind.name);
        let asked = PreparedQuestion {
            command: setup.command.clone(),
            canonical_command: request.canonical_command(&setup)?,
            whole: &|session| {
                session.study_of(request, study.as_ref(), &setup, session.places(request, outputs)?)
            },
            part: match () {
                () if outputs.record.is_some() => Err("a run with `--record`"),
                () if request.has(&PRECISION) => Err("a study with `--precision`"),
                () if !request.has_fixed_plan() => Err(&kind),
                () => Ok(&part),
            },
        };
        self.answer(asked, session)
    }

    pub fn answer(self, asked: PreparedQuestion, session: &Session) -> Result<Reply> {
        let memory =
            session.common.memory.iter().map(|size| format!(" --memory {}", for_shell(size)));
        let command = asked.command.clone() + &memory.collect::<String>();
        let stamp = Stamp::new(
            command,
            asked.canonical_command.clone(),
            session.catalogue.surroundings.checksums(),
        );
        match self {
            Self::Flags(spread) => spread.answer(asked, stamp, session),
            Self::Merged(journal) => match journal.stamp.unlike(&stamp) {
                Some(why) => Err(Error::input(format!("each shard {why}"))
                    .fix("merge them with the files and the release that played them.")),
                None => {
                    journal.tell_what_is_outdated(
                        session.catalogue,
                        "the shards",
                        session.progress,
                    )?;
                    (asked.whole)(&session.with(&Plan { journal: Some(*journal), ..Plan::HERE }))
                }
            },
        }
    }
}

impl Spread {
    fn answer(&self, asked: PreparedQuestion, stamp: Stamp, session: &Session) -> Result<Reply> {
        let Some(shard) = given(&Typed::flag("--shard", &self.shard), Shard::parse)? else {
            let cluster = self.cluster(session)?;
            let is_kept = self.checkpoint.is_some() || cluster.is_some();
            let journal = is_kept.then(|| self.journal(stamp, session)).transpose()?;
            return saving(&session.with(&Plan { journal, shard: None, cluster }), asked.whole);
        };
        let part = asked.part.map_err(|what| {
            Error::input(format!("{what} cannot be split into shards"))
                .fix("only a study with a fixed number of games can. `--checkpoint` and `--cluster` suit any.")
        })?;
        let out = session.common.out.as_deref().ok_or_else(|| {
            Error::input("a shard needs a folder to write to").fix("add `--out shards`.")
        })?;
        let path = shard.place(out, &stamp, session.common.overwrite())?;
        session.catalogue.surroundings.claim(&path)?;
        let mut own = stamp.clone();
        [&mut own.command, &mut own.canonical_command]
            .into_iter()
            .for_each(|line| *line += &format!(" --shard {shard}"));
        let plan =
            Plan { journal: Some(self.journal(own, session)?), shard: Some(shard), cluster: None };
        saving(&session.with(&plan), part)?;
        if session.interrupt.is_raised() {
            return Err(Error::interrupted());
        }
        let journal = plan.journal.as_ref().expect("a shard has one");
        shard.write(&path, stamp, journal, session.common.overwrite())?;
        Ok(Reply { findings: of_shard(shard, &path), written: Ok(Vec::new()) })
    }

    fn journal(&self, stamp: Stamp, session: &Session) -> Result<Journal> {
        let Some(path) = &self.checkpoint else { return Ok(Journal::of(stamp, Work::default())) };
        session.catalogue.surroundings.claim(path)?;
        let journal = Journal::open(path, stamp)?;
        let subject = format!("the checkpoint {}", quote(&path.to_string_lossy()));
        journal.tell_what_is_outdated(session.catalogue, &subject, session.progress)?;
        if !journal.look(Work::is_empty) {
            session.progress.note(&format!("Going on from {}.", quote(&path.to_string_lossy())));
        }
        Ok(journal)
    }

    fn cluster(&self, session: &Session) -> Result<Option<Cluster>> {
        let Some(kind) = &self.cluster else { return Ok(None) };
        names::find(kind, ["slurm"], "there is no kind of cluster")?;
        if !session.is_the_program {
            return Err(Error::input(
                "`--cluster` starts this program on each node, so `ask` cannot use it",
            )
            .fix("run the `playtest` command instead."));
        }
        let jobs =
            given(&Typed::flag("--jobs", &self.jobs), |typed| numbers::count(typed, 1, MAX_JOBS))?;
        let cores = session.threads(None)?.unwrap_or(1);
        let slurm = Slurm { partition: self.partition.clone(), time: self.time.clone(), cores };
        let shared = self.shared.as_deref().unwrap_or(Path::new("."));
        Cluster::open(slurm, jobs.unwrap_or(USUAL_JOBS), shared).map(Some)
    }
}

/// The checkpoint is saved however the work ends.
fn saving<T>(session: &Session, work: &dyn Fn(&Session) -> Result<T>) -> Result<T> {
    let done = crate::failure::caught(|| work(session)).and_then(|done| done);
    if let Some((journal, path)) =
        session.plan.journal.as_ref().and_then(|journal| Some((journal, journal.path.as_ref()?)))
    {
        match journal.save() {
            Err(error) => {
                session.progress.note(&format!("warning: progress was not saved: {}", error.cause))
            }
            Ok(()) if session.interrupt.is_raised() && path.exists() => {
                session.progress.note(&format!(
                    "Progress is saved in {}. The same command goes on from there.",
                    quote(&path.to_string_lossy())
                ))
            }
            Ok(()) => {}
        }
    }
    done
}

fn of_shard(shard: Shard, path: &Path) -> Findings {
    let file = path.to_string_lossy();
    let figures = json!({ "shard": shard.number, "shards": shard.of, "file": file });
    let mut findings =
        Findings::new("shard", format!("Wrote shard {shard} to {}.", quote(&file)), &figures);
    findings
        .details
        .push("Once every shard is played, `playtest merge DIR…` gives the findings.".into());
    findings
}
