//! The commands, a file each.

mod augment;
mod bench;
mod canon;
mod check;
mod count;
mod dedupe;
mod enumerate;
mod explain;
mod generate;
mod inspect;
mod manual;
mod minimize;
mod neighbors;
mod profile;
mod rate;
mod score;
mod show;
mod solve;
mod split;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;

#[derive(Subcommand)]
pub enum Command {
    Solve(solve::Solve),
    Count(count::CountCommand),
    Enumerate(enumerate::Enumerate),
    Rate(rate::Rate),
    Explain(explain::Explain),
    Generate(generate::Generate),
    Minimize(minimize::Minimize),
    Neighbors(neighbors::Neighbors),
    Check(check::Check),
    Canon(canon::Canon),
    Dedupe(dedupe::Dedupe),
    Split(split::SplitCommand),
    Augment(augment::Augment),
    Score(score::ScoreCommand),
    Inspect(inspect::Inspect),
    Bench(bench::Bench),
    Profile(profile::ProfileCommand),
    Show(show::Show),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// The puzzles that one printable sheet may have.
const MOST_ON_A_SHEET: u64 = 1000;

/// How a run that reached its end went.
pub enum Finish {
    Clean,
    Findings,
}

impl Finish {
    pub fn with_findings(count: u64) -> Finish {
        if count == 0 { Finish::Clean } else { Finish::Findings }
    }
}

impl Command {
    pub fn run(self, console: &mut Console) -> Result<Finish> {
        match self {
            Command::Solve(command) => command.run(console),
            Command::Count(command) => command.run(console),
            Command::Enumerate(command) => command.run(console),
            Command::Rate(command) => command.run(console),
            Command::Explain(command) => command.run(console),
            Command::Generate(command) => command.run(console),
            Command::Minimize(command) => command.run(console),
            Command::Neighbors(command) => command.run(console),
            Command::Check(command) => command.run(console),
            Command::Canon(command) => command.run(console),
            Command::Dedupe(command) => command.run(console),
            Command::Split(command) => command.run(console),
            Command::Augment(command) => command.run(console),
            Command::Score(command) => command.run(console),
            Command::Inspect(command) => command.run(console),
            Command::Bench(command) => command.run(console),
            Command::Profile(command) => command.run(console),
            Command::Show(command) => command.run(console),
            Command::Completions(command) => command.run(),
            Command::Man(command) => command.run(),
        }
    }
}
