//! What all the entries of one plan share: their text, their schemas and their secrets.

use foldhash::HashMap;

use super::secrets::survey::{Survey, secrets_of};
use super::secrets::{Secret, Secrets};
use super::subject::{Subject, may_mark};
use super::walk::{Secrecy, Walk};
use super::{Options, vocabulary};
use crate::input::configuration::ModuleId;
use crate::input::entry::Entry;
use crate::input::types::Type;
use crate::input::value::{Document, Refusal};
use crate::input::{Category, Plan, Schemas};
use crate::limits::MAX_DEPTH;
use crate::parallel;
use crate::tree::store::Flags;
use crate::tree::{Mode, Step};

/// The list of a plan that an entry stands in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Resources,
    Drift,
    Outputs,
    Invocations,
}

pub(super) type Listed<'a> = (Section, &'a Entry);

pub(super) struct Context<'a> {
    pub(super) plan: &'a Plan,
    pub(super) options: &'a Options,
    pub(super) schemas: Schemas,
    /// The secrets that are hidden wherever they stand in the plan.
    pub(super) secrets: Secrets,
    /// Whether some resource has neither masks nor a schema, and so may feed secrets to outputs.
    has_blind_resources: bool,
}

impl<'a> Context<'a> {
    /// # Errors
    ///
    /// Gives the address of an entry that nests too deeply.
    pub(super) fn new(plan: &'a Plan, options: &'a Options) -> Result<Self, String> {
        let schemas = [plan.schemas.clone(), options.schemas.clone()].into_iter().collect();
        let mut context = Self {
            plan,
            options,
            schemas,
            secrets: Secrets::default(),
            has_blind_resources: false,
        };
        if !options.show_sensitive {
            context.has_blind_resources =
                plan.resources.iter().any(|entry| context.is_blind((Section::Resources, entry)));
            context.secrets = Secrets::new(context.find_secrets()?);
        }
        Ok(context)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Listed<'a>> + use<'a> {
        let plan = self.plan;
        [
            (Section::Resources, &plan.resources),
            (Section::Drift, &plan.drift),
            (Section::Outputs, &plan.outputs),
            (Section::Invocations, &plan.invocations),
        ]
        .into_iter()
        .flat_map(|(section, entries)| entries.iter().map(move |entry| (section, entry)))
    }

    pub(super) fn parse(&self, listed: Listed<'a>) -> Result<Subject<'_>, Refusal> {
        let (section, entry) = listed;
        let mode = match section {
            Section::Resources | Section::Drift => vocabulary::mode(entry),
            Section::Outputs => Mode::Output,
            Section::Invocations => Mode::Action,
        };
        let masks = !self.options.show_sensitive;
        Subject::parse(entry, mode, self.schema(listed), &self.plan.text, masks)
    }

    pub(super) fn secrecy(&self, listed: Listed<'_>) -> Secrecy<'_> {
        if self.options.show_sensitive {
            Secrecy::Open
        } else if self.is_blind(listed) {
            Secrecy::Blind(&self.secrets)
        } else {
            Secrecy::Marked(&self.secrets)
        }
    }

    fn is_blind(&self, listed: Listed<'_>) -> bool {
        let (section, entry) = listed;
        let has_values = entry.trees.before.is_some() || entry.trees.after.is_some();
        has_values
            && !entry.trees.has_masks()
            && match section {
                Section::Resources | Section::Drift => self.schema(listed).is_none(),
                Section::Outputs => self.has_blind_resources || self.schemas.is_empty(),
                // Actions are younger than masks, and leave out one that marks nothing.
                Section::Invocations => false,
            }
    }

    fn schema(&self, (section, entry): Listed<'_>) -> Option<&Type> {
        let category = match (section, entry.mode.as_deref()) {
            (Section::Outputs, _) => return None,
            (Section::Invocations, _) => Category::Action,
            (_, Some("data")) => Category::DataSource,
            _ => Category::Resource,
        };
        self.schemas.find(&entry.provider, category, &entry.type_name)
    }

    /// Returns the sensitive variables, and each secret of which its own resource has a copy.
    fn find_secrets(&self) -> Result<Vec<Secret>, String> {
        let mut secrets = Vec::new();
        let root = self.plan.configuration().and_then(|all| all.module(ModuleId::ROOT));
        let is_sensitive = |name| Some(root?.variables.get(name)?.is_sensitive);
        for (name, value) in
            self.plan.variables.iter().filter(|it| is_sensitive(&it.0) == Some(true))
        {
            match Document::json(value.of(&self.plan.text), MAX_DEPTH) {
                Ok(value) => secrets.extend(secrets_of(value.root(), name)),
                Err(Refusal::TooDeep) => return Err(format!("var.{name}")),
                Err(Refusal::Invalid) => {}
            }
        }
        let entries: Vec<_> = self.entries().collect();
        let is_marked = parallel::map(self.options.parallel, &entries, |&e| self.may_be_marked(e));
        let mut groups = HashMap::<&str, Vec<Listed<'a>>>::default();
        for ((_, entry), _) in entries.iter().zip(is_marked).filter(|(_, is_marked)| *is_marked) {
            groups.entry(&entry.address).or_default();
        }
        for listed in entries {
            if let Some(group) = groups.get_mut(listed.1.address.as_str()) {
                group.push(listed);
            }
        }
        let groups: Vec<_> = groups.into_values().collect();
        let found = parallel::map(self.options.parallel, &groups, |group| self.survey(group));
        secrets.extend(found.into_iter().flatten());
        Ok(secrets)
    }

    fn may_be_marked(&self, listed: Listed<'_>) -> bool {
        let (entry, text) = (listed.1, &self.plan.text);
        let masks = [entry.trees.before_sensitive, entry.trees.after_sensitive];
        entry.declared_sensitive
            || masks.into_iter().flatten().any(|mask| may_mark(mask.of(text)))
            || self.schema(listed).is_some_and(Type::has_secrets)
    }

    /// Surveys the entries of one address. The walk itself says what is marked, so that the two
    /// cannot disagree. An entry that does not parse is reported when it is diffed.
    fn survey(&self, group: &[Listed<'a>]) -> Vec<Secret> {
        let subjects: Vec<_> = group.iter().filter_map(|&listed| self.parse(listed).ok()).collect();
        let mut survey = Survey::default();
        for subject in &subjects {
            let mut walk = Walk::new(self.options.policy, Secrecy::Survey, "");
            walk.node(Step::Whole, &mut subject.cursor(), Flags::NONE);
            for side in subject.cursor().values() {
                survey.add(&subject.entry.type_name, side, &walk.hidden);
            }
            subject.importing().into_iter().for_each(|importing| survey.add_import(importing));
        }
        // Before masks, sensitivity did not follow references, so a copy may be anywhere.
        if group.iter().all(|(_, entry)| entry.trees.has_masks()) {
            survey.copied()
        } else {
            survey.all()
        }
    }
}
