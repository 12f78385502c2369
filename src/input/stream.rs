//! Finds the plans in a text that may hold several, with log lines between them.
//!
//! Whatever looks like a part of a plan is read or refused. To pass over it would let a gate
//! pass on what is left.

use foldhash::HashSet;

use super::envelope::Envelope;
use super::fault::line_at;
use super::lookalike::{self, Announcement, continues_json, has_plan_key};
use crate::error::{Cause, Found};

/// Returns every plan in `text`, or says what the text is instead.
pub(super) fn find_plans(text: &str) -> Result<Vec<Envelope>, Cause> {
    let mut search = Search { text, ..Search::default() };
    let mut offset = 0;
    loop {
        // Files joined with `cat` each bring their byte order mark.
        let rest = text.get(offset..).unwrap_or_default();
        let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if rest.is_empty() {
            return search.finish();
        }
        offset = search.step(text.len() - rest.len(), rest)?;
    }
}

#[derive(Default)]
struct Search<'t> {
    text: &'t str,
    /// Each plan, and its JSON.
    plans: Vec<(Envelope, &'t str)>,
    /// The first JSON that was passed over.
    passed_over: Option<Found>,
    /// The changes that the events of `plan -json` tell of.
    announced: Vec<Announcement>,
    /// Where each of GitHub's workflow commands with a plan in it starts, and its text.
    echoes: Vec<(usize, &'t str)>,
    /// The end of the last line that was found to hold a plan's key.
    suspect_until: usize,
}

impl<'t> Search<'t> {
    /// Reads the object or the log text that `rest` starts with, and returns where to go on.
    fn step(&mut self, offset: usize, rest: &'t str) -> Result<usize, Cause> {
        let inside = rest.strip_prefix('{').map(str::trim_start);
        if inside.is_some_and(|inside| inside.is_empty() || inside.starts_with(['"', '}'])) {
            return self.object(offset);
        }
        // One line may hold many objects, and is searched only once.
        if offset >= self.suspect_until {
            let line = rest.lines().next().unwrap_or(rest);
            // UTF-16 without its mark is valid UTF-8, full of NUL.
            if line.contains('\0') {
                return Err(Cause::Encoding);
            }
            let (is_suspect, is_echo) = (has_plan_key(line), line.starts_with("::"));
            self.echoes.extend((is_suspect && is_echo).then_some((offset, line)));
            if !(is_suspect || Announcement::may_be_in(line)) || is_echo {
                return Ok(offset + lookalike::opening_at_line_end(rest).unwrap_or(line.len()));
            }
            self.suspect_until = offset + line.len();
        }
        // A plan behind a prefix, such as a CI log's timestamp.
        let line = self.text.get(offset..self.suspect_until).unwrap_or_default();
        let prefix = line.split("{\"").next().unwrap_or(line);
        if has_plan_key(prefix) {
            return Err(lookalike::fragment(self.text, offset, line));
        }
        // `[network] {...}` is how Terragrunt labels a line. Without the `]` it is an array.
        if prefix.len() < line.len() && prefix.starts_with('[') && !prefix.contains(']') {
            return Err(Cause::Wrapped { line: line_at(self.text, offset) });
        }
        Ok(offset + prefix.len().max(1))
    }

    fn object(&mut self, start: usize) -> Result<usize, Cause> {
        let (mut envelope, end) = Envelope::read(self.text, start)?;
        if let Some(plan) = envelope.test_plan.take() {
            envelope = *plan;
        }
        let json = self.text.get(start..end).unwrap_or_default();
        let found = envelope.other_document();
        // Tools log in JSON too. Any other document is not ours to pass over.
        let is_log = matches!(found, Some(Found::EventStream | Found::OtherJson));
        let is_suspect = !is_log || has_plan_key(json);
        if is_suspect && continues_json(self.text.get(end..).unwrap_or_default()) {
            return Err(Cause::Leftover { line: line_at(self.text, end) });
        }
        match found {
            None if envelope.has_lost_changes(self.text) => {
                return Err(Cause::NotAPlan(Found::Excerpt));
            }
            None => self.plans.push((envelope, json)),
            Some(_) if is_log && is_suspect => {
                return Err(Cause::Wrapped { line: line_at(self.text, start) });
            }
            Some(found) if is_log || found == Found::TestState => {
                self.passed_over.get_or_insert(found);
                self.announced.extend(Announcement::read(json));
            }
            Some(found) => return Err(Cause::NotAPlan(found)),
        }
        Ok(end)
    }

    fn finish(self) -> Result<Vec<Envelope>, Cause> {
        // Workflow commands repeat a step's output. That must not count twice, or be all there is.
        if !self.echoes.is_empty() {
            let read: HashSet<_> = self.plans.iter().map(|(_, json)| *json).collect();
            let is_new = |line: &str| {
                let output = line.replace("%0A", "\n").replace("%0D", "\r").replace("%25", "%");
                let json = output.find('{').zip(output.rfind('}'));
                !json
                    .and_then(|(start, end)| output.get(start..=end))
                    .is_some_and(|it| read.contains(it))
            };
            if let Some(&(offset, _)) = self.echoes.iter().find(|(_, line)| is_new(line)) {
                return Err(Cause::Wrapped { line: line_at(self.text, offset) });
            }
        }
        if self.plans.is_empty() {
            return Err(Cause::NotAPlan(lookalike::whole_text(self.text, self.passed_over)));
        }
        if !self.announced.is_empty() && !self.has_all_that_is_announced() {
            return Err(Cause::NotAPlan(Found::EventStream));
        }
        Ok(self.plans.into_iter().map(|(plan, _)| plan).collect())
    }

    /// A log may have the events of `plan -json` beside the plan that they led to, but not instead.
    fn has_all_that_is_announced(&self) -> bool {
        let lists = self.plans.iter().flat_map(|(plan, _)| &plan.resource_changes);
        let listed: HashSet<_> = (lists.flatten().flatten())
            .flat_map(|entry| {
                let actions = entry.actions.iter().map(|action| Some(action.as_str()));
                actions.chain([None]).map(|action| (entry.address.as_str(), action))
            })
            .collect();
        self.announced.iter().all(|it| listed.contains(&(it.address.as_str(), it.action)))
    }
}
