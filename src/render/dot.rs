//! The graph that a search explored, for Graphviz.

use std::io::{self, Write};

use super::svg;
use super::words::number;
use crate::problem::Drawing;
use crate::term::Number;

/// In a larger graph, the moves that led to nothing new would hide the others.
pub(crate) const FEW_STATES: usize = 16;

pub(crate) struct Node {
    pub(crate) state: String,
    pub(crate) drawing: Option<Drawing>,
    /// g and h, where they are known.
    pub(crate) values: Option<(Number, Number)>,
    /// When it was first expanded, from 1.
    pub(crate) order: Option<u64>,
}

pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) to: usize,
    pub(crate) label: String,
    pub(crate) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// On the path that was found.
    Path,
    /// The best way known to its end.
    Tree,
    /// Leads to a state that has a way as good.
    Other,
}

/// The start is the first node, and `goal` the end of the path.
pub(crate) fn graph(
    writer: &mut dyn Write,
    nodes: &[Node],
    edges: &[Edge],
    goal: Option<usize>,
    title: &str,
) -> io::Result<()> {
    writeln!(writer, "digraph search {{")?;
    let key = "#n: order of expansion     dashed: still in the queue     bold: the path";
    writeln!(
        writer,
        r#"  graph [label="{}\n{key}\n ", labelloc=t, fontname=Helvetica, fontsize=16];"#,
        escaped(title)
    )?;
    // Boxes are wide and low, so many of them stack best in columns; a few with labelled arrows read best downwards.
    let is_labelled = edges.iter().any(|edge| !edge.label.is_empty());
    let layout = if is_labelled && nodes.len() <= FEW_STATES {
        "nodesep=0.5, ranksep=0.3"
    } else {
        "rankdir=LR, nodesep=0.15, ranksep=0.6"
    };
    writeln!(writer, "  graph [{layout}, pad=0.3];")?;
    writeln!(
        writer,
        r##"  node [shape=box, style="rounded,filled", color="#6b7280", fillcolor="#f3f4f6", fontname=Helvetica, fontsize=13];"##
    )?;
    writeln!(writer, r##"  edge [color="#6b7280", fontname=Helvetica, fontsize=11, arrowsize=0.7];"##)?;
    let mut is_on_path = vec![false; nodes.len()];
    edges.iter().filter(|edge| edge.role == Role::Path).for_each(|edge| is_on_path[edge.to] = true);
    for (index, node) in nodes.iter().enumerate() {
        let style = match node.order {
            _ if index == 0 => r##", color="#15803d", fillcolor="#e8f6ec", penwidth=2.5"##,
            _ if Some(index) == goal => r##", color="#b91c1c", fillcolor="#fcebea", penwidth=2.5"##,
            _ if is_on_path[index] => r##", color="#1d4f91", fillcolor="#dde9f8", penwidth=2.5"##,
            None => r##", style="rounded,dashed", fontcolor="#4b5563""##,
            Some(_) => "",
        };
        let order = node.order.map(|order| format!("#{order}  ")).unwrap_or_default();
        let values = node.values.map(|(cost, estimate)| format!("g={} h={}", number(cost), number(estimate)));
        let caption = order + &values.unwrap_or_default();
        let label = match &node.drawing {
            Some(drawing) => table(drawing, &caption),
            None => format!(r#""{}\n{caption}""#, escaped(&node.state)),
        };
        writeln!(writer, "  n{index} [label={label}{style}];")?;
    }
    for edge in edges {
        let style = match edge.role {
            Role::Path => r##", color="#1d4f91", fontcolor="#1d4f91", penwidth=3, weight=10"##,
            Role::Tree => "",
            Role::Other => r##", color="#b8bdc6", fontcolor="#6b7280""##,
        };
        writeln!(writer, r#"  n{} -> n{} [label=" {} "{style}];"#, edge.from, edge.to, escaped(&edge.label))?;
    }
    writeln!(writer, "}}")
}

/// A drawing above a caption, as one of Graphviz's HTML-like labels.
fn table(drawing: &Drawing, caption: &str) -> String {
    let columns = drawing.iter().map(Vec::len).fold(1, usize::max);
    let cell = |cell: Option<&String>| match cell.map_or("", |cell| cell.trim()) {
        "" => r#"<td width="20" height="20"></td>"#.into(),
        "#" => format!(r#"<td width="20" height="20" bgcolor="{}"></td>"#, svg::WALL),
        text => {
            let text = svg::escaped(text).replace('\\', "\\\\").replace(']', "&#93;");
            format!(r#"<td width="20" height="20" border="1" bgcolor="white">{text}</td>"#)
        }
    };
    let row =
        |row: &Vec<String>| format!("<tr>{}</tr>", (0..columns).map(|index| cell(row.get(index))).collect::<String>());
    let rows: String = drawing.iter().map(row).collect();
    let tiles = format!(r#"<table border="0" cellspacing="1" cellpadding="1">{rows}</table>"#);
    format!(r#"<<table border="0"><tr><td>{tiles}</td></tr><tr><td>{caption}</td></tr></table>>"#)
}

/// Graphviz reads backslashes and HTML entities in a label, and copies into SVG what XML cannot hold.
fn escaped(text: &str) -> String {
    crate::syntax::printable_lines(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
