//! Saves from other versions of a game, and from nowhere good.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tickwright::{Game, Sim, Step};

use super::restoring::{Deaths, Unit, churning_app, describe};
use super::*;

#[derive(Clone, Serialize, Deserialize)]
struct Layout {
    resources: BTreeMap<String, Value>,
    components: BTreeMap<String, BTreeMap<u64, Value>>,
    relationships: BTreeMap<String, BTreeMap<u64, Vec<u64>>>,
    entities: Vec<u64>,
    disabled: Vec<u64>,
    last_id: u64,
    time: Duration,
}

/// Writes any state under the test game's name.
struct Forger;

impl Game for Forger {
    type World = Layout;
    type Input = bool;
    type Effect = ();

    fn update(&self, _: &mut Layout, _: &mut Step<Self>) {}

    fn name(&self) -> &str {
        "test"
    }
}

fn forged(change: fn(&mut Layout)) -> GameFile {
    let mut layout = Layout {
        resources: [("Deaths".into(), json!(4))].into(),
        components: [("Unit".into(), [(1, json!(10)), (2, json!(20)), (3, json!(30))].into())].into(),
        relationships: [("ChildOf".into(), [(1, vec![3, 2])].into())].into(),
        entities: vec![1, 2, 3],
        disabled: vec![],
        last_id: 5,
        time: Duration::from_secs(2),
    };
    change(&mut layout);
    GameFile::from_bytes(&Sim::new(Forger, layout).save().unwrap()).unwrap()
}

#[test]
fn a_save_in_the_documented_layout_loads() {
    let mut app = churning_app();
    app.with(|timeline| timeline.runner().load(&forged(|_| ())));
    let expected = "None 4 2s 0\n\
        (Some(1), Some(Unit(10)), false, (None, None), (Some([Some(3), Some(2)]), None))\n\
        (Some(2), Some(Unit(20)), false, (None, None), (None, None))\n\
        (Some(3), Some(Unit(30)), false, (None, None), (None, None))";
    assert_eq!(describe(&mut app), expected);
}

#[test]
fn a_save_that_the_ecs_could_not_hold_is_refused_and_changes_nothing() {
    fn link(layout: &mut Layout, name: &str, target: u64, source: u64) {
        layout.relationships.entry(name.into()).or_default().insert(target, vec![source]);
    }
    type Change = fn(&mut Layout);
    let faults: [(Change, &str); 12] = [
        (|it| it.entities.push(2), "entity 2 is there twice"),
        (|it| it.entities.push(0), "there is no entity 0"),
        (|it| it.entities.push(6), "there is no entity 6"),
        (|it| _ = it.entities.remove(1), "there is no entity 2"),
        (|it| it.disabled.push(4), "there is no entity 4"),
        (|it| it.last_id = u64::MAX, "too large"),
        (|it| it.time = Duration::MAX, "too large"),
        (|it| link(it, "ChildOf", 2, 1), "ring"),
        (|it| link(it, "ChildOf", 2, 3), "entity 3 is there twice"),
        (|it| link(it, "Likes", 2, 2), "ring"),
        (|it| _ = it.resources.insert("Gold".into(), json!(1)), "nothing under the name \"Gold\""),
        (|it| _ = it.resources.insert("Deaths".into(), json!("many")), "resources.Deaths"),
    ];
    let mut app = churning_app();
    app.steps(50);
    let before = describe(&mut app);
    for (change, cause) in faults {
        let error = app.with(|timeline| Ok(timeline.runner().load(&forged(change)).unwrap_err())).to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(describe(&mut app), before);
    }
}

#[test]
fn a_later_version_with_a_new_name_field_and_type_loads_an_old_save() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Tank {
        fuel: u8,
    }
    #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[require(Unit(9))]
    struct Vehicle {
        fuel: u8,
        #[serde(default)]
        armour: u8,
    }
    let mut old = timeline_app();
    old.save_entities_with::<Tank>().world_mut().spawn(Tank { fuel: 3 });
    let save = old.save();

    let mut new = bare_app();
    new.add_plugins(space_timeline().with_schema_version(2));
    new.save_entities_with::<Vehicle>().save_component_as::<Vehicle>("Tank").save_component::<Unit>();
    new.with(|timeline| timeline.runner().load(&save));
    assert_eq!(new.all::<Vehicle>()[0].1, Vehicle { fuel: 3, armour: 0 });
    let again: Layout = new.save().world().read().unwrap();
    assert_eq!(again.components["Unit"][&1], json!(9));
}

#[test]
fn two_types_of_one_name_are_refused() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    struct Unit;
    let mut app = timeline_app();
    app.save_component::<Unit>().save_component::<super::restoring::Unit>();
    let error = app.world_mut().timeline(|_: &mut Timeline<bool>| Ok(())).unwrap_err();
    assert!(error.to_string().contains("both saved as \"Unit\""), "{error}");
}

#[test]
fn the_order_of_registering_and_of_the_ecs_is_not_in_a_checksum() {
    let [one, other] = [false, true].map(|is_turned| {
        let mut app = timeline_app();
        match is_turned {
            false => app.save_entities_with::<Unit>().save_component::<Transform>(),
            true => app.save_component::<Transform>().save_entities_with::<Unit>(),
        };
        let units = [1, 2].map(|number| app.world_mut().spawn(Unit(number)).id());
        app.world_mut().entity_mut(units[usize::from(is_turned)]).insert(Name::new("unsaved"));
        (app.checksum(), app.save().world().as_bytes().to_vec())
    });
    assert_eq!(one, other);
}

/// Stored by the first release of the plugin. It is never rewritten.
#[test]
fn a_released_replay_verifies() {
    let replay =
        GameFile::open(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/churning.replay")).unwrap();
    let mut app = churning_app();
    app.with(|timeline| timeline.watch(replay)?.verify());
    assert_eq!(app.step_number(), 420);
}

pub(super) fn forged_empty() -> GameFile {
    forged(|layout| {
        (layout.resources, layout.components, layout.relationships, layout.entities) = default();
    })
}

#[test]
fn a_resource_that_a_file_lacks_is_as_it_was_at_the_start() {
    let mut app = churning_app();
    app.steps(60);
    assert_ne!(app.world().resource::<Deaths>().0, 0);
    app.load(&forged_empty());
    assert_eq!(app.world().resource::<Deaths>().0, 0);
}

#[test]
fn a_component_that_a_file_lacks_is_as_it_is_required_and_not_as_the_running_game_has_it() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[require(Unit(9))]
    struct Tank;
    let [mut old, mut new] = [timeline_app(), timeline_app()];
    old.save_entities_with::<Tank>().world_mut().spawn(Tank);
    new.save_entities_with::<Tank>().save_component::<Unit>().world_mut().spawn((
        Tank,
        Unit(1),
        children![Camera2d],
    ));
    new.load(&old.save());
    assert_eq!((new.all::<Unit>()[0].1.0, new.count::<With<Camera2d>>()), (9, 1));
}

#[test]
fn a_game_migrates_its_saves() {
    #[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
    struct Health {
        now: u32,
        most: u32,
    }
    #[derive(Resource, Clone, Default, Serialize, Deserialize)]
    struct Losses(String);
    let version = |number| {
        let mut app = bare_app();
        app.add_plugins(space_timeline().with_schema_version(number)).init_resource::<Losses>();
        app.save_entities_with::<Health>().save_resource::<Losses>();
        app.migrate_component(1, "Unit", |now: u32| Health { now, most: 50 })
            .migrate_resource(1, "Deaths", |count: u32| Losses(format!("{count} dead")))
            .migrate_without(1, "Dice");
        app
    };
    let (mut second, mut third) = (version(2), version(3));
    second.load(&forged(|layout| _ = layout.resources.insert("Dice".into(), json!([1, 2]))));
    third.load(&second.save());
    for mut app in [second, third] {
        assert_eq!(app.all::<Health>()[2].1, Health { now: 30, most: 50 });
        assert_eq!(app.world().resource::<Losses>().0, "4 dead");
    }
}

#[test]
fn entities_that_exist_already_are_saved_and_so_are_later_ones() {
    let mut app = timeline_app();
    app.world_mut().spawn(Unit(1));
    app.save_entities_with::<Unit>().world_mut().spawn(Unit(2));
    let mut other = timeline_app();
    other.save_entities_with::<Unit>().load(&app.save());
    assert_eq!(other.all::<Unit>().into_iter().map(|(_, unit)| unit.0).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn a_relationship_that_is_saved_as_a_component_too_keeps_its_fields_and_its_order() {
    #[derive(Component, Clone, Serialize, Deserialize)]
    #[relationship(relationship_target = OwedBy)]
    struct Owes {
        #[relationship]
        to: Entity,
        gold: u32,
    }
    #[derive(Component)]
    #[relationship_target(relationship = Owes)]
    struct OwedBy(Vec<Entity>);
    let [mut first, mut second] = [(); 2].map(|()| timeline_app());
    for app in [&mut first, &mut second] {
        app.save_entities_with::<Unit>().save_relationship::<Owes>().save_component::<Owes>();
    }
    let [to, early, late] = [1, 2, 3].map(|number| first.world_mut().spawn(Unit(number)).id());
    for (debtor, gold) in [(late, 30), (early, 20)] {
        first.world_mut().entity_mut(debtor).insert(Owes { to, gold });
    }
    second.load(&first.save());
    let (to, world) = (second.all::<Unit>()[0].0, second.world());
    let debts =
        world.get::<OwedBy>(to).unwrap().0.iter().map(|&debtor| world.get::<Owes>(debtor).unwrap().gold);
    assert_eq!(debts.collect::<Vec<_>>(), [30, 20]);
}
