//! Looks for bugs by playing, and cuts the inputs that show one down to a few.

mod excursion;
mod lens;
mod scenery;
mod search;
mod shrink;
mod subject;

use std::fmt::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use self::excursion::{Outcome, Sight, Trip};
use self::subject::{Fault, Hold, Subject};
use crate::file::{GameFile, MemoryFile};
use crate::playback::Cursor;
use crate::progress::{Worker, watch};
use crate::state::fields::brief;
use crate::{Action, Error, Game, Pad, Result, Rng, Sim, Stick, Storable};

/// An account lists this many input changes at most.
const LISTED: usize = 40;

/// Plays a game until update panics, [`validate`](Game::validate) or an invariant fails, or its budget ends. It
/// plays on from the moments that are newest to it. One seed gives one result, on any number of threads.
///
/// ```
/// use tickwright::{Action, Explorer, Game, Pad, Sim, Step, actions};
///
/// actions! { enum Button { Left, Right } }
/// struct Walk;
/// impl Game for Walk {
///     type World = i32;
///     type Input = Pad;
///     type Effect = ();
///     fn update(&self, x: &mut i32, step: &mut Step<Self>) {
///         *x += i32::from(step.held(0, Button::Right)) - i32::from(step.held(0, Button::Left));
///     }
/// }
///
/// let explorer = Explorer::pad(Sim::new(Walk, 0), Button::ALL).invariant("x is on the screen", |x| *x < 320);
/// let finding = explorer.run()?.expect("nothing stops the walker");
/// assert_eq!(finding.step(), 320);
/// assert!(finding.to_string().ends_with("step 1: Right"));
/// # Ok::<(), tickwright::Error>(())
/// ```
#[must_use = "an explorer plays when `run` or `check` is called"]
pub struct Explorer<G: Game> {
    sim: Sim<G>,
    inputs: subject::Inputs<G>,
    invariants: Vec<subject::Invariant<G>>,
    seed: u64,
    budget: u64,
    shrink_budget: Option<u64>,
    threads: usize,
    /// Only threads need the game to be `Sync`, so this carries the function that has the bounds.
    play: Play<G>,
}

type Play<G> = fn(&Subject<'_, G>, &[Trip<G>], &Sight<'_, G>, &[Worker]) -> Vec<Outcome<G>>;

impl<G: Storable> Explorer<G> {
    /// Starts where `sim` stands. `input` chooses one for a player, given the world. That may then be held for many
    /// steps, and shrinking may move it to any other step.
    pub fn new(
        sim: Sim<G>,
        input: impl Fn(&mut Rng, usize, &G::World) -> G::Input + Send + Sync + 'static,
    ) -> Self {
        let inputs = subject::Inputs {
            choose: Box::new(input),
            #[expect(clippy::redundant_closure, reason = "`brief` itself would need a `'static` input type")]
            describe: Box::new(|input| brief(input)),
            simplify: Box::new(|_, _| G::Input::default()),
        };
        let play = excursion::in_turn;
        Self {
            sim,
            inputs,
            invariants: Vec::new(),
            seed: 0,
            budget: 1_000_000,
            shrink_budget: None,
            threads: 1,
            play,
        }
    }

    /// Adds something that must be true after every step.
    pub fn invariant(
        mut self,
        name: impl Into<String>,
        holds: impl Fn(&G::World) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.invariants.push((name.into(), Box::new(holds)));
        self
    }

    /// Sets the seed of its choices, 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets how many steps it may search, a million by default.
    pub fn budget(self, steps: u64) -> Self {
        Self { budget: steps, ..self }
    }

    /// Sets how many steps it may spend on shrinking. By default that is four times the budget, and at least four million.
    pub fn shrink_budget(self, steps: u64) -> Self {
        Self { shrink_budget: Some(steps), ..self }
    }

    /// Searches on this many threads, up to 32.
    pub fn threads(self, threads: usize) -> Self
    where
        G: Sync + Game<World: Send + Sync, Input: Send + Sync>,
    {
        Self { threads, play: excursion::side_by_side, ..self }
    }

    /// Returns the first fault that it meets. It fails if the game cannot be recorded, or is not deterministic.
    ///
    /// Every 10 seconds it tells on standard error how far it is, or else the step in which update is stuck.
    pub fn run(self) -> Result<Option<Finding>> {
        let name = format!("the explorer, with seed {}", self.seed);
        watch(&name, self.budget, self.threads.min(search::TRIPS), |workers| self.run_on(None, workers))
    }

    /// Cuts the inputs of a bug report, or of any replay, down to a few that show the same fault. It starts from the
    /// file's world after its last cut, and not from its own.
    ///
    /// The fault is a panic, a world that `validate` refuses, or a broken [invariant](Self::invariant). It is an error
    /// if the file shows none.
    pub fn shrink(mut self, replay: &GameFile) -> Result<Finding> {
        replay.expect_replay_of(self.sim.game())?;
        let mut cursor = Cursor::new(replay.clone());
        let mut first = Ok(0);
        self.sim.jump(|stepper| first = cursor.go_to_last_cut(stepper));
        let tape = &cursor.file.tape;
        let mut holds: Vec<Hold<G>> = Vec::new();
        for position in first?..tape.len() {
            let mut hold = Hold { inputs: Vec::new(), steps: 1, length: tape.length_at(position) };
            tape.read_inputs(position, &mut hold.inputs)?;
            match holds.last_mut().filter(|last| last.inputs == hold.inputs && last.length == hold.length) {
                Some(last) => last.steps += 1,
                None => holds.push(hold),
            }
        }
        let finding =
            watch("the shrinker", self.allowance(), 1, |workers| self.run_on(Some(holds), workers))?;
        finding.ok_or_else(|| Error::invalid("the replay shows no panic, and breaks no invariant"))
    }

    fn allowance(&self) -> u64 {
        self.shrink_budget.unwrap_or(self.budget.max(1_000_000).saturating_mul(4))
    }

    /// It searches, unless it is `given` the inputs.
    fn run_on(mut self, given: Option<Vec<Hold<G>>>, workers: &[Worker]) -> Result<Option<Finding>> {
        // First, since a game may go on from the world that its replay holds.
        let replay = MemoryFile::new();
        self.sim.record(replay.clone())?;
        let subject = Subject {
            game: self.sim.game(),
            start: self.sim.snapshot(),
            length: self.sim.timestep().longest,
            inputs: &self.inputs,
            invariants: &self.invariants,
            worker: &workers[0],
        };
        let mut rng = Rng::new(self.seed);
        let play = |trips: &[_], sight: &Sight<'_, G>| (self.play)(&subject, trips, sight, workers);
        let found = match given {
            Some(mut holds) => shrink::play(&subject, &mut holds).map(|fault| {
                let origin = format!("The replay had {} changes of input.", subject.changes(&holds).count());
                (holds, fault, origin)
            }),
            None => search::search(&subject, self.budget, &mut rng, play)?.map(|(holds, fault, searched)| {
                (holds, fault, format!("Found after {searched} steps of search."))
            }),
        };
        let Some((holds, fault, origin)) = found else { return Ok(None) };
        let (holds, fault) = shrink::shrink(&subject, holds, fault, self.allowance(), &mut rng)?;
        let step = self.sim.steps() + holds.iter().map(|hold| u64::from(hold.steps)).sum::<u64>();
        let account = account(&subject, &holds, &fault, step, &origin);

        let played = catch_unwind(AssertUnwindSafe(|| {
            for hold in holds.iter().flat_map(|hold| std::iter::repeat_n(hold, hold.steps as usize)) {
                self.sim.stepper.set_inputs(&hold.inputs);
                self.sim.run(hold.length);
            }
        }));
        // A recording that a panic ends has done its job.
        self.sim.stop_recording().or_else(|error| played.err().map(drop).ok_or(error))?;
        Ok(Some(Finding { account, step, replay: replay.bytes() }))
    }

    /// For a test: [runs](Self::run), and on a fault writes its replay to `path` and fails with its account.
    #[cfg(not(target_family = "wasm"))]
    pub fn check(self, path: impl AsRef<std::path::Path>) -> Result<()> {
        let Some(finding) = self.run()? else { return Ok(()) };
        let place = match crate::file::write_atomically(&path, finding.replay()) {
            Ok(()) => format!("The replay is {}", std::path::absolute(path)?.display()),
            Err(error) => format!("There is no replay: {error}"),
        };
        Err(Error::invalid(format!("{finding}\n{place}")).at_step(finding.step))
    }
}

impl<G: Storable<Input = Pad>> Explorer<G> {
    /// Starts where `sim` stands, and presses these buttons, a few at a time. It moves the left stick too.
    pub fn pad<A: Action + Send + Sync>(sim: Sim<G>, actions: &[A]) -> Self {
        let [all, named, kept] = [(); 3].map(|()| actions.to_vec());
        let mut explorer = Self::new(sim, move |rng, _, _| {
            let stick = if rng.chance(0.5) { [0; 2] } else { [(); 2].map(|()| rng.range(-2..3)) };
            let pad = Pad::default().with_stick(Stick::Left, stick.map(|lean| lean as f32 / 2.0));
            (0..1 + rng.below(3)).filter_map(|_| rng.pick(&all)).fold(pad, |pad, action| pad.with(*action))
        });
        explorer.inputs.describe = Box::new(move |pad| {
            let stick = Some(pad.stick(Stick::Left)).filter(|stick| *stick != [0.0; 2]);
            let names =
                named.iter().filter(|action| pad.held(**action)).map(|action| action.name().to_owned());
            let mut parts: Vec<_> = names.chain(stick.map(|stick| format!("stick {stick:.1?}"))).collect();
            // Only a replay brings these.
            let others = [
                ("right stick", pad.stick(Stick::Right)),
                ("pointer", pad.pointer()),
                ("motion", pad.motion()),
            ];
            for (name, value) in others.into_iter().filter(|(_, value)| *value != [0.0; 2]) {
                parts.push(format!("{name} {value:.1?}"));
            }
            if parts.is_empty() { "nothing".into() } else { parts.join(" + ") }
        });
        explorer.inputs.simplify = Box::new(move |rng, pad| {
            let stick = if rng.chance(0.3) { pad.stick(Stick::Left) } else { [0.0; 2] };
            let pointer = if pad.pointer() != [0.0; 2] && rng.chance(0.5) { pad.pointer() } else { [0.0; 2] };
            let simpler = Pad::default().with_stick(Stick::Left, stick).with_pointer(pointer);
            let held = kept.iter().filter(|action| pad.held(**action) && rng.chance(0.7));
            held.fold(simpler, |pad, action| pad.with(*action))
        });
        explorer
    }
}

fn account<G: Storable>(
    subject: &Subject<'_, G>,
    holds: &[Hold<G>],
    fault: &Fault,
    last: u64,
    origin: &str,
) -> String {
    let changes: Vec<_> = subject.changes(holds).collect();
    let count = changes.len();
    let mut text = format!("At step {last}, {fault}.\n{origin} ");
    text +=
        if count == 0 { "It takes no input." } else { "These inputs, each held until the next, show it:" };
    for (step, player, input) in changes.into_iter().take(LISTED) {
        let who =
            if subject.start.inputs.len() > 1 { format!(", player {}", player + 1) } else { String::new() };
        write!(text, "\n  step {step}{who}: {}", (subject.inputs.describe)(input)).ok();
    }
    if count > LISTED {
        write!(text, "\n  and {} more", count - LISTED).ok();
    }
    text
}

impl<G: Game> fmt::Debug for Explorer<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explorer")
            .field("seed", &self.seed)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}

/// A fault that an [`Explorer`] has found. It prints as an account of what broke, and of the inputs that do it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    account: String,
    step: u64,
    replay: Vec<u8>,
}

impl Finding {
    /// The step that panicked or broke the invariant.
    pub fn step(&self) -> u64 {
        self.step
    }

    /// A replay that ends with that step.
    pub fn replay(&self) -> &[u8] {
        &self.replay
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.account)
    }
}
