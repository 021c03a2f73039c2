// One key for each frame: ^ jumps, and anything else does nothing.
const KEYS: &str =
    ".....^.......^................^.........................";
const GRAVITY: f32 = 1500.0;
const DT: f32 = 1.0 / 30.0;

#[derive(Default)]
struct World {
    x: f32,
    height: f32,
    rise: f32,
    jumps: u32,
}

// `&mut World` may change the world. A draw function would
// take `&World`, which the compiler lets it only read.
fn update(world: &mut World, key: char) {
    if key == '^' && world.height == 0.0 {
        world.rise = 440.0;
        world.jumps += 1;
    }
    world.x += 190.0 * DT;
    world.height += world.rise * DT;
    world.rise -= GRAVITY * DT;
    if world.height <= 0.0 {
        (world.height, world.rise) = (0.0, 0.0);
    }
    if world.height > 160.0 {
        (world.height, world.rise) = (160.0, 0.0);
    }
}

fn main() {
    let mut world = World::default();
    for key in KEYS.chars() {
        update(&mut world, key);
    }
    println!("{} frames, {} jumps", KEYS.len(), world.jumps);
}
