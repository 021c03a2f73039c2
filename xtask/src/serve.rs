//! A static file server for trying the site. It listens on loopback only.

use std::fs::File;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Response, ResponseBox, Server};

/// Serves `site` until the process is ended.
pub(crate) fn serve(site: &Path, port: u16) -> Result<()> {
    ensure!(site.is_dir(), "{} does not exist; run `cargo xtask site`", site.display());
    let server = Server::http(("127.0.0.1", port))
        .map_err(|cause| anyhow!("cannot listen on port {port}: {cause}; choose another with --port"))?;
    eprintln!("Serving http://{0}/ (the games: http://{0}/games/). Ctrl+C stops.", server.server_addr());
    for request in server.incoming_requests() {
        let response = answer(site, request.url());
        // A browser that has gone away needs no answer.
        request.respond(response).ok();
    }
    Ok(())
}

fn answer(site: &Path, url: &str) -> ResponseBox {
    let header =
        |name: &str, value: &str| Header::from_bytes(name, value).expect("a request's address is ASCII");
    let not_found = || Response::from_string("Not found").with_status_code(404).boxed();
    let (address, query) = url.split_at(url.find('?').unwrap_or(url.len()));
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
        .with_header(header("Cache-Control", "no-cache"))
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
        let site = crate::root().join("xtask");
        let status = |url| answer(&site, url).status_code().0;
        assert_eq!(["/Cargo.toml?x=1", "/src/m%61in.rs", "/src", "/none"].map(status), [200, 200, 302, 404]);
        assert_eq!(
            ["/../Cargo.toml", "/%2e%2e/Cargo.toml", "/src/..%2f..%2fCargo.toml"].map(status),
            [404; 3]
        );
    }
}
