use super::*;

/// An entity that goes 4 to the right in each step, drawn a quarter of the way through the second.
fn movers() -> [(App, Entity); 2] {
    let walk = |mut all: Query<&mut Transform, With<Blended>>| {
        all.iter_mut().for_each(|mut it| it.translation.x += 4.0)
    };
    both_apps(|app| _ = app.add_systems(FixedUpdate, walk).save_component::<Transform>()).map(|mut app| {
        let entity = app.world_mut().spawn((Blended::default(), Saved::default())).id();
        app.frame(STEP * 9 / 4);
        (app, entity)
    })
}

fn place(app: &App, entity: Entity) -> Vec2 {
    app.world().get::<Transform>(entity).unwrap().translation.truncate()
}

#[test]
fn the_picture_moves_evenly_and_the_steps_never_see_it() {
    for (mut app, entity) in movers() {
        for quarter in 5..40 {
            assert_eq!(place(&app, entity).x, quarter as f32);
            app.frame(STEP / 4);
        }
    }
}

#[test]
fn what_is_new_teleported_or_has_a_new_parent_is_not_drawn_on_the_way() {
    type Change = fn(&mut World, Entity) -> Entity;
    let changes: [Change; 3] = [
        |world, _| world.spawn(Blended::default()).id(),
        |world, entity| {
            world.get_mut::<Blended>(entity).map(|mut it| it.teleport()).map(|()| entity).unwrap()
        },
        |world, entity| world.spawn_empty().add_child(entity).get::<Children>().unwrap()[0],
    ];
    for change in changes {
        for (mut app, entity) in movers() {
            app.add_systems(FixedLast, move |world: &mut World| {
                let entity = change(world, entity);
                world.entity_mut(entity).insert((Transform::from_xyz(100.0, 0.0, 0.0), Name::new("moved")));
            });
            app.steps(1);
            let mut moved = app.world_mut().query_filtered::<Entity, With<Name>>();
            assert_eq!(place(&app, moved.single(app.world()).unwrap()).x, 100.0);
        }
    }
}

#[test]
fn what_update_sets_is_kept_and_the_rest_goes_on_blending() {
    for (mut app, entity) in movers() {
        app.world_mut().get_mut::<Transform>(entity).unwrap().translation.y = 50.0;
        app.frame(STEP / 4);
        assert_eq!(place(&app, entity), Vec2::new(6.0, 50.0));
        app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = -20.0;
        app.frame(STEP / 4);
        assert_eq!(place(&app, entity), Vec2::new(-20.0, 50.0));
        app.frame(STEP / 2);
        assert_eq!(place(&app, entity), Vec2::new(-19.0, 50.0));
    }
}

#[test]
fn removing_it_leaves_the_true_transform() {
    for (mut app, entity) in movers() {
        app.world_mut().entity_mut(entity).remove::<Blended>();
        assert_eq!(place(&app, entity).x, 8.0);
    }
}

#[test]
fn a_seek_is_not_blended_and_a_save_leaves_the_picture_alone() {
    let [_, (mut app, entity)] = movers();
    app.with(|timeline| timeline.runner().keep_history(1 << 20));
    app.steps(10);
    app.save();
    assert_eq!(place(&app, entity).x, 45.0);
    app.with(|timeline| timeline.runner().seek(5));
    assert_eq!(place(&app, entity).x, 20.0);
}
