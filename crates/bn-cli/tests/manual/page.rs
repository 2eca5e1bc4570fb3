//! The code blocks, links and headings of a Markdown file.

use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// The headings, as GitHub spells them in a link.
    pub anchors: Vec<String>,
    links: Vec<String>,
}

pub struct Block {
    /// What follows the opening backticks; empty for an indented block.
    pub fence: String,
    pub text: String,
    pub line: usize,
}

impl Page {
    pub fn read(path: &Path) -> Self {
        let markdown = std::fs::read_to_string(path).unwrap();
        let mut page = Self { path: path.into(), ..Self::default() };
        let (mut text, mut fence) = (String::new(), String::new());
        for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter()
        {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    (text, fence) = (String::new(), info.into_string());
                }
                Event::Start(Tag::CodeBlock(_) | Tag::Heading { .. }) => {
                    (text, fence) = Default::default();
                }
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => {
                    let line = markdown[..range.start].matches('\n').count() + 1;
                    page.blocks.push(Block { fence: fence.clone(), text: text.clone(), line });
                }
                _ => {}
            }
        }
        page
    }

    /// The file and the heading that each relative link names.
    pub fn local_links(&self) -> impl Iterator<Item = (PathBuf, Option<&str>)> {
        self.links.iter().filter(|link| !link.contains("://")).map(|link| {
            match link.split_once('#') {
                Some(("", anchor)) => (self.path.clone(), Some(anchor)),
                Some((file, anchor)) => (self.path.with_file_name(file), Some(anchor)),
                None => (self.path.with_file_name(link), None),
            }
        })
    }
}

fn anchor(heading: &str) -> String {
    let kept = |c: char| c.is_alphanumeric() || " -_".contains(c);
    heading.to_lowercase().replace(|c| !kept(c), "").replace(' ', "-")
}
