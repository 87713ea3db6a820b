//! The handle on a colony.

use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use actix::Addr;
use tracing::subscriber::NoSubscriber;
use tracing::{Span, dispatcher, info_span};

use super::god::{Explain, GameOver, God, Interrupt, Prepare, Think};
use super::influence::Inquiry;
use super::{Decision, Explanation, Recording, worker};
use crate::chess::Game;
use crate::config::Player;
use crate::error::{Error, Result};
use crate::search::{Control, Limits, Progress, STACK_SIZE};

/// A running colony: God, a Board, a roster and an actor for every piece. Dropping it stops them all.
///
/// ```
/// use marchant::{Engine, Game, Limits, Player};
///
/// let mut engine = Engine::new(Player::load("default")?)?;
/// let game = Game::from_fen("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1")?;
/// let decision = engine.think(&game, &Limits::depth(4))?;
/// assert_eq!(decision.best_move().as_deref(), Some("a1a8"));
/// # Ok::<(), marchant::Error>(())
/// ```
#[derive(Debug)]
pub struct Engine {
    player: Player,
    /// For the searches that are started from now on.
    pub(crate) recording: Recording,
    /// How long an agent program may take over a move that has no limit of time.
    pub(crate) timeout: Duration,
    god: Addr<God>,
    thread: Option<JoinHandle<()>>,
}

impl Engine {
    pub(crate) const TIMEOUT: Duration = Duration::from_secs(20);

    /// Starts a colony for `player`, on a thread of its own.
    pub fn new(player: Player) -> Result<Self> {
        let cannot_start = |cause: std::io::Error| Error::Failed(format!("cannot start a colony: {cause}"));
        let (born, birth) = mpsc::sync_channel(1);
        let first_player = player.clone();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(cannot_start)?;
        let thread = thread::Builder::new().name("colony".to_owned()).stack_size(STACK_SIZE);
        // The caller's subscriber may be that of its thread alone.
        let subscriber = dispatcher::get_default(|own| (!own.is::<NoSubscriber>()).then(|| own.clone()));
        let serve = move || {
            let _subscribed = subscriber.as_ref().map(dispatcher::set_default);
            worker::serve(runtime, first_player, born);
        };
        let thread = thread.spawn(serve).map_err(cannot_start)?;
        let engine = Self {
            player,
            recording: Recording::default(),
            timeout: Self::TIMEOUT,
            god: birth.recv().map_err(stopped)?,
            thread: Some(thread),
        };
        engine.prepare(engine.player.clone(), None)?;
        Ok(engine)
    }

    /// The player whose colony this is.
    pub fn player(&self) -> &Player {
        &self.player
    }

    /// Goes on as another player. What earlier searches found is kept until [`Engine::new_game`], unless the new
    /// player has another evaluation.
    pub fn set_player(&mut self, player: Player) -> Result<()> {
        match self.prepare(player.clone(), None) {
            Ok(()) => self.player = player,
            Err(error) => return self.prepare(self.player.clone(), None).and(Err(error)),
        }
        Ok(())
    }

    /// Forgets every earlier search. `seed` decides whatever is random in the next game.
    pub fn new_game(&mut self, seed: u64) -> Result<()> {
        self.prepare(self.player.clone(), Some(seed))
    }

    fn prepare(&self, player: Player, new_game: Option<u64>) -> Result<()> {
        let (reply, done) = mpsc::sync_channel(1);
        self.god.do_send(Prepare { player, new_game, reply });
        done.recv().map_err(stopped)?
    }

    /// Has the pieces mark the game's position, without searching it.
    pub fn explain(&mut self, game: &Game) -> Result<Explanation> {
        self.inquire(game, Inquiry::default())
    }

    pub(crate) fn inquire(&mut self, game: &Game, inquiry: Inquiry) -> Result<Explanation> {
        let (reply, explanation) = mpsc::sync_channel(1);
        self.god.do_send(Explain {
            game: game.clone(),
            inquiry,
            patience: self.patience(),
            span: span_of_move(game),
            reply,
        });
        explanation.recv().map_err(stopped)?
    }

    /// Chooses a move for the side to move, and returns when a limit is reached.
    pub fn think(&mut self, game: &Game, limits: &Limits) -> Result<Decision> {
        let (reply, decision) = mpsc::sync_channel(1);
        self.start(game, limits, |_| {}, move |decided| drop(reply.send(decided)));
        decision.recv().map_err(stopped)?
    }

    /// Starts the clock and the search, and returns at once. The calls come from the colony's thread,
    /// and `on_decision` must have come before the next start.
    pub(crate) fn start(
        &mut self,
        game: &Game,
        limits: &Limits,
        on_progress: impl FnMut(&Progress) + Send + 'static,
        on_decision: impl FnOnce(Result<Decision>) + Send + 'static,
    ) {
        self.god.do_send(Think {
            control: Arc::new(Control::new(limits.ponder)),
            game: Arc::new(game.clone()),
            limits: limits.clone(),
            recording: self.recording.clone(),
            patience: limits.time_allowed().unwrap_or(self.patience()),
            span: span_of_move(game),
            on_progress: Box::new(on_progress),
            on_decision: Box::new(on_decision),
        });
    }

    fn patience(&self) -> Duration {
        match self.player.params().agents.timeout {
            0 => self.timeout,
            seconds => Duration::from_secs(seconds as u64),
        }
    }

    /// Tells an agent program how the game ended.
    pub(crate) fn end_game(&self, result: &'static str, termination: String) {
        if self.player.program().is_some() {
            self.god.do_send(GameOver { result, termination, patience: self.patience() });
        }
    }

    /// Asks for the move now.
    pub(crate) fn stop(&self) {
        self.god.do_send(Interrupt::Stop);
    }

    /// The move that the search assumed has been played, so its clock now counts.
    pub(crate) fn ponder_hit(&self) {
        self.god.do_send(Interrupt::PonderHit);
    }
}

/// The span that everything about the choice of a move lies in: the caller's, if it has opened one.
pub(crate) fn span_of_move(game: &Game) -> Span {
    let current = Span::current();
    if current.metadata().is_some_and(|about| about.name() == "move" && about.target() == module_path!()) {
        return current;
    }
    info_span!("move", ply = game.moves().len() + 1, colony = %game.position().turn())
}

fn stopped(_: mpsc::RecvError) -> Error {
    Error::failed("the colony has stopped")
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.god.do_send(Interrupt::Shutdown);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
