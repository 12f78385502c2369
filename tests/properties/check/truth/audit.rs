//! Walks the tree of one change, and finds each edit in a line or in a fold.

use plandiff::digest::{Claim, Fold, Line, Move, Remark, Sign};
use plandiff::tree::{Action, Change, Content, Edit, Mode, Node, Path, Recoding, Step};

use super::index::{Index, join};
use super::values::{is_blank, is_zero, tells_all_of};

#[derive(Default)]
pub(super) struct Audit<'l, 'a> {
    lines: Index<'l, 'a>,
    /// The paths of the values that have no line.
    unknown: Vec<Path>,
    blank: Vec<Path>,
    /// How many of the blank ones are no members of a new or removed value, and so must be counted.
    blank_edits: usize,
    /// The paths of the unconfigured values that have no line, and how many are not blank too.
    defaults: (Vec<Path>, usize),
    /// The paths of the unconfigured zeros that become null and have no line.
    zeros: Vec<Path>,
    /// A follower's cause may be named only in its note and its fold.
    is_follower: bool,
}

impl<'l, 'a> Audit<'l, 'a> {
    pub(super) fn run(change: &Change, lines: &[&'l Line<'a>], is_follower: bool) {
        if change.action == Action::Delete && change.mode != Mode::Output && lines.is_empty() {
            return;
        }
        let mut audit = Self { lines: Index::new(lines), is_follower, ..Self::default() };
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
        assert_eq!(audit.lines.untrue(), None, "a line is untrue: {}", shown());
        let zeros_and_blanks = [&audit.zeros[..], &audit.blank].concat();
        let counted = |kind| {
            let tallies = lines.iter().filter_map(|line| match line.remark() {
                Some(Remark::Folded(fold, tallies)) if *fold == kind => Some(tallies),
                _ => None,
            });
            let unshown = match kind {
                Fold::Unknown => &audit.unknown,
                Fold::Default => &audit.defaults.0,
                Fold::Zero => &zeros_and_blanks,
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
        assert!(audit.zeros.is_empty() || change.action.replaces(), "{}", shown());
        let fold = if audit.zeros.is_empty() { Fold::Blank } else { Fold::Zero };
        let blank = audit.zeros.len() + audit.blank_edits..=zeros_and_blanks.len();
        assert!(blank.contains(&counted(fold)), "{blank:?} are blank: {}", shown());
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
        if sign == Sign::Delete && self.lines.is_repeat_of_less(node, path)
            || sign == Sign::Update && self.lines.is_replayed(node, path)
        {
            return Ok(());
        }
        // A document that is given as text has the lines of its values as well.
        let is_document =
            matches!(node.content(), Content::Embedded { .. }) && sign == Sign::Update;
        if self.lines.has(path, |line| line.sign == sign && tells_all_of(line, node))
            && !is_document
        {
            return Ok(());
        }
        let is_opened = path.as_str().is_empty()
            || self.lines.has(path, |line| match &line.claim {
                Claim::Inside { .. } | Claim::Superseded(_) => line.sign == sign,
                _ => false,
            });
        // All that a filter leaves of such a value is its remark, which is checked above.
        if (node.recoding().is_some() || node.is_partly_unknown())
            && node.contains_ignored()
            && node.children().next().is_none()
        {
            return Ok(());
        }
        let is_one_sided = matches!(node.edit(), Edit::Create | Edit::Delete);
        if !is_opened && (!node.forces_replacement() || self.is_follower && sign == Sign::Unknown) {
            if node.contains_unknown()
                && node.shape().is_none()
                && node.children().all(|it| it.edit() != Edit::Create)
            {
                self.unknown.push(path.clone());
                return Ok(());
            }
            if node.is_unconfigured() && is_zero(node) && sign == Sign::Delete {
                self.zeros.push(path.clone());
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

    /// Checks that what values do not show is remarked on.
    fn remarks(&mut self, node: Node<'_>, path: &Path) -> Result<(), String> {
        let mut says = |path: &Path, test: &dyn Fn(&Remark<'_>) -> bool| {
            self.lines.has(path, |line| line.remark().is_some_and(test))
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
