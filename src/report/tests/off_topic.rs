//! Results that are about something else.

use super::sourdough::{html, input, page};
use crate::consent::Page;
use crate::report::{Input, Intent, Report, build};

const RESERVED: &str = r#"<meta name="tdm-reservation" content="1">"#;

/// Sentences with a gap for each of a subject's words.
const ENGLISH: &str = "The _ and the _ are what we will look at here. You should know about the _ before the _. \
    There is more to the _ than there is to the _. With a _ you can also have the _.";
const PORTUGUESE: &str = "Você não deve esquecer o _ nem o _ quando começar. Há muito mais em um _ do que em um _. \
    Com o _ você também pode ter o _. Então não são apenas o _ e o _ que nós vamos ver.";
const GERMAN: &str = "Wir sehen uns hier _ und auch _ genauer an. Man sollte sich mit _ vor _ auskennen. \
    Es gibt über _ nicht weniger zu sagen als über _. Mit _ ist auch _ schon möglich.";

const COFFEE: &str =
    "coffee coffee espresso beans roast grinder brew caffeine cup arabica kettle filter aroma";
const JAVA: &str =
    "espresso latte beans roast grinder brew caffeine cup arabica kettle filter aroma";
const TYRES: &str =
    "tyre wheel brake engine garage mechanic axle tread puncture gearbox clutch car";
const TAXES: &str =
    "tax income refund deduction accountant payroll invoice audit salary pension revenue";
const CAT: &str =
    "jaguar jaguar habitat prey rainforest predator cub jungle fur hunting species feline";
const CAR: &str =
    "jaguar jaguar engine sedan dealer horsepower gearbox leather warranty coupe wheel";

/// About 350 words on `subject`, in an order of the seed's own.
fn text(seed: u64, frames: &str, subject: &str) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let words: Vec<&str> = subject.split(' ').collect();
    let mut text = String::new();
    for piece in format!("{frames} ").repeat(8).split('_') {
        text.push_str(piece);
        text.push_str(words[random.usize(..words.len())]);
    }
    format!("<p>{text}.</p>")
}

fn page_on(seed: u64, frames: &str, subject: &str, head: &str) -> Page {
    let address = format!("https://site{seed}.test/blog/page");
    page(&address, &html("Notes", head, &text(seed, frames, subject)))
}

fn ranking(keyword: &str, frames: &str, subjects: &[&str]) -> Input {
    let pages = (1..).zip(subjects);
    input(
        keyword,
        pages.map(|(seed, subject)| page_on(seed, frames, subject, "")),
    )
}

fn left_out(report: &Report) -> Vec<u32> {
    let pages = report.pages.iter().filter(|page| !page.compared);
    pages.map(|page| page.rank).collect()
}

fn strangers(keyword: &str, subjects: &[&str]) -> Vec<u32> {
    left_out(&build(&ranking(keyword, ENGLISH, subjects)))
}

#[test]
fn a_stranger_is_left_out_with_the_reason_and_can_be_included() {
    let mut input = ranking("coffee", ENGLISH, &[COFFEE, COFFEE, TYRES, COFFEE, COFFEE]);
    let report = build(&input);
    assert_eq!(left_out(&report), [3]);
    assert!(
        report.pages[2]
            .left_out
            .as_ref()
            .unwrap()
            .starts_with("off-topic")
    );
    assert_eq!(report.intent.shares[0].ranks, [1, 2, 4, 5]);

    input.choices.include = vec![3];
    let report = build(&input);
    assert!(report.pages[2].compared);
    assert_eq!(report.intent.shares[0].ranks, [1, 2, 3, 4, 5]);
}

#[test]
fn strangers_do_not_vouch_for_each_other() {
    assert_eq!(
        strangers("coffee", &[TYRES, COFFEE, TYRES, COFFEE, TYRES]),
        [1, 3, 5]
    );
    assert_eq!(
        strangers("coffee", &[COFFEE, TAXES, TYRES, COFFEE, CAT]),
        [2, 3, 5]
    );
}

#[test]
fn three_pages_are_enough_to_tell_and_two_are_not() {
    assert_eq!(strangers("coffee", &[COFFEE, TYRES, COFFEE]), [2]);
    assert_eq!(strangers("coffee", &[COFFEE, TYRES]), [0; 0]);
}

#[test]
fn a_page_in_other_words_than_the_keyword_stays() {
    assert_eq!(strangers("coffee", &[COFFEE, JAVA, COFFEE, COFFEE]), [0; 0]);
    assert_eq!(strangers("morning drink", &[JAVA, JAVA, TYRES, JAVA]), [3]);
}

#[test]
fn of_two_camps_the_keyword_decides_or_both_stay() {
    let camps = [CAR, CAT, CAR, CAR, CAT, CAR];
    assert_eq!(strangers("jaguar", &camps), [0; 0]);
    assert_eq!(strangers("jaguar", &[CAR, CAR, CAT, CAR, CAR]), [0; 0]);
    assert_eq!(strangers("jaguar rainforest habitat", &camps), [1, 3, 4, 6]);
    assert_eq!(strangers("big and fast", &camps), [0; 0]);
}

#[test]
fn strangers_are_found_in_portuguese_and_german() {
    let coffee = "café café grão moedor torra xícara cafeína coador aroma bebida espresso";
    let tyres = "pneu freio motor mecânico volante carro câmbio combustível veículo eixo";
    let report = build(&ranking(
        "café",
        PORTUGUESE,
        &[coffee, tyres, coffee, coffee],
    ));
    assert_eq!(
        (report.language.as_str(), left_out(&report)),
        ("pt", vec![2])
    );

    let coffee = "Kaffee Kaffee Bohnen Mühle Röstung Tasse Koffein Filter Aroma Espresso";
    let tyres = "Reifen Bremse Motor Werkstatt Lenkrad Auto Getriebe Kupplung Fahrzeug Achse";
    let report = build(&ranking("Kaffee", GERMAN, &[coffee, coffee, coffee, tyres]));
    assert_eq!(
        (report.language.as_str(), left_out(&report)),
        ("de", vec![4])
    );
}

#[test]
fn a_reserved_page_is_judged_by_its_counts() {
    let pages = [
        (COFFEE, ""),
        (COFFEE, ""),
        (JAVA, RESERVED),
        (TYRES, RESERVED),
    ];
    let pages = (1..)
        .zip(pages)
        .map(|(seed, (subject, head))| page_on(seed, ENGLISH, subject, head));
    assert_eq!(left_out(&build(&input("coffee", pages))), [4]);
}

#[test]
fn an_off_topic_shop_does_not_make_the_intent_mixed() {
    let mut input = ranking("coffee", ENGLISH, &[TYRES, COFFEE, COFFEE]);
    let product = r#"<meta property="og:type" content="product">
        <script type="application/ld+json">{"@type":"Product"}</script>"#;
    input.results[0].page = page(
        "https://shop.test/products/tyre",
        &html("Tyre", product, &text(1, ENGLISH, TYRES)),
    );
    let report = build(&input);
    assert_eq!(report.pages[0].intent, Intent::Transactional);
    assert_eq!(report.summary.intent, "informational (100%)");
}
