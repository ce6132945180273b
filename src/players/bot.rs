//! A player in another process, which answers JSON Lines on its standard input and output.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::MatchInfo;
use crate::error::{Error, Result};
use crate::game::Viewer;
use crate::input::names::quote;
use crate::input::quoting;
use crate::input::source::margined;
use crate::input::surroundings::Surroundings;
use crate::interrupt::{kill_group, leave_if_overdue};

const PROTOCOL: u32 = 1;
const MAX_LINE: u64 = 65_536;

/// The end of a bot's standard error that is kept, in bytes.
const TAIL: usize = 1500;

/// How long a bot that has failed gets to finish saying why.
const LAST_WORDS: Duration = Duration::from_millis(300);

/// How often a wait for an answer looks for an interrupt.
const PATIENCE: Duration = Duration::from_millis(50);

/// The names of some fields of a view.
type Fields = Arc<[String]>;

/// The processes that are running, for a program that must end at once.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
}

pub fn stop_all_bots() {
    lock(&RUNNING).drain(..).for_each(kill_group);
}

pub struct Program {
    pub command: Vec<String>,
    pub folder: PathBuf,
    /// A worker takes one or starts one, so there are never more than workers.
    idle: Mutex<Vec<Process>>,
}

impl Program {
    /// The command is split at spaces and quotes. No shell sees it. It runs in `folder`, which
    /// starts from that of the surroundings.
    pub fn new(typed: &str, folder: Option<&str>, surroundings: &Surroundings) -> Result<Self> {
        let command = quoting::words(typed).filter(|words| !words.is_empty());
        let command = command.ok_or_else(|| {
            Error::input("a bot needs a command to run")
                .fix("write `-p 'bot:run=python3 bot.py'`, and close every quote.")
        })?;
        if !surroundings.allows_programs {
            return Err(Error::input(format!(
                "this file would start the program {}",
                quote(typed)
            ))
            .fix("if you trust it, add `--allow-programs`."));
        }
        let folder = match folder {
            None => surroundings.folder.clone(),
            Some(typed) => quoting::words(typed)
                .map(|words| surroundings.folder.join(words.join(" ")))
                .filter(|folder| folder.is_dir())
                .ok_or_else(|| {
                    Error::input(format!("there is no folder {} for the bot", quote(typed)))
                        .fix("check its name, and the folder that you are in.")
                })?,
        };
        // The first file that it names is taken to be the bot itself.
        if let Some(path) = command.iter().map(|word| folder.join(word)).find(|path| path.is_file())
        {
            surroundings.note(&path, &std::fs::read(&path).unwrap_or_default());
        }
        // The others may be its data, also as in `--weights=FILE`.
        let named = command.iter().flat_map(|word| [word, word.rsplit('=').next().unwrap_or(word)]);
        named.for_each(|word| surroundings.protect(&folder.join(word)));
        Ok(Self { command, folder, idle: Mutex::default() })
    }

    /// The start of a choice for one of its processes.
    pub fn question<'a>(&'a self, match_info: &'a Arc<MatchInfo>) -> Result<Question<'a>> {
        let idle = lock(&self.idle).pop();
        let process = idle.map_or_else(|| Process::start(&self.command, &self.folder), Ok)?;
        let view = Message { wanted: process.reads.clone(), fields: Vec::new() };
        Ok(Question { program: self, match_info, process, view })
    }
}

/// It is asked once its `view` has been filled in.
pub struct Question<'a> {
    program: &'a Program,
    match_info: &'a Arc<MatchInfo>,
    process: Process,
    pub view: Message,
}

impl Question<'_> {
    /// The place of the bot's move.
    pub fn ask(mut self, moves: &Json, seed: u32) -> Result<usize> {
        match self.process.choose(self.match_info, &self.view, moves, seed) {
            Ok(place) => {
                self.withdraw();
                Ok(place)
            }
            Err(what) => Err(Error::failure(format!(
                "the bot {} {what}{}",
                quote(&self.program.command.join(" ")),
                self.process.last_words()
            ))),
        }
    }

    /// Leaves the process running, for the next question.
    pub fn withdraw(self) {
        lock(&self.program.idle).push(self.process);
    }
}

/// A view as the text of its JSON fields.
pub struct Message {
    /// `None` if the bot has not said which fields it reads.
    wanted: Option<Fields>,
    /// Each has a comma before it.
    fields: Vec<u8>,
}

impl Message {
    /// Adds a list, from the JSON text of its entries.
    pub fn list<'a>(&mut self, name: &str, entries: impl FnOnce() -> &'a [u8]) {
        if self.wants(name) {
            self.fields
                .extend([format!(",{}:[", json!(name)).as_bytes(), entries(), b"]"].concat());
        }
    }
}

impl Viewer for Message {
    fn number(&mut self, name: &'static str, number: impl Into<i64>) {
        self.data(name, || number.into().into());
    }

    fn data(&mut self, name: &'static str, data: impl FnOnce() -> Json) {
        if self.wants(name) {
            self.fields.extend(format!(",{}:", json!(name)).as_bytes());
            serde_json::to_writer(&mut self.fields, &data()).expect("memory takes any JSON");
        }
    }

    fn wants(&self, name: &str) -> bool {
        let is_listed = |wanted: &Fields| wanted.iter().any(|each| each == name);
        name == "seat" || self.wanted.as_ref().is_none_or(is_listed)
    }
}

struct Process {
    child: Child,
    requests: Sender<Vec<u8>>,
    replies: Receiver<Vec<u8>>,
    errors: Arc<Mutex<Vec<u8>>>,
    /// Closes when its standard error does.
    errors_end: Receiver<()>,
    match_info_sent: Option<Arc<MatchInfo>>,
    asked: u64,
    /// The fields of a view that it last said it reads.
    reads: Option<Fields>,
}

impl Process {
    /// Each pipe has a thread, so that no bot can block a worker.
    fn start(words: &[String], folder: &Path) -> Result<Self> {
        let folder = std::path::absolute(folder.join(".")).unwrap_or_default();
        let mut command = Command::new(if words[0].contains(['/', '\\']) {
            folder.join(&words[0])
        } else {
            words[0].clone().into()
        });
        command
            .args(&words[1..])
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        // In a group of its own, what it starts goes with it, and Ctrl-C does not reach it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(|error| {
            Error::failure(format!("the bot {} could not be started: {error}", quote(&words[0])))
        })?;
        lock(&RUNNING).push(child.id());
        let (mut input, output, mut error_output) = (
            child.stdin.take().expect("piped"),
            child.stdout.take().expect("piped"),
            child.stderr.take().expect("piped"),
        );
        let ((requests, to_write), (read, replies), (errors_open, errors_end)) =
            (mpsc::channel::<Vec<u8>>(), mpsc::sync_channel(1), mpsc::channel());
        let errors = Arc::new(Mutex::new(Vec::new()));
        std::thread::spawn(move || {
            to_write.iter().try_for_each(|request| input.write_all(&request))
        });
        std::thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output
                .by_ref()
                .take(MAX_LINE)
                .read_until(b'\n', &mut line)
                .is_ok_and(|bytes| bytes > 0)
                && read.send(std::mem::take(&mut line)).is_ok()
            {}
        });
        let tail = errors.clone();
        std::thread::spawn(move || {
            let (_open, mut chunk) = (errors_open, [0; 8192]);
            while let Ok(bytes @ 1..) = error_output.read(&mut chunk) {
                let mut tail = lock(&tail);
                tail.extend(&chunk[..bytes]);
                let excess = tail.len().saturating_sub(TAIL);
                tail.drain(..excess);
            }
        });
        Ok(Self {
            child,
            requests,
            replies,
            errors,
            errors_end,
            match_info_sent: None,
            asked: 0,
            reads: None,
        })
    }

    /// An error says what the bot did.
    fn choose(
        &mut self,
        match_info: &Arc<MatchInfo>,
        view: &Message,
        moves: &Json,
        seed: u32,
    ) -> Result<usize, String> {
        let mut request = String::new();
        if self
            .match_info_sent
            .replace(match_info.clone())
            .is_none_or(|earlier| !Arc::ptr_eq(&earlier, match_info) && earlier != *match_info)
        {
            request = format!(
                "{}\n",
                json!({ "type": "rules", "protocol": PROTOCOL, "game": match_info.game, "seats": match_info.seats, "rules": match_info.rules })
            );
        }
        self.asked += 1;
        request += &format!(r#"{{"type":"choose","id":{},"view":{{"#, self.asked);
        let end = format!("}},\"moves\":{moves},\"seed\":{seed}}}\n");
        let _ =
            self.requests.send([request.as_bytes(), &view.fields[1..], end.as_bytes()].concat());
        let seconds = match_info.parameters["seconds"].as_f64().expect("a bot has its time");
        match self.reply_by(Instant::now() + Duration::from_secs_f64(seconds)) {
            Ok(line) => {
                let (place, reads) = read_reply(&line, self.asked, moves)?;
                self.reads = reads.or(self.reads.take());
                Ok(place)
            }
            Err(RecvTimeoutError::Timeout) => Err(format!(
                "gave no answer within {seconds} s. It must flush each line; `seconds=` gives it longer"
            )),
            Err(RecvTimeoutError::Disconnected) => Err("stopped without an answer".into()),
        }
    }

    fn reply_by(&self, deadline: Instant) -> Result<Vec<u8>, RecvTimeoutError> {
        loop {
            leave_if_overdue();
            let left = deadline.saturating_duration_since(Instant::now());
            match self.replies.recv_timeout(left.min(PATIENCE)) {
                Err(RecvTimeoutError::Timeout) if left > PATIENCE => {}
                reply => return reply,
            }
        }
    }

    fn last_words(&self) -> String {
        let _ = self.errors_end.recv_timeout(LAST_WORDS);
        let lines = margined(&String::from_utf8_lossy(&lock(&self.errors)));
        if lines.is_empty() { lines } else { format!("\n  Its standard error ends:{lines}") }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        lock(&RUNNING).retain(|&leader| leader != self.child.id());
        kill_group(self.child.id());
        let _ = (self.child.kill(), self.child.wait());
    }
}

/// The place of the move that a reply names, and any fields that it says the bot reads.
fn read_reply(line: &[u8], id: u64, moves: &Json) -> Result<(usize, Option<Fields>), String> {
    if line.len() as u64 == MAX_LINE && !line.ends_with(b"\n") {
        return Err("wrote a line of more than 64 KB".into());
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}').trim();
    let reply: Json = serde_json::from_str(text).unwrap_or_default();
    if reply["id"].as_f64() != Some(id as f64) || reply["move"].is_null() {
        return Err(format!(
            "answered {}, where `{{\"id\": {id}, \"move\": …}}` was due. Anything else must go to standard error",
            quote(text)
        ));
    }
    let mut offered = moves.as_array().into_iter().flatten();
    let reads = Option::<Vec<String>>::deserialize(&reply["reads"]).map_err(|_| {
        let reads = quote(&reply["reads"].to_string());
        format!("gave {reads} as `reads`, where a list such as `[\"state\"]` was due")
    })?;
    let place = offered.position(|offered| same(offered, &reply["move"]));
    place.map(|place| (place, reads.map(Arc::from))).ok_or_else(|| {
        format!(
            "chose {}, but the legal moves are {}",
            quote(&reply["move"].to_string()),
            quote(&moves.to_string())
        )
    })
}

/// 3 and 3.0 are the same number.
fn same(one: &Json, other: &Json) -> bool {
    match (one, other) {
        (Json::Number(one), Json::Number(other)) => one.as_f64() == other.as_f64(),
        (Json::Object(one), Json::Object(other)) => {
            one.len() == other.len()
                && one
                    .iter()
                    .all(|(key, field)| other.get(key).is_some_and(|other| same(field, other)))
        }
        _ => one == other,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(2000))]
        #[test]
        fn a_reply_is_taken_only_for_a_move_that_it_names(
            id in r#"7|7\.0|8|"7"|null|\[7\]"#,
            chosen in r#""roll"|3|3\.0|1e999|\{"a": ?[12]\}|\[{1,200}|.{0,6}"#,
            damage in prop::collection::vec(any::<u8>(), 0..2),
        ) {
            let line = [format!(r#"{{"id": {id}, "move": {chosen}}}"#).as_bytes(), &damage].concat();
            if let Ok((place, _)) = read_reply(&line, 7, &json!(["roll", 3, { "a": 1 }])) {
                prop_assert!(id.starts_with('7') && chosen.contains(["roll", "3", "1"][place]));
            }
        }
    }
}
