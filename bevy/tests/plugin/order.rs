//! The order of a query differs between machines, and so does the order of what is spawned from it.

use serde::{Deserialize, Serialize};

use super::*;

#[derive(Component, Clone, Serialize, Deserialize)]
struct Enemy(u64);

#[derive(Component, Clone, Serialize, Deserialize)]
struct Bullet {
    #[entities]
    from: Entity,
    until: u64,
}

#[derive(Component, Clone, Serialize, Deserialize)]
struct Fuse;

/// The bullets differ only in who has fired them, and their fuses only in their parents.
fn fight(
    mut commands: Commands,
    game_loop: Res<GameLoop>,
    enemies: Query<(Entity, &Enemy)>,
    bullets: Query<(Entity, &Bullet)>,
) {
    let step = game_loop.step();
    if step.is_multiple_of(3) {
        commands.spawn(Enemy(step + 9 + step % 7));
    }
    for (entity, enemy) in &enemies {
        if enemy.0 == step {
            commands.entity(entity).despawn();
        } else if step.is_multiple_of(4) {
            commands.spawn((Bullet { from: entity, until: step + 5 }, children![Fuse]));
        }
    }
    bullets.iter().filter(|(_, it)| it.until == step).for_each(|(it, _)| commands.entity(it).despawn());
}

fn app() -> App {
    let mut app = timeline_app();
    app.save_entities_with::<Enemy>().save_entities_with::<Bullet>().save_entities_with::<Fuse>();
    app.add_systems(FixedUpdate, fight);
    app
}

#[test]
fn each_enemy_fires_a_bullet_with_no_sort() {
    bevy_tickwright::check_determinism(app(), 80, |_: In<Seat>| false).unwrap();

    let mut played = app();
    let file = played.record();
    for _ in 0..6 {
        played.steps(25);
        played.with(|timeline| timeline.rewind(0.15));
    }
    played.steps(10);
    played.assert_verifies(&file, app());
}

#[test]
fn ids_follow_the_order_of_spawning_through_a_load() {
    let app = || {
        let mut app = timeline_app();
        let deal = |mut commands: Commands| commands.spawn_batch([5, 3, 9, 1, 7].map(Enemy));
        app.save_entities_with::<Enemy>().add_systems(FixedUpdate, deal);
        app
    };
    let (mut first, mut second) = (app(), app());
    first.steps(2);
    second.load(&first.save());
    for mut app in [first, second] {
        assert_eq!(app.all::<Enemy>().iter().map(|(_, it)| it.0).collect::<Vec<_>>(), [5, 3, 9, 1, 7]);
        assert!(app.all::<Saved>().iter().map(|(_, saved)| saved.id()).eq(1..=5));
    }
}

#[test]
fn a_game_that_goes_on_from_a_save_without_origins_needs_no_sort_either() {
    let mut played = app();
    let file = played.record();
    played.load(&super::files::forged_empty());
    played.steps(50);
    // A new game spawns the entities in another order than play has left them in.
    let mut loaded = app();
    loaded.frame(Duration::ZERO);
    loaded.load(&played.save());
    [&mut played, &mut loaded].into_iter().for_each(|app| app.steps(20));
    assert_eq!(played.checksum(), loaded.checksum());
    played.assert_verifies(&file, app());
}

/// Stored by the first release with `origins`. It holds the way in which keys follow from values, and is never rewritten.
#[test]
fn a_released_replay_with_origins_verifies() {
    let replay =
        GameFile::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/bullets.replay")).unwrap();
    let mut app = app();
    app.with(|timeline| timeline.watch(replay)?.verify());
    assert_eq!(app.step_number(), 180);
}
