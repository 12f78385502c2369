//! Lines to rows: a chain of lines becomes one path, and what fits goes on one row.

use super::row::{Role, Row, WIDTH};
use super::texts::{self, Spelling, Words};
use super::wording::{self, UNKNOWN};
use super::{folds, inline};
use crate::digest::{Claim, Each, Line, Remark, Rewording, Sign};
use crate::escape;
use crate::tree::{Content, Data, Scalar, Sides, Text, Value};

/// A path is repeated on its children's rows, and not given its own, up to this many bytes.
const MOST_REPEATED: usize = 80;
/// However long its path, a value may take this much of a row.
const LEAST_ROOM: usize = 60;
/// Most values are no longer than this, with their ` = `.
const USUAL_VALUE: usize = 16;

pub(super) fn rows(lines: &[Line<'_>], is_expanded: bool) -> Vec<Row> {
    let mut layout = Layout { rows: Vec::new(), is_expanded };
    let mut path = String::new();
    for line in lines.iter().filter(|line| !line.is_fold()) {
        layout.line(line, &mut path, Indent::default());
    }
    layout.rows.extend(folds::row(lines));
    if escape::have_lookalikes(layout.rows.iter().map(Row::text)) {
        layout.rows.iter_mut().for_each(Row::reveal_selectors);
    }
    layout.rows
}

struct Layout {
    rows: Vec<Row>,
    is_expanded: bool,
}

/// What a row inherits from the lines around its own.
#[derive(Clone, Copy, Default)]
struct Indent {
    depth: usize,
    /// Whether one of them is a cause of replacement, and has no row for the label.
    is_cause: bool,
}

/// Where a row goes.
#[derive(Clone, Copy)]
struct At<'p> {
    /// The steps that no row above spells.
    path: &'p str,
    indent: Indent,
}

impl Layout {
    /// Adds the rows of `line`, whose parent's path is `path`.
    fn line(&mut self, line: &Line<'_>, path: &mut String, indent: Indent) {
        let length = path.len();
        line.step().push_to(path);
        self.claim(line, path, indent);
        path.truncate(length);
    }

    fn claim(&mut self, line: &Line<'_>, path: &mut String, mut indent: Indent) {
        indent.is_cause |= line.is_cause;
        let at = At { path, indent };
        match &line.claim {
            Claim::Value => self.value(line, at),
            Claim::Inside { .. } => {
                if !self.push_inline(line, at) {
                    if let Some(text) = line.short_base64() {
                        self.scalar(text.map(Scalar::String), at);
                    }
                    self.inside(line, path, indent);
                }
            }
            Claim::Superseded(old) => self.superseded(line.sign, old, at),
            Claim::Text(passages) => {
                self.push(at.heading(line.sign), at);
                texts::changed(passages, indent.depth + 1, self.is_expanded, &mut self.rows);
            }
            Claim::Remark(remark) => self.remark(line, remark, at),
        }
    }

    /// Adds a value that has one side as one row, if it fits.
    fn push_inline(&mut self, line: &Line<'_>, at: At<'_>) -> bool {
        let (role, room) = match line.sign {
            _ if line.node.shape().is_none() => return false,
            Sign::Context => (Role::Note, usize::MAX),
            _ if line.inside().is_empty() => (role(line.sign), usize::MAX),
            Sign::Create => (Role::New, at.room()),
            // What goes is read less closely than what comes, so it may wrap.
            Sign::Delete => (Role::Old, at.room() + WIDTH),
            Sign::Update | Sign::Unknown => return false,
        };
        let value =
            inline::value(line, room).or_else(|| line.inside().is_empty().then(|| "[...]".into()));
        value.map(|value| self.push(at.assignment(line.sign).with(role, &value), at)).is_some()
    }

    fn inside(&mut self, outer: &Line<'_>, path: &mut String, mut indent: Indent) {
        let (sign, lines) = (outer.sign, outer.inside());
        // A label is given once, on a heading, unless it is for the two halves of one value.
        let needs_heading =
            indent.is_cause && !matches!(outer.node.content(), Content::Retyped { .. });
        let changes = lines.iter().filter(|line| line.sign != Sign::Context).count();
        let repeated = path.len() * changes.saturating_sub(usize::from(sign == Sign::Update));
        let is_flat =
            repeated <= MOST_REPEATED && !needs_heading || changes == 1 || path.is_empty();
        let mut inner_path = String::new();
        if !is_flat {
            let at = At { path, indent };
            self.push(at.heading(sign), at);
            indent = Indent { depth: indent.depth + 1, is_cause: false };
        }
        let path = if is_flat { path } else { &mut inner_path };
        for line in lines {
            self.line(line, path, indent);
        }
    }

    fn value(&mut self, line: &Line<'_>, at: At<'_>) {
        let row = || at.assignment(line.sign);
        let row = match line.node.content() {
            Content::Scalar(Sides::Kept(kept)) if line.sign == Sign::Context => {
                row().write(Role::Note, |out| kept.push_to(out))
            }
            Content::Scalar(sides) => return self.scalar(sides, at),
            Content::Hidden(hidden) => row()
                .with(Role::Note, Text::PLACEHOLDER)
                .with(Role::Note, wording::sensitivity(hidden, line.node.edit())),
            _ => match (
                line.node.before().and_then(Value::scalar),
                line.node.after().map(Value::data),
            ) {
                (Some(old), Some(Data::Scalar(new))) => {
                    return self.scalar(Sides::Changed(old, new), at);
                }
                (_, Some(Data::Unknown)) => row().with(Role::Note, UNKNOWN),
                _ => row().with(Role::Note, wording::WRITE_ONLY),
            },
        };
        self.push(row, at);
    }

    fn scalar(&mut self, sides: Sides<Scalar<'_>>, at: At<'_>) {
        let sign = match sides {
            Sides::Changed(old, new) => return self.changed_scalar(old, new, at),
            Sides::Created(_) => Sign::Create,
            Sides::Deleted(_) => Sign::Delete,
            Sides::Kept(_) => Sign::Update,
        };
        match sides.latest() {
            Scalar::String(text) if text.as_str().trim_end_matches('\n').contains('\n') => {
                self.push(at.heading(sign), at);
                let sign = if sign == Sign::Update { Sign::Context } else { sign };
                texts::whole(text.as_str(), sign, at.indent.depth + 1, &mut self.rows);
            }
            scalar => {
                self.push(at.assignment(sign).write(role(sign), |out| scalar.push_to(out)), at);
            }
        }
    }

    fn changed_scalar(&mut self, old: Scalar<'_>, new: Scalar<'_>, at: At<'_>) {
        let row = at.assignment(Sign::Update);
        let (Scalar::String(old), Scalar::String(new)) = (old, new) else {
            let row = row.write(Role::Old, |out| old.push_to(out)).with(Role::Plain, " -> ");
            return self.push(row.write(Role::New, |out| new.push_to(out)), at);
        };
        let (old, new) = (old.as_str(), new.as_str());
        let words = Words::new(old, new, Spelling::Quoted, self.is_expanded);
        if old.len() + new.len() <= at.room() {
            return self.push(words.new_side(words.old(row).with(Role::Plain, " -> ")), at);
        }
        self.push(at.heading(Sign::Update), at);
        self.rows.push(words.old(Row::new(at.indent.depth + 1, Sign::Delete)));
        self.rows.push(words.new_side(Row::new(at.indent.depth + 1, Sign::Create)));
    }

    fn superseded(&mut self, sign: Sign, old: &Line<'_>, at: At<'_>) {
        let (role, new) =
            if sign == Sign::Unknown { (Role::Note, UNKNOWN) } else { (Role::New, "null") };
        let room = if old.remark().is_some() { usize::MAX } else { at.room() + WIDTH };
        if let Some(old) = inline::value(old, room) {
            let row = at.assignment(sign).with(Role::Old, &old).with(Role::Plain, " -> ");
            return self.push(row.with(role, new), at);
        }
        self.push(at.assignment(sign).with(role, new).with(Role::Note, wording::IN_PLACE_OF), at);
        self.line(old, &mut String::new(), Indent { depth: at.indent.depth + 1, is_cause: false });
    }

    fn remark(&mut self, line: &Line<'_>, remark: &Remark<'_>, at: At<'_>) {
        let row = match remark {
            Remark::Large { .. } => {
                let size = inline::value(line, usize::MAX).unwrap_or_default();
                at.assignment(line.sign).with(Role::Old, &size)
            }
            Remark::Each(each) => return self.each(each, &wording::remark(remark, line.node), at),
            Remark::Reworded(rewording) => {
                return self.rewording(rewording, &wording::remark(remark, line.node), at);
            }
            _ => {
                let role =
                    if *remark == Remark::UnseenDifference { Role::Cause } else { Role::Note };
                Row::new(at.indent.depth, line.sign)
                    .with(Role::Plain, at.path)
                    .with(Role::Plain, if at.path.is_empty() { "" } else { ": " })
                    .with(role, &wording::remark(remark, line.node))
            }
        };
        self.push(row, at);
    }

    /// Adds the edits of many elements under a `*`, with `which` elements they are.
    fn each(&mut self, each: &Each<'_>, which: &str, at: At<'_>) {
        let follows_document = at.path.ends_with(')');
        let star = match each.line.step().key() {
            Some(_) if follows_document => " *",
            Some(_) if at.path.is_empty() => "*",
            Some(_) => ".*",
            None if follows_document => " [*]",
            None => "[*]",
        };
        let path = [at.path, star].concat();
        let (at, first) = (At { path: &path, ..at }, self.rows.len());
        let unlabelled = |depth| Indent { depth, is_cause: false };
        let with_which = |row: Row| row.with(Role::Note, "  ").with(Role::Note, which);
        if is_one_value(&each.line) {
            self.claim(&each.line, &mut path.clone(), unlabelled(at.indent.depth));
            let mut rows = self.rows.split_off(first).into_iter();
            if let (Some(row), None) = (rows.next(), rows.next())
                && row.text().len() + which.len() <= WIDTH
            {
                return self.push(with_which(row), at);
            }
        }
        self.push(with_which(at.heading(Sign::Update)), at);
        self.claim(&each.line, &mut String::new(), unlabelled(at.indent.depth + 1));
    }

    /// Adds the two words, and under them the new values, as many to a row as fit.
    fn rewording(&mut self, rewording: &Rewording<'_>, counted: &str, at: At<'_>) {
        let heading = Row::new(at.indent.depth, Sign::Update)
            .with(Role::Note, wording::EACH)
            .write(Role::Old, |out| escape::push_quoted(out, rewording.from))
            .with(Role::Plain, " -> ")
            .write(Role::New, |out| escape::push_quoted(out, rewording.to));
        self.rows.push(heading.with(Role::Note, counted));
        for (path, value) in &rewording.values {
            let length = path.as_str().len() + value.len() + r#",  = """#.len();
            let has_room =
                |row: &mut Row| row.depth() > at.indent.depth && row.text().len() + length <= WIDTH;
            let row = match self.rows.pop_if(has_room) {
                Some(row) => row.with(Role::Plain, ", "),
                None => Row::new(at.indent.depth + 1, Sign::Update),
            };
            let row = row.with(Role::Plain, path.as_str()).with(Role::Plain, " = ");
            self.rows.push(row.write(Role::New, |out| escape::push_quoted(out, value)));
        }
    }

    fn push(&mut self, row: Row, at: At<'_>) {
        let is_labelled = at.indent.is_cause && row.sign() != Sign::Context;
        self.rows.push(if is_labelled { row.with(Role::Cause, wording::CAUSE) } else { row });
    }
}

impl At<'_> {
    fn room(self) -> usize {
        WIDTH.saturating_sub(self.path.len() + 2 * self.indent.depth).max(LEAST_ROOM)
    }

    /// Starts a row that others are nested under.
    fn heading(self, sign: Sign) -> Row {
        let path = if self.path.is_empty() { wording::ROOT } else { self.path };
        Row::new(self.indent.depth, sign).with(Role::Plain, path)
    }

    /// Starts a row that goes on with a value.
    fn assignment(self, sign: Sign) -> Row {
        Row::new(self.indent.depth, sign)
            .sized(self.path.len() + USUAL_VALUE)
            .with(Role::Plain, self.path)
            .with(Role::Plain, if self.path.is_empty() { "" } else { " = " })
    }
}

/// Returns whether a line leads to a single value, which may then fit one row.
fn is_one_value(line: &Line<'_>) -> bool {
    match line.inside() {
        [only] => is_one_value(only),
        [] => !matches!(line.remark(), Some(Remark::Each(_))),
        _ => line.sign != Sign::Update,
    }
}

fn role(sign: Sign) -> Role {
    match sign {
        Sign::Create => Role::New,
        Sign::Delete => Role::Old,
        Sign::Update | Sign::Unknown | Sign::Context => Role::Note,
    }
}
