//! The comment above a resource, and the symbol before it.

use anstyle::Style;

use super::values::Printer;
use crate::escape;
use crate::render::output::{CREATE, DELETE, READ, STRONG, UPDATE};
use crate::tree::{Action, Change, InstanceKey, Mode, Reason};

impl Printer<'_> {
    pub(super) fn heading(&mut self, change: &Change, is_drift: bool) {
        // Terraform sets the comment of a forgotten resource one column further left.
        let margin = if change.action == Action::Forget { " # " } else { "  # " };
        let title = title(change, is_drift);
        self.out.push(margin);
        self.out.line(STRONG, &escape::line(&title));
        for remark in remarks(change, is_drift) {
            self.out.push(margin);
            self.out.line(Style::new(), &escape::line(&remark));
        }
    }

    pub(super) fn action_symbol(&mut self, action: &Action) {
        let plain = Style::new();
        let parts: &[(Style, &str)] = match action {
            Action::Create => &[(CREATE, "  +")],
            Action::Read => &[(READ, " <=")],
            Action::Update => &[(UPDATE, "  ~")],
            Action::Delete => &[(DELETE, "  -")],
            Action::DeleteThenCreate => &[(DELETE, "-"), (plain, "/"), (CREATE, "+")],
            Action::CreateThenDelete => &[(CREATE, "+"), (plain, "/"), (DELETE, "-")],
            Action::CreateAndForget => &[(CREATE, " +"), (plain, "/"), (DELETE, ".")],
            Action::Forget => &[(DELETE, " .")],
            Action::NoOp | Action::Invoke => &[(plain, "   ")],
            _ => &[(UPDATE, "  ?")],
        };
        for &(style, text) in parts {
            self.out.paint(style, text);
        }
    }
}

fn title(change: &Change, is_drift: bool) -> String {
    let address = match &change.deposed {
        Some(key) => format!("{} (deposed object {key})", change.address),
        None => change.address.clone(),
    };
    if let (Action::NoOp, Some(old)) = (&change.action, &change.previous_address) {
        return format!("{old} has moved to {address}");
    }
    let verb = match (&change.action, &change.reason) {
        _ if change.deferred.is_some() => "was deferred",
        (Action::Update, _) if is_drift => "has changed",
        (Action::Delete, _) if is_drift => "has been deleted",
        (Action::Create, _) => "will be created",
        (Action::Read, _) => "will be read during apply",
        (Action::Update, _) => "will be updated in-place",
        (Action::Delete, _) => "will be destroyed",
        (Action::Forget, _) if change.deposed.is_some() => {
            "will be removed from Terraform state, but will not be destroyed"
        }
        (Action::Forget, _) => "will no longer be managed by Terraform, but will not be destroyed",
        (Action::CreateAndForget, _) => {
            "must be replaced, but the existing object will not be destroyed"
        }
        (Action::Invoke, _) => "will be invoked",
        (Action::NoOp, _) => "will be imported",
        (Action::Other(name), _) => return format!("{address} has the unknown action {name}"),
        (_, Some(Reason::Tainted)) => "is tainted, so must be replaced",
        (_, Some(Reason::Requested)) => "will be replaced, as requested",
        (_, Some(Reason::Triggered)) => "will be replaced due to changes in replace_triggered_by",
        _ => "must be replaced",
    };
    format!("{address} {verb}")
}

fn remarks(change: &Change, is_drift: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    remarks.extend(change.deferred.iter().map(|why| format!("(deferred: {why})")));
    if change.action == Action::Forget && change.deposed.is_none() {
        remarks.push("(destroy = false is set in the configuration)".to_owned());
    } else {
        remarks.extend(reason(change).map(|reason| format!("({reason})")));
    }
    if let Mode::Other(mode) = &change.mode {
        remarks.push(format!("(its mode is unknown: {mode})"));
    }
    if change.deposed.is_some()
        && matches!(change.action, Action::Delete | Action::Forget)
        && !is_drift
    {
        remarks.push("(left over from a partially-failed replacement of this instance)".to_owned());
    }
    if let Some(old) = change.previous_address.as_ref().filter(|_| change.action != Action::NoOp) {
        remarks.push(format!("(moved from {old})"));
    }
    if let Some(import) = &change.import {
        if change.action != Action::NoOp || change.previous_address.is_some() {
            let source = import.quoted_id().map(|id| format!("(imported from {id})"));
            remarks.push(source.unwrap_or_else(|| "(will be imported first)".to_owned()));
        }
        if import.generates_config {
            remarks.push("(config will be generated)".to_owned());
        }
        if change.action.destroys() {
            remarks.push("Warning: this will destroy the imported resource".to_owned());
        }
    }
    remarks
}

fn reason(change: &Change) -> Option<String> {
    let absent = |what: &str| format!("because {what} is not in configuration");
    let index = change.index.as_ref().map(InstanceKey::to_string).unwrap_or_default();
    let fixed = match change.reason.as_ref()? {
        Reason::CannotUpdate
        | Reason::Tainted
        | Reason::Requested
        | Reason::Triggered
        | Reason::KeptByConfig
        | Reason::KeptByState => return None,
        Reason::ConfigUnknown => "config refers to values not yet known",
        Reason::DependencyPending => "depends on a resource or a module with changes pending",
        Reason::CheckNested => "config will be reloaded to verify a check block",
        Reason::Disabled => "because enabled is false",
        Reason::WrongRepetition => match change.index {
            None => "because resource uses count or for_each",
            Some(InstanceKey::Each(_)) => "because resource does not use for_each",
            Some(InstanceKey::Count(_)) => "because resource does not use count",
        },
        Reason::NoResourceConfig => {
            return Some(absent(&format!("{}.{}", change.type_name, change.name)));
        }
        Reason::NoModule => return Some(absent(change.module.as_deref()?)),
        Reason::NoMoveTarget => {
            let (old, new) = (change.previous_address.as_deref()?, &change.address);
            return Some(absent(&format!("{old} was moved to {new}, which")));
        }
        Reason::CountIndex => {
            return Some(format!("because index [{index}] is out of range for count"));
        }
        Reason::EachKey => {
            let key = index.replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026");
            return Some(format!("because key [{key}] is not in for_each map"));
        }
        Reason::Other(other) => other,
    };
    Some(fixed.to_owned())
}
