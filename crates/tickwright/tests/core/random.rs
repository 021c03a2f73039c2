use tickwright::{Checksum, Rng, math};

#[test]
fn the_generator_gives_the_published_pcg32_outputs() {
    let mut rng = Rng::new(42);
    assert_eq!([(); 4].map(|()| rng.next_u32()), [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330, 0x83d2_f293]);
}

#[test]
fn a_bound_that_divides_badly_is_still_fair() {
    let mut rng = Rng::new(1);
    let multiples_of_three = (0..30_000).filter(|_| rng.below(3 << 30).is_multiple_of(3)).count();
    assert!((9_700..10_300).contains(&multiples_of_three), "{multiples_of_three}");
}

#[test]
fn ranges_hold_at_their_extremes() {
    let mut rng = Rng::new(1);
    assert_eq!((rng.below(0), rng.range(5..5), rng.range(-3..-2), rng.pick::<u8>(&[])), (0, 5, -3, None));
    assert!(
        (0..1000)
            .all(|_| (2.0..=3.0).contains(&rng.between(2.0, 3.0)) && !rng.chance(0.0) && rng.chance(1.0))
    );
    assert!((0..10).any(|_| rng.range(i32::MIN..i32::MAX) > 0));
}

/// Replays depend on these bits, so a new version of a library must not change them.
#[test]
fn random_numbers_and_maths_keep_their_values() {
    let mut rng = Rng::new(9);
    let samples = (0..2000).map(|_| {
        let (x, y) = (rng.between(-10.0, 10.0), rng.unit());
        let one = [math::sin, math::cos, math::tan, math::exp].map(|function| function(x));
        let unit = [math::asin, math::acos, math::ln].map(|function| function(y));
        (one, unit, [math::atan2, math::hypot, math::pow].map(|function| function(y, x)), rng.range(-9..1000))
    });
    assert_eq!(Checksum::of(&samples.collect::<Vec<_>>()).unwrap().to_string(), "ae7aa42f468361a2");
}

#[test]
fn the_rand_crate_draws_from_the_same_numbers() {
    use rand::seq::SliceRandom;

    let mut rng = Rng::new(42);
    assert_eq!(rand::Rng::next_u64(&mut rng), 0x7b47_f409_a15c_02b7);
    let mut deck = [1, 2, 3, 4, 5, 6, 7, 8];
    let mut same_deck = deck;
    deck.shuffle(&mut rng.clone());
    same_deck.shuffle(&mut rng);
    assert!(deck == same_deck && !deck.is_sorted());
}
