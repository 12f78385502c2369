//! The fuzz targets. Each takes any bytes, and panics if a property does not hold.

use crate::generate::{Case, Flavour, Flow};
use crate::{check, stretch};

/// Takes the bytes for a plan file.
pub fn raw_plan(bytes: &[u8]) {
    check::any_input(bytes);
}

/// Takes the bytes for a schema file, and diffs a plan that was made to suit it.
pub fn raw_schema(bytes: &[u8]) {
    check::case(&Case::for_schema(bytes));
}

/// Builds a schema and a plan that Terraform could have written.
pub fn well_formed(bytes: &[u8]) {
    check::case(&Case::new(bytes, Flavour::WellFormed));
}

/// Builds a schema and a plan in which kinds do not match, and then damages the file.
pub fn confused(bytes: &[u8]) {
    let case = Case::new(bytes, Flavour::Confused);
    check::case(&case);
    check::errors(&case, bytes.iter().copied().map(usize::from).sum());
}

/// Diffs documents inside strings. Input of the form `CHOICES␞OLD␞NEW`, in UTF-8, gives the
/// two strings itself. From any other, documents are built.
pub fn documents(bytes: &[u8]) {
    let parts: Vec<_> = str::from_utf8(bytes).unwrap_or_default().split('\x1e').collect();
    check::case(&match parts[..] {
        [choices, old, new] if !check::reveals_a_secret(&[old, new].concat()) => {
            Case::for_texts(choices.as_bytes(), old, new)
        }
        _ => Case::new(bytes, Flavour::Documents),
    });
}

/// Builds a plan with one edit in many places, and with encoded parts and unset defaults.
pub fn broad(bytes: &[u8]) {
    check::case(&Case::broad(bytes));
}

/// Builds plans in which a secret flows from a mark in the state, the configuration or another
/// plan to an unmarked copy, and confuses the kinds in some.
pub fn flows(bytes: &[u8]) {
    check::flow(&Flow::new(bytes));
}

/// Builds a plan, and puts many copies of one of its values beneath a long key or address.
pub fn stretched(bytes: &[u8]) {
    let Some(([flavour, choices @ ..], bytes)) = bytes.split_first_chunk::<16>() else { return };
    let flavours = [Flavour::WellFormed, Flavour::Confused, Flavour::Documents];
    let case = Case::new(bytes, flavours[usize::from(*flavour) % flavours.len()]);
    if let Some(plans) = stretch::twice(&case.plan(), choices) {
        check::stretched(&case, &plans);
    }
}
