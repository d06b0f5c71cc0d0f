//! TMX, TSX and TX files to elements.

use fusee_base::Result;
use roxmltree::{Document, Node, ParsingOptions};

use super::Element;

/// The most levels of elements, since reading them recurses.
const DEEPEST: usize = 128;

/// The most elements and pieces of text between them.
const MOST_NODES: u32 = 10_000_000;

/// The most attributes on an element. The parser compares each with all the others.
const MOST_ATTRIBUTES: usize = 100;

pub fn parse(text: &str) -> Result<Element> {
    let line_at = |rest: &str| 1 + breaks(&text[..text.len() - rest.len()]);
    check_limits(text).map_err(|(rest, cause)| format!("line {}: {cause}", line_at(rest)))?;
    // Old versions of Tiled name a DTD.
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MOST_NODES, ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|error| {
        use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        match error {
            NodesLimitReached => {
                format!("the file is over the limit of {MOST_NODES} XML nodes; split the map up")
            }
            UnclosedRootNode | UnexpectedEndOfStream => {
                format!("line {}: the file is cut short; save it again from Tiled", line_at(""))
            }
            _ => format!(
                "line {}: the XML is damaged or cut short ({error}); save it again from Tiled",
                error.pos().row
            ),
        }
    })?;
    Ok(convert(document.root_element(), text, &mut (0, 1)))
}

/// `counted` is how far into the text lines have been counted, and the line there.
fn convert(node: Node, text: &str, counted: &mut (usize, usize)) -> Element {
    let start = node.range().start;
    *counted = (start, counted.1 + breaks(&text[counted.0..start]));
    Element {
        name: node.tag_name().name().into(),
        line: counted.1,
        attributes: node.attributes().map(|each| (each.name().into(), each.value().into())).collect(),
        text: node.children().filter(Node::is_text).filter_map(|child| child.text()).collect(),
        children: node
            .children()
            .filter(Node::is_element)
            .map(|child| convert(child, text, counted))
            .collect(),
    }
}

fn breaks(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// Refuses what would cost the parser its stack, or too much time. The error has the text from there on.
fn check_limits(text: &str) -> Result<(), (&str, String)> {
    if let Some(start) = text.find("<!ENTITY") {
        return Err((
            &text[start..],
            "it declares an XML entity, which Tiled never does; take it out".into(),
        ));
    }
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some((_, tag)) = rest.split_once('<') {
        let passed_over = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")];
        if let Some((body, end)) =
            passed_over.iter().find_map(|(start, end)| Some((tag.strip_prefix(start)?, end)))
        {
            rest = body.split_once(end).unwrap_or_default().1;
            continue;
        }
        let (length, attributes) = measure_tag(tag);
        match tag.as_bytes()[..length] {
            [b'/', ..] => depth = depth.saturating_sub(1),
            [b'!', ..] | [.., b'/'] => {}
            _ => depth += 1,
        }
        if depth > DEEPEST || attributes > MOST_ATTRIBUTES {
            let limits =
                format!("{DEEPEST} levels of nesting, or of {MOST_ATTRIBUTES} attributes on an element");
            return Err((tag, format!("the file is over the limit of {limits}")));
        }
        rest = &tag[length..];
    }
    Ok(())
}

/// The bytes before the bracket that ends a tag, and how many quoted values they hold.
fn measure_tag(tag: &str) -> (usize, usize) {
    let (mut quote, mut values) = (None, 0);
    for (index, byte) in tag.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>' | b'[') => return (index, values),
            (None, b'"' | b'\'') => (quote, values) = (Some(byte), values + 1),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    (tag.len(), values)
}
