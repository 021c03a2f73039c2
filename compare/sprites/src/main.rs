//! `sprites tickwright|macroquad FRAMES` draws 10,000 moving sprites in a window, and prints the median CPU
//! time of a frame in microseconds. That is the whole process's time from one frame's start to the next's.
//! Vsync is off, so neither side waits.

use std::time::Duration;

use cpu_time::ProcessTime;
use macroquad::prelude as mq;
use tickwright_canvas::{Atlas, Canvas, Color, Image};
use tickwright_window::{App, Host, Window};

const SPRITES: u32 = 10_000;
const WINDOW: [u32; 2] = [640, 360];
/// The atlas is four tiles by four.
const TILE: u32 = 8;
const ATLAS: u32 = 4 * TILE;
const WARM_UP_FRAMES: usize = 10;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [side, frames] if side == "tickwright" => in_tickwright(Frames::new(frames.parse()?))?,
        [side, frames] if side == "macroquad" => in_macroquad(Frames::new(frames.parse()?)),
        _ => return Err("usage: sprites tickwright|macroquad FRAMES".into()),
    }
    Ok(())
}

fn in_tickwright(frames: Frames) -> Result<(), Box<dyn std::error::Error>> {
    struct Scene(Frames, Atlas);

    impl App for Scene {
        fn update(&mut self, host: &mut Host) {
            if !self.0.begin() {
                host.quit();
            }
        }

        fn draw(&self, canvas: &mut Canvas) {
            canvas.clear(Color::BLACK);
            for ([left, top], position) in self.0.sprites() {
                canvas.sprite(self.1.sprite([left, top, TILE, TILE]).at(position));
            }
        }
    }

    let atlas = Atlas::new(Image::from_rgba([ATLAS; 2], atlas_pixels())?)?;
    Ok(Window::new("Sprites", WINDOW.map(|side| side as f32)).vsync(false).run(Scene(frames, atlas))?)
}

fn in_macroquad(mut frames: Frames) {
    let [window_width, window_height] = WINDOW.map(|side| side as i32);
    let mut window = mq::Conf { window_width, window_height, ..Default::default() };
    window.platform.swap_interval = Some(0);
    // All the sprites fit in one batch.
    let [draw_call_vertex_capacity, draw_call_index_capacity] =
        [4, 6].map(|each| each * (SPRITES as usize + 1));
    let window = macroquad::conf::Conf {
        miniquad_conf: window,
        draw_call_vertex_capacity,
        draw_call_index_capacity,
        ..Default::default()
    };
    macroquad::Window::from_config(window, async move {
        let atlas = mq::Texture2D::from_rgba8(ATLAS as u16, ATLAS as u16, &atlas_pixels());
        while frames.begin() {
            mq::clear_background(mq::BLACK);
            for ([left, top], [x, y]) in frames.sprites() {
                let source = Some(mq::Rect::new(left as f32, top as f32, TILE as f32, TILE as f32));
                let params = mq::DrawTextureParams { source, ..Default::default() };
                mq::draw_texture_ex(&atlas, x, y, mq::WHITE, params);
            }
            mq::next_frame().await;
        }
    });
}

fn atlas_pixels() -> Vec<u8> {
    (0..ATLAS * ATLAS)
        .flat_map(|pixel| [(pixel % ATLAS * 8) as u8, (pixel / ATLAS * 8) as u8, 160, 255])
        .collect()
}

/// The scene and its timing, the same for both sides.
struct Frames {
    wanted: usize,
    /// The process's CPU time at the start of each frame.
    starts: Vec<Duration>,
    /// Each sprite's corner in the atlas, and its first position.
    sprites: Vec<([u32; 2], [f32; 2])>,
}

impl Frames {
    fn new(wanted: usize) -> Self {
        let sprite = |n: u32| {
            let position = [n * 7919 % WINDOW[0], n * 104_729 / 61 % (WINDOW[1] - TILE)];
            ([n % 4 * TILE, n / 4 % 4 * TILE], position.map(|axis| axis as f32))
        };
        Self { wanted: wanted.max(1), starts: Vec::new(), sprites: (0..SPRITES).map(sprite).collect() }
    }

    /// Begins a frame. After the last, it prints the result and returns false.
    fn begin(&mut self) -> bool {
        self.starts.push(ProcessTime::now().as_duration());
        if self.starts.len() <= WARM_UP_FRAMES + self.wanted {
            return true;
        }
        let mut times: Vec<_> = self.starts[WARM_UP_FRAMES..].windows(2).map(|at| at[1] - at[0]).collect();
        times.sort();
        println!("{}", times[times.len() / 2].as_secs_f64() * 1e6);
        false
    }

    fn sprites(&self) -> impl Iterator<Item = ([u32; 2], [f32; 2])> {
        let drift = (self.starts.len() % 32) as f32 / 4.0;
        self.sprites.iter().map(move |&(tile, [x, y])| (tile, [x, y + drift]))
    }
}
