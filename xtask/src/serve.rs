//! A static file server and a room server, for trying the site. They listen on loopback only.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, ResponseBox, Server};

use crate::chore::{cargo, run, target};

/// Serves `site` until the process is ended.
pub(crate) fn serve(site: &Path, port: u16) -> Result<()> {
    ensure!(site.is_dir(), "{} does not exist; run `cargo xtask site`", site.display());
    let server = Server::http(("127.0.0.1", port))
        .map_err(|cause| anyhow!("cannot listen on port {port}: {cause}; choose another with --port"))?;
    let (mut rooms, rooms_url) = start_rooms()?;
    eprintln!("Serving http://{0}/ (the games: http://{0}/games/). Ctrl+C stops.", server.server_addr());
    eprintln!("Its room server is {rooms_url}");
    for request in server.incoming_requests() {
        let response = answer(site, &rooms_url, request.url());
        // A browser that has gone away needs no answer.
        request.respond(response).ok();
    }
    Ok(rooms.kill()?)
}

/// Ctrl+C ends it too. Returns its URL.
fn start_rooms() -> Result<(Child, String)> {
    run(cargo("build", &target()).arg("--package=tickwright-rooms"))?;
    let mut command = Command::new(target().join("debug/tickwright-rooms"));
    let mut rooms = command.arg("127.0.0.1:0").stderr(Stdio::piped()).spawn()?;
    let mut notice = String::new();
    BufReader::new(rooms.stderr.as_mut().context("it has no standard error")?).read_line(&mut notice)?;
    let url = notice.split_whitespace().find(|word| word.starts_with("ws://")).map(String::from);
    Ok((rooms, url.with_context(|| format!("the room server did not start: {notice}"))?))
}

fn answer(site: &Path, rooms_url: &str, url: &str) -> ResponseBox {
    let header =
        |name: &str, value: &str| Header::from_bytes(name, value).expect("a request's address is ASCII");
    let not_found = || Response::from_string("Not found").with_status_code(404).boxed();
    let (address, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let fresh = header("Cache-Control", "no-cache");
    if address == "/games/rooms.txt" {
        return Response::from_string(rooms_url).with_header(fresh).boxed();
    }
    let Some(mut path) = locate(site, address) else { return not_found() };
    if path.is_dir() {
        if !address.ends_with('/') {
            // A page's relative links only work from inside its folder.
            return Response::empty(302)
                .with_header(header("Location", &format!("{address}/{query}")))
                .boxed();
        }
        path.push("index.html");
    }
    let Ok(file) = File::open(&path) else { return not_found() };
    Response::from_file(file)
        .with_header(header("Content-Type", mime_guess::from_path(&path).first_or_octet_stream().as_ref()))
        .with_header(fresh)
        .boxed()
}

/// The path that an address names, unless it leads out of the site.
fn locate(site: &Path, address: &str) -> Option<PathBuf> {
    let decoded = percent_decode_str(address.strip_prefix('/')?).decode_utf8().ok()?;
    let path = Path::new(&*decoded);
    path.components().all(|part| matches!(part, Component::Normal(_))).then(|| site.join(path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_of_the_site_are_served() {
        let site = crate::chore::root().join("xtask");
        let status = |url| answer(&site, "", url).status_code().0;
        assert_eq!(["/Cargo.toml?x=1", "/src/m%61in.rs", "/src", "/none"].map(status), [200, 200, 302, 404]);
        assert_eq!(
            ["/../Cargo.toml", "/%2e%2e/Cargo.toml", "/src/..%2f..%2fCargo.toml"].map(status),
            [404; 3]
        );
    }
}
