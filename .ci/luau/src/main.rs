//! Runs Luau's own type checker and linter. Usage: `luau-check DEFINITIONS FILE…`

use std::error::Error;
use std::fs::read_to_string;

fn main() -> Result<(), Box<dyn Error>> {
    let mut paths = std::env::args().skip(1);
    let mut checker = luau_analyze::Checker::new()?;
    checker.add_definitions(&read_to_string(paths.next().ok_or("no definitions given")?)?)?;
    let mut found = 0;
    for path in paths {
        for diagnostic in checker.check(&read_to_string(&path)?)?.diagnostics {
            // The checker reads one file at a time. `playtest test` finds a wrong path.
            if diagnostic.message.starts_with("Unknown require") {
                continue;
            }
            println!("{path}:{}: {}", diagnostic.line + 1, diagnostic.message);
            found += 1;
        }
    }
    if found == 0 { Ok(()) } else { Err(format!("{found} findings").into()) }
}
