//! Where a menu's parts are, in the menu's own pixels.

use std::ops::Range;

use crate::layout::Area;

/// A menu is laid out for a picture at least this large, and is scaled to fit the real one.
const DESIGN: [f32; 2] = [280.0, 170.0];
const WIDTH: f32 = 264.0;
const HEADING_HEIGHT: f32 = 28.0;
const ROW_HEIGHT: f32 = 15.0;
const THUMB_ROW_HEIGHT: f32 = 23.0;
const PADDING: f32 = 4.0;
const PAGE_BUTTON_WIDTH: f32 = 36.0;
/// Of the text that may stand between the heading and the rows.
pub(crate) const BOARD_WIDTH: f32 = 240.0;

/// The picture's pixels to each of a menu's: a whole number, unless the picture is too small.
pub(crate) fn scale([width, height]: [f32; 2]) -> f32 {
    let fit = (width / DESIGN[0]).min(height / DESIGN[1]);
    if fit >= 1.0 { fit.floor() } else { fit }
}

pub(super) struct Layout {
    pub(super) scale: f32,
    size: [f32; 2],
    board_height: f32,
    row_height: f32,
    rows: usize,
    rows_per_page: usize,
    first_on_page: usize,
}

impl Layout {
    pub(super) fn new(
        picture: [f32; 2],
        board_height: f32,
        rows: usize,
        selected: usize,
        is_touch: bool,
    ) -> Self {
        let scale = scale(picture);
        let size = picture.map(|side| side / scale);
        let row_height = if is_touch { THUMB_ROW_HEIGHT } else { ROW_HEIGHT };
        let fitting = ((size[1] - HEADING_HEIGHT - board_height - 2.0 * PADDING) / row_height) as usize;
        let rows_per_page = fitting.min(rows).max(1);
        Self {
            scale,
            size,
            board_height,
            row_height,
            rows,
            rows_per_page,
            first_on_page: selected / rows_per_page * rows_per_page,
        }
    }

    /// The rows that are showing.
    pub(super) fn page(&self) -> Range<usize> {
        self.first_on_page..self.rows.min(self.first_on_page + self.rows_per_page)
    }

    /// The first row of the next page or the one before, going round.
    pub(super) fn first_of_other_page(&self, is_next: bool) -> usize {
        let pages = self.rows.div_ceil(self.rows_per_page);
        let page = self.first_on_page / self.rows_per_page + if is_next { 1 } else { pages - 1 };
        page % pages * self.rows_per_page
    }

    /// Whether a row is the first on one of several pages.
    pub(super) fn turns_page_at(&self, index: usize) -> bool {
        self.has_pages() && index.is_multiple_of(self.rows_per_page)
    }

    pub(super) fn panel(&self) -> Area {
        let size = [
            WIDTH,
            HEADING_HEIGHT + self.board_height + self.row_height * self.rows_per_page as f32 + PADDING,
        ];
        Area { corner: [0, 1].map(|axis| ((self.size[axis] - size[axis]) / 2.0).floor()), size }
    }

    pub(super) fn heading(&self) -> Area {
        let [left, top] = self.panel().corner;
        let inset = PADDING + if self.has_pages() { PAGE_BUTTON_WIDTH } else { 0.0 };
        Area { corner: [left + inset, top], size: [WIDTH - 2.0 * inset, HEADING_HEIGHT] }
    }

    pub(super) fn board(&self) -> Area {
        let [left, top] = self.panel().corner;
        let corner = [left + (WIDTH - BOARD_WIDTH) / 2.0, top + HEADING_HEIGHT];
        Area { corner, size: [BOARD_WIDTH, self.board_height] }
    }

    /// Those for the page before and the next one, if there are several.
    pub(super) fn page_buttons(&self) -> Option<[Area; 2]> {
        let [left, top] = self.panel().corner;
        let size = [PAGE_BUTTON_WIDTH, HEADING_HEIGHT - PADDING - 1.0];
        let lefts = [left + PADDING, left + WIDTH - PADDING - PAGE_BUTTON_WIDTH];
        self.has_pages().then(|| lefts.map(|left| Area { corner: [left, top + PADDING - 1.0], size }))
    }

    /// The row must be on the page that is showing.
    pub(super) fn row(&self, index: usize) -> Area {
        let [left, top] = self.panel().corner;
        let down = HEADING_HEIGHT + self.board_height + self.row_height * (index - self.first_on_page) as f32;
        Area { corner: [left + PADDING, top + down], size: [WIDTH - 2.0 * PADDING, self.row_height - 1.0] }
    }

    fn has_pages(&self) -> bool {
        self.rows > self.rows_per_page
    }
}
