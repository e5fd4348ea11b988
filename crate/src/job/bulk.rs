//! Bounds the bulk of a report that is kept: its frames and the rows of its map, whose names may be of any length.

use compact_str::CompactString;

use crate::limits;
use crate::read::Event;
use crate::text::clipped;

/// About what a frame or a row takes besides its names. It is not `size_of`, so that the page counts as the command does.
const ROW_BYTES: usize = 160;

#[derive(Default)]
pub struct Bulk {
    pub bytes: usize,
    pub is_cut: bool,
}

impl Bulk {
    pub fn is_in(event: &Event) -> bool {
        !event.stacks.all.is_empty() || event.memory.map.is_some()
    }

    /// Cuts the names that come after the limit. The innermost frames of the fault come first.
    pub fn trim(event: &mut Event) -> Self {
        let (mut bulk, mut rows) = (Self::default(), 0);
        for frame in event.stacks.all.iter_mut().flat_map(|stack| &mut stack.frames) {
            rows += ROW_BYTES;
            for name in [&mut frame.symbol, &mut frame.file, &mut frame.module, &mut frame.build_id]
                .into_iter()
                .flatten()
            {
                bulk.add(name);
            }
        }
        for region in event.memory.map.iter_mut().flat_map(|map| &mut map.regions) {
            rows += ROW_BYTES;
            bulk.add(&mut region.name);
        }
        bulk.bytes += rows;
        bulk
    }

    fn add(&mut self, name: &mut CompactString) {
        if self.bytes >= limits::REPORT_NAMES_BYTES && name.len() > limits::CUT_NAME_BYTES {
            *name = clipped(name, limits::CUT_NAME_BYTES).into();
            self.is_cut = true;
        }
        self.bytes += name.len();
    }
}
