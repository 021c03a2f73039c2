//! Each mistake that a game can make, and what the check says of it.

use bevy::ecs::entity::MapEntities;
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
    assert_says(|app| app.add_systems(Startup, give_mana), &["loses Mana"]);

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
        |app| app.add_systems(FixedUpdate, for_the_first),
        &["step ", "components.Hero[1].gold", "sort it"],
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
