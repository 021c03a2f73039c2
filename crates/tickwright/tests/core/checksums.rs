use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tickwright::{Checksum, Difference};
use xxhash_rust::xxh64::xxh64;

use crate::arena::{self, Enemy, Position};

fn sum(value: impl Serialize) -> u64 {
    Checksum::of(&value).unwrap().to_u64()
}

fn difference<T: Serialize>(left: T, right: T) -> Option<String> {
    assert_eq!(sum(&left) == sum(&right), Difference::first(&left, &right).unwrap().is_none());
    Difference::first(&left, &right).unwrap().map(|difference| difference.to_string())
}

#[derive(Serialize)]
enum Order {
    Wait,
    Go(i8),
    Aim(u8, u8),
    Build { kind: char },
}

#[test]
fn the_checksum_is_xxh64_of_the_documented_bytes() {
    let wide = |number: u64| number.to_le_bytes().to_vec();
    let orders = (Order::Wait, Order::Go(-2), Order::Aim(3, 4), Order::Build { kind: 'A' });
    let value = (true, 1.5_f32, "hi", vec![Some(7_u16), None], orders, BTreeMap::from([(5_u8, ())]), 6_u128);
    let bytes = [
        vec![1],
        wide(1.5_f64.to_bits()),
        [wide(2), b"hi".to_vec()].concat(),
        [vec![1, 1], wide(7), vec![1, 0, 0]].concat(),
        [vec![0, 0, 0, 0, 1, 0, 0, 0], wide(-2_i64 as u64)].concat(),
        [vec![2, 0, 0, 0], wide(3), wide(4), vec![3, 0, 0, 0], wide(65)].concat(),
        [wide(1), wide(xxh64(&wide(5), 0))].concat(),
        [wide(6), wide(0)].concat(),
    ];
    assert_eq!(sum(value), xxh64(&bytes.concat(), 0));
    assert_eq!(sum([[9_u8; 32]; 32]), xxh64(&wide(9).repeat(1024), 0));
}

#[test]
fn what_machines_disagree_on_does_not_count() {
    assert_eq!(difference([f32::NAN, 0.0], [f32::from_bits(0xffc0_0001), -0.0]), None);
    let map = || (0..50).map(|key| (key, key * 2)).collect::<HashMap<_, _>>();
    assert_eq!(difference(map(), map()), None);
}

#[test]
fn values_that_only_look_alike_differ() {
    assert_eq!(difference((vec![1], vec![]), (vec![], vec![1])).unwrap(), "[0][0]: 1 != (absent)");
    assert_eq!(difference(("ab", "c"), ("a", "bc")).unwrap(), "[0]: \"ab\" != \"a\"");
    assert_eq!(
        difference(BTreeMap::from([(1, 2), (3, 4)]), BTreeMap::from([(1, 4), (3, 2)])).unwrap(),
        "[1]: 2 != 4"
    );
}

#[test]
fn a_difference_names_its_field() {
    let [ours, theirs] = [41.5, 41.500_004].map(|x| {
        let enemy = |id| Enemy { id, position: Position { x: if id == 3 { x } else { 0.0 }, y: 0.0 } };
        arena::World { enemies: (0..5).map(enemy).collect(), ..arena::world() }
    });
    assert_eq!(difference(ours, theirs).unwrap(), "enemies[3].position.x: 41.5 != 41.500004");
    assert_eq!(difference(Order::Go(1), Order::Aim(1, 2)).unwrap(), "{\"Go\": 1} != {\"Aim\": [1, 2]}");
    assert_eq!(
        difference(Order::Build { kind: 'a' }, Order::Build { kind: 'b' }).unwrap(),
        "Build.kind: \"a\" != \"b\""
    );
    assert_eq!(difference(Some(0.1), None).unwrap(), "0.1 != None");
}

#[test]
fn a_difference_is_one_short_line_of_plain_text() {
    let [ours, theirs] = [None, Some(vec!["\n"; 1000])].map(|list| BTreeMap::from([("\u{1b}[2J", list)]));
    let line = difference(ours, theirs).unwrap();
    assert!(line.starts_with(r#"["\u{1b}[2J"]: None != ["\n", "\n", "#) && line.len() < 120, "{line}");
}
