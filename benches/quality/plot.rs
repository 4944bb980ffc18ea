//! Length against time as an SVG, a panel for each set of boards.

use crate::measure::{Point, Set};

const PANEL: (f64, f64) = (330.0, 270.0);
/// The edges of the plotting area within a panel.
const LEFT: f64 = 50.0;
const RIGHT: f64 = 316.0;
const TOP: f64 = 52.0;
const BOTTOM: f64 = 228.0;
/// The time axis is logarithmic, from 1 ms over this many powers of ten.
const DECADES: f64 = 5.5;
const OURS: &str = "#0b62c4";
const PEER: &str = "#c2410c";

/// DeepCubeA on its own test boards (Agostinelli, McAleer, Shmakov and Baldi, 2019): the seconds that
/// it takes on GPUs, and its length over the yardstick. On 6x6 and 7x7 its lengths are the yardstick.
const DEEPCUBEA: [(&str, f64, f64); 3] =
    [("deepcubea-24", 23.0, 1.0001), ("deepcubea-35", 45.0, 1.0), ("deepcubea-48", 144.0, 1.0)];

pub struct Curve {
    pub set: Set,
    pub points: Vec<Point>,
    /// With no time at all, the solver goes row by row, as most solvers of large boards do.
    pub first_answer: Point,
}

pub fn draw(curves: &[Curve]) -> String {
    let columns = curves.len().min(3);
    let (width, height) = (PANEL.0 * columns as f64, PANEL.1 * curves.len().div_ceil(columns) as f64);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' width='{width}' \
         font-family='sans-serif' font-size='11'>\n<title>Solution length against time</title>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n"
    );
    for (index, curve) in curves.iter().enumerate() {
        let (x, y) = (PANEL.0 * (index % columns) as f64, PANEL.1 * (index / columns) as f64);
        svg += &format!("<g transform='translate({x} {y})'>\n{}</g>\n", panel(curve));
    }
    svg + "</svg>\n"
}

fn text(x: f64, y: f64, anchor: &str, colour: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!("<text x='{x:.1}' y='{y:.1}' text-anchor='{anchor}' fill='{colour}'>{words}</text>\n")
}

fn line(points: &[(f64, f64)], style: &str) -> String {
    let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    format!("<polyline points='{}' fill='none' {style}/>\n", points.join(" "))
}

fn dot((x, y): (f64, f64), colour: &str) -> String {
    format!("<circle cx='{x:.1}' cy='{y:.1}' r='3.5' fill='{colour}'/>\n")
}

fn time_x(seconds: f64) -> f64 {
    LEFT + (RIGHT - LEFT) * ((seconds.log10() + 3.0) / DECADES).clamp(0.0, 1.0)
}

/// The length axis: ticks at `1 + step * n`, for `n` from `first` to `last`.
struct Lengths {
    step: f64,
    first: i32,
    last: i32,
}

impl Lengths {
    fn around(ratios: &[f64]) -> Self {
        let (low, high) =
            ratios.iter().fold((0.0f64, 0.0f64), |(low, high), r| (low.min(r - 1.0), high.max(r - 1.0)));
        let steps = [0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0];
        let step = steps.into_iter().find(|step| high - low < 5.5 * step).unwrap_or(2.0);
        Self { step, first: (low / step).floor() as i32, last: (high / step).floor() as i32 + 1 }
    }

    fn y(&self, ratio: f64) -> f64 {
        BOTTOM
            - (BOTTOM - TOP) * ((ratio - 1.0) / self.step - f64::from(self.first))
                / f64::from(self.last - self.first)
    }
}

fn panel(Curve { set, points, first_answer }: &Curve) -> String {
    let is_multiple = set.yardstick.is_rough();
    let mut ratios: Vec<f64> = points.iter().map(|point| point.ratio).collect();
    ratios.extend(is_multiple.then_some(first_answer.ratio));
    let lengths = Lengths::around(&ratios);

    let shape = set.cases[0].puzzle.shape().to_string();
    let size = if set.name.ends_with(&shape) { String::new() } else { format!(" ({shape})") };
    let title = text(LEFT, 22.0, "start", "#111", &format!("{}{size}, {} boards", set.name, set.cases.len()));
    let mut svg = format!("<g font-size='13' font-weight='bold'>{title}</g>\n");
    let unit = if is_multiple { "as a multiple of the" } else { "over the" };
    svg += &text(LEFT, 39.0, "start", "#555", &format!("mean length {unit} {}", set.yardstick.name()));
    svg += &text((LEFT + RIGHT) / 2.0, BOTTOM + 31.0, "middle", "#555", "mean time for a board");
    for (power, label) in (-3..).zip(["1 ms", "10 ms", "0.1 s", "1 s", "10 s", "100 s"]) {
        let x = time_x(10f64.powi(power));
        svg += &line(&[(x, TOP), (x, BOTTOM)], "stroke='#e5e5e5'");
        svg += &text(x, BOTTOM + 15.0, "middle", "#555", label);
    }
    for tick in lengths.first..=lengths.last {
        let excess = lengths.step * f64::from(tick);
        let y = lengths.y(1.0 + excess);
        let label =
            if is_multiple { format!("{:.1}", 1.0 + excess) } else { format!("{:.1}%", 100.0 * excess) };
        svg += &line(&[(LEFT, y), (RIGHT, y)], if tick == 0 { "stroke='#888'" } else { "stroke='#e5e5e5'" });
        svg += &text(LEFT - 6.0, y + 4.0, "end", "#555", &label);
    }

    if is_multiple {
        let y = lengths.y(first_answer.ratio);
        svg += &line(&[(LEFT, y), (RIGHT, y)], &format!("stroke='{PEER}' stroke-dasharray='5 3'"));
        svg += &text(RIGHT, y + 14.0, "end", PEER, &format!("row by row, {:.2}", first_answer.ratio));
    }
    if let Some(&(_, seconds, ratio)) = DEEPCUBEA.iter().find(|(name, ..)| *name == set.name) {
        svg += &dot((time_x(seconds), lengths.y(ratio)), PEER);
        svg += &text(RIGHT, lengths.y(ratio) - 22.0, "end", PEER, "DeepCubeA");
        svg += &text(RIGHT, lengths.y(ratio) - 9.0, "end", PEER, &format!("{seconds} s, GPUs"));
    }
    let place = |point: &Point| (time_x(point.mean_time.as_secs_f64()), lengths.y(point.ratio));
    let places: Vec<_> = points.iter().map(place).collect();
    svg += &line(&places, &format!("stroke='{OURS}' stroke-width='2'"));
    svg.extend(places.iter().map(|&place| dot(place, OURS)));
    if let Some((&(x, y), last)) = places.last().zip(points.last()) {
        let excess = 100.0 * (last.ratio - 1.0);
        let figure = if is_multiple { format!("{:.2}", last.ratio) } else { format!("{excess:+.1}%") };
        svg += &text(x - 12.0, y - 38.0, "middle", OURS, &format!("tilepath, {figure}"));
        svg += &line(&[(x, y - 6.0), (x, y - 34.0)], &format!("stroke='{OURS}' stroke-width='0.5'"));
    }
    svg
}
