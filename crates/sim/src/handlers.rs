use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
};

use fusee_assets::Assets;
use fusee_base::{Error, Result, stable_hash};
use fusee_console::Signature;
use fusee_jobs::{Cancellation, JobError};

use crate::{
    Command, Flow, JobContext, JobId, Subscription, Tick, commands::CommandHandler,
    controls::DeclaredControls, packed::Packed,
};

pub type JobOutput = Box<dyn Any + Send>;
pub type EventHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, &dyn Any) -> Flow>;
pub type JobHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, JobId, Result<JobOutput, JobError>)>;

pub struct EventKind {
    pub name: String,
    pub type_id: TypeId,
    pub unpack: fn(&Packed) -> Result<Box<dyn Any>>,
    pub handlers: Vec<(Subscription, EventHandler)>,
}

pub struct JobKind {
    pub name: String,
    pub type_id: TypeId,
    pub run: fn(&Packed, &JobContext) -> Result<JobOutput>,
    pub handler: JobHandler,
}

impl JobKind {
    pub fn work(
        &self,
        job: &Packed,
        assets: &Assets,
    ) -> impl FnOnce(&Cancellation) -> Result<JobOutput> + use<> {
        let (run, job, assets) = (self.run, job.clone(), assets.clone());
        move |cancellation| {
            tracing::info_span!("job").in_scope(|| run(&job, &JobContext { assets: &assets, cancellation }))
        }
    }
}

/// The code that a game registered in `new`. Restoring a state leaves it as it is.
#[derive(Default)]
pub struct Handlers {
    pub controls: DeclaredControls,
    pub events: Vec<EventKind>,
    jobs: Vec<JobKind>,
    pub commands: BTreeMap<String, Command>,
    /// The first mistake in registering, which fails the start once `new` returns.
    pub fault: Option<Error>,
}

impl Handlers {
    /// `kind` comes with no handlers.
    pub fn subscribe(&mut self, kind: EventKind, handler: EventHandler) -> Subscription {
        let index = self.events.iter().position(|known| known.type_id == kind.type_id).unwrap_or_else(|| {
            if self.events.iter().any(|known| known.name == kind.name) {
                self.fail(format!("two types of event are named {}; rename one", kind.name));
            }
            self.events.push(kind);
            self.events.len() - 1
        });
        let kind = &mut self.events[index];
        // Not a running number, so that a save still fits once the game subscribes to more.
        let subscription = Subscription(stable_hash(&(&kind.name, kind.handlers.len())).unwrap_or_default());
        kind.handlers.push((subscription, handler));
        subscription
    }

    pub fn add_job(&mut self, kind: JobKind) {
        if self.jobs.iter().any(|known| known.name == kind.name) {
            self.fail(format!("jobs named {} have two handlers; each type of job takes one", kind.name));
        }
        self.jobs.push(kind);
    }

    pub fn job(&self, job: &Packed) -> Result<&JobKind> {
        self.jobs.iter().find(|kind| job.is(&kind.name, kind.type_id)).ok_or_else(|| {
            format!("the job {} has no handler; give it one with `setup.on_finished` in `new`", job.kind)
                .into()
        })
    }

    pub fn add_command(
        &mut self,
        signature: Result<Signature>,
        arguments: TypeId,
        handler: CommandHandler,
    ) -> Option<&mut Command> {
        match signature {
            Ok(signature) if !self.commands.contains_key(&signature.name) => {
                let entry = self.commands.entry(signature.name.clone());
                return Some(entry.or_insert(Command {
                    signature,
                    handler,
                    arguments,
                    open_to_peers: false,
                }));
            }
            Ok(signature) => self.fail(format!("the command {:?} is declared twice", signature.name)),
            Err(error) => self.fail(error),
        }
        None
    }

    fn fail(&mut self, error: impl Into<Error>) {
        self.fault.get_or_insert(error.into());
    }
}
