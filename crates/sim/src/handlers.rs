use std::{
    any::{Any, TypeId},
    collections::BTreeMap,
};

use fusee_assets::Assets;
use fusee_base::{Error, Result, Tree, stable_hash};
use fusee_console::{Line, Signature};
use fusee_jobs::{Cancellation, JobError};

use crate::{
    Command, Flow, JobContext, JobId, Subscription, Tick, local::AnyLocal, packed::Packed,
    tick::controls::DeclaredControls,
};

pub type CommandHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, &Signature, &Line) -> Result<String>>;
pub type JobOutput = Box<dyn Any + Send>;
pub type EventHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, &dyn Any) -> Flow>;
pub type JobHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, JobId, Result<JobOutput, JobError>)>;

pub type ValueHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, Box<dyn Any>)>;

/// The type of the values in a game's slots.
pub struct ValueKind {
    pub name: &'static str,
    pub type_id: TypeId,
    pub read: fn(&Tree) -> Result<Box<dyn Any>>,
    /// Writes a value nowhere, so that a scan finds its handles.
    pub scan: fn(&dyn Any),
    pub handler: ValueHandler,
}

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
    pub command_handlers: BTreeMap<String, CommandHandler>,
    pub value: Option<ValueKind>,
    /// The runner takes it once `new` has returned.
    pub local: Option<Box<dyn AnyLocal>>,
    /// The new name of each type that older saves know by another.
    pub renamed: BTreeMap<String, String>,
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
        let subscription = subscription_to(&kind.name, kind.handlers.len());
        kind.handlers.push((subscription, handler));
        subscription
    }

    pub fn event_named(&self, name: &str) -> Option<&EventKind> {
        self.events.iter().find(|kind| kind.name == name)
    }

    /// The ids that subscriptions to renamed types had, each with the one that it has now.
    pub fn renamed_subscriptions(&self) -> BTreeMap<u64, u64> {
        let mut ids = BTreeMap::new();
        for (old, new) in &self.renamed {
            let handlers = self.event_named(new).map_or(&[][..], |kind| &kind.handlers);
            for (index, (subscription, _)) in handlers.iter().enumerate() {
                ids.insert(subscription_to(old, index).0, subscription.0);
            }
        }
        ids
    }

    pub fn set_value_kind(&mut self, kind: ValueKind) {
        if self.value.replace(kind).is_some() {
            self.fail("`setup.on_loaded` is called twice; for slots of several kinds, save an enum");
        }
    }

    pub fn with_controls_alone(&self) -> Self {
        Self { controls: self.controls.clone(), ..Self::default() }
    }

    pub fn set_local(&mut self, local: Box<dyn AnyLocal>) {
        if self.local.replace(local).is_some() {
            self.fail("`setup.local` is called twice; put both parts into one struct");
        }
    }

    pub fn add_job(&mut self, kind: JobKind) {
        if self.jobs.iter().any(|known| known.name == kind.name) {
            self.fail(format!("jobs named {} have two handlers; each type of job takes one", kind.name));
        }
        self.jobs.push(kind);
    }

    pub fn job(&self, job: &Packed) -> Result<&JobKind> {
        self.jobs.iter().find(|kind| job.is(&kind.name, kind.type_id)).ok_or_else(|| {
            let way_out =
                "give it one with `setup.on_finished` in `new`, or its new name with `setup.renamed`";
            format!("the job {} has no handler; {way_out}", job.kind).into()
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
                self.command_handlers.insert(signature.name.clone(), handler);
                let entry = self.commands.entry(signature.name.clone());
                return Some(entry.or_insert(Command {
                    signature,
                    arguments,
                    open_to_peers: false,
                    open_to_players: false,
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

/// Not a running number, so that a save still fits once the game subscribes to more.
fn subscription_to(event: &str, index: usize) -> Subscription {
    Subscription(stable_hash(&(event, index)).unwrap_or_default())
}
