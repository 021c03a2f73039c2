//! Random worlds of every shape that serde has.

use std::collections::{BTreeMap, BTreeSet};
use std::marker::PhantomData;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use tickwright::{Rng, Stored};

use crate::worlds::{Shield, save_and_load};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Shape {
    Unit,
    Units((), Shield, PhantomData<u8>),
    Small(bool, i8, u16, char),
    Large(i64, u64),
    Wide(i128, u128),
    Floats { narrow: f32, wide: f64 },
    Text(String),
    Bytes(ByteBuf),
    Options(Option<Option<Shield>>),
    Maybe(Option<Box<Shape>>),
    Newtype(Wrapper),
    List(Vec<Shape>),
    Set(BTreeSet<i32>),
    Map(BTreeMap<(u8, Option<()>), Shape>),
    Flat(Box<Flat>),
    Internal(Box<Internal>),
    Adjacent(Box<Adjacent>),
    Untagged(Box<Untagged>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Wrapper(Box<Shape>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extra: Option<Shape>,
    #[serde(flatten)]
    fields: Fields,
    #[serde(flatten)]
    others: BTreeMap<String, u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Fields {
    shape: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind")]
enum Internal {
    Unit,
    Newtype(Fields),
    Struct { shape: Shape },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "data")]
enum Adjacent {
    Unit,
    Newtype(Option<Shape>),
    Tuple(u8, Shape),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Unit,
    Few(u8),
    Many(u32),
    Float(f32),
    Double(f64),
    Struct { shape: Shape },
}

/// Makes shapes, and knows whether it has made one that cannot come back.
struct Maker {
    dice: Rng,
    is_lossy: bool,
}

impl Maker {
    /// Of any length, so that every width of CBOR integer is met.
    fn bits(&mut self) -> u128 {
        let all = (0..8).fold(0, |bits, _| bits << 16 | u128::from(self.dice.below(1 << 16)));
        all >> self.dice.below(128)
    }

    fn signed(&mut self) -> i128 {
        if self.dice.chance(0.5) { self.bits() as i128 } else { !self.bits() as i128 }
    }

    /// `is_buffered` is whether serde will read it through its own buffer.
    fn shape(&mut self, depth: u32, is_buffered: bool) -> Shape {
        let inner = |maker: &mut Self, buffers| maker.shape(depth - 1, is_buffered || buffers);
        let (choice, count) = (self.dice.below(6), self.dice.below(4));
        match self.dice.below(if depth == 0 { 10 } else { 26 }) {
            0 => Shape::Unit,
            1 => Shape::Units((), Shield, PhantomData),
            2 => Shape::Small(
                count > 1,
                self.signed() as i8,
                self.bits() as u16,
                ['a', 'é', '\0', '🦀'][count as usize],
            ),
            3 => Shape::Large(self.signed() as i64, self.bits() as u64),
            4 => {
                self.is_lossy |= is_buffered;
                Shape::Wide(self.signed(), self.bits())
            }
            5 => Shape::Floats {
                narrow: self.dice.unit() * 1e9,
                wide: [0.1, -0.0, f64::INFINITY, 5e-324][count as usize],
            },
            6 => Shape::Text("é".repeat([0, 11, 200, 5000][count as usize])),
            7 => Shape::Bytes(vec![7; [0, 16, 200, 5000][count as usize]].into()),
            8 => Shape::Options([None, Some(None), Some(Some(Shield))][count as usize % 3].clone()),
            9 => Shape::Set((0..count).map(|_| self.signed() as i32).collect()),
            10 | 11 => Shape::Maybe((count > 0).then(|| inner(self, false).into())),
            12 | 13 => Shape::Newtype(Wrapper(inner(self, false).into())),
            14 | 15 => Shape::List((0..count).map(|_| inner(self, false)).collect()),
            16 | 17 => Shape::Map(
                (0..count as u8)
                    .map(|key| ((key / 2, (key % 2 == 0).then_some(())), inner(self, false)))
                    .collect(),
            ),
            18 | 19 => Shape::Flat(Box::new(Flat {
                extra: (choice > 3).then(|| inner(self, false)),
                fields: Fields { shape: inner(self, true) },
                others: (0..count).map(|key| (key.to_string(), 1)).collect(),
            })),
            20 | 21 => Shape::Internal(Box::new(match choice {
                0 => Internal::Unit,
                1 | 2 => Internal::Newtype(Fields { shape: inner(self, true) }),
                _ => Internal::Struct { shape: inner(self, true) },
            })),
            22 | 23 => Shape::Adjacent(Box::new(match choice {
                0 => Adjacent::Unit,
                1 | 2 => Adjacent::Newtype((count > 0).then(|| inner(self, false))),
                _ => Adjacent::Tuple(1, inner(self, false)),
            })),
            _ => {
                self.is_lossy |= choice == 2 && count < 2 || choice == 4;
                Shape::Untagged(Box::new(match choice {
                    0 => Untagged::Unit,
                    1 => Untagged::Few(200),
                    2 => Untagged::Many(count * 200),
                    3 => Untagged::Float(0.5),
                    4 => Untagged::Double(0.1),
                    _ => Untagged::Struct { shape: inner(self, true) },
                }))
            }
        }
    }
}

fn shapes() -> impl Iterator<Item = (Shape, bool)> {
    (0..3000).map(|seed| {
        let mut maker = Maker { dice: Rng::new(seed), is_lossy: false };
        (maker.shape(6, false), maker.is_lossy)
    })
}

#[test]
fn any_world_loads_equal_and_only_one_that_could_not_is_refused() {
    let mut refused = 0;
    for (shape, is_lossy) in shapes() {
        match save_and_load(&shape) {
            Ok(loaded) => assert_eq!(loaded, shape),
            Err(error) => {
                let why = error.to_string();
                let names_it = why.contains("Wide[0]: serde cannot") || why.contains("Untagged: ");
                assert!(is_lossy && names_it, "{why}\n{shape:?}");
                refused += 1;
            }
        }
    }
    assert!((100..1000).contains(&refused), "{refused}");
}

#[test]
fn a_world_of_any_shape_is_refused_only_past_the_limit_of_nesting() {
    type Wrap = fn(Shape) -> Shape;
    // Each with the number of lists and maps that it adds.
    let wrappers: [(Wrap, usize); 4] = [
        (|shape| Shape::Maybe(Some(shape.into())), 1),
        (|shape| Shape::List(vec![shape]), 2),
        (|shape| Shape::Internal(Internal::Struct { shape }.into()), 2),
        (|shape| Shape::Adjacent(Adjacent::Tuple(0, shape).into()), 3),
    ];
    for seed in 0..40 {
        let (mut dice, mut shape, mut depth) = (Rng::new(seed), Shape::Unit, 0);
        while depth < 126 {
            let (wrap, levels) = dice.pick(&wrappers).unwrap();
            (shape, depth) = (wrap(shape), depth + levels);
        }
        let shape = (depth..128 + seed as usize % 2).fold(shape, |shape, _| wrappers[0].0(shape));
        assert_eq!(save_and_load(&shape).ok(), (seed % 2 == 0).then_some(shape));
    }
}

/// Format version 1 is what `ciborium` writes.
#[test]
fn whatever_format_version_1_read_back_is_read_the_same() {
    let mut compared = 0;
    for (shape, _) in shapes() {
        let mut bytes = Vec::new();
        ciborium::into_writer(&shape, &mut bytes).unwrap();
        if let Ok(then) = ciborium::from_reader::<Shape, _>(&bytes[..]) {
            assert_eq!(Stored::from_bytes(&bytes).unwrap().read::<Shape>().unwrap(), then);
            compared += 1;
        }
    }
    assert!(compared > 2000, "{compared}");
}
