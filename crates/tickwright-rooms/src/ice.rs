//! The STUN and TURN servers that the players are told of, and a login that soon expires.

use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use matchbox_protocol::PeerId;
use serde::Serialize;
use sha1::Sha1;
use tokio_tungstenite::tungstenite::http::uri::Authority;

pub(crate) struct IceServers {
    pub(crate) urls: Vec<String>,
    /// The TURN servers' `static-auth-secret`.
    pub(crate) secret: Option<String>,
    pub(crate) login_lifetime: Duration,
}

#[derive(Serialize)]
pub(crate) struct Ice<'a> {
    urls: &'a [String],
    user: String,
    password: String,
}

impl IceServers {
    /// The login is the one that coturn's `use-auth-secret` checks: the time at which it expires, signed with the secret.
    pub(crate) fn ice_for(&self, caller: PeerId, now: SystemTime) -> Ice<'_> {
        let Some(secret) = &self.secret else {
            return Ice { urls: &self.urls, user: String::new(), password: String::new() };
        };
        let expiry = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default() + self.login_lifetime;
        let user = format!("{}:{caller}", expiry.as_secs());
        let signer = Hmac::<Sha1>::new_from_slice(secret.as_bytes()).expect("a key may have any length");
        let password = BASE64_STANDARD.encode(signer.chain_update(&user).finalize().into_bytes());
        Ice { urls: &self.urls, user, password }
    }
}

pub(crate) fn read_url(text: &str) -> Result<String> {
    let text = text.trim().to_ascii_lowercase();
    let (scheme, rest) = text.split_once(':').unwrap_or_default();
    let rest = rest.trim_start_matches("//");
    let (place, query) = rest.split_at(rest.find('?').unwrap_or(rest.len()));
    let is_place = place.parse::<Authority>().is_ok_and(|place| {
        !place.host().is_empty() && (place.as_str() == place.host() || place.port_u16() > Some(0))
    });
    let is_known = matches!(
        (scheme, query),
        ("stun", "") | ("turn" | "turns", "" | "?transport=udp" | "?transport=tcp")
    );
    ensure!(is_known && is_place && !place.contains('@'), "it must be like stun:HOST:PORT or turn:HOST:PORT");
    Ok(format!("{scheme}:{rest}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The password is what `openssl dgst -sha1 -hmac hush -binary | base64` makes of the user.
    #[test]
    fn a_login_names_its_expiry_and_is_signed_with_the_secret() {
        let servers = IceServers {
            urls: Vec::new(),
            secret: Some("hush".into()),
            login_lifetime: Duration::from_secs(600),
        };
        let ice =
            servers.ice_for(PeerId(uuid::Uuid::nil()), SystemTime::UNIX_EPOCH + Duration::from_secs(1000));
        assert_eq!(ice.user, "1600:00000000-0000-0000-0000-000000000000");
        assert_eq!(ice.password, "ClOJZWSAQkvx/C60LJ6VB9Kilw8=");
    }
}
