//! Blobs in a folder.

use std::fs;

use tickwright_window::{ErrorKind, Storage};

const MAX_BYTES: usize = 64 << 20;

#[test]
fn a_blob_is_created_replaced_extended_and_removed_leaving_nothing_else() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("new/game");
    let storage = Storage::folder(&folder);
    storage.write_grown("quick.save", b"a long first version").unwrap();
    storage.write("quick.save", &[0]).unwrap();
    storage.write_grown("quick.save", &[0, 255]).unwrap();
    assert_eq!(storage.read("quick.save").unwrap(), Some(vec![0, 255]));
    storage.remove("quick.save").unwrap();
    storage.remove("quick.save").unwrap();
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn a_name_cannot_leave_the_folder() {
    let root = tempfile::tempdir().unwrap();
    let storage = Storage::folder(root.path().join("game"));
    for name in ["", "..", "../save", "a/b", "a\\b", "c:save", ".hidden", &"x".repeat(101)] {
        assert!(
            storage.write(name, b"x").unwrap_err().to_string().starts_with("cannot use the name"),
            "{name}"
        );
    }
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[test]
fn a_blob_over_64_mib_is_refused_and_the_old_one_stays() {
    let root = tempfile::tempdir().unwrap();
    let storage = Storage::folder(root.path());
    storage.write("save", b"old").unwrap();
    assert_eq!(storage.write("save", &vec![0; MAX_BYTES + 1]).unwrap_err().kind(), ErrorKind::File);
    assert_eq!(
        storage.write_grown("save", &[&b"old"[..], &vec![0; MAX_BYTES]].concat()).unwrap_err().kind(),
        ErrorKind::File
    );
    assert_eq!(storage.read("save").unwrap().unwrap(), b"old");

    fs::File::create(storage.path("huge")).unwrap().set_len(MAX_BYTES as u64 + 1).unwrap();
    assert!(storage.read("huge").unwrap_err().to_string().ends_with("huge: it is larger than 64 MiB"));
}

#[test]
fn a_growing_blob_is_whole_whoever_wrote_it_last() {
    let root = tempfile::tempdir().unwrap();
    let storage = Storage::folder(root.path().join("new"));
    // Two writers who begin alike and keep the same length, and then one who writes less.
    let [ours, theirs] = [1, 2].map(|byte| [vec![0; 100], vec![byte; 900]].concat());
    for bytes in [&ours[..100], &theirs[..200], &ours[..200], &ours[..500], &theirs, &theirs, &ours[..7], &[]]
    {
        storage.write_grown("last.replay", bytes).unwrap();
        assert_eq!(storage.read("last.replay").unwrap().unwrap(), bytes);
    }
}

#[cfg(windows)]
#[test]
fn a_scanner_that_has_a_blob_open_is_waited_for() {
    use std::os::windows::fs::OpenOptionsExt;

    let root = tempfile::tempdir().unwrap();
    let storage = Storage::folder(root.path());
    storage.write("save", b"old").unwrap();
    let open = || fs::File::options().read(true).share_mode(0).open(storage.path("save")).unwrap();
    let scan = || {
        let file = open();
        std::thread::spawn(move || {
            std::thread::sleep(std::time::Duration::from_millis(30));
            drop(file);
        });
    };
    scan();
    storage.write("save", b"new").unwrap();
    scan();
    assert_eq!(storage.read("save").unwrap().unwrap(), b"new");

    let for_good = open();
    assert_eq!(storage.write("save", b"newer").unwrap_err().kind(), ErrorKind::File);
    drop(for_good);
    assert_eq!(storage.read("save").unwrap().unwrap(), b"new");
    scan();
    storage.remove("save").unwrap();
    assert_eq!(fs::read_dir(root.path()).unwrap().count(), 0);
}

#[test]
fn a_name_that_windows_keeps_for_a_device_is_refused_there() {
    let root = tempfile::tempdir().unwrap();
    let storage = Storage::folder(root.path());
    for name in ["nul", "AUX.save", "com1.replay"] {
        assert_eq!(storage.write(name, b"x").is_err(), cfg!(windows), "{name}");
    }
    for name in ["null", "com0", "console.save"] {
        storage.write(name, b"x").unwrap();
    }
}
