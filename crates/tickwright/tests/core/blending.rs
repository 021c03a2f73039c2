use std::cell::Cell;
use std::f32::consts::PI;

use proptest::prelude::*;
use tickwright::{Blend, Frame, Presenter};

use crate::arena::Rules;
use crate::seeded;

/// Entities as ((id, times teleported), position).
type List = Vec<((u32, u32), f32)>;

fn drawn(previous: List, current: List, alpha: f32) -> Vec<f32> {
    let presenter = Presenter::<Rules<List>>::new(&previous);
    let frame = presenter.frame(&current, alpha);
    frame.pairs(|list| list, |entity| entity.0).map(|entity| entity.blend(|entity| entity.1)).collect()
}

#[test]
fn what_spawns_or_teleports_is_drawn_where_it_is() {
    for alpha in [0.0, 0.3, 1.0] {
        assert_eq!(drawn(vec![((1, 0), 30.0)], vec![((1, 1), -30.0), ((2, 0), 5.0)], alpha), [-30.0, 5.0]);
    }
}

#[test]
fn after_a_removal_no_entity_blends_with_another() {
    let previous = vec![((1, 0), 0.0), ((2, 0), 100.0), ((3, 0), 200.0)];
    assert_eq!(drawn(previous, vec![((2, 0), 104.0), ((3, 0), 208.0)], 0.25), [101.0, 202.0]);
}

#[test]
fn pairing_asks_for_each_key_only_a_few_times_in_any_order() {
    let ids = |order: fn(u32) -> u32| (0..5000).map(order).collect::<Vec<_>>();
    let orders: [fn(u32) -> u32; 5] = [|n| n, |n| 4999 - n, |n| n * 7919 % 5000, |n| n + 5000, |_| 7];
    for (before, after) in orders.iter().flat_map(|before| orders.map(|after| (ids(*before), ids(after)))) {
        let (presenter, asked) = (Presenter::<Rules<Vec<u32>>>::new(&before), Cell::new(0));
        let key = |id: &u32| {
            asked.set(asked.get() + 1);
            *id
        };
        assert_eq!(presenter.frame(&after, 0.5).pairs(|ids| ids, key).count(), 5000);
        assert!(asked.get() <= 5 * 5000, "{} keys", asked.get());
    }
}

#[test]
fn angles_turn_the_short_way() {
    for (from, to, halfway) in
        [(350.0_f32, 10.0_f32, 0.0), (10.0, 350.0, 360.0), (0.0, 90.0, 45.0), (720.0, 20.0, 10.0)]
    {
        let presenter = Presenter::<Rules<f32>>::new(&from);
        let angle = presenter.frame(&to, 0.5).blend_angle(|degrees| degrees.to_radians());
        assert!((angle * 180.0 / PI - halfway).abs() < 1e-3, "{from} to {to}: {angle}");
    }
}

#[test]
fn a_blend_is_exact_at_both_ends_and_at_rest() {
    assert_eq!([0.0, 1.0].map(|alpha| 1e8_f32.blend(0.1, alpha)), [1e8, 0.1]);
    assert_eq!(0.1_f64.blend(0.1, 0.37), 0.1);
}

#[test]
fn a_still_frame_shows_its_world() {
    assert_eq!(Frame::<Rules<f32>>::still(&2.5).blend(|x| *x), 2.5);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn entities_find_their_own_past_in_any_order(
        before in prop::sample::subsequence((0..40_u32).collect::<Vec<_>>(), 0..40).prop_shuffle(),
        after in prop::sample::subsequence((0..40_u32).collect::<Vec<_>>(), 0..40).prop_shuffle(),
    ) {
        let list = |ids: &[u32], moved: f32| ids.iter().map(|&id| ((id, 0), id as f32 * 10.0 + moved)).collect();
        let expected: Vec<_> = after.iter().map(|id| *id as f32 * 10.0 + if before.contains(id) { 1.0 } else { 2.0 }).collect();
        prop_assert_eq!(drawn(list(&before, 0.0), list(&after, 2.0), 0.5), expected);
    }
}

#[test]
fn glams_vectors_blend_and_its_quaternions_turn_the_shorter_way() {
    use glam::{Quat, Vec2, Vec3};

    assert_eq!(Vec2::ZERO.blend(Vec2::new(4.0, 8.0), 0.25), Vec2::new(1.0, 2.0));
    assert_eq!(Vec3::X.blend(Vec3::Z, 1.0), Vec3::Z);
    let halfway = Quat::from_rotation_z(3.0).blend(Quat::from_rotation_z(-3.0), 0.5);
    assert!((halfway * Vec3::X).abs_diff_eq(-Vec3::X, 1e-4));
}
