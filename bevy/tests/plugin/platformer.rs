//! The second example.

#[path = "../../examples/platformer/game.rs"]
mod game;
#[path = "../../examples/platformer/timeline.rs"]
mod timeline;

use bevy_tickwright::tickwright_net::{Conditions, LinkEnd, Options, SimulatedLink};
use bevy_tickwright::{Failed, Findings, check_with_keys};
use game::{Coin, Hero, Intent, Score, Screen};

use super::*;

type Platformer = Timeline<Intent>;

fn app() -> App {
    let mut app = bare_app();
    app.add_plugins((TransformPlugin, AssetPlugin::default())).init_asset::<Image>().init_asset::<Pitch>();
    app.add_plugins((game::plugin, timeline::plugin)).finish();
    app.frame(Duration::ZERO);
    app
}

fn with<T>(app: &mut App, work: impl FnOnce(&mut Platformer) -> tickwright::Result<T>) -> T {
    app.world_mut().timeline(work).unwrap()
}

/// Starts a game, and then runs to the right, hopping.
fn bot(world: &mut World) -> Vec<KeyCode> {
    match (world.resource::<State<Screen>>().get(), world.resource::<GameLoop>().step()) {
        (Screen::Playing, step) if step % 45 > 40 => vec![KeyCode::ArrowRight, KeyCode::Space],
        (Screen::Playing, _) => vec![KeyCode::ArrowRight],
        (_, step) if step > 3 => vec![KeyCode::Enter],
        _ => vec![],
    }
}

fn press(app: &mut App, keys: &[KeyCode]) {
    for key in [KeyCode::Enter, KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::Space] {
        app.key(key, keys.contains(&key));
    }
}

/// The step, the checksum and the score, once the view has been checked.
fn outcome(app: &mut App) -> (u64, Checksum, usize) {
    let score = app.world().resource::<Score>().0;
    let counts = [
        app.count::<(With<Hero>, With<Sprite>)>(),
        app.count::<(With<Coin>, With<Sprite>)>() + score,
        app.count::<With<Camera2d>>(),
        app.count::<(With<Camera2d>, With<ChildOf>)>(),
        app.count::<With<Text>>(),
    ];
    assert_eq!((counts, app.messages::<Failed>().len()), ([2, 6, 1, 1, 1], 0));
    assert_eq!(app.world().resource::<Findings>().iter().collect::<Vec<_>>(), [""; 0]);
    (app.step_number(), with(app, |it| Checksum::of(it.runner().latest_frame().current())), score)
}

fn assert_plays_back(file: &MemoryFile, fps: u32, expected: (u64, Checksum, usize)) {
    let mut app = app();
    with(&mut app, |it| it.watch(GameFile::from_bytes(&file.bytes())?).map(drop));
    while !app.world().resource::<GameLoop>().has_quit() {
        app.frame(frame_at(fps));
        assert!(app.messages::<Failed>().is_empty());
    }
    assert_eq!(outcome(&mut app), expected, "{fps} fps");
    with(&mut app, |it| it.playback().unwrap().verify());
}

#[test]
fn it_passes_the_check() {
    check_with_keys::<Intent>(app(), 90, bot).unwrap();
}

#[test]
fn a_run_from_the_menu_with_a_rewind_and_a_continue_verifies_at_30_and_240_fps() {
    let (mut played, file) = (app(), MemoryFile::new());
    with(&mut played, |it| it.runner().keep_history(1 << 24).and(it.runner().record(file.clone())));
    let mut save = None;
    for frame in 0..300 {
        let keys = bot(played.world_mut());
        press(&mut played, &keys);
        let sounds = played.count::<With<AudioPlayer<Pitch>>>();
        match frame {
            100..125 => with(&mut played, |it| it.rewind(0.03)),
            190 => save = Some(with(&mut played, |it| GameFile::from_bytes(&it.runner().sim().save()?))),
            220 => played.tap(KeyCode::Escape),
            222 => with(&mut played, |it| it.runner().load(save.as_ref().unwrap())),
            _ => {}
        }
        played.frame(frame_at(100));
        assert!(
            !(100..125).contains(&frame)
                || played.count::<With<AudioPlayer<Pitch>>>() == sounds && sounds > 1
        );
    }
    with(&mut played, |it| it.runner().stop_recording());
    let end = outcome(&mut played);
    assert!(end.2 >= 2, "{end:?}");
    for fps in [30, 240] {
        assert_plays_back(&file, fps, end);
    }

    let mut next_day = app();
    with(&mut next_day, |it| it.runner().load(&save.unwrap()));
    next_day.steps(1);
    assert!(outcome(&mut next_day).2 >= 2);
}

#[test]
fn a_guest_joins_a_rollback_match_late_from_its_menu() {
    const LAST_STEP: u64 = 260;
    let link = SimulatedLink::new(1, Conditions::perfect().with_delay(0.07).with_loss(0.05));
    let (here, mut there, file) = (link.add_end(), Some(link.add_end()), MemoryFile::new());
    let (address, [mut host, mut guest]) = (here.address(), [app(), app()]);
    host.tap(KeyCode::Enter);
    host.steps(3);
    with(&mut host, |it| {
        let session = it.host(2, Options::rollback().with_drop_in(1)?, here)?;
        session.set_last_step(LAST_STEP);
        session.record(file.clone())
    });
    for tick in 0..400 {
        link.advance(STEP);
        let keys = bot(host.world_mut());
        press(&mut host, &keys);
        host.frame(STEP);
        if let Some(there) = there.take_if(|_| tick == 70) {
            assert!(host.world().resource::<Score>().0 > 0);
            with(&mut guest, |it| {
                it.join(there, address).set_last_step(LAST_STEP);
                Ok(())
            });
        }
        press(&mut guest, if tick % 16 < 11 { &[KeyCode::ArrowLeft] } else { &[KeyCode::Space] });
        if tick % 2 == 0 {
            guest.frame(STEP * 2);
        }
    }
    for app in [&mut host, &mut guest] {
        let (error, rollbacks) =
            with(app, |it| Ok(it.session::<LinkEnd>().map(|it| (it.error().cloned(), it.stats().rollbacks))))
                .unwrap();
        assert!(error.is_none() && rollbacks > 3, "{error:?}, {rollbacks}");
    }
    let end = outcome(&mut host);
    assert_eq!((end.0, end), (LAST_STEP, outcome(&mut guest)));
    assert_plays_back(&file, 30, end);
}
