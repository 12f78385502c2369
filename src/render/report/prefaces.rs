//! The English for what is said of several changes at once.

use foldhash::HashSet;

use super::{Row, headings, layout};
use crate::causes::{Element, Shift, Verdict};
use crate::digest::{self, Group};
use crate::escape;
use crate::plural::{self, count};

/// More elements than this that leave or join a list are counted.
const MOST_ELEMENTS: usize = 8;

/// The words of a [`digest::Preface`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Preface {
    /// A sentence, which ends in a colon if there are rows.
    pub text: String,
    /// The positions in [`Report::plans`](super::Report::plans) of the plans that it is about.
    /// Empty if it is about all.
    pub plans: Vec<usize>,
    /// What the sentence introduces.
    pub rows: Vec<Row>,
}

impl Preface {
    pub(super) fn new(preface: &digest::Preface<'_>) -> Self {
        let (mut plans, mut rows) = (Vec::new(), Vec::new());
        let text = match preface {
            digest::Preface::Shift { shift, plans: its_plans } => {
                plans.clone_from(its_plans);
                self::shift(shift)
            }
            digest::Preface::Reworded { from, to, values } => {
                let [from, to] = [from, to].map(|word| headings::quoted(word));
                format!("In {values} values below, the only change is that {from} becomes {to}.")
            }
            digest::Preface::Renames(objects) => format!(
                "Terraform will destroy {} and create {} again. --format moved prints blocks that would keep {1}.",
                count(*objects, "object"),
                if *objects == 1 { "it" } else { "them" },
            ),
            digest::Preface::Shared { path, line, resources } => {
                rows = layout::rows(std::slice::from_ref(line), false);
                format!("The shared {path}, on {} below:", count(*resources, "resource"))
            }
        };
        Self { text: escape::line(&text).into_owned(), plans, rows }
    }
}

/// Returns `In user.u[*], "ben" leaves at [1], so 4 elements are rewritten or replaced at`
/// `other indexes.`
fn shift(shift: &Shift) -> String {
    let key = |address: &str| headings::relative(address, &shift.list);
    let element = |element: &Element, verb: &str| {
        let name = element.name.as_deref().map_or_else(|| "an element".into(), headings::quoted);
        format!("{name} {verb}s at {}", key(&element.address))
    };
    let events = [(&shift.left, "leave"), (&shift.joined, "join")].into_iter();
    let events: Vec<_> = events
        .flat_map(|(elements, verb)| match elements.len() {
            many if many > MOST_ELEMENTS => vec![format!("{many} elements {verb}")],
            _ => elements.iter().map(|it| element(it, verb)).collect(),
        })
        .collect();
    let effect = match shift.moves.len() {
        1 => "1 element is rewritten or replaced at another index".to_owned(),
        many => format!("{many} elements are rewritten or replaced at other indexes"),
    };
    match plural::list(events.into_iter()) {
        events if events.is_empty() => format!("In {}, {effect}.", shift.list),
        events => format!("In {}, {events}, so {effect}.", shift.list),
    }
}

/// Returns `27 replacements and 4 updates follow` for a root, given the groups after it.
pub(super) fn followers(root: &Group<'_>, later: &[Group<'_>]) -> Option<String> {
    let beneath = later.iter().take_while(|group| root.depth == 0 && group.depth > 0);
    let mut members =
        beneath.flat_map(|it| it.members.iter().map(move |member| (it, member))).peekable();
    members.peek()?;
    let roots: HashSet<_> = root.members.iter().map(|it| &it.change.address).collect();
    // One further down may follow only from an edit that its parent has of its own.
    let changes: Vec<_> = (members.map(|(group, member)| (group.depth, member.change)))
        .filter(|(depth, it)| *depth == 1 || it.cause.roots.iter().any(|it| roots.contains(it)))
        .map(|(_, change)| change)
        .collect();
    let tally = headings::tally(changes.iter().map(|change| (&change.action, 1)));
    let verb = if changes.len() == 1 { "follows" } else { "follow" };
    let is_whole = changes.iter().all(|change| change.cause.verdict == Verdict::Follows);
    Some(format!("{tally} {verb}{}", if is_whole { "" } else { ", wholly or in part" }))
}
