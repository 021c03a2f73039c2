//! A game that uses all that an ECS has, taken to every moment of its past.

use bevy::ecs::entity::MapEntities;
use bevy::ecs::entity_disabling::Disabled;
use bevy_tickwright::{Failed, Jumped};
use serde::{Deserialize, Serialize};
use tickwright::Rng;

use super::*;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Unit(pub(super) u32);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(storage = "SparseSet")]
struct Chases(#[entities] Entity);

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(immutable)]
struct Owner(#[entities] Entity);

#[derive(Component)]
#[relationship(relationship_target = LikedBy)]
struct Likes(Entity);

#[derive(Component)]
#[relationship_target(relationship = Likes)]
struct LikedBy(Vec<Entity>);

#[derive(Resource, MapEntities, Clone, Serialize, Deserialize)]
#[component(map_entities)]
struct Leader(#[entities] Entity);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Dice(Rng);

#[derive(Resource, Clone, Default, Serialize, Deserialize)]
pub(super) struct Deaths(pub(super) u32);

fn units(world: &mut World) -> Vec<Entity> {
    let mut query = world.query_filtered::<(Entity, &Saved), (With<Unit>, Allow<Disabled>)>();
    let mut all: Vec<_> = query.iter(world).map(|(entity, saved)| (*saved, entity)).collect();
    all.sort();
    all.into_iter().map(|(_, entity)| entity).collect()
}

fn churn(world: &mut World) {
    let (units, step) = (units(world), world.resource::<GameLoop>().step() as u32);
    let inputs = world.resource::<Inputs<bool>>();
    let pressed = (0..inputs.players()).filter(|&player| *inputs.get(player)).count();
    let dice = &mut world.resource_mut::<Dice>().into_inner().0;
    let (deed, one, other) = ((dice.unit() * 12.0) as usize + pressed, dice.pick(&units), dice.pick(&units));
    let Some((&one, &other)) = one.zip(other).filter(|(one, other)| one != other && deed > 2) else {
        world.spawn(Unit(step));
        return;
    };
    let is_older = world.get::<Saved>(other) < world.get::<Saved>(one);
    let mut entity = world.entity_mut(one);
    match deed {
        3 => entity.despawn(),
        4 | 5 if is_older => _ = entity.insert(ChildOf(other)),
        4 => _ = entity.remove::<(ChildOf, Chases, Owner, Likes, Disabled)>(),
        5 => _ = entity.insert(Disabled),
        6 => _ = entity.insert(Chases(other)),
        7 => _ = entity.insert(Owner(other)),
        8 => _ = entity.insert(Likes(other)),
        9 => world.insert_resource(Leader(one)),
        10 => _ = world.remove_resource::<Leader>(),
        _ => entity.get_mut::<Unit>().unwrap().0 += 1000,
    }
}

pub(super) fn churning(app: &mut App) {
    // Observers that change the state run during a restore too.
    app.add_observer(|_: On<Remove, Unit>, mut deaths: ResMut<Deaths>| deaths.0 += 1)
        .add_observer(|add: On<Add, Owner>, mut commands: Commands| {
            _ = commands.spawn((Saved::default(), Chases(add.entity)))
        })
        .add_systems(FixedUpdate, churn)
        .insert_resource(Dice(Rng::new(5)))
        .init_resource::<Deaths>()
        .save_entities_with::<Unit>()
        .save_component::<Chases>()
        .save_component::<Owner>()
        .save_relationship::<Likes>()
        .save_resource::<Leader>()
        .save_resource::<Dice>()
        .save_resource::<Deaths>();
}

pub(super) fn churning_app() -> App {
    let mut app = timeline_app();
    app.add_plugins(churning).frame(Duration::ZERO);
    app
}

/// The ECS in words, read with none of the plugin's own means.
pub(super) fn describe(app: &mut App) -> String {
    let world = app.world();
    let id = |entity: Entity| world.get::<Saved>(entity).map(Saved::id);
    let ids = |entities: &[Entity]| entities.iter().copied().map(id).collect::<Vec<_>>();
    let mut lines: Vec<_> = (world.iter_entities().filter(|it| it.contains::<Saved>()))
        .map(|it| {
            let links = (it.get::<Chases>().map(|to| id(to.0)), it.get::<Owner>().map(|to| id(to.0)));
            let lists =
                (it.get::<Children>().map(|all| ids(all)), it.get::<LikedBy>().map(|all| ids(&all.0)));
            format!("{:?}", (id(it.id()), it.get::<Unit>(), it.contains::<Disabled>(), links, lists))
        })
        .collect();
    lines.sort();
    let leader = world.get_resource::<Leader>().map(|leader| id(leader.0));
    let (deaths, time) = (world.resource::<Deaths>().0, world.resource::<Time<Fixed>>().elapsed());
    format!("{leader:?} {deaths} {time:?} {}\n{}", app.step_number(), lines.join("\n"))
}

#[test]
fn a_seek_or_a_load_gives_the_very_ecs_that_was_played() {
    let mut app = churning_app();
    app.with(|timeline| timeline.runner().keep_history(1 << 24));
    let past: Vec<_> = (0..400).map(|_| ((describe(&mut app), app.save()), app.steps(1)).0).collect();
    let (mut other, mut dice) = (churning_app(), Rng::new(1));
    for _ in 0..60 {
        let step = (dice.unit() * 390.0) as usize;
        app.with(|timeline| timeline.runner().seek(step as u64));
        assert_eq!(describe(&mut app), past[step].0);
        other.with(|timeline| timeline.runner().load(&past[step].1));
        assert_eq!(describe(&mut other), past[step].0);
        other.steps(9);
        assert_eq!(describe(&mut other), past[step + 9].0);
    }
}

#[test]
fn the_churning_game_passes_the_check() {
    let mut app = timeline_app();
    app.add_plugins(churning);
    bevy_tickwright::check_determinism(app, 200, |_: In<Seat>, game: Res<GameLoop>| {
        game.step().is_multiple_of(5)
    })
    .unwrap();
}

#[test]
fn a_rewind_and_a_load_keep_an_entity_that_lived_then_and_spawn_a_missing_one_whole() {
    #[derive(Resource, Default)]
    struct Seen(Vec<f32>);
    let mut app = timeline_app();
    let look = |add: On<Add, Unit>, all: Query<&Transform>, mut seen: ResMut<Seen>| {
        seen.0.push(all.get(add.entity).unwrap().translation.x);
    };
    app.save_entities_with::<Unit>().save_component::<Transform>().init_resource::<Seen>().add_observer(look);
    let unit = app.world_mut().spawn((Unit(1), Transform::from_xyz(7.0, 0.0, 0.0), Name::new("mine"))).id();
    app.with(|timeline| timeline.runner().keep_history(1 << 20));
    app.steps(11);
    app.with(|timeline| timeline.rewind(STEP * 4));
    app.steps(1);
    assert_eq!((app.step_number(), app.messages::<Jumped>().len()), (6, 1));
    assert_eq!(app.all::<Name>(), [(unit, Name::new("mine"))]);

    let save = app.save();
    app.with(|timeline| timeline.runner().load(&save));
    assert_eq!(
        (app.all::<Name>(), &app.world().resource::<Seen>().0),
        (vec![(unit, Name::new("mine"))], &vec![7.0])
    );
    app.world_mut().despawn(unit);
    app.with(|timeline| timeline.runner().load(&save));
    assert_eq!(app.world().resource::<Seen>().0, [7.0, 7.0]);
}

#[test]
fn a_clone_of_an_entity_has_an_id_of_its_own() {
    let mut app = churning_app();
    app.world_mut().spawn(Unit(1)).clone_and_spawn();
    assert_eq!(app.all::<Saved>().iter().map(|(_, saved)| saved.id()).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_change_outside_the_steps_is_recorded_offline_and_undone_in_a_replay() {
    let changes: [fn(&mut World); 6] = [
        |world| _ = world.spawn(Unit(77)),
        |world| units(world).into_iter().take(1).for_each(|unit| _ = world.despawn(unit)),
        |world| units(world).into_iter().for_each(|unit| world.get_mut::<Unit>(unit).unwrap().0 += 1),
        |world| units(world).into_iter().for_each(|unit| _ = world.entity_mut(unit).insert(Disabled)),
        |world| units(world).into_iter().for_each(|unit| _ = world.entity_mut(unit).remove::<ChildOf>()),
        |world| world.resource_mut::<Deaths>().0 += 1,
    ];
    for change in changes {
        let (mut app, file) = (churning_app(), MemoryFile::new());
        app.with(|timeline| timeline.runner().record(file.clone()));
        app.steps(90);
        let before = describe(&mut app);
        change(app.world_mut());
        let changed = describe(&mut app);
        app.frame(Duration::ZERO);
        assert!(changed != before && describe(&mut app) == changed);
        app.steps(30);
        let end = describe(&mut app);

        app.with(|timeline| timeline.runner().stop_recording());
        app.with(|timeline| timeline.watch(GameFile::from_bytes(&file.bytes())?).map(drop));
        for _ in 0..130 {
            change(app.world_mut());
            app.steps(1);
        }
        assert_eq!((describe(&mut app), app.messages::<Failed>().len()), (end, 0));
    }
}

#[test]
fn the_timeline_refuses_a_call_from_a_step_and_the_game_goes_on() {
    let mut app = churning_app();
    app.add_systems(FixedLast, |mut commands: Commands| {
        commands.timeline(|it: &mut Timeline<bool>| it.rewind(1.0))
    });
    app.steps(1);
    assert!(app.messages::<Failed>()[0].0.to_string().contains("cannot be used in a step"));
    assert_eq!(app.step_number(), 1);
}

#[test]
fn a_recording_begun_in_mid_game_verifies_with_a_slot_map_and_leaves_the_entities_and_their_looks() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Hero {
        #[serde(skip)]
        texture: u32,
    }
    #[derive(Resource, Clone, Default, Serialize, Deserialize)]
    struct Quests(slotmap::SlotMap<slotmap::DefaultKey, u64>);
    fn quest(mut quests: ResMut<Quests>, game: Res<GameLoop>) {
        match quests.0.keys().nth(Rng::new(game.step()).below(24) as usize) {
            Some(key) => drop(quests.0.remove(key)),
            None => drop(quests.0.insert(game.step())),
        }
    }
    let mut app = timeline_app();
    app.add_plugins(TickwrightPlugin).init_resource::<Quests>().add_systems(FixedUpdate, quest);
    app.save_component::<Hero>().save_resource::<Quests>();
    let hero = app.world_mut().spawn((Saved::default(), Hero { texture: 7 })).id();
    let camera = app.world_mut().spawn(ChildOf(hero)).id();
    for _ in 0..5 {
        let file = MemoryFile::new();
        app.steps(50);
        app.with(|timeline| timeline.runner().record(file.clone()));
        app.steps(100);
        app.with(|timeline| timeline.runner().stop_recording());
        assert_eq!(app.world().get::<Hero>(hero).unwrap().texture, 7);
        assert!(app.world().get_entity(camera).is_ok());

        let mut other = timeline_app();
        other.add_plugins(TickwrightPlugin).init_resource::<Quests>().add_systems(FixedUpdate, quest);
        other.save_component::<Hero>().save_resource::<Quests>();
        other.with(|timeline| timeline.watch(GameFile::from_bytes(&file.bytes())?)?.verify());
    }
}
