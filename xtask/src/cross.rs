//! Plays the golden replays on every kind of machine, and compares their checksums with the literal ones.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::chore::{root, target};
use crate::wasm;

const ARM: &str = "aarch64-unknown-linux-gnu";

pub(crate) fn run() -> Result<()> {
    let expected = fs::read_to_string(root().join("games/golden/checksums.txt"))?;
    let machines = [
        ("this machine, debug", cargo_run(&[])),
        ("this machine, release", cargo_run(&["--release"])),
        ("ARM64 under qemu", under_qemu()),
        ("wasm under Node", under_node()?),
    ];
    for (machine, mut command) in machines {
        let output = command.current_dir(root()).stderr(Stdio::inherit()).output();
        let output =
            output.with_context(|| format!("{machine}: cannot run {}", command.get_program().display()))?;
        ensure!(
            output.status.success(),
            "{machine}: the replays did not run; docs/determinism.md lists the tools"
        );
        let report = String::from_utf8(output.stdout)?;
        ensure!(report.lines().eq(expected.lines()), "{machine}: expected\n{expected}but got\n{report}");
        println!("{machine}: {} replays end on their checksums", report.lines().count());
    }
    Ok(())
}

fn cargo_run(options: &[&str]) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--quiet", "--package=golden"]).args(options);
    cargo
}

/// Optimised, since that is where a compiler might fuse a multiplication and an addition.
fn under_qemu() -> Command {
    let mut cargo = cargo_run(&["--release", "--target", ARM]);
    cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc");
    cargo.env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu");
    cargo
}

fn under_node() -> Result<Command> {
    let folder = target().join("golden");
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm::build("golden")?)
        .nodejs(true)?
        .generate(&folder)?;
    // The repository's package.json would make Node take the bindings for a module.
    fs::write(folder.join("package.json"), r#"{ "type": "commonjs" }"#)?;
    let mut node = Command::new("node");
    node.args(["-e", "process.stdout.write(require(process.argv[1]).report())"])
        .arg(folder.join("golden.js"));
    Ok(node)
}
