//! Keeps other crates from implementing our extension traits, so that those may gain methods.

use bevy::prelude::*;

pub trait Sealed {}

impl Sealed for App {}
impl Sealed for World {}
impl Sealed for Commands<'_, '_> {}
