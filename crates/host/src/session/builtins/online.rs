use fusee_base::Result;
use serde::Deserialize;

use super::{Builtins, Call};
use crate::online::{Entry, Way};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Action {
    Host,
    HostAt,
    Join,
    Watch,
    Leave,
    Screen,
}

#[derive(Deserialize)]
struct Online {
    action: Option<Action>,
    address: Option<String>,
}

pub fn declare(builtins: &mut Builtins) -> Result {
    let help = "Prints the match's figures as JSON; or hosts, joins, watches or leaves one; or opens the screen for that.";
    builtins.add("online", help, |Call { session, .. }, Online { action, address }| {
        let way = match action {
            None => return Ok(Some(session.sim.online.describe(session.runner()).to_string())),
            Some(Action::Leave) => return session.leave_match().map(|()| None),
            Some(Action::Screen) => {
                session.tools.online.is_open = true;
                return Ok(None);
            }
            Some(Action::Host) => Way::Host,
            Some(Action::HostAt) => Way::HostAt,
            Some(Action::Join) => Way::Join,
            Some(Action::Watch) => Way::Watch,
        };
        let address = address.ok_or("online: give the address or the invitation too")?;
        session.enter_match(&Entry(way, address)).map(|()| None)
    })
}
