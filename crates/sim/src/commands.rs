use std::{
    any::TypeId,
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use fusee_base::{Context, Result, files};
use fusee_console::Signature;
use fusee_net::PeerId;
use serde::{Deserialize, Serialize};

/// Where a console line came from. A command's handler finds it in `tick.origin`.
///
/// ```
/// # use fusee::prelude::*;
/// fn is_from_the_network(tick: &Tick) -> bool {
///     matches!(tick.origin, Origin::Peer(_))
/// }
/// ```
// Recordings store the position in this list, so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The game itself, through `tick.run`. Code that runs outside a command sees this too.
    Game,
    /// `-c`, `--exec` or a test.
    Script,
    /// The drop-down console, or the developer overlay.
    Console,
    /// A key that is bound to a line.
    Key,
    /// A client of the remote console.
    Remote,
    /// A peer on the game link; or, in an online match, the player with this number.
    Peer(PeerId),
}

/// What a command's handler may return: nothing or text to print, plain or in a `Result`.
pub trait Reply {
    /// The text to print, or why the command failed.
    fn into_reply(self) -> Result<String>;
}

impl Reply for () {
    fn into_reply(self) -> Result<String> {
        Ok(String::new())
    }
}

impl Reply for String {
    fn into_reply(self) -> Result<String> {
        Ok(self)
    }
}

impl<T: Reply> Reply for Result<T> {
    fn into_reply(self) -> Result<String> {
        self?.into_reply()
    }
}

/// A console command that the game declared.
pub struct Command {
    pub(crate) signature: Signature,
    pub(crate) arguments: TypeId,
    pub(crate) open_to_peers: bool,
    pub(crate) open_to_players: bool,
}

impl Command {
    /// The command's name, arguments and help.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }

    /// Whether peers on the game link may run the command.
    pub fn is_open_to_peers(&self) -> bool {
        self.open_to_peers
    }
}

/// A command that was just declared, and that can still be opened to peers or to players.
pub struct Declaration<'a>(pub(crate) Option<&'a mut Command>);

impl Declaration<'_> {
    /// Lets peers on the game link run the command, as a remote procedure call. Its handler finds the peer in
    /// `tick.origin`, and must not trust the arguments.
    #[doc(alias("rpc"))]
    pub fn open_to_peers(self) {
        if let Some(command) = self.0 {
            command.open_to_peers = true;
        }
    }

    /// Lets every player of an online match give the command, and not only the first. Its handler finds the player in
    /// `tick.sender`, and must not trust the arguments.
    pub fn open_to_players(self) {
        if let Some(command) = self.0 {
            command.open_to_players = true;
        }
    }
}

/// The bytes of a file that a command read, or the error.
pub type FileContents = Result<Vec<u8>, String>;

/// The files of one command: read from disk the first time that it runs, and from a journal after that.
#[derive(Default)]
pub(crate) struct CommandFiles {
    pub may_use_disk: bool,
    pub read: Vec<(String, FileContents)>,
    /// Every file that any command of this run has read.
    pub inputs: BTreeSet<PathBuf>,
}

impl CommandFiles {
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        const LIMIT: u64 = 64 << 20;
        let name = path.display().to_string();
        if self.may_use_disk && !self.read.iter().any(|(known, _)| *known == name) {
            let contents = files::refuse_streams(path).and_then(|()| files::read_bytes(path, LIMIT));
            self.read.push((name.clone(), contents.map_err(|error| error.to_string())));
            self.inputs.insert(path.to_owned());
        }
        let found = self.read.iter().find(|(known, _)| *known == name);
        found
            .map_or(Err("the recording does not hold this file".into()), |(_, contents)| contents.clone())
            .about(name)
    }
}
