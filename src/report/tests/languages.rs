//! Terms in other languages than English.

use super::sourdough::*;
use crate::report::*;

/// Three sites with the same text, compared all the same. No page declares its language.
fn report_on(keyword: &str, text: &str) -> Report {
    let pages = (1..=3).map(|site| {
        page(
            &format!("https://s{site}.test/a"),
            &html("", "", &format!("<p>{text}</p>")),
        )
    });
    let mut input = input(keyword, pages);
    (input.choices.include, input.choices.terms) = (vec![1, 2, 3], Some(200));
    build(&input)
}

/// A language, a text, a term of it, and a sentence with that term in another form.
const STEMMED: [[&str; 4]; 9] = [
    [
        "en",
        "We write the firmware in C++, and the batteries last. It is true that you should not charge the batteries when they are cold, but nobody would know it.",
        "batteries",
        "It has a battery.",
    ],
    [
        "pt",
        "A taxa de juros, que é definida pelo banco, não muda quando você quer. Por isso, antes de tudo, veja a taxa de juros e também as condições do seu empréstimo.",
        "taxa de juros",
        "São as taxas de juro.",
    ],
    [
        "es",
        "Las hipotecas, que son muy caras, no se pagan en un año. Por eso, cuando usted quiera una casa, hay que comparar las hipotecas y también los gastos de cada una.",
        "hipotecas",
        "Es una hipoteca.",
    ],
    [
        "fr",
        "Il faut de l'engrais, mais pas trop, pour que les plantes poussent dans le jardin. Quand vous choisissez l’engrais, vous devez aussi lire ce qui est écrit sur le sac.",
        "engrais",
        "Un peu d'engrais.",
    ],
    [
        "de",
        "Die Wärmepumpen, die wir geprüft haben, sind nicht so laut wie früher. Wenn Sie sich für Wärmepumpen interessieren, sollten Sie auch an die Förderung denken.",
        "Wärmepumpen",
        "Eine WÄRMEPUMPE.",
    ],
    [
        "it",
        "Il sapore dell'impasto, che deve riposare per una notte, non è mai lo stesso. Quando hai finito con l'impasto, puoi anche metterlo nel frigorifero della tua cucina.",
        "impasto",
        "Sono gli impasti.",
    ],
    [
        "nl",
        "De warmtepompen, die in de tuin staan, zijn niet zo duur als vroeger. Als je voor warmtepompen kiest, moet je ook aan de isolatie en het onderhoud denken.",
        "warmtepompen",
        "Een warmtepomp.",
    ],
    [
        "ro",
        "Pentru această rețetă, care nu este deloc grea, trebuie să ai făină și apă. Dacă vrei o altă rețetă, poți să o cauți și în cartea pe care am scris-o anul trecut.",
        "rețetă",
        "Sunt reţetele.",
    ],
    [
        "ru",
        "Если вы выбираете ноутбуки, то не стоит смотреть только на цену. Все ноутбуки, которые мы проверили, были очень быстрыми, но их батарея работает недолго.",
        "ноутбуки",
        "Без ноутбука.",
    ],
];

#[test]
fn nine_languages_are_detected_and_stemmed_and_show_real_words() {
    for [code, text, wanted, inflected] in STEMMED {
        let report = report_on("x", text);
        assert_eq!(
            (report.language.as_str(), report.warnings.len()),
            (code, 1),
            "{:?}",
            report.warnings
        );
        let wanted = term(&report, wanted);
        assert_eq!(wanted.uses[0].count, 2, "{code}");
        let found = Scorer::new(&report).highlights(inflected);
        assert!(
            found
                .iter()
                .any(|found| report.terms[found.term] == *wanted),
            "{code}"
        );
        let stop_words = stop_words::lookup(code).unwrap();
        for term in &report.terms {
            let edges = [&term.words[0], &term.words[term.words.len() - 1]];
            assert!(
                edges
                    .iter()
                    .all(|word| !stop_words.contains(&word.as_str())),
                "{}",
                term.term
            );
            assert!(
                text.to_lowercase().contains(&term.term.to_lowercase()),
                "{}",
                term.term
            );
        }
    }
}

#[test]
fn names_with_marks_in_them_stay_whole() {
    let report = report_on(
        "x",
        "You can have it in C++, or in node.js, and with 4K, or with wi-fi, and that is all that there is to it.",
    );
    let mut found = names(&report);
    found.sort_unstable();
    assert_eq!(found, ["4K", "C++", "node.js", "wi-fi"]);
}

#[test]
fn chinese_and_japanese_are_segmented_and_measured_in_characters() {
    let texts = [
        (
            "zh",
            "我们需要先准备研磨的咖啡豆，然后加入冷水。咖啡豆在冰箱里放了十二个小时，最后用滤纸把它过滤。",
            "咖啡豆",
            42,
        ),
        (
            "ja",
            "まずはコーヒー豆を冷蔵庫に入れてください。そのあとで冷蔵庫から出して、フィルターでゆっくりと濾します。",
            "冷蔵庫",
            48,
        ),
    ];
    for (code, text, wanted, length) in texts {
        let report = report_on("x", text);
        assert_eq!(
            (report.language.as_str(), report.pages[0].words),
            (code, Some(length))
        );
        assert_eq!(term(&report, wanted).uses[0].count, 2);
        assert!(report.summary.length.contains("characters"));
        assert!(
            !names(&report)
                .iter()
                .any(|name| name.starts_with(['的', 'を', 'に'])
                    || name.ends_with(['的', 'を', 'に']))
        );
    }
}

#[test]
fn any_other_language_matches_exact_forms_and_says_so() {
    let text = "Bu ışık, her akşam evin içinde yanıyor ve bize çok iyi geliyor. IŞIK, bir odanın en önemli parçasıdır ama ışıklar da ucuz değil.";
    let report = report_on("x", text);
    assert_eq!(term(&report, "ışık").uses[0].count, 2);
    assert!(
        report
            .warnings
            .iter()
            .any(|warning| warning.contains("no stemmer for Turkish"))
    );
}

#[test]
fn a_wrong_language_tag_loses_to_the_text_and_a_wrong_request_is_named() {
    let mislabelled =
        html("Brot", "", &format!("<p>{}</p>", STEMMED[4][1])).replace("<html>", "<html lang=en>");
    assert_eq!(
        build(&input("x", [page("https://a.test/", &mislabelled)])).language,
        "de"
    );
    let mut input = ranking([]);
    input.search.language = Some("pt-BR".into());
    assert!(
        build(&input)
            .warnings
            .iter()
            .any(|warning| warning.contains("Most pages are not in Portuguese"))
    );
}
