use std::{
    any::{Any, TypeId},
    marker::PhantomData,
};

use fusee_assets::Assets;
use fusee_base::{Result, Tree, short_type_name};
use fusee_console::{Setting, Settings, Signature};
use fusee_input::Bindings;
use fusee_jobs::Jobs;
use fusee_math::{Random, View};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Clocks, Declaration, Event, Events, Finished, Flags, Flow, Job, Loader, Local, Profile, Reply,
    Subscription, Tick, TickJobs, Timers, Window,
    handlers::{EventKind, Handlers, JobKind, ValueKind},
    local::Erased,
    state::EngineState,
};

pub(crate) struct SetupParts<'a> {
    pub state: &'a mut EngineState,
    pub assets: &'a Assets,
    pub jobs: &'a Jobs,
    pub bindings: &'a mut Bindings,
    pub settings: &'a mut Settings,
    pub handlers: &'a mut Handlers,
    pub flags: &'a Flags,
    pub profile: &'a Profile,
}

/// The engine as [`Application::new`](crate::Application::new) sees it. Its fields borrow separately.
///
/// Handlers are registered here and nowhere else. They must keep no state of their own, since only the game's struct
/// is saved: pass methods of the game, or closures that capture nothing.
///
/// ```
/// # use fusee::prelude::*;
/// #[derive(Serialize, Deserialize)]
/// struct Game {
///     ship: Handle<Image>,
///     lives: u32,
/// }
///
/// impl Application for Game {
///     fn new(setup: &mut Setup<Self>) -> Result<Self> {
///         setup.input.bind("fire", Key::Space | Pad::South);
///         setup.command("heal", "Adds a life.", |game, _, ()| game.lives += 1);
///         Ok(Self { ship: setup.assets.load("ship.png"), lives: 3 })
///     }
/// }
/// ```
#[doc(alias("Startup", "AppBuilder"))]
pub struct Setup<'a, G> {
    /// Binds keys and buttons to actions.
    pub input: &'a mut Bindings,
    /// Seeded random numbers.
    pub random: &'a mut Random,
    /// The clocks of game time.
    pub clocks: &'a mut Clocks,
    /// Timers, which fire events later.
    pub timers: &'a mut Timers,
    /// Fires events, which reach their handlers in the first tick.
    pub events: &'a mut Events,
    /// Starts tasks on the thread pool.
    pub jobs: TickJobs<'a>,
    /// Loads and makes assets, such as images, meshes, materials and models.
    pub assets: Loader<'a>,
    /// Shows, hides or grabs the mouse pointer.
    pub window: &'a mut Window,
    /// The size and density that the view starts with.
    pub view: View,
    /// The game's own command-line flags.
    pub flags: &'a Flags,
    /// What earlier runs stored for this player.
    pub profile: &'a Profile,
    settings: &'a mut Settings,
    handlers: &'a mut Handlers,
    game: PhantomData<G>,
}

impl<'a, G: 'static> Setup<'a, G> {
    pub(crate) fn new(
        SetupParts { state, assets, jobs, bindings, settings, handlers, flags, profile }: SetupParts<'a>,
    ) -> Self {
        Self {
            input: bindings,
            random: &mut state.random,
            clocks: &mut state.clocks,
            timers: &mut state.timers,
            events: &mut state.events,
            jobs: TickJobs { state: &mut state.jobs, threads: jobs },
            assets: Loader { state: &mut state.assets, store: assets },
            window: &mut state.window,
            view: state.input.view(),
            flags,
            profile,
            settings,
            handlers,
            game: PhantomData,
        }
    }

    /// Calls `handler` with each event of its type, after the handlers that subscribed before it.
    #[doc(alias("connect", "AddListener", "add_observer", "EventReader"))]
    pub fn subscribe<E: Event, F: Into<Flow>>(
        &mut self,
        handler: impl Fn(&mut G, &mut Tick, &E) -> F + Copy + 'static,
    ) -> Subscription {
        let kind = EventKind {
            name: short_type_name::<E>().into(),
            type_id: TypeId::of::<E>(),
            unpack: |event| Ok(Box::new(event.unpack::<E>()?)),
            handlers: Vec::new(),
        };
        let erased = move |game: &mut dyn Any, tick: &mut Tick, event: &dyn Any| {
            handler(typed(game), tick, event.downcast_ref().expect(MATCHED)).into()
        };
        self.handlers.subscribe(kind, Box::new(erased))
    }

    /// Calls `handler` on the main thread, in a tick, whenever a job of its type has finished.
    pub fn on_finished<J: Job>(&mut self, handler: impl Fn(&mut G, &mut Tick, Finished<J>) + Copy + 'static) {
        self.handlers.add_job(JobKind {
            name: short_type_name::<J>().into(),
            type_id: TypeId::of::<J>(),
            run: |job, context| Ok(Box::new(context.assets.restore(|| job.unpack::<J>())?.run(context))),
            handler: Box::new(move |game, tick, id, result| {
                let result = result.map(|output| *output.downcast().expect(MATCHED));
                handler(typed(game), tick, Finished { id, result });
            }),
        });
    }

    /// Calls `handler` with the value of each slot that is loaded and that holds one, from `tick.slots.save_value`.
    ///
    /// A game has one such type. To keep several kinds of value, make it an enum.
    pub fn on_loaded<V: Serialize + DeserializeOwned + 'static>(
        &mut self,
        handler: impl Fn(&mut G, &mut Tick, V) + Copy + 'static,
    ) {
        self.handlers.set_value_kind(ValueKind {
            name: short_type_name::<V>(),
            type_id: TypeId::of::<V>(),
            read: |tree| Ok(Box::new(tree.to::<V>()?)),
            scan: |value| _ = Tree::of(value.downcast_ref::<V>().expect(MATCHED)),
            handler: Box::new(move |game, tick, value| {
                handler(typed(game), tick, *value.downcast().expect(MATCHED))
            }),
        });
    }

    /// Says that older saves know the event, job or recipe `T` by this name: `setup.renamed::<Revive>("Respawn")`.
    pub fn renamed<T>(&mut self, old_name: &str) {
        self.handlers.renamed.insert(old_name.to_owned(), short_type_name::<T>().to_owned());
    }

    /// Adds a console command whose arguments are the fields of a struct, or `()` for none.
    ///
    /// `declaration` is its name, then any defaults (`"spawn count=1"`), then `field...` if that
    /// field takes all the remaining words (`"say text..."`). `Option` fields can be left out.
    #[doc(alias("console", "cheat"))]
    pub fn command<A: DeserializeOwned + 'static, R: Reply>(
        &mut self,
        declaration: &str,
        help: &str,
        handler: impl Fn(&mut G, &mut Tick, A) -> R + Copy + 'static,
    ) -> Declaration<'_> {
        Declaration(self.handlers.add_command(
            Signature::new::<A>(declaration, help),
            TypeId::of::<A>(),
            Box::new(move |game, tick, signature, line| {
                handler(typed(game), tick, signature.arguments(line)?).into_reply()
            }),
        ))
    }

    /// Adds a console command that fires its arguments as an event.
    pub fn event_command<E: Event>(&mut self, declaration: &str, help: &str) -> Declaration<'_> {
        self.command(declaration, help, |_, tick, event: E| tick.events.fire(event))
    }

    /// Gives the game a part that belongs to this machine alone, such as a pause menu for online play. See [`Local`].
    pub fn local(&mut self, local: impl Local<G>) {
        self.handlers.set_local(Box::new(Erased(local, PhantomData)));
    }

    /// Declares a setting, and gives its value from the files and flags, or its default.
    #[doc(alias("cvar", "ProjectSettings"))]
    pub fn setting<T: Serialize + DeserializeOwned>(&mut self, setting: &Setting<T>) -> Result<T> {
        self.settings.declare(setting)
    }
}

const MATCHED: &str = "handlers are looked up by this type";

fn typed<G: 'static>(game: &mut dyn Any) -> &mut G {
    game.downcast_mut().expect(MATCHED)
}
