//! Draws the README's picture from real reviews: `cargo run --example picture`.

use std::error::Error;
use std::fs;
use std::io::Write;
use std::path::Path;

use anstyle::{RgbColor, Style};
use anstyle_svg::{Palette, Term};
use plandiff::render::Color;
use plandiff::{Format, Options, Plan, Printer};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PICTURE: &str = "docs/picture.svg";
const PLANS: [&str; 2] = ["aws-tags-25-resources", "helm-values-deep-key"];

/// Black, red, green, yellow, blue, magenta, cyan and white, light enough for a dark ground.
const COLORS: [u32; 8] = [
    0x16_1b_22, 0xff_80_78, 0x62_d0_70, 0xe6_c0_5a, 0x70_b0_ff, 0xd0_a0_ff, 0x58_d0_dc, 0xd8_de_e6,
];

fn main() -> Result<(), Box<dyn Error>> {
    Ok(fs::write(Path::new(ROOT).join(PICTURE), picture()?)?)
}

fn picture() -> Result<String, Box<dyn Error>> {
    let (mut screen, bold) = (Vec::new(), Style::new().bold());
    for name in PLANS {
        let path = format!("corpus/plans/{name}/plan.json");
        let plan = Plan::parse(fs::read(Path::new(ROOT).join(&path))?)?;
        let diff = plandiff::diff(&plan, &Options::default())?;
        writeln!(screen, "{bold}$ plandiff diff {path}{bold:#}")?;
        Printer::new(Format::Review).color(Color::Ansi).write(&[("", &diff)], &mut screen)?;
        writeln!(screen)?;
    }
    let mut palette = Palette::default();
    for (entry, color) in palette.0.iter_mut().zip(COLORS.iter().cycle()) {
        let [_, red, green, blue] = color.to_be_bytes();
        *entry = RgbColor(red, green, blue);
    }
    let terminal = Term::new().palette(palette).min_width_px(820);
    let svg = terminal.render_svg(str::from_utf8(&screen)?.trim_end());
    // Dim text would be too faint to read on a page.
    Ok(svg.replace("opacity: 0.4;", "opacity: 0.65;"))
}

#[test]
fn the_picture_shows_what_is_printed_today() {
    let kept = fs::read_to_string(Path::new(ROOT).join(PICTURE)).unwrap();
    assert!(kept == picture().unwrap(), "redraw it with `cargo run --example picture`");
}
