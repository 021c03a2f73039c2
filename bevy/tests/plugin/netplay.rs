use bevy_tickwright::tickwright_net::{Conditions, LinkEnd, Options, Party, Session, SimulatedLink, Status};
use bevy_tickwright::{Failed, Mode, is_online};
use tickwright::Rng;

use super::restoring::{churning_app, describe};
use super::*;

#[derive(Message, Clone, Debug, PartialEq)]
struct Tenth(u64);

fn peers(options: Options) -> (SimulatedLink, [App; 2]) {
    let link = SimulatedLink::new(3, Conditions::perfect().with_delay(0.06).with_loss(0.05));
    let (here, there) = (link.add_end(), link.add_end());
    let [mut host, mut guest] = [(); 2].map(|()| churning_app());
    host.steps(40);
    guest.steps(7);
    guest.with(|timeline| Ok(_ = timeline.join(there, here.address())));
    host.with(|timeline| timeline.host(2, options, here).map(drop));
    (link, [host, guest])
}

/// The first app hosts a match that ends with a step, and the second joins it.
pub(super) fn link_up(apps: &mut [App; 2], options: Options, last_step: u64) -> SimulatedLink {
    let link = SimulatedLink::new(3, Conditions::perfect().with_delay(0.1));
    let (here, there) = (link.add_end(), link.add_end());
    apps[1].with(|timeline| {
        timeline.join(there, here.address()).set_last_step(last_step);
        Ok(())
    });
    apps[0].with(|timeline| timeline.host(2, options, here).map(|session| session.set_last_step(last_step)));
    link
}

/// Adds random keys to what follows each frame.
pub(super) fn mashing(mut after_frame: impl FnMut(&mut App, usize)) -> impl FnMut(&mut App, usize) {
    let mut dice = Rng::new(2);
    move |app, number| {
        after_frame(app, number);
        if dice.chance(0.2) {
            app.key(KeyCode::Space, dice.chance(0.5));
        }
    }
}

/// Plays to the end, and calls `after_frame` with each app and its number.
pub(super) fn play(link: &SimulatedLink, apps: &mut [App; 2], mut after_frame: impl FnMut(&mut App, usize)) {
    for _ in 0..5000 {
        link.advance(STEP);
        for (number, app) in apps.iter_mut().enumerate() {
            app.frame(STEP);
            after_frame(app, number);
        }
        if apps.iter().all(|app| app.world().resource::<GameLoop>().mode() == Mode::Online(Status::Ended)) {
            return;
        }
    }
    panic!("the match does not end");
}

#[test]
fn a_match_of_spawns_and_hierarchies_ends_alike_and_shows_each_effect_once() {
    for options in [Options::rollback(), Options::lockstep()] {
        let (link, mut apps) = peers(options);
        let offline = describe(&mut apps[1]);
        for app in &mut apps {
            app.add_message::<Tenth>().add_systems(FixedLast, |mut game_loop: ResMut<GameLoop>| {
                match game_loop.step() {
                    301 => game_loop.quit(),
                    step if step % 20 == 0 => game_loop.emit(Tenth(step)),
                    step if step % 10 == 0 => game_loop.emit_irreversible(Tenth(step)),
                    _ => {}
                }
            });
        }
        let mut heard = [vec![], vec![]];
        play(
            &link,
            &mut apps,
            mashing(|app, number| {
                heard[number].extend(app.messages().into_iter().map(|Tenth(step)| step));
                assert!(app.messages::<Failed>().is_empty());
            }),
        );
        heard.iter_mut().for_each(|steps| steps.sort());
        assert!(heard.iter().all(|steps| steps.iter().copied().eq((50..=300).step_by(10))), "{heard:?}");
        let [host, guest] = &mut apps;
        assert_eq!((host.step_number(), describe(host)), (301, describe(guest)));
        let stats = guest.with(|timeline| Ok(timeline.session::<LinkEnd>().unwrap().stats()));
        assert_eq!(stats.rollbacks > 10, options == Options::rollback());

        guest.with(|timeline| {
            timeline.resume();
            Ok(())
        });
        assert_eq!(describe(guest), offline);
    }
}

#[test]
fn a_desync_is_reported_once_with_its_field() {
    let (link, mut apps) = peers(Options::rollback());
    apps[1].add_systems(FixedLast, |game_loop: Res<GameLoop>, mut units: Query<&mut restoring::Unit>| {
        units.iter_mut().filter(|_| game_loop.step() == 100).for_each(|mut unit| unit.0 += 1);
    });
    let mut errors = Vec::new();
    play(
        &link,
        &mut apps,
        mashing(|app, _| errors.extend(app.messages().into_iter().map(|Failed(error)| error.to_string()))),
    );
    assert_eq!(errors.len(), 2, "{errors:?}");
    assert!(
        errors.iter().all(|error| error.contains("step 100") && error.contains("components.Unit[")),
        "{errors:?}"
    );
}

#[test]
fn steps_see_what_each_party_has_brought_and_the_games_own_guess() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(bool, Vec<u8>, bool)>);
    let note = |inputs: Res<Inputs<bool>>, mut seen: ResMut<Seen>| {
        seen.0.push((inputs.is_present(2), inputs.data(1).to_vec(), *inputs.get(1)));
    };
    let link = SimulatedLink::new(3, Conditions::perfect().with_delay(0.1));
    let (here, there) = (link.add_end(), link.add_end());
    let mut apps = [(); 2].map(|()| {
        let mut app = bare_app();
        app.add_plugins(TimelinePlugin::new("test", |_: In<Seat>| true).with_prediction(|_| false));
        app.init_resource::<Seen>().add_systems(FixedUpdate, note.run_if(is_online));
        app
    });
    apps[1].with(|timeline| {
        let session = Session::join([timeline.rules()], Rate::hz(64)?, there, here.address());
        timeline.play_online(session.with_party(Party::default().with_data(*b"guest")?)?).set_last_step(60);
        Ok(())
    });
    apps[0].with(|timeline| timeline.host(2, Options::rollback(), here).map(|it| it.set_last_step(60)));
    play(&link, &mut apps, |_, _| ());
    let seen = &apps[0].world().resource::<Seen>().0;
    assert!(seen.iter().all(|(is_third, data, _)| !is_third && data == b"guest"));
    let guesses = seen.iter().filter(|(.., input)| !input).count();
    assert!(guesses > 50 && seen.len() - guesses > 50, "{guesses} of {}", seen.len());
}
