//! Files written byte by byte from `docs/reference/formats.md`, so their CRCs are right whatever they hold.

use tickwright::file::{GameFile, join_replays};
use tickwright::{Checksum, ErrorKind, Playback, Sim};

use crate::arena::{Rules, record, rules};

fn sum() -> Rules<u8, u8> {
    rules(|sum: &mut u8, step| *sum += step.input(0))
}

fn checksum(world: u8) -> [u8; 8] {
    Checksum::of(&world).unwrap().to_u64().to_le_bytes()
}

/// `fields` are the rate's two terms, the step number and the players, then each input and the world.
fn snapshot(fields: &[u8]) -> (u8, Vec<u8>) {
    (b'S', [&checksum(0), fields].concat())
}

fn start() -> (u8, Vec<u8>) {
    snapshot(&[60, 1, 0, 1, 1, 0x00, 1, 0x00])
}

fn interval(runs: &[u8], world: u8) -> (u8, Vec<u8>) {
    (b'I', [runs, &checksum(world)].concat())
}

fn file(chunks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let header = (b'H', b"\xa4\x64kind\x66replay\x64game\x64game\x65rules\x01\x66schema\x01".to_vec());
    let mut bytes = b"\x89TKW\r\n\x1a\n\x03\x00".to_vec();
    let mut covered = bytes.clone();
    for (kind, payload) in [&[header], chunks, &[(b'E', vec![])]].concat() {
        let length = if payload.len() < 128 {
            vec![payload.len() as u8]
        } else {
            vec![payload.len() as u8 | 128, (payload.len() >> 7) as u8]
        };
        let chunk = [vec![kind], length, payload].concat();
        covered.extend(&chunk);
        bytes.extend(chunk.into_iter().chain(crc32fast::hash(&covered).to_le_bytes()));
    }
    bytes
}

fn verify(chunks: &[(u8, Vec<u8>)]) -> Result<u8, ErrorKind> {
    let play = || {
        let mut playback = Playback::new(sum(), GameFile::from_bytes(&file(chunks))?)?;
        playback.verify().map(|()| *playback.sim().world())
    };
    play().map_err(|error: tickwright::Error| error.kind())
}

/// Six steps: 3 for two steps (new), 5 for one (new), then 3 for three (slot 0).
const RUNS: [u8; 8] = [6, 0x1f, 1, 3, 0x0f, 1, 5, 0x20];

#[test]
fn the_recorder_writes_exactly_the_documented_bytes() {
    let recorded = record(&mut Sim::new(sum(), 0), |sim| {
        [3, 3, 5, 3, 3, 3].into_iter().for_each(|input| _ = sim.step(&[input]))
    });
    assert_eq!(recorded, file(&[start(), interval(&RUNS, 20)]));
    assert_eq!(verify(&[start(), interval(&RUNS, 20)]), Ok(20));
}

#[test]
fn a_rewind_is_the_documented_bytes_and_must_lead_to_a_step_on_the_way() {
    let mut sim = Sim::new(sum(), 0);
    sim.keep_history(1 << 20).unwrap();
    let recorded = record(&mut sim, |sim| {
        [3, 3, 5, 3, 3, 3].into_iter().for_each(|input| _ = sim.step(&[input]));
        sim.seek(2).unwrap();
        sim.step(&[5]);
    });
    let back = |step: &[u8]| (b'B', step.to_vec());
    let add_five = |world| interval(&[1, 0x01], world);
    let played = [start(), interval(&RUNS, 20), back(&[2]), add_five(11)];
    assert_eq!(recorded, file(&played));

    let then = |more: &[(u8, Vec<u8>)]| verify(&[&played[..], more].concat());
    assert_eq!(then(&[back(&[1]), add_five(8)]), Ok(8));
    assert_eq!(then(&[back(&[3]), back(&[0]), add_five(5)]), Ok(5));
    // Step 4 was played, but has been undone.
    for wrong in [&[4][..], &[], &[1, 1], &[0xff; 10]] {
        assert_eq!(then(&[back(wrong), add_five(0)]), Err(ErrorKind::Damaged), "{wrong:?}");
    }
    assert_eq!(then(&[snapshot(&[60, 1, 9, 1, 1, 0, 1, 0]), back(&[2])]), Err(ErrorKind::Damaged));
}

#[test]
fn a_load_and_a_change_are_the_documented_bytes() {
    let mut sim = Sim::new(sum(), 0);
    let (first, other) = (sim.snapshot().clone(), Sim::new(sum(), 9).snapshot().clone());
    let recorded = record(&mut sim, |sim| {
        for snapshot in [&other, &first, &other] {
            sim.restore(snapshot);
            sim.step(&[5]);
        }
        sim.set_presence(0, Some(b"Z"));
        sim.share().unwrap();
        sim.step(&[5]);
    });
    let load = |index: u8, world: u8, bytes: &[u8]| {
        (b'L', [&[index][..], &checksum(world), &[60, 1, 0, 1, 1, 0], bytes].concat())
    };
    let add_five = |world| interval(&[1, 0x00], world);
    let change = |payload: &[u8]| (b'C', payload.to_vec());
    let played = [
        start(),
        load(0, 9, &[1, 9]),
        interval(&[1, 0x0f, 1, 5], 14),
        load(1, 0, &[]),
        add_five(5),
        load(2, 9, &[]),
        add_five(14),
        change(&[1, 60, 1, 1, 1, b'Z']),
        add_five(19),
    ];
    assert_eq!((recorded, verify(&played)), (file(&played), Ok(19)));

    let then = |more: &[(u8, Vec<u8>)]| verify(&[&played[..], more].concat());
    assert_eq!(then(&[(b'B', vec![1]), change(&[0, 30, 1]), change(&[1, 30, 1]), add_five(19)]), Ok(19));
    let copy = || change(&[1, 60, 1]);
    for wrong in
        [vec![load(3, 0, &[])], vec![change(&[2, 60, 1])], vec![change(&[0, 60, 1, 1])], vec![copy(), copy()]]
    {
        assert_eq!(then(&wrong), Err(ErrorKind::Damaged), "{wrong:?}");
    }
}

#[test]
fn a_join_is_the_documented_bytes_and_empties_the_tables() {
    let played = [start(), interval(&RUNS, 20)];
    let joined = [start(), interval(&RUNS, 20), (b'J', start().1), interval(&RUNS, 20)];
    assert_eq!(join_replays(&file(&played), &file(&played)).unwrap(), file(&joined));
    assert_eq!(verify(&[&joined[..3], &[interval(&[1, 0x00], 3)]].concat()), Err(ErrorKind::Damaged));
}

#[test]
fn an_unmarked_join_is_told_from_a_load_by_its_checksums_alone() {
    // 7 and 9 are new in either reading. Slot 0 then holds 3 after a load, and 7 after a join.
    let runs = [3, 0x0f, 1, 7, 0x0f, 1, 9, 0x00];
    let ending_in = |world| verify(&[start(), interval(&RUNS, 20), start(), interval(&runs, world)]);
    assert_eq!([19, 23, 21].map(ending_in), [Ok(19), Ok(23), Err(ErrorKind::Diverged)]);
}

#[test]
fn units_and_somes_are_the_documented_bytes() {
    let stored = tickwright::Stored::new(&((), None::<u8>, Some(1), Some(()), Some(None::<u8>))).unwrap();
    assert_eq!(stored.as_bytes(), b"\x85\xf7\xf6\x01\xdaSome\xf7\xdaSome\xf6");
}

#[test]
fn an_altered_input_or_world_fails_under_valid_crcs() {
    let mut altered = RUNS;
    altered[6] = 4;
    assert_eq!(verify(&[start(), interval(&altered, 20)]), Err(ErrorKind::Diverged));
    assert_eq!(verify(&[snapshot(&[60, 1, 0, 1, 1, 0x00, 1, 0x09])]), Err(ErrorKind::Diverged));
}

#[test]
fn an_optional_chunk_is_passed_over_and_an_unknown_one_is_not() {
    assert_eq!(verify(&[start(), (b'n', b"a note".to_vec()), interval(&RUNS, 20)]), Ok(20));
    assert_eq!(verify(&[start(), (b'N', vec![]), interval(&RUNS, 20)]), Err(ErrorKind::Damaged));
}

#[test]
fn counts_and_lengths_out_of_range_are_refused_before_any_work() {
    let huge = [0xff, 0xff, 0xff, 0xff, 0x0f];
    let intervals: [&[u8]; 9] = [
        &[0],
        &[0x81, 0x08, 0x8f, 0x80, 0x01, 1, 0],             // 1,025 steps
        &[&huge[..], &huge, &[1, 0]].concat(),             // four billion steps
        &[2, 0x2f, 1, 0],                                  // a run longer than its interval
        &[2, 0x0f, 1, 0],                                  // runs that end early
        &[1, 0x03],                                        // a slot that was never filled
        &[&[1, 0x0f], &huge[..]].concat(),                 // a value of 4 GiB
        &[1, 0x0f, 9, 0x9b, 0x7f, 0xff, 0, 0, 0, 0, 0, 0], // a list that claims 2^63 items
        &[&[1, 0x0f, 0x82, 0x01], &[0x81; 129][..], &[0]].concat(), // nested 129 deep
    ];
    for runs in intervals {
        assert_eq!(verify(&[start(), interval(runs, 0)]), Err(ErrorKind::Damaged), "{runs:x?}");
    }
    for fields in [
        &[60, 0, 0, 1, 1, 0, 1, 0][..],
        &[0, 0, 0, 1, 1, 0, 1, 0],
        &[60, 1, 0, 0, 1, 0],
        &[60, 1, 0, 5, 1, 0],
    ] {
        assert_eq!(verify(&[snapshot(fields)]), Err(ErrorKind::Damaged), "{fields:?}");
    }
}

#[test]
fn a_variable_step_must_be_from_one_microsecond_to_its_cap() {
    let capped_at_20 = || snapshot(&[0, 20, 0, 1, 1, 0, 1, 0]);
    let outcomes = [0, 1, 20, 21]
        .map(|micros| verify(&[capped_at_20(), interval(&[1, 0x0f, 1, micros, 0x0f, 1, 7], 7)]));
    assert_eq!(outcomes, [Err(ErrorKind::Damaged), Ok(7), Ok(7), Err(ErrorKind::Damaged)]);
}

#[test]
fn an_input_of_another_type_is_refused_before_playing() {
    assert_eq!(verify(&[start(), interval(&[1, 0x0f, 1, 0xf5], 0)]), Err(ErrorKind::Invalid));
}

#[test]
fn an_odd_world_does_not_differ_from_itself() {
    let nan = [0xf9, 0x7e, 0x00];
    let repeated_key = vec![0xa2, 1, 2, 1, 3];
    for world in [repeated_key, [&[0xa1], &nan[..], &[1]].concat(), [&[0xc7], &nan[..]].concat()] {
        let fields = [&[60, 1, 0, 1, 1, 0, world.len() as u8], &world[..]].concat();
        let odd = GameFile::from_bytes(&file(&[snapshot(&fields)])).unwrap();
        assert_eq!(odd.differences(&odd, 9).unwrap(), []);
    }
}
