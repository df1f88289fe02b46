//! Results as text, JSON and pictures.

pub(crate) mod answer;
pub(crate) mod board;
pub(crate) mod check;
pub(crate) mod compare;
pub(crate) mod dot;
pub(crate) mod explain;
pub(crate) mod figure;
pub(crate) mod heat;
pub(crate) mod histogram;
pub(crate) mod json;
#[cfg(feature = "cli")]
pub(crate) mod knight;
pub(crate) mod mark;
pub(crate) mod path;
#[cfg(feature = "cli")]
pub(crate) mod picture;
pub(crate) mod replay;
pub(crate) mod route;
pub(crate) mod steps;
pub(crate) mod svg;
pub(crate) mod symptoms;
pub(crate) mod tour;
pub(crate) mod words;

/// A distance as a picture's label, with at most two decimals.
fn short_number(value: f64) -> String {
    format!("{value:.2}").trim_end_matches('0').trim_end_matches('.').into()
}
