//! The knight's distance in digital geometry.
