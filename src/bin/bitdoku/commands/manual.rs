use anyhow::Result;
use bitdoku::dataset::ReportFormat;
use clap::{Args, CommandFactory};
use clap_complete::Shell;
use clap_mangen::Man as Page;

use super::Finish;
use crate::Cli;
use crate::output::{Destination, Output, OutputArg};
use crate::sources::Sources;

/// Print a shell's completion script
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku completions bash >> ~/.bash_completion")]
pub struct Completions {
    /// The shell
    shell: Shell,
    #[command(flatten)]
    output: OutputArg,
}

impl Completions {
    pub fn run(self) -> Result<Finish> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "bitdoku", &mut script);
        Output::open(Destination::Report(self.output.path(), ReportFormat::Text), &Sources::default())?
            .finish_with(script)?;
        Ok(Finish::Clean)
    }
}

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  bitdoku man | man -l -")]
pub struct Man {
    #[command(flatten)]
    output: OutputArg,
}

impl Man {
    /// One page with a section for each command, so that there is one file to install.
    pub fn run(self) -> Result<Finish> {
        let cli = Cli::command();
        let whole = Page::new(cli.clone());
        let mut page = Vec::new();
        for section in [
            Page::render_title,
            Page::render_name_section,
            Page::render_synopsis_section,
            Page::render_options_section,
            Page::render_extra_section,
        ] {
            section(&whole, &mut page)?;
        }
        let mut page = String::from_utf8(page)?.replace(".SH EXTRA", ".SH NOTES");
        for command in cli.get_subcommands() {
            let name = format!("bitdoku {}", command.get_name());
            let part = Page::new(command.clone().bin_name(&name));
            let mut text = Vec::new();
            for section in [
                Page::render_description_section,
                Page::render_synopsis_section,
                Page::render_options_section,
                Page::render_extra_section,
            ] {
                section(&part, &mut text)?;
            }
            let text = String::from_utf8(text)?
                .replace(".SH DESCRIPTION\n", "")
                .replace(".SH EXTRA", ".PP")
                .replace(".SH ", ".SS ");
            page += &format!(".SH \"{}\"\n{text}", name.to_uppercase());
        }
        Output::open(Destination::Report(self.output.path(), ReportFormat::Text), &Sources::default())?
            .finish_with(page)?;
        Ok(Finish::Clean)
    }
}
