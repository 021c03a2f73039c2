//! tickwright inside macroquad's loop: macroquad has the window, the keys and the drawing.

use coins::{COIN_SIZE, Coins, FIELD, PLAYER_SIZE, World};
use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::miniquad::{EventHandler, KeyMods};
use macroquad::prelude::*;
use tickwright::{Controls, Event, Frame, Key, Runner, Sim, Span};

fn window() -> Conf {
    let [window_width, window_height] = FIELD.map(|side| side as i32);
    Conf { window_title: "Coins".into(), window_width, window_height, ..Conf::default() }
}

#[macroquad::main(window)]
async fn main() {
    let mut runner = Runner::new(Sim::new(Coins, World::new(7)));
    runner.clock_mut().set_smoothing(true);
    let mut keyboard = Keyboard(Controls::new(coins::bindings()));
    let subscriber = register_input_subscriber();

    loop {
        repeat_all_miniquad_input(&mut keyboard, subscriber);
        draw(runner.frame(get_frame_time().to_duration(), &mut keyboard.0));
        keyboard.0.end_frame();
        next_frame().await;
    }
}

fn draw(frame: Frame<Coins>) {
    let square = |[x, y]: [f32; 2], size: f32, color| {
        draw_rectangle(x - size / 2.0, y - size / 2.0, size, size, color);
    };
    clear_background(Color::from_hex(0x1b2838));
    for coin in frame.pairs(|world| &world.coins, |coin| coin.id) {
        square(coin.blend(|coin| coin.position), COIN_SIZE, GOLD);
    }
    square(frame.blend(|world| world.player.position), PLAYER_SIZE, SKYBLUE);
    draw_text(format!("Coins: {}", frame.current().score), 12.0, 28.0, 32.0, WHITE);
}

/// Takes macroquad's events in order. Asking `is_key_down` would miss a tap that is shorter than a frame.
struct Keyboard(Controls);

impl Keyboard {
    fn set(&mut self, code: KeyCode, down: bool) {
        let key = match code {
            KeyCode::Up => Key::Up,
            KeyCode::Down => Key::Down,
            KeyCode::Left => Key::Left,
            KeyCode::Right => Key::Right,
            KeyCode::Space => Key::Space,
            _ => return,
        };
        self.0.handle(Event::Key(key, down));
    }
}

impl EventHandler for Keyboard {
    fn key_down_event(&mut self, code: KeyCode, _: KeyMods, _repeat: bool) {
        self.set(code, true);
    }

    fn key_up_event(&mut self, code: KeyCode, _: KeyMods) {
        self.set(code, false);
    }

    fn window_minimized_event(&mut self) {
        self.0.handle(Event::FocusLost);
    }

    fn update(&mut self) {}

    fn draw(&mut self) {}
}
