//! The commands that every game has.

mod input;
mod machine;
mod network;
#[cfg(feature = "online")]
mod online;
mod scripting;
mod time;

use std::{collections::BTreeMap, rc::Rc};

use fusee_base::{Result, unknown_name};
use fusee_console::Signature;
use fusee_sim::{Command, Operation, Runner};
use serde::de::DeserializeOwned;

use super::Session;
use crate::scripts::{Script, ScriptLine};

/// A console line that is being run, with its script and the session that it acts on.
pub struct Call<'a> {
    pub session: &'a mut Session,
    pub script: &'a mut Script,
    pub step: &'a ScriptLine,
}

/// The line that a command prints, if any.
type Printed = Result<Option<String>>;
type Handler = Box<dyn Fn(Call, &Signature) -> Printed>;

struct Builtin {
    signature: Signature,
    handler: Handler,
}

pub struct Builtins(BTreeMap<String, Rc<Builtin>>);

impl Builtins {
    pub fn new() -> Result<Self> {
        let mut builtins = Self(BTreeMap::new());
        scripting::declare(&mut builtins)?;
        input::declare(&mut builtins)?;
        machine::declare(&mut builtins)?;
        network::declare(&mut builtins)?;
        #[cfg(feature = "online")]
        online::declare(&mut builtins)?;
        time::declare(&mut builtins)?;
        Ok(builtins)
    }

    /// Fails if the game has taken a built-in command's name.
    pub fn check_names(&self, runner: &Runner) -> Result {
        let mut names = runner.commands().map(|command| &command.signature().name);
        let Some(name) = names.find(|name| self.0.contains_key(*name)) else { return Ok(()) };
        Err(format!("the game declares the command {name:?}, which is built in; rename it").into())
    }

    /// Lists the game's commands, and then the built-in ones.
    pub fn signatures<'a>(&'a self, runner: &'a Runner) -> impl Iterator<Item = &'a Signature> {
        runner.commands().map(Command::signature).chain(self.own_signatures())
    }

    pub fn own_signatures(&self) -> impl Iterator<Item = &Signature> {
        self.0.values().map(|builtin| &builtin.signature)
    }

    /// Runs a built-in command or one of the game's.
    pub fn call(call: Call) -> Printed {
        let (session, line) = (&mut *call.session, &call.step.line);
        if let Some(builtin) = session.builtins.0.get(&line.name).cloned() {
            return (builtin.handler)(call, &builtin.signature);
        }
        if session.sim.runner.command(&line.name).is_none() {
            let names =
                session.builtins.signatures(&session.sim.runner).map(|signature| signature.name.as_str());
            let unknown = unknown_name("command", &line.name, names);
            return Err(format!("{unknown}; `help` lists them all").into());
        }
        session.sim.refuse_in_replay()?;
        let reply = session.sim.runner.apply(&Operation::Command(call.script.origin, line.clone()))?;
        Ok(Some(reply).filter(|reply| !reply.is_empty()))
    }

    /// Adds a command that prints a line.
    fn query<A: DeserializeOwned + 'static>(
        &mut self,
        declaration: &str,
        help: &str,
        run: fn(Call, A) -> Result<String>,
    ) -> Result {
        self.add(declaration, help, move |call, arguments| run(call, arguments).map(Some))
    }

    /// Adds a command that prints nothing.
    fn action<A: DeserializeOwned + 'static>(
        &mut self,
        declaration: &str,
        help: &str,
        run: fn(Call, A) -> Result,
    ) -> Result {
        self.add(declaration, help, move |call, arguments| run(call, arguments).map(|()| None))
    }

    fn add<A: DeserializeOwned>(
        &mut self,
        declaration: &str,
        help: &str,
        run: impl Fn(Call, A) -> Printed + 'static,
    ) -> Result {
        let signature = Signature::new::<A>(declaration, help)?;
        let handler: Handler = Box::new(move |call, signature| {
            let arguments = signature.arguments(&call.step.line)?;
            run(call, arguments)
        });
        self.0.insert(signature.name.clone(), Rc::new(Builtin { signature, handler }));
        Ok(())
    }
}

#[derive(serde::Deserialize)]
struct File {
    file: std::path::PathBuf,
}

#[derive(serde::Deserialize)]
struct Ticks {
    ticks: u64,
}
