//! The size that a request states beside a board.

use super::FieldError;
use super::cells::Cells;
use crate::notation::NotationError;
use crate::puzzle::Shape;

/// The fields `width` and `height`, either of which may be left out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sides {
    width: Option<usize>,
    height: Option<usize>,
}

impl Sides {
    pub fn read(width: i32, height: i32) -> Result<Self, FieldError> {
        let side = |field, value: i32| match usize::try_from(value) {
            Ok(0) => Ok(None),
            Ok(side @ 1..=Shape::MAX_SIDE) => Ok(Some(side)),
            _ => Err(FieldError::out_of_range(field, value, Shape::MAX_SIDE)),
        };
        Ok(Self { width: side("width", width)?, height: side("height", height)? })
    }

    pub fn is_partial(self) -> bool {
        self.width.is_some() != self.height.is_some()
    }

    /// The size, if both sides are given.
    pub fn shape(self) -> Result<Option<Shape>, FieldError> {
        let shape = self.width.zip(self.height).map(|(width, height)| Shape::new(width, height));
        shape.transpose().map_err(|error| FieldError::new("width", error))
    }

    /// The size of a board of `cells` cells. With neither side given, it is square.
    pub fn shape_of(self, cells: usize) -> Result<Shape, FieldError> {
        if let Some(shape) = self.shape()? {
            return Ok(shape);
        }
        let known = self.width.or(self.height).unwrap_or(cells.isqrt()).max(1);
        let other = cells / known;
        if known * other != cells || (!self.is_partial() && known != other) {
            let shape =
                if self.is_partial() { format!("rectangle with a side of {known}") } else { "square".into() };
            return Err(FieldError::new(
                "tiles",
                format!("{cells} cells make no {shape}; give `width` and `height`"),
            ));
        }
        let (width, height) = if self.width.is_some() { (known, other) } else { (other, known) };
        Shape::new(width, height).map_err(|error| FieldError::new("tiles", error))
    }

    /// The size that one side gives to the text that `read` reads, unless that shows another or is no board.
    pub fn shape_of_text<T: Cells>(
        self,
        read: impl Fn(Option<Shape>) -> Result<T, NotationError>,
    ) -> Result<Option<Shape>, FieldError> {
        let fitting = |cells| self.shape_of(cells).ok().filter(|&shape| read(Some(shape)).is_ok());
        match read(None) {
            Ok(board) => Ok(fitting(board.shape().cells())),
            Err(error) => {
                // Eight cells with twins look like a square with a typo.
                if let Some(cells) = error.cells_that_misfit() {
                    return Ok(fitting(cells));
                }
                let field = if self.width.is_some() { "width" } else { "height" };
                let shape = error.cells_without_size().map(|cells| self.shape_of(cells));
                shape.transpose().map_err(|error| FieldError::new(field, error.description))
            }
        }
    }

    /// Refuses a side that differs from `shape`, which is the size of `source`.
    pub fn check(self, shape: Shape, source: &str) -> Result<(), FieldError> {
        let sides = [("width", self.width, shape.width()), ("height", self.height, shape.height())];
        for (field, given, real) in sides {
            if let Some(given) = given.filter(|&given| given != real) {
                let fault = format!("it is {given}, but {source} is {shape}; correct it or leave it out");
                return Err(FieldError::new(field, fault));
            }
        }
        Ok(())
    }
}
