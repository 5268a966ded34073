//! Five sites with articles on one subject, for a report to be made of.

use crate::support::{Reply, Web};

pub const KEYWORD: &str = "keeping bees";

const SECTIONS: [(&str, &str); 4] = [
    ("Choosing a hive", "brood box"),
    ("Treating for mites", "varroa"),
    ("Harvesting honey", "extractor"),
    ("When do colonies swarm?", "queen cells"),
];
const FILLERS: &str = "we they often then very also might would should there here with from about after before while \
    because some many other such only just still again always never once these those when where";

/// Serves `r1.test` to `r5.test`. Each has a word of its own in its title, a heading and its text
/// (`ownword1` and so on), and only the first two speak of propolis.
pub fn serve(web: &Web) -> Vec<String> {
    let site = |number| {
        web.route(&format!("r{number}.test/"), Reply::html(page(number)));
        format!("http://r{number}.test/")
    };
    (1..=5).map(site).collect()
}

fn page(number: u64) -> String {
    let mut random = fastrand::Rng::with_seed(number);
    let fillers: Vec<&str> = FILLERS.split_whitespace().collect();
    let mut paragraph = |term: &str| {
        let words: Vec<&str> = (0..30).map(|_| *random.choice(&fillers).unwrap()).collect();
        format!(
            "<p>It is said that {} the {term} and {}.</p>",
            words[..15].join(" "),
            words[15..].join(" ")
        )
    };
    let own = format!("ownword{number}");
    let mut body = format!(
        "<h1>Keeping bees</h1><h2>About {own}</h2>{}",
        paragraph(&own)
    );
    for (heading, term) in SECTIONS {
        body += &format!("<h2>{heading}</h2>{}{}", paragraph(term), paragraph(term));
    }
    if number <= 2 {
        body += &(paragraph("propolis") + &paragraph("propolis"));
    }
    format!(
        "<!doctype html><html lang=en><title>Keeping bees &lt;b&gt; {own}</title><main><article>{body}</article></main>"
    )
}

/// A draft with every section and term.
pub fn draft() -> String {
    let texts = [
        "A wooden hive lasts for years. Pick one whose brood box you can still lift when the bees \
         have filled it.",
        "Count the varroa on a sticky board each month, and treat the colony as soon as the mites \
         begin to multiply.",
        "Take only capped frames, cut the wax off with a warm knife, and spin the honey out in an \
         extractor.",
        "Most colonies swarm in late spring, about a week after the first queen cells appear along \
         the edge of the comb.",
    ];
    let section = |((heading, _), text)| format!("## {heading}\n\n{text}\n\n");
    SECTIONS.into_iter().zip(texts).map(section).collect()
}
