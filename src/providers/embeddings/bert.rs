//! The encoder of a BERT model: from one text's token ids to a vector for each token.
//!
//! Every matrix here has a row for each token. A general tensor library would do the same, at the
//! price of a fifth of a first build.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_2_PI};

use half::{bf16, f16};
use ndarray::{Array, Array1, Array2, Axis, Dimension, ShapeError, s};
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::Deserialize;

/// The part of a model's `config.json` that shapes the computation.
#[derive(Clone, Deserialize)]
pub struct Config {
    pub max_position_embeddings: usize,
    hidden_size: usize,
    intermediate_size: usize,
    num_hidden_layers: usize,
    num_attention_heads: usize,
    vocab_size: usize,
    type_vocab_size: usize,
    hidden_act: Activation,
    layer_norm_eps: f32,
    /// Read only so that a model with another kind is refused.
    #[serde(default, rename = "position_embedding_type")]
    _positions: Positions,
    model_type: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Activation {
    Gelu,
    #[serde(alias = "gelu_new")]
    GeluApproximate,
    Relu,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Positions {
    #[default]
    Absolute,
}

#[derive(Debug, thiserror::Error)]
pub enum BertError {
    #[error(transparent)]
    Weights(#[from] SafeTensorError),
    #[error("the weights {0} are not floating-point numbers")]
    NumberType(String),
    #[error("the weights {0} do not have the shape that the configuration gives")]
    Shape(String, #[source] ShapeError),
    #[error("the configuration's sizes do not fit together")]
    Sizes,
    #[error("the tokenizer gives more tokens, or other ones, than the model knows")]
    Tokens,
}

pub struct Bert {
    words: Array2<f32>,
    positions: Array2<f32>,
    /// The embedding of a pair's first text, which is the only one here.
    segment: Array1<f32>,
    norm: Norm,
    layers: Vec<Layer>,
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: Norm,
    widen: Linear,
    activation: Activation,
    narrow: Linear,
    output_norm: Norm,
}

struct Linear {
    /// A row for each output.
    weight: Array2<f32>,
    bias: Array1<f32>,
}

struct Norm {
    weight: Array1<f32>,
    bias: Array1<f32>,
    epsilon: f32,
}

impl Bert {
    /// Loads the bytes of a `model.safetensors`.
    pub fn load(safetensors: &[u8], config: &Config) -> Result<Self, BertError> {
        let width = config.hidden_size;
        if width == 0
            || config.type_vocab_size == 0
            || !width.is_multiple_of(config.num_attention_heads)
        {
            return Err(BertError::Sizes);
        }
        let file = WeightsFile {
            tensors: SafeTensors::deserialize(safetensors)?,
            config,
        };
        let table = |name, rows| {
            file.array(
                &format!("embeddings.{name}_embeddings.weight"),
                ndarray::Ix2(rows, width),
            )
        };
        let layers = (0..config.num_hidden_layers).map(|number| file.layer(number));
        Ok(Self {
            words: table("word", config.vocab_size)?,
            positions: table("position", config.max_position_embeddings)?,
            segment: table("token_type", config.type_vocab_size)?
                .row(0)
                .to_owned(),
            norm: file.norm("embeddings.LayerNorm")?,
            layers: layers.collect::<Result<_, _>>()?,
        })
    }

    /// A vector for each token, in the context of the others.
    pub fn encode(&self, ids: &[u32]) -> Result<Array2<f32>, BertError> {
        let ids: Vec<usize> = ids.iter().map(|id| *id as usize).collect();
        if ids.len() > self.positions.nrows() || ids.iter().any(|id| *id >= self.words.nrows()) {
            return Err(BertError::Tokens);
        }
        let positions = self.positions.slice(s![..ids.len(), ..]);
        let embedded = self.words.select(Axis(0), &ids) + positions + &self.segment;
        let mut tokens = self.norm.apply(embedded);
        for layer in &self.layers {
            tokens = layer.apply(&tokens);
        }
        Ok(tokens)
    }
}

impl Layer {
    fn apply(&self, tokens: &Array2<f32>) -> Array2<f32> {
        let attended = self.attention_output.apply(&self.attend(tokens));
        let attended = self.attention_norm.apply(attended + tokens);
        let wide = self
            .widen
            .apply(&attended)
            .mapv_into(|x| self.activation.apply(x));
        self.output_norm.apply(self.narrow.apply(&wide) + attended)
    }

    /// Self-attention. Each head works on its own share of the columns.
    fn attend(&self, tokens: &Array2<f32>) -> Array2<f32> {
        let width = tokens.ncols() / self.heads;
        let queries = self.query.apply(tokens) / (width as f32).sqrt();
        let keys = self.key.apply(tokens);
        let values = self.value.apply(tokens);
        let mut mixed = Array2::zeros(tokens.raw_dim());
        for head in 0..self.heads {
            let share = s![.., head * width..(head + 1) * width];
            let weights = softmax(queries.slice(share).dot(&keys.slice(share).t()));
            mixed
                .slice_mut(share)
                .assign(&weights.dot(&values.slice(share)));
        }
        mixed
    }
}

/// Turns each row into weights that add up to one.
fn softmax(mut scores: Array2<f32>) -> Array2<f32> {
    for mut row in scores.rows_mut() {
        let largest = row.fold(f32::MIN, |largest, score| largest.max(*score));
        row.mapv_inplace(|score| (score - largest).exp());
        row /= row.sum();
    }
    scores
}

impl Linear {
    fn apply(&self, tokens: &Array2<f32>) -> Array2<f32> {
        tokens.dot(&self.weight.t()) + &self.bias
    }
}

impl Norm {
    fn apply(&self, mut tokens: Array2<f32>) -> Array2<f32> {
        let width = tokens.ncols() as f32;
        for mut token in tokens.rows_mut() {
            token -= token.sum() / width;
            token /= (token.dot(&token) / width + self.epsilon).sqrt();
        }
        tokens * &self.weight + &self.bias
    }
}

impl Activation {
    fn apply(self, x: f32) -> f32 {
        /// The cubic term of GELU's approximation by `tanh`.
        const CUBIC: f32 = 0.044_715;
        match self {
            Self::Gelu => 0.5 * x * (1.0 + libm::erff(x * FRAC_1_SQRT_2)),
            Self::GeluApproximate => {
                0.5 * x * (1.0 + (FRAC_2_PI.sqrt() * (x + CUBIC * x.powi(3))).tanh())
            }
            Self::Relu => x.max(0.0),
        }
    }
}

/// A file of weights, under the names that the `transformers` library gives them.
struct WeightsFile<'a> {
    tensors: SafeTensors<'a>,
    config: &'a Config,
}

impl WeightsFile<'_> {
    fn layer(&self, number: usize) -> Result<Layer, BertError> {
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let width = self.config.hidden_size;
        let wide = self.config.intermediate_size;
        Ok(Layer {
            heads: self.config.num_attention_heads,
            query: self.linear(&name("attention.self.query"), width, width)?,
            key: self.linear(&name("attention.self.key"), width, width)?,
            value: self.linear(&name("attention.self.value"), width, width)?,
            attention_output: self.linear(&name("attention.output.dense"), width, width)?,
            attention_norm: self.norm(&name("attention.output.LayerNorm"))?,
            widen: self.linear(&name("intermediate.dense"), width, wide)?,
            activation: self.config.hidden_act,
            narrow: self.linear(&name("output.dense"), wide, width)?,
            output_norm: self.norm(&name("output.LayerNorm"))?,
        })
    }

    fn linear(&self, name: &str, inputs: usize, outputs: usize) -> Result<Linear, BertError> {
        Ok(Linear {
            weight: self.array(&format!("{name}.weight"), ndarray::Ix2(outputs, inputs))?,
            bias: self.array(&format!("{name}.bias"), ndarray::Ix1(outputs))?,
        })
    }

    /// Models converted from TensorFlow call a norm's weight `gamma`, and its bias `beta`.
    fn norm(&self, name: &str) -> Result<Norm, BertError> {
        let part = |part| {
            self.array(
                &format!("{name}.{part}"),
                ndarray::Ix1(self.config.hidden_size),
            )
        };
        Ok(Norm {
            weight: part("weight").or_else(|error| part("gamma").map_err(|_| error))?,
            bias: part("bias").or_else(|error| part("beta").map_err(|_| error))?,
            epsilon: self.config.layer_norm_eps,
        })
    }

    /// A model that was saved together with a head has its type before each name.
    fn array<D: Dimension>(&self, name: &str, shape: D) -> Result<Array<f32, D>, BertError> {
        let prefixed = |prefix: &str| self.tensors.tensor(&format!("{prefix}.{name}"));
        let tensor = prefixed("bert")
            .or_else(|_| prefixed(self.config.model_type.as_deref().unwrap_or_default()))
            .or_else(|_| self.tensors.tensor(name))?;
        let numbers = match tensor.dtype() {
            Dtype::F16 => decode(tensor.data(), |bytes| f16::from_le_bytes(bytes).to_f32()),
            Dtype::BF16 => decode(tensor.data(), |bytes| bf16::from_le_bytes(bytes).to_f32()),
            Dtype::F32 => decode(tensor.data(), f32::from_le_bytes),
            Dtype::F64 => decode(tensor.data(), |bytes| f64::from_le_bytes(bytes) as f32),
            _ => return Err(BertError::NumberType(name.into())),
        };
        Array::from_shape_vec(shape, numbers).map_err(|error| BertError::Shape(name.into(), error))
    }
}

fn decode<const N: usize>(bytes: &[u8], number: impl Fn([u8; N]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(number).collect()
}

#[cfg(test)]
mod tests {
    use safetensors::tensor::TensorView;
    use serde_json::json;

    use super::*;

    /// Two layers of two heads, four wide.
    fn small_model(activation: &str) -> Bert {
        let mut shapes = Vec::new();
        for (table, rows) in [("word", 5), ("position", 4), ("token_type", 2)] {
            shapes.push((
                format!("embeddings.{table}_embeddings.weight"),
                vec![rows, 4],
            ));
        }
        let mut add_part = |name: String, shape: Vec<usize>| {
            let outputs = shape[0];
            shapes.push((format!("{name}.weight"), shape));
            shapes.push((format!("{name}.bias"), vec![outputs]));
        };
        add_part("embeddings.LayerNorm".into(), vec![4]);
        for layer in 0..2 {
            for (part, shape) in [
                ("attention.self.query", vec![4, 4]),
                ("attention.self.key", vec![4, 4]),
                ("attention.self.value", vec![4, 4]),
                ("attention.output.dense", vec![4, 4]),
                ("attention.output.LayerNorm", vec![4]),
                ("intermediate.dense", vec![6, 4]),
                ("output.dense", vec![4, 6]),
                ("output.LayerNorm", vec![4]),
            ] {
                add_part(format!("encoder.layer.{layer}.{part}"), shape);
            }
        }
        let bytes: Vec<Vec<u8>> = (1..)
            .zip(&shapes)
            .map(|(number, (name, shape))| weights(number, name, shape))
            .collect();
        let tensors = shapes
            .into_iter()
            .zip(&bytes)
            .map(|((name, shape), bytes)| {
                (name, TensorView::new(Dtype::F32, shape, bytes).unwrap())
            });
        let file = safetensors::serialize(tensors, None).unwrap();
        let config = json!({
            "vocab_size": 5, "max_position_embeddings": 4, "type_vocab_size": 2,
            "hidden_size": 4, "intermediate_size": 6, "num_hidden_layers": 2,
            "num_attention_heads": 2, "hidden_act": activation, "layer_norm_eps": 0.001,
        });
        Bert::load(&file, &serde_json::from_value(config).unwrap()).unwrap()
    }

    /// Irregular numbers from a formula that any program can repeat.
    fn weights(number: usize, name: &str, shape: &[usize]) -> Vec<u8> {
        let middle = if name.ends_with("LayerNorm.weight") {
            1.0
        } else {
            0.0
        };
        let weight =
            |i: usize| middle + (((7 * i * i + 3 * i + 11 * number) % 23) as f32 - 11.0) / 20.0;
        (0..shape.iter().product())
            .flat_map(|i| weight(i).to_le_bytes())
            .collect()
    }

    /// The expected values were computed with NumPy, in double precision, from the same weights.
    #[test]
    fn tokens_get_the_vectors_that_numpy_computes() {
        let cases: [(&str, [[f32; 4]; 3]); 3] = [
            (
                "gelu",
                [
                    [-0.13499, -0.722211, 1.763449, -0.341425],
                    [-0.647128, -0.842338, 1.498257, 0.545878],
                    [-0.669291, -0.745647, 1.491182, 0.509111],
                ],
            ),
            (
                "gelu_new",
                [
                    [-0.135014, -0.722032, 1.76341, -0.341496],
                    [-0.647206, -0.842106, 1.498201, 0.545846],
                    [-0.669364, -0.745425, 1.491113, 0.509089],
                ],
            ),
            (
                "relu",
                [
                    [-0.059212, -1.013659, 1.797946, -0.250456],
                    [-0.53868, -1.127797, 1.550708, 0.580725],
                    [-0.560125, -1.049718, 1.558921, 0.545874],
                ],
            ),
        ];
        for (activation, expected) in cases {
            let vectors = small_model(activation).encode(&[3, 0, 4]).unwrap();
            assert_eq!(vectors.dim(), (3, 4));
            for (found, expected) in vectors.iter().zip(expected.as_flattened()) {
                assert!((found - expected).abs() < 1e-5, "{activation}: {vectors}");
            }
        }
    }

    #[test]
    fn unknown_tokens_and_too_many_are_refused() {
        let model = small_model("gelu");
        assert!(matches!(model.encode(&[5]), Err(BertError::Tokens)));
        assert!(matches!(model.encode(&[0; 5]), Err(BertError::Tokens)));
    }
}
