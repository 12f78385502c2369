//! Makes plans from a fuzzer's bytes, and remembers what a right diff of them must say.

mod broad;
mod change;
mod choices;
mod document;
mod edit;
mod entry;
mod flow;
mod item;
mod paths;
mod plan;
mod schema;
mod secret;
mod text;
mod value;

pub(crate) use broad::WRITTEN;
pub(crate) use document::Format;
pub(crate) use entry::{Entry, Section};
pub(crate) use flow::{Flow, ORDINARY};
pub(crate) use item::{Data, Item};
pub(crate) use plan::Case;
pub(crate) use secret::{MARKER, SHORT_SECRET};
pub(crate) use text::{FORGED_LINE, FORGED_TAG, MENTION, UNIQUE};

use choices::Choices;

/// How many values a resource, or an edit of one, may have besides those that its type demands.
const FUEL: usize = 48;

/// What a plan is like as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flavour {
    /// As Terraform could have written it.
    WellFormed,
    /// With kinds that do not match: in values, masks, path steps and the schema.
    Confused,
    /// Well formed, and most strings hold documents.
    Documents,
}

struct Generator<'a> {
    choose: Choices<'a>,
    flavour: Flavour,
    /// Whether the differ is given the schema, so that its `sensitive` flags count.
    has_schema: bool,
    /// Plans before Terraform 0.15 have no sensitivity masks.
    has_masks: bool,
    /// Whether anything may be secret. Where nothing is, nothing may be hidden.
    has_secrets: bool,
    /// The secrets of which an unmarked copy may be made here.
    copyable: Vec<String>,
    /// How many more values the current resource may have.
    fuel: usize,
    serial: usize,
}

impl<'a> Generator<'a> {
    fn new(bytes: &'a [u8], flavour: Flavour) -> Self {
        let mut choose = Choices::new(bytes);
        let (has_schema, has_masks) = (!choose.one_in(3), !choose.one_in(12));
        let has_secrets = !choose.one_in(3);
        let copyable = Vec::new();
        Self { choose, flavour, has_schema, has_masks, has_secrets, copyable, fuel: 0, serial: 0 }
    }

    /// Returns true now and then, in a confused plan.
    fn confuses(&mut self, one_in: usize) -> bool {
        self.flavour == Flavour::Confused && self.choose.one_in(one_in)
    }

    fn next_serial(&mut self) -> usize {
        self.serial += 1;
        self.serial
    }

    /// Makes up to `most` things, and none once the fuel is spent.
    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        let count = self.choose.below(most + 1).min(self.fuel);
        self.fuel -= count;
        (0..count).map(|_| make(self)).collect()
    }
}
