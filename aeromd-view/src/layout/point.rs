use std::ops::{Add, AddAssign, Mul, Sub};

use serde::Serialize;

/// A place in a [`Layout`](super::Layout).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Point {
    /// Rightwards.
    pub x: f32,
    /// Downwards.
    pub y: f32,
}

impl Point {
    /// The point at `x` and `y`.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// How far it is to `other`.
    pub fn distance(self, other: Self) -> f32 {
        (self - other).squared().sqrt()
    }

    /// The same to a tenth of a unit, as numbers that are short in JSON.
    pub fn rounded(self) -> [f64; 2] {
        [self.x, self.y].map(|value| (f64::from(value) * 10.0).round() / 10.0)
    }

    /// `libm` gives the same bits on every platform, which the system's sine does not.
    pub(super) fn polar(radius: f32, angle: f32) -> Self {
        let (sine, cosine) = libm::sincosf(angle);
        Self::new(radius * cosine, radius * sine)
    }

    /// The `n`th of points that cover the plane evenly from the origin, about `gap` apart.
    pub(super) fn spiral(n: usize, gap: f32) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        Self::polar(gap * 0.6 * (n as f32).sqrt(), n as f32 * GOLDEN_ANGLE)
    }

    pub(super) fn squared(self) -> f32 {
        self.x * self.x + self.y * self.y
    }

    /// The corners of the smallest box around some points, or the origin for none.
    pub(super) fn bounds(points: impl IntoIterator<Item = Self>) -> (Self, Self) {
        let boxes = points.into_iter().map(|point| (point, point));
        let union = |(a, b): (Self, Self), (c, d): (Self, Self)| {
            (Self::new(a.x.min(c.x), a.y.min(c.y)), Self::new(b.x.max(d.x), b.y.max(d.y)))
        };
        boxes.reduce(union).unwrap_or_default()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Point {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
