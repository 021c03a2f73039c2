//! Each mistake that a game can make, and what the check says of it.

use bevy::ecs::entity::MapEntities;
use bevy::time::common_conditions::on_timer;
use bevy_tickwright::Findings;
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Hero {
    gold: u32,
}

#[derive(Component, Clone, Default, Serialize, Deserialize)]
struct Mana(u32);

#[derive(Resource, Default)]
struct Combo(u32);

fn earn(mut heroes: Query<&mut Hero>) {
    heroes.iter_mut().for_each(|mut hero| hero.gold += 1);
}

fn double(mut heroes: Query<&mut Hero>) {
    heroes.iter_mut().for_each(|mut hero| hero.gold = hero.gold * 2 % 101);
}

fn check(game: fn(&mut App) -> &mut App) -> Result<(), String> {
    let mut app = timeline_app();
    app.save_entities_with::<Hero>().init_resource::<Combo>();
    app.add_systems(PreStartup, |world: &mut World| {
        _ = world.spawn_batch([Hero::default(), Hero::default()])
    });
    game(&mut app);
    bevy_tickwright::check_determinism(app, 40, |_: In<Seat>| false).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_says(game: fn(&mut App) -> &mut App, words: &[&str]) {
    let report = check(game).unwrap_err();
    assert!(words.iter().all(|word| report.contains(word)), "{report}");
}

fn give_mana(mut commands: Commands, heroes: Query<Entity, With<Hero>>) {
    heroes.iter().for_each(|hero| _ = commands.entity(hero).insert(Mana(1)));
}

#[test]
fn a_sound_game_passes() {
    assert_eq!(check(|app| app.add_systems(FixedUpdate, (earn, double).chain())), Ok(()));
    assert_eq!(check(|app| app.add_systems(FixedUpdate, give_mana).save_component::<Mana>()), Ok(()));
    assert_eq!(
        check(|app| app.add_systems(FixedUpdate, |mut it: ResMut<Combo>| it.0 += 1).leave_unsaved::<Combo>()),
        Ok(())
    );
}

#[test]
fn it_names_what_a_step_changes_and_is_not_saved() {
    assert_says(
        |app| app.add_systems(FixedUpdate, |mut it: ResMut<Combo>| it.0 += 1),
        &["step 1 changes the resource Combo"],
    );
    assert_says(
        |app| app.add_systems(FixedUpdate, give_mana),
        &["step 1 changes Mana of entity", "save_component"],
    );
    assert_says(
        |app| {
            app.save_component::<Mana>()
                .add_systems(FixedUpdate, |mut commands: Commands| _ = commands.spawn(Mana(0)))
        },
        &["step 1 adds Mana of", "not `Saved`"],
    );
    assert_says(
        |app| {
            let despawn =
                |mut commands: Commands, it: Single<Entity, With<Mana>>| commands.entity(*it).despawn();
            app.add_systems(Startup, |world: &mut World| _ = world.spawn(Mana(0)))
                .add_systems(FixedUpdate, despawn)
        },
        &["step 1 removes Mana of"],
    );
}

#[test]
fn it_names_what_a_load_would_lose() {
    /// It can be neither moved bit by bit nor reflected.
    #[derive(Component)]
    struct Trail(#[expect(dead_code)] Vec<Vec2>);
    fn give_trails(mut commands: Commands, heroes: Query<Entity, With<Hero>>) {
        heroes.iter().for_each(|hero| _ = commands.entity(hero).insert(Trail(vec![])));
    }
    assert_says(|app| app.add_systems(Startup, give_trails), &["loses Trail when it dies"]);
    assert_eq!(check(|app| app.add_systems(Startup, give_mana)), Ok(()));

    fn spawn_with_looks(mut commands: Commands) {
        commands.spawn((Hero { gold: 9 }, Sprite::default(), children![Camera2d]));
    }
    assert_says(
        |app| app.add_systems(FixedUpdate, spawn_with_looks.run_if(|it: Res<GameLoop>| it.step() == 3)),
        &["entity 3 loses Sprite when a game that has just started", "loses its child with Camera2d"],
    );

    #[derive(Resource, MapEntities, Clone, Serialize, Deserialize)]
    #[component(map_entities)]
    struct Watched(#[entities] Entity);
    let watch = |app: &mut App| {
        let unsaved = app.world_mut().spawn_empty().id();
        app.insert_resource(Watched(unsaved)).save_resource::<Watched>();
    };
    let mut app = timeline_app();
    watch(&mut app);
    let error = bevy_tickwright::check_determinism(app, 5, |_: In<Seat>| false).unwrap_err();
    assert!(error.to_string().contains("Watched refers to"), "{error}");
}

#[test]
fn it_names_systems_whose_order_matters() {
    assert_says(
        |app| app.add_systems(FixedUpdate, (earn, double)),
        &["in FixedUpdate", "earn", "double", "share Hero"],
    );
}

#[test]
fn it_names_a_change_outside_the_steps() {
    assert_says(|app| app.add_systems(Update, earn), &["outside the steps: components.Hero[1].gold"]);
}

#[test]
fn it_names_the_step_entity_and_field_that_a_hidden_cause_changes() {
    fn from_a_local(mut count: Local<u32>, mut heroes: Query<&mut Hero>) {
        *count += 1;
        heroes.iter_mut().for_each(|mut hero| hero.gold = *count);
    }
    fn for_the_first(mut heroes: Query<&mut Hero>) {
        heroes.iter_mut().take(1).for_each(|mut hero| hero.gold += 1);
    }
    fn by_real_time(time: Res<Time<Real>>, mut heroes: Query<&mut Hero>) {
        heroes.iter_mut().for_each(|mut hero| hero.gold = time.elapsed().subsec_millis());
    }
    assert_says(
        |app| app.add_systems(FixedUpdate, from_a_local),
        &["step 1 ", "components.Hero[1].gold", "`Local`"],
    );
    assert_says(
        |app| app.add_systems(FixedUpdate, (earn, for_the_first, double).chain()),
        &["step ", "components.Hero[1].gold", "The result of for_the_first depends on the order"],
    );
    assert_says(
        |app| app.add_systems(FixedUpdate, by_real_time),
        &["step 1 ", "components.Hero[1].gold", "Time<Real>"],
    );
}

#[test]
fn it_notices_an_entity_field_that_is_not_marked() {
    #[derive(Resource, Clone, Default, Serialize, Deserialize)]
    struct Favourite(Option<Entity>);
    fn favour(mut favourite: ResMut<Favourite>, mut heroes: Query<(Entity, &Saved, &mut Hero)>) {
        let first = heroes.iter().min_by_key(|(_, saved, _)| **saved).map(|(entity, ..)| entity);
        if let Ok((.., mut hero)) = heroes.get_mut(*favourite.0.get_or_insert(first.unwrap())) {
            hero.gold += 1;
        }
    }
    assert_says(
        |app| app.init_resource::<Favourite>().save_resource::<Favourite>().add_systems(FixedUpdate, favour),
        &["resources.Favourite", "#[entities]"],
    );
}

#[test]
fn it_goes_on_to_the_replay_after_listing_faults() {
    fn by_combo(mut combo: ResMut<Combo>, mut heroes: Query<&mut Hero>) {
        combo.0 += 1;
        heroes.iter_mut().for_each(|mut hero| hero.gold = combo.0);
    }
    assert_says(
        |app| app.add_systems(FixedUpdate, by_combo),
        &["the resource Combo", "components.Hero[1].gold"],
    );
}

#[test]
fn a_whole_crate_can_be_left_out() {
    let count = |app: &mut App| _ = app.add_systems(FixedUpdate, |mut it: ResMut<Combo>| it.0 += 1);
    for (name, passes) in [("plugin", true), ("another", false)] {
        let mut app = timeline_app();
        count(app.init_resource::<Combo>().leave_crate_unsaved(name));
        assert_eq!(bevy_tickwright::check_determinism(app, 5, |_: In<Seat>| false).is_ok(), passes);
    }
}

#[test]
fn a_visual_child_from_an_observer_or_an_added_system_is_no_fault() {
    #[derive(Component)]
    struct Glow;
    fn come_and_go(mut commands: Commands, game_loop: Res<GameLoop>, heroes: Query<(Entity, &Hero)>) {
        let step = game_loop.step() as u32;
        commands.spawn(Hero { gold: step });
        heroes.iter().filter(|(_, it)| it.gold + 3 == step).for_each(|(it, _)| commands.entity(it).despawn());
    }
    fn observe(add: On<Add, Hero>, mut commands: Commands) {
        commands.entity(add.entity).with_child((Glow, Sprite::default()));
    }
    fn react(new: Query<Entity, Added<Hero>>, mut commands: Commands) {
        new.iter().for_each(|hero| _ = commands.entity(hero).with_child((Glow, Sprite::default())));
    }
    assert_eq!(check(|app| app.add_systems(FixedUpdate, come_and_go).add_observer(observe)), Ok(()));
    assert_eq!(check(|app| app.add_systems(FixedUpdate, come_and_go).add_systems(Update, react)), Ok(()));
}

/// What ten frames of a debug build find, with no check called.
fn found_by_itself(game: fn(&mut App) -> &mut App) -> Vec<String> {
    let mut app = timeline_app();
    app.save_entities_with::<Hero>().init_resource::<Combo>().world_mut().spawn(Hero::default());
    game(&mut app).steps(10);
    app.world().resource::<Findings>().iter().map(String::from).collect()
}

#[test]
#[cfg(debug_assertions)]
fn a_debug_build_tells_each_mistake_once() {
    #[derive(Message, Clone)]
    struct Gift;
    #[derive(Component)]
    #[relationship(relationship_target = OwedBy)]
    struct Owes {
        #[relationship]
        to: Entity,
        _gold: u32,
    }
    #[derive(Component)]
    #[relationship_target(relationship = Owes)]
    struct OwedBy(Vec<Entity>);
    #[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
    struct Paused(bool);
    fn by_key(keys: Res<ButtonInput<KeyCode>>, mut hero: Single<&mut Hero>) {
        hero.gold += u32::from(keys.pressed(KeyCode::Space));
    }
    fn by_stick(pads: Query<&Gamepad>, mut hero: Single<&mut Hero>) {
        hero.gold += pads.iter().filter(|pad| pad.left_stick().x > 0.0).count() as u32;
    }
    fn by_gift(mut gifts: MessageReader<Gift>, mut hero: Single<&mut Hero>) {
        hero.gold += gifts.read().count() as u32;
    }
    fn give(mut gifts: MessageWriter<Gift>) {
        gifts.write(Gift);
    }
    fn later(mut commands: Commands) {
        commands.delayed().secs(1.0).spawn(Hero::default());
    }
    fn with_looks(mut commands: Commands) {
        commands.spawn((Hero::default(), Sprite::default()));
    }
    fn with_looks_later(mut commands: Commands) {
        commands.spawn(Hero::default()).insert(Sprite::default()).with_child(Sprite::default());
    }
    fn by_clock(time: Res<Time<Virtual>>, mut hero: Single<&mut Hero>) {
        hero.gold = time.elapsed().subsec_millis();
    }
    fn hide(mut commands: Commands, hero: Single<Entity, With<Hero>>) {
        commands.entity(*hero).insert(Visibility::Hidden);
    }
    fn pause(mut next: ResMut<NextState<Paused>>, game_loop: Res<GameLoop>) {
        next.set(Paused(game_loop.step() > 3));
    }
    #[derive(Resource, Clone, Default, Serialize, Deserialize)]
    struct Skin {
        name: String,
        #[serde(skip)]
        _image: Handle<Image>,
    }
    type Game = fn(&mut App) -> &mut App;
    let mistakes: [(Game, &str); 15] = [
        (|app| app.add_systems(FixedUpdate, earn.run_if(on_timer(STEP * 3))), "the run condition `on_timer`"),
        (|app| app.add_systems(FixedUpdate, by_clock), "by_clock reads Time<Virtual>"),
        (|app| app.add_systems(FixedUpdate, with_looks_later), "entity with Sprite, children,"),
        (|app| app.add_systems(FixedUpdate, hide), "changes the Visibility of a saved entity"),
        (|app| app.init_resource::<Skin>().save_resource::<Skin>(), "derive `Reflect` for Skin"),
        (|app| app.add_systems(FixedUpdate, by_key), "by_key reads ButtonInput<KeyCode> in a step"),
        (|app| app.add_systems(FixedUpdate, by_stick), "by_stick reads Gamepad in a step"),
        (
            |app| app.add_message::<Gift>().add_systems(FixedUpdate, by_gift).add_systems(Update, give),
            "by_gift reads Messages<Gift> in the steps, and a frame changes that",
        ),
        (
            |app| app.add_message::<Gift>().add_systems(FixedUpdate, (by_gift, give).chain()),
            "Run by_gift later",
        ),
        (|app| app.add_systems(FixedUpdate, later), "queues `delayed` commands"),
        (|app| app.add_systems(FixedUpdate, with_looks), "spawns a saved entity with Sprite,"),
        (|app| app.save_relationship::<Owes>(), "only the target of the relationship Owes"),
        (|app| app.add_systems(FixedUpdate, (earn, double)), "share Hero"),
        (|app| app.add_systems(FixedUpdate, |mut it: ResMut<Combo>| it.0 += 1), "the resource Combo"),
        (
            |app| {
                let gated = earn.run_if(in_state(Paused(false)));
                app.init_state::<Paused>().add_systems(FixedUpdate, gated).add_systems(Update, pause)
            },
            "Call `save_state`",
        ),
    ];
    for (game, words) in mistakes {
        let found = found_by_itself(game);
        assert!(found.len() == 1 && found[0].contains(words), "{words}: {found:#?}");
    }
    let sound: Game = |app| app.add_message::<Gift>().add_systems(FixedUpdate, (give, by_gift, earn).chain());
    assert_eq!(found_by_itself(sound), [""; 0]);
}

#[test]
fn a_step_may_read_a_global_transform() {
    fn walk(mut places: Query<&mut Transform, With<Hero>>) {
        places.iter_mut().for_each(|mut place| place.translation.x += 1.0);
    }
    fn aim(mut heroes: Query<(&mut Hero, &Children)>, muzzles: Query<&GlobalTransform>) {
        for (mut hero, children) in &mut heroes {
            hero.gold = muzzles.get(children[0]).unwrap().translation().x as u32;
        }
    }
    fn arm(add: On<Add, Hero>, mut commands: Commands) {
        commands.entity(add.entity).insert(Blended::default()).with_child(Transform::from_xyz(2.0, 0.0, 0.0));
    }
    let game: fn(&mut App) -> &mut App = |app| {
        app.add_plugins(TransformPlugin).add_observer(arm).save_component::<Transform>();
        app.add_systems(FixedUpdate, (walk, aim).chain())
    };
    assert_eq!(check(game), Ok(()));
}
