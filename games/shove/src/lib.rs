//! Shove: up to sixteen pucks push each other off a floe that shrinks. It runs on rapier2d.

#[cfg(feature = "app")]
pub mod app;
pub mod bot;
pub mod physics;
pub mod rules;
#[cfg(feature = "app")]
mod view;
#[cfg(all(feature = "app", target_arch = "wasm32"))]
mod web;
pub mod world;
