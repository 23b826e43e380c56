//! `aeromd lsp`: the language server on standard input and output.

mod frames;

use std::io;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};

use aeromd::{Root, Watcher, Workspace};
use aeromd_lsp::{Host, HostError, Server};

use crate::failure::Failure;
use crate::workspace;

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Also give definitions, references and renames in code, for a language with no other server
    #[arg(long)]
    code: bool,
    /// Accepted because some editors add it
    #[arg(long, hide = true)]
    stdio: bool,
}

enum Event {
    Message(io::Result<Option<Vec<u8>>>),
    FilesChanged,
}

struct Disk<'a> {
    options: &'a workspace::Options,
    events: Sender<Event>,
}

impl Host for Disk<'_> {
    fn open(&self, folders: &[String]) -> Result<Workspace, HostError> {
        let mut workspace =
            self.options.builder_for_editor(folders)?.tolerate_bad_config().open()?;
        let events = self.events.clone();
        workspace
            .watch(Watcher::default().on_change(move || drop(events.send(Event::FilesChanged))));
        Ok(workspace)
    }

    fn roots(&self, folders: &[String]) -> Result<Vec<Root>, HostError> {
        Ok(self.options.roots_for_editor(folders)?)
    }
}

pub(crate) fn run(options: &workspace::Options, own: &Options) -> Result<ExitCode, Failure> {
    let (sender, events) = mpsc::channel();
    let reader = sender.clone();
    std::thread::spawn(move || {
        let mut is_open = true;
        while is_open {
            let message = frames::read(&mut io::stdin().lock());
            is_open = matches!(message, Ok(Some(_))) & reader.send(Event::Message(message)).is_ok();
        }
    });

    let mut server = Server::new(Disk { options, events: sender }).serving_code(own.code);
    for event in events {
        let messages = match event {
            Event::Message(body) => match body.map_err(Failure::Lsp)?.as_deref().map(frames::parse)
            {
                Some(Ok(message)) => server.receive(&message),
                Some(Err(refusal)) => vec![refusal],
                None => break,
            },
            Event::FilesChanged => server.sync(),
        };
        messages.iter().try_for_each(frames::write)?;
        if server.has_exited() {
            break;
        }
    }
    Ok(if server.is_shut_down() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
