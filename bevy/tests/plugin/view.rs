//! What is not saved, through loads, rewinds and rollbacks.

use bevy::asset::uuid::Uuid;
use bevy_tickwright::is_first_time;
use bevy_tickwright::tickwright_net::Options;
use serde::{Deserialize, Serialize};

use super::netplay::{link_up, mashing, play};
use super::*;

#[derive(Component, Reflect, Clone, Debug, Default, Serialize, Deserialize)]
#[reflect(no_auto_register)]
struct Hero {
    gold: u32,
    #[serde(skip)]
    skin: Handle<Image>,
}

#[derive(Component)]
struct Follow(Entity);

/// It has neither `Clone` nor `Reflect`.
#[derive(Component)]
struct Blink(u8);

#[derive(EntityEvent)]
struct Poke(Entity);

fn skin() -> Handle<Image> {
    Uuid::from_u128(7).into()
}

fn hero_app() -> App {
    let mut app = timeline_app();
    app.register_type::<Hero>()
        .save_entities_with::<Hero>()
        .add_systems(FixedUpdate, |mut hero: Single<&mut Hero>| hero.gold += 1);
    let looks = (Sprite::from_image(skin()), Blink(3), children![(Camera2d, children![Name::new("lens")])]);
    let mut hero = app.world_mut().spawn((Hero { gold: 0, skin: skin() }, looks));
    let hero =
        hero.observe(|poke: On<Poke>, mut all: Query<&mut Blink>| all.get_mut(poke.0).unwrap().0 += 1).id();
    app.world_mut().spawn(Follow(hero));
    app
}

/// Returns the hero, and its camera.
fn assert_has_its_looks(app: &mut App) -> [Entity; 2] {
    let [(hero, _)] = app.all::<Hero>()[..] else { panic!("there must be one hero") };
    let blinks = app.world().get::<Blink>(hero).unwrap().0;
    app.world_mut().trigger(Poke(hero));
    let world = app.world();
    assert_eq!(
        (&world.get::<Sprite>(hero).unwrap().image, world.get::<Blink>(hero).unwrap().0),
        (&skin(), blinks + 1)
    );
    let [camera] = world.get::<Children>(hero).unwrap()[..] else { panic!("there must be one child") };
    assert_eq!(world.get::<Name>(world.get::<Children>(camera).unwrap()[0]).unwrap().as_str(), "lens");
    assert!(world.get::<Camera2d>(camera).is_some() && app.count::<With<Camera2d>>() == 1);
    [hero, camera]
}

#[test]
fn a_load_and_a_replay_from_another_run_leave_a_living_entity_all_that_is_not_saved() {
    let mut first = hero_app();
    let file = first.record();
    first.steps(20);
    let save = first.save();
    first.with(|timeline| timeline.runner().stop_recording());

    let mut app = hero_app();
    app.steps(3);
    let before = assert_has_its_looks(&mut app);
    app.load(&save);
    assert_eq!(app.all::<Hero>()[0].1.gold, 19);
    app.with(|timeline| timeline.watch(GameFile::from_bytes(&file.bytes())?).map(drop));
    app.steps(10);
    assert_eq!(assert_has_its_looks(&mut app), before);
    assert_eq!(app.all::<Hero>()[0].1.skin, skin());
    assert_eq!(app.world_mut().query::<&Follow>().single(app.world()).unwrap().0, before[0]);
}

#[test]
fn an_entity_that_was_born_otherwise_gets_its_looks_anew() {
    let app = |gold| {
        let name = |add: On<Add, Hero>, all: Query<&Hero>, mut commands: Commands| {
            commands.entity(add.entity).insert(Name::new(all.get(add.entity).unwrap().gold.to_string()));
        };
        let mut app = timeline_app();
        app.save_entities_with::<Hero>()
            .add_observer(name)
            .world_mut()
            .spawn((Hero { gold, ..default() }, children![Camera2d]));
        app
    };
    let mut knight = app(1);
    knight.load(&app(2).save());
    assert_eq!((knight.all::<Name>()[0].1.as_str(), knight.count::<With<Camera2d>>()), ("2", 1));
}

#[test]
fn a_mispredicted_death_gives_back_the_looks_the_children_and_the_observers() {
    let die = |mut commands: Commands, hero: Single<(Entity, &Hero)>, inputs: Res<Inputs<bool>>| {
        if hero.1.gold == 60 && !inputs.get(1) {
            commands.entity(hero.0).despawn();
        }
    };
    let mut apps = [(); 2].map(|()| hero_app());
    apps.iter_mut().for_each(|app| _ = app.add_systems(FixedLast, die));
    let link = link_up(&mut apps, Options::rollback(), 120);
    let mut was_dead = false;
    play(&link, &mut apps, |app, number| {
        let heroes = app.all::<Hero>();
        was_dead |= number == 0 && heroes.is_empty();
        // The guest ducks at the last moment.
        app.key(KeyCode::Space, heroes.iter().any(|(_, hero)| hero.gold >= 56));
    });
    assert!(was_dead);
    apps.iter_mut().for_each(|app| _ = assert_has_its_looks(app));
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Enemy(u64);

#[derive(Component)]
struct Spark;

#[derive(Component)]
struct Choir;

#[derive(Message, Clone, PartialEq)]
struct Scream(u64);

#[derive(Resource, Default)]
struct Heard(usize);

/// In each second step an enemy is born, and up to step 110 another dies.
fn slaughter_app(view: fn(&mut App) -> &mut App) -> App {
    let slaughter = |mut commands: Commands, game_loop: Res<GameLoop>, all: Query<(Entity, &Enemy)>| {
        let step = game_loop.step();
        if step.is_multiple_of(2) {
            commands.spawn(Enemy(step + 10));
        }
        all.iter()
            .filter(|(_, it)| it.0 == step && step <= 110)
            .for_each(|(it, _)| commands.entity(it).despawn());
    };
    let mut app = timeline_app();
    view(app.save_entities_with::<Enemy>().init_resource::<Heard>().add_systems(FixedUpdate, slaughter));
    app
}

/// All the ways in which the test's games make a noise, since the last call.
fn noises(app: &mut App) -> usize {
    let mut all = app.world_mut().query_filtered::<Entity, Or<(With<AudioPlayer>, With<Spark>)>>();
    let entities: Vec<_> = all.iter(app.world()).collect();
    entities
        .iter()
        .for_each(|&entity| _ = app.world_mut().entity_mut(entity).remove::<(AudioPlayer, Spark)>());
    let screams =
        app.world_mut().get_resource_mut::<Messages<Scream>>().map_or(0, |mut all| all.drain().count());
    entities.len() + screams + std::mem::take(&mut app.world_mut().resource_mut::<Heard>().0)
}

fn noises_in(app: &mut App, frames: u32) -> usize {
    let frame = |_| {
        app.steps(1);
        noises(app)
    };
    (0..frames).map(frame).sum()
}

const NOISY_VIEWS: [fn(&mut App) -> &mut App; 5] = [
    |app| {
        let groan = |_: On<Remove, Enemy>, choir: Single<Entity, With<Choir>>, mut commands: Commands| {
            commands.entity(*choir).insert(AudioPlayer::new(default()));
        };
        app.world_mut().spawn(Choir);
        app.add_observer(groan)
    },
    |app| {
        // With an observer of its arrival, that of its removal runs in restores too.
        app.add_observer(|_: On<Add, Enemy>| ()).add_observer(
            |_: On<Remove, Enemy>, mut commands: Commands| _ = commands.spawn(AudioPlayer::new(default())),
        )
    },
    |app| {
        app.show_once::<Spark>()
            .add_observer(|_: On<Despawn, Enemy>, mut commands: Commands| _ = commands.spawn(Spark))
    },
    |app| {
        app.deliver_once::<Scream>().add_observer(
            |it: On<Remove, Enemy>, all: Query<&Enemy>, mut out: MessageWriter<Scream>| {
                out.write(Scream(all.get(it.entity).unwrap().0));
            },
        )
    },
    |app| {
        app.add_observer(
            (|_: On<Remove, Enemy>, mut heard: ResMut<Heard>| heard.0 += 1).run_if(is_first_time),
        )
    },
];

#[test]
fn a_second_of_rewinding_is_silent_and_play_is_not() {
    for view in NOISY_VIEWS {
        let mut app = slaughter_app(view);
        app.record();
        assert_eq!(noises_in(&mut app, 111), 50);
        for _ in 0..64 {
            app.with(|timeline| timeline.rewind(STEP));
            assert_eq!(noises_in(&mut app, 1), 0);
        }
        assert_eq!(noises_in(&mut app, 20), 10);
    }
}

#[test]
fn each_death_is_heard_once_in_a_rollback_match() {
    for (index, view) in NOISY_VIEWS.into_iter().enumerate() {
        let mut apps = [(); 2].map(|()| slaughter_app(view));
        apps.iter_mut().for_each(|app| app.world_mut().resource_mut::<Time<Virtual>>().pause());
        let link = link_up(&mut apps, Options::rollback(), 110);
        let mut heard = [0; 2];
        play(&link, &mut apps, mashing(|app, number| heard[number] += noises(app)));
        // One entity plays one sound at a time, so two deaths in a frame are heard as one there.
        assert!(
            heard.iter().all(|&count| count == 50 || index == 0 && (45..50).contains(&count)),
            "{index}: {heard:?}"
        );
    }
}

#[test]
fn a_restore_runs_no_observer_of_removals_unless_that_tidies_up() {
    #[derive(Component)]
    struct Bar(Entity);
    let mut counting =
        slaughter_app(|app| app.add_observer(|_: On<Remove, Enemy>, mut it: ResMut<Heard>| it.0 += 1));
    let mut tidying = slaughter_app(|app| {
        let tidy = |gone: On<Remove, Enemy>, bars: Query<(Entity, &Bar)>, mut commands: Commands| {
            bars.iter()
                .filter(|(_, bar)| bar.0 == gone.entity)
                .for_each(|(bar, _)| commands.entity(bar).despawn());
        };
        app.add_observer(|new: On<Add, Enemy>, mut commands: Commands| _ = commands.spawn(Bar(new.entity)))
            .add_observer(tidy)
    });
    for app in [&mut counting, &mut tidying] {
        app.steps(5);
        let save = app.save();
        app.steps(40);
        noises(app);
        app.load(&save);
    }
    assert_eq!(
        (noises(&mut counting), tidying.count::<With<Bar>>(), tidying.count::<With<Enemy>>()),
        (0, 2, 2)
    );
}

#[test]
fn a_revived_entity_has_each_child_once_whoever_gives_it() {
    let mut app = slaughter_app(|app| {
        let react = |new: Query<Entity, Added<Enemy>>, mut commands: Commands| {
            new.iter().for_each(|enemy| _ = commands.entity(enemy).with_child(Blink(0)));
        };
        app.add_observer(|new: On<Add, Enemy>, mut commands: Commands| {
            _ = commands.entity(new.entity).insert(children![Spark])
        })
        .add_systems(Update, react)
    });
    app.record();
    app.steps(80);
    for _ in 0..20 {
        app.with(|timeline| timeline.rewind(STEP * 3));
        app.steps(1);
        assert_eq!(
            [app.count::<With<Enemy>>(), app.count::<With<Spark>>(), app.count::<With<Blink>>()],
            [5; 3]
        );
    }
}

#[test]
fn a_correction_glides() {
    let walk = |mut place: Single<&mut Transform>, inputs: Res<Inputs<bool>>| {
        place.translation.x += f32::from(*inputs.get(1));
    };
    let biggest_leap = |glide: Option<f64>| {
        let mut apps = [(); 2].map(|()| timeline_app());
        for app in &mut apps {
            app.save_component::<Transform>().add_systems(FixedUpdate, walk);
            app.world_mut().spawn((Saved::default(), Blended::default()));
        }
        let link = link_up(&mut apps, Options::rollback(), 200);
        apps[0].with(|timeline| {
            let session = timeline.session::<bevy_tickwright::tickwright_net::LinkEnd>().unwrap();
            glide.into_iter().for_each(|span| session.set_glide(span));
            Ok(())
        });
        let mut shown = Vec::new();
        play(&link, &mut apps, |app, number| {
            app.key(KeyCode::Space, app.step_number() / 40 % 2 == 1);
            shown.extend((number == 0).then(|| app.all::<Transform>()[0].1.translation.x));
        });
        shown.windows(2).map(|pair| (pair[1] - pair[0]).abs()).fold(0.0, f32::max)
    };
    let (jumping, gliding) = (biggest_leap(Some(0.0)), biggest_leap(None));
    assert!(jumping >= 3.0 && gliding < 0.7 * jumping, "{jumping} and {gliding}");
}

#[test]
fn a_revived_vehicle_has_its_hum_and_its_saved_part_under_an_unsaved_pivot() {
    let mut app = timeline_app();
    app.save_entities_with::<Enemy>().register_type::<AudioPlayer>();
    let parts =
        children![(AudioPlayer::new(default()), PlaybackSettings::LOOP), (Blink(0), children![Enemy(2)])];
    let vehicle = app.world_mut().spawn((Enemy(1), parts)).id();
    let save = app.save();
    app.world_mut().despawn(vehicle);
    app.load(&save);
    let (part, hums) = (app.all::<Enemy>()[1].0, app.count::<(With<AudioPlayer>, With<ChildOf>)>());
    let pivot = app.world().get::<ChildOf>(part).unwrap().parent();
    assert!(app.world().get::<Blink>(pivot).is_some() && hums == 1);
}

#[test]
fn the_looks_of_an_entity_that_a_restore_enables_are_enabled_too() {
    let mut app = hero_app();
    let (save, [hero, _]) = (app.save(), assert_has_its_looks(&mut app));
    app.world_mut().entity_mut(hero).insert_recursive::<Children>(bevy::ecs::entity_disabling::Disabled);
    app.load(&save);
    assert_has_its_looks(&mut app);
}
