use fusee_math::{Rect, Vec2, vec2};
use serde::{Deserialize, Serialize};

use crate::item::{Item, Look};

/// How far an area shows beyond its edges, for the halos of what is in it.
const BLEED: Vec2 = vec2(12.0, 4.0);
/// The width of the strip beside an area that belongs to its bar.
const BAR_STRIP: f32 = 18.0;
const SHORTEST_THUMB: f32 = 32.0;
/// The part of the way to its goal that scrolling would cover in a second at its first speed.
const EAGERNESS: f32 = 18.0;

/// How far the contents of an area have moved up.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scroll {
    pub offset: f32,
    pub goal: f32,
    /// What this tick added to the offset.
    pub rise: f32,
    /// The greatest offset, and the height of the area.
    pub most: f32,
    pub height: f32,
}

impl Scroll {
    pub fn limit(&mut self, content: f32, height: f32) {
        (self.most, self.height) = ((content - height).max(0.0), height);
        self.offset = self.offset.min(self.most);
        self.aim_at(self.goal);
    }

    pub fn aim_at(&mut self, goal: f32) {
        self.goal = goal.min(self.most).max(0.0);
    }

    pub fn jump_to(&mut self, offset: f32) {
        self.aim_at(offset);
        self.offset = self.goal;
    }

    /// Aims at showing `rect`, which lay there when the contents of `area` had moved up by `offset`.
    pub fn reveal(&mut self, rect: Rect, area: Rect, offset: f32) {
        // A part of the next row shows that there is more.
        let margin = (0.7 * rect.size().y).min((area.size().y - rect.size().y) / 2.0).max(0.0);
        let at_top = offset + area.max.y - rect.max.y - margin;
        let at_bottom = offset + area.min.y - rect.min.y + margin;
        self.aim_at(self.goal.max(at_bottom).min(at_top));
    }

    pub fn glide(&mut self, dt: f32) {
        // Never more than a page behind, since a list declares only the rows near those in view.
        let way = (self.goal - self.offset).min(self.height).max(-self.height);
        self.rise = if way.abs() < 0.5 { way } else { way * (EAGERNESS * dt).min(1.0) };
        self.offset = self.goal - (way - self.rise);
    }
}

/// What an area shows, within what the one around it does.
pub(crate) fn clip(area: Rect, outer: Option<Rect>) -> Rect {
    let own = Rect { min: area.min - BLEED, max: area.max + BLEED };
    outer.map_or(own, |outer| Rect { min: outer.nearest_point(own.min), max: outer.nearest_point(own.max) })
}

/// The strip of an area's bar and the thumb in it, if it has more than it can show.
pub(crate) fn bar(item: &Item) -> Option<(Rect, Rect)> {
    let (Look::Scroll { content, offset }, height) = (&item.look, item.rect.size().y) else { return None };
    (*content > height + 0.5).then(|| {
        let length = (height * height / content).max(SHORTEST_THUMB.min(height / 2.0));
        let top = item.rect.max.y - (height - length) * offset / (content - height);
        let strip = Rect::new(item.rect.max.x, item.rect.min.y, BAR_STRIP, height);
        (strip, Rect::new(strip.min.x, top - length, BAR_STRIP, length))
    })
}
