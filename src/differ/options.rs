//! The choices that a caller has.

use crate::input::Schemas;

/// How to diff. The default hides secrets, suits a review and starts no threads.
///
/// ```
/// use plandiff::{Options, Policy};
///
/// let options = Options::default().policy(Policy::Terraform).parallel(true);
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) schemas: Schemas,
    pub(crate) policy: Policy,
    pub(crate) refresh_only: bool,
    pub(crate) show_sensitive: bool,
    pub(crate) parallel: bool,
}

/// How elements are paired, and which strings are looked into.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Policy {
    /// Pairs equal elements, then by an identifying field, then by similarity, and reports
    /// moves. Looks into JSON, YAML, base64 and gzip.
    #[default]
    Review,
    /// Pairs elements as Terraform does, and looks into JSON alone. Under a schema that the
    /// legacy SDK could have declared, an attribute's `""` is taken for null unless nothing
    /// else explains the update. Meant for [`render::terraform`](crate::render::terraform).
    Terraform,
}

impl Options {
    /// Sets the provider schemas. Those in a self-contained plan are used first.
    pub fn schemas(self, schemas: Schemas) -> Self {
        Self { schemas, ..self }
    }

    /// Sets how elements are paired.
    pub fn policy(self, policy: Policy) -> Self {
        Self { policy, ..self }
    }

    /// Says that the plan was made with `-refresh-only`, so that all drift is listed. The JSON
    /// does not record the mode; without this, it is inferred.
    pub fn refresh_only(self, refresh_only: bool) -> Self {
        Self { refresh_only, ..self }
    }

    /// Puts secrets into the diff, in clear.
    pub fn show_sensitive(self, show_sensitive: bool) -> Self {
        Self { show_sensitive, ..self }
    }

    /// Diffs resources on rayon's current thread pool, if the `rayon` feature is on. The result
    /// is the same.
    pub fn parallel(self, parallel: bool) -> Self {
        Self { parallel, ..self }
    }
}
