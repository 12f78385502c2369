//! Where a node lies: one spelling that is printed, parsed and matched.

mod parse;
mod pattern;
mod step;

use std::fmt;
use std::hash::{Hash, Hasher};

pub use parse::InvalidPath;
pub use pattern::Pattern;
pub(crate) use pattern::Progress;
pub use step::{Label, Step};

/// The steps from a root to a node, owned. It displays as the review spells it, safe to print,
/// and two paths are equal if they are spelled alike.
///
/// ```
/// use plandiff::tree::{Path, Pattern, Step};
///
/// let path: Path = r#"policy (json) Statement["Logs"].Action[0]"#.parse()?;
/// assert_eq!(path.steps().first(), Some(&Step::Key("policy")));
/// assert!(Pattern::new("policy.Statement.Action").matches(&path.steps()));
/// # Ok::<(), plandiff::tree::InvalidPath>(())
/// ```
#[derive(Clone, Default)]
pub struct Path {
    spelling: String,
    /// Each step, with its key or name taken out and put beside it.
    steps: Vec<(Step<'static>, Box<str>)>,
}

impl Path {
    /// Copies the steps that [`Node::visit`](super::Node::visit) gives.
    pub fn new(steps: &[Step<'_>]) -> Self {
        let mut path = Self::default();
        for &step in steps {
            path.push(step);
        }
        path
    }

    /// Returns about how many bytes a copy of `steps` would take, without making one.
    pub(crate) fn weigh(steps: &[Step<'_>]) -> usize {
        const BYTES_PER_STEP: usize = 16;

        let text = |step: &Step<'_>| step.key().or(step.name()).map_or(0, str::len);
        steps.iter().map(|step| BYTES_PER_STEP + text(step)).sum()
    }

    /// Adds a step at the end.
    pub fn push(&mut self, step: Step<'_>) {
        if step != Step::Whole {
            step.push_to(&mut self.spelling);
            let text = step.key().or(step.name()).unwrap_or_default();
            self.steps.push((with_text(step, ""), text.into()));
        }
    }

    /// Returns the steps.
    pub fn steps(&self) -> Vec<Step<'_>> {
        self.steps.iter().map(|(step, text)| with_text(*step, text)).collect()
    }

    /// Returns the spelling, which is empty for a root.
    pub fn as_str(&self) -> &str {
        &self.spelling
    }
}

/// Returns `step` with `text` for its key or its name, if it has one.
fn with_text<'t>(step: Step<'_>, text: &'t str) -> Step<'t> {
    match step {
        Step::Whole => Step::Whole,
        Step::Key(_) => Step::Key(text),
        Step::Index { before, after, label } => {
            let label = match label {
                Label::Name(_) => Label::Name(text),
                Label::Position => Label::Position,
                Label::FormerPosition => Label::FormerPosition,
                Label::Nameless => Label::Nameless,
            };
            Step::Index { before, after, label }
        }
        Step::Document(encoding) => Step::Document(encoding),
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        self.spelling == other.spelling
    }
}

impl Eq for Path {}

impl Hash for Path {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.spelling.hash(state);
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spelling)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Path({self})")
    }
}
