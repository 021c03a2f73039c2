//! Recordings that are joined, as those of a game that is saved and continued are.

use proptest::prelude::*;
use tickwright::file::{GameFile, join_replays};
use tickwright::{Playback, Rng, Sim, Timestep};

use crate::arena::{Rules, record, rules};
use crate::{fixed, ms, seeded};

type Mixer = Rules<u64, u8>;

/// Its world shows every input and length that it was ever given.
fn mixer() -> Mixer {
    rules::<u64, u8>(|mix: &mut u64, step| {
        for player in 0..step.players() {
            *mix = mix.wrapping_mul(31).wrapping_add((*step.input(player)).into());
        }
        *mix ^= step.duration().as_micros() as u64;
    })
}

#[derive(Clone, Debug)]
struct Sitting {
    seed: u64,
    steps: u32,
    /// The inputs are drawn from so many values, from this one on.
    keys: (u8, u8),
    timestep: Timestep,
}

fn sittings() -> impl Strategy<Value = Vec<Sitting>> {
    let sitting = (any::<u64>(), 0..300_u32, (1..40_u8, 0..200_u8), any::<bool>());
    let sitting = sitting.prop_map(|(seed, steps, keys, is_capped)| Sitting {
        seed,
        steps,
        keys,
        timestep: if is_capped { Timestep::CAPPED } else { fixed(60) },
    });
    prop::collection::vec(sitting, 2..5)
}

/// Each sitting's recording, with a rewind now and then, and the world after each step of them all.
fn play(sittings: &[Sitting], players: usize) -> (Vec<Vec<u8>>, Vec<u64>) {
    let mut save = Sim::new(mixer(), 0).with_players(players).unwrap().save().unwrap();
    let (mut recordings, mut worlds) = (Vec::new(), Vec::new());
    for Sitting { seed, steps, keys: (count, first), timestep } in sittings {
        let mut sim =
            Sim::load(mixer(), &GameFile::from_bytes(&save).unwrap()).unwrap().with_timestep(*timestep);
        let (mut dice, mut inputs, start) = (Rng::new(*seed), [*first; 4], sim.steps());
        sim.keep_history(1 << 20).unwrap();
        recordings.push(record(&mut sim, |sim| {
            for _ in 0..*steps {
                if sim.steps() > start + 5 && dice.chance(0.01) {
                    sim.seek(sim.steps() - 5).unwrap();
                }
                inputs[dice.below(4) as usize] = first + dice.below((*count).into()) as u8;
                sim.step_for(ms(5 + u64::from(dice.below(4) + u32::from(*first) % 20)), &inputs);
                worlds.push(*sim.world());
            }
        }));
        save = sim.save().unwrap();
    }
    (recordings, worlds)
}

/// The same replay as format version 2 joined it, with a plain snapshot where the mark is.
fn without_marks(replay: &[u8]) -> Vec<u8> {
    let (mut old, mut rest) = ([&replay[..8], &[2, 0]].concat(), &replay[10..]);
    let mut covered = old.clone();
    while let [kind, after_kind @ ..] = rest {
        let digits = after_kind.iter().position(|byte| byte & 0x80 == 0).unwrap() + 1;
        let length =
            after_kind[..digits].iter().rfold(0, |length, digit| length << 7 | usize::from(digit & 0x7f));
        let chunk = [&[if *kind == b'J' { b'S' } else { *kind }], &after_kind[..digits + length]].concat();
        covered.extend(&chunk);
        old.extend(chunk.into_iter().chain(crc32fast::hash(&covered).to_le_bytes()));
        rest = &after_kind[digits + length + 4..];
    }
    old
}

fn assert_plays(replay: &[u8], worlds: &[u64]) -> Playback<Mixer> {
    let mut playback = Playback::new(mixer(), GameFile::from_bytes(replay).unwrap()).unwrap();
    playback.verify().unwrap();
    assert_eq!(playback.file().end(), worlds.len() as u64);
    for (position, world) in worlds.iter().enumerate().rev() {
        playback.seek(position as u64 + 1);
        assert_eq!(playback.sim().world(), world, "position {}", position + 1);
    }
    playback
}

fn join_all(recordings: &[Vec<u8>]) -> Vec<u8> {
    recordings.iter().cloned().reduce(|first, second| join_replays(&first, &second).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn joined_recordings_play_every_step_as_it_was_played(sittings in sittings(), players in 1..=4_usize) {
        let (recordings, worlds) = play(&sittings, players);
        let joined = join_all(&recordings);
        assert_plays(&joined, &worlds);
        prop_assert_eq!(join_replays(&recordings[0], &join_all(&recordings[1..])).unwrap(), joined);
    }

    #[test]
    fn so_do_those_that_version_2_joined_and_they_can_be_continued(sittings in sittings(), players in 1..=2_usize) {
        let (recordings, worlds) = play(&sittings, players);
        let marked = GameFile::from_bytes(&join_all(&recordings)).unwrap();
        let old = assert_plays(&without_marks(&join_all(&recordings)), &worlds);
        prop_assert_eq!(old.file().time_at(u64::MAX), marked.time_at(u64::MAX));
        prop_assert_eq!(old.file().differences(&marked, 1).unwrap(), []);

        let (last, earlier) = recordings.split_last().unwrap();
        assert_plays(&join_replays(&without_marks(&join_all(earlier)), last).unwrap(), &worlds);
    }
}

#[test]
fn an_old_join_at_which_an_input_is_repeated_is_found_without_the_game() {
    let sitting = |seed| Sitting { seed, steps: 200, keys: (6, 0), timestep: fixed(60) };
    let joined = join_all(&play(&[1, 2, 3].map(sitting), 1).0);
    let [marked, old] =
        [joined.clone(), without_marks(&joined)].map(|bytes| GameFile::from_bytes(&bytes).unwrap());
    assert_eq!(old.differences(&marked, 1).unwrap(), []);
}

#[test]
fn saves_are_not_joined() {
    let save = Sim::new(mixer(), 0).save().unwrap();
    assert_eq!(join_replays(&save, &save).unwrap_err().to_string(), "the file is a save, not a replay");
}
