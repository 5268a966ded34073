use proptest::prelude::*;

use super::*;
use crate::language::{Prose, Stems};

/// A language, a word, its synonym and an unrelated word.
const SYNONYMS: &str = "en cost price garden|en physician doctor ladder|en purchase buy winter|\
    pt custo preço jardim|pt carro automóvel queijo|pt rápido veloz cozinha|\
    de Kosten Preis Garten|de Arzt Mediziner Fenster|de kaufen erwerben Winter|\
    es coste precio jardín|es coche automóvil queso|es empezar comenzar cocina|\
    fr coût prix jardin|fr voiture automobile fromage|fr médecin docteur fenêtre|\
    it costo prezzo giardino|it veloce rapido formaggio|nl kosten prijs tuin|nl arts dokter raam|\
    ro cost preț grădină|ro medic doctor fereastră|ru стоимость цена сад|ru врач доктор окно|\
    zh 费用 价格 花园|zh 医生 医师 窗户|ja 費用 価格 庭園|ja 医者 医師 窓";

/// A language, a sentence, its paraphrase and another sentence on the same topic.
const PARAPHRASES: [[&str; 4]; 11] = [
    [
        "en",
        "The device lowers your electricity costs.",
        "This gadget reduces power bills.",
        "The device is mounted on the wall.",
    ],
    [
        "pt",
        "O aparelho reduz os custos de eletricidade.",
        "Este dispositivo diminui as despesas com energia.",
        "O aparelho é fixado na parede.",
    ],
    [
        "de",
        "Das Gerät senkt die Stromkosten.",
        "Der Apparat verringert die Ausgaben für Energie.",
        "Das Gerät hängt an der Wand.",
    ],
    [
        "es",
        "El aparato reduce los costes de electricidad.",
        "Este dispositivo disminuye el gasto en energía.",
        "El aparato se fija en la pared.",
    ],
    [
        "fr",
        "L'appareil réduit les coûts d'électricité.",
        "Ce dispositif diminue les dépenses d'énergie.",
        "L'appareil se fixe au mur.",
    ],
    [
        "it",
        "L'apparecchio riduce i costi dell'elettricità.",
        "Questo dispositivo abbassa le spese per l'energia.",
        "L'apparecchio si fissa al muro.",
    ],
    [
        "nl",
        "Het apparaat verlaagt de stroomkosten.",
        "Dit toestel vermindert de uitgaven aan energie.",
        "Het apparaat hangt aan de muur.",
    ],
    [
        "ro",
        "Aparatul reduce costurile cu electricitatea.",
        "Acest dispozitiv scade cheltuielile cu energia.",
        "Aparatul se montează pe perete.",
    ],
    [
        "ru",
        "Прибор снижает затраты на электричество.",
        "Это устройство уменьшает расходы на энергию.",
        "Прибор крепится на стену.",
    ],
    [
        "zh",
        "这个设备可以降低电力成本。",
        "该装置能减少能源开支。",
        "这个设备安装在墙上。",
    ],
    [
        "ja",
        "この機器は電気の費用を削減します。",
        "この装置で電力のコストが減少します。",
        "この機器は壁に取り付けます。",
    ],
];

fn lexicon(code: &str) -> Lexicon {
    Lexicon::new(Language::from_tag(code).unwrap())
}

fn vector(code: &str, text: &str) -> Vector {
    Meanings::default().text(text, &mut lexicon(code))
}

fn cosine(code: &str, text: &str, other: &str) -> f32 {
    vector(code, text).cosine(&vector(code, other))
}

#[test]
fn synonyms_are_nearer_than_unrelated_words() {
    let mut gaps = Vec::new();
    for case in SYNONYMS.split('|') {
        let words: Vec<&str> = case.split(' ').collect();
        let near = cosine(words[0], words[1], words[2]);
        let far = cosine(words[0], words[1], words[3]);
        assert!(near > far, "{case}: {near} against {far}");
        gaps.push(near - far);
    }
    // The model barely knows "veloz", and takes the Dutch "arts" for English.
    let narrow = gaps.iter().filter(|&&gap| gap < 0.6).count();
    assert!(narrow <= 2, "{gaps:?}");
}

#[test]
fn a_paraphrase_is_nearer_than_a_sentence_with_the_same_subject() {
    assert_eq!(PARAPHRASES.map(|[code, ..]| code), table::LANGUAGES);
    for [code, sentence, paraphrase, other] in PARAPHRASES {
        let near = cosine(code, sentence, paraphrase);
        let far = cosine(code, sentence, other);
        assert!(near > far + 0.1, "{code}: {near} against {far}");
    }
}

#[test]
fn inflections_and_compounds_outside_the_table_are_near_their_words() {
    for [code, unlisted, listed] in [
        ["pt", "economizamos", "economizar"],
        ["ru", "автомобилями", "автомобиль"],
        ["de", "Heizungswartung", "Wartung der Heizung"],
        ["zh", "咖啡机", "咖啡"],
    ] {
        assert!(
            table::find(&lexicon(code).fold(unlisted)).is_none(),
            "{unlisted}"
        );
        let near = cosine(code, unlisted, listed);
        assert!(near > 0.5, "{unlisted}: {near}");
    }
}

#[test]
fn an_unknown_name_is_near_itself_alone() {
    assert!(cosine("en", "Zyxqor", "ZYXQOR's") > 0.99);
    assert!(cosine("en", "Zyxqor", "Zyxqos").abs() < 0.3);
    assert!(cosine("en", "Zyxqor", "thermostat").abs() < 0.3);
}

#[test]
fn numbers_and_particles_mean_nothing() {
    for [code, text] in [["en", ""], ["en", "3.5 — 2026"], ["ja", "ですから"]] {
        assert!(vector(code, text).is_zero(), "{text}");
    }
    assert_eq!(vector("fr", "l'eau"), vector("fr", "eau"));
}

#[test]
fn common_words_weigh_little() {
    assert!(cosine("en", "the price of it", "price") > 0.95);
}

#[test]
fn split_words_give_the_vector_of_their_text() {
    let prose = Prose::plain("Brazil grows the most coffee.");
    let mut lexicon = lexicon("en");
    let stems = Stems::of(&prose, &mut lexicon);
    let found = Meanings::default().words(&stems.words, &prose.text, &lexicon);
    assert_eq!(found, vector("en", &prose.text));
}

#[test]
fn taking_the_topic_off_parts_its_sentences() {
    let sentences =
        ["coffee prices", "coffee history", "coffee roasting"].map(|text| vector("en", text));
    let topic = Vector::mean(&sentences);
    let rests = sentences
        .each_ref()
        .map(|sentence| sentence.without(&topic, 0.8));
    assert!(rests[0].dot(&rests[1]) < sentences[0].dot(&sentences[1]) - 0.3);
    assert!(Vector::ZERO.without(&topic, 0.8).is_zero());
}

#[test]
fn every_word_of_the_table_is_in_order_and_the_ends_are_found() {
    let words: Vec<&str> = table::starting_with("").map(|(_, word)| word).collect();
    assert!(words.len() > 100_000);
    assert!(words.is_sorted());
    for word in words.iter().step_by(101).chain(words.last()) {
        assert!(table::find(word).is_some(), "{word}");
    }
}

/// If this fails, stored vectors no longer match new ones, and `EDITION` must rise.
#[test]
fn a_text_packs_to_the_same_bytes_everywhere() {
    let packed = Packed::of(&vector("en", "Zyxqor's geofencing thermostats save money."));
    let stored = "2samwMfG5cYIzugE8dkIOdtt0CrbRW5B4f2/TN4v78YdMkoduAbQ7sT1whn/1Ln9y7tSauQK8BOB2f\
        gY3AEuxQZFBDbZNjb2s/hRphTqKwLi/qDBJbj5EUL00P00DRbsC9Fduwj0KjTnJwTn7rYBDc4YBw80KM7XKU+7Gccp1/U";
    assert_eq!((EDITION, String::from(packed).as_str()), (1, stored));
}

#[test]
fn a_damaged_vector_is_refused() {
    for stored in [r#""""#, r#""AAAA""#, r#""not base64""#] {
        assert!(serde_json::from_str::<Packed>(stored).is_err(), "{stored}");
    }
}

proptest! {
    #![proptest_config(crate::properties::seeded(128))]

    #[test]
    fn any_text_has_a_vector_that_survives_storing(text in "\\PC{0,30}|[a-zé咖啡ァ' ]{0,60}") {
        let found = vector("en", &text);
        prop_assert!(found.is_zero() || (found.length() - 1.0).abs() < 1e-5);

        let packed = Packed::of(&found);
        let stored = serde_json::to_string(&packed).unwrap();
        prop_assert_eq!(&serde_json::from_str::<Packed>(&stored).unwrap(), &packed);
        prop_assert!(found.is_zero() || packed.vector().dot(&found) > 0.999);

        let other = vector("en", "coffee");
        prop_assert!((packed.cosine(&Packed::of(&other)) - found.cosine(&other)).abs() < 0.01);
    }
}
