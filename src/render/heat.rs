//! The colours of heat maps, the same in every format.

use anstyle::{Ansi256Color, Style};

/// From pale yellow through green to deep blue. It darkens steadily, so it also reads in grey.
const RAMP: [[u8; 3]; 6] =
    [[255, 247, 200], [196, 230, 166], [112, 198, 178], [52, 152, 190], [44, 92, 164], [26, 36, 100]];

/// The colour that lies `fraction` of the way from nearest (0) to farthest (1).
pub(crate) fn colour(fraction: f64) -> [u8; 3] {
    let position = if fraction > 0.0 { fraction.min(1.0) * (RAMP.len() - 1) as f64 } else { 0.0 };
    let index = (position as usize).min(RAMP.len() - 2);
    let (low, high, weight) = (RAMP[index], RAMP[index + 1], position - index as f64);
    std::array::from_fn(|channel| {
        (f64::from(low[channel]) * (1.0 - weight) + f64::from(high[channel]) * weight).round() as u8
    })
}

/// Whether white text is easier to read on this colour than black.
pub(super) fn is_dark([red, green, blue]: [u8; 3]) -> bool {
    299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) < 135_000
}

/// [`colour`] as a terminal's background, with text that shows on it.
pub(crate) fn style(fraction: f64) -> Style {
    on(colour(fraction))
}

/// The nearest of the 256 colours that every terminal has.
pub(super) fn on(background: [u8; 3]) -> Style {
    let level = |channel: u8| if channel < 115 { u8::from(channel >= 48) } else { (channel - 35) / 40 };
    let [red, green, blue] = background.map(level);
    let ink = if is_dark(background) { 231 } else { 16 };
    Ansi256Color(ink).on(Ansi256Color(16 + 36 * red + 6 * green + blue))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ramp_darkens_and_any_fraction_is_on_it() {
        let brightness = |step: u32| colour(f64::from(step) / 20.0).map(u32::from).iter().sum::<u32>();
        assert!((0..20).all(|step| brightness(step) > brightness(step + 1)));
        assert_eq!([-1.0, f64::NAN, 7.0].map(colour), [RAMP[0], RAMP[0], RAMP[5]]);
    }
}
