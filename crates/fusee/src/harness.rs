use std::{collections::BTreeMap, marker::PhantomData, path::Path};

use fusee_assets::Image;
use fusee_base::Result;
use fusee_host::{Config, Session};
use fusee_input::{InputEvent, PadEvent, PadId, Rumble};
use fusee_render::Renderer;
use fusee_sim::{Application, Blueprint, Runner};
use fusee_ui::Ui;

use crate::pictures;

/// A headless game, for tests and tools. It ticks only when told to, and touches none of the player's files.
///
/// ```
/// # use fusee::prelude::*;
/// #[derive(Serialize, Deserialize)]
/// struct Game {
///     jumps: u32,
/// }
///
/// impl Application for Game {
///     fn new(setup: &mut Setup<Self>) -> Result<Self> {
///         setup.input.bind("jump", [Key::Space]);
///         Ok(Self { jumps: 0 })
///     }
///
///     fn tick(&mut self, tick: &mut Tick) {
///         self.jumps += u32::from(tick.input.pressed("jump"));
///     }
/// }
///
/// let mut game = Harness::<Game>::new(Config::new("Jumper"))?;
/// game.run("press jump; wait 60")?;
/// assert_eq!(game.state().jumps, 1);
/// # Ok::<(), fusee::Error>(())
/// ```
#[doc(alias("headless", "test", "MinimalPlugins"))]
pub struct Harness<G> {
    pub(crate) session: Session,
    game: PhantomData<G>,
}

impl<G: Application> Harness<G> {
    /// Starts the game. Give it flags, such as `--sync-test`, with [`Config::arguments`].
    pub fn new(config: Config) -> Result<Self> {
        Ok(Self { session: Session::headless(Blueprint::of::<G>(), config)?, game: PhantomData })
    }

    /// Runs console lines, and ticks while they `wait`. Returns what they print.
    pub fn run(&mut self, lines: &str) -> Result<String> {
        self.session.run(lines)
    }

    /// Runs console lines as [`run`](Self::run) does, and gives the mix of the ticks that ran meanwhile.
    ///
    /// Sound is mixed from the first such call on, so a one-shot from before it is not heard.
    #[cfg(feature = "sound")]
    pub fn listen(&mut self, lines: &str) -> Result<fusee_audio::Mix> {
        self.session.listen(lines)
    }

    /// Runs one tick, even while paused.
    pub fn tick(&mut self) -> Result {
        self.session.step()
    }

    /// Clicks the widget with this label, as the last tick showed it, and runs the two ticks that press and release it.
    pub fn click(&mut self, ui: fn(&G) -> &Ui, label: &str) -> Result {
        let place = ui(self.state()).find(label, self.runner().input().view());
        let place = place
            .ok_or_else(|| {
                format!("no widget in view is labelled {label:?}; a menu shows after its first tick")
            })?
            .center();
        self.run(&format!("pointer {} {}; click; wait 2", place.x, place.y)).map(drop)
    }

    /// Hands an event to the next tick, as a window would.
    pub fn send(&mut self, event: InputEvent) {
        self.session.receive(event);
    }

    /// Passes on what a gamepad reports, as a real one would. A gamepad's first event is [`PadEvent::Connected`].
    pub fn send_from_pad(&mut self, pad: PadId, event: PadEvent) {
        self.session.receive_from_pad(pad, event);
    }

    /// The latest rumble that each gamepad was sent since the last call.
    pub fn take_rumbles(&mut self) -> BTreeMap<PadId, Rumble> {
        self.session.take_rumbles()
    }

    /// Makes this game a server on a free loopback port, if it is none yet, and `client` its client.
    ///
    /// No tick runs meanwhile. What one of them sends in a tick reaches the other's next one.
    pub fn link<C>(&mut self, client: &mut Harness<C>) -> Result {
        self.session.link(&mut client.session)
    }

    /// The game's struct.
    pub fn state(&self) -> &G {
        self.runner().state()
    }

    /// What the `status` command prints.
    pub fn status(&mut self) -> Result<serde_json::Value> {
        Ok(serde_json::from_str(&self.run("status")?)?)
    }

    /// Whether the game has ended.
    pub fn has_quit(&self) -> bool {
        self.session.is_over()
    }

    /// Renders the game as it looks now, once all that it draws has loaded.
    #[doc(alias("screenshot"))]
    pub fn picture(&mut self) -> Result<Image> {
        self.session.picture()
    }

    /// Panics unless the game looks like the PNG at `reference`, allowing for differences between GPUs.
    ///
    /// Where the GPU would choose them, it uses high quality and MSAA, so that one reference suits all machines.
    /// A failure leaves `NAME.actual.png` and `NAME.difference.png` beside the reference. With
    /// `FUSEE_ACCEPT=1` in the environment, it writes the reference instead.
    #[doc(alias("golden_image", "snapshot_test"))]
    #[track_caller]
    pub fn assert_picture(&mut self, reference: impl AsRef<Path>) {
        let accept = std::env::var_os("FUSEE_ACCEPT").is_some_and(|value| !value.is_empty() && value != "0");
        if let Err(error) = self
            .session
            .reference_picture()
            .and_then(|picture| pictures::check(&picture, reference.as_ref(), accept))
        {
            panic!("{error}");
        }
    }

    /// Renders a frame without waiting for its pixels, as a benchmark needs.
    pub fn draw(&mut self) -> Result {
        self.session.draw_offscreen(true)
    }

    /// Renders a frame as a window does, which leaves out what has not loaded or streamed in yet.
    pub fn draw_live(&mut self) -> Result {
        self.session.draw_offscreen(false)
    }

    /// The game's runner, with its hash, settings and assets.
    pub fn runner(&self) -> &Runner {
        self.session.runner()
    }

    /// The renderer, which this opens if it is not open yet.
    pub fn renderer(&mut self) -> Result<&mut Renderer> {
        self.session.renderer()
    }
}
