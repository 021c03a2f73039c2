//! Keeps through a load what serde skips in a saved value, above all its asset handles.

use std::any::{Any, TypeId};

use bevy::prelude::*;
use bevy::reflect::{ReflectFromPtr, ReflectMut, ReflectRef};

use super::codec::Codec;
use super::kind::hash;
use super::skipped::may_skip_a_handle;

/// A `loaded` value, with as much as can be told of the skipped fields of the one that `entity` has.
pub(super) fn with_skipped_fields<K: Codec>(world: &World, entity: Entity, mut loaded: K::Live) -> K::Live {
    // A type with nothing to drop has no handle.
    let Some(own) = world.get::<K::Live>(entity).filter(|_| std::mem::needs_drop::<K::Live>()) else {
        return loaded;
    };
    let kept = K::store(own, &mut ());
    let stored = K::store(&loaded, &mut ());
    let sum = hash(&stored);
    if hash(&kept) == sum && !tickwright::internals::may_have_free_list(&stored) {
        return K::load(&kept, &mut ());
    }
    let Some(types) = world.get_resource::<AppTypeRegistry>().map(|types| types.read()) else {
        return loaded;
    };
    let Some(cast) = types.get_type_data::<ReflectFromPtr>(TypeId::of::<K::Live>()) else { return loaded };
    #[expect(unsafe_code, reason = "Bevy has no safe way to reflect a type that may not be `Reflect`")]
    // SAFETY: `cast` is that of the type that both values have.
    let (from, to) = unsafe { (cast.as_reflect(own.into()), cast.as_reflect_mut((&mut loaded).into())) };
    copy_handles(from.as_partial_reflect(), to.as_partial_reflect_mut());
    // A handle that the game stores itself, as by its path, is not ours to keep.
    if hash(&K::store(&loaded, &mut ())) == sum { loaded } else { K::load(&stored, &mut ()) }
}

/// Whether a load would reset what may be a handle in this value.
pub(super) fn may_lose_a_handle<K: Codec>(world: &World, value: &K::Live) -> bool {
    let is_reflected = |types: &AppTypeRegistry| types.read().contains(TypeId::of::<K::Live>());
    !world.get_resource().is_some_and(is_reflected) && may_skip_a_handle(&K::store(value, &mut ()))
}

fn copy_handles(from: &dyn PartialReflect, to: &mut dyn PartialReflect) {
    if from.reflect_type_path().contains("bevy_asset::handle::Handle<") {
        if let Some((to, copy)) = to.try_as_reflect_mut().zip(from.reflect_clone().ok())
            && (*copy).type_id() == Any::type_id(to.as_any())
        {
            _ = to.set(copy);
        }
        return;
    }
    match (from.reflect_ref(), to.reflect_mut()) {
        (ReflectRef::Struct(from), ReflectMut::Struct(to)) => {
            for index in 0..from.field_len() {
                if let Some((a, b)) = from.field_at(index).zip(to.field_at_mut(index)) {
                    copy_handles(a, b);
                }
            }
        }
        (ReflectRef::TupleStruct(from), ReflectMut::TupleStruct(to)) => {
            for index in 0..from.field_len() {
                if let Some((a, b)) = from.field(index).zip(to.field_mut(index)) {
                    copy_handles(a, b);
                }
            }
        }
        _ => {}
    }
}
