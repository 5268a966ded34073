//! What a page says about itself in tags and attributes, wherever they stand.

use ego_tree::{NodeRef, Tree};
use html5ever::local_name;
use rustc_hash::FxHashSet;
use url::Url;

use super::dom::{Node, Tag};
use super::schema::Schema;
use super::values::{line, resolve};

/// Every link is resolved against the base, so a huge one would multiply the page.
const MAX_BASE_BYTES: usize = 2_048;
const MAX_LINKS: usize = 50_000;
/// A `<title>` this close under an `<svg>` names the drawing, not the page.
const DRAWING_DEPTH: usize = 8;

/// Scripts that count visits or sell space, and never bring a page's text.
const TRACKERS: [&str; 14] = [
    "analytics",
    "gtag",
    "googletagmanager",
    "plausible",
    "matomo",
    "piwik",
    "hotjar",
    "fbevents",
    "doubleclick",
    "adsbygoogle",
    "clarity.ms",
    "umami",
    "usefathom",
    "cloudflareinsights",
];

#[derive(Default)]
pub struct Head<'a> {
    pub title: Option<String>,
    pub language: Option<String>,
    pub metas: Vec<(String, String)>,
    /// Open Graph and its like: `<meta property content>`.
    properties: Vec<(&'a str, &'a str)>,
    base: Option<&'a str>,
    pub refresh: Option<&'a str>,
    pub canonical: Option<&'a str>,
    pub licence: Option<&'a str>,
    addresses: Vec<&'a str>,
    /// There is a script that might write the page's text.
    pub has_scripts: bool,
    pub schema: Schema,
    /// The first `<time datetime>`.
    pub time: Option<&'a str>,
}

impl<'a> Head<'a> {
    pub fn of(tree: &'a Tree<Node>) -> Self {
        let mut head = Head::default();
        for node in tree.nodes() {
            if let Node::Element(tag) = node.value() {
                head.read(node, tag);
                head.schema.read_attributes(tag);
            }
        }
        head
    }

    fn read(&mut self, node: NodeRef<'a, Node>, tag: &'a Tag) {
        let address = || tag.get(local_name!("href"));
        match tag.name {
            local_name!("html") => {
                self.language = tag
                    .get(local_name!("lang"))
                    .or(tag.named("xml:lang"))
                    .and_then(line)
            }
            local_name!("title") if self.title.is_none() && !is_in_drawing(node) => {
                self.title = line(own_text(node))
            }
            local_name!("base") => self.base = self.base.or(address()),
            local_name!("meta") => self.read_meta(tag),
            local_name!("time") => self.time = self.time.or(tag.get(local_name!("datetime"))),
            local_name!("a") | local_name!("area") => {
                self.addresses.extend(address());
                self.schema.has_author |= tag.lists(local_name!("rel"), "author");
            }
            local_name!("link") if tag.lists(local_name!("rel"), "canonical") => {
                self.canonical = self.canonical.or(address());
            }
            local_name!("link") if tag.lists(local_name!("rel"), "license") => {
                let is_rsl = tag.lists(local_name!("type"), "application/rsl+xml");
                self.licence = self.licence.or(address().filter(|_| is_rsl));
            }
            local_name!("script") if tag.is_linked_data() => self.schema.read_json(own_text(node)),
            local_name!("script") if !self.has_scripts => self.has_scripts = may_write_text(tag),
            _ => {}
        }
    }

    fn read_meta(&mut self, tag: &'a Tag) {
        let Some(content) = tag.get(local_name!("content")) else {
            return;
        };
        if let Some(name) = tag.get(local_name!("name")) {
            self.metas
                .push((name.trim().to_ascii_lowercase(), content.to_owned()));
        }
        self.properties.extend(
            tag.get(local_name!("property"))
                .map(|property| (property, content)),
        );
        if tag.lists(local_name!("http-equiv"), "refresh") {
            self.refresh = self.refresh.or(refresh_target(content));
        } else if tag.lists(local_name!("http-equiv"), "content-language")
            && self.language.is_none()
        {
            self.language = content.split(',').next().and_then(line);
        }
    }

    /// The contents of the `<meta>` tags with these names or properties, in the order of the names.
    pub fn meta(&self, names: &'static [&str]) -> impl Iterator<Item = &str> {
        names.iter().flat_map(|wanted| {
            let named = self
                .metas
                .iter()
                .map(|(name, content)| (name.as_str(), content.as_str()));
            let all = named.chain(self.properties.iter().copied());
            all.filter(|(name, _)| name.eq_ignore_ascii_case(wanted))
                .map(|(_, content)| content)
        })
    }

    /// What the page's relative addresses start from.
    pub fn base(&self, url: Option<&Url>) -> Option<Url> {
        let declared = self.base.filter(|base| base.len() <= MAX_BASE_BYTES);
        declared
            .and_then(|base| resolve(url, base))
            .or_else(|| url.cloned())
    }

    pub fn links(&self, base: Option<&Url>) -> Vec<Url> {
        let mut written = FxHashSet::default();
        let mut resolved = FxHashSet::default();
        let addresses = self
            .addresses
            .iter()
            .filter_map(|address| address.split('#').next());
        addresses
            .filter(|address| written.insert(*address))
            .take(MAX_LINKS)
            .filter_map(|address| resolve(base, address))
            .filter(|link| resolved.insert(link.clone()))
            .collect()
    }
}

fn own_text(node: NodeRef<'_, Node>) -> &str {
    match node.first_child().map(|child| child.value()) {
        Some(Node::Text(text)) => text,
        _ => "",
    }
}

fn is_in_drawing(node: NodeRef<'_, Node>) -> bool {
    node.ancestors()
        .take(DRAWING_DEPTH)
        .any(|above| matches!(above.value(), Node::Element(tag) if tag.name == local_name!("svg")))
}

fn may_write_text(script: &Tag) -> bool {
    let kind = script
        .value(local_name!("type"))
        .trim()
        .to_ascii_lowercase();
    let source = script.value(local_name!("src"));
    (kind.is_empty() || kind == "module" || kind.ends_with("script"))
        && !TRACKERS.iter().any(|tracker| source.contains(tracker))
}

/// The address in `5; url='/next'`.
fn refresh_target(content: &str) -> Option<&str> {
    let rest = content
        .trim_start_matches(|c: char| c.is_ascii_digit() || c.is_whitespace() || ".;,".contains(c));
    let labelled = rest
        .split_once('=')
        .filter(|(label, _)| label.trim().eq_ignore_ascii_case("url"));
    let target = labelled
        .map_or(rest, |(_, target)| target)
        .trim()
        .trim_matches(['\'', '"']);
    (!target.is_empty()).then_some(target)
}
