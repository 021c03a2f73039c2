//! A file that is cut or changed gives an error or a true prefix, never a wrong world.

use tickwright::file::GameFile;
use tickwright::{Checksum, ErrorKind, Playback, Timestep};

use crate::arena::{self, Arena, play, record};
use crate::fixed;

/// Every cut of a file, then the file with each bit flipped in turn.
fn damaged_copies(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let flip = |bit: usize| {
        let mut copy = bytes.to_vec();
        copy[bit / 8] ^= 1 << (bit % 8);
        copy
    };
    (0..bytes.len()).map(|length| bytes[..length].to_vec()).chain((0..bytes.len() * 8).map(flip))
}

#[test]
fn a_save_that_is_cut_or_has_any_bit_flipped_is_refused() {
    let mut sim = arena::sim(fixed(60), 2);
    play(&mut sim, 100);
    assert!(damaged_copies(&sim.save().unwrap()).all(|bytes| GameFile::from_bytes(&bytes).is_err()));
}

#[test]
fn a_replay_that_is_cut_or_has_any_bit_flipped_plays_its_good_prefix_and_says_so() {
    for (timestep, prefixes) in [(fixed(60), 5), (Timestep::CAPPED, 6)] {
        let mut sim = arena::sim(timestep, 2);
        let (start, mut live) = (sim.snapshot().clone(), vec![Checksum::of(sim.world()).unwrap()]);
        let bytes = record(&mut sim, |sim| {
            live.extend(play(sim, 130));
            sim.restore(&start);
            live.extend(play(sim, 50));
        });
        let mut lengths = std::collections::BTreeSet::new();
        for file in damaged_copies(&bytes).filter_map(|bytes| GameFile::from_bytes(&bytes).ok()) {
            let mut playback = Playback::new(Arena, file).unwrap();
            let fault = playback.verify().unwrap_err();
            assert!(matches!(fault.kind(), ErrorKind::CutShort | ErrorKind::Damaged), "{fault}");
            assert_eq!(fault.step(), Some(playback.sim().steps()));
            assert_eq!(Checksum::of(playback.sim().world()).unwrap(), live[playback.position() as usize]);
            lengths.insert(playback.position());
        }
        assert_eq!((lengths.len(), lengths.last()), (prefixes, Some(&180)));
    }
}

#[test]
fn the_message_says_how_much_is_left() {
    let bytes = arena::replay(fixed(60), 1, 150);
    let file = GameFile::from_bytes(&bytes[..bytes.len() - 9]).unwrap();
    assert_eq!(
        file.fault().unwrap().to_string(),
        "the file is cut short after step 120; the steps up to there play normally"
    );
}

#[test]
fn bytes_after_the_end_are_damage() {
    let file = GameFile::from_bytes(&[arena::replay(fixed(60), 1, 10), vec![0]].concat()).unwrap();
    assert_eq!((file.end(), file.fault().unwrap().kind()), (10, ErrorKind::Damaged));
}

#[test]
fn other_files_are_told_apart() {
    let refusal = |bytes: &[u8]| GameFile::from_bytes(bytes).unwrap_err().to_string();
    assert_eq!(refusal(b""), "the file is empty");
    assert_eq!(refusal(b"\x89PNG\r\n\x1a\n"), "the file is not a tickwright save or replay");
    assert_eq!(
        refusal(b"\x89TKW\r\n\x1a\n\x04\x00"),
        "the file has format version 4, but this program reads versions 1 to 3"
    );
}
