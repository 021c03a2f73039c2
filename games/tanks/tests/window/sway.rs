//! A headless Wayland compositor, whose vsync really blocks.

use std::fs::{self, File};
use std::io;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

const NOBODY: u32 = 65_534;

/// A process that ends with its owner, whatever becomes of that.
pub(crate) struct Process(pub(crate) Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

pub(crate) struct Sway {
    folder: PathBuf,
    _server: Process,
}

impl Sway {
    /// Starts it in an empty folder, with one display in a `mode` such as `320x240@60Hz`.
    pub(crate) fn start(folder: &Path, mode: &str) -> io::Result<Self> {
        let config =
            format!("output HEADLESS-1 mode --custom {mode}\ndefault_border none\nxwayland disable\n");
        fs::write(folder.join("sway.conf"), config)?;
        let mut sway = Command::new("sway");
        sway.args(["--config", "sway.conf"])
            .current_dir(folder)
            .stderr(File::create(folder.join("sway.log"))?);
        sway.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        sway.env("XDG_RUNTIME_DIR", folder).env("SWAYSOCK", folder.join("sway.sock"));
        sway.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("WLR_LIBINPUT_NO_DEVICES", "1"),
        ]);
        // It refuses to run as root.
        if folder.metadata()?.uid() == 0 {
            chown(folder, Some(NOBODY), None)?;
            sway.uid(NOBODY).gid(NOBODY);
        }
        let mut server = Process(sway.spawn()?);
        while !folder.join("sway.sock").exists() {
            if server.0.try_wait()?.is_some() {
                return Err(io::Error::other(fs::read_to_string(folder.join("sway.log"))?));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(Self { folder: folder.to_owned(), _server: server })
    }

    /// Makes a command one of its clients.
    pub(crate) fn connect(&self, command: &mut Command) {
        command.env_remove("DISPLAY").env("WAYLAND_DISPLAY", "wayland-1");
        command.env("XDG_RUNTIME_DIR", &self.folder).env("SWAYSOCK", self.folder.join("sway.sock"));
    }
}
