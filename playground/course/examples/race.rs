const SPEED: f32 = 50.0;
const PER_FRAME: f32 = SPEED / 60.0; // tuned on a 60 fps machine

// Drives for two seconds on each machine.
fn race(name: &str, distance: impl Fn(f32) -> f32) {
    let [slow, medium, fast] = [30, 60, 144].map(|fps| {
        let dt = 1.0 / fps as f32;
        (0..2 * fps).map(|_| distance(dt)).sum::<f32>().round()
    });
    println!("{name}, after 2 s: {slow}, {medium}, {fast} px");
}

fn main() {
    println!("one frame at 60 fps: {PER_FRAME:.2} px");
    race("per frame", |_| PER_FRAME);
    race("times dt", |dt| SPEED * dt);
}
