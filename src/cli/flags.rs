//! The flags that every command takes.

use std::path::PathBuf;

use clap::Args;

use crate::stored::Overwrite;

#[derive(Args, Clone)]
#[command(next_help_heading = "Output and machine")]
pub struct Common {
    /// Print the findings as JSON, and nothing else
    #[arg(long, global = true)]
    pub json: bool,
    /// Write the report, with its charts and tables, into this folder
    #[arg(long, global = true, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Replace files that playtest did not write, or that have been edited since
    #[arg(long, global = true)]
    pub force: bool,
    /// Threads to use. The findings are the same for any number [default: all cores]
    #[arg(long, global = true, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<String>,
    /// The most memory that the solver may use [default: 4GB]
    #[arg(long, global = true, value_name = "SIZE")]
    pub memory: Option<String>,
}

impl Common {
    pub fn overwrite(&self) -> Overwrite {
        if self.force { Overwrite::Any } else { Overwrite::Ours }
    }
}
