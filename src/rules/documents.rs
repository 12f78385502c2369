//! Opens the documents that a diff leaves as text, such as new YAML. People read those best as
//! they were written, but a rule must not miss them.

use std::borrow::Cow;

use crate::differ::diff_document;
use crate::input::embedded::{self, Allowance};
use crate::input::value::{Document, Value};
use crate::limits::MAX_DEPTH;
use crate::tree::store::Tree;
use crate::tree::{Content, Encoding, Node, Step};

/// What the old and the new side of a string hold.
pub(super) struct Opened {
    /// The base64 around the document.
    pub(super) layers: Vec<Step<'static>>,
    /// The diff of the sides that hold a document.
    pub(super) tree: Option<Tree>,
    /// The sides that look like a document and cannot be read, as one with a repeated key.
    pub(super) unreadable: [Option<String>; 2],
}

/// Returns whether the children of a string are all that it holds, as its consumer reads it.
pub(super) fn is_unfolded(string: Node<'_>) -> bool {
    match string.content() {
        Content::Embedded { encoding: Encoding::Yaml, inner, .. } => !has_merge_key(inner),
        Content::Embedded { encoding, .. } => encoding != Encoding::Parts,
        _ => false,
    }
}

/// The diff shows a merge key as it is written, not as what it brings in.
fn has_merge_key(document: Node<'_>) -> bool {
    let mut is_found = false;
    document.visit(|_, node| {
        is_found |= node.step() == Step::Key(Document::MERGE_KEY);
        !is_found && node.text().is_none()
    });
    is_found
}

/// Opens the sides of a string that lies `depth` levels down.
pub(super) fn open(texts: [Option<&str>; 2], depth: usize, allowance: &mut Allowance) -> Opened {
    let sides = texts.map(|text| Decoded::of(text.unwrap_or_default(), depth, allowance));
    let documents = sides.each_ref().map(|side| side.document(depth, allowance));
    let unreadable = [0, 1].map(|at| {
        let side = sides.get(at).filter(|_| matches!(documents.get(at), Some(None)))?;
        (side.is_cut || looks_like_document(&side.text)).then(|| side.text.to_string())
    });
    let mut read =
        sides.iter().zip(&documents).filter_map(|(side, it)| Some((side, it.as_ref()?.0)));
    let Some((latest, encoding)) = read.next_back() else {
        return Opened { layers: Vec::new(), tree: None, unreadable };
    };
    // A YAML document that gains another becomes the first of a list.
    let is_stream =
        |(encoding, it): &(_, Document<'_>)| *encoding == Encoding::Yaml && it.root().len() > 1;
    let has_stream = documents.iter().flatten().any(is_stream);
    let roots = documents.each_ref().map(|document| match document.as_ref()? {
        (Encoding::Yaml, stream) if !has_stream => stream.root().at(0),
        (_, document) => Some(document.root()),
    });
    let tree = Some(diff_document(roots, encoding, depth + latest.layers.len(), allowance));
    Opened { layers: latest.layers.clone(), tree, unreadable }
}

/// One side of a string, out of its base64.
struct Decoded<'t> {
    text: Cow<'t, str>,
    layers: Vec<Step<'static>>,
    /// Whether gzip gave only a part of the text.
    is_cut: bool,
}

impl<'t> Decoded<'t> {
    fn of(text: &'t str, depth: usize, allowance: &mut Allowance) -> Self {
        let mut side = Self { text: text.into(), layers: Vec::new(), is_cut: false };
        // No base64 has a colon, though `name: x` starts like it.
        while depth + side.layers.len() < MAX_DEPTH
            && !side.text.contains(':')
            && let Some(decoded) = embedded::base64(&side.text, allowance)
        {
            let encoding =
                if decoded.was_gzipped() { Encoding::Base64Gzip } else { Encoding::Base64 };
            side.layers.push(Step::Document(encoding));
            side.is_cut |= decoded.is_cut();
            side.text = decoded.text.into();
        }
        side
    }

    fn document(
        &self,
        depth: usize,
        allowance: &mut Allowance,
    ) -> Option<(Encoding, Document<'_>)> {
        let depth = Some(depth + self.layers.len()).filter(|_| !self.is_cut)?;
        if let Some(json) = embedded::json(&self.text, depth) {
            return Some((Encoding::Json, json));
        }
        let mut stream = embedded::yaml(&self.text, depth, allowance)
            .or_else(|| embedded::any_yaml(&self.text, depth, allowance))
            .filter(|stream| stream.root().children().any(Value::is_collection))?;
        stream.merge();
        Some((Encoding::Yaml, stream))
    }
}

/// Words, ARNs and URLs do not, and so hold nothing that a path could lead to.
fn looks_like_document(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
        || text.split(':').skip(1).any(|rest| rest.starts_with(char::is_whitespace))
}
