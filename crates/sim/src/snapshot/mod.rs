//! Whole states in memory.

pub(crate) mod compact;

use std::{
    borrow::Cow,
    cell::{Cell, RefCell},
};

use fusee_assets::{Assets, HandleScan, Retained};
use fusee_base::{Context, Result, Tree};

use self::compact::Shapes;
use crate::{Blueprint, application::Game, world::World};

/// A whole state, in memory. It is for this build of the game alone; a save outlives it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    engine: Vec<u8>,
    game: Vec<u8>,
    encoding: Encoding,
    /// The assets whose handles it holds.
    _assets: Retained,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Encoding {
    /// Values alone, which is fast.
    #[default]
    Compact,
    /// A [`Tree`]'s bytes, for a state that serde can read only with its field names.
    Named,
}

impl Snapshot {
    /// How much memory it takes.
    pub fn bytes(&self) -> usize {
        self.engine.len() + self.game.len()
    }
}

impl PartialEq for Snapshot {
    fn eq(&self, other: &Self) -> bool {
        (&self.engine, &self.game) == (&other.engine, &other.game)
    }
}

const NOT_STORED: &str = "the game's state cannot be stored";

/// Takes and restores the snapshots of one game.
pub(crate) struct Snapshots {
    blueprint: Blueprint,
    assets: Assets,
    /// It changes to [`Encoding::Named`] for good once the state needs that.
    encoding: Cell<Encoding>,
    /// Those that were shown to come back from the compact encoding.
    shapes: RefCell<Shapes>,
    /// Kept so that a rollback allocates no memory for its snapshot.
    buffer: RefCell<Vec<u8>>,
}

impl Snapshots {
    pub fn new(blueprint: Blueprint, assets: &Assets) -> Self {
        let (encoding, shapes, buffer) = Default::default();
        Self { blueprint, assets: assets.clone(), encoding, shapes, buffer }
    }

    pub fn take(&self, World { game, state }: &World) -> Result<Snapshot> {
        let scan = HandleScan::start();
        let bytes = self.encode(game.as_ref(), &mut self.buffer.borrow_mut()).about(NOT_STORED)?.into_owned();
        let engine = postcard::to_allocvec(state)?;
        let mut sources = scan.sources();
        for packed in state.packed() {
            sources.extend(packed.sources(&self.assets));
        }
        Ok(Snapshot {
            engine,
            game: bytes,
            encoding: self.encoding.get(),
            _assets: self.assets.retain(sources),
        })
    }

    /// The state, ready to run.
    pub fn restore(&self, snapshot: &Snapshot) -> Result<World> {
        let mut game = self.assets.restore(|| self.game_of(snapshot))?;
        game.restored(&self.assets);
        Ok(World { game, state: postcard::from_bytes(&snapshot.engine)? })
    }

    /// A second world with the same state, ready to run.
    pub fn copy(&self, World { game, state }: &World) -> Result<World> {
        let buffer = &mut self.buffer.borrow_mut();
        let bytes = self.encode(game.as_ref(), buffer).about(NOT_STORED)?;
        let mut game = self.assets.restore(|| self.decode(&bytes, self.encoding.get()))?;
        game.restored(&self.assets);
        Ok(World { game, state: state.clone() })
    }

    /// The game's struct as plain data, without the caches that it needs to run.
    pub fn game_of(&self, snapshot: &Snapshot) -> Result<Box<dyn Game>> {
        self.decode(&snapshot.game, snapshot.encoding)
    }

    fn decode(&self, bytes: &[u8], encoding: Encoding) -> Result<Box<dyn Game>> {
        let game = match encoding {
            Encoding::Compact => (self.blueprint.decode)(bytes),
            Encoding::Named => (self.blueprint.from_tree)(&Tree::from_bytes(bytes)?),
        };
        game.about("the game's state cannot be restored")
    }

    fn encode<'a>(&self, game: &dyn Game, buffer: &'a mut Vec<u8>) -> Result<Cow<'a, [u8]>> {
        if self.encoding.get() == Encoding::Named {
            return Ok(game.tree()?.to_bytes()?.into());
        }
        let shapes = &mut self.shapes.borrow_mut();
        let known = shapes.count();
        if let Some(bytes) = game.encode(shapes, buffer)
            && (shapes.count() == known || (self.blueprint.decode)(bytes).is_ok())
        {
            return Ok(bytes.into());
        }
        self.encoding.set(Encoding::Named);
        let tree = game.tree()?;
        (self.blueprint.from_tree)(&tree).about("serde cannot read back what it wrote")?;
        Ok(tree.to_bytes()?.into())
    }
}
