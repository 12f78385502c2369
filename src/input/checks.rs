//! A plan's `checks`, of which only those that fail are kept.

use jiter::Peek;

use super::reader::{Read, Reader};

#[derive(Clone, Default)]
pub(crate) struct FailedCheck {
    pub(crate) address: String,
    pub(crate) messages: Vec<String>,
}

/// Returns each failing instance, or the check itself where it failed without one.
pub(super) fn read(reader: &mut Reader<'_>) -> Read<Vec<FailedCheck>> {
    list(reader, true)
}

fn list(reader: &mut Reader<'_>, has_instances: bool) -> Read<Vec<FailedCheck>> {
    let checks = reader.demand(&[Peek::Array])?.array(|reader| check(reader, has_instances))?;
    Ok(checks.into_iter().flatten().flatten().collect())
}

fn check(reader: &mut Reader<'_>, has_instances: bool) -> Read<Vec<FailedCheck>> {
    let (mut own, mut status, mut failed) = (FailedCheck::default(), None, Vec::new());
    reader.demand(&[Peek::Object])?.object(|reader, key| {
        match key {
            "address" => own.address = text_in(reader, "to_display")?.unwrap_or_default(),
            "status" => status = text(reader)?,
            "instances" if has_instances => failed = list(reader, false)?,
            "problems" => {
                let messages = reader.demand(&[Peek::Array])?.array(|it| text_in(it, "message"))?;
                own.messages = messages.into_iter().flatten().flatten().collect();
            }
            _ => {}
        }
        Ok(())
    })?;
    if failed.is_empty() && !matches!(status.as_deref(), None | Some("pass" | "unknown")) {
        failed.push(own);
    }
    Ok(failed)
}

fn text(reader: &mut Reader<'_>) -> Read<Option<String>> {
    reader.demand(&[Peek::String])?.string()
}

fn text_in(reader: &mut Reader<'_>, key: &str) -> Read<Option<String>> {
    reader.demand(&[Peek::Object])?.member(key, text)
}
