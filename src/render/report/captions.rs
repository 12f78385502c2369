//! The lines that name the members of a group.

use super::addresses::{self, Template};
use super::row::WIDTH;
use super::{Member, headings};
use crate::digest::{self, Note, gather};
use crate::plural::count;

/// Fewer destroyed instances than this get a line each, with their sizes.
const LEAST_DESTROYED: usize = 4;
/// A comment leaves out a caption whole, so none grows beyond this many addresses.
const MOST_INSTANCES: usize = 250;

/// One or several members of a [`Group`](super::Group), in one line.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Caption {
    /// An address, or several as one: `aws_subnet.a[0..2]`, or `aws_subnet.a[…]` if the keys come
    /// in [`keys`](Self::keys) or in a [`Table`](super::Table).
    pub address: String,
    /// Why and how they change. It may be empty.
    pub note: String,
    /// The positions in [`Report::plans`](super::Report::plans) of their plans. Empty if all.
    pub plans: Vec<usize>,
    /// Rows of what goes in the place of `…`.
    pub keys: Vec<String>,
    /// The positions of those members in their group.
    pub members: Vec<usize>,
}

impl Caption {
    pub(super) fn of(at: usize, member: &Member) -> Self {
        let Member { address, note, plans, .. } = member.clone();
        Self { address, note, plans, keys: Vec::new(), members: vec![at] }
    }
}

/// Returns one caption for the instances of each resource that have the same note and plans.
pub(super) fn brief(group: &digest::Group<'_>, members: &[Member]) -> Vec<Caption> {
    let instances = group.members.iter().zip(members).enumerate().map(|(at, (source, member))| {
        let apart = source.change.deposed.is_some().then_some(at);
        let note = headings::common_notes(source);
        ((addresses::resource(&member.address), apart, note, &member.plans), (at, source, member))
    });
    let mut captions = Vec::new();
    let resources = gather(instances);
    let runs =
        resources.iter().flat_map(|(key, all)| all.chunks(MOST_INSTANCES).map(move |it| (key, it)));
    for ((_, _, note, plans), instances) in runs {
        let note = note.clone();
        let names: Vec<_> = instances.iter().map(|it| name(it.1)).collect();
        let is_brief = instances.iter().all(|it| it.2.note == note);
        let template =
            Template::new(&instances.iter().map(|it| &*it.2.address).collect::<Vec<_>>());
        let is_one_address = template.labels().all(|label| label.is_empty());
        if is_one_address || !is_brief && instances.len() < LEAST_DESTROYED {
            captions.extend(instances.iter().map(|it| Caption::of(it.0, it.2)));
            continue;
        }
        let has_names = names.iter().any(Option::is_some);
        let inline = template.inline().filter(|it| !has_names && it.len() <= WIDTH);
        let with_name = |(label, name): (String, Option<String>)| match name {
            Some(name) => format!("{label} {name}"),
            None => label,
        };
        let (note, keys) = match inline {
            Some(_) => (note, Vec::new()),
            None => (
                headings::join([count(instances.len(), "instance"), note]),
                fill(if has_names {
                    template.labels().zip(names).map(with_name).collect()
                } else {
                    template.list()
                }),
            ),
        };
        captions.push(Caption {
            address: inline.unwrap_or_else(|| template.pattern()),
            note,
            plans: (*plans).clone(),
            keys,
            members: instances.iter().map(|it| it.0).collect(),
        });
    }
    captions
}

/// Returns what a destroyed object is called, unless its address says so already.
fn name(member: &digest::Member<'_>) -> Option<String> {
    let name = member.notes.iter().find_map(|note| match note {
        Note::Destroyed { name, .. } => *name,
        _ => None,
    });
    name.map(headings::quoted).filter(|name| !member.change.address.contains(name))
}

/// Joins items with commas, in rows that are about full.
fn fill(items: Vec<String>) -> Vec<String> {
    let mut rows = Vec::<String>::new();
    for item in items {
        match rows.last_mut() {
            Some(row) if row.len() + item.len() < WIDTH => row.extend([", ", &item]),
            Some(row) => {
                row.push(',');
                rows.push(item);
            }
            None => rows.push(item),
        }
    }
    rows
}
