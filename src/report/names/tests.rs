//! Names on small pages, through the whole report.

use super::NameFinder;
use crate::consent::Page;
use crate::language::{Language, Lexicon, Stems};
use crate::report::samples::{input, page};
use crate::report::{Input, Name, build};

fn site(number: usize, head: &str, body: &str) -> Page {
    let html = format!("<html><head>{head}</head><body><article>{body}</article></body></html>");
    page(&format!("https://site{number}.test/page"), &html)
}

/// One site for each text, all compared however short or alike they are.
fn ranking(language: &str, texts: &[&str]) -> Input {
    let pages = texts.iter().enumerate();
    let pages = pages.map(|(number, text)| site(number, "", &format!("<p>{text}</p>")));
    let mut input = input("team chat alternatives", pages);
    input.search.language = Some(language.into());
    input.choices.include = (1..=texts.len() as u32).collect();
    input
}

fn names(language: &str, texts: &[&str]) -> Vec<Name> {
    build(&ranking(language, texts)).names
}

/// Each name as its spellings parted by bars, in the order of the alphabet.
fn spelt(names: &[Name]) -> Vec<String> {
    let joined = |name: &Name| Vec::from_iter(name.spellings()).join("|");
    let mut spelt: Vec<String> = names.iter().map(joined).collect();
    spelt.sort();
    spelt
}

/// The names of two sites that both have `text`.
fn shared(language: &str, text: &str) -> Vec<String> {
    spelt(&names(language, &[text, text]))
}

#[test]
fn places_are_listed_by_their_number_of_sites() {
    let found = names(
        "en",
        &[
            "Pilgrims drank it in Mecca, and traders took it to Venice. Today Brazil grows most.",
            "The drink spread from Mecca. Much later it was planted in Brazil.",
            "Ships brought the beans to Venice, and seedlings to Brazil and to Martinique.",
        ],
    );
    assert_eq!(spelt(&found), ["Brazil", "Mecca", "Venice"]);
    assert_eq!(found[0].name, "Brazil");
    assert_eq!(found[0].ranks, [1, 2, 3]);
}

#[test]
fn inner_capitals_digits_and_connectors_belong_to_a_name() {
    let text = "We wrote it in C++ for an iPhone, passed ISO 27001, and sold it to Bank of America. \
        Then we played 7 Wonders and talked on Rocket.Chat all night.";
    let expected = [
        "7 Wonders",
        "Bank of America",
        "C++",
        "ISO 27001",
        "Rocket.Chat",
        "iPhone",
    ];
    assert_eq!(shared("en", text), expected);
}

#[test]
fn other_capitals_make_no_name() {
    let text = "</p><h2>Best Team Chat Alternatives</h2><h2>Key Features</h2><p>Many people pay \
        for the Pro plan in March or on Monday. Teams like Italian food, SEO and APIs. You must \
        NEVER store 10GB in a managed detection response (MDR) tool. Meanwhile teams wait.";
    assert_eq!(shared("en", text), [""; 0]);
}

#[test]
fn a_word_that_opens_a_sentence_is_no_part_of_the_name_after_it() {
    let text = "Unlike Zulip, it is slow. It is unlike the others, so we moved to Zulip.";
    assert_eq!(shared("en", text), ["Zulip"]);
}

#[test]
fn code_is_no_name() {
    let text = "O campo <code>Maintainer</code> de um pacote do Debian lista outros pacotes.";
    assert_eq!(shared("pt", text), ["Debian"]);
}

#[test]
fn an_english_label_in_another_language_is_no_name() {
    let text = "O campo Provides de um pacote do Debian lista outros pacotes.";
    assert_eq!(shared("pt", text), ["Debian"]);
}

#[test]
fn a_site_cannot_make_its_own_brand_a_name() {
    let own = "We at Chatterly love Chatterly, since Chatterly is faster than Zulip.";
    let other = "Our readers mostly moved to Zulip last year.";
    assert_eq!(spelt(&names("en", &[own, other])), ["Zulip"]);
}

#[test]
fn spellings_join_and_only_shared_ones_are_kept() {
    let found = names(
        "en",
        &[
            "We sell with HubSpot CRM, because we like HubSpot and its price.",
            "Many firms pick HubSpot CRM, though some find HubSpot too dear.",
            "We were put off by Hubspot's contract.",
        ],
    );
    assert_eq!(spelt(&found), ["HubSpot|HubSpot CRM"]);
    assert_eq!(found[0].ranks, [1, 2, 3]);
}

#[test]
fn short_forms_join_their_full_names() {
    let cases = [
        (
            "We read Marie Kondo, and what Kondo says is true.",
            "Marie Kondo|Kondo",
        ),
        (
            "Ask the World Health Organization (WHO) about it.",
            "World Health Organization|WHO",
        ),
        (
            "We plan in monday.com, since we find Monday quick.",
            "monday.com|Monday",
        ),
        (
            "It grew in Ethiopia, where an Ethiopian monk found it.",
            "Ethiopia|Ethiopian",
        ),
        ("We flew to St. Louis that day.", "St. Louis"),
        ("It sells in the U.S. and only there.", "U.S."),
        (
            "We ate at Wendy's, near a Wendy's that had closed.",
            "Wendy's",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(shared("en", text), [expected]);
    }
}

#[test]
fn names_that_share_a_word_stay_apart() {
    let text = "We use Google Nest, Google Drive and Google Chat from Google, in America and in \
        Latin America.";
    let expected = [
        "America",
        "Google",
        "Google Chat",
        "Google Drive",
        "Google Nest",
        "Latin America",
    ];
    assert_eq!(shared("en", text), expected);
}

#[test]
fn an_item_of_a_list_is_known_by_its_second_name() {
    let text = "</p><h2>1. Snake Plant (Sansevieria)</h2><p>A snake plant needs little water.";
    assert_eq!(shared("en", text), ["Snake Plant|Sansevieria"]);
}

#[test]
fn a_suffix_or_a_particle_hides_no_name() {
    // A language, the text of two sites, that of a third, and the name.
    let cases = [
        [
            "de",
            "Wir nutzen Debian gern.",
            "Wir mögen Debians Werkzeuge.",
            "Debian",
        ],
        [
            "de",
            "Wir nutzen Debian gern.",
            "Wir laden ein Debian-Paket.",
            "Debian",
        ],
        [
            "fr",
            "Ils vont en Italie cet été.",
            "Ils aiment l'Italie.",
            "Italie",
        ],
        [
            "it",
            "Vanno in Etiopia domani.",
            "Viene dall'Etiopia.",
            "Etiopia",
        ],
        [
            "pt",
            "Eles visitam São Paulo hoje.",
            "Ela mora em Sao Paulo.",
            "São Paulo",
        ],
        [
            "pt",
            "Ela mora no Rio de Janeiro.",
            "Ele veio do Rio de Janeiro.",
            "Rio de Janeiro",
        ],
        [
            "ru",
            "Сегодня Москва растёт.",
            "Они живут под Москвой.",
            "Москва",
        ],
        [
            "ro",
            "Astăzi România exportă grâu.",
            "Capitala României crește.",
            "România",
        ],
        [
            "tr",
            "Bugün başkent Ankara oldu.",
            "Onlar Ankara'da yaşıyor.",
            "Ankara",
        ],
        [
            "ko",
            "우리는 Notion을 사용합니다.",
            "요즘 Notion은 인기가 많습니다.",
            "Notion",
        ],
        [
            "ja",
            "私たちはNotionを使います。",
            "最近はNotionが人気です。",
            "Notion",
        ],
        [
            "zh",
            "我们使用Notion写文档。",
            "很多人喜欢Notion的模板。",
            "Notion",
        ],
    ];
    for [language, usual, other, name] in cases {
        let found = names(language, &[usual, usual, other]);
        assert_eq!(spelt(&found), [name], "{usual}");
        assert_eq!(found[0].ranks, [1, 2, 3], "{other}");
    }
}

#[test]
fn german_nouns_are_no_names() {
    let text = "Die Paketverwaltung von Debian lädt Pakete aus dem Netz. Mit Paketquellen und \
        Geduld gelingt das auch in Deutschland, sagt Entwicklerin Frenzel. Ein Paket braucht Strom, \
        und ohne Strom hilft keine Anleitung.";
    assert_eq!(shared("de", text), ["Debian", "Deutschland", "Frenzel"]);
}

#[test]
fn without_capitals_a_name_needs_a_list_or_a_marker() {
    let japanese = "コーヒーはブラジルで育ち、ネスレ社が売ります。";
    assert_eq!(shared("ja", japanese), ["ネスレ", "ブラジル"]);
    assert_eq!(shared("zh", "很多咖啡来自巴西的农场。"), ["巴西"]);
}

#[test]
fn a_reserved_page_adds_its_rank_but_no_name() {
    let both = "We tried both Zulip and also Chatterly last year.";
    let mut input = ranking("en", &[both, "Our readers moved to Zulip last year.", both]);
    let reserved = r#"<meta name="tdm-reservation" content="1">"#;
    input.results[2].page = site(2, reserved, &format!("<p>{both}</p>"));
    let found = build(&input).names;
    assert_eq!(spelt(&found), ["Zulip"]);
    assert_eq!(found[0].ranks, [1, 2, 3]);
}

#[test]
fn a_name_can_be_hidden() {
    let mut input = ranking("en", &["We tried Zulip and later Mattermost too."; 2]);
    input.choices.hide = vec!["zulip".into()];
    assert_eq!(spelt(&build(&input).names), ["Mattermost"]);
}

#[test]
fn a_draft_is_searched_with_the_stored_spellings_alone() {
    let stored = [
        "Zoom",
        "U.S.",
        "Google",
        "Google Drive",
        "Zulip",
        "Rocket.Chat",
    ];
    let names = stored.map(|name| Name {
        name: name.into(),
        ..Name::default()
    });
    let mut lexicon = Lexicon::new(Language::default());
    let finder = NameFinder::new(&names, &mut lexicon);
    let text = "Let us zoom in on google drive. The US likes zulip's price, RocketChat and Zoom. \
        Ask Google, drive home.";
    let mentions = finder.mentions(&Stems::plain(text, &mut lexicon));
    let found = mentions
        .iter()
        .map(|mention| (stored[mention.name], mention.sentence));
    let expected = [
        ("Google Drive", 0),
        ("U.S.", 1),
        ("Zulip", 1),
        ("Rocket.Chat", 1),
        ("Zoom", 1),
        ("Google", 2),
    ];
    assert_eq!(Vec::from_iter(found), expected);
}
