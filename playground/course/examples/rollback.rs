// tickwright-net's `Session` does all this, over a real network.
use tickwright::{Game, Sim, Step};

// The other player's key in each step: U is up, D is down.
const KEYS: &str =
    "....UUUUUUUUDDDDDDDDDDDDDDDD........UUUUUUUUUUUU......";
const TRIP: usize = 6;
const DELAY: usize = 2;

struct Paddle;

impl Game for Paddle {
    type World = i32;
    type Input = char;
    type Effect = ();

    fn update(&self, y: &mut i32, step: &mut Step<Self>) {
        match step.input(0) {
            'U' => *y = (*y - 6).max(-72),
            'D' => *y = (*y + 6).min(72),
            _ => {}
        }
    }
}

fn main() {
    let keys: Vec<char> = KEYS.chars().collect();
    let late = TRIP.saturating_sub(DELAY);
    let mut ours = Sim::new(Paddle, 0);
    // For each step, the game before it and the key that it had.
    let mut past = Vec::new();
    let (mut rollbacks, mut reruns, mut jump) = (0, 0, 0);

    for now in 0..keys.len() + late {
        let before = *ours.world();
        let heard = &keys[..(now + 1).saturating_sub(late)];
        if let Some(step) = heard.len().checked_sub(1)
            && let Some((snapshot, guess)) = past.get(step)
            && *guess != heard[step]
        {
            ours.restore(snapshot);
            rollbacks += 1;
            reruns += past.drain(step..).count();
        }
        // Run to the present. The guess is "the same again".
        for step in past.len()..keys.len().min(now + 1) {
            let key = *heard.get(step).or(heard.last()).unwrap_or(&'.');
            past.push((ours.snapshot().clone(), key));
            ours.step(&[key]);
        }
        jump = jump.max(before.abs_diff(*ours.world()));
    }

    let mut theirs = Sim::new(Paddle, 0);
    for key in keys {
        theirs.step(&[key]);
    }
    let ms = |steps| format!("{:.0} ms", steps as f64 * 1000.0 / 60.0);
    let (delay, trip) = (ms(DELAY), ms(TRIP));
    println!("your keys act after {delay}; lockstep needs {trip}");
    println!("{rollbacks} rollbacks, {reruns} steps run again");
    println!("the longest move in one frame: {jump} px");
    let (ours, theirs) = (ours.world(), theirs.world());
    println!("it ends at {ours} for you and {theirs} for them");
}
