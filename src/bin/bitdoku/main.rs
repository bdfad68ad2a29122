//! The `bitdoku` program.

mod args;
mod commands;
mod console;
mod identity;
mod input;
mod keep;
mod measure;
mod output;
mod pick;
mod render;
mod sources;
mod staged;
mod stream;
mod target;
mod watchdog;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser};
use commands::{Command, Finish};
use measure::host;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Solve, audit and benchmark whole Sudoku datasets.
#[derive(Parser)]
#[command(version, max_term_width = 110, after_help = AFTER_HELP)]
struct Cli {
    /// Threads to use [default: all]
    #[arg(short, long, global = true, value_name = "N", value_parser = args::thread_count(), display_order = 900)]
    jobs: Option<usize>,
    /// Show no progress bar and no summary
    #[arg(short, long, global = true, display_order = 901)]
    quiet: bool,
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  bitdoku solve puzzles.csv -o solutions.txt

Exit status: 0 all went well; 1 some record was invalid or did not get what was asked for (for count, only invalid; \
for check, any finding); 2 the command could not run.";

fn main() -> ExitCode {
    #[cfg(feature = "parquet")]
    quieten_parquet();
    let arguments: Vec<OsString> = std::env::args_os().collect();
    let finish = match &arguments[..] {
        [_, flag, path, symbol] if flag == host::FLAG => host::serve(path, symbol).map(|()| Finish::Clean),
        _ => run(),
    };
    match finish {
        Ok(Finish::Clean) => ExitCode::SUCCESS,
        Ok(Finish::Findings) => ExitCode::from(1),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            console::say(format_args!("bitdoku: {}", input::with_flags(&error, &[])));
            ExitCode::from(2)
        }
    }
}

fn run() -> anyhow::Result<Finish> {
    let matches = Cli::command().get_matches();
    let cli = Cli::from_arg_matches(&matches)?;
    rayon::ThreadPoolBuilder::new().num_threads(cli.jobs.unwrap_or(0)).use_current_thread().build_global()?;
    cli.command.run(&mut console::Console::new(matches.subcommand_name().unwrap_or_default(), cli.quiet))
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// The Parquet decoder panics on some damage. The reader turns that into an error, which needs no second report.
#[cfg(feature = "parquet")]
fn quieten_parquet() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !bitdoku::dataset::is_decoding() {
            report(panic);
        }
    }));
}
