//! Breakout in a window: `cargo run --example breakout -- [watch FILE | host ADDRESS | join ADDRESS CODE]`.
//!
//! The arrows and Space are for one paddle, and A, D and W for the other. P pauses, N runs one step, R rewinds, F5 saves
//! and F9 loads. Offline play is recorded in `breakout.replay`.

mod game;
mod timeline;

use std::fs::File;
use std::net::SocketAddr;

use bevy::input::common_conditions::{input_just_pressed, input_pressed};
use bevy::prelude::*;
use bevy_tickwright::prelude::*;
use bevy_tickwright::tickwright::file::GameFile;
use bevy_tickwright::tickwright::{self, Error, ErrorKind};
use bevy_tickwright::tickwright_net::{Options, Udp};
use bevy_tickwright::{Failed, is_live};

use game::Intent;

const SAVE: &str = "breakout.save";

fn main() -> AppExit {
    let window = Window { resolution: game::FIELD.as_uvec2().into(), ..default() };
    let offline_keys = (
        rewind.run_if(input_pressed(KeyCode::KeyR)),
        save.run_if(input_just_pressed(KeyCode::F5)),
        load.run_if(input_just_pressed(KeyCode::F9)),
    );
    App::new()
        .add_plugins((
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }),
            game::plugin,
        ))
        // Exact steps and no lost presses.
        .add_plugins(TickwrightPlugin)
        // Smooth drawing.
        .register_required_components::<game::Ball, Blended>()
        .register_required_components::<game::Paddle, Blended>()
        // Saves, replays, rewind and netplay.
        .add_plugins(timeline::plugin)
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(PostStartup, |mut commands: Commands| commands.timeline(begin))
        .add_systems(Update, (pause, offline_keys.run_if(is_live), show_title))
        .run()
}

fn begin(timeline: &mut Timeline<Intent>) -> tickwright::Result<()> {
    let usage = || {
        Error::new(ErrorKind::Invalid, "give nothing, `watch FILE`, `host ADDRESS` or `join ADDRESS CODE`")
    };
    let address = |text: &str| text.parse::<SocketAddr>().map_err(|_| usage());
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    timeline.runner().keep_history(16 << 20)?;
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => timeline.runner().record(File::create("breakout.replay")?)?,
        ["watch", path] => _ = timeline.watch(GameFile::open(path)?)?,
        ["host", here] => host(timeline, address(here)?)?,
        ["join", host, code] => join(timeline, address(host)?, code)?,
        _ => return Err(usage()),
    }
    Ok(())
}

fn host(timeline: &mut Timeline<Intent>, address: SocketAddr) -> tickwright::Result<()> {
    let socket = Udp::bind(address)?;
    info!("to join, add: join {address} {}", socket.code().unwrap_or_default());
    timeline.host(2, Options::rollback(), socket)?;
    Ok(())
}

fn join(timeline: &mut Timeline<Intent>, address: SocketAddr, code: &str) -> tickwright::Result<()> {
    timeline.join(Udp::toward(address)?.with_code(code)?, address);
    Ok(())
}

fn pause(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<Time<Virtual>>, mut game_loop: ResMut<GameLoop>) {
    if keys.just_pressed(KeyCode::KeyP) {
        time.toggle();
    } else if keys.just_pressed(KeyCode::KeyN) {
        game_loop.single_step();
    }
}

fn rewind(mut commands: Commands, time: Res<Time<Real>>) {
    let span = time.delta() * 2;
    commands.timeline(move |timeline: &mut Timeline<Intent>| timeline.rewind(span));
}

fn save(mut commands: Commands) {
    commands.timeline(|timeline: &mut Timeline<Intent>| timeline.runner().sim().save_to(SAVE));
}

fn load(mut commands: Commands) {
    commands.timeline(|timeline: &mut Timeline<Intent>| timeline.runner().load(&GameFile::open(SAVE)?));
}

fn show_title(
    mut window: Single<&mut Window>,
    (game_loop, score): (Res<GameLoop>, Res<game::Score>),
    (mut failures, mut trouble): (MessageReader<Failed>, Local<String>),
) {
    for Failed(error) in failures.read() {
        *trouble = format!(": {error}");
    }
    let title = format!("Breakout, {:?}, score {}{}", game_loop.mode(), score.0, *trouble);
    window.reborrow().map_unchanged(|window| &mut window.title).set_if_neq(title);
}
