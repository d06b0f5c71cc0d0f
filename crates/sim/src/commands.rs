use std::any::Any;

use fusee_base::Result;
use fusee_console::{Line, Signature};
use serde::{Deserialize, Serialize};

use crate::Tick;

/// Where a console line came from.
// Recordings store the position in this list, so new kinds go at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    /// The game itself, through `tick.run`. Also what a tick that is no command sees.
    Game,
    /// `-c`, `--exec` or a test.
    Script,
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

pub(crate) type CommandHandler = Box<dyn Fn(&mut dyn Any, &mut Tick, &Signature, &Line) -> Result<String>>;

/// A command that the game declared.
pub struct Command {
    pub(crate) signature: Signature,
    pub(crate) handler: CommandHandler,
}

impl Command {
    /// Its name, arguments and help.
    pub fn signature(&self) -> &Signature {
        &self.signature
    }
}
