//! Lists what the masks and the schemas mark, in a plan's entries and in its state.

use foldhash::HashSet;

use super::learn::{self, Secret};
use super::{Holder, Holding, Surveyed};
use crate::differ::context::{Context, Listed};
use crate::differ::cursor::Cursor;
use crate::differ::parsed::may_mark;
use crate::input::types::Type;
use crate::input::value::Value;
use crate::parallel;

/// Attributes in which a provider shows a marked document with its secret parts taken out:
/// the resource type, the document and the view. What the view shows is not secret.
const REDACTED_VIEWS: [(&str, &str, &str); 1] =
    [("kubectl_manifest", "yaml_body", "yaml_body_parsed")];

pub(super) fn of(plan: &Surveyed<'_>) -> Vec<Holding> {
    let Surveyed { context, .. } = plan;
    let holdings =
        parallel::map(context.options.parallel, &plan.entries(), |&it| holding(context, it));
    holdings.into_iter().flatten().collect()
}

pub(super) fn may_be_marked(plan: &Context<'_>, listed: Listed<'_>) -> bool {
    let (entry, text) = (listed.1, &plan.plan.text);
    let masks = [entry.trees.before_sensitive, entry.trees.after_sensitive];
    entry.declared_sensitive
        || masks.into_iter().flatten().any(|mask| may_mark(mask.of(text)))
        || plan.schema(listed).is_some_and(Type::has_secrets)
}

fn holding(plan: &Context<'_>, listed: Listed<'_>) -> Option<Holding> {
    may_be_marked(plan, listed).then_some(())?;
    let entry = listed.1;
    let mut secrets = Vec::new();
    if let Ok(parsed) = plan.parse(listed) {
        let root = parsed.cursor();
        each_marked(root, &mut |value, cursor| {
            // A provider repeats an attribute under another name, as `input` becomes `output`.
            let is_attribute = root.values().any(|side| side.get(cursor.key).is_some());
            let key = if is_attribute { "" } else { cursor.key };
            secrets.extend(learn::value(value, key));
        });
        for side in root.values() {
            forget_what_is_shown(&entry.type_name, side, &mut secrets);
        }
    } else {
        // Which values are marked cannot be told, but most secrets give themselves away.
        let sides = [entry.trees.before, entry.trees.after].into_iter().flatten();
        secrets.extend(sides.flat_map(|side| learn::generated_words(side.of(&plan.plan.text))));
    }
    (!secrets.is_empty()).then(|| Holding { holder: Holder::of(listed), secrets })
}

/// Calls `found` with each value that either side marks, and its place.
pub(super) fn each_marked<'a>(root: Cursor<'a>, found: &mut impl FnMut(Value<'a>, &Cursor<'a>)) {
    root.survey(&mut |cursor, is_marked| {
        if is_marked {
            let new = cursor.after.filter(|&new| Some(new) != cursor.before);
            cursor.before.into_iter().chain(new).for_each(|value| found(value, cursor));
        }
        cursor.may_hold_marks()
    });
}

fn forget_what_is_shown(type_name: &str, root: Value<'_>, secrets: &mut Vec<Secret>) {
    let Some(&(_, source, view)) = REDACTED_VIEWS.iter().find(|row| row.0 == type_name) else {
        return;
    };
    let [source, view] = [source, view].map(|name| -> HashSet<_> {
        root.get(name).into_iter().flat_map(|value| learn::value(value, "")).collect()
    });
    secrets.retain(|secret| !(source.contains(secret) && view.contains(secret)));
}
