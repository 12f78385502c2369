//! A Markdown report, read by a CommonMark parser with GitHub's extensions.

use plandiff::digest::Digest;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Debug, Default)]
pub(crate) struct Comment {
    pub(crate) source: String,
    pub(crate) headings: Vec<String>,
    pub(crate) rows: Vec<Vec<String>>,
    /// The lines of the `diff` blocks.
    pub(crate) diff: Vec<String>,
    /// The content of each code span, `<code>` element and line of a fence.
    pub(crate) code: Vec<String>,
    /// The text outside code, in which GitHub looks for mentions and links.
    pub(crate) prose: String,
    /// What can be read without opening anything.
    pub(crate) in_sight: String,
    /// The elements, in order.
    pub(crate) structure: Vec<String>,
    open: Vec<String>,
}

impl Comment {
    pub(crate) fn whole(digest: &Digest) -> Self {
        Self::within(digest, usize::MAX)
    }

    /// Renders and parses a report, and checks that it fits and is well formed.
    pub(crate) fn within(digest: &Digest, max_bytes: usize) -> Self {
        let mut out = Vec::new();
        plandiff::render::markdown(digest, max_bytes, &mut out).unwrap();
        let source = String::from_utf8(out).unwrap();
        assert!(source.len() <= max_bytes, "{} bytes in {max_bytes}", source.len());
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_MATH;
        let (marker, visible) = source.split_once("-->\n").unwrap();
        let name = marker.strip_prefix("<!-- plandiff ").unwrap();
        assert!(name.chars().all(|c| c.is_alphanumeric() || "_ ".contains(c)), "{marker}");
        let mut comment = Self::default();
        // A fence that was left open would swallow the last paragraph.
        for event in Parser::new_ext(&format!("{visible}\nThe end"), options) {
            comment.read(event);
        }
        assert!(comment.open.is_empty() && comment.prose.ends_with("The end\n"), "{source}");
        Self { source, ..comment }
    }

    pub(crate) fn has(&self, text: &str) -> bool {
        self.prose.contains(text) || self.code.iter().any(|code| code.contains(text))
    }

    fn read(&mut self, event: Event<'_>) {
        match event {
            Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock) | Event::SoftBreak => {}
            Event::Start(tag) => self.start(&tag),
            Event::End(_) => {
                self.open.pop();
                self.prose.push('\n');
            }
            Event::Text(text) => self.text(&text),
            Event::Code(text) => {
                self.open.push("code".to_owned());
                self.text(&text);
                self.open.pop();
            }
            Event::Html(html) => self.html(&html),
            other => panic!("unexpected {other:?}"),
        }
    }

    fn start(&mut self, tag: &Tag<'_>) {
        let name = match tag {
            Tag::Heading { .. } => {
                self.headings.push(String::new());
                "heading"
            }
            Tag::TableHead | Tag::TableRow => {
                self.rows.push(Vec::new());
                "row"
            }
            Tag::TableCell => {
                self.rows.last_mut().unwrap().push(String::new());
                "cell"
            }
            Tag::CodeBlock(CodeBlockKind::Fenced(language)) => language,
            Tag::Table(_) => "table",
            Tag::Paragraph => "paragraph",
            Tag::BlockQuote(_) => "quote",
            Tag::List(None) => "list",
            Tag::Item => "item",
            Tag::Strong | Tag::Emphasis => "stress",
            other => panic!("unexpected {other:?}"),
        };
        self.structure.push(name.to_owned());
        self.open.push(name.to_owned());
    }

    fn html(&mut self, html: &str) {
        for piece in html.split('<').skip(1) {
            let (tag, text) = piece.split_once('>').unwrap();
            if let Some(closed) = tag.strip_prefix('/') {
                assert_eq!(self.open.pop().as_deref(), Some(closed), "{html}");
            } else {
                assert!(["details", "summary", "code"].contains(&tag), "{html}");
                self.open.push(tag.to_owned());
                self.structure.extend((tag != "code").then(|| tag.to_owned()));
            }
            self.text(&text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
        }
    }

    fn text(&mut self, text: &str) {
        let is_in = |name: &str| self.open.iter().any(|open| open == name);
        if is_in("diff") {
            self.diff.extend(text.lines().map(str::to_owned));
        }
        if is_in("diff") || is_in("text") || is_in("code") {
            self.code.extend(text.lines().map(str::to_owned));
        } else {
            self.prose.push_str(text);
        }
        if is_in("heading") {
            self.headings.last_mut().unwrap().push_str(text);
        }
        if is_in("cell") {
            self.rows.last_mut().unwrap().last_mut().unwrap().push_str(text);
        }
        if !is_in("details") || is_in("summary") {
            self.in_sight.push_str(text);
        }
    }
}
