//! Every line of a digest is true, and every change has a line or is counted by a fold.

use std::collections::BTreeMap;

use plandiff::digest::{
    Claim, Digest, Fold, Group, Line, Member, Move, Overview, Passage, Preface, Remark, Section,
    Sign, Size, Topic,
};
use plandiff::tree::{
    Action, Change, Content, Data, Diff, Edit, Mode, Node, Path, Recoding, Scalar, Step, Value,
};

use super::replay;

/// Checks each address against its own tree, whichever address or plan its lines were made from.
pub(super) fn digest(digest: &Digest<'_>) {
    let mut listed = 0;
    for section in &digest.sections {
        for group in &section.groups {
            for member in &group.members {
                for (plan, change) in changes(digest, section.topic, member) {
                    listed += 1;
                    let parts = group.parts.iter().filter(|it| is_in(&it.plans, plan));
                    let lines = parts.flat_map(|part| &part.lines).chain(&member.lines);
                    let lines: Vec<_> = lines.chain(shared(section, group)).collect();
                    if let Some(change) = change {
                        Audit::run(change, &lines, group.depth > 0);
                    }
                }
            }
            is_only_the_same_if_it_is(group);
        }
        counts_what_is_shared(section);
    }
    let count = |diff: &Diff| {
        diff.applied().chain(diff.deferred()).chain(&diff.drift).chain(&diff.outputs).count()
    };
    assert_eq!(listed, digest.plans.iter().map(|plan| count(plan.diff)).sum::<usize>());
}

/// Returns the lines of the section's prefaces that a group refers to.
pub(super) fn shared<'s, 'a>(section: &'s Section<'a>, group: &Group<'a>) -> Vec<&'s Line<'a>> {
    let line = |wanted: &Path| {
        let mut lines = section.prefaces.iter().filter_map(|preface| match preface {
            Preface::Shared { path, line, .. } if path == wanted => Some(line),
            _ => None,
        });
        lines.next().filter(|_| lines.next().is_none()).expect("one shared line has the path")
    };
    group.shares.iter().map(line).collect()
}

fn counts_what_is_shared(section: &Section<'_>) {
    for preface in &section.prefaces {
        if let Preface::Shared { path, resources, .. } = preface {
            let sharers = section.groups.iter().filter(|group| group.shares.contains(path));
            assert_eq!(sharers.map(|group| group.members.len()).sum::<usize>(), *resources);
        }
    }
}

fn is_in(plans: &[usize], plan: usize) -> bool {
    plans.is_empty() || plans.contains(&plan)
}

/// Returns the member's change in each of its plans, where its address tells which that is.
fn changes<'a>(
    digest: &Digest<'a>,
    topic: Topic,
    member: &Member<'a>,
) -> Vec<(usize, Option<&'a Change>)> {
    let plans = digest.plans.iter().enumerate().filter(|(at, _)| is_in(&member.plans, *at));
    let find = |diff: &'a Diff| {
        let changes: Vec<_> = match topic {
            Topic::Drift => diff.drift.iter().collect(),
            Topic::Outputs => diff.outputs.iter().collect(),
            Topic::Deferred => diff.deferred().collect(),
            _ => diff.applied().collect(),
        };
        let mut found = changes.into_iter().filter(|it| it.address == member.change.address);
        found.next().filter(|_| found.next().is_none())
    };
    let change = |(nth, (at, plan)): (usize, (usize, &Overview<'a>))| {
        (at, if nth == 0 { Some(member.change) } else { find(plan.diff) })
    };
    plans.enumerate().map(change).collect()
}

fn is_only_the_same_if_it_is(group: &Group<'_>) {
    fn leaves(change: &Change) -> Vec<(Path, Option<Value<'_>>, Option<Value<'_>>)> {
        let mut leaves = Vec::new();
        change.root().visit(|steps, node| {
            if node.edit() != Edit::Keep && node.children().all(|it| !it.is_noteworthy()) {
                // A line of a text is the same change wherever it stands.
                let is_line = |step: &Step<'_>| step.index().is_some() && node.text().is_some();
                let steps = &steps[..steps.len() - usize::from(steps.last().is_some_and(is_line))];
                leaves.push((Path::new(steps), node.before(), node.after()));
            }
            node.edit() != Edit::Keep
        });
        leaves
    }

    let has_lines = !group.parts.is_empty() || !group.shares.is_empty();
    if group.doubts.is_none() && group.members.len() > 1 && has_lines && !group.is_varied() {
        let first = leaves(group.members[0].change);
        assert!(
            first.iter().flat_map(|it| [it.1, it.2]).flatten().all(Value::is_certain),
            "{group:#?}"
        );
        for member in &group.members {
            assert_eq!(leaves(member.change), first, "called the same: {group:#?}");
        }
    }
}

/// A line at some path, which may be there by way of a repeat.
struct Entry<'l, 'a> {
    line: &'l Line<'a>,
    origin: Origin,
    is_used: bool,
}

/// How a line comes to be at a path.
#[derive(Clone, Copy, Default)]
struct Origin {
    is_repeated: bool,
    /// Which element this is, of those that have the line.
    nth: usize,
}

#[derive(Default)]
struct Audit<'l, 'a> {
    entries: BTreeMap<String, Vec<Entry<'l, 'a>>>,
    /// The paths of the values that have no line.
    unknown: Vec<Path>,
    blank: Vec<Path>,
    /// How many of the blank ones are no members of a new or removed value, and so must be counted.
    blank_edits: usize,
    /// The paths of the unconfigured values that have no line, and how many are not blank too.
    defaults: (Vec<Path>, usize),
    doubts_folded: bool,
    /// A follower's cause may be named only in its note and its fold.
    is_follower: bool,
}

impl<'l, 'a> Audit<'l, 'a> {
    fn run(change: &Change, lines: &[&'l Line<'a>], is_follower: bool) {
        if change.action == Action::Delete && change.mode != Mode::Output && lines.is_empty() {
            return;
        }
        let mut audit = Self { is_follower, ..Self::default() };
        for line in lines {
            audit.index(line, &Path::default(), &[], Origin::default());
            if let Some(Remark::Repeat(repeat)) = line.remark() {
                audit.doubts_folded |= repeat.doubts.folded;
                let attribute = Path::new(&[line.step()]);
                let exceptions: Vec<_> =
                    repeat.exceptions.iter().map(|it| join(&attribute, &it.steps())).collect();
                let originals = lines.iter().filter(|it| it.step() == Step::Key(repeat.original));
                let origin = Origin { is_repeated: true, nth: 0 };
                for original in
                    originals.filter(|it| matches!(it.remark(), None | Some(Remark::Each(_))))
                {
                    audit.index_at(original, &attribute, &exceptions, origin);
                }
                for (line, path) in lines.iter().flat_map(|&it| reworded(it)) {
                    if let [Step::Key(key), inside @ ..] = &path.steps()[..]
                        && *key == repeat.original
                    {
                        audit.add(line, &join(&attribute, inside), &exceptions, origin);
                    }
                }
            }
        }
        let shown = || {
            let mut told = Vec::new();
            for line in lines {
                line.visit(|steps, line| {
                    let (sign, path) = (line.sign.symbol(), Path::new(steps));
                    told.extend(
                        line.inside()
                            .is_empty()
                            .then(|| format!("{sign} {path}: {:?}", line.claim)),
                    );
                });
            }
            let root = change.root();
            format!(
                "{}\n{:?}\n{:?}\n{}",
                change.address,
                root.before(),
                root.after(),
                told.join("\n")
            )
        };
        if let Err(fault) = audit.node(change.root(), &Path::default(), false) {
            panic!("{fault}: {}", shown());
        }
        for (path, entries) in &audit.entries {
            let is_idle = |it: &Entry<'_, '_>| !it.is_used && claims_a_change(it.line);
            assert!(!entries.iter().any(is_idle), "a line at `{path}` is untrue: {}", shown());
        }
        let counted = |kind| {
            let tallies = lines.iter().filter_map(|line| match line.remark() {
                Some(Remark::Folded(fold, tallies)) if *fold == kind => Some(tallies),
                _ => None,
            });
            let unshown = match kind {
                Fold::Unknown => &audit.unknown,
                Fold::Default => &audit.defaults.0,
                _ => &audit.blank,
            };
            let tallies: Vec<_> = tallies.flatten().collect();
            let mut named = tallies.iter().flat_map(|tally| &tally.paths);
            assert!(named.all(|path| unshown.contains(path)), "a fold is untrue: {}", shown());
            tallies.iter().map(|tally| tally.count).sum::<usize>()
        };
        assert_eq!(counted(Fold::Unknown), audit.unknown.len(), "{}", shown());
        let defaults = audit.defaults.1..=audit.defaults.0.len();
        assert!(defaults.contains(&counted(Fold::Default)), "{defaults:?} defaults: {}", shown());
        let blank = audit.blank_edits..=audit.blank.len();
        assert!(blank.contains(&counted(Fold::Blank)), "{blank:?} are blank: {}", shown());
    }

    fn index(&mut self, line: &'l Line<'a>, parent: &Path, exceptions: &[Path], origin: Origin) {
        self.index_at(line, &join(parent, &[line.step()]), exceptions, origin);
    }

    fn index_at(&mut self, line: &'l Line<'a>, path: &Path, exceptions: &[Path], origin: Origin) {
        if let Some(Remark::Reworded(_)) = line.remark() {
            return reworded(line).for_each(|(_, path)| _ = self.add(line, path, &[], origin));
        }
        if line.sign == Sign::Context || !self.add(line, path, exceptions, origin) {
            return;
        }
        match (&line.claim, line.remark()) {
            (Claim::Superseded(old), _) => self.index_at(old, path, exceptions, origin),
            (_, Some(Remark::Each(each))) => {
                assert_eq!(each.is_all, each.steps.len() == line.node.children().count());
                for (nth, &step) in each.steps.iter().enumerate() {
                    let origin = Origin { nth, ..origin };
                    self.index_at(&each.line, &join(path, &[step]), exceptions, origin);
                }
            }
            _ => line.inside().iter().for_each(|it| self.index(it, path, exceptions, origin)),
        }
    }

    /// Puts a line at `path` unless that is excepted, and returns whether it did.
    fn add(
        &mut self,
        line: &'l Line<'a>,
        path: &Path,
        exceptions: &[Path],
        origin: Origin,
    ) -> bool {
        let is_excepted = exceptions.iter().any(|it| is_within(path.as_str(), it.as_str()));
        let entry = (!is_excepted).then_some(Entry { line, origin, is_used: false });
        self.entries.entry(path.to_string()).or_default().extend(entry);
        !is_excepted
    }

    /// Returns whether what is said once of many places, or of a whole text, gives this change.
    fn is_replayed(&mut self, node: Node<'_>, path: &Path) -> bool {
        let entries = self.entries.get_mut(path.as_str()).map_or(&mut [][..], Vec::as_mut_slice);
        let passages = entries.iter().find_map(|it| match &it.line.claim {
            Claim::Text(passages) => Some(passages.as_slice()),
            _ => None,
        });
        let holds = |entry: &Entry<'_, '_>| match entry.line.remark() {
            Some(Remark::Shifted { by, to }) => {
                replay::shift(node, *by, to.get(entry.origin.nth).copied())
            }
            Some(Remark::Reworded(rewording)) => replay::rewording(node, rewording),
            Some(Remark::Respaced(spacing)) => {
                replay::spacing(node, spacing, passages.unwrap_or_default())
            }
            _ => false,
        };
        let is_replayed = entries.iter().any(holds);
        for entry in entries.iter_mut().filter(|_| is_replayed) {
            entry.is_used |= holds(entry) || matches!(entry.line.claim, Claim::Text(_));
        }
        is_replayed
    }

    /// Returns whether a line at `path` passes `test`, and marks those that do.
    fn has(&mut self, path: &Path, test: impl Fn(&Line<'a>) -> bool) -> bool {
        let entries = self.entries.get_mut(path.as_str()).into_iter().flatten();
        let passing = entries.filter(|entry| test(entry.line));
        passing.map(|entry| entry.is_used = true).count() > 0
    }

    fn node(&mut self, node: Node<'_>, path: &Path, is_in_one_sided: bool) -> Result<(), String> {
        self.remarks(node, path)?;
        let sign = match (node.content(), node.edit()) {
            (_, Edit::Keep) if !node.contains_cause() => return Ok(()),
            (Content::Unknown { .. }, _) => Sign::Unknown,
            (_, Edit::Create) => Sign::Create,
            (_, Edit::Delete) => Sign::Delete,
            _ => Sign::Update,
        };
        if sign == Sign::Delete && self.is_repeat_of_less(node, path)
            || sign == Sign::Update && self.is_replayed(node, path)
        {
            return Ok(());
        }
        // A document that is given as text has the lines of its values as well.
        let is_document =
            matches!(node.content(), Content::Embedded { .. }) && sign == Sign::Update;
        if self.has(path, |line| line.sign == sign && tells_all_of(line, node)) && !is_document {
            return Ok(());
        }
        let is_opened = path.as_str().is_empty()
            || self.has(path, |line| match &line.claim {
                Claim::Inside { .. } | Claim::Superseded(_) => line.sign == sign,
                _ => false,
            });
        let is_one_sided = matches!(node.edit(), Edit::Create | Edit::Delete);
        if !is_opened && (!node.forces_replacement() || self.is_follower && sign == Sign::Unknown) {
            if node.contains_unknown()
                && node.shape().is_none()
                && node.children().all(|it| it.edit() != Edit::Create)
            {
                self.unknown.push(path.clone());
                return Ok(());
            }
            if node.is_unconfigured() && (is_blank(node) || is_zero(node)) {
                self.defaults.0.push(path.clone());
                if is_zero(node) {
                    self.defaults.1 += 1;
                    return Ok(());
                }
            }
            if is_blank(node)
                && node.step().index().is_none()
                && (node.edit() != Edit::Update || node.shape().is_none())
            {
                self.blank.push(path.clone());
                self.blank_edits += usize::from(!is_in_one_sided && node.step() != Step::Whole);
                return Ok(());
            }
        }
        if node.children().next().is_none() {
            let is_told = node.edit() == Edit::Keep
                || is_opened && node.contains_ignored()
                || node.shape().is_some() && (is_opened || node.is_partly_unknown());
            return if is_told { Ok(()) } else { Err(format!("`{path}` is not told")) };
        }
        if let Content::Lines(_) = node.content() {
            return Err(format!("the text at `{path}` is not told"));
        }
        for child in node
            .children()
            .filter(|it| !(it.step() == Step::Whole && it.is_null() && sign != Sign::Unknown))
        {
            self.node(child, &join(path, &[child.step()]), is_one_sided)?;
        }
        Ok(())
    }

    /// Returns whether a removed value is told by its original's, which lacks some of its defaults
    /// or is shown where it is not. The repeat must then admit that folded values may differ.
    fn is_repeat_of_less(&mut self, node: Node<'_>, path: &Path) -> bool {
        let entries = self.entries.get(path.as_str()).map_or(&[][..], Vec::as_slice);
        let is_covered = entries
            .iter()
            .filter(|it| it.line.sign == Sign::Delete)
            .all(|it| it.origin.is_repeated)
            && entries.iter().any(|it| {
                it.line.sign == Sign::Delete
                    && (self.doubts_folded || it.line.node.before() == node.before())
            });
        for (_, entries) in
            self.entries.iter_mut().filter(|it| is_covered && is_within(it.0, path.as_str()))
        {
            entries
                .iter_mut()
                .filter(|it| it.line.sign == Sign::Delete)
                .for_each(|it| it.is_used = true);
        }
        is_covered
    }

    /// Checks that what values do not show is remarked on.
    fn remarks(&mut self, node: Node<'_>, path: &Path) -> Result<(), String> {
        let mut says = |path: &Path, test: &dyn Fn(&Remark<'_>) -> bool| {
            self.has(path, |line| line.remark().is_some_and(test))
        };
        for element in node.children().filter(|it| it.is_moved()) {
            let Step::Index { before, after, .. } = element.step() else { continue };
            let is_its = |it: &Move| (Some(it.from), Some(it.to)) == (before, after);
            let is_told = says(
                &join(path, &[element.step()]),
                &|it| matches!(it, Remark::Moved(it) if is_its(it)),
            ) | says(
                path,
                &|it| matches!(it, Remark::Reordered(moves) if moves.iter().any(is_its)),
            );
            is_told.then_some(()).ok_or(format!("a move in `{path}` is not told"))?;
        }
        let is_hidden = matches!(node.content(), Content::Hidden(_));
        let is_told = (!node.is_partly_unknown()
            || says(path, &|it| *it == Remark::PartlyUnknown)
            || is_hidden)
            && node.recoding().is_none_or(|recoding| {
                says(path, &|it| *it == Remark::Recoded(recoding))
                    || recoding == Recoding::KeyOrder
                        && node.children().all(|it| !it.is_noteworthy())
            });
        if let Content::Embedded { inner, .. } = node.content()
            && node.edit() == Edit::Update
            && !node.contains_ignored()
            && node.children().all(|it| !it.is_noteworthy())
        {
            let is_told =
                says(&join(path, &[inner.step()]), &|it| matches!(it, Remark::OnlyLayout(_)))
                    | says(path, &|it| Some(it) == node.recoding().map(Remark::Recoded).as_ref());
            is_told.then_some(()).ok_or(format!("the layout of `{path}` is not told"))?;
        }
        is_told.then_some(()).ok_or(format!("a remark on `{path}` is missing"))
    }
}

fn reworded<'l, 'a>(line: &'l Line<'a>) -> impl Iterator<Item = (&'l Line<'a>, &'l Path)> {
    let values = match line.remark() {
        Some(Remark::Reworded(rewording)) => rewording.values.as_slice(),
        _ => &[],
    };
    values.iter().map(move |(path, _)| (line, path))
}

fn is_zero(node: Node<'_>) -> bool {
    let new = node.after().and_then(Value::scalar);
    node.before().is_none() && matches!(new, Some(Scalar::Bool(false) | Scalar::Number("0")))
}

/// Returns whether `line` gives the change of `node` without further lines.
fn tells_all_of(line: &Line<'_>, node: Node<'_>) -> bool {
    fn data(node: Node<'_>) -> [Option<Data<'_>>; 2] {
        [node.before(), node.after()].map(|side| side.map(Value::data))
    }

    match (&line.claim, line.remark()) {
        (Claim::Value, _) => {
            data(line.node) == data(node)
                && data(node).iter().flatten().all(|side| !matches!(side, Data::Collection(_)))
        }
        (Claim::Text(passages), _) => turns_one_text_into_the_other(passages, node),
        (_, Some(Remark::Large { size, .. })) => {
            node.edit() == Edit::Delete && *size == measure(node)
        }
        _ => false,
    }
}

fn turns_one_text_into_the_other(passages: &[Passage<'_>], node: Node<'_>) -> bool {
    let told = |is_old: bool| {
        let lines = passages.iter().filter_map(|passage| match passage {
            Passage::Changed { old, new } => Some(if is_old { old } else { new }),
            _ => None,
        });
        lines.flatten().copied().collect::<Vec<_>>()
    };
    let actual = |edit| {
        let lines = node.children().filter(|line| line.edit() == edit);
        lines.filter_map(|line| Some(line.text()?.latest().as_str())).collect::<Vec<_>>()
    };
    match node.content() {
        Content::Lines(_) => {
            (told(true), told(false)) == (actual(Edit::Delete), actual(Edit::Create))
        }
        Content::Embedded { text, .. } => {
            let has_all = |text: &str, lines: Vec<&str>| lines.iter().all(|it| text.contains(it));
            has_all(text.before().unwrap().as_str(), told(true))
                && has_all(text.latest().as_str(), told(false))
        }
        _ => false,
    }
}

fn measure(node: Node<'_>) -> Size {
    fn values(node: Node<'_>) -> usize {
        match node.shape().and(node.children().next()) {
            Some(_) => node.children().map(values).sum(),
            None => usize::from(!node.is_null()),
        }
    }

    match node.before().and_then(Value::as_str) {
        Some(text) if text.lines().count() > 1 => Size::Lines(text.lines().count()),
        Some(text) => Size::Characters(text.chars().count()),
        None => Size::Values(values(node)),
    }
}

fn claims_a_change(line: &Line<'_>) -> bool {
    use Remark::{Each, Folded, NoDifference, Repeat, UnseenDifference};

    match line.remark() {
        Some(it) => {
            !matches!(it, Each(_) | Folded(..) | NoDifference { .. } | Repeat(_) | UnseenDifference)
        }
        None => matches!(line.claim, Claim::Value | Claim::Text(_)),
    }
}

/// Returns whether no side has anything but nulls, empty values and objects of those.
fn is_blank(node: Node<'_>) -> bool {
    fn holds_nothing(value: Value<'_>) -> bool {
        match value.data() {
            Data::Scalar(scalar) => scalar == Scalar::Null || value.as_str() == Some(""),
            Data::Collection(shape) => {
                let is_padding = |it: Value<'_>| it.as_str().is_none() && holds_nothing(it);
                value.members().all(|(_, member)| shape.is_keyed() && is_padding(member))
            }
            _ => false,
        }
    }

    !node.contains_unknown() && node.before().into_iter().chain(node.after()).all(holds_nothing)
}

fn join(parent: &Path, steps: &[Step<'_>]) -> Path {
    let mut path = parent.clone();
    for &step in steps {
        path.push(step);
    }
    path
}

fn is_within(path: &str, outer: &str) -> bool {
    let rest = path.strip_prefix(outer);
    rest.is_some_and(|rest| {
        outer.is_empty() || rest.is_empty() || rest.starts_with(['.', '[', ' '])
    })
}
