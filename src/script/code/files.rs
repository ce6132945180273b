//! A script and the files that it requires, each read once.

use std::path::{Component, Path, PathBuf};

use super::{Circumstances, compiler, explain, failure};
use crate::error::{Error, Result};
use crate::input::names::quote;
use crate::input::source::Source;
use crate::input::surroundings::{Surroundings, portable};
use crate::script::instrument::{Argument, Instrumented, Linker, Use};
use crate::script::is_script;

/// Reading and loading both recurse.
const MAX_DEPTH: usize = 50;

const HOW_TO_REQUIRE: &str = "write `local effects = require(\"./effects\")` at the top of the file, for `effects.luau` beside it.";
const KEEP_INSIDE: &str = "move the file into the script's folder, or into a folder below it.";

struct Reader<'a> {
    surroundings: &'a Surroundings,
    /// The script's, as it was typed.
    folder: &'a Path,
    linker: Linker,
    sources: Vec<Source>,
    /// Where each source is, with links followed.
    real_paths: Vec<Option<PathBuf>>,
    /// The files that are being read, each of which requires the next.
    chain: Vec<usize>,
}

/// The script is the first of the sources. `script` is its path as it was typed.
pub fn read(
    script: &str,
    surroundings: &Surroundings,
    covers: bool,
) -> Result<(Vec<Source>, Instrumented)> {
    let script = Path::new(script);
    let mut reader = Reader {
        surroundings,
        folder: script.parent().unwrap_or(Path::new("")),
        linker: Linker::new(covers),
        sources: Vec::new(),
        real_paths: Vec::new(),
        chain: Vec::new(),
    };
    reader.add(script, Path::new(""))?;
    let texts: Vec<&str> = reader.sources.iter().map(|source| source.text.as_str()).collect();
    let instrumented = reader.linker.link(&texts);
    Ok((reader.sources, instrumented))
}

/// `sources` are those that make up the text.
pub fn compile(text: &str, sources: &[&Source]) -> Result<Vec<u8>> {
    compiler().compile(text).map_err(|error| {
        let error = match error {
            mlua::Error::SyntaxError { message, .. } => {
                mlua::Error::runtime(format!("script:{}", message.trim_start_matches(':')))
            }
            other => other,
        };
        explain(sources, &error, &Circumstances::default())
    })
}

impl Reader<'_> {
    /// Reads a file and all that it requires, and gives its place. `subfolder` leads to it from the
    /// script's folder.
    fn add(&mut self, path: &Path, subfolder: &Path) -> Result<usize> {
        let source = self.surroundings.read(path)?;
        // Luau's own account of a syntax error is the better one.
        compile(&source.text, &[&source])?;
        let requires = self.linker.add(&source.text).map_err(|(line, why)| {
            failure(&[&source], line, &format!("this Luau cannot be checked: {why}"))
                .fix("Write it another way.")
        })?;
        let file = self.sources.len();
        self.real_paths.push(source.path.canonicalize().ok());
        self.sources.push(source);
        self.chain.push(file);
        for call in requires {
            let required = self.require(&call, subfolder).map_err(|mut error| {
                error.place.get_or_insert(self.sources[file].place_of_line(Some(call.line)));
                error
            })?;
            self.linker.resolve(file, &call, required);
        }
        self.chain.pop();
        Ok(file)
    }

    fn require(&mut self, call: &Use, subfolder: &Path) -> Result<usize> {
        let within = path_within(written_path(call)?, subfolder)?;
        let path = self.folder.join(&within);
        let name = quote(&portable(&within));
        let real_path = |path: &Path| self.surroundings.folder.join(path).canonicalize().ok();
        let Some(real) = real_path(&path).filter(|real| real.is_file()) else {
            return Err(Error::input(format!("there is no file {name} in the script's folder"))
                .fix("check its name. A path starts from the file that requires it."));
        };
        if !real_path(&self.folder.join(".")).is_some_and(|folder| real.starts_with(folder)) {
            return Err(Error::input(format!("{name} is a link that leaves the script's folder"))
                .fix(KEEP_INSIDE));
        }
        match self.real_paths.iter().position(|known| known.as_ref() == Some(&real)) {
            Some(file) if self.chain.contains(&file) => Err(Error::input(format!(
                "{name} is required in a circle: it cannot be loaded until this file is"
            ))
            .fix("move what both need into a third file, or pass it to a function.")),
            Some(file) => Ok(file),
            None if self.chain.len() > MAX_DEPTH => {
                Err(Error::input(format!("files require each other more than {MAX_DEPTH} deep"))
                    .fix("require more of them from the script itself."))
            }
            None => self.add(&path, within.parent().unwrap_or(Path::new(""))),
        }
    }
}

fn written_path(call: &Use) -> Result<&str> {
    match call.arguments.as_deref() {
        _ if call.is_in_a_function => {
            Err(Error::input("`require` cannot be inside a function").fix(HOW_TO_REQUIRE))
        }
        Some([Argument::Text(path)]) => Ok(path),
        _ => {
            Err(Error::input("`require` takes one path, written out in quotes").fix(HOW_TO_REQUIRE))
        }
    }
}

/// From the script's folder to the file that one in `subfolder` asks for.
fn path_within(written: &str, subfolder: &Path) -> Result<PathBuf> {
    if !(written.starts_with("./") || written.starts_with("../")) || written.contains(['\\', ':']) {
        return Err(Error::input(format!(
            "{} cannot be required, as a path starts with `./` and has `/` between its parts",
            quote(written)
        ))
        .fix(HOW_TO_REQUIRE));
    }
    let file = if is_script(written) { written.into() } else { format!("{written}.luau") };
    let mut path = subfolder.to_path_buf();
    for part in Path::new(&file).components() {
        match part {
            Component::CurDir => {}
            Component::Normal(name) => path.push(name),
            Component::ParentDir if path.pop() => {}
            _ => {
                return Err(Error::input(format!("{} leaves the script's folder", quote(written)))
                    .fix(KEEP_INSIDE));
            }
        }
    }
    Ok(path)
}
