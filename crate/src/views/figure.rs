//! The shapes that views are made of: a [`View`] is [`Section`]s, each with one [`Figure`].
//!
//! Headings, captions and details are prose, in which backticks mark code. Other strings are plain text.
#![expect(missing_docs, reason = "not public API, and most names say it all")]

use serde::{Deserialize, Serialize};

use crate::report::{Rank, Role, Span};

/// One tab under the verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct View {
    pub topic: Topic,
    pub sections: Vec<Section>,
}

/// What a view is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Topic {
    Stack,
    Ranks,
    Memory,
    Gpu,
    Environment,
    Codes,
    Progress,
    Collectives,
}

impl Topic {
    /// The tab's label. Links hold it too, so it must not change.
    pub fn name(self) -> &'static str {
        match self {
            Self::Stack => "Stack",
            Self::Ranks => "Ranks",
            Self::Memory => "Memory",
            Self::Gpu => "GPU",
            Self::Environment => "Environment",
            Self::Codes => "Codes",
            Self::Progress => "Progress",
            Self::Collectives => "Collectives",
        }
    }
}

/// A figure with the words around it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    pub caption: String,
    pub evidence: Vec<Span>,
    pub layout: Layout,
    pub figure: Figure,
}

impl Section {
    pub(super) fn new(heading: &str, layout: Layout, figure: Figure) -> Self {
        Self { heading: heading.to_owned(), caption: String::new(), evidence: Vec::new(), layout, figure }
    }

    pub(super) fn list(heading: &str, layout: Layout, rows: Vec<Row>) -> Self {
        Self::new(heading, layout, Figure::Rows(rows))
    }

    /// Adds a sentence to the caption.
    pub(super) fn remark(&mut self, sentence: &str) {
        if !self.caption.is_empty() {
            self.caption.push(' ');
        }
        self.caption += sentence;
    }

    /// The rows of a list; none for another figure.
    pub fn rows(&self) -> &[Row] {
        match &self.figure {
            Figure::Rows(rows) => rows,
            _ => &[],
        }
    }

    /// Whether it is a plot that has a place for the first line of `span`.
    pub fn plots(&self, span: Span) -> bool {
        matches!(&self.figure, Figure::Plot(plot) if plot.stop_near(span).is_some())
    }
}

/// What is drawn.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Figure {
    Rows(Vec<Row>),
    Grid(Vec<Cells>),
    Scale(Vec<Bar>),
    Plot(Box<Plot>),
}

/// How a figure is set out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    /// A stack at full width.
    Frames,
    /// A stack beside its neighbours.
    Column,
    Tree,
    Regions,
    Table,
    Legend,
    /// Cells large enough to hold their numbers.
    Numbered,
    Dots,
    /// Thousands of cells.
    Specks,
    /// Cells in rows, by their coordinates.
    Lattice,
    Scale,
    Plot,
}

impl Layout {
    /// For a grid of this many ranks.
    pub(super) fn of_ranks(cells: usize) -> Self {
        match cells {
            ..=128 => Self::Numbered,
            129..=1024 => Self::Dots,
            _ => Self::Specks,
        }
    }

    /// What the style sheet calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Frames => "frames",
            Self::Column => "column",
            Self::Tree => "tree",
            Self::Regions => "regions",
            Self::Table => "table",
            Self::Legend => "legend",
            Self::Numbered => "numbered",
            Self::Dots => "dots",
            Self::Specks => "specks",
            Self::Lattice => "lattice",
            Self::Scale => "scale",
            Self::Plot => "plot",
        }
    }
}

/// What a row, cell or bar stands for, the most important first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tone {
    Fault,
    Independent,
    Victim,
    /// The user's own frame, or a likely pointer.
    Notable,
    #[default]
    Plain,
    Quiet,
    Disowned,
    /// A silent rank, a freed block, a gap between mappings.
    Absent,
}

impl Tone {
    pub(super) fn of(role: Role) -> Self {
        match role {
            Role::Primary => Self::Fault,
            Role::Independent => Self::Independent,
            Role::Consequence => Self::Victim,
            Role::Noise => Self::Quiet,
        }
    }

    /// What the style sheet calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Independent => "independent",
            Self::Victim => "victim",
            Self::Notable => "notable",
            Self::Plain => "plain",
            Self::Quiet => "quiet",
            Self::Disowned => "disowned",
            Self::Absent => "absent",
        }
    }
}

/// One row of a list or tree.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Row {
    pub tone: Tone,
    /// What comes first: a frame's number, an address, a label.
    pub lead: String,
    pub name: String,
    pub detail: String,
    /// A word or two that says what the tone means.
    pub badge: String,
    /// The whole of a shortened name, shown on demand.
    pub full: String,
    pub line: Option<Span>,
    /// For a frame that can be disowned or taken back, its key.
    pub key: String,
    /// Whether `children` are hidden until asked for.
    pub folded: bool,
    pub children: Vec<Row>,
}

impl Row {
    pub(super) fn new(tone: Tone, lead: &str, name: &str, detail: &str) -> Self {
        Self {
            tone,
            lead: lead.to_owned(),
            name: name.to_owned(),
            detail: detail.to_owned(),
            ..Self::default()
        }
    }

    pub(super) fn fold(name: &str, detail: &str, children: Vec<Row>) -> Self {
        Self { folded: true, children, ..Self::new(Tone::Quiet, "", name, detail) }
    }

    /// Whether this row, or one under it, stands for the first line of `span`.
    pub fn shows(&self, span: Span) -> bool {
        self.line.is_some_and(|own| own.contains(span.file, span.first_line))
            || self.children.iter().any(|child| child.shows(span))
    }
}

/// Cells that belong together: a host's ranks, a warp's threads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cells {
    pub label: String,
    pub cells: Vec<Cell>,
}

/// A rank, a GPU thread or block, or a bin of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cell {
    pub tone: Tone,
    /// What it is, in words.
    pub title: String,
    /// The rank, or the one in a bin that gave it its tone.
    pub rank: Option<Rank>,
    /// Where to look for that rank. Without one, the page shows its lines alone.
    pub line: Option<Span>,
}

/// A run of bytes on a scale from 0 to 100.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bar {
    pub tone: Tone,
    pub start: u32,
    pub end: u32,
    pub label: String,
}

/// A series in a square of [`Plot::SIZE`] units from its top left corner, which the page stretches.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plot {
    pub name: String,
    /// Such as `by Step, log scale`.
    pub axes: String,
    /// What it shows, in words.
    pub description: String,
    /// The file that its stops' lines are in.
    pub file: usize,
    /// How many characters wide the labels at its left may be.
    pub margin: u32,
    pub x_ticks: Vec<Tick>,
    pub y_ticks: Vec<Tick>,
    /// SVG paths: the run's values, and those of a run that worked.
    pub curve: String,
    pub dots: String,
    pub good_curve: String,
    pub good_dots: String,
    /// Where each stretch of NaN or infinite values starts and ends.
    pub gaps: Vec<(u32, u32)>,
    /// In the order of their labels' rows.
    pub flags: Vec<Flag>,
    /// One for each point, from left to right. There is at least one.
    pub stops: Vec<Stop>,
}

impl Plot {
    pub const SIZE: u32 = 1000;

    /// The index of the stop that is nearest to the first line of `span`, if that is among the series' lines.
    pub fn stop_near(&self, span: Span) -> Option<usize> {
        let all = Span::new(self.file, self.stops.first()?.line, self.stops.last()?.line);
        if !all.contains(span.file, span.first_line) {
            return None;
        }
        (0..self.stops.len()).min_by_key(|&index| self.stops[index].line.abs_diff(span.first_line))
    }

    /// The index of the stop that a pointer at this place means: the nearest across, and of those the nearest up or down.
    pub fn stop_at(&self, x: u32, y: u32) -> Option<usize> {
        let distance = |stop: &Stop| (stop.x.abs_diff(x), stop.y.map_or(0, |own| own.abs_diff(y)));
        (0..self.stops.len()).min_by_key(|&index| distance(&self.stops[index]))
    }
}

/// A labelled place on an axis.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tick {
    pub at: u32,
    pub label: String,
}

/// A series' mark: a pole at `start`, and a band up to `end` if it lasted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flag {
    /// What the style sheet calls it.
    pub kind: String,
    pub start: u32,
    pub end: u32,
    /// Empty if a plot above has it.
    pub label: String,
    pub evidence: Span,
}

impl Flag {
    /// Whether there is more room for its label on the left of its pole.
    pub fn grows_left(&self) -> bool {
        2 * self.start > Plot::SIZE
    }
}

/// A point that the pointer or the keyboard can rest on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stop {
    pub x: u32,
    /// `None` if it has no value.
    pub y: Option<u32>,
    pub line: u64,
    /// Such as `1.44 at Step 0`.
    pub text: String,
}

/// `a, b, c and more`, of the distinct names.
pub(super) fn some_of(names: &mut dyn Iterator<Item = &str>) -> String {
    let mut distinct = Vec::new();
    for name in names.filter(|name| !name.is_empty()) {
        if !distinct.contains(&name) {
            if distinct.len() == 3 {
                return distinct.join(", ") + " and more";
            }
            distinct.push(name);
        }
    }
    distinct.join(", ")
}
