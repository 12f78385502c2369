//! The names by which a rule's paths reach an element.

use std::borrow::Cow;

use super::reach::Reach;
use crate::differ::names_of;
use crate::tree::{Side, Step, Value};

/// How the paths stand to one element.
pub(super) struct Ways<'a, 'p> {
    /// By its position, its label and the names that it keeps.
    pub(super) lasting: Option<Reach<'p>>,
    /// By each name that only one side has, where that takes a path further.
    pub(super) passing: Vec<Passing<'a, 'p>>,
}

pub(super) struct Passing<'a, 'p> {
    pub(super) side: Side,
    pub(super) name: Cow<'a, str>,
    pub(super) reach: Reach<'p>,
}

impl<'a, 'p> Ways<'a, 'p> {
    /// Takes the old and the new element, and how the paths stand to their list.
    pub(super) fn to(step: Step<'_>, sides: [Option<Value<'a>>; 2], list: &Reach<'p>) -> Self {
        let [before, after] = sides;
        let names: Vec<_> = names_of(sides).collect();
        let (mut kept, mut changed) = (Vec::new(), Vec::new());
        for [old, new] in &names {
            for (side, name, facing, other) in
                [(Side::Before, old, new, after), (Side::After, new, old, before)]
            {
                match (name, facing) {
                    (None, _) => {}
                    (Some(name), Some(facing)) if name != facing => changed.push((side, name)),
                    // A name that is hidden or unknown may well be the same.
                    (Some(name), None) if other.is_some_and(Value::is_certain) => {
                        changed.push((side, name));
                    }
                    (Some(name), _) => kept.push(name.as_ref()),
                }
            }
        }
        kept.dedup();
        let lasting = list.after(step, &kept);
        let passing = changed.into_iter().filter_map(|(side, name)| {
            let reach = list.after(step, &[kept.as_slice(), &[name]].concat())?;
            (lasting.as_ref() != Some(&reach)).then(|| Passing { side, name: name.clone(), reach })
        });
        Self { passing: passing.collect(), lasting }
    }
}
