//! A match over the game link. `docs/networking.md` goes through it.
//!
//! Each side keeps its own board, and applies both players' orders to it. The server's board is sent only when a match
//! starts, when a client reconnects, or after a desync.

use fusee::{
    net::Mode,
    prelude::*,
    sim::{Checksum, Parcel},
};

use crate::{
    Screen, Vaporum,
    news::LOST_MATCH,
    rules::{Board, Player},
};

#[derive(Default, Serialize, Deserialize)]
pub struct Link {
    pub mode: Mode,
    /// The other player. A server keeps this peer's seat for the whole match.
    pub partner: Option<PeerId>,
    pub is_ready: bool,
    pub is_partner_ready: bool,
    /// For a client: the server has another player already.
    pub is_turned_away: bool,
    /// For a client: it will take the server's board, and gives no order until then.
    pub awaits_board: bool,
    /// For a client: the server no longer had its match when they met again.
    #[serde(default)]
    pub has_lost_match: bool,
    /// For a server that the computer plays: the seconds since the other player went away.
    #[serde(default)]
    pub waited: f32,
    /// What the link is waiting for, as the player is told.
    #[serde(default)]
    pub news: String,
}

/// The server sends this to each client that connects.
#[derive(Serialize, Deserialize)]
struct Seat {
    given: bool,
    /// Whether the board of a match follows.
    resumed: bool,
}

#[derive(Serialize, Deserialize)]
struct Ready {}

#[derive(Serialize, Deserialize)]
struct TakeBoard {
    board: Parcel,
}

#[derive(Serialize, Deserialize)]
struct Check {
    turn: u32,
    hash: Checksum,
}

#[derive(Serialize, Deserialize)]
struct Resend {}

pub fn declare(setup: &mut Setup<Vaporum>) {
    setup.command("ready", "Starts a match; over the link, once both have said it.", ready).open_to_peers();
    setup.command("seat", "From the server: whether this client may play.", seat).open_to_peers();
    setup.command("board", "From the server: the match as it stands.", take_board).open_to_peers();
    setup.command("check", "From the other player: the hash of its board.", check).open_to_peers();
    setup.command("resend", "From the client: asks for the board.", resend).open_to_peers();
    setup.subscribe(|game, tick, &Connected(peer)| game.on_connected(peer, tick));
    setup.subscribe(|game, tick, &Disconnected(peer, _)| game.on_disconnected(peer, tick));
}

impl Link {
    /// Sends a command to the other player, if there is one.
    fn tell<A: Serialize + 'static>(&self, command: &A, tick: &mut Tick) {
        if let Some(peer) = self.partner {
            tick.net.send(peer, command);
        }
    }

    /// Returns the side that this machine plays, or `None` in a local match.
    pub fn own_side(&self) -> Option<Player> {
        match self.mode {
            Mode::None => None,
            Mode::Server => Some(Player::One),
            Mode::Client => Some(Player::Two),
        }
    }

    pub fn has_partner(&self, tick: &Tick) -> bool {
        self.partner.is_some_and(|peer| tick.net.peers().contains(&peer))
    }

    /// Returns the sender of the current command, if that is the other player. Every command from a peer checks this
    /// first.
    pub fn sender(&self, tick: &Tick) -> Result<PeerId> {
        match tick.origin {
            Origin::Peer(peer) if self.partner == Some(peer) => Ok(peer),
            Origin::Peer(_) => Err("you have no seat: this match has its two players".into()),
            _ => Err("only the other player's game sends this command".into()),
        }
    }

    /// Sends the board's hash, to detect a desync. Both sides do so at the start of each turn and at the end.
    pub fn compare(&self, board: &Board, tick: &mut Tick) -> Result {
        self.tell(&Check { turn: board.turn, hash: Checksum::of(board)? }, tick);
        Ok(())
    }
}

impl Vaporum {
    /// Opening or closing the link ends whatever was being played.
    pub(crate) fn follow_link(&mut self, tick: &mut Tick) {
        if self.link.mode != tick.net.mode() {
            self.link = Link { mode: tick.net.mode(), ..Link::default() };
            self.opponent = None;
            let stays_in_lobby = self.link.mode != Mode::None || self.screen == Screen::Lobby;
            self.leave_match(if stays_in_lobby { Screen::Lobby } else { Screen::Title }, tick);
        }
    }

    /// Marks this machine's player as ready, which starts a local match at once.
    pub(crate) fn ready(&mut self, tick: &mut Tick) -> Result {
        if self.is_in_match() {
            return Err("a match is under way; resign first".into());
        } else if self.link.mode == Mode::None {
            self.opponent = None;
            self.begin(self.chosen_map(), tick);
            return Ok(());
        }
        self.leave_match(Screen::Lobby, tick);
        self.link.is_ready = true;
        self.tell_ready(tick);
        self.fill_seat(tick);
        self.start_if_ready(tick)
    }

    /// Under `autoplay`, gets ready at once in the lobby, and after a match as soon as someone asks for another.
    pub(crate) fn let_computer_get_ready(&mut self, tick: &mut Tick) {
        let has_newcomer =
            self.link.mode == Mode::Server && !self.link.has_partner(tick) && !tick.net.peers().is_empty();
        let is_wanted = self.screen == Screen::Lobby || self.link.is_partner_ready || has_newcomer;
        let can_be = self.link.mode != Mode::None && !self.is_in_match() && !self.link.is_ready;
        if self.autoplay && is_wanted && can_be {
            _ = self.ready(tick);
        }
    }

    fn tell_ready(&self, tick: &mut Tick) {
        if self.link.is_ready {
            self.link.tell(&Ready {}, tick);
        }
    }

    fn start_if_ready(&mut self, tick: &mut Tick) -> Result {
        if self.link.mode == Mode::Server && self.link.is_ready && self.link.is_partner_ready {
            self.begin(self.chosen_map(), tick);
            self.send_board(tick)?;
        }
        Ok(())
    }

    fn send_board(&self, tick: &mut Tick) -> Result {
        self.link.tell(&TakeBoard { board: Parcel::of(&self.board)? }, tick);
        Ok(())
    }

    fn on_connected(&mut self, peer: PeerId, tick: &mut Tick) {
        self.follow_link(tick);
        if self.link.mode != Mode::Server {
            return;
        } else if self.link.partner == Some(peer) {
            tick.net.keep_seat(peer);
            tick.net.send(peer, &Seat { given: true, resumed: true });
            _ = self.send_board(tick);
            return;
        }
        self.fill_seat(tick);
        if self.link.partner != Some(peer) {
            tick.net.send(peer, &Seat { given: false, resumed: false });
        }
    }

    fn on_disconnected(&mut self, peer: PeerId, tick: &mut Tick) {
        self.link.is_turned_away = false;
        if self.link.partner == Some(peer) {
            self.link.is_partner_ready = false;
            self.link.awaits_board = self.link.mode == Mode::Client;
            self.fill_seat(tick);
            if self.has_empty_seat(tick) {
                log::info!(
                    "the seat of {peer} is kept; `admit` gives it to a newcomer, and `endmatch` ends the match"
                );
            }
        }
    }

    /// In a server's lobby, the seat goes to whoever has waited longest.
    fn fill_seat(&mut self, tick: &mut Tick) {
        if self.link.mode == Mode::Server && self.screen == Screen::Lobby && !self.link.has_partner(tick) {
            if let Some(gone) = self.link.partner.take() {
                tick.net.free_seat(gone);
            }
            if let Some(&peer) = tick.net.peers().first() {
                tick.net.keep_seat(peer);
                tick.net.send(peer, &Seat { given: true, resumed: false });
                self.link.partner = Some(peer);
                self.tell_ready(tick);
            }
        }
    }
}

fn ready(game: &mut Vaporum, tick: &mut Tick, Ready {}: Ready) -> Result {
    game.follow_link(tick);
    if !matches!(tick.origin, Origin::Peer(_)) {
        return game.ready(tick);
    }
    game.link.sender(tick)?;
    if game.is_in_match() {
        return Err("a match is under way; resign first".into());
    }
    game.link.is_partner_ready = true;
    game.start_if_ready(tick)
}

fn seat(game: &mut Vaporum, tick: &mut Tick, Seat { given, resumed }: Seat) -> Result {
    let is_seated = game.link.partner.is_some() && !game.link.awaits_board;
    if tick.origin != Origin::Peer(PeerId::SERVER) || is_seated {
        return Err("only the server gives a seat, and only once to each connection".into());
    }
    game.link.is_turned_away = !given;
    game.link.partner = given.then_some(PeerId::SERVER);
    game.link.awaits_board = given && resumed;
    if !game.link.awaits_board {
        if game.is_in_match() {
            game.link.has_lost_match = true;
            log::warn!("{LOST_MATCH}");
        }
        game.leave_match(Screen::Lobby, tick);
        game.tell_ready(tick);
    }
    Ok(())
}

fn take_board(game: &mut Vaporum, tick: &mut Tick, TakeBoard { board }: TakeBoard) -> Result {
    if game.link.sender(tick)? != PeerId::SERVER || !(game.link.awaits_board || game.link.is_ready) {
        return Err("no board was asked for".into());
    }
    let board: Board = board.open()?;
    board.check()?;
    game.begin(board, tick);
    Ok(())
}

fn check(game: &mut Vaporum, tick: &mut Tick, Check { turn, hash }: Check) -> Result {
    let peer = game.link.sender(tick)?;
    if game.screen != Screen::Match
        || game.link.awaits_board
        || (turn, hash) == (game.board.turn, Checksum::of(&game.board)?)
    {
        return Ok(());
    }
    if peer == PeerId::SERVER {
        game.link.awaits_board = true;
        tick.net.send(peer, &Resend {});
    }
    Err(format!("the boards differ in turn {turn}; the server's counts").into())
}

fn resend(game: &mut Vaporum, tick: &mut Tick, Resend {}: Resend) -> Result {
    if game.link.sender(tick)? == PeerId::SERVER || game.screen != Screen::Match {
        return Err("only a server with a match sends its board".into());
    }
    game.send_board(tick)
}
