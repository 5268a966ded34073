//! Pages and shorthands for these tests.

use crate::extract::{Extraction, extract};

pub const PROSE: [&str; 6] = [
    "A sourdough starter is only flour and water, left in a warm place until wild yeasts have settled in. Feed it at \
     the same hour every day, and within a week it will double between meals.",
    "The dough needs time more than it needs kneading. Fold it four times in the first two hours, then leave it alone \
     until it has grown by half and wobbles when you shake the bowl.",
    "Shape the loaf on a bare counter, because flour would keep the surface from tightening. A night in the fridge \
     makes it easier to score, and gives the crumb a deeper flavour.",
    "Bake in a covered pot for the first twenty minutes, so that the steam keeps the crust soft while the loaf rises. \
     Then take off the lid and wait for a dark brown colour.",
    "The hardest part is to let the bread cool. The inside goes on setting for an hour, and a loaf that is cut too \
     early turns gummy however well it was baked.",
    "Stale bread is no loss, since it makes better toast, crumbs and soup than fresh bread does. Keep the loaf cut side \
     down on a board, and never in a plastic bag.",
];

pub const BANNER: &str = "<div class=cookie-banner><p>We use cookies to remember your choices and to measure our \
    audience. You can accept them all or choose which ones we may set.</p><button>Accept all</button></div>";

pub fn paragraphs(texts: &[&str]) -> String {
    texts.iter().map(|text| format!("<p>{text}</p>")).collect()
}

#[track_caller]
pub fn read(html: &str) -> Extraction {
    extract(
        html,
        Some(&"https://bakery.test/a/b".parse().unwrap()),
        true,
    )
    .unwrap()
}

#[track_caller]
pub fn text(html: &str) -> String {
    read(html).document.text()
}

#[track_caller]
pub fn markdown(html: &str) -> String {
    read(html).document.markdown()
}

/// `content` in a site's template, which has no semantic tags. All of the template's own text says
/// "Chrome".
pub fn in_template(head: &str, content: &str) -> String {
    let links = |count: usize, label: &str| -> String {
        (0..count)
            .map(|n| format!("<li class='i'><a href='/{n}'>Chrome {label} {n}</a></li>"))
            .collect()
    };
    format!(
        "<!doctype html><html><head>{head}</head><body><div class='top'><ul class='l'>{}</ul></div>\
         <div class='wrap'><div class='col-8'>{content}</div><div class='col-4 sidebar'><h3>Chrome: most read</h3>\
         <ul class='l'>{}</ul></div></div><div class='bottom'><ul class='l'>{}</ul>\
         <p>© 2024 Chrome Media. All rights reserved.</p></div></body></html>",
        links(24, "topic"),
        links(6, "story that other readers liked, number"),
        links(12, "terms"),
    )
}
