//! The model on this machine, with a tiny one that the test makes and serves as the hub would.

use safetensors::Dtype;
use safetensors::tensor::TensorView;

use super::*;

const FILES: &str = "*/owner/tiny/resolve/main";

/// The weights of a BERT model of one layer, 32 wide.
fn random_weights() -> Vec<u8> {
    let mut shapes = Vec::new();
    for (table, rows) in [("word", 4), ("position", 48), ("token_type", 1)] {
        shapes.push((
            format!("embeddings.{table}_embeddings.weight"),
            vec![rows, 32],
        ));
    }
    for (part, shape) in [
        ("embeddings.LayerNorm", vec![32]),
        ("encoder.layer.0.attention.self.query", vec![32, 32]),
        ("encoder.layer.0.attention.self.key", vec![32, 32]),
        ("encoder.layer.0.attention.self.value", vec![32, 32]),
        ("encoder.layer.0.attention.output.dense", vec![32, 32]),
        ("encoder.layer.0.attention.output.LayerNorm", vec![32]),
        ("encoder.layer.0.intermediate.dense", vec![8, 32]),
        ("encoder.layer.0.output.dense", vec![32, 8]),
        ("encoder.layer.0.output.LayerNorm", vec![32]),
    ] {
        shapes.push((format!("{part}.bias"), vec![shape[0]]));
        shapes.push((format!("{part}.weight"), shape));
    }
    let mut random = fastrand::Rng::with_seed(1);
    let mut numbers = |(name, shape): &(String, Vec<usize>)| -> Vec<u8> {
        let middle = if name.ends_with("LayerNorm.weight") {
            1.0
        } else {
            0.0
        };
        let count = shape.iter().product();
        (0..count)
            .flat_map(|_| (middle + (random.f32() - 0.5) / 5.0).to_le_bytes())
            .collect()
    };
    let bytes: Vec<Vec<u8>> = shapes.iter().map(&mut numbers).collect();
    let tensors = shapes.into_iter().zip(&bytes);
    let tensors = tensors
        .map(|((name, shape), bytes)| (name, TensorView::new(Dtype::F32, shape, bytes).unwrap()));
    safetensors::serialize(tensors, None).unwrap()
}

fn serve_model(web: &Web) {
    let config = json!({
        "vocab_size": 4, "hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8,
        "hidden_act": "gelu", "hidden_dropout_prob": 0, "max_position_embeddings": 48, "type_vocab_size": 1,
        "initializer_range": 0.02, "layer_norm_eps": 1e-12, "pad_token_id": 0,
    });
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"},
        "model": {"type": "WordLevel", "unk_token": "?", "vocab": {"?": 0, "refund": 1, "Geld": 1, "hive": 2, "deliver": 3}},
    });
    let files = [
        ("config.json", config.to_string()),
        ("tokenizer.json", tokenizer.to_string()),
        ("sentence_bert_config.json", "{}".into()),
        ("1_Pooling/config.json", "{}".into()),
    ];
    for (name, content) in files {
        web.route(&format!("{FILES}/{name}"), Reply::text(content));
    }
    web.route(
        &format!("{FILES}/model.safetensors"),
        Reply::redirect("/blob"),
    );
    web.route("*/blob", Reply::text(random_weights()));
}

#[test]
fn a_model_is_downloaded_once_and_is_the_same_from_a_folder() {
    let web = Web::start();
    let mut bot = Bot::new(&web);
    let set = |name: &str, value: &str| (name.to_owned(), value.to_owned());
    bot.env = vec![
        set("HF_ENDPOINT", &format!("http://{}", web.address)),
        set("WELLREAD_EMBEDDINGS__NAME", "owner/tiny"),
    ];
    serve_site(&web, &["/refunds"]);
    web.route("a.test/refunds", page_about("Terms", &"refund ".repeat(60)));
    let problem = crawl(&bot, &[])["embedding_problem"].to_string();
    assert!(problem.contains("404"), "{problem}");
    assert!(problem.contains("embeddings.folder"), "{problem}");

    serve_model(&web);
    let search =
        |bot: &Bot| paths(bot, &["search", &"Geld ".repeat(60), "--by", "vectors"]).remove(0);
    assert_eq!(search(&bot), "/refunds");
    let requests = web.requests("").len();
    let revision = bot.sql("SELECT MAX(revision) FROM knowledge_pages");
    assert_eq!(search(&bot), "/refunds");
    bot.env = vec![set(
        "WELLREAD_EMBEDDINGS__FOLDER",
        ".cache/wellread/models/owner/tiny",
    )];
    assert_eq!(search(&bot), "/refunds");
    assert_eq!(
        (
            web.requests("").len(),
            bot.sql("SELECT MAX(revision) FROM knowledge_pages")
        ),
        (requests, revision)
    );
}
