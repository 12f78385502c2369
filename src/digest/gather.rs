//! Collects values under their keys, in a fixed order.

use std::hash::Hash;

/// Collects the values of each key, with the keys in the order in which they first come.
pub(crate) fn gather<K: Hash + Eq, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut gathered = indexmap::IndexMap::<K, Vec<V>, foldhash::fast::RandomState>::default();
    for (key, value) in pairs {
        gathered.entry(key).or_default().push(value);
    }
    gathered.into_iter().collect()
}

/// Pairs each key with how often it has come, so that repeats are not gathered together.
pub(super) fn numbered<K: Hash + Eq + Clone>() -> impl FnMut(K) -> (K, usize) {
    let mut repeats = foldhash::HashMap::<K, usize>::default();
    move |key| {
        let repeat = repeats.entry(key.clone()).or_default();
        *repeat += 1;
        (key, *repeat)
    }
}
