use proptest::prelude::*;

use super::*;
use crate::language::Language;
use crate::properties::{seeded, text_from};

fn amounts(code: &str, text: &str) -> Vec<Amount> {
    let found = FigureReader::new(Language::from_tag(code).unwrap()).read(text);
    found.into_iter().map(|(amount, _)| amount).collect()
}

fn printed(code: &str, text: &str) -> String {
    let all: Vec<_> = amounts(code, text).iter().map(Amount::to_string).collect();
    all.join("; ")
}

fn assert_read(cases: &[(&str, &str, &str)]) {
    for (code, text, expected) in cases {
        assert_eq!(printed(code, text), *expected, "{text}");
    }
}

#[test]
fn english_figures_are_read() {
    assert_read(&[
        ("en", "about 8 percent, or $50 a year", "8%; $50/year"),
        ("en", "$7.5 per active user per month", "$7.50/month"),
        ("en", "from 10% to 12% and 10–12 per cent", "10–12%; 10–12%"),
        ("en", "10GB and 20GB of 4K video", "10 GB; 20 GB"),
        ("en", "between $131 and $145", "$131–145"),
        ("en", "eight hours, or a 14-day trial", "8 hours; 14 days"),
        ("en", "15th-century Yemen, by 1652", "15th century; 1652"),
        (
            "en",
            "the 1650s, the 1700s, the fifteenth century",
            "1650–1659; 1700–1799; 15th century",
        ),
        ("en", "around 850 A.D.", "850 AD"),
        ("en", "2 to 3 million bags", "2 million–3 million"),
        ("en", "every 5,000 miles or 1 year", "5,000 miles; 1 year"),
        ("en", "March 16-19, 2026", "16–19 March; 2026"),
        ("en", "1 1/2 cups at -18 °C", "1.5 cups; -18°C"),
    ]);
}

#[test]
fn the_other_languages_are_read() {
    assert_read(&[
        ("de", "1.234,56 € im Monat", "€1,234.56/month"),
        (
            "de",
            "im 15. Jahrhundert, acht Stunden",
            "15th century; 8 hours",
        ),
        (
            "pt",
            "R$ 50 ou 8 por cento no século XV",
            "R$50; 8%; 15th century",
        ),
        (
            "pt",
            "2,5 milhões de reais em 5 de outubro",
            "R$2.5 million; 5 October",
        ),
        ("es", "de 10 a 12 días", "10–12 days"),
        (
            "fr",
            "1 234,5 euros au XVIIe siècle",
            "€1,234.50; 17th century",
        ),
        ("it", "otto ore e il 3,5 per cento", "8 hours; 3.5%"),
        ("nl", "€ 20 per maand", "€20/month"),
        ("ro", "20 de minute, 100 de lei", "20 minutes; 100 RON"),
        ("ru", "5 000 рублей в XV веке", "₽5,000; 15th century"),
        (
            "zh",
            "2020年3月16日花了3万元，八小时",
            "2020; 16 March; ¥30,000; 8 hours",
        ),
        (
            "ja",
            "１０〜１２％、15世紀、500円",
            "10–12%; 15th century; ¥500",
        ),
    ]);
}

#[test]
fn other_numbers_are_no_figures() {
    for text in [
        "Step 3 of 10",
        "version 1.2.3",
        "open 24/7 days",
        "ISO 27001 and Microsoft 365",
        "an H2 m",
        "about S$80",
        "these 3 may help",
        "the 3rd year",
        "twenty-four hours",
    ] {
        assert_eq!(printed("en", text), "", "{text}");
    }
}

#[test]
fn amounts_agree_if_they_overlap_in_any_unit() {
    for (text, agree) in [
        ("10–12% or 11%", true),
        ("10–12% or 15%", false),
        ("60 minutes or 1 hour", true),
        ("6 feet or 1.8 m", true),
        ("$10 a month, $120 a year", true),
        ("$10 a month, $10 a year", false),
        ("$10 or €10", false),
        ("1652 or 1650", false),
    ] {
        let found = amounts("en", text);
        assert_eq!(found[0].agrees_with(&found[1]), agree, "{text}");
        assert_eq!(found[1].agrees_with(&found[0]), agree, "{text}");
    }
}

const PIECES: &[&str] = &[
    " ", " ", " ", "1", "5", "20", "000", "1652", ",", ".", "-", "–", "/", "$", "R$", "€", "%",
    "°", "½", "th", " to ", " million", " hours", " a month", " century", "March ", " AD", "eight",
    "XV", "年", "万", "İ", "５",
];

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn amounts_lie_in_order_within_any_text(
        text in text_from(PIECES, 0..30),
        code in prop::sample::select(&["en", "fr", "zh"][..]),
    ) {
        let mut end = 0;
        for (amount, bytes) in FigureReader::new(Language::from_tag(code).unwrap()).read(&text) {
            prop_assert!(bytes.start >= end);
            prop_assert!(text.get(bytes.clone()).is_some());
            prop_assert!(amount.agrees_with(&amount));
            end = bytes.end;
        }
    }

    #[test]
    fn a_printed_amount_is_read_back(
        low in 1..2_000_u32,
        width in 0..500_u32,
        unit in prop::sample::select(unit::Unit::all().collect::<Vec<_>>()),
    ) {
        let (low, high) = match unit.kind {
            unit::Kind::Month | unit::Kind::Century => (low % 18 + 1, low % 18 + 1 + width % 3),
            _ => (low % 900 + 1, low % 900 + 1 + width),
        };
        let amount = Amount { low: low.into(), high: high.into(), unit, per: None };
        prop_assert_eq!(amounts("en", &amount.to_string()), [amount]);
    }

    #[test]
    fn a_price_is_the_same_in_each_way_of_writing_it(
        thousands in 1..1000_u32,
        rest in 0..1000_u32,
        cents in 0..100_u32,
    ) {
        let english = amounts("en", &format!("€{thousands},{rest:03}.{cents:02}"));
        prop_assert_eq!(english.len(), 1);
        prop_assert_eq!(&amounts("de", &format!("{thousands}.{rest:03},{cents:02} €")), &english);
        prop_assert_eq!(&amounts("fr", &format!("{thousands} {rest:03},{cents:02} euros")), &english);
    }
}
