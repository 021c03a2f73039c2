//! Replays that are not trusted: honest ones earn their score, and no forgery earns more than its inputs do.

use std::time::Duration;

use tickwright::file::{GameFile, MemoryFile, join_replays, whole_copy};
use tickwright::{ErrorKind, Refusal, Rng, Runner, Sim, Timestep};

use crate::arena::{self, Arena, Rules, play, record, replay, rules, sim};
use crate::fixed;

fn judge(replay: &[u8]) -> Result<arena::World, Refusal> {
    sim(fixed(60), 2).judge(replay, 1000)
}

fn refusal(action: impl FnOnce(&mut Sim<Arena>)) -> String {
    let mut sim = sim(fixed(60), 2);
    sim.keep_history(1 << 20).unwrap();
    let replay = record(&mut sim, |sim| {
        play(sim, 100);
        action(sim);
        play(sim, 100);
    });
    arena::playback(&replay).verify().unwrap();
    judge(&replay).unwrap_err().to_string()
}

/// It adds its inputs, quits on 100 and panics on 200.
fn sum() -> Sim<Rules<u32, u8>> {
    let game = rules(|sum: &mut u32, step| {
        assert_ne!(*step.input(0), 200, "too much");
        *sum += u32::from(*step.input(0));
        if *step.input(0) == 100 {
            step.quit();
        }
    });
    Sim::new(game, 0)
}

#[test]
fn an_honest_run_earns_its_world_under_either_time_step() {
    for timestep in [fixed(60), Timestep::CAPPED] {
        let mut player = sim(timestep, 2);
        let replay = record(&mut player, |sim| drop(play(sim, 1000)));
        assert_eq!(&sim(timestep, 2).judge(&replay, 1000).unwrap(), player.world());
        assert!(matches!(sim(timestep, 2).judge(&replay, 999), Err(Refusal::TooLong)));
    }
}

#[test]
fn each_way_to_cheat_verifies_but_is_refused_by_name() {
    let cut = "the game was loaded or changed after step 100";
    let rich = arena::World { shots_fired: 999_999, ..arena::world() };
    assert_eq!(
        refusal(|sim| sim.restore(Sim::new(Arena, rich.clone()).with_players(2).unwrap().snapshot())),
        cut
    );
    assert_eq!(refusal(|sim| sim.restore(&sim.snapshot().clone())), cut);
    assert_eq!(refusal(|sim| sim.set_presence(1, None)), cut);
    assert_eq!(refusal(|sim| sim.seek(50).unwrap()), "the game was rewound after step 100");

    let head_start = record(&mut Sim::new(Arena, rich).with_players(2).unwrap(), |sim| drop(play(sim, 9)));
    let told = judge(&head_start).unwrap_err().to_string();
    assert_eq!(told, "the replay has another start: shots_fired: 999999 != 0");
    assert!(matches!(judge(&replay(fixed(60), 3, 9)), Err(Refusal::OtherStart(_))));
    assert!(matches!(judge(&replay(fixed(30), 2, 9)), Err(Refusal::OtherTimestep)));
    assert!(matches!(judge(&replay(Timestep::CAPPED, 2, 9)), Err(Refusal::OtherTimestep)));
}

#[test]
fn a_step_after_the_end_and_a_panic_are_refused() {
    let played = |inputs: &[u8]| {
        let mut player = Sim::new(rules(|sum: &mut u32, step| *sum += u32::from(*step.input(0))), 0);
        let replay = record::<Rules<u32, u8>>(&mut player, |sim| {
            for &input in inputs {
                sim.step(&[input]);
            }
        });
        sum().judge(&replay, 1000)
    };
    assert_eq!(played(&[1, 100]).unwrap(), 101);
    assert!(matches!(played(&[1, 100, 0]), Err(Refusal::AfterEnd { step: 2 })));
    assert!(
        matches!(played(&[1, 200]), Err(Refusal::Panic { step: 2, message }) if message.contains("too much"))
    );
}

#[test]
fn another_recording_beside_it_and_a_join_that_changes_nothing_are_no_cuts() {
    let mut runner = Runner::new(sim(fixed(60), 2));
    let [whole, first, second] = [(); 3].map(|()| MemoryFile::new());
    let play = |runner: &mut Runner<Arena>| {
        for _ in 0..30 {
            let step = runner.sim().steps();
            runner.frame(Duration::from_millis(50), &mut |player, _: &arena::World| {
                arena::script(player, step)
            });
        }
    };
    runner.record(whole.clone()).unwrap();
    for part in [&first, &second] {
        let id = runner.add_recording(part.clone()).unwrap();
        play(&mut runner);
        runner.stop_added_recording(id).unwrap();
    }
    runner.flush_recording().unwrap();
    for replay in [whole_copy(&whole.bytes()), join_replays(&first.bytes(), &second.bytes())] {
        assert_eq!(&judge(&replay.unwrap()).unwrap(), runner.sim().world());
    }
    let twice = join_replays(&first.bytes(), &first.bytes()).unwrap();
    assert!(matches!(judge(&twice), Err(Refusal::Cut { .. })));
    assert!(
        matches!(judge(&whole.bytes()), Err(Refusal::File(error)) if error.kind() == ErrorKind::CutShort)
    );
}

type Chunk = (u8, Vec<u8>);

fn chunks_of(file: &[u8]) -> Vec<Chunk> {
    let mut rest = &file[10..];
    let mut chunks = Vec::new();
    while let [kind, after @ ..] = rest {
        let digits = after.iter().position(|byte| *byte < 128).unwrap() + 1;
        let length =
            after[..digits].iter().rev().fold(0, |length, digit| length << 7 | usize::from(digit & 127));
        chunks.push((*kind, after[digits..digits + length].to_vec()));
        rest = &after[digits + length + 4..];
    }
    chunks
}

/// With every CRC right.
fn file_of(chunks: &[Chunk]) -> Vec<u8> {
    let mut file = b"\x89TKW\r\n\x1a\n\x03\x00".to_vec();
    let mut crc = crc32fast::Hasher::new();
    crc.update(&file);
    for (kind, payload) in chunks {
        let start = file.len();
        file.push(*kind);
        let mut length = payload.len();
        while length >= 128 {
            file.push(length as u8 | 128);
            length >>= 7;
        }
        file.push(length as u8);
        file.extend(payload);
        crc.update(&file[start..]);
        file.extend(crc.clone().finalize().to_le_bytes());
    }
    file
}

#[test]
fn a_forgery_of_any_chunk_is_refused_or_earns_what_its_inputs_do() {
    let honest = chunks_of(&replay(fixed(60), 2, 200));
    let mut cheat = sim(fixed(60), 2);
    cheat.keep_history(1 << 20).unwrap();
    let cheats = record(&mut cheat, |sim| {
        play(sim, 70);
        sim.seek(60).unwrap();
        play(sim, 60);
        sim.share().unwrap();
        play(sim, 10);
        sim.restore(
            Sim::new(Arena, arena::World { shots_fired: 999_999, ..arena::world() })
                .with_players(2)
                .unwrap()
                .snapshot(),
        );
        play(sim, 10);
    });
    let mut parts = chunks_of(&cheats);
    parts.extend([
        (b'J', honest[1].1.clone()),
        (b'P', vec![1, 0x0f, 1, 0x80, 0x0f, 1, 0x80]),
        (b'w', vec![7]),
    ]);
    let mut kinds: Vec<u8> = parts.iter().map(|(kind, _)| *kind).collect();
    kinds.sort_unstable();
    kinds.dedup();
    assert_eq!(kinds, b"BCEHIJLPSw");

    let mut accepted = 0;
    for seed in 0..6000 {
        let mut dice = Rng::new(seed);
        let mut chunks = honest.clone();
        for _ in 0..1 + dice.below(2) {
            let at = dice.below(chunks.len() as u32) as usize;
            let part = dice.pick(&parts).unwrap().clone();
            match dice.below(5) {
                0 => chunks.insert(at, part),
                1 => chunks[at] = part,
                2 => drop(chunks.remove(at)),
                3 => chunks[at].0 = part.0,
                _ => {
                    let index = dice.below(chunks[at].1.len().max(1) as u32) as usize;
                    if let Some(byte) = chunks[at].1.get_mut(index) {
                        *byte ^= 1 << dice.below(8);
                    }
                }
            }
        }
        let forgery = file_of(&chunks);
        let Ok(world) = judge(&forgery) else { continue };
        accepted += 1;
        // The ordinary reader gives the inputs, and a fresh game what they earn.
        let mut recorded = arena::playback(&forgery);
        let mut fair = sim(fixed(60), 2);
        for position in 1..=GameFile::from_bytes(&forgery).unwrap().end() {
            recorded.seek(position);
            fair.step(recorded.sim().snapshot().inputs());
        }
        assert_eq!(&world, fair.world(), "seed {seed}");
    }
    assert!((100..3000).contains(&accepted), "{accepted}");
}

#[test]
fn a_file_that_claims_a_hundred_million_steps_costs_no_more_than_the_budget() {
    let idle =
        record(&mut Sim::new(rules(|_: &mut u8, _| {}), 0), |sim: &mut Sim<Rules<u8>>| _ = sim.step(&[]));
    let mut chunks = chunks_of(&idle);
    let checksum = chunks[2].1.last_chunk::<8>().unwrap().to_vec();
    // 1,024 steps of the input in slot 0.
    let long = (b'I', [&[0x80, 0x08, 0xf0, 0x7f][..], &checksum].concat());
    chunks.splice(3..3, std::iter::repeat_n(long, 97_000));
    let steps = std::rc::Rc::new(std::cell::Cell::new(0));
    let counted = steps.clone();
    let server: Sim<Rules<u8>> = Sim::new(rules(move |_, _| counted.set(counted.get() + 1)), 0);
    assert!(matches!(server.judge(&file_of(&chunks), 5000), Err(Refusal::TooLong)));
    assert_eq!(steps.get(), 4097);
}
