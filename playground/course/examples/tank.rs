use std::time::Duration;
use tickwright::{Game, Latch, Pad, Runner, Sim, Timer, actions};

const FOLLOW: u64 = 156;

actions! { enum Button { Fire } }

#[derive(Clone)]
struct World {
    player: f32,
    enemies: Vec<(&'static str, f32, f32)>, // name, x, speed
    shots: Vec<[f32; 2]>,
    spawner: Timer,
    item: Option<f32>,
    firewall: Timer,
    wall: &'static str,
}

struct Tank;
type Step<'a> = tickwright::Step<'a, Tank>;
type Note = Option<String>;

impl Game for Tank {
    type World = World;
    type Input = Pad;
    type Effect = String;

    // The six updates, in order. Each says what it did.
    fn update(&self, world: &mut World, step: &mut Step) {
        let notes = [
            ("player", player(world, step)),
            ("enemies", enemies(world, step)),
            ("shots", shots(world, step)),
            ("spawner", spawner(world, step)),
            ("item", item(world)),
            ("wall", wall(world, step)),
        ];
        if step.number() == FOLLOW {
            for (name, note) in notes {
                let note = note.as_deref().unwrap_or("nothing new");
                step.emit(format!("{name}: {note}"));
            }
        }
    }
}

fn player(world: &mut World, step: &Step) -> Note {
    world.player += 50.0 * step.dt();
    if step.pressed(0, Button::Fire) {
        world.shots.push([world.player, 160.0]);
        return Some("fires".into());
    }
    Some(format!("moves {:.2} px", 50.0 * step.dt()))
}

fn enemies(world: &mut World, step: &Step) -> Note {
    for (_, x, speed) in &mut world.enemies {
        *x += *speed * step.dt();
    }
    let (name, _, speed) = world.enemies.first()?;
    Some(format!("{name} moves {:.2} px", speed * step.dt()))
}

fn shots(world: &mut World, step: &mut Step) -> Note {
    for [_, y] in &mut world.shots {
        *y -= 180.0 * step.dt();
    }
    let near = |a: f32, b: f32| (a - b).abs() < 10.0;
    let hit = world.enemies.iter().position(|&(_, at, _)| {
        world.shots.iter().any(|&[x, y]| near(x, at) && near(y, 40.0))
    })?;
    world.shots.clear();
    step.hit_stop(0.035);
    Some(format!("{} destroyed", world.enemies.remove(hit).0))
}

fn spawner(world: &mut World, step: &Step) -> Note {
    (world.spawner.advance(step.duration()) > 0).then(|| {
        world.enemies.push(("trojan", 24.0, 58.0));
        "trojan enters".into()
    })
}

fn item(world: &mut World) -> Note {
    world.item.take_if(|x| (*x - world.player).abs() < 16.5)?;
    world.firewall = Timer::once(15.0);
    Some("Firewall taken".into())
}

fn wall(world: &mut World, step: &Step) -> Note {
    world.firewall.advance(step.duration());
    let before = world.wall;
    let ended = world.firewall.is_finished();
    world.wall = if ended { "brick" } else { "silicon" };
    (world.wall != before).then(|| format!("turns to {}", world.wall))
}

fn main() {
    let world = World {
        player: 10.0,
        enemies: vec![("worm", 32.0, 30.0)],
        shots: Vec::new(),
        spawner: Timer::repeating(2.6),
        item: Some(156.0),
        firewall: Timer::default(),
        wall: "brick",
    };
    let mut runner = Runner::new(Sim::new(Tank, world));
    let mut latch = Latch::new();
    for frame in 1..=240 {
        if frame == 120 {
            latch.set_button(Button::Fire, true, None);
            latch.set_button(Button::Fire, false, None);
        }
        let elapsed = Duration::from_secs_f64(1.0 / 60.0);
        for note in runner.frame(elapsed, &mut latch).effects() {
            println!("{note}");
        }
    }
}
