//! What differs between the members of a group, side by side.

use std::cmp::Reverse;

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use super::addresses::Template;
use super::row::{Role, Row};
use super::{Caption, Member, headings, layout};
use crate::digest::piece::{self, Fate, Piece, is_divisible};
use crate::digest::{self, Line, Sign, gather};
use crate::tree::Path;

/// A value is rare if one member has it, or at most one in this many.
const MEMBERS_PER_RARE: usize = 10;
/// Rare values are odd if, for each member that has one, this many have not.
const COMMON_PER_ODD: usize = 3;

/// The [own rows](Member::rows) of all the members of a group, as a table.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Table {
    /// All the members in one line, which stands in the place of the group's captions.
    pub caption: Caption,
    /// The sign and the path of each column. If there are none, only `rows` tell the entries apart.
    pub columns: Vec<Row>,
    /// One for each member, the odd ones first.
    pub entries: Vec<Entry>,
}

/// One member in a [`Table`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// The position of the member in its group.
    pub member: usize,
    /// What goes in the place of `…` in the table's caption, or else the whole address.
    pub label: String,
    /// Its value in each column, unless it has no such line.
    pub cells: Vec<Option<Row>>,
    /// Its note, unless the caption has it, and whether it is the odd one out. It may be empty.
    pub note: String,
    /// Its plans, unless the caption has them.
    pub plans: Vec<usize>,
    /// Its rows that are in no column: what few members have, and what is too wide.
    pub rows: Vec<Row>,
}

/// What the cells of a column have in common: their path, sign, and whether they are causes.
type Head = (Path, Sign, bool);

struct Column {
    head: Head,
    /// The cells, by the position of their member.
    cells: HashMap<usize, Row>,
    /// Whether no cell is hidden or unknown.
    is_certain: bool,
}

impl Table {
    /// The spaces between two columns.
    pub const GAP: usize = 2;

    /// Makes a table that is at most `width` wide, notes aside.
    pub(super) fn new(group: &digest::Group<'_>, members: &[Member], width: usize) -> Self {
        let template = Template::new(&members.iter().map(|it| &*it.address).collect::<Vec<_>>());
        let caption = caption(group, members, &template);
        let labels: Vec<_> = template.labels().collect();
        let margin = 4 * group.depth + labels.iter().map(|it| it.width()).max().unwrap_or_default();
        let columns = columns(group);
        let odd: Vec<_> =
            columns.iter().map(|it| (it.head.0.clone(), it.odd_ones(members.len()))).collect();
        let columns = narrowest(columns, width.saturating_sub(margin));
        let entry = |(at, (label, (source, member))): (_, (_, (&digest::Member<'_>, &Member)))| {
            let has_cell = |piece: Piece<'_, '_, '_>| {
                let head = head(piece);
                columns.iter().any(|it| it.head == head && it.cells.contains_key(&at))
            };
            let mut rest = source.lines.clone();
            piece::sift(&mut rest, is_divisible, |piece| Fate::goes_if(has_cell(piece)));
            let odd_in = odd.iter().filter(|(_, odd)| odd.binary_search(&at).is_ok());
            let oddity = headings::oddity(odd_in.map(|(path, _)| path.as_str()));
            let is_odd = !oddity.is_empty();
            let note = if caption.note.is_empty() { member.note.clone() } else { String::new() };
            let entry = Entry {
                member: at,
                label,
                cells: columns.iter().map(|column| column.cells.get(&at).cloned()).collect(),
                note: headings::join([oddity, note]),
                plans: if caption.plans.is_empty() { member.plans.clone() } else { Vec::new() },
                rows: layout::rows(&rest, false),
            };
            (is_odd, entry)
        };
        let sources = labels.into_iter().zip(group.members.iter().zip(members));
        let mut entries: Vec<_> = sources.enumerate().map(entry).collect();
        entries.sort_by_key(|(is_odd, _)| Reverse(*is_odd));
        Self {
            caption,
            columns: columns.iter().map(Column::title).collect(),
            entries: entries.into_iter().map(|(_, entry)| entry).collect(),
        }
    }
}

fn caption(group: &digest::Group<'_>, members: &[Member], template: &Template) -> Caption {
    fn common<T: PartialEq + Clone + Default>(members: &[Member], of: fn(&Member) -> &T) -> T {
        let first = members.first().map(of);
        first
            .filter(|&it| members.iter().all(|member| of(member) == it))
            .cloned()
            .unwrap_or_default()
    }

    let pattern = Some(template.pattern()).filter(|pattern| !pattern.is_empty());
    let type_name = || Some(crate::escape::line(&group.members.first()?.change.type_name).into());
    Caption {
        address: pattern.or_else(type_name).unwrap_or_default(),
        note: common(members, |member| &member.note),
        plans: common(members, |member| &member.plans),
        keys: Vec::new(),
        members: (0..members.len()).collect(),
    }
}

/// Returns a column for each path that most members have a short value at.
fn columns(group: &digest::Group<'_>) -> Vec<Column> {
    let mut cells = Vec::new();
    for (at, member) in group.members.iter().enumerate() {
        piece::visit(&member.lines, is_divisible, |piece| {
            cells.push((head(piece), (at, piece.line)));
        });
    }
    let column = |(head, cells): (Head, Vec<(usize, &Line<'_>)>)| {
        // The scalars of a set all have one path, and a cell holds one value.
        let is_single = cells.is_sorted_by(|a, b| a.0 < b.0);
        let is_common = cells.len() > 1 && 2 * cells.len() >= group.members.len();
        (is_single && is_common).then_some(())?;
        let is_certain =
            cells.iter().all(|(_, it)| !it.node.contains_secret() && !it.node.contains_unknown());
        let cells =
            cells.into_iter().map(|(at, it)| Some((at, cell(it)?))).collect::<Option<_>>()?;
        Some(Column { head, cells, is_certain })
    };
    gather(cells).into_iter().filter_map(column).collect()
}

/// Returns as many of the columns as there is room for, in their order.
fn narrowest(columns: Vec<Column>, mut room: usize) -> Vec<Column> {
    let mut columns: Vec<_> = columns.into_iter().enumerate().collect();
    columns.sort_by_cached_key(|(_, column)| column.width());
    columns.retain(|(_, column)| {
        room.checked_sub(column.width() + Table::GAP).map(|rest| room = rest).is_some()
    });
    columns.sort_by_key(|(at, _)| *at);
    columns.into_iter().map(|(_, column)| column).collect()
}

fn head(piece: Piece<'_, '_, '_>) -> Head {
    (piece.path(), piece.line.sign, piece.is_in_cause())
}

/// Returns the value of a line that takes one row.
fn cell(line: &Line<'_>) -> Option<Row> {
    let line = Line { is_cause: false, ..line.clone() };
    let [row] = <[Row; 1]>::try_from(layout::rows(std::slice::from_ref(&line), false)).ok()?;
    row.value_of(Path::new(&[line.step()]).as_str())
}

impl Column {
    fn title(&self) -> Row {
        let (path, sign, is_cause) = &self.head;
        let label = if *is_cause { headings::CAUSE_COLUMN } else { "" };
        Row::new(0, *sign).with(Role::Plain, path.as_str()).with(Role::Cause, label)
    }

    fn width(&self) -> usize {
        let cells = self.cells.values().map(|cell| cell.text().width());
        cells.fold("+ ".len() + self.title().text().width(), usize::max)
    }

    /// Returns the sorted positions of the members that have a rare value or, rarely, none.
    fn odd_ones(&self, members: usize) -> Vec<usize> {
        let values = gather((0..members).map(|at| (self.cells.get(&at).map(Row::text), at)));
        let is_rare = |sharers: &Vec<usize>| sharers.len() <= (members / MEMBERS_PER_RARE).max(1);
        let mut rare: Vec<_> =
            values.into_iter().map(|it| it.1).filter(is_rare).flatten().collect();
        rare.sort_unstable();
        let common = members - rare.len();
        let is_last_of_three = (rare.len(), common) == (1, 2);
        let are_few = is_last_of_three || common >= COMMON_PER_ODD * rare.len();
        if self.is_certain && are_few { rare } else { Vec::new() }
    }
}
