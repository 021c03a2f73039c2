use std::time::Duration;

use tickwright::{Clock, Controls, Event, Timestep};
use tickwright_window::prelude::*;

use crate::rules::{Hopper, World};

fn rate() -> tickwright::Result<()> {
    let sim = Sim::new(Hopper, World::new(1)).with_timestep(Timestep::fixed("120".parse()?));
    Ok(())
}

fn timer(world: &mut World, step: &mut Step<Hopper>) {
    if world.round.advance(step.duration()) > 0 {
        world.round = Timer::once(60.0);
    }
}

fn bend(step: &mut Step<Hopper>) {
    step.hit_stop(0.05); // Freezes play for 50 ms.
    step.slow_motion(0.25, 1.0); // Plays at a quarter of the speed for a second.
}

fn blend(frame: Frame<Hopper>, canvas: &mut Canvas) {
    canvas.circle(frame.blend(|world| world.frog.position), 6.0, Color::WHITE);
    for wasp in frame.pairs(|world| &world.wasps, |wasp| wasp.id) {
        canvas.circle(wasp.blend(|wasp| wasp.position), 4.0, Color::WHITE);
    }
}

fn bare(clock: &mut Clock, elapsed: Duration, update: fn(f32), draw: fn(f32)) {
    clock.advance(elapsed);
    while let Some(step) = clock.next_step() {
        update(step.dt());
    }
    draw(clock.alpha());
}

fn engine(runner: &mut Runner<Hopper>, mut controls: Controls, keys: Vec<(Key, bool)>, elapsed: Duration) {
    let play_sound = |effect| ();
    let draw_frog = |position: [f32; 2]| ();

    for (key, is_down) in keys {
        controls.handle(Event::Key(key, is_down));
    }
    let frame = runner.frame(elapsed, &mut controls);
    for effect in frame.effects() {
        play_sound(effect);
    }
    draw_frog(frame.blend(|world| world.frog.position));
    controls.end_frame();
}
