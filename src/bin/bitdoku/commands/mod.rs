//! The commands, a file each.

mod bench;
mod count;
mod generate;
mod profile;
mod show;
mod solve;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Count(count::Count),
    Generate(generate::Generate),
    Bench(bench::Bench),
    Profile(profile::Profile),
    Show(show::Show),
}

/// How a run that reached its end went.
pub enum Finish {
    Clean,
    Findings,
}

impl Finish {
    fn with_findings(count: u64) -> Finish {
        if count == 0 { Finish::Clean } else { Finish::Findings }
    }
}

impl Command {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        match self {
            Command::Solve(command) => command.run(console),
            Command::Count(command) => command.run(console),
            Command::Generate(command) => command.run(console),
            Command::Bench(command) => command.run(console),
            Command::Profile(command) => command.run(console),
            Command::Show(command) => command.run(console),
        }
    }
}
