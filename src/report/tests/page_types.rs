//! What kind of page a result is, on small pages of each kind.

use super::sourdough::*;
use crate::consent::Page;
use crate::report::{Intent, PageType, build};

const RESERVED: &str = r#"<meta name="tdm-reservation" content="1">"#;

fn site(title: &str, head: &str, main: &str) -> String {
    format!(
        "<!doctype html><html lang=en><head><title>{title}</title>{head}</head><body><main>{main}</main></body></html>"
    )
}

fn service(head: &str) -> Page {
    let main = r#"<div class="hero"><h1>Oven repair in Leeds</h1><a class="cta" href="tel:1">Get a free quote</a></div>
        <h2>What we do</h2><p>We repair ovens for bakeries, and our team comes the same day.</p>
        <h2>Why choose us</h2><p>Our experts have served our clients for twenty years. We guarantee our work.</p>
        <div class="testimonial"><p>They had us baking again by noon.</p></div>
        <h2>Talk to us</h2><p>Contact our team for a consultation, and we will send you a quote.</p>"#;
    page(
        "https://ovens.test/oven-repair",
        &site("Oven Repair Company in Leeds", head, main),
    )
}

/// About sixty words.
fn product(seed: u64, head: &str) -> Page {
    let main = format!(
        r#"<div class="product"><h1>Round banneton, 23 cm</h1><p class="price">$2{seed}.00</p><p class="sku">SKU 4410{seed}</p>
        <div class="product-description"><p>A banneton for sourdough bread. {}</p></div>
        <label class="quantity">Quantity</label><button class="add-to-cart">Add to cart</button>
        <p>In stock. Free shipping and returns.</p></div>"#,
        prose(seed, 4)
    );
    page(
        &format!("https://shop{seed}.test/round-banneton-4410{seed}"),
        &site("Round banneton, 23 cm", head, &main),
    )
}

fn category() -> Page {
    let card = |size: u32| {
        format!(
            r#"<li class="product-card"><img src="{size}.jpg"><a href="/{size}">Banneton, {size} cm</a> <span class="price">${size}.00</span></li>"#
        )
    };
    let cards: String = (15..35).map(card).collect();
    let main = format!(
        r#"<h1>Bannetons</h1><div class="filters">Filter by size</div><div class="sort">Sort by price</div><ul class="product-grid">{cards}</ul>"#
    );
    page(
        "https://baskets.test/bannetons",
        &site("Shop Bannetons", "", &main),
    )
}

fn type_of(page: Page) -> PageType {
    build(&input(KEYWORD, [page])).pages[0].page_type
}

#[test]
fn services_products_and_categories_are_known_without_schema_or_folder() {
    assert_eq!(type_of(service("")), PageType::Service);
    assert_eq!(type_of(product(1, "")), PageType::Product);
    assert_eq!(type_of(category()), PageType::Category);
    let report = build(&input("oven repair", [service("")]));
    assert_eq!(report.pages[0].intent, Intent::Commercial);
}

#[test]
fn a_reserved_page_is_typed_by_its_numbers() {
    assert_eq!(type_of(service(RESERVED)), PageType::Service);
    assert_eq!(type_of(product(1, RESERVED)), PageType::Product);
}

#[test]
fn a_page_that_was_not_read_is_typed_by_its_address() {
    for (address, wanted) in [
        ("https://a.test/products/banneton", PageType::Product),
        (
            "https://a.test/collections/bread/products/banneton",
            PageType::Product,
        ),
        ("https://a.test/collections/bread", PageType::Category),
        ("https://a.test/services/oven-repair", PageType::Service),
        ("https://docs.a.test/ovens", PageType::Documentation),
        ("https://a.test/blog/shop", PageType::Guide),
        ("https://a.test/blog/how-to-bake", PageType::HowTo),
        ("https://a.test/en-gb/", PageType::Home),
    ] {
        assert_eq!(type_of(refused(address)), wanted, "{address}");
    }
}

#[test]
fn a_front_page_is_home_to_those_who_search_for_its_name() {
    let front = || {
        page(
            "https://www.acme.test/",
            &site(
                "Acme",
                "",
                r#"<div class="hero"><h1>Acme</h1><p>We repair ovens. Contact our team.</p></div>"#,
            ),
        )
    };
    let type_for = |keyword| build(&input(keyword, [front()])).pages[0].page_type;
    assert_eq!(type_for("Acme"), PageType::Home);
    assert_eq!(type_for("oven repair"), PageType::Service);
}

#[test]
fn cue_words_go_by_the_language_of_the_page() {
    let titled = |title, body: &str| page("https://a.test/blog/page", &html(title, "", body));
    let report = build(&input(
        "vanilla",
        [titled("Where Does Vanilla Come From?", &body(1, ""))],
    ));
    assert_eq!(report.pages[0].page_type, PageType::Guide);
    assert!(
        report
            .titles
            .patterns
            .iter()
            .all(|found| found.pattern != "“How”")
    );

    let italian = "<p>La vaniglia è una spezia che si usa nei dolci, e che si può conservare per molto tempo.</p>".repeat(12);
    assert_eq!(
        type_of(titled("Come usare la vaniglia", &italian)),
        PageType::HowTo
    );
    assert_eq!(
        type_of(titled("La vaniglia come profumo", &italian)),
        PageType::Guide
    );
    assert_eq!(
        type_of(titled("How Yeast Works", &body(1, ""))),
        PageType::Guide
    );
    assert_eq!(
        type_of(titled("How to Feed Yeast", &body(1, ""))),
        PageType::HowTo
    );
}

#[test]
fn a_short_shop_page_is_thin_only_where_shops_do_not_rank() {
    let shops = build(&input(KEYWORD, (1..=4).map(|seed| product(seed, ""))));
    assert!(shops.pages.iter().all(|page| page.words < Some(200)));
    assert_eq!(shops.compared(), 4);

    let articles = build(&ranking([product(6, "")]));
    assert_eq!(
        articles.pages[5].left_out.as_deref(),
        Some("thin: under 200 words")
    );
}

#[test]
fn neither_a_site_name_nor_a_year_nor_a_section_number_is_a_cue() {
    let typed = |title, more: &str| {
        type_of(page(
            "https://loafreview.test/blog/page",
            &html(title, "", &body(1, more)),
        ))
    };
    assert_eq!(typed("Sourdough | The Loaf Review", ""), PageType::Guide);
    assert_eq!(
        typed("Sourdough | An Oven Review", ""),
        PageType::Comparison
    );
    assert_eq!(typed("6.2. Sourdough", ""), PageType::Guide);
    let sections = |from: u64| -> String {
        let section = |number| format!("<h2>{number}. Bread</h2><p>{}</p>", prose(number, 4));
        (from..from + 5).map(section).collect()
    };
    assert_eq!(typed("Sourdough", &sections(1)), PageType::List);
    assert_eq!(typed("Sourdough", &sections(1650)), PageType::Guide);
}
